//! Nonlinear diffusion on a rod of 256 cells over 400 explicit steps, double-buffered.

use crate::random::Lcg;
use tangent::grad;

/// `x` holds the first temperature of each cell, then each cell's diffusion number.
/// The two end cells keep their temperatures.
pub struct Data {
    pub steps: usize,
    pub target: Vec<f64>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(9);
    let n = 256;
    let mut x = rng.vector(n, 0.0, 0.2);
    for (i, u) in x.iter_mut().enumerate() {
        *u += 0.8 * (7.0 * i as f64 / n as f64).sin().powi(2);
    }
    x.extend(rng.vector(n, 0.1, 0.2));
    (x, Data { steps: 400 * scale, target: rng.vector(n, 0.2, 0.4) })
}

#[grad(order = 2)]
fn diffuse(u: &[f64], rates: &[f64], next: &mut [f64]) {
    for i in 1..u.len() - 1 {
        let curvature = u[i - 1] - 2.0 * u[i] + u[i + 1];
        next[i] = u[i] + rates[i] * (1.0 + u[i] * u[i]) * curvature;
    }
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let n = data.target.len();
    let rates = &x[n..];
    let mut u = x[..n].to_vec();
    let mut next = u.clone();
    for _ in 0..data.steps {
        diffuse(&u, rates, &mut next);
        std::mem::swap(&mut u, &mut next);
    }
    let mut misfit = 0.0;
    for i in 0..n {
        misfit += (u[i] - data.target[i]).powi(2);
    }
    0.5 * misfit
}

/// One step back. What a cell owes its two neighbours goes into `spread`, and the next call collects
/// it from `owed`, so the loop only gathers.
fn step_back(
    u: &[f64],
    rates: &[f64],
    owed: &[f64],
    d_u: &mut [f64],
    d_rates: &mut [f64],
    spread: &mut [f64],
) {
    let m = u.len() - 2;
    let (left, here, right, rates) = (&u[..m], &u[1..][..m], &u[2..][..m], &rates[1..][..m]);
    let (from_left, from_right) = (&owed[..m], &owed[2..][..m]);
    let (d_u, d_rates, spread) = (&mut d_u[1..][..m], &mut d_rates[1..][..m], &mut spread[1..][..m]);
    for i in 0..m {
        let d = d_u[i] + from_left[i] + from_right[i];
        let twice = 2.0 * here[i];
        let curvature = left[i] - twice + right[i];
        let d_product = d * (1.0 + here[i] * here[i]);
        d_rates[i] += d_product * curvature;
        spread[i] = d_product * rates[i];
        d_u[i] = d + d * rates[i] * twice * curvature - 2.0 * spread[i];
    }
}

/// Keeps one field for each step and recomputes the rest.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let n = data.target.len();
    let (first, rates) = x.split_at(n);
    let mut history = vec![0.0; (data.steps + 1) * n];
    let (mut u, later) = history.split_at_mut(n);
    u.copy_from_slice(first);
    for next in later.chunks_exact_mut(n) {
        (next[0], next[n - 1]) = (first[0], first[n - 1]);
        for ((out, w), rate) in next[1..].iter_mut().zip(u.windows(3)).zip(&rates[1..]) {
            *out = w[1] + rate * (1.0 + w[1] * w[1]) * (w[0] - 2.0 * w[1] + w[2]);
        }
        u = next;
    }

    let (d_u, d_rates) = grad.split_at_mut(n);
    d_rates.fill(0.0);
    let mut misfit = 0.0;
    for ((d, u), target) in d_u.iter_mut().zip(&*u).zip(&data.target) {
        *d = u - target;
        misfit += *d * *d;
    }
    let (mut owed, mut spread) = (vec![0.0; n], vec![0.0; n]);
    for u in history.chunks_exact(n).rev().skip(1) {
        step_back(u, rates, &owed, d_u, d_rates, &mut spread);
        d_u[0] += spread[1];
        d_u[n - 1] += spread[n - 2];
        std::mem::swap(&mut owed, &mut spread);
    }
    for (d, w) in d_u[1..].iter_mut().zip(owed.windows(3)) {
        *d += w[0] + w[2];
    }
    0.5 * misfit
}
