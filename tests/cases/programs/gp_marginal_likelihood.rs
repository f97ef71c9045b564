//! kind: Gaussian-process marginal likelihood through an in-place Cholesky factorisation
//! x: 0.2, -0.3, 0.4, -1.6, 0.35
//! value: -7.523034738340331
//! gradient: -5.3096352430375, 1.44490204413456, 0.887921205235342, -0.279784255794069, 0.217812094790131

use std::f64::consts::PI;
use tangent::grad;

const INPUTS: [[f64; 2]; 7] =
    [[0.0, 0.3], [0.4, 1.1], [0.9, -0.2], [1.3, 0.8], [1.9, 1.7], [2.2, 0.1], [2.8, 1.0]];
const TARGETS: [f64; 7] = [0.21, 0.94, 0.63, 1.37, 1.02, 0.48, -0.16];

/// Matern 5/2 with one length scale for each input dimension.
#[grad]
fn matern52(a: &[f64; 2], b: &[f64; 2], amplitude: f64, scales: &[f64]) -> f64 {
    let mut r2 = 0.0_f64;
    for d in 0..2 {
        r2 += ((a[d] - b[d]) / scales[d]).powi(2);
    }
    let s = (5.0 * r2).sqrt();
    amplitude * amplitude * (1.0 + s + s * s / 3.0) * (-s).exp()
}

/// Overwrites the lower triangle of the row-major matrix. False if it is not positive definite.
#[grad]
fn cholesky(a: &mut [f64], n: usize) -> bool {
    for j in 0..n {
        for k in 0..j {
            a[j * n + j] -= a[j * n + k] * a[j * n + k];
        }
        if a[j * n + j] <= 0.0 {
            return false;
        }
        a[j * n + j] = a[j * n + j].sqrt();
        for i in j + 1..n {
            let mut s = a[i * n + j];
            for k in 0..j {
                s -= a[i * n + k] * a[j * n + k];
            }
            a[i * n + j] = s / a[j * n + j];
        }
    }
    true
}

#[grad]
pub fn gp_marginal_likelihood(x: &[f64]) -> f64 {
    let n = TARGETS.len();
    let amplitude = x[0].exp();
    let scales = [x[1].exp(), x[2].exp()];
    let (noise, mean) = (x[3].exp(), x[4]);

    let mut k = vec![0.0; n * n];
    for i in 0..n {
        for j in 0..i {
            k[i * n + j] = matern52(&INPUTS[i], &INPUTS[j], amplitude, &scales);
        }
        k[i * n + i] = amplitude * amplitude + noise * noise + 1e-9;
    }
    if !cholesky(&mut k, n) {
        return f64::NEG_INFINITY;
    }

    let mut z: Vec<f64> = Vec::with_capacity(n);
    let mut log_det = 0.0;
    for i in 0..n {
        let mut s = TARGETS[i] - mean;
        for j in 0..i {
            s -= k[i * n + j] * z[j];
        }
        z.push(s / k[i * n + i]);
        log_det += 2.0 * k[i * n + i].ln();
    }
    let mut quadratic = 0.0;
    for v in &z {
        quadratic += v * v;
    }
    -0.5 * (quadratic + log_det + n as f64 * (2.0 * PI).ln())
}
