//! The entry points that call a function several times.

mod by_rows;
mod check;
mod dense;
mod directions;
mod found_patterns;
mod repeats;
mod sparse;
#[path = "../support/mod.rs"]
mod support;
