//! Scopes, sweeps and threads.

use crate::support::assert_close;
use crate::tester::record;
use std::sync::Barrier;
use tangent::tape::{Tape, Var, grad, value_and_grad};

#[test]
fn the_textbook_example() {
    let (value, gradient) = value_and_grad(|x| x[0].ln() + x[0] * x[1] - x[1].sin(), &[2.0, 5.0]);
    assert_eq!(format!("{value:.3} {gradient:.3?}"), "11.652 [5.500, 1.716]");
}

#[test]
fn inputs_may_be_watched_at_any_time() {
    let mut tape = Tape::new();
    tape.record(|inputs| {
        let a = inputs.watch(2.0);
        let square = a * a;
        inputs.watch_all(&[3.0, 5.0]).into_iter().map(move |b| square * b)
    });
    assert_eq!(tape.values(), [12.0, 20.0]);
    assert_eq!(tape.vjp(&[1.0, 10.0]), [212.0, 4.0, 40.0]);
}

#[test]
fn an_output_may_be_an_input_a_constant_or_a_repeat() {
    let tape = record(|x| [x[1], Var::constant(7.0), x[1]], &[1.0, 2.0]);
    assert_eq!(tape.values(), [2.0, 7.0, 2.0]);
    assert_eq!(tape.vjp(&[1.0, 1.0, 2.0]), [0.0, 3.0]);
    assert_eq!(tape.jvp(&[1.0, 4.0]), [4.0, 0.0, 4.0]);
    assert_eq!(tape.hvp(&[1.0, 1.0, 2.0], &[1.0, 1.0]), [0.0, 0.0]);
    assert_eq!(value_and_grad(|_| 7.0.into(), &[]), (7.0, vec![]));
}

#[test]
fn sweeps_leave_nothing_behind() {
    let tape = record(|x| [x[0] * x[1], x[0] + x[1]], &[3.0, 4.0]);
    let mut gradient = [f64::NAN; 2];
    for (seed, expected) in [([1.0, 0.0], [4.0, 3.0]), ([0.0, 1.0], [1.0, 1.0]), ([1.0, 0.0], [4.0, 3.0])] {
        tape.vjp_into(&seed, &mut gradient);
        assert_eq!(gradient, expected);
    }
}

#[test]
fn each_recording_follows_its_own_control_flow() {
    let mut tape = Tape::new();
    for (start, slope) in [(2.0, 1024.0), (20.0, 40.0), (200.0, 1.0)] {
        tape.record(|inputs| {
            let mut x = inputs.watch(start);
            while x < 100.0 {
                x *= x;
            }
            [x]
        });
        assert_eq!(tape.vjp(&[1.0]), [slope]);
    }
}

#[test]
fn a_recording_may_run_inside_another() {
    let outer = |x: &[Var]| {
        let square = x[0] * x[0];
        square * grad(|y| y[0].powi(3), &[2.0])[0]
    };
    assert_eq!(grad(outer, &[5.0]), [120.0]);
}

#[test]
fn a_tape_outlives_its_function_and_its_thread() {
    fn pullback(x: Vec<f64>) -> impl Fn(f64) -> Vec<f64> + Send + Sync + 'static {
        let tape = record(|x| [x[0] * x[1]], &x);
        move |seed| tape.vjp(&[seed])
    }
    let pullback = std::thread::spawn(|| pullback(vec![3.0, 4.0])).join().unwrap();
    assert_eq!(pullback(2.0), [8.0, 6.0]);
}

#[test]
fn threads_record_independently() {
    let turn = Barrier::new(3);
    let power = |x: &[Var]| {
        (0..4).fold(x[0], |product, _| {
            turn.wait();
            product * x[0]
        })
    };
    let gradients = std::thread::scope(|scope| {
        [1.0, 2.0, 3.0]
            .map(|x| scope.spawn(move || grad(power, &[x])[0]))
            .map(|thread| thread.join().unwrap())
    });
    assert_close("the gradients", &gradients, &[5.0, 80.0, 405.0], 0.0);
}

#[test]
fn a_generic_function_is_passed_by_name() {
    assert_eq!(grad(argmin_testfunctions::rosenbrock, &[2.0, 3.0]), [802.0, -200.0]);
}
