//! Functions that are smooth at a point where their spelling has a kink, a pole or an overflow.
//!
//! The expected values are those of the same functions in closed form.

use tangent::{Differentiable, grad};

const NAN: f64 = f64::NAN;

/// Hides a float from the macro, so that the runtime's rules serve.
#[derive(Clone, Copy, Differentiable)]
struct Hidden(f64, f64);

#[derive(Clone, Copy, PartialEq)]
enum Promise {
    Right,
    /// The gradient is right, and an entry of the Hessian may be NaN or infinite.
    RightAtFirstOrder,
    NeverFiniteAndWrong,
}
use Promise::*;

#[track_caller]
fn compare(what: &str, found: &[f64], expected: &[f64], may_fail: bool) {
    let fits = |(found, expected): (&f64, &f64)| {
        (found - expected).abs() <= 1e-12 * expected.abs() + 1e-15 || may_fail && !found.is_finite()
    };
    assert!(found.iter().zip(expected).all(fits), "{what} is {found:?}, expected {expected:?}");
}

/// Checks each mode in plain arithmetic with its fallback, in a callee's careful sweeps, and with the types hidden.
macro_rules! smooth {
    ($($name:ident: |$x:ident, $y:ident| { $($body:tt)* } at $point:expr, $promise:ident $gradient:expr, $hessian:expr;)*) => {$(
        #[test]
        fn $name() {
            #[grad(order = 2)]
            fn known($x: f64, $y: f64) -> f64 { $($body)* }
            #[grad(order = 2, tune = false)]
            fn caller(x: f64, y: f64) -> f64 { known(x, y) }
            #[grad(order = 2)]
            fn hidden(both: Hidden) -> f64 {
                let Hidden($x, $y) = both;
                $($body)*
            }
            let ((x, y), [xx, xy, yy]): (_, [f64; 3]) = ($point, $hessian);
            let (both, Hidden(by_x, by_y)) = (Hidden(x, y), hidden::grad(Hidden(x, y)));
            let gradients = [
                ("grad", known::grad(x, y)),
                ("the caller's grad", caller::grad(x, y)),
                ("the hidden grad", (by_x, by_y)),
                ("jvp", (known::jvp(x, y, 1.0, 0.0).1, -known::jvp(x, y, 0.0, -1.0).1)),
                ("the hidden jvp", (hidden::jvp(both, Hidden(1.0, 0.0)).1, -hidden::jvp(both, Hidden(0.0, -1.0)).1)),
            ];
            for (what, found) in gradients {
                compare(what, &<[f64; 2]>::from(found), &$gradient, $promise == NeverFiniteAndWrong);
            }
            for (u, v) in [(1.0, 0.0), (0.0, -1.0), (-0.5, 2.0)] {
                let Hidden(by_x, by_y) = hidden::hvp(both, Hidden(u, v));
                let products = [
                    ("hvp", known::hvp(x, y, u, v)),
                    ("the caller's hvp", caller::hvp(x, y, u, v)),
                    ("the hidden hvp", (by_x, by_y)),
                ];
                for (what, found) in products {
                    let (what, expected) = (format!("{what} along {:?}", (u, v)), [xx * u + xy * v, xy * u + yy * v]);
                    compare(&what, &<[f64; 2]>::from(found), &expected, $promise != Right);
                }
            }
        }
    )*};
}

smooth! {
    kinks_that_cancel: |x, y| { (x + y).max(0.0) + (-(x + y).abs()).exp().ln_1p() }
        at (1.0, -1.0), Right [0.5, 0.5], [0.25, 0.25, 0.25];
    a_maximum_and_a_minimum: |x, y| { x.max(y) * x.min(y) + x.clamp(y, 9.0) + y.clamp(-9.0, x) }
        at (2.0, 2.0), Right [3.0, 3.0], [0.0, 1.0, 0.0];
    a_kink_beside_a_test: |x, y| { y * x.min(0.0) + if x <= 0.0 { 0.0 } else { y * x.sin() } }
        at (0.0, 3.0), Right [3.0, 0.0], [0.0, 1.0, 0.0];
    a_magnitude_and_its_sign: |x, y| { (x.abs() * y).tanh() * x.signum() }
        at (-0.0, 3.0), Right [3.0, 0.0], [0.0, 1.0, 0.0];
    a_sign_that_is_copied: |x, y| { (x.abs() * y).sin().copysign(x) }
        at (0.0, 3.0), Right [3.0, 0.0], [0.0, 1.0, 0.0];
    a_maximum_that_meets_itself: |x, y| { let square = x * x + 2.0 * y; [square, y].iter().fold(square, |top, v| top.max(*v)) }
        at (2.0, 3.0), Right [4.0, 2.0], [2.0, 0.0, 0.0];
    a_kink_with_no_slope: |x, y| { (x * x).abs() + y }
        at (0.0, 3.0), RightAtFirstOrder [0.0, 1.0], [2.0, 0.0, 0.0];
    a_squared_norm: |x, y| { x.hypot(y).powi(2) + (x * x + y * y).sqrt().powi(2) }
        at (0.0, 0.0), RightAtFirstOrder [0.0, 0.0], [4.0, 0.0, 4.0];
    a_distance_to_itself: |x, y| { let gap = 0.0 / x; y * (-(gap * gap).sqrt() - gap.hypot(gap)).exp() + gap.powf(0.5 * y) }
        at (2.0, 1.5), Right [0.0, 1.0], [0.0, 0.0, 0.0];
    overflows_of_opposite_slopes: |x, y| { y / (1.0 + (800.0 * x).exp() + (900.0 - x * y).exp()) + x * y }
        at (1.0, 3.0), Right [3.0, 1.0], [0.0, 1.0, 0.0];
    an_infinite_constant: |x, y| { ((f64::INFINITY - x) / y).atan().sin() * x + (-(f64::INFINITY * y)).exp() }
        at (1.0, 3.0), Right [1.0, 0.0], [0.0, 0.0, 0.0];
    the_logarithm_of_a_constant_zero: |x, y| { (y * (0.0 * x).ln()).exp() + x }
        at (1.0, 3.0), Right [1.0, 0.0], [0.0, 0.0, 0.0];
    a_root_of_an_underflow: |x, y| { (1e-3 * (-x).exp() * y).sqrt() + y }
        at (744.0, 3.0), RightAtFirstOrder [0.0, 1.0], [0.0, 0.0, 0.0];
    a_pole_that_the_input_moves: |x, y| { 1.0 / (1.0 / x + 1.0 / y) }
        at (0.0, 2.0), NeverFiniteAndWrong [1.0, 0.0], [-1.0, 0.0, 0.0];
    a_pole_with_no_slope: |x, y| { y / (1.0 + (x * x).recip()) }
        at (0.0, 2.0), RightAtFirstOrder [0.0, 0.0], [4.0, 0.0, 0.0];
    a_root_squared_in_an_array: |x, y| { let roots = [x.sqrt(), y]; if y > 0.0 { -roots[0] * roots[0] } else { NAN } }
        at (0.0, 2.0), NeverFiniteAndWrong [-1.0, 0.0], [0.0, 0.0, 0.0];
    slopes_that_cancel_before_a_root: |x, y| { let r = x.sqrt(); y * (r.exp() - r) }
        at (0.0, 2.0), NeverFiniteAndWrong [1.0, 1.0], [f64::MAX, 0.5, 0.0];
    an_unused_root_that_is_subtracted: |x, y| { let both = [y - x.sqrt() * -2.0, y * y]; both[1] }
        at (0.0, 2.0), Right [0.0, 4.0], [0.0, 0.0, 2.0];
}

