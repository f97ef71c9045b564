//! The inverse of a Jacobian.

use crate::Matrix;
use std::vec::Vec;

/// The rows of the inverse of the leading square of `jacobian`, less `shift` on its diagonal. `None` if it is
/// singular to working precision, or not finite.
pub fn inverse(n: usize, jacobian: &Matrix, shift: f64) -> Option<Vec<Vec<f64>>> {
    let (rows, columns) = (jacobian.rows(), jacobian.cols());
    assert!(
        rows == n && columns >= n,
        "the solution has {n} unknowns, but the Jacobian is {rows} by {columns}"
    );
    // Each equation is scaled to size 1, so that its units do not decide what counts as singular.
    let row = |i: usize| {
        let entries = (0..n).map(|j| jacobian[(i, j)] - if i == j { shift } else { 0.0 });
        let size = entries.clone().fold(shift, |size, entry| size.max(entry.abs()));
        entries.chain((0..n).map(|j| f64::from(i == j))).map(|entry| entry / size).collect()
    };
    let mut rows: Vec<Vec<f64>> = (0..n).map(row).collect();
    let sizes: Vec<f64> = (0..n).map(|j| rows.iter().fold(0.0, |size, row| row[j].abs().max(size))).collect();
    for (j, size) in sizes.into_iter().enumerate() {
        let best = (j..n).max_by(|&a, &b| rows[a][j].abs().total_cmp(&rows[b][j].abs())).unwrap_or(j);
        rows.swap(j, best);
        if rows[j][j].abs() <= 4.0 * n as f64 * f64::EPSILON * size {
            return None;
        }
        let pivot: Vec<f64> = rows[j].iter().map(|entry| entry / rows[j][j]).collect();
        for row in &mut rows {
            let factor = row[j];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[j] = pivot;
    }
    let is_finite = rows.iter().flatten().all(|entry| entry.is_finite());
    is_finite.then(|| rows.into_iter().map(|mut row| row.split_off(n)).collect())
}

pub fn times(rows: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    rows.iter().map(|row| row.iter().zip(vector).map(|(entry, part)| entry * part).sum()).collect()
}

pub fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |size, part| part.abs().max(size))
}
