//! What generated code calls where an exact test of a varying value comes out equal.

mod doubt;
mod look;
mod number;
mod objective;
mod operator;
mod trial;

pub use doubt::*;
pub use look::*;
pub use number::*;
pub use objective::*;
pub use operator::*;
pub use trial::*;
