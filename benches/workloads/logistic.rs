//! Logistic regression on 50 features, with a ridge penalty.

use crate::random::Lcg;
use tangent::grad;

/// `x` holds one weight for each feature, then the bias.
pub struct Data {
    pub features: usize,
    /// Row-major, one row for each label.
    pub rows: Vec<f64>,
    /// -1 or 1.
    pub labels: Vec<f64>,
    pub ridge: f64,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(4);
    let features = 50;
    let truth = rng.vector(features, -1.0, 1.0);
    let rows = rng.vector(1000 * scale * features, -1.0, 1.0);
    let labels = rows
        .chunks(features)
        .map(|row| (dot_in_lanes(row, &truth) + rng.uniform(-1.0, 1.0)).signum())
        .collect();
    (rng.vector(features + 1, -0.5, 0.5), Data { features, rows, labels, ridge: 0.01 })
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let d = data.features;
    let n = data.labels.len();
    let mut loss = 0.0;
    for i in 0..n {
        let row = &data.rows[i * d..(i + 1) * d];
        let mut score = 0.0;
        for j in 0..d {
            score += x[j] * row[j];
        }
        loss += (-data.labels[i] * (score + x[d])).exp().ln_1p();
    }
    let mut penalty = 0.0;
    for j in 0..d {
        penalty += x[j] * x[j];
    }
    loss / n as f64 + 0.5 * data.ridge * penalty
}

/// A dot product in four partial sums, so that it vectorises.
#[inline]
fn dot_in_lanes(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = (a.chunks_exact(4), b[..a.len()].chunks_exact(4));
    let mut tail = 0.0;
    for (p, q) in a.remainder().iter().zip(b.remainder()) {
        tail += p * q;
    }
    let mut sums = [0.0; 4];
    for (p, q) in a.zip(b) {
        for l in 0..4 {
            sums[l] += p[l] * q[l];
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3]) + tail
}

/// One pass over the rows, four at a time; one exponential serves the loss and its slope.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    assert_eq!(data.labels.len() % 4, 0);
    let d = data.features;
    let (weights, bias) = (&x[..d], x[d]);
    let d_weights = &mut grad[..d];
    d_weights.fill(0.0);
    let (mut loss, mut d_bias) = (0.0, 0.0);
    for (block, labels) in data.rows.chunks_exact(4 * d).zip(data.labels.chunks_exact(4)) {
        let rows = [&block[..d], &block[d..][..d], &block[2 * d..][..d], &block[3 * d..][..d]];
        let mut slopes = [0.0; 4];
        for l in 0..4 {
            slopes[l] = -labels[l] * (bias + dot_in_lanes(weights, rows[l]));
        }
        let odds = slopes.map(f64::exp);
        for l in 0..4 {
            loss += odds[l].ln_1p();
            slopes[l] = -labels[l] * odds[l] / (1.0 + odds[l]);
            d_bias += slopes[l];
        }
        for j in 0..d {
            d_weights[j] += (slopes[0] * rows[0][j] + slopes[1] * rows[1][j])
                + (slopes[2] * rows[2][j] + slopes[3] * rows[3][j]);
        }
    }
    let mean = 1.0 / data.labels.len() as f64;
    for (g, w) in d_weights.iter_mut().zip(weights) {
        *g = *g * mean + data.ridge * w;
    }
    grad[d] = d_bias * mean;
    loss * mean + 0.5 * data.ridge * dot_in_lanes(weights, weights)
}
