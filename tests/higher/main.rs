//! Second and third derivatives, and derivatives of derivatives.
//!
//! The other test binaries check every construct at these orders with the feature `tangent-macros/third-order`.

mod constructs;
mod edges;
mod entries;
mod nested;
mod smooth;
#[path = "../support/mod.rs"]
mod support;
