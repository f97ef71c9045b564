//! What the compiler knows about the crate's other items.

pub mod expanded;
pub mod neighbours;
