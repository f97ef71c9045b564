//! Why a solution has no derivative.

use core::fmt;

/// A solution has no derivative. The message says why:
///
/// - The Jacobian is singular to working precision, or it or the equation's value is not finite.
/// - The point does not solve the equation, or is no minimum.
/// - The Jacobian is not the equation's.
///
/// ```
/// use tangent::{Matrix, implicit::root};
///
/// let flat = Matrix::new(1, 1, vec![0.0]);
/// assert!(root(|x| vec![x[0] * x[0]], &[0.0], &flat).is_err());
///
/// let error = root(|x| vec![x[0] - 2.0], &[1.0], &Matrix::new(1, 1, vec![1.0])).unwrap_err();
/// assert!(error.to_string().contains("no root"));
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Singular {
    pub(super) cause: Cause,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Cause {
    SingularOrNotFinite,
    NoRoot { unknown: usize },
    Unsettled,
    NoMinimum,
    WrongJacobian { row: usize, col: usize },
}

impl Cause {
    pub fn error(self) -> Singular {
        Singular { cause: self }
    }
}

impl fmt::Display for Singular {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cause {
            Cause::SingularOrNotFinite => f.write_str(
                "the equation is singular or not finite at this solution, which so has no derivative",
            ),
            Cause::NoRoot { unknown } => write!(
                f,
                "the solution is no root of the equation: by its residual, unknown {unknown} has not converged"
            ),
            Cause::Unsettled => f.write_str(
                "the solution is no simple root: the solver has not converged, or the equation is singular at the root",
            ),
            Cause::NoMinimum => f.write_str("the solution is no minimum: the function curves downward there"),
            Cause::WrongJacobian { row, col } => write!(
                f,
                "the Jacobian is not the equation's: entry ({row}, {col}) disagrees with finite differences"
            ),
        }
    }
}

impl core::error::Error for Singular {}
