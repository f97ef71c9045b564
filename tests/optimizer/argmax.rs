//! Running maxima and minima, of which only the winning iteration is differentiated.

use crate::support::assert_same_bits;
use tangent::grad;

#[grad]
fn largest(x: &[f64]) -> f64 {
    let mut top = x[0];
    for i in 1..x.len() {
        top = top.max(x[i]);
    }
    top
}

#[grad]
fn smallest_with_the_newcomer_first(x: &[f64]) -> f64 {
    let mut low = x[0];
    for i in 1..x.len() {
        low = x[i].min(low);
    }
    low
}

#[grad]
fn fold_of_computed_values(x: &[f64]) -> f64 {
    x.windows(2).map(|w| (w[0] * w[1]).sin()).fold(f64::NEG_INFINITY, f64::max)
}

#[grad]
fn once_for_each_row(x: &[f64]) -> f64 {
    let mut product = 1.0;
    for row in 0..3 {
        let mut top = 0.5 * x[row];
        for i in (0..row * 2).rev() {
            top = top.max(x[i] * product);
        }
        product *= top + 2.0;
    }
    product
}

#[grad]
fn every_maximum_is_used(x: &[f64]) -> f64 {
    let (mut top, mut sum) = (x[0], 0.0);
    for i in 1..x.len() {
        sum += top;
        top = top.max(x[i]);
    }
    sum
}

#[grad]
fn candidate_depends_on_the_maximum(x: &[f64]) -> f64 {
    let mut top = x[0];
    for i in 1..x.len() {
        top = top.max(0.5 * top + x[i]);
    }
    top
}

check! {
    "argmax"
    applies: largest smallest_with_the_newcomer_first fold_of_computed_values once_for_each_row;
    stays_out: every_maximum_is_used candidate_depends_on_the_maximum;
}

#[test]
fn each_tie_halves_the_share_of_those_before() {
    let split = |x: &[f64]| largest::backward(largest::forward(x).1, x, 1.0);
    for gradient in [largest::grad, split] {
        assert_eq!(gradient(&[1.0, 2.0, 2.0]), [0.0, 0.5, 0.5]);
        assert_eq!(gradient(&[2.0, 2.0, 2.0]), [0.25, 0.25, 0.5]);
        assert_eq!(gradient(&[1.0, 1.0, 2.0]), [0.0, 0.0, 1.0]);
    }
    assert_eq!(smallest_with_the_newcomer_first::grad(&[1.0, 1.0, 1.0, 3.0]), [0.25, 0.25, 0.5, 0.0]);
}

#[test]
fn a_nan_loses() {
    let x = [f64::NAN, 1.0, f64::NAN];
    assert_eq!(largest::grad(&x), [0.0, 1.0, 0.0]);
    assert_eq!(smallest_with_the_newcomer_first::grad(&x), [0.0, 1.0, 0.0]);
}

#[test]
fn the_value_keeps_the_sign_of_a_zero() {
    for x in [[0.0, -0.0], [-0.0, 0.0]] {
        assert_same_bits("the maximum", largest::value_and_grad(&x).0, largest(&x));
    }
}
