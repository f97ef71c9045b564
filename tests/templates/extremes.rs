//! Arguments at which the textbook formula overflows or cancels, though the derivative is representable.

use crate::methods::irregular::*;
use crate::methods::*;
use crate::operators::{div, div_assign};
use std::f64::consts::{LOG2_E, LOG10_E};

#[test]
fn a_quotient_does_not_square_its_divisor() {
    for rule in [div(), div_assign()] {
        rule.assert_f64(&[3e200, 2e200], &[0.5e-200, -0.75e-200]);
        rule.assert_f64(&[3e-200, 2e-200], &[0.5e200, -0.75e200]);
        rule.assert_f32(&[3e30, 2e30], &[0.5e-30, -0.75e-30]);
        rule.assert_f32(&[3e-30, 2e-30], &[0.5e30, -0.75e30]);
    }
}

#[test]
fn atan2_does_not_square_its_arguments() {
    atan2().assert_f64(&[3e200, 4e200], &[0.16e-200, -0.12e-200]);
    atan2().assert_f64(&[3e-200, 4e-200], &[0.16e200, -0.12e200]);
    atan2().assert_f32(&[3e30, 4e30], &[0.16e-30, -0.12e-30]);
    atan2().assert_f32(&[3e-30, 4e-30], &[0.16e30, -0.12e30]);
}

#[test]
fn higher_derivatives_neither_underflow_nor_cancel() {
    atan2().assert_higher(&[1.0, 1e100], &[0], &[-2e-300, -1e-200]);
    hypot().assert_higher(&[1e10, 1.0], &[0], &[1e-30, -1e-20]);
    hypot().assert_higher(&[1e10, 1.0], &[0, 0], &[-3e-40, 2e-30]);
    powf_2().assert_higher(&[1e-20], &[0, 0], &[0.0]);
}

#[test]
fn waves_and_staircases_keep_their_slopes_beyond_the_reach_of_differences() {
    for x in [1e9, -1e30, 1e300_f64] {
        let (sine, cosine) = x.sin_cos();
        for (rule, [first, second, third]) in [
            (sin(), [cosine, -sine, -cosine]),
            (cos(), [-sine, -cosine, sine]),
            (tan(), [1.0, 2.0 * x.tan(), 2.0 + 6.0 * x.tan().powi(2)].map(|it| it / cosine.powi(2))),
            (fract(), [1.0, 0.0, 0.0]),
            (floor(), [0.0; 3]),
            (round(), [0.0; 3]),
        ] {
            rule.assert_f64(&[x], &[first]);
            rule.assert_higher(&[x], &[0], &[second]);
            rule.assert_higher(&[x], &[0, 0], &[third]);
        }
    }
}

#[test]
fn hypot_does_not_square_its_arguments() {
    hypot().assert_f64(&[3e200, -4e200], &[0.6, -0.8]);
    hypot().assert_f64(&[3e-200, -4e-200], &[0.6, -0.8]);
    hypot().assert_f32(&[3e30, -4e30], &[0.6, -0.8]);
    hypot().assert_f32(&[3e-30, -4e-30], &[0.6, -0.8]);
}

#[test]
fn inverse_hyperbolics_do_not_square_their_argument() {
    for rule in [asinh(), acosh()] {
        rule.assert_f64(&[1e200], &[1e-200]);
        rule.assert_f32(&[1e30], &[1e-30]);
    }
    asinh().assert_f64(&[-1e200], &[1e-200]);
    asinh().assert_f64(&[1e-200], &[1.0]);
}

#[test]
fn powers_do_not_divide_a_result_that_is_out_of_range() {
    for rule in [powi_2(), powf_2()] {
        rule.assert_f64(&[1e200], &[2e200]);
        rule.assert_f64(&[1e-200], &[2e-200]);
        rule.assert_f32(&[1e30], &[2e30]);
        rule.assert_f32(&[1e-30], &[2e-30]);
    }
    powi().assert_f64(&[1e-200, 2.0], &[2e-200, 0.0]);
}

#[test]
fn the_least_integer_exponent_does_not_overflow() {
    let least = f64::from(i32::MIN);
    powi().assert_f64(&[1.0, least], &[least, 0.0]);
}

#[test]
fn roots_and_logarithms_span_the_range() {
    sqrt().assert_f64(&[1e-300], &[0.5e150]);
    cbrt().assert_f64(&[1e300], &[1e-200 / 3.0]);
    ln().assert_f64(&[1e-300], &[1e300]);
    log2().assert_f64(&[1e308], &[LOG2_E / 1e308]);
    // Here `x * LN_10` is infinite.
    log10().assert_f64(&[1e308], &[LOG10_E / 1e308]);
    midpoint().assert_f64(&[f64::MAX, f64::MAX], &[0.5, 0.5]);
}

#[test]
fn saturated_functions_keep_their_tails() {
    // The results have rounded to -1 and 1, so the slope cannot be had from them.
    exp_m1().assert_f64(&[-40.0], &[(-40.0_f64).exp()]);
    exp_m1().assert_f32(&[-40.0], &[(-40.0_f64).exp()]);
    for x in [20.0, -20.0] {
        tanh().assert_f64(&[x], &[4.0 * (-40.0_f64).exp()]);
        tanh().assert_f32(&[x], &[4.0 * (-40.0_f64).exp()]);
    }
    tanh().assert_gradient(&[1000.0], &[0.0]);
    atan().assert_f64(&[1e150], &[1e-300]);
}

#[test]
fn one_minus_a_square_does_not_cancel() {
    // `1 ± gap` is exact, but its square is not.
    let gap = 1.0 / f64::from(1 << 30);
    let (below, above) = (gap * (2.0 - gap), gap * (2.0 + gap));
    asin().assert_f64(&[1.0 - gap], &[1.0 / below.sqrt()]);
    acos().assert_f64(&[1.0 - gap], &[-1.0 / below.sqrt()]);
    atanh().assert_f64(&[1.0 - gap], &[1.0 / below]);
    acosh().assert_f64(&[1.0 + gap], &[1.0 / above.sqrt()]);
}
