//! The transformations that differentiate, each from IR to IR.

mod derivative_paths;
pub mod finite;
pub mod forward;
pub mod reverse;
pub mod shortcuts;
