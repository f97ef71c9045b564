//! The chained Rosenbrock function, written with windows, map and sum.

pub use super::rosenbrock::{Data, by_hand, setup};
use tangent::grad;

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], _data: &Data) -> f64 {
    x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
}
