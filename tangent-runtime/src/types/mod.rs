//! The adjoints and gradients of the types in std.

mod discrete;
mod maps;
mod pointers;
mod sequences;
mod tuples;
mod variants;
