//! Every function that has a rule, against differences: both modes, at first and second order.
//!
//! The manual's tables are made from these files. A function's doc comment names its row.

mod arrays;
mod distributions;
mod geometry;
mod glam;
mod libm;
mod matrices;

/// Distinct numbers of order 1, with none near 0.
fn point(len: usize) -> Vec<f64> {
    (0..len)
        .map(|i| (0.3 + (0.618 * (i * i + 1) as f64).fract()) * if i % 3 == 1 { -1.0 } else { 1.0 })
        .collect()
}

/// A number that depends differently on every entry.
#[tangent::grad(order = 2)]
pub fn weigh(entries: &[f64]) -> f64 {
    entries.iter().enumerate().map(|(i, entry)| (entry * 0.3 + i as f64).sin()).sum()
}

/// Defines `#[grad]` functions of `x`, each with a test at `point(len)`.
macro_rules! covered {
    ($($(#[$row:meta])* fn $name:ident($x:ident: $len:literal) $body:block)*) => {$(
        mod $name {
            use super::*;

            $(#[$row])*
            #[tangent::grad(order = 2)]
            fn function($x: &[f64]) -> f64 $body

            #[test]
            fn matches_differences() {
                let x = &crate::point($len);
                assert_eq!(function::value_and_grad(x).0.to_bits(), function(x).to_bits());
                tangent::check!(function(x));
            }
        }
    )*};
}
use covered;
