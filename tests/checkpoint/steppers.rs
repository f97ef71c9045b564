//! Checkpoints as real steppers have them: around a closure, beside logging, and on a function.

use crate::support::{assert_close, differences};
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use tangent::grad;

const POINT: [f64; 2] = [0.5, 1.5];

#[grad]
fn euler(slope: impl Fn(f64) -> f64, mut y: f64, steps: usize) -> f64 {
    #[checkpoint]
    for _ in 0..steps {
        y += slope(y) / steps as f64;
    }
    y
}

#[grad]
fn decay(x: &[f64]) -> f64 {
    euler(|y| -x[0] * y * y, x[1], 10_000)
}

#[test]
fn a_loop_that_calls_a_closure_parameter_keeps_no_tape() {
    assert_close("the gradient", &decay::grad(&POINT), &differences(decay, &POINT), 1e-6);
    let bytes = decay::forward(&POINT).1.size_in_bytes();
    assert!(bytes < 20_000, "{bytes}");
}

static PRINTS: AtomicUsize = AtomicUsize::new(0);

struct Counted;

impl fmt::Display for Counted {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        PRINTS.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[grad]
fn logged(x: &[f64]) -> f64 {
    let mut y = x[1];
    #[checkpoint]
    for step in 0..20 {
        y -= 0.05 * x[0] * y * y;
        println!("{}step {step}: {y}", Counted);
    }
    y
}

#[test]
fn a_replay_prints_nothing() {
    let gradient = logged::grad(&POINT);
    assert_eq!(PRINTS.load(Ordering::Relaxed), 20);
    assert_close("the gradient", &gradient, &differences(logged, &POINT), 1e-6);
}

#[grad]
#[checkpoint]
fn relax(mut y: f64, rate: f64) -> f64 {
    for _ in 0..1000 {
        y += 1e-3 * (rate * y).sin();
    }
    y
}

#[grad]
fn relaxed(x: &[f64]) -> f64 {
    relax(relax(x[1], x[0]), x[1])
}

#[test]
fn a_marked_function_records_only_its_arguments() {
    assert_close("the gradient", &relaxed::grad(&POINT), &differences(relaxed, &POINT), 1e-6);
    let bytes = relaxed::forward(&POINT).1.size_in_bytes();
    assert!(bytes < 2000, "{bytes}");
}
