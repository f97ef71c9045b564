//! What the names in a function's body mean, and what follows from that across the crate.
//!
//! `infer/` finds the types in one body and marks its calls. A [`Site`] is where a function stands in the index, and
//! answers the later stages' questions about other items.

mod called;
mod graph;
mod infer;
mod lifting;
mod locate;
mod plan;
mod records;
mod site;
mod spell;
#[cfg(test)]
mod tests;
mod wanted;

pub use called::{Called, Derivative, Takes};
pub use infer::{Closure, Findings, LIFTED, order_of_entry_point, role_of};
pub use lifting::{Capture, Lifted};
pub use plan::Plan;
pub use site::Site;
