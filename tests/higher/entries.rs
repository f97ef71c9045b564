//! What `hvp`, `hessian` and `third` take and give.

use num_traits::Float;
use tangent::{Differentiable, grad};

#[grad(order = 3)]
fn cubic(a: f64, count: usize, x: &[f64]) -> f64 {
    a * a * x[count] + x[0].powi(3)
}

#[test]
fn a_product_has_the_gradients_shape() {
    assert_eq!(cubic::hvp(2.0, 1, &[1.0, 3.0], 1.0, &[0.5, 2.0]), (14.0, vec![3.0, 4.0]));
}

#[test]
fn a_hessian_has_a_row_for_each_scalar() {
    let hessian = cubic::hessian(2.0, 1, &[1.0, 3.0]);
    assert_eq!((hessian.rows(), hessian.as_slice()), (3, &[6.0, 0.0, 4.0, 0.0, 6.0, 0.0, 4.0, 0.0, 0.0][..]));
}

#[test]
fn the_third_derivative_takes_two_directions() {
    let found = cubic::third(2.0, 1, &[1.0, 3.0], 1.0, &[0.5, 2.0], 3.0, &[4.0, 0.25]);
    assert_eq!(found, (12.5, vec![12.0, 6.0]));
}

#[test]
fn a_method_of_a_generic_type() {
    #[derive(Clone, Debug, PartialEq, Differentiable)]
    struct Spring<T> {
        stiffness: T,
        id: u8,
    }
    #[grad(order = 2)]
    impl<T: Float> Spring<T> {
        fn energy(&self, x: T) -> T {
            self.stiffness * x * x
        }
    }
    let spring = |stiffness: f32| Spring { stiffness, id: 7 };
    assert_eq!(spring(2.0).energy_hvp(3.0, &spring(1.0), 0.5), (spring(3.0), 8.0));
    assert_eq!(spring(2.0).energy_hessian(3.0).as_slice(), [0.0, 6.0, 6.0, 4.0]);
}

#[test]
fn a_written_argument_ends_as_the_plain_call_leaves_it() {
    #[grad(order = 3)]
    fn f(x: &mut [f64]) -> f64 {
        x[0] *= x[0];
        x[0] * x[1]
    }
    let mut x = [3.0, 2.0];
    assert_eq!((f::hvp(&mut x, &[1.0, 0.0]), x), (vec![4.0, 6.0], [9.0, 2.0]));
    assert_eq!(f::third(&mut x, &[1.0, 0.0], &[1.0, 1.0]), [2.0, 2.0]);
}

#[test]
fn a_failure_has_no_curvature() {
    #[grad(order = 2)]
    fn f(x: f64) -> Option<f64> {
        (x > 0.0).then(|| x.ln())
    }
    assert_eq!((f::hvp(2.0, 1.0), f::hvp(-2.0, 1.0)), (Some(-0.25), None));
    assert_eq!((f::hessian(2.0).map(|hessian| hessian[(0, 0)]), f::hessian(-2.0)), (Some(-0.25), None));
}

#[test]
fn extras_have_no_curvature() {
    #[grad(order = 2, aux)]
    fn f(x: f64) -> (f64, f64) {
        (x * x * x, x * x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
}

#[test]
fn the_source_is_shown() {
    assert!(
        cubic::HVP_SOURCE.contains("fn hvp_of_cubic") && cubic::THIRD_SOURCE.contains("fn third_of_cubic")
    );
}
