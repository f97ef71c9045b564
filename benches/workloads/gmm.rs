//! Negative log posterior of a Gaussian mixture (d = 10, k = 5) in inverse-Cholesky form.

use crate::random::Lcg;
use std::f64::consts::TAU;
use tangent::grad;

/// `x` holds k log weights, k means, and k lower-triangular factors Q of the precisions Q'Q.
/// A factor is the d logarithms of its diagonal, then the entries below the diagonal, row by row.
pub struct Data {
    pub d: usize,
    pub k: usize,
    pub points: Vec<f64>,
    /// The Wishart prior: its precision scale and its extra degrees of freedom.
    pub gamma: f64,
    pub m: f64,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(5);
    let (d, k) = (10, 5);
    let mut x = rng.vector(k + k * d, -1.0, 1.0);
    x.extend(rng.vector(k * d * (d + 1) / 2, -0.3, 0.3));
    let points = rng.vector(1000 * scale * d, -2.0, 2.0);
    (x, Data { d, k, points, gamma: 1.0, m: 2.0 })
}

#[grad(order = 2)]
fn log_sum_exp(v: &[f64]) -> f64 {
    let mut top = v[0];
    for i in 1..v.len() {
        top = top.max(v[i]);
    }
    let mut sum = 0.0;
    for i in 0..v.len() {
        sum += (v[i] - top).exp();
    }
    top + sum.ln()
}

/// The squared length of Q v.
#[grad(order = 2)]
fn whitened_norm(diagonal: &[f64], lower: &[f64], v: &[f64]) -> f64 {
    let mut total = 0.0;
    let mut start = 0;
    for r in 0..v.len() {
        let mut y = diagonal[r] * v[r];
        for c in 0..r {
            y += lower[start + c] * v[c];
        }
        start += r;
        total += y * y;
    }
    total
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (d, k) = (data.d, data.k);
    let n = data.points.len() / d;
    let size = d * (d + 1) / 2;
    let alphas = &x[..k];
    let means = &x[k..k + k * d];
    let factors = &x[k + k * d..];

    let mut diagonals = vec![0.0; k * d];
    let mut log_dets = vec![0.0; k];
    let mut prior = 0.0;
    for c in 0..k {
        let factor = &factors[c * size..(c + 1) * size];
        let mut squares = 0.0;
        for j in 0..d {
            let entry = factor[j].exp();
            diagonals[c * d + j] = entry;
            log_dets[c] += factor[j];
            squares += entry * entry;
        }
        for j in d..size {
            squares += factor[j] * factor[j];
        }
        prior += 0.5 * data.gamma * data.gamma * squares - data.m * log_dets[c];
    }

    let mut centred = vec![0.0; d];
    let mut scores = vec![0.0; k];
    let mut likelihood = 0.0;
    for i in 0..n {
        for c in 0..k {
            for j in 0..d {
                centred[j] = data.points[i * d + j] - means[c * d + j];
            }
            let diagonal = &diagonals[c * d..(c + 1) * d];
            let lower = &factors[c * size + d..(c + 1) * size];
            scores[c] = alphas[c] + log_dets[c] - 0.5 * whitened_norm(diagonal, lower, &centred);
        }
        likelihood += log_sum_exp(&scores);
    }
    n as f64 * (log_sum_exp(alphas) + 0.5 * d as f64 * TAU.ln()) - likelihood + prior
}

/// Replaces `v` by its softmax and returns its log-sum-exp.
fn softmax_in_place(v: &mut [f64]) -> f64 {
    let top = v.iter().fold(f64::NEG_INFINITY, |m, &e| if e > m { e } else { m });
    let mut sum = 0.0;
    for e in v.iter_mut() {
        *e = (*e - top).exp();
        sum += *e;
    }
    let inverse = 1.0 / sum;
    for e in v {
        *e *= inverse;
    }
    top + sum.ln()
}

