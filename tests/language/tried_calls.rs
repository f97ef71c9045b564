//! Shortcuts whose other side calls a trait's method or a plain function.

use crate::support::assert_close;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::atomic::{AtomicUsize, Ordering};
use tangent::grad;

#[grad]
trait Number:
    Copy
    + From<i16>
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
{
    fn zero() -> Self;
    fn third() -> Self;
    fn power(self, exponent: Self) -> Self;

    fn cube_root(self) -> Self {
        if self < Self::zero() { -(-self).power(Self::third()) } else { self.power(Self::third()) }
    }
}

impl Number for f64 {
    fn zero() -> f64 {
        0.0
    }

    fn third() -> f64 {
        1.0 / 3.0
    }

    fn power(self, exponent: f64) -> f64 {
        self.powf(exponent)
    }
}

/// The other side cancels, and its root magnifies the rounding far beyond that of the result.
fn shifted_root<N: Number>(shift: N, x: N) -> N {
    let large = N::from(30_000_i16);
    if shift == N::zero() { x.cube_root() } else { N::cube_root(x - large + shift + large) }
}

#[grad]
fn through_a_float_trait(shift: f64, x: f64) -> f64 {
    shifted_root(shift, x)
}

#[test]
fn a_float_trait_hides_no_slope() {
    let slope = 1e-3_f64.powf(-2.0 / 3.0) / 3.0;
    for x in [1e-3, -1e-3] {
        assert_close("reverse", &<[f64; 2]>::from(through_a_float_trait::grad(0.0, x)), &[slope; 2], 1e-6);
        assert_close("forward", &[through_a_float_trait::jvp(0.0, x, 1.0, 0.0).1], &[slope], 1e-6);
    }
}

#[grad]
trait Law {
    fn force(&self, stretch: f64) -> f64 {
        2.0 * stretch
    }
}

struct Usual;
struct Table(Vec<f64>);
struct Counted;

static CALLS: AtomicUsize = AtomicUsize::new(0);

impl Law for Usual {}

impl Law for Table {
    fn force(&self, stretch: f64) -> f64 {
        self.0[1] * stretch.sin()
    }
}

#[grad]
impl Law for Counted {
    fn force(&self, stretch: f64) -> f64 {
        CALLS.fetch_add(1, Ordering::Relaxed);
        stretch
    }
}

#[grad]
fn unless_slack(#[constant] law: &dyn Law, stretch: f64) -> f64 {
    if stretch == 0.0 { 0.0 } else { law.force(stretch) }
}

#[test]
fn each_impl_is_tried_unless_it_would_panic_or_act() {
    assert_eq!(unless_slack::grad(&Usual, 0.0), 2.0);
    assert_eq!(unless_slack::grad(&Table(vec![0.0, 5.0]), 0.0), 5.0);
    assert!(unless_slack::grad(&Table(Vec::new()), 0.0).is_nan());
    assert!(unless_slack::grad(&Counted, 0.0).is_nan());
    assert_eq!(CALLS.load(Ordering::Relaxed), 0);
}

fn count_below(limits: &[f64], bound: f64) -> usize {
    let mut count = 0;
    for limit in limits.iter() {
        if *limit < bound {
            count += 1;
        }
    }
    count
}

fn one_less(count: usize) -> usize {
    count - 1
}

#[grad]
fn by_a_count(x: f64, #[constant] limits: &[f64]) -> f64 {
    if x == 0.0 { 0.0 } else { x * count_below(limits, x) as f64 }
}

#[grad]
fn by_a_difference(x: f64, count: usize) -> f64 {
    if x == 0.0 { 0.0 } else { x * one_less(count) as f64 }
}

#[test]
fn a_plain_function_is_tried_only_if_it_cannot_panic() {
    assert_eq!(by_a_count::grad(0.0, &[-2.0, -1.0, 1.0]), 2.0);
    assert!(by_a_difference::grad(0.0, 0).is_nan());
}

tangent::differentiable!();
