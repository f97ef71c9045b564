//! Whole programs with known derivatives. All are model-written.
//!
//! A case is a file whose entry point has the file's name. Its header gives the input `x`, the `value`
//! and the `gradient`; some add the `hessian`, row-major, the `third` derivative along the directions of
//! `support/higher_orders.rs`, or `smooth: no` if `x` lies on a kink.

// The cases keep the spellings that numerical code has.
#![allow(clippy::needless_range_loop, clippy::useless_vec)]

/// One test for each of these sibling modules.
macro_rules! cases {
    ($($name:ident,)*) => {$(
        #[test]
        fn $name() {
            let source = include_str!(concat!(stringify!($name), ".rs"));
            crate::check(&crate::support::entry_points!($name::$name), source);
        }
    )*};
}

mod pitfalls;
mod programs;
#[path = "../support/mod.rs"]
mod support;

use support::{EntryPoints, assert_close};

const TOLERANCE: f64 = 1e-9;

fn check(function: &EntryPoints, source: &str) {
    let x = header(source, "x");
    assert_close("the plain value", &[(function.plain)(&x)], &header(source, "value"), TOLERANCE);
    function.check(&x, &header(source, "gradient"), TOLERANCE);
    if let Some(hessian) = function.higher.hessian(&x).filter(|_| source.contains("//! hessian:")) {
        assert_close("the Hessian", &hessian, &header(source, "hessian"), TOLERANCE);
    }
    if !source.contains("//! smooth: no") {
        let third = source.contains("//! third:").then(|| header(source, "third"));
        function.higher.check_against_differences(function.grad, &x, third.as_deref());
    }
}

fn header(source: &str, key: &str) -> Vec<f64> {
    let prefix = format!("//! {key}:");
    let line = source.lines().find_map(|line| line.strip_prefix(&prefix));
    let numbers = line.unwrap_or_else(|| panic!("the header has no `{key}`")).split(',');
    numbers.map(|number| number.trim().parse().expect("a number")).collect()
}
