//! What `hvp`, `grad_and_hvp`, `hessian` and `third` take and give.

use num_traits::Float;
use std::cell::Cell;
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
fn one_run_gives_the_value_the_gradient_and_the_product() {
    #[grad(order = 2, wrt(a, x))]
    fn counted(a: f64, x: &[f64], runs: &Cell<u32>) -> f64 {
        runs.set(runs.get() + 1);
        cubic(a, 1, x)
    }
    let runs = Cell::new(0);
    let found = counted::grad_and_hvp(2.0, &[1.0, 3.0], &runs, 1.0, &[0.5, 2.0]);
    assert_eq!((found, runs.get()), ((13.0, (12.0, vec![3.0, 4.0]), (14.0, vec![3.0, 4.0])), 1));

    let scale = 2.0;
    let cube = tangent::differentiate!(|x: f64| scale * x * x * x);
    assert_eq!(cube.grad_and_hvp(1.0, 0.5), (2.0, 6.0, 6.0));
}

#[test]
fn a_kink_leaves_the_gradient_its_rule() {
    #[grad(order = 2)]
    fn f(x: f64, y: f64) -> f64 {
        x.max(0.0) + y * y
    }
    assert_eq!(f::grad_and_hvp(0.0, 3.0, 0.0, 1.0), (9.0, (0.5, 6.0), f::hvp(0.0, 3.0, 0.0, 1.0)));
    assert_eq!(f::grad_and_hvp(0.0, 3.0, 1.0, 1.0), (9.0, (0.5, 6.0), (0.0, 2.0)));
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
    let all = spring(2.0).energy_grad_and_hvp(3.0, &spring(1.0), 0.5);
    assert_eq!(all, (18.0, (spring(9.0), 12.0), (spring(3.0), 8.0)));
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
    let mut x = [3.0, 2.0];
    assert_eq!(
        (f::grad_and_hvp(&mut x, &[1.0, 0.0]), x),
        ((18.0, vec![12.0, 9.0], vec![4.0, 6.0]), [9.0, 2.0])
    );
}

#[test]
fn a_failure_has_no_curvature() {
    #[grad(order = 2)]
    fn f(x: f64) -> Option<f64> {
        (x > 0.0).then(|| x.ln())
    }
    assert_eq!((f::hvp(2.0, 1.0), f::hvp(-2.0, 1.0)), (Some(-0.25), None));
    assert_eq!((f::grad_and_hvp(1.0, 2.0), f::grad_and_hvp(-2.0, 1.0)), (Some((0.0, 1.0, -2.0)), None));
    assert_eq!((f::hessian(2.0).map(|hessian| hessian[(0, 0)]), f::hessian(-2.0)), (Some(-0.25), None));
}

#[test]
fn extras_have_no_curvature() {
    #[grad(order = 2, aux)]
    fn f(x: f64) -> (f64, f64) {
        (x * x * x, x * x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
    assert_eq!(f::grad_and_hvp(2.0, 0.5), ((8.0, 4.0), 12.0, 6.0));
}

#[test]
fn the_source_is_shown() {
    assert!(
        cubic::HVP_SOURCE.contains("fn hvp_of_cubic") && cubic::THIRD_SOURCE.contains("fn third_of_cubic")
    );
}
