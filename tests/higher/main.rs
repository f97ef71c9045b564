//! Second and third derivatives, and derivatives of derivatives.
//!
//! The other test binaries check every construct at these orders when built with `TANGENT_ORDER=3`.

mod constructs;
mod edges;
mod entries;
mod nested;
mod smooth;
#[path = "../support/mod.rs"]
mod support;
