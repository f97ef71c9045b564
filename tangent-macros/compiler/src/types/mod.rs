//! What the names in a function's body mean, and what follows from that across the crate.
//!
//! `infer/` finds the types in one body and marks its calls. A [`Site`] is where a function stands in the index, and
//! answers the later stages' questions about other items.

mod borrowed;
mod caches;
mod called;
mod closures;
mod dependence;
mod entries;
mod equations;
mod expansion;
mod findings;
mod graph;
mod infer;
mod instances;
mod kept;
mod lifting;
mod locate;
mod method_paths;
mod peekable;
mod plan;
mod records;
mod roles;
mod rules;
mod site;
mod spell;
mod stored_closures;
#[cfg(test)]
mod tests;
mod traits;
mod wanted;

pub use crate::syntax::options::Lending;
pub use borrowed::{BorrowedSlice, Lendings, Part};
pub use called::{Called, Derivative, Takes};
pub use findings::{Access, Closure, Findings, Floats, Lengths, Receiver, add_float, add_length, float_key};
pub use instances::Instance;
pub use kept::{Closures, Kept};
pub use lifting::{Capture, Lifted};
pub use plan::Plan;
pub use records::{Coarsening, record_key};
pub use roles::{LIFTED, order_of_entry_point, role_of};
pub use site::Site;
