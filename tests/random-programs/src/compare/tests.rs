//! Each verdict can fail.

use super::expected::Expected;
use super::{Input, Program, Quantity};
use crate::oracle::precision::Precision;
use crate::oracle::prelude::{Dual, Promise};
use crate::tally::Point;

const NAN: f64 = f64::NAN;

fn expected(y: f64, program: Program<Dual>) -> Expected {
    let input =
        Input { at: (vec![0.5; 4], y, vec![]), along: (vec![0.0; 4], 1.0, vec![]), c: [0.0; 4], k: 0 };
    Expected::at(&input, Precision::Double, program)
}

/// Which of these derivatives by `y` pass.
fn passing<const N: usize>(expected: &Expected, quantity: Quantity, derivatives: [f64; N]) -> [bool; N] {
    derivatives.map(|by_y| {
        let found = [0.0, 0.0, 0.0, 0.0, by_y];
        expected.check_derivatives(quantity, &found, &found).is_ok()
    })
}

#[test]
fn a_wrong_value_effect_or_derivative_is_caught() {
    let square = expected(1.5, |_, y, _, _, _| y * y);
    assert_eq!((square.check_run(Some(2.25), vec![]), square.point()), (Ok(()), Point::NoEdge));
    assert!(square.check_run(Some(2.25_f64.next_up()), vec![]).unwrap_err().contains("value"));
    assert!(square.check_run(None, vec![1]).unwrap_err().contains("effects"));
    assert_eq!(passing(&square, Quantity::Gradient, [3.0, 3.0 + 1e-9, NAN]), [true, false, false]);
}

#[test]
fn kinks_that_cancel_have_the_derivatives_of_their_limits() {
    let softplus = expected(0.0, |_, y, _, _, _| {
        let _promise = Promise::Right.begin();
        y.max(0.0.into()) + (-y.abs()).exp().ln_1p()
    });
    assert_eq!(softplus.point(), Point::SmoothAtEdge);
    assert_eq!(passing(&softplus, Quantity::Gradient, [0.5, 1.0, 0.0, NAN]), [true, false, false, false]);
    assert_eq!(passing(&softplus, Quantity::Curvature, [0.25, 0.0, NAN]), [true, false, false]);
}

#[test]
fn a_shortcut_has_the_slope_of_the_other_side() {
    let skipped = expected(0.0, |_, y, _, _, _| {
        let _promise = Promise::Right.begin();
        if y == 0.0.into() { 0.0.into() } else { y.sin() }
    });
    assert_eq!(passing(&skipped, Quantity::Gradient, [1.0, 0.0, NAN]), [true, false, false]);
}

#[test]
fn modes_must_agree_at_a_true_kink() {
    let ramp = expected(0.0, |_, y, _, _, _| y.max(0.0.into()));
    assert_eq!(ramp.point(), Point::Kink);
    assert_eq!(passing(&ramp, Quantity::Gradient, [0.0, 0.5, 1.0, NAN]), [true, true, true, false]);
    assert!(ramp.check_derivatives(Quantity::Slope, &[1.0], &[0.5]).unwrap_err().contains("another mode"));
}

#[test]
fn an_overflow_and_a_distance_to_itself_may_not_give_nan() {
    let tail = expected(800.0, |_, y, _, _, _| y + (y.exp() + Dual::from(1.0)).recip());
    let distance = expected(0.3, |_, y, _, _, _| y + (y - y).powi(2).sqrt());
    for expected in [tail, distance] {
        assert_eq!(passing(&expected, Quantity::Gradient, [1.0, 1.001, NAN]), [true, false, false]);
    }
}

#[test]
fn a_pole_that_the_input_moves_is_right_or_nan() {
    let root = expected(0.0, |_, y, _, _, _| y.sqrt().powi(2));
    let harmonic = expected(0.0, |_, y, _, _, _| (y.recip() + Dual::from(2.0)).recip());
    for expected in [root, harmonic] {
        assert_eq!(expected.point(), Point::RightOrNan);
        assert_eq!(passing(&expected, Quantity::Gradient, [1.0, NAN, 0.0]), [true, true, false]);
    }
}
