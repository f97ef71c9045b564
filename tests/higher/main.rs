//! Second and third derivatives, and derivatives of derivatives.
//!
//! The other test binaries check every construct at these orders with `--cfg tangent_third_order`, as in `.ci/long`.

mod constructs;
mod edges;
mod entries;
mod nested;
mod smooth;
#[path = "../support/mod.rs"]
mod support;
