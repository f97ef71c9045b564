//! Kinks, jumps and singularities, where the derivative is a convention and differences cannot check it.

use crate::methods::irregular::*;
use crate::methods::*;
use crate::operators::div;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

rules! {
    branch(x) { if x > 0.0 { 2.0 * x } else { 3.0 * x } } at [0.7], [-0.7];
    unused(x, y) { let _root = x.sqrt(); let _ratio = y / x; 2.0 * y } at [0.7, 1.3];
    overwritten(x, y) { let mut z = x.ln(); if y > 0.0 { z = 2.0 * y; } z } at [0.7, 1.3], [0.7, -1.3];
    overwritten_element(x, y) { let mut v = [x.sqrt(), y]; v[0] = y; v[0] + v[1] } at [0.7, 1.3];
    not_chosen(x, y) { let root = x.sqrt(); if y > 0.0 { 2.0 * y } else { root } } at [0.7, 1.3], [0.7, -1.3];
    losing_max(x, y) { x.sqrt().max(y) } at [0.7, 1.3], [2.7, 1.3];
    losing_min(x, y) { y.min(x.recip()) } at [0.7, 1.3], [2.7, 1.3];
    clamped_away(x, y) { x.ln().clamp(y, 5.0) } at [0.7, 1.3], [6.5, 1.3];
    floored(x, y) { x.sqrt().floor() + y } at [0.7, 1.3];
    squared_root(x) { x.sqrt().powi(2) } at [0.7];
}

#[test]
fn a_branch_has_the_derivative_of_the_side_taken() {
    branch().assert_gradient(&[0.0], &[3.0]);
}

#[test]
fn the_tip_of_a_cone_is_flat() {
    abs().assert_gradient(&[0.0], &[0.0]);
    abs().assert_gradient(&[-0.0], &[0.0]);
    hypot().assert_gradient(&[0.0, 0.0], &[0.0, 0.0]);
}

#[test]
fn a_tie_is_split() {
    for rule in [max(), min()] {
        rule.assert_gradient(&[1.5, 1.5], &[0.5, 0.5]);
        rule.assert_gradient(&[INFINITY, INFINITY], &[0.5, 0.5]);
    }
}

#[test]
fn a_nan_operand_loses() {
    for rule in [max(), min()] {
        rule.assert_gradient(&[NAN, 1.5], &[0.0, 1.0]);
        rule.assert_gradient(&[1.5, NAN], &[1.0, 0.0]);
    }
}

#[test]
fn clamp_splits_a_tie_with_a_bound() {
    clamp().assert_gradient(&[-1.0, -1.0, 2.0], &[0.5, 0.5, 0.0]);
    clamp().assert_gradient(&[2.0, -1.0, 2.0], &[0.5, 0.0, 0.5]);
    clamp().assert_gradient(&[2.0, 2.0, 2.0], &[0.0, 0.5, 0.5]);
    clamp().assert_gradient(&[1.0, 2.0, 2.0], &[0.0, 1.0, 0.0]);
    clamp().assert_gradient(&[3.0, 2.0, 2.0], &[0.0, 0.0, 1.0]);
}

#[test]
fn steps_are_flat_at_their_jumps() {
    for rule in [floor(), ceil(), round(), round_ties_even(), trunc(), signum()] {
        for x in [0.0, 0.5, -2.0] {
            rule.assert_gradient(&[x], &[0.0]);
        }
    }
}

#[test]
fn powers_of_zero_take_the_limit() {
    for (exponent, slope) in [(0.0, 0.0), (1.0, 1.0), (2.0, 0.0), (3.0, 0.0)] {
        powi().assert_gradient(&[0.0, exponent], &[slope, 0.0]);
    }
    for rule in [powi_0(), powi_2(), powi_3(), powf_0(), powf_2()] {
        rule.assert_gradient(&[0.0], &[0.0]);
    }
    powi_1().assert_gradient(&[0.0], &[1.0]);
    // The usual formula for the exponent's entry is 0 times ln 0.
    powf().assert_gradient(&[0.0, 2.0], &[0.0, 0.0]);
    powf().assert_gradient(&[0.0, 1.0], &[1.0, 0.0]);
    powf().assert_gradient(&[0.0, 0.5], &[INFINITY, 0.0]);
}

#[test]
fn higher_orders_differentiate_the_same_side_or_limit() {
    for by in [&[0][..], &[0, 0]] {
        let order = by.len() + 1;
        abs().assert_higher(&[0.0], by, &[0.0]);
        max().assert_higher(&[1.5, 1.5], by, &[0.0, 0.0]);
        losing_max().assert_higher(&[0.0, 1.5], by, &[0.0, 0.0]);
        for rule in [powi_2(), powf_2()] {
            rule.assert_higher(&[0.0], by, &[if order == 2 { 2.0 } else { 0.0 }]);
        }
        powi_3().assert_higher(&[0.0], by, &[if order == 3 { 6.0 } else { 0.0 }]);
    }
}

#[test]
fn a_value_that_does_not_reach_the_result_contributes_zero() {
    // At 0 the dead value's derivative is infinite; at -1 it is NaN.
    for x in [0.0, -1.0] {
        for rule in [unused(), overwritten(), overwritten_element(), not_chosen()] {
            rule.assert_gradient(&[x, 1.5], &[0.0, 2.0]);
        }
        losing_max().assert_gradient(&[x, 1.5], &[0.0, 1.0]);
    }
    for rule in [losing_min(), clamped_away(), floored()] {
        rule.assert_gradient(&[0.0, 1.5], &[0.0, 1.0]);
    }
}

#[test]
fn a_singularity_that_reaches_the_result_shows() {
    for rule in [sqrt(), cbrt(), ln(), powf_half()] {
        rule.assert_gradient(&[0.0], &[INFINITY]);
    }
    for rule in [asin(), acosh()] {
        rule.assert_gradient(&[1.0], &[INFINITY]);
    }
    assert!(atanh().gradients(&[1.0]).iter().all(|gradient| !gradient[0].is_finite()));
    recip().assert_gradient(&[0.0], &[-INFINITY]);
    assert!(div().gradients(&[1.0, 0.0]).iter().all(|gradient| *gradient == [INFINITY, -INFINITY]));
    assert!(sqrt().gradients(&[-1.0]).iter().all(|gradient| gradient[0].is_nan()));
}

#[test]
fn a_singularity_times_a_computed_zero_is_nan() {
    for gradient in squared_root().gradients(&[0.0]) {
        assert!(gradient[0].is_nan(), "{gradient:?}");
    }
}
