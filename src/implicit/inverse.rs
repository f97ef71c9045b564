//! The inverse of a small Jacobian.

use nalgebra::DMatrix;
use std::{vec, vec::Vec};
use tangent_runtime::__private::Inverse;

/// By rows.
pub struct Dense(pub Vec<Vec<f64>>);

impl Dense {
    /// The inverse of the `n` by `n` matrix with these entries, less `shift` on its diagonal. `None` if it is singular to
    /// the precision `epsilon`, or not finite.
    pub fn of(n: usize, entry: impl Fn(usize, usize) -> f64, shift: f64, epsilon: f64) -> Option<Dense> {
        // Equations and unknowns are scaled to size 1, so that their units do not decide what counts as singular.
        let shifted = |i: usize, j: usize| entry(i, j) - if i == j { shift } else { 0.0 };
        let rows: Vec<f64> =
            (0..n).map(|i| (0..n).fold(shift, |size, j| size.max(shifted(i, j).abs()))).collect();
        let scaled = DMatrix::from_fn(n, n, |i, j| shifted(i, j) / rows[i]);
        let floors: Vec<f64> = (0..n)
            .map(|j| {
                4.0 * n as f64
                    * epsilon
                    * (0..n).fold(shift / rows[j], |size, i| size.max(scaled[(i, j)].abs()))
            })
            .collect();
        let factors = scaled.lu();
        let upper = factors.u();
        let inverse = (0..n).all(|j| upper[(j, j)].abs() > floors[j]).then(|| factors.try_inverse())??;
        let rows: Vec<Vec<f64>> =
            (0..n).map(|i| (0..n).map(|j| inverse[(i, j)] / rows[j]).collect()).collect();
        rows.iter().flatten().all(|entry| entry.is_finite()).then_some(Dense(rows))
    }
}

impl Inverse for Dense {
    fn times(&self, vector: &[f64], is_transposed: bool) -> Vec<f64> {
        if !is_transposed {
            return times(&self.0, vector);
        }
        let mut sum = vec![0.0; vector.len()];
        for (row, weight) in self.0.iter().zip(vector) {
            sum.iter_mut().zip(row).for_each(|(sum, entry)| *sum += weight * entry);
        }
        sum
    }
}

pub fn times(rows: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    rows.iter().map(|row| row.iter().zip(vector).map(|(entry, part)| entry * part).sum()).collect()
}

pub fn largest(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |size, part| part.abs().max(size))
}
