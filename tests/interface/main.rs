//! What a caller sees: entry points, options, and calls between differentiated functions.
//!
//! The numbers are small binary fractions, so gradients worked out on paper compare exactly.

mod buffers;
mod calls;
mod conditions;
mod effects;
mod explain;
mod extras;
mod finite;
mod forward;
mod long_sums;
mod macros;
mod methods;
mod mutable;
mod namesakes;
mod options;
mod order;
mod parameters;
mod results;
mod running;
mod shapes;
mod shrunk;
mod source;
mod split;
mod stages;
mod stores;
#[path = "../support/mod.rs"]
mod support;