#[test]
fn a_zero_in_a_seed_hides_its_output() {
    #[grad]
    fn f(x: &[f64], out: &mut [f64]) -> Vec<f64> {
        out[0] = -x[0].ln();
        vec![-x[0].sqrt(), x[0] + 2.0 * x[1]]
    }
    assert_eq!(f::vjp(&[0.0, 1.0], &mut [0.0], (vec![0.0, 1.0], vec![0.0])).1.0, [1.0, 2.0]);
}

#[test]
fn no_zero_of_a_derivative_has_a_sign() {
    #[grad]
    fn f(x: f64, v: &[f64], pair: (f64, f64)) -> [f64; 2] {
        [-(x * x) * v[0].sqrt() * pair.0, 1.0]
    }
    let shown = format!(
        "{:?} {:?} {}",
        f::vjp(0.0, &[0.0, 1.0], (1.0, 1.0), [0.0, 1.0]).1,
        f::jvp(0.0, &[1.0, 1.0], (1.0, 1.0), 0.0, &[0.0; 2], (0.0, 0.0)).1,
        f::jacobian(0.0, &[1.0, 1.0], (1.0, 1.0))
    );
    assert!(!shown.contains('-'), "{shown}");
}

#[test]
fn an_edge_repeats_no_effect() {
    use std::cell::Cell;

    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    fn counted(_: usize) -> f64 {
        CALLS.replace(CALLS.get() + 1).into()
    }
    struct Log;
    impl Log {
        fn push(&self, entry: usize) {
            counted(entry);
        }
    }
    #[grad(wrt(x))]
    fn by_a_method(x: f64, log: &Log) -> f64 {
        log.push(1);
        (x * x).sqrt()
    }
    #[grad]
    fn by_a_name(x: f64) -> f64 {
        (x * x).sqrt() + (0..1).map(counted).sum::<f64>()
    }
    assert_eq!((by_a_method::grad(0.0, &Log), by_a_name::grad(0.0), CALLS.get()), (0.0, 0.0, 2));
}

#[test]
fn a_nested_derivative_keeps_its_value_on_a_kink() {
    #[grad(order = 2)]
    fn ramp(x: f64, y: f64) -> f64 {
        x.max(0.0) * y
    }
    #[grad]
    fn slopes(x: f64, y: f64) -> f64 {
        ramp::grad(x, y).0 + ramp::jvp(x, y, 1.0, 0.0).1
    }
    assert_eq!(slopes(0.0, 3.0), 3.0);
    assert_eq!((slopes::value_and_grad(0.0, 3.0).0, slopes::jvp(0.0, 3.0, 0.0, 1.0).0), (3.0, 3.0));
}

#[test]
fn a_template_sees_a_computed_zero() {
    fn root(x: f64) -> f64 {
        x.sqrt()
    }
    #[tangent::adjoint(root)]
    fn root_adjoint(y: f64, x: f64) {
        d[x] = d[y] / (2.0 * y);
    }
    fn square(x: f64) -> f64 {
        x * x
    }
    #[tangent::adjoint(square)]
    fn square_adjoint(_y: f64, x: f64) {
        d[x] = d[_y] * 2.0 * x;
    }
    #[grad]
    fn identities(x: f64, y: f64, z: f64) -> f64 {
        let _unused = root(z);
        root(x).powi(2) - square(y.sqrt()) + z
    }
    let (by_x, by_y, by_z) = identities::grad(0.0, 0.0, 0.0);
    assert!(by_x.is_nan() && by_y.is_nan() && by_z == 1.0, "{by_x}, {by_y}, {by_z}");
}
