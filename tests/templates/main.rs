//! The built-in derivative rules: each against finite differences, and by hand where those cannot go.

#[macro_use]
mod table;

mod casts;
mod differences;
mod domain;
mod edges;
mod extremes;
mod matrix;
mod methods;
mod operators;
mod places;
mod rule;
#[path = "../support/mod.rs"]
mod support;
