//! The types and traits that users name.

pub mod differentiable;
pub mod matrix;
pub mod pattern;
pub mod scalar;
pub mod split;
