//! A callee's derivative is found wherever the callee is, under whatever name.

use geometry::dot as inner_product;
use tangent::grad;

mod geometry {
    use tangent::grad;

    #[grad]
    pub fn dot(a: &[f64], b: &[f64]) -> f64 {
        let mut total = 0.0;
        for i in 0..a.len() {
            total += a[i] * b[i];
        }
        total
    }

    pub mod norms {
        #[tangent::grad]
        pub fn squared(x: &[f64]) -> f64 {
            super::dot(x, x)
        }
    }
}

#[test]
fn by_path() {
    #[grad]
    fn caller(x: &[f64]) -> f64 {
        geometry::norms::squared(x) + crate::calls::geometry::dot(x, &[10.0, 100.0])
    }
    assert_eq!(caller::value_and_grad(&[2.0, 3.0]), (333.0, vec![14.0, 106.0]));
}

#[test]
fn under_another_name() {
    #[grad]
    fn caller(x: &[f64]) -> f64 {
        inner_product(&x[..1], &x[1..])
    }
    assert_eq!(caller::grad(&[2.0, 3.0]), [3.0, 2.0]);
    assert_eq!(inner_product::grad(&[2.0], &[3.0]), (vec![3.0], vec![2.0]));
}

#[test]
fn with_overlapping_arguments() {
    #[grad]
    fn neighbours(x: &[f64]) -> f64 {
        geometry::dot(&x[..2], &x[1..])
    }
    assert_eq!(neighbours::grad(&[2.0, 3.0, 5.0]), [3.0, 7.0, 3.0]);
}

#[test]
fn inside_a_differentiated_module() {
    #[grad]
    mod model {
        pub fn square(x: f64) -> f64 {
            x * x
        }

        #[grad(wrt(x))]
        pub fn scaled(x: f64, scale: f64) -> f64 {
            scale * square(x)
        }

        #[grad(skip)]
        pub fn bits(x: f64) -> f64 {
            x.to_bits() as f64
        }
    }
    assert_eq!(model::square::grad(3.0), 6.0);
    assert_eq!(model::scaled::grad(3.0, 0.5), 3.0);
    assert_eq!(model::bits(0.0), 0.0);
}

#[grad]
fn apply_twice(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    f(f(x))
}

#[test]
fn with_a_closure_that_captures_a_varying_value() {
    #[grad]
    fn caller(a: f64, x: f64) -> f64 {
        apply_twice(|v| a * v * v, x)
    }
    // a³ x⁴
    assert_eq!(caller::value_and_grad(3.0, 2.0), (432.0, (432.0, 864.0)));
}

#[test]
fn with_a_constant_argument_that_changes_afterwards() {
    #[grad]
    fn caller(x: &[f64]) -> f64 {
        let mut weights = [1.0, 2.0];
        let mut total = 0.0;
        for _ in 0..2 {
            total += geometry::dot(x, &weights);
            weights[0] *= 10.0;
        }
        total
    }
    assert_eq!(caller::grad(&[2.0, 3.0]), [11.0, 4.0]);
}
