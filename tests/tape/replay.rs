//! A recording at new inputs.

use crate::tester::{check, record};
use num_traits::{Float, ToPrimitive};
use tangent::tape::Var;

#[test]
fn a_replay_gives_what_a_new_run_would() {
    fn f<T: Float>(x: &[T]) -> Vec<T> {
        let shared = x[0].max(x[1]).exp() * (x[1] - x[2]).abs();
        vec![shared.powi(2), shared / x[2].clamp(T::zero(), T::one()), T::one()]
    }
    // Selections are not comparisons: each of them takes the other side here.
    let (mut tape, moved) = (record(f, &[0.3, 0.9, 0.5]), [0.8, 0.2, 1.5]);
    tape.replay(&moved).unwrap();
    check("f", &tape, f, &moved);
}

#[test]
fn a_comparison_that_turns_is_an_error_and_the_tape_stays_put() {
    let f = |x: &[Var]| {
        let square = x[0] * x[0];
        [if square < 5.0 { square * x[0] } else { square }]
    };
    let mut tape = record(f, &[1.0]);
    tape.replay(&[2.0]).unwrap();
    assert_eq!(
        tape.replay(&[3.0]).unwrap_err().to_string(),
        "`v2 = v1 < 5` was true when recorded and is false at the new inputs; \
         the code may take another path there, so record it again"
    );
    assert_eq!((tape.values(), tape.vjp(&[1.0])), (&[8.0][..], vec![12.0]));
}

#[test]
fn a_replay_fails_exactly_when_something_that_the_code_saw_has_changed() {
    let observations: [fn(Var) -> String; 13] = [
        |x| (x <= 1.0).to_string(),
        |x| (1.0 > x).to_string(),
        |x| (x >= 1.0).to_string(),
        |x| (x != 1.0).to_string(),
        |x| x.is_nan().to_string(),
        |x| x.is_finite().to_string(),
        |x| x.is_sign_negative().to_string(),
        |x| x.is_sign_positive().to_string(),
        |x| num_traits::Zero::is_zero(&x).to_string(),
        |x| x.value().to_string(),
        |x| format!("{:?}", x.partial_cmp(&1.0)),
        |x| format!("{:?}", x.classify()),
        |x| format!("{:?}", x.to_i32()),
    ];
    let numbers = [-0.5, -0.0, 0.0, 1e-310, 0.5, 1.0, 1.5, 2.0, f64::NAN];
    for (number, observe) in observations.into_iter().enumerate() {
        for (old, new) in numbers.into_iter().flat_map(|old| numbers.map(|new| (old, new))) {
            let mut seen = String::new();
            let f = |x: &[Var]| {
                seen = observe(x[0]);
                []
            };
            let succeeds = record(f, &[old]).replay(&[new]).is_ok();
            assert_eq!(succeeds, seen == observe(new.into()), "observation {number} from {old} to {new}");
        }
    }
}

#[test]
fn crossed_bounds_of_clamp_are_an_error() {
    let mut tape = record(|x| [x[0].clamp(x[1], 2.0)], &[1.0, 0.0]);
    assert!(tape.replay(&[1.0, 3.0]).unwrap_err().to_string().contains("v1 <= 2"));
}
