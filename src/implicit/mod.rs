//! Derivatives of a solver's answer, from the equation that it solves.
//!
//! Keep the solver, and add one line that names the equation: [`root!`], [`fixed_point!`], [`minimum!`] or [`linear!`].
//! The answer keeps its value, and gets the derivatives of the exact solution by what the equation captures. The solver's
//! own steps are not differentiated.
//!
//! ```
//! use tangent::implicit::{self, Singular};
//!
//! #[tangent::grad(order = 2)]
//! fn anomaly(eccentricity: f64) -> Result<f64, Singular> {
//!     let found = (0..100).fold(1.0_f64, |x, _| 1.0 + eccentricity * x.sin());
//!     implicit::root!(found, |x: f64| x - eccentricity * x.sin() - 1.0)
//! }
//!
//! assert_eq!(anomaly::grad(0.0), Ok(1.0_f64.sin()));
//! ```
//!
//! The functions [`root()`] and [`fixed_point()`] take the Jacobian from the caller. They serve where the equation is a
//! parameter of the function, which the macros cannot see into.

mod audit;
mod column;
mod error;
#[doc(hidden)]
pub mod generated;
mod inverse;
mod krylov;
mod large;
mod products;
mod reach;
mod small;

use crate::{Matrix, constant, grad};
use audit::{Audit, Verified};
pub use error::Singular;
use std::vec::Vec;

/// `root!(solution, |x: T| residual)` is `solution`, with the derivatives that it has as a root of the closure.
///
/// `T` is a float, a slice, an array, a library's vector or a type with the derive, and the residual has as many scalars.
/// The result is a `Result` of the owned form of `T`, whose error is [`Singular`].
///
/// ```
/// #[tangent::grad]
/// fn square_root(p: f64) -> f64 {
///     tangent::implicit::root!(p.sqrt(), |x: f64| x * x - p).unwrap()
/// }
///
/// assert_eq!(square_root::grad(4.0), 0.25);
/// ```
///
/// # Panics
///
/// If the residual has another number of scalars. In a derivative, if a system of more than 128 unknowns is singular.
pub use tangent_macros::root;

/// `fixed_point!(solution, |x: T| step)` is like [`root!`], for a point that the closure leaves as it is.
///
/// ```
/// #[tangent::grad]
/// fn perpetuity(payment: f64) -> f64 {
///     let step = |value: f64| payment + 0.5 * value;
///     let found = (0..100).fold(0.0, |value, _| step(value));
///     tangent::implicit::fixed_point!(found, step).unwrap()
/// }
///
/// assert_eq!(perpetuity::grad(3.0), 2.0);
/// ```
pub use tangent_macros::fixed_point;

/// `minimum!(solution, |x: T| objective)` is like [`root!`], for a local minimum that no constraint holds.
///
/// What the closure calls needs an order that is one more than that of the function around it.
///
/// ```
/// #[tangent::grad]
/// fn best(price: f64) -> f64 {
///     tangent::implicit::minimum!(price.ln(), |x: f64| x.exp() - price * x).unwrap()
/// }
///
/// assert_eq!(best::grad(1.0), 1.0);
/// ```
pub use tangent_macros::minimum;

/// `linear!(solution, |x: T| product, right)` is like [`root!`], for a linear system that is given by its product.
///
/// ```
/// #[tangent::grad]
/// fn deflection(stiffness: f64, load: f64) -> f64 {
///     let found = [load / stiffness, 0.0];
///     let product = |u: &[f64]| vec![stiffness * (u[0] - u[1]), u[1]];
///     tangent::implicit::linear!(found, product, [load, 0.0]).unwrap()[0]
/// }
///
/// assert_eq!(deflection::grad(2.0, 1.0), (-0.25, 0.5));
/// ```
pub use tangent_macros::linear;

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
