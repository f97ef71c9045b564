//! Runge-Kutta on a chain of 1000 states, with helpers that `collect` a new `Vec`. It sums the last state.

use crate::random::Lcg;
use tangent::grad;

#[grad]
fn slope(x: &[f64], y: &[f64]) -> Vec<f64> {
    std::iter::once(x[0]).chain(x[1..].iter().zip(y).map(|(x, y)| x * y)).collect()
}

#[grad]
fn advanced(y: &[f64], k: &[f64], dt: f64) -> Vec<f64> {
    y.iter().zip(k).map(|(y, k)| y + dt * k).collect()
}

#[grad(wrt(x))]
pub fn solve(x: &[f64], steps: usize) -> Vec<f64> {
    let h = 2.0 / steps as f64;
    let mut y = vec![0.0; x.len()];
    for _ in 0..steps {
        let k1 = slope(x, &y);
        let k2 = slope(x, &advanced(&y, &k1, h / 2.0));
        let k3 = slope(x, &advanced(&y, &k2, h / 2.0));
        let k4 = slope(x, &advanced(&y, &k3, h));
        for (i, y) in y.iter_mut().enumerate() {
            *y += h / 6.0 * (k1[i] + 2.0 * k2[i] + 2.0 * k3[i] + k4[i]);
        }
    }
    y
}

pub struct Data {
    pub steps: usize,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    (Lcg(2).vector(1000 * scale, 0.5, 1.5), Data { steps: 10 })
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    solve(x, data.steps).iter().sum()
}

/// Keeps each stage's input, and runs the stages backward.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let (n, h) = (x.len(), 2.0 / data.steps as f64);
    let stages = [(0.0, h / 6.0), (h / 2.0, h / 3.0), (h / 2.0, h / 3.0), (h, h / 6.0)];
    let mut inputs = Vec::with_capacity(4 * data.steps * n);
    let (mut y, mut next, mut k) = (vec![0.0; n], vec![0.0; n], vec![0.0; n]);
    for _ in 0..data.steps {
        for (reach, weight) in stages {
            let start = inputs.len();
            inputs.extend(y.iter().zip(&k).map(|(y, k)| y + reach * k));
            k[0] = x[0];
            k[1..].iter_mut().zip(&x[1..]).zip(&inputs[start..]).for_each(|((k, x), z)| *k = x * z);
            next.iter_mut().zip(&k).for_each(|(next, k)| *next += weight * k);
        }
        y.copy_from_slice(&next);
    }
    let total = y.iter().sum();
    grad.fill(0.0);
    let (mut d_y, mut d_next, mut d_z) = (vec![1.0; n], vec![1.0; n], vec![0.0; n]);
    for step in inputs.chunks_exact(4 * n).rev() {
        let mut later_reach = 0.0;
        for (z, (reach, weight)) in step.chunks_exact(n).zip(stages).rev() {
            k.iter_mut()
                .zip(&d_next)
                .zip(&d_z)
                .for_each(|((d_k, d), d_z)| *d_k = weight * d + later_reach * d_z);
            grad[0] += k[0];
            grad[1..].iter_mut().zip(&k[1..]).zip(z).for_each(|((g, d_k), z)| *g += d_k * z);
            for (((d_z, d_y), d_k), x) in d_z.iter_mut().zip(&mut d_y).zip(&k[1..]).zip(&x[1..]) {
                *d_z = d_k * x;
                *d_y += *d_z;
            }
            later_reach = reach;
        }
        d_next.copy_from_slice(&d_y);
    }
    total
}
