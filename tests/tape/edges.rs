//! Kinks, singularities and extremes, where the tape must give what `#[grad]` gives.

use crate::support::assert_close;
use crate::tester::{hessian, record, unit};
use tangent::tape::{Var, grad};

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[track_caller]
fn assert_gradient(f: impl Fn(&[Var]) -> Var, x: &[f64], expected: &[f64]) {
    let tape = record(|x| [f(x)], x);
    assert_close("the gradient", &tape.vjp(&[1.0]), expected, 1e-15);
    let tangents: Vec<f64> = (0..x.len()).map(|i| tape.jvp(&unit(x.len(), i))[0]).collect();
    assert_close("the tangents", &tangents, expected, 1e-15);
}

#[test]
fn a_branch_has_the_derivative_of_the_side_taken() {
    assert_gradient(|x| if x[0] > 0.0 { 2.0 * x[0] } else { 3.0 * x[0] }, &[0.0], &[3.0]);
}

#[test]
fn the_tip_of_a_cone_is_flat() {
    assert_gradient(|x| x[0].abs(), &[0.0], &[0.0]);
    assert_gradient(|x| x[0].hypot(x[1]), &[0.0, 0.0], &[0.0, 0.0]);
}

#[test]
fn a_tie_is_split_and_a_nan_loses() {
    for (x, expected) in [([1.5, 1.5], [0.5, 0.5]), ([NAN, 1.5], [0.0, 1.0]), ([1.5, NAN], [1.0, 0.0])] {
        assert_gradient(|x| x[0].max(x[1]), &x, &expected);
        assert_gradient(|x| x[0].min(x[1]), &x, &expected);
    }
    assert_gradient(|x| Var::constant(1.5).max(x[0]), &[1.5], &[0.5]);
}

#[test]
fn clamp_splits_a_tie_with_a_bound() {
    let clamp = |x: &[Var]| x[0].clamp(x[1], x[2]);
    assert_gradient(clamp, &[-1.0, -1.0, 2.0], &[0.5, 0.5, 0.0]);
    assert_gradient(clamp, &[2.0, -1.0, 2.0], &[0.5, 0.0, 0.5]);
    assert_gradient(clamp, &[3.0, 2.0, 2.0], &[0.0, 0.0, 1.0]);
}

#[test]
fn powers_of_zero_take_the_limit() {
    for (n, slope, curvature) in [(0, 0.0, 0.0), (1, 1.0, 0.0), (2, 0.0, 2.0), (3, 0.0, 0.0)] {
        let tape = record(|x| [x[0].powi(n), x[0].powf(f64::from(n))], &[0.0]);
        assert_eq!(tape.jvp(&[1.0]), [slope; 2]);
        for seed in [[1.0, 0.0], [0.0, 1.0]] {
            assert_eq!((tape.vjp(&seed)[0], tape.hvp(&seed, &[1.0])[0]), (slope, curvature));
        }
    }
    assert_gradient(|x| x[0].powf(x[1]), &[0.0, 2.0], &[0.0, 0.0]);
    assert_gradient(|x| x[0].powf(x[1]), &[0.0, 0.5], &[INFINITY, 0.0]);
}

#[test]
fn a_value_that_does_not_reach_the_result_contributes_zero() {
    let functions: [fn(&[Var]) -> Var; 4] = [
        |x| [x[1] / x[0].sqrt(), x[1] * x[1]][1],
        |x| if x[0].ln() > 0.0 { x[0] } else { x[1] * x[1] },
        |x| x[0].sqrt().max(x[1] * x[1]),
        |x| x[0].sqrt().floor() + x[1] * x[1],
    ];
    // At 0 the dead value's derivative is infinite; at -1 it is NaN.
    for x in [[0.0, 1.5], [-1.0, 1.5]] {
        for f in functions {
            assert_gradient(f, &x, &[0.0, 3.0]);
            assert_eq!(hessian(&record(|x| [f(x)], &x), 2), [0.0, 0.0, 0.0, 2.0]);
        }
    }
}

#[test]
fn an_output_without_weight_and_an_input_without_direction_contribute_zero() {
    let tape = record(|x| [x[0].sqrt() + x[1], x[0] * 2.0], &[0.0, 1.0]);
    assert_eq!(tape.vjp(&[0.0, 1.0]), [2.0, 0.0]);
    assert_eq!(tape.jvp(&[0.0, 1.0]), [1.0, 0.0]);
}

#[test]
fn a_singularity_that_reaches_the_result_shows() {
    assert_gradient(|x| x[0].sqrt(), &[0.0], &[INFINITY]);
    assert_gradient(|x| x[0] / x[1], &[1.0, 0.0], &[INFINITY, -INFINITY]);
    assert!(grad(|x| x[0].sqrt(), &[-1.0])[0].is_nan());
}

#[test]
fn a_singularity_times_a_computed_zero_is_nan() {
    let tape = record(|x| [x[0].sqrt().powi(2)], &[0.0]);
    assert!(tape.vjp(&[1.0])[0].is_nan());
    assert!(tape.jvp(&[1.0])[0].is_nan());
}

#[test]
fn no_rule_overflows_where_the_derivative_does_not() {
    assert_gradient(|x| x[0] / x[1], &[3e200, 2e200], &[0.5e-200, -0.75e-200]);
    assert_gradient(|x| x[0].atan2(x[1]), &[3e200, 4e200], &[0.16e-200, -0.12e-200]);
    assert_gradient(|x| x[0].hypot(x[1]), &[3e200, -4e200], &[0.6, -0.8]);
    assert_gradient(|x| x[0].asinh(), &[1e200], &[1e-200]);
    assert_gradient(|x| x[0].powi(i32::MIN), &[1.0], &[i32::MIN.into()]);
}
