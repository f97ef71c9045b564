//! Files that are found as rustc finds them. None of the callees has an attribute.

use crate::support::entry_points;
use tangent::grad;

#[path = "elsewhere/moved.rs"]
mod renamed;
#[cfg(any())]
#[rustfmt::skip]
mod absent;

use renamed::{Line as Trend, *};

#[grad(order = 2)]
fn f(x: &[f64]) -> f64 {
    let trend = Trend::new(x[0]);
    trend.at(x[1]) + by_condition(x[0]) + included(x[1])
}

#[test]
fn paths_conditions_and_includes() {
    entry_points!(f).check(&[2.0, 3.0], &[10.0, 7.0], 0.0);
}
