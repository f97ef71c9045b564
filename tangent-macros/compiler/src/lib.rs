//! The compiler behind `tangent-rs`. Depend on that crate: nothing here is stable.
//!
//! The modules are layers. Each uses only those listed before it, which `tests/layers.rs` checks.
//! `docs/architecture.md` takes one function through them, and has a glossary.

#[cfg(test)]
mod snapshot;

mod syntax;

mod ir;

mod emit;

mod verify;

mod primitives;

mod index;

mod types;

mod signature;

mod analysis;

mod lower;

mod optimize;

mod autodiff;

mod readable;

mod explain;

mod pipeline;

pub mod items;

pub mod runtime_macros;
