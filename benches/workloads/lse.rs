//! Log-sum-exp of a long vector, shifted by its maximum.

use crate::random::Lcg;
use tangent::grad;

pub struct Data {}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    (Lcg(3).vector(10_000 * scale, -5.0, 5.0), Data {})
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], _data: &Data) -> f64 {
    let mut top = f64::NEG_INFINITY;
    for &v in x {
        top = top.max(v);
    }
    let mut sum = 0.0;
    for &v in x {
        sum += (v - top).exp();
    }
    top + sum.ln()
}

/// The gradient is the softmax: the exponentials wait in `grad`, and the shift has no derivative.
pub fn by_hand(x: &[f64], _data: &Data, grad: &mut [f64]) -> f64 {
    let mut tops = [f64::NEG_INFINITY; 8];
    let blocks = x.chunks_exact(8);
    let rest = blocks.remainder();
    for block in blocks {
        for l in 0..8 {
            tops[l] = if tops[l] > block[l] { tops[l] } else { block[l] };
        }
    }
    let top = tops.iter().chain(rest).fold(f64::NEG_INFINITY, |m, &v| m.max(v));
    let mut sum = 0.0;
    for (g, v) in grad.iter_mut().zip(x) {
        *g = (v - top).exp();
        sum += *g;
    }
    let inverse = 1.0 / sum;
    for g in grad {
        *g *= inverse;
    }
    top + sum.ln()
}
