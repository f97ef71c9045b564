//! Checks `hvp` and `third` against differences of the order below, for the functions that have them.
//!
//! With `--cfg tangent_third_order`, as in `.ci/long`, all have.

use super::{assert_close, differences};
use tangent::Matrix;

type Gradient = fn(&[f64]) -> Vec<f64>;
type Hvp = fn(&[f64], &[f64]) -> Option<Vec<f64>>;
type Third = fn(&[f64], &[f64], &[f64]) -> Option<Vec<f64>>;

/// What `f::hvp` and its relatives name where the companion has no such function.
pub trait LowerOrder {
    fn hvp(_: &[f64], _: &[f64]) -> Option<Vec<f64>> {
        None
    }

    fn hessian(_: &[f64]) -> Option<Matrix> {
        None
    }

    fn third(_: &[f64], _: &[f64], _: &[f64]) -> Option<Vec<f64>> {
        None
    }
}

impl<T> LowerOrder for T {}

pub struct HigherOrders {
    pub hvp: Hvp,
    pub matrix: fn(&[f64]) -> Option<Matrix>,
    pub third: Third,
}

/// Has no zero and no two entries alike.
fn direction(len: usize, phase: f64) -> Vec<f64> {
    (0..len).map(|i| (phase + 1.7 * i as f64).sin()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Where `found` is all zero, the differences are all rounding, of about the size of `lower`.
#[track_caller]
fn assert_slopes(what: &str, found: &[f64], lower: impl Fn(&[f64]) -> f64, x: &[f64]) {
    let with_scale = |entries: &[f64]| [entries, &[lower(x).abs().max(1e-3)]].concat();
    assert_close(what, &with_scale(found), &with_scale(&differences(&lower, x)), 1e-6);
}

impl HigherOrders {
    /// Row by row, if the function has order 2.
    pub fn hessian(&self, x: &[f64]) -> Option<Vec<f64>> {
        let matrix = (self.matrix)(x);
        assert!(matrix.is_some() || !cfg!(tangent_third_order));
        matrix.map(|matrix| matrix.as_slice().to_vec())
    }

    /// `third` is the exact third derivative along the two directions, where differences do not give it.
    #[track_caller]
    pub fn check_against_differences(&self, grad: Gradient, x: &[f64], third: Option<&[f64]>) {
        let (u, v) = (direction(x.len(), 0.4), direction(x.len(), 2.1));
        if let Some(found) = (self.hvp)(x, &u) {
            assert_slopes(&format!("`hvp` at {x:?}"), &found, |x| dot(&grad(x), &u), x);
        }
        let (Some(found), what) = ((self.third)(x, &u, &v), format!("`third` at {x:?}")) else { return };
        match third {
            Some(expected) => assert_close(&what, &found, expected, 1e-9),
            None => assert_slopes(&what, &found, |x| dot(&(self.hvp)(x, &u).unwrap_or_default(), &v), x),
        }
    }
}
