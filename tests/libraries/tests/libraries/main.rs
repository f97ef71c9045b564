//! The rules for other crates' types, each against finite differences in every mode.

#[path = "../../../support/mod.rs"]
mod support;

#[path = "../../../support/heap.rs"]
mod heap;

mod allocations;
mod arrays;
mod companions;
mod complex;
mod differential_equations;
mod edges;
mod equations;
mod factorisations;
mod generic;
mod geometry;
mod large_systems;
mod layouts;
mod matrices;
mod offered_solver;
mod own_rules;
mod singular_points;
mod solvers;
mod special;
mod staircases;
mod statistics;
mod tables;
mod third_order;
mod tuning;

/// Distinct numbers of order 1, with none near 0.
fn point(len: usize) -> Vec<f64> {
    (0..len)
        .map(|i| (0.3 + (0.618 * (i * i + 1) as f64).fract()) * if i % 3 == 1 { -1.0 } else { 1.0 })
        .collect()
}

/// Defines `#[grad]` functions of `x`, each with a test at `point(len)`.
macro_rules! differentiated {
    (order = $order:tt; $(fn $name:ident($x:ident: $len:literal) $body:block)*) => {$(
        mod $name {
            use super::*;

            #[tangent::grad(order = $order)]
            pub fn function($x: &[f64]) -> f64 $body

            #[test]
            fn matches_differences() {
                crate::support::entry_points!(function).check_against_differences(&crate::point($len));
            }
        }
    )*};
}
use differentiated;
