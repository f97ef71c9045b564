//! Forward mode. A tangent has the type of its value's adjoint, and is lent in the same slots.
//!
//! Unlike an adjoint, a sequence's tangent may hold anything past the end of its value. So whatever lengthens a
//! value overwrites the new elements' tangents. The tangent of a `None` is zero.

mod copies;
mod directions;
mod dual;
mod dual_edges;
mod floats;
mod kinks;
mod missing;
mod number;
mod rerun;
pub(crate) mod rules;
mod slots;
mod widen;

pub use copies::*;
pub use directions::*;
pub use floats::*;
pub use kinks::*;
pub use missing::*;
pub use rerun::*;
pub use slots::*;
pub use widen::*;
