//! The adjoints and gradients of the types in std.

mod closures;
mod discrete;
mod maps;
pub mod pointers;
mod pooled;
mod ranges;
mod sequences;
mod tuples;
mod variants;

#[cfg(feature = "std")]
pub use maps::in_hash_order;
