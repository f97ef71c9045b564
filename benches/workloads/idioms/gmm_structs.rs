//! A Gaussian mixture of structs, whose helper collects two `Vec`s and walks a triangle with `split_at`.

use crate::random::Lcg;
use tangent::{Differentiable, grad};

#[derive(Clone)]
#[derive(Differentiable)]
pub struct Component {
    pub alpha: f64,
    pub mean: Vec<f64>,
    pub log_diagonal: Vec<f64>,
    /// The strictly lower triangle, column by column.
    pub lower: Vec<f64>,
}

pub struct Wishart {
    pub gamma: f64,
    pub m: usize,
}

#[grad]
fn log_sum_exp(v: &[f64]) -> f64 {
    let largest = v.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    largest + v.iter().map(|v| (v - largest).exp()).sum::<f64>().ln()
}

#[grad]
fn squared_norm(v: &[f64]) -> f64 {
    v.iter().map(|v| v * v).sum()
}

/// |Q (x - mean)|^2
#[grad(wrt(component, diagonal))]
pub fn mahalanobis(component: &Component, diagonal: &[f64], x: &[f64]) -> f64 {
    let centred: Vec<f64> = x.iter().zip(&component.mean).map(|(x, m)| x - m).collect();
    let mut image: Vec<f64> = centred.iter().zip(diagonal).map(|(c, d)| c * d).collect();
    let mut rest = &component.lower[..];
    for (j, c) in centred.iter().enumerate() {
        let (column, later) = rest.split_at(x.len() - j - 1);
        for (y, l) in image[j + 1..].iter_mut().zip(column) {
            *y += l * c;
        }
        rest = later;
    }
    squared_norm(&image)
}

/// The logarithm of Gamma(halves / 2).
fn ln_gamma_of_half(halves: usize) -> f64 {
    match halves {
        1 => 0.5 * std::f64::consts::PI.ln(),
        2 => 0.0,
        _ => (halves as f64 / 2.0 - 1.0).ln() + ln_gamma_of_half(halves - 2),
    }
}

#[grad(wrt(mixture))]
pub fn log_posterior(mixture: &[Component], points: &[Vec<f64>], prior: &Wishart) -> f64 {
    use std::f64::consts::{PI, SQRT_2, TAU};
    let d = points[0].len();
    let diagonals: Vec<Vec<f64>> =
        mixture.iter().map(|c| c.log_diagonal.iter().map(|q| q.exp()).collect()).collect();
    let log_dets: Vec<f64> = mixture.iter().map(|c| c.log_diagonal.iter().sum()).collect();
    let alphas: Vec<f64> = mixture.iter().map(|c| c.alpha).collect();

    let mut total = -(points.len() as f64) * (d as f64 / 2.0 * TAU.ln() + log_sum_exp(&alphas));
    for x in points {
        let betas: Vec<f64> = mixture
            .iter()
            .enumerate()
            .map(|(k, c)| c.alpha + log_dets[k] - 0.5 * mahalanobis(c, &diagonals[k], x))
            .collect();
        total += log_sum_exp(&betas);
    }

    let freedom = d + prior.m + 1;
    let ln_gamma =
        (d * (d - 1)) as f64 / 4.0 * PI.ln() + (0..d).map(|j| ln_gamma_of_half(freedom - j)).sum::<f64>();
    let normaliser = (freedom * d) as f64 * (prior.gamma / SQRT_2).ln() - ln_gamma;
    for (k, c) in mixture.iter().enumerate() {
        let frobenius = squared_norm(&diagonals[k]) + squared_norm(&c.lower);
        total += normaliser - 0.5 * prior.gamma.powi(2) * frobenius + prior.m as f64 * log_dets[k];
    }
    total
}

pub struct Data {
    pub points: Vec<Vec<f64>>,
    pub prior: Wishart,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(8);
    let points = (0..50 * scale).map(|_| rng.vector(20, -1.0, 1.0)).collect();
    (rng.vector(25 * (1 + 2 * 20 + 190), -0.3, 0.3), Data { points, prior: Wishart { gamma: 1.0, m: 2 } })
}

