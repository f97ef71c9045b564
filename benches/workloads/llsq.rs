//! Least-squares fit of a polynomial with 32 coefficients to a noisy step.

use crate::random::Lcg;
use tangent::grad;

pub struct Data {
    pub t: Vec<f64>,
    pub y: Vec<f64>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(2);
    let n = 2048 * scale;
    let t: Vec<f64> = (0..n).map(|i| -1.0 + 2.0 * i as f64 / (n - 1) as f64).collect();
    let y = t.iter().map(|t| t.signum() + rng.uniform(-0.1, 0.1)).collect();
    (rng.vector(32, -0.5, 0.5), Data { t, y })
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let mut total = 0.0;
    for i in 0..data.t.len() {
        let mut fit = 0.0;
        let mut power = 1.0;
        for j in 0..x.len() {
            fit += x[j] * power;
            power *= data.t[i];
        }
        let residual = fit - data.y[i];
        total += residual * residual;
    }
    0.5 * total
}

/// Eight points at a time, to overlap their chains of powers, which are recomputed and not stored.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    assert_eq!(data.t.len() % 8, 0);
    let mut sums = vec![[0.0; 2]; x.len()];
    let mut total = 0.0;
    for (t, y) in data.t.chunks_exact(8).zip(data.y.chunks_exact(8)) {
        let mut fit = [0.0; 8];
        for c in x.iter().rev() {
            for l in 0..8 {
                fit[l] = fit[l] * t[l] + c;
            }
        }
        let mut term: [f64; 8] = std::array::from_fn(|l| fit[l] - y[l]);
        total += term.iter().map(|r| r * r).sum::<f64>();
        for sum in &mut sums {
            for l in 0..2 {
                sum[l] += (term[l] + term[l + 2]) + (term[l + 4] + term[l + 6]);
            }
            for l in 0..8 {
                term[l] *= t[l];
            }
        }
    }
    for (g, sum) in grad.iter_mut().zip(&sums) {
        *g = sum[0] + sum[1];
    }
    0.5 * total
}
