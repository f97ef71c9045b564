//! What runs ahead of a large loop nest: its measurement, and the matrix product that its sums form.

mod contraction;
mod extents;

pub use contraction::*;
pub use extents::Extents;
