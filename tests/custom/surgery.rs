//! `on_gradient`.

use crate::support::entry_points;
use std::cell::RefCell;
use tangent::{grad, on_gradient};

#[test]
fn a_captured_factor_scales_one_path() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let factor = -2.0;
        tangent::on_gradient(x[0] * x[1], |d| d * factor) * x[0]
    }
    entry_points!(f).check(&[2.0, 3.0], &[-6.0, -8.0], 0.0);
}

#[test]
fn a_vector_is_clipped_as_a_whole() {
    fn clip(d: Vec<f64>) -> Vec<f64> {
        let norm = d[0].hypot(d[1]);
        d.iter().map(|d| 10.0 * d / norm).collect()
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let v = on_gradient(x.to_vec(), clip);
        30.0 * v[0] + 40.0 * v[1]
    }
    assert_eq!(f::value_and_grad(&[1.0, 2.0]), (110.0, vec![6.0, 8.0]));
}

#[test]
fn a_loop_logs_each_step_backward() {
    thread_local!(static LOG: RefCell<Vec<(usize, f64)>> = const { RefCell::new(Vec::new()) });
    #[grad]
    fn f(mut x: f64) -> f64 {
        for step in 0..3 {
            x = 2.0
                * on_gradient(x, |d| {
                    LOG.with_borrow_mut(|log| log.push((step, d)));
                    d.clamp(-3.0, 3.0)
                });
        }
        x
    }
    assert_eq!((f(1.0), LOG.take()), (8.0, vec![]));
    assert_eq!((f::grad(1.0), LOG.take()), (3.0, vec![(2, 2.0), (1, 4.0), (0, 6.0)]));
}

#[test]
#[should_panic(
    expected = "`on_gradient` returns a derivative with a length or variant 0 where its value has 1"
)]
fn a_derivative_of_the_wrong_length_is_refused() {
    #[grad]
    fn f(x: Vec<f64>) -> f64 {
        on_gradient(x, |_| Vec::new())[0]
    }
    f::grad(vec![1.0]);
}

#[test]
fn higher_orders_differentiate_the_scaled_gradient() {
    #[grad(order = 3)]
    fn f(x: f64) -> f64 {
        on_gradient(x * x, |d| -2.0 * d).powi(2)
    }
    assert_eq!((f::grad(3.0), f::hvp(3.0, 1.0), f::third(3.0, 1.0, 1.0)), (-216.0, -216.0, -144.0));
}
