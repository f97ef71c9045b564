//! The chained Rosenbrock function, written with windows, map and sum.

use crate::random::Lcg;
use tangent::grad;

pub struct Data {}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    (Lcg(1).vector(25_000 * scale, -1.5, 1.5), Data {})
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], _data: &Data) -> f64 {
    x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
}

/// Each entry of the gradient is gathered from its two neighbours and written once.
pub fn by_hand(x: &[f64], _data: &Data, grad: &mut [f64]) -> f64 {
    let n = x.len();
    let interior = |before: f64, here: f64, after: f64| {
        let (valley, offset) = (after - here * here, 1.0 - here);
        let slope = 200.0 * (here - before * before) - 400.0 * here * valley - 2.0 * offset;
        (100.0 * valley * valley + offset * offset, slope)
    };
    let (valley, offset) = (x[1] - x[0] * x[0], 1.0 - x[0]);
    let mut total = 100.0 * valley * valley + offset * offset;
    grad[0] = -400.0 * x[0] * valley - 2.0 * offset;
    grad[n - 1] = 200.0 * (x[n - 1] - x[n - 2] * x[n - 2]);

    // The terms go through a small buffer, so that the stencil and the sum both vectorise.
    let mut sums = [0.0; 8];
    let mut terms = [0.0; 64];
    let mut blocks = grad[1..n - 1].chunks_exact_mut(64);
    let mut at = 0;
    for g in &mut blocks {
        let w = &x[at..at + 66];
        for i in 0..64 {
            (terms[i], g[i]) = interior(w[i], w[i + 1], w[i + 2]);
        }
        for t in terms.chunks_exact(8) {
            for l in 0..8 {
                sums[l] += t[l];
            }
        }
        at += 64;
    }
    for (g, w) in blocks.into_remainder().iter_mut().zip(x[at..].windows(3)) {
        let (term, slope) = interior(w[0], w[1], w[2]);
        total += term;
        *g = slope;
    }
    total + sums.iter().sum::<f64>()
}
