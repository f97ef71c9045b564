//! The run-time tape.

#[path = "../support/mod.rs"]
mod support;

mod argmin;
mod display;
mod edges;
mod methods;
mod misuse;
mod recording;
mod replay;
mod sparsity;
mod tester;
mod traits;
