//! What would give a wrong number panics instead.

use crate::support::assert_panics;
use crate::tester::record;
use num_traits::{Float, NumCast, ToPrimitive};
use tangent::tape::{Tape, Var, grad};

fn leak(tape: &mut Tape) -> Var {
    let mut leaked = Var::default();
    tape.record(|inputs| {
        leaked = inputs.watch(2.0);
        [leaked]
    });
    leaked
}

/// Each takes a `Var` of the running recording, and one that is not.
const USES: [fn(Var, Var) -> Var; 9] = [
    |own, other| own + other,
    |own, other| other * own,
    |_, other| other * 2.0,
    |_, other| 2.0 - other,
    |_, other| other.sin(),
    |own, other| own.mul_add(2.0, other),
    |own, other| if other < 0.0 { own } else { -own },
    |_, other| other.value().into(),
    |_, other| other,
];

#[test]
fn a_var_is_dead_after_its_recording() {
    let dead = leak(&mut Tape::new());
    for misuse in &USES[..8] {
        assert_panics("outside its recording", || misuse(1.0.into(), dead));
    }
}

#[test]
fn a_var_is_refused_by_the_next_recording_on_its_tape() {
    for misuse in USES {
        let mut tape = Tape::new();
        let dead = leak(&mut tape);
        assert_panics("another recording", || tape.record(|inputs| [misuse(inputs.watch(1.0), dead)]));
    }
}

#[test]
fn a_var_is_refused_by_an_inner_recording_and_the_outer_one_survives() {
    for misuse in USES {
        let outer = |x: &[Var]| {
            assert_panics("another recording", || grad(|y| misuse(y[0], x[0]), &[1.0]));
            x[0] * x[0]
        };
        assert_eq!(grad(outer, &[3.0]), [6.0]);
    }
}

#[test]
fn a_var_is_refused_by_another_thread() {
    let outer = |x: &[Var]| {
        let x = x[0];
        let elsewhere = move || {
            assert_panics("outside its recording", || x * x);
            assert_panics("another recording", || grad(|y| y[0] * x, &[1.0]));
        };
        std::thread::spawn(elsewhere).join().unwrap();
        x * x
    };
    assert_eq!(grad(outer, &[3.0]), [6.0]);
}

#[test]
fn outer_inputs_are_refused_by_an_inner_recording() {
    assert_panics("another recording", || {
        Tape::new().record(|outer| [grad(|_| outer.watch(1.0), &[1.0])[0].into()]);
    });
}

#[test]
fn conversions_that_would_drop_the_derivative_are_refused() {
    assert_panics("`to_f64` would drop", || grad(|x| NumCast::from(x[0]).unwrap(), &[1.0]));
    assert_panics("`to_f32` would drop", || grad(|x| x[0].to_f32().unwrap().into(), &[1.0]));
    assert_panics("`integer_decode` would drop", || grad(|x| x[x[0].integer_decode().0 as usize], &[0.0]));
}

#[test]
fn a_panic_leaves_the_tape_empty() {
    let mut tape = record(|x| [x[0]], &[1.0]);
    assert_panics("min <= max", || tape.record(|inputs| [inputs.watch(1.0).clamp(2.0, 0.0)]));
    assert!(tape.values().is_empty());
}

#[test]
fn lengths_are_checked() {
    let mut tape = record(|x| [x[0] * x[1]], &[1.0, 2.0]);
    assert_panics("`seed` has length 2, but the number of outputs is 1", || tape.vjp(&[1.0, 1.0]));
    assert_panics("`gradient` has length 1", || tape.vjp_into(&[1.0], &mut [0.0]));
    assert_panics("`direction` has length 1, but the number of inputs is 2", || tape.jvp(&[1.0]));
    assert_panics("`direction` has length 0", || tape.hvp(&[1.0], &[]));
    assert_panics("`seed` has length 0", || tape.hvp(&[], &[1.0, 1.0]));
    assert_panics("`seed` has length 0", || tape.trace(&[]).to_string());
    assert_panics("`x` has length 3", || tape.replay(&[1.0; 3]));
}