/// Four points at a time, each block's adjoint straight after it. Q' is applied once for each mean.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    const L: usize = 4;
    let (d, k) = (data.d, data.k);
    let n = data.points.len() / d;
    assert_eq!(n % L, 0);
    let size = d * (d + 1) / 2;
    let (alphas, rest) = x.split_at(k);
    let (means, factors) = rest.split_at(k * d);

    // The factors as packed rows, each ending in its diagonal entry.
    let mut packed = Vec::with_capacity(k * size);
    let mut log_dets = Vec::with_capacity(k);
    for factor in factors.chunks_exact(size) {
        let (logs, lower) = factor.split_at(d);
        let mut start = 0;
        for (r, log) in logs.iter().enumerate() {
            packed.extend_from_slice(&lower[start..start + r]);
            packed.push(log.exp());
            start += r;
        }
        log_dets.push(logs.iter().sum::<f64>());
    }

    let mut scratch = vec![[0.0; L]; 3 * k * d + k * size];
    let (centred, rest) = scratch.split_at_mut(k * d);
    let (whitened, rest) = rest.split_at_mut(k * d);
    let (pulls, d_packed) = rest.split_at_mut(k * d);
    let mut shares = vec![0.0; L * k];
    let mut counts = vec![0.0; k];
    let mut likelihood = 0.0;
    for block in data.points.chunks_exact(L * d) {
        let points: [&[f64]; L] = std::array::from_fn(|l| &block[l * d..][..d]);
        for c in 0..k {
            let (v, ys) = (&mut centred[c * d..][..d], &mut whitened[c * d..][..d]);
            for (j, mean) in means[c * d..][..d].iter().enumerate() {
                v[j] = std::array::from_fn(|l| points[l][j] - mean);
            }
            let mut rows = &packed[c * size..];
            let mut norm = [0.0; L];
            for (r, out) in ys.iter_mut().enumerate() {
                let row;
                (row, rows) = rows.split_at(r + 1);
                let mut y = [0.0; L];
                for (q, v) in row.iter().zip(&*v) {
                    for l in 0..L {
                        y[l] += q * v[l];
                    }
                }
                for l in 0..L {
                    norm[l] += y[l] * y[l];
                }
                *out = y;
            }
            for l in 0..L {
                shares[l * k + c] = alphas[c] + log_dets[c] - 0.5 * norm[l];
            }
        }
        for scores in shares.chunks_exact_mut(k) {
            likelihood += softmax_in_place(scores);
        }
        for c in 0..k {
            let share: [f64; L] = std::array::from_fn(|l| shares[l * k + c]);
            counts[c] += share.iter().sum::<f64>();
            let (v, ys) = (&centred[c * d..][..d], &whitened[c * d..][..d]);
            let mut rows = &mut d_packed[c * size..];
            for (r, (y, pull)) in ys.iter().zip(&mut pulls[c * d..]).enumerate() {
                let row;
                (row, rows) = rows.split_at_mut(r + 1);
                let d_y: [f64; L] = std::array::from_fn(|l| share[l] * y[l]);
                *pull = std::array::from_fn(|l| pull[l] + d_y[l]);
                for (d_q, v) in row.iter_mut().zip(v) {
                    *d_q = std::array::from_fn(|l| d_q[l] + d_y[l] * v[l]);
                }
            }
        }
    }

    let (d_alphas, rest) = grad.split_at_mut(k);
    let (d_means, d_factors) = rest.split_at_mut(k * d);
    d_alphas.copy_from_slice(alphas);
    let normaliser = softmax_in_place(d_alphas);
    d_means.fill(0.0);
    let gamma2 = data.gamma * data.gamma;
    let mut prior = 0.0;
    for c in 0..k {
        d_alphas[c] = n as f64 * d_alphas[c] - counts[c];
        prior -= data.m * log_dets[c];
        let mut at = c * size;
        for r in 0..d {
            let pull: f64 = pulls[c * d + r].iter().sum();
            for j in 0..=r {
                let q = packed[at];
                let d_q = d_packed[at].iter().sum::<f64>() + gamma2 * q;
                prior += 0.5 * gamma2 * q * q;
                d_means[c * d + j] -= q * pull;
                if j < r {
                    d_factors[at + d - r] = d_q;
                } else {
                    d_factors[c * size + r] = d_q * q - counts[c] - data.m;
                }
                at += 1;
            }
        }
    }
    n as f64 * (normaliser + 0.5 * d as f64 * TAU.ln()) - likelihood + prior
}
