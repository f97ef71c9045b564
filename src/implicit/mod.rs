//! Derivatives of a root or a fixed point, from the equation that it solves.
//!
//! Find the solution by any iteration inside `constant`, and hand it over with the equation. The derivatives, up to
//! the third, then cost one inverse of the Jacobian and four evaluations, however many steps the iteration took. Testing
//! the solution and the Jacobian takes about one more evaluation for each unknown, at points close by.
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

mod audit;
mod column;
mod error;
mod inverse;

use crate::{Matrix, constant, grad};
use audit::{Audit, Verified};
pub use error::Singular;
use std::vec::Vec;

/// `solution`, with the derivatives that it has as a root of `equation`, which captures the parameters.
///
/// The leading columns of `jacobian` are the equation's derivatives by the unknowns. Further columns are ignored.
/// The derivatives are those of the exact root, also where the solution or the Jacobian is slightly off.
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
/// If `solution` does not solve the equation, or `jacobian` is not its Jacobian there, or is singular.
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
/// If `solution` does not solve the equation, or `jacobian` is not its Jacobian there, or is singular.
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
    // Only this function can call the equation, so the audit asks for its values.
    let mut audit = Audit::new(solution, jacobian, shift)?;
    while let Some(point) = audit.next_point() {
        let values: Vec<f64> = equation(&point);
        audit.take(constant(values.clone()))?;
    }
    let Verified { root, inverse, steps } = audit.finish()?;
    let n = solution.len();
    let mut moved = root.clone();
    for _ in 0..steps {
        let mut residual: Vec<f64> = equation(&moved);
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
    for i in 0..n {
        moved[i] = solution[i] - (root[i] - moved[i]);
    }
    Ok(moved)
}
