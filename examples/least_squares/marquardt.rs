//! The Levenberg–Marquardt method, on the normal equations.

use tangent::Matrix;

/// Past this, a step is too short to change the parameters.
const MAX_DAMPING: f64 = 1e16;

pub struct Fit {
    pub parameters: Vec<f64>,
    /// The standard deviation of each.
    pub deviations: Vec<f64>,
}

pub fn fit(
    residuals: impl Fn(&[f64]) -> Vec<f64>,
    jacobian: impl Fn(&[f64]) -> Matrix,
    start: &[f64],
) -> Fit {
    let error = |b: &[f64]| residuals(b).iter().map(|r| r * r).sum::<f64>();
    let (mut b, mut damping, n) = (start.to_vec(), 1.0, start.len());
    while damping < MAX_DAMPING {
        let (r, j) = (residuals(&b), jacobian(&b));
        let slope = (0..n).map(|col| (0..j.rows()).map(|row| j[(row, col)] * r[row]).sum()).collect();
        let step = solve(normal_matrix(&j, damping), slope);
        let next: Vec<f64> = b.iter().zip(step).map(|(b, step)| b - step).collect();
        if error(&next) < error(&b) {
            (b, damping) = (next, (damping / 3.0).max(1.0 / MAX_DAMPING));
        } else {
            damping *= 4.0;
        }
    }
    let j = jacobian(&b);
    let variance = error(&b) / (j.rows() - n) as f64;
    let inverse = |col| solve(normal_matrix(&j, 0.0), (0..n).map(|row| f64::from(row == col)).collect())[col];
    Fit { deviations: (0..n).map(|col| (variance * inverse(col)).sqrt()).collect(), parameters: b }
}

/// JᵀJ, with its diagonal raised by the fraction `damping`.
fn normal_matrix(j: &Matrix, damping: f64) -> Vec<Vec<f64>> {
    let entry = |a: usize, b: usize| {
        let product: f64 = (0..j.rows()).map(|row| j[(row, a)] * j[(row, b)]).sum();
        if a == b { product * (1.0 + damping) } else { product }
    };
    (0..j.cols()).map(|a| (0..j.cols()).map(|b| entry(a, b)).collect()).collect()
}

/// Gauss–Jordan elimination. A positive definite matrix needs no pivoting.
fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let pivot_row = matrix[pivot].clone();
        for row in (0..right.len()).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            right[row] -= factor * right[pivot];
        }
    }
    right.iter().enumerate().map(|(row, value)| value / matrix[row][row]).collect()
}
