//! The entry points that call a function several times.

mod check;
mod dense;
mod sparse;
