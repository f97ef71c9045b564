//! Each transformation of loops, where it must apply and where it must not.
//!
//! A function is checked against finite differences, and its `EMITTED` shows whether the transformation applied.

#![allow(clippy::needless_range_loop, reason = "range loops are under test")]

/// Long enough for vector loops and their remainders, with both signs and no ties.
fn points() -> impl Iterator<Item = Vec<f64>> {
    [6, 7, 41].into_iter().map(|len| (0..len).map(|i| (1.7 * f64::from(i + len)).sin() + 0.01).collect())
}

/// One test for each function: `EMITTED` has `$mark` just for those under `applies`.
macro_rules! check {
    ($mark:literal applies: $($with:ident)*; stays_out: $($without:ident)*;) => {
        mod check {
            $(check!(@ $with, $mark, true);)*
            $(check!(@ $without, $mark, false);)*
        }
    };
    (@ $name:ident, $mark:literal, $applies:literal) => {
        #[test]
        fn $name() {
            assert_eq!(super::$name::EMITTED.contains($mark), $applies, "{}", super::$name::EMITTED);
            for x in crate::points() {
                let expected = crate::support::differences(super::$name, &x);
                crate::support::entry_points!(super::$name).check(&x, &expected, 1e-7);
            }
        }
    };
}

mod addresses;
mod argmax;
mod beside;
mod borrows;
mod detached;
mod drops;
mod fast_math;
mod fitted;
mod fusion;
mod generics;
mod getters;
mod growth;
mod helpers;
mod indices;
mod kept_parts;
mod meanings;
mod modules;
mod neighbours;
mod nests;
mod operators;
mod ordered_sums;
mod preaccumulation;
mod privacy;
mod ranges;
mod recording;
mod records;
mod repeatable;
mod returns;
mod seeded;
mod settled;
mod short_vectors;
mod shortcuts;
mod small_arrays;
mod sources;
mod spellings;
mod stages;
mod stencils;
mod strides;
mod strip_mining;
#[path = "../support/mod.rs"]
mod support;
mod traits;
mod unroll_and_jam;
mod vectorize_outer;
mod versioning;
