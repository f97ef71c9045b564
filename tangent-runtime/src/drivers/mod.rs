//! The entry points that run a function more than once: Jacobians, Hessians and `check!`.
//!
//! Generated code only turns a function into a [`Linear`], which multiplies lists of scalars by its Jacobian. So
//! the algorithms are compiled once, and not for each function.

mod by_rows;
mod check;
mod dense;
mod diagonals;
mod differences;
mod linear;
pub(crate) mod matrix;
mod missed;
mod narrow;
pub(crate) mod pattern;
mod plan;
mod repeat;
mod residues;
mod sameness;
mod sparse;
#[cfg(any(feature = "faer", feature = "nalgebra-sparse"))]
mod sparse_libraries;
mod trial;

pub use by_rows::*;
pub use check::{Movable, Point, check};
pub use dense::{NewMatrix, Sink, hessian, jacobian};
pub use linear::{Frame, Layout, Linear, Run, copy_each, copy_of};
pub use narrow::*;
pub use repeat::{CanRepeat, CannotRepeat, NotRepeatable, Restore};
pub use sparse::{SparseMatrix, sparse_hessian, sparse_jacobian};