#[grad(wrt(x))]
fn unpack(x: &[f64], d: usize) -> Vec<Component> {
    x.chunks_exact(1 + 2 * d + d * (d - 1) / 2)
        .map(|c| Component {
            alpha: c[0],
            mean: c[1..1 + d].to_vec(),
            log_diagonal: c[1 + d..1 + 2 * d].to_vec(),
            lower: c[1 + 2 * d..].to_vec(),
        })
        .collect()
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    log_posterior(&unpack(x, data.points[0].len()), &data.points, &data.prior)
}

/// One point at a time, keeping each component's image of it.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let (d, n, Wishart { gamma, m }) = (data.points[0].len(), data.points.len() as f64, &data.prior);
    let (mixture, size) = (unpack(x, d), 1 + 2 * d + d * (d - 1) / 2);
    let diagonals: Vec<Vec<f64>> =
        mixture.iter().map(|c| c.log_diagonal.iter().map(|q| q.exp()).collect()).collect();
    let offsets: Vec<f64> = mixture.iter().map(|c| c.alpha + c.log_diagonal.iter().sum::<f64>()).collect();
    let all_alphas = log_sum_exp(&Vec::from_iter(mixture.iter().map(|c| c.alpha)));
    let freedom = d + m + 1;
    let ln_gamma = (d * (d - 1)) as f64 / 4.0 * std::f64::consts::PI.ln()
        + (0..d).map(|j| ln_gamma_of_half(freedom - j)).sum::<f64>();
    let mut total = -n * (d as f64 / 2.0 * std::f64::consts::TAU.ln() + all_alphas);
    for ((c, diagonal), g) in mixture.iter().zip(&diagonals).zip(grad.chunks_exact_mut(size)) {
        total += (freedom * d) as f64 * (gamma / 2f64.sqrt()).ln() - ln_gamma
            + *m as f64 * c.log_diagonal.iter().sum::<f64>();
        total -= 0.5 * gamma * gamma * (squared_norm(diagonal) + squared_norm(&c.lower));
        g[0] = -n * (c.alpha - all_alphas).exp();
        g[1..1 + d].fill(0.0);
        g[1 + d..].iter_mut().zip(diagonal).for_each(|(g, e)| *g = *m as f64 - (gamma * e).powi(2));
        g[1 + 2 * d..].iter_mut().zip(&c.lower).for_each(|(g, l)| *g = -gamma * gamma * l);
    }
    let (mut images, mut betas) = (vec![0.0; mixture.len() * d], vec![0.0; mixture.len()]);
    for point in &data.points {
        images.fill(0.0);
        for (k, (c, image)) in mixture.iter().zip(images.chunks_exact_mut(d)).enumerate() {
            let mut start = 0;
            for j in 0..d {
                let centred = point[j] - c.mean[j];
                image[j] += diagonals[k][j] * centred;
                image[j + 1..].iter_mut().zip(&c.lower[start..]).for_each(|(y, l)| *y += l * centred);
                start += d - j - 1;
            }
            betas[k] = offsets[k] - 0.5 * squared_norm(image);
        }
        let likelihood = log_sum_exp(&betas);
        total += likelihood;
        for (k, (g, image)) in grad.chunks_exact_mut(size).zip(images.chunks_exact(d)).enumerate() {
            let (c, share, mut start) = (&mixture[k], (betas[k] - likelihood).exp(), 0);
            g[0] += share;
            for j in 0..d {
                let (scaled, mut pull) = (share * (point[j] - c.mean[j]), diagonals[k][j] * image[j]);
                g[1 + d + j] += share - scaled * pull;
                for ((g, l), y) in
                    g[1 + 2 * d + start..].iter_mut().zip(&c.lower[start..]).zip(&image[j + 1..])
                {
                    *g -= scaled * y;
                    pull += l * y;
                }
                g[1 + j] += share * pull;
                start += d - j - 1;
            }
        }
    }
    total
}
