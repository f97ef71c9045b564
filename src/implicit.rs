//! Derivatives of a root or a fixed point, from the equation that it solves.
//!
//! Find the solution by any iteration inside `constant`, and hand it over with one more evaluation of the equation.
//! The derivative then costs one linear solve, however many steps the iteration took.
//!
//! ```
//! use tangent::implicit::{self, Singular};
//! use tangent::{constant, grad};
//!
//! /// Kepler's equation. The unknowns come first.
//! #[grad]
//! fn kepler(anomaly: &[f64], eccentricity: f64) -> Vec<f64> {
//!     vec![anomaly[0] - eccentricity * anomaly[0].sin() - 1.0]
//! }
//!
//! #[grad]
//! fn anomaly(e: f64) -> Result<f64, Singular> {
//!     let found = constant([(0..100).fold(1.0_f64, |x, _| 1.0 + e * x.sin())]);
//!     let jacobian = constant(kepler::jacobian(&found, e));
//!     Ok(implicit::root(&found, &kepler(&found, e), &jacobian)?[0])
//! }
//!
//! assert_eq!(anomaly::grad(0.0), Ok(1.0_f64.sin()));
//! ```

use crate::{Matrix, constant, grad};
use core::fmt;
use std::vec::Vec;

/// The equation does not determine how its solution moves: its Jacobian is singular to working precision, or the
/// Jacobian or the equation's value is not finite.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Singular;

impl fmt::Display for Singular {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .write_str("the equation is singular or not finite at this solution, which so has no derivative")
    }
}

impl core::error::Error for Singular {}

/// `solution`, with the derivative that it has as a root of `F(x, p) = 0`.
///
/// `residual` is `F(solution, p)`, and the leading columns of `jacobian` are its derivatives by `x`. Further columns
/// are ignored. The derivative is as accurate as the solution is, and convergence is not checked.
///
/// # Errors
///
/// If the linear system cannot be solved.
///
/// # Panics
///
/// If `residual` or the rows of `jacobian` are not as many as the unknowns, or its columns are fewer.
#[grad(wrt(residual))]
pub fn root(solution: &[f64], residual: &[f64], jacobian: &Matrix) -> Result<Vec<f64>, Singular> {
    attached(solution, residual, jacobian, 0.0)
}

/// `solution`, with the derivative that it has as a fixed point of `x = G(x, p)`.
///
/// Like [`root()`], with `G(solution, p)` as `image` and the Jacobian of `G`.
///
/// # Errors
///
/// If the linear system cannot be solved.
///
/// # Panics
///
/// If `image` or the rows of `jacobian` are not as many as the unknowns, or its columns are fewer.
#[grad(wrt(image))]
pub fn fixed_point(solution: &[f64], image: &[f64], jacobian: &Matrix) -> Result<Vec<f64>, Singular> {
    attached(solution, image, jacobian, 1.0)
}

/// A Newton step by a residual that is 0 in value, but keeps its derivative. That is right to first order only, so
/// these functions must never get a higher `order`.
#[grad(wrt(values))]
fn attached(solution: &[f64], values: &[f64], jacobian: &Matrix, shift: f64) -> Result<Vec<f64>, Singular> {
    let inverse = constant(inverse(solution.len(), values, jacobian, shift))?;
    let mut moved = solution.to_vec();
    for i in 0..solution.len() {
        for j in 0..solution.len() {
            moved[i] -= inverse[i][j] * (values[j] - constant(values[j]));
        }
    }
    Ok(moved)
}

/// The rows of the inverse of the leading square of `jacobian`, less `shift` on its diagonal.
fn inverse(n: usize, values: &[f64], jacobian: &Matrix, shift: f64) -> Result<Vec<Vec<f64>>, Singular> {
    let (count, rows, columns) = (values.len(), jacobian.rows(), jacobian.cols());
    assert!(
        count == n && rows == n && columns >= n,
        "the solution has {n} unknowns, but the equation has {count} values and a {rows} by {columns} Jacobian"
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
            return Err(Singular);
        }
        let pivot: Vec<f64> = rows[j].iter().map(|entry| entry / rows[j][j]).collect();
        for row in &mut rows {
            let factor = row[j];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[j] = pivot;
    }
    let is_finite = rows.iter().flatten().chain(values).all(|entry| entry.is_finite());
    is_finite.then(|| rows.into_iter().map(|mut row| row.split_off(n)).collect()).ok_or(Singular)
}
