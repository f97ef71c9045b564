use num_complex::{Complex, Complex64};
use tangent::grad;

/// A real number that depends differently on both parts.
#[grad(order = 2)]
fn weigh(z: Complex64) -> f64 {
    z.re + 0.7 * z.im * z.im
}

crate::differentiated! {
    order = 2;

    fn arithmetic(x: 5) {
        let (a, b, r) = (Complex::new(x[0], x[1]), Complex { re: x[2], im: x[3] }, x[4]);
        let mut z = (a * b - a / b + -a) * r + (r + b) / r - (r - a) * (r / b) + r * (a - r) + (b + r);
        z *= a;
        z /= b;
        z += a;
        z -= b;
        z *= r;
        z /= x[0];
        z += 1.0;
        z -= x[1];
        weigh(z)
    }

    fn parts(x: 4) {
        let mut z = Complex::from_polar(x[0], x[1]) + Complex::cis(x[2]).conj() + Complex::from(x[3]);
        z.im *= x[2];
        z.norm() + z.scale(x[0]).arg() + z.unscale(x[1]).norm_sqr()
    }

    fn powers(x: 5) {
        let (z, w) = (Complex::new(x[0], x[1]), Complex::new(x[2], x[3]));
        weigh(z.powi(-2) + z.powu(3) + z.powf(x[4]) + z.powc(w) + z.inv() + w.finv() + z.sqrt() + w.cbrt())
    }

    fn elementary(x: 2) {
        let z = Complex::new(x[0], x[1]);
        let growing = z.exp() + z.exp2() + z.ln() + z.log2() + z.log10();
        let periodic = z.sin() + z.cos() + z.tan() + z.sinh() + z.cosh() + z.tanh();
        weigh(growing + periodic + z.asin() * z.acos() + z.atan() + z.asinh() + z.acosh() + z.atanh())
    }
}

#[grad]
fn power(z: &Complex<f32>) -> f32 {
    z.norm_sqr()
}

#[test]
fn a_gradient_holds_the_partials_by_each_part() {
    assert_eq!(power::grad(&Complex::new(3.0, -4.0)), Complex::new(6.0, -8.0));
}

#[grad]
fn unused_root(z: Complex64) -> f64 {
    let roots = [z.sqrt(), z.powf(2.0)];
    roots[1].re + z.norm()
}

#[test]
fn the_origin_gives_zero_unless_a_singularity_reaches_the_result() {
    assert_eq!(unused_root::grad(Complex::new(0.0, 0.0)), Complex::new(0.0, 0.0));
}
