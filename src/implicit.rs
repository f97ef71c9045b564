//! Derivatives of a root or a fixed point, from the equation that it solves.
//!
//! Find the solution by any iteration inside `constant`, and hand it over with the equation. The derivatives, up to
//! the third, then cost one inverse of the Jacobian and three evaluations, however many steps the iteration took.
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
//!     Ok(implicit::root(|x: &[f64]| kepler(x, e), &found, &jacobian)?[0])
//! }
//!
//! assert_eq!(anomaly::grad(0.0), Ok(1.0_f64.sin()));
//! ```

use crate::{Matrix, constant, grad};
use core::fmt;
use std::vec::Vec;

/// The equation does not determine how its solution moves: its Jacobian is singular to working precision, or the
/// Jacobian or the equation's value is not finite.
///
/// ```
/// use tangent::implicit::root;
///
/// let flat = tangent::Matrix::new(1, 1, vec![0.0]);
/// assert!(root(|x| vec![x[0] * x[0]], &[0.0], &flat).is_err());
/// ```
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

/// `solution`, with the derivatives that it has as a root of `equation`, which captures the parameters.
///
/// The leading columns of `jacobian` are the equation's derivatives by the unknowns. Further columns are ignored.
/// The derivatives are as accurate as the solution is, and convergence is not checked.
///
/// ```
/// use tangent::{Matrix, constant, grad, implicit};
///
/// #[grad(order = 2)]
/// fn square_root(p: f64) -> f64 {
///     let found = constant([p.sqrt()]);
///     let jacobian = Matrix::new(1, 1, vec![2.0 * found[0]]);
///     implicit::root(|x: &[f64]| vec![x[0] * x[0] - p], &found, &jacobian).unwrap()[0]
/// }
///
/// assert_eq!((square_root::grad(4.0), square_root::hvp(4.0, 1.0)), (0.25, -0.03125));
/// ```
///
/// # Errors
///
/// If the linear system cannot be solved.
///
/// # Panics
///
/// If the equation's values or the rows of `jacobian` are not as many as the unknowns, or its columns are fewer.
#[grad(wrt(equation), order = 3)]
pub fn root(
    equation: impl Fn(&[f64]) -> Vec<f64>,
    solution: &[f64],
    jacobian: &Matrix,
) -> Result<Vec<f64>, Singular> {
    attached(equation, solution, jacobian, 0.0)
}

/// `solution`, with the derivatives that it has as a fixed point of `step`. Like [`root()`], with the Jacobian of `step`.
///
/// ```
/// use tangent::{Matrix, constant, grad, implicit};
///
/// #[grad]
/// fn perpetuity(payment: f64) -> f64 {
///     let found = constant([(0..100).fold(0.0, |value, _| payment + 0.5 * value)]);
///     let jacobian = Matrix::new(1, 1, vec![0.5]);
///     implicit::fixed_point(|x: &[f64]| vec![payment + 0.5 * x[0]], &found, &jacobian).unwrap()[0]
/// }
///
/// assert_eq!(perpetuity::grad(3.0), 2.0);
/// ```
///
/// # Errors
///
/// If the linear system cannot be solved.
///
/// # Panics
///
/// If the step's values or the rows of `jacobian` are not as many as the unknowns, or its columns are fewer.
#[grad(wrt(step), order = 3)]
pub fn fixed_point(
    step: impl Fn(&[f64]) -> Vec<f64>,
    solution: &[f64],
    jacobian: &Matrix,
) -> Result<Vec<f64>, Singular> {
    attached(step, solution, jacobian, 1.0)
}

/// Newton steps on `equation(x) - shift * x`, by residuals that are 0 in value but keep their derivatives. With the
/// Jacobian held fixed, each step makes one more order exact.
#[grad(wrt(equation), order = 3)]
fn attached(
    equation: impl Fn(&[f64]) -> Vec<f64>,
    solution: &[f64],
    jacobian: &Matrix,
    shift: f64,
) -> Result<Vec<f64>, Singular> {
    const HIGHEST_ORDER: usize = 3;
    let n = solution.len();
    let inverse = inverse(n, jacobian, shift)?;
    let mut moved = solution.to_vec();
    for _ in 0..HIGHEST_ORDER {
        let mut residual: Vec<f64> = equation(&moved);
        constant(check(n, &residual))?;
        for j in 0..n {
            let value = residual[j] - shift * moved[j];
            residual[j] = value - constant(value);
        }
        for i in 0..n {
            for j in 0..n {
                moved[i] -= inverse[i][j] * residual[j];
            }
        }
    }
    Ok(moved)
}

fn check(n: usize, values: &[f64]) -> Result<(), Singular> {
    assert!(values.len() == n, "the solution has {n} unknowns, but the equation has {} values", values.len());
    values.iter().all(|value| value.is_finite()).then_some(()).ok_or(Singular)
}

/// The rows of the inverse of the leading square of `jacobian`, less `shift` on its diagonal.
fn inverse(n: usize, jacobian: &Matrix, shift: f64) -> Result<Vec<Vec<f64>>, Singular> {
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
            return Err(Singular);
        }
        let pivot: Vec<f64> = rows[j].iter().map(|entry| entry / rows[j][j]).collect();
        for row in &mut rows {
            let factor = row[j];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[j] = pivot;
    }
    let is_finite = rows.iter().flatten().all(|entry| entry.is_finite());
    is_finite.then(|| rows.into_iter().map(|mut row| row.split_off(n)).collect()).ok_or(Singular)
}
