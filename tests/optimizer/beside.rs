//! Adjoint loops that form one sum and add to one run.

use tangent::grad;

#[grad]
fn scaled_additions(x: &[f64]) -> f64 {
    let (mut y, n) = (vec![0.5_f64; x.len()], x.len());
    for step in 0..3 {
        let factor = y[step].sin();
        for j in step..n {
            y[j] += factor * x[j];
        }
    }
    y.iter().enumerate().map(|(i, v)| v * v * (i % 3) as f64).sum()
}

#[grad]
fn rows_of_one_matrix(x: &[f64]) -> f64 {
    let (mut a, n) = (x.to_vec(), x.len() / 2);
    for _ in 0..2 {
        let factor = a[n] / (2.0 + a[0]);
        for j in 1..n {
            a[n + j] -= factor * a[j];
        }
    }
    a.iter().map(|v| v * v).sum()
}

#[grad]
fn two_sums(x: &[f64]) -> f64 {
    let (mut y, n) = (vec![0.5_f64; x.len()], x.len());
    for step in 0..3 {
        let (factor, shift) = (y[step].sin(), y[step].cos());
        for j in 0..n {
            y[j] += factor * x[j] + shift;
        }
    }
    y.iter().map(|v| v * v).sum()
}

check! {
    "rt::sum_beside("
    applies: scaled_additions rows_of_one_matrix;
    stays_out: two_sums;
}
