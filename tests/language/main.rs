//! One small function for each construct of the language, checked against finite differences.
//!
//! To add one, write a `#[grad] fn(x: &[f64]) -> f64` and list it in the `check!` that ends its file.

/// Each has both signs and no ties, in a different order, so that branches go both ways.
const POINTS: [[f64; 6]; 3] = [
    [0.7, -1.3, 0.4, 1.9, -0.6, 1.1],
    [-0.8, 0.55, 1.6, -0.35, 1.25, 0.9],
    [1.45, 0.85, -0.25, 0.65, 1.7, -1.15],
];

/// One test for each of these functions.
macro_rules! check {
    ($($name:ident,)*) => {
        mod matches_differences {
            $(#[test]
            fn $name() {
                for x in crate::POINTS {
                    crate::support::entry_points!(super::$name).check_against_differences(&x);
                }
            })*
        }
    };
}

mod adaptors;
mod algorithms;
mod aliasing;
mod bindings;
mod caches;
mod closure_fields;
mod closures;
mod collections;
mod consumers;
mod control;
mod errors;
mod exact_order;
mod exits;
mod fallible;
mod generics;
mod hidden_writes;
mod idioms;
mod maps;
mod mixing;
mod models;
mod numbers;
mod own_macros;
mod parameters;
mod patterns;
mod recursion;
mod returned_closures;
mod sequences;
mod shortcuts;
mod spellings;
mod stored_closures;
mod structs;
#[path = "../support/mod.rs"]
mod support;
mod tried_calls;
mod user_types;
