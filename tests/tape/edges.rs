//! Kinks, singularities and extremes, where the tape must give what `#[grad]` gives.

use crate::support::{assert_close, unit};
use crate::tester::{entries, hessian, record};
use std::num::FpCategory;
use tangent::tape::{Var, grad};

type Function = fn(&[Var]) -> Var;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[track_caller]
fn assert_gradient(f: impl Fn(&[Var]) -> Var, x: &[f64], expected: &[f64]) {
    let tape = record(|x| [f(x)], x);
    assert_close("the gradient", &tape.vjp(&[1.0]), expected, 1e-15);
    let tangents: Vec<f64> = (0..x.len()).map(|i| tape.jvp(&unit(x.len(), i))[0]).collect();
    assert_close("the tangents", &tangents, expected, 1e-15);
}

/// `f` must add nothing to the derivatives of the square of a second input.
#[track_caller]
fn assert_flat_beside_a_square(f: Function, first: f64) {
    let sum = |x: &[Var]| f(x) + x[1] * x[1];
    assert_gradient(sum, &[first, 1.5], &[0.0, 3.0]);
    assert_eq!(hessian(&record(|x| [sum(x)], &[first, 1.5]), 2), [0.0, 0.0, 0.0, 2.0]);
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
fn a_tie_is_shared_and_a_nan_loses() {
    for (x, expected) in [([1.5, 1.5], [0.5, 0.5]), ([NAN, 1.5], [0.0, 1.0]), ([1.5, NAN], [1.0, 0.0])] {
        assert_gradient(|x| x[0].max(x[1]), &x, &expected);
        assert_gradient(|x| x[0].min(x[1]), &x, &expected);
    }
    let clamp = |x: &[Var]| x[0].clamp(x[1], x[2]);
    assert_gradient(clamp, &[-1.0, -1.0, 2.0], &[0.5, 0.5, 0.0]);
    assert_gradient(clamp, &[2.0, -1.0, 2.0], &[0.5, 0.0, 0.5]);
    assert_gradient(clamp, &[3.0, 2.0, 2.0], &[0.0, 0.0, 1.0]);
}

#[test]
fn kinks_that_cancel_do_so_in_each_spelling() {
    fn tail(z: Var) -> Var {
        (-z.abs()).exp().ln_1p()
    }
    let softplus: [Function; 7] = [
        |x| x[0].max(0.0) + tail(x[0]),
        |x| x[0].clamp(0.0, 9.0) + tail(x[0]),
        |x| tail(x[0]) + if x[0] > 0.0 { x[0] } else { 0.0.into() },
        |x| tail(x[0]) + if x[0] >= 0.0 { x[0] } else { 0.0.into() },
        |x| tail(-x[0]) + if x[0] + 1.0 < 1.0 { 0.0.into() } else { x[0] },
        |x| tail(x[0]) + 0.5 * x[0] * (1.0 + x[0].signum()),
        |x| x[0].clamp(0.0, 9.0) + (-x[0] * Var::constant(1.0).copysign(x[0])).exp().ln_1p(),
    ];
    for f in softplus {
        assert_gradient(f, &[0.0], &[0.5]);
        let tape = record(|x| [f(x)], &[0.0]);
        assert_eq!([1.0, -1.0].map(|speed| tape.hvp(&[1.0], &[speed])[0]), [0.25, -0.25]);
    }
    assert_gradient(|x| tail(x[0] - x[1]) + if x[1] > x[0] { x[1] } else { x[0] }, &[3.0, 3.0], &[0.5, 0.5]);
}

#[test]
fn a_replay_onto_a_kink_takes_the_side_of_the_test() {
    let mut tape = record(|x| [if x[0] >= 0.0 { x[0].abs() } else { -x[0].abs() }], &[2.0]);
    tape.replay(&[0.0]).unwrap();
    assert_eq!((tape.vjp(&[1.0]), tape.jvp(&[1.0])), (vec![1.0], vec![1.0]));
}

#[test]
fn the_square_of_a_kink_has_its_curvature() {
    let squares: [Function; 3] = [
        |x| x[0].abs().powi(2) + x[1].abs() * x[1].abs(),
        |x| x[0].hypot(x[1]).powi(2),
        |x| x[0].max(x[1]).powi(2) + x[0].min(x[1]).powi(2),
    ];
    for f in squares {
        assert_eq!(hessian(&record(|x| [f(x)], &[0.0, 0.0]), 2), [2.0, 0.0, 0.0, 2.0]);
    }
    let unknown: [Function; 4] = [
        |x| (x[0] * x[0]).abs(),
        |x| (x[0] * x[0]).max(0.0),
        |x| (x[0] * x[0]).hypot(0.0),
        |x| (x[0] * x[0]).sqrt().powi(2),
    ];
    for f in unknown {
        let curvature = hessian(&record(|x| [f(x)], &[0.0]), 1)[0];
        assert!(curvature.is_nan() || curvature == 2.0, "{curvature}");
    }
}

#[test]
fn a_shortcut_hides_no_slope() {
    let shortcuts: [Function; 3] = [
        |x| x[1] * x[1] + if x[0] == 0.0 { 0.0.into() } else { x[0].sin() },
        |x| x[1] * x[1] + if x[0] * x[0] == 0.0 { 0.0.into() } else { x[0].sin() },
        |x| x[1] * x[1] + if x[0].abs().classify() == FpCategory::Zero { 0.0.into() } else { x[0].sin() },
    ];
    for f in shortcuts {
        let tape = record(|x| [f(x)], &[0.0, 1.5]);
        let (gradient, second) = (tape.vjp(&[1.0]), hessian(&tape, 2));
        assert!(
            gradient[0].is_nan()
                && tape.jvp(&[1.0, 0.0])[0].is_nan()
                && second[..3].iter().all(|d| d.is_nan())
        );
        assert_eq!([gradient[1], tape.jvp(&[0.0, 1.0])[0], second[3]], [3.0, 3.0, 2.0]);
        assert_eq!(entries(&tape.jacobian_pattern()), [(0, 0), (0, 1)]);
    }
}

#[test]
fn an_equality_that_holds_nearby_is_no_shortcut() {
    let tests: [fn(Var) -> bool; 7] = [
        |x| x.floor() == 2.0,
        |x| x.min(1.0) == 1.0,
        |x| x.max(1.0) == x,
        |x| (x / 3.0 - x / 3.0).powi(2) == 0.0,
        |x| (x * 400.0).exp() == INFINITY,
        |x| x.value() == 2.0,
        |x| x.partial_cmp(&2.0).is_some(),
    ];
    for test in tests {
        assert_gradient(|x| if test(x[0]) { 3.0 * x[0] } else { x[0] }, &[2.0], &[3.0]);
    }
    let newton = |x: &[Var]| {
        let (mut last, mut root) = (Var::constant(0.0), Var::constant(1.0));
        while root != last {
            (last, root) = (root, 0.5 * (root + x[0] / root));
        }
        root
    };
    assert_gradient(newton, &[9.0], &[1.0 / 6.0]);
}

#[test]
fn an_overflow_or_an_infinite_constant_passes_no_derivative() {
    let functions: [Function; 3] = [
        |x| 1.0 / (1.0 + (-x[0]).exp()),
        |x| 1.0 / ((-x[0]).exp() + (x[0] + 1600.0).exp()),
        |x| (-((INFINITY - x[0]) / x[1]).powi(2)).exp(),
    ];
    for f in functions {
        assert_flat_beside_a_square(f, -800.0);
    }
}

#[test]
fn a_zero_nearer_the_input_stops_an_infinite_slope() {
    assert_gradient(|x| (x[0] * x[0]).sqrt(), &[0.0], &[0.0]);
    assert_gradient(|x| (x[0] * x[0]).sqrt(), &[1e-200], &[0.0]);
    assert_flat_beside_a_square(|x| (0.0 / x[0]).sqrt(), 2.0);
    assert_flat_beside_a_square(|x| (x[1] * x[0].exp()).sqrt(), -800.0);
    assert_flat_beside_a_square(|x| (x[0] - x[0]).powi(2).sqrt(), 2.0);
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
    let functions: [Function; 4] = [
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
    let functions: [Function; 4] =
        [|x| x[0].sqrt().powi(2), |x| x[0].sqrt().abs(), |x| x[0].recip().recip(), |x| x[0].ln().exp()];
    for f in functions {
        let tape = record(|x| [f(x)], &[0.0]);
        assert!(tape.vjp(&[1.0])[0].is_nan());
        assert!(tape.jvp(&[1.0])[0].is_nan());
    }
}

#[test]
fn no_rule_overflows_where_the_derivative_does_not() {
    assert_gradient(|x| x[0] / x[1], &[3e200, 2e200], &[0.5e-200, -0.75e-200]);
    assert_gradient(|x| x[0].atan2(x[1]), &[3e200, 4e200], &[0.16e-200, -0.12e-200]);
    assert_gradient(|x| x[0].hypot(x[1]), &[3e200, -4e200], &[0.6, -0.8]);
    assert_gradient(|x| x[0].asinh(), &[1e200], &[1e-200]);
    assert_gradient(|x| x[0].powi(i32::MIN), &[1.0], &[i32::MIN.into()]);
}
