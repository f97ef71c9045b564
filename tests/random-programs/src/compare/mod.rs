//! Runs inside a batch: compares one program's derivatives with the oracle's.

mod cost;
mod expected;
mod inputs;
mod modes;
#[cfg(test)]
mod tests;

use crate::oracle::dual::Dual;
use crate::oracle::effects;
use crate::oracle::precision::Float;
use crate::tally::Tally;
pub use cost::{Call, Counting};
use expected::Expected;
pub use inputs::{Input, flat};
pub use modes::{Mode, Quantity, SEED, product, unseeded};
use std::time::Duration;

pub type Program<T> = fn(&[T], T, &[T], &[T], usize) -> T;

/// These may run the function many times, so they are compared only where it has no side effects.
const REPEATING: [&str; 2] = ["jacobian", "hessian"];

/// Prints the verdict on a program, given its modes with the optimiser on and off, and the calls whose cost counts.
pub fn report_single(
    plain: Program<f32>,
    oracle: Program<Dual>,
    modes: [&[Mode<f32>]; 2],
    counted: &[Call<f32>],
) {
    report(plain, oracle, modes, counted);
}

/// The same for `f64`. Neither is generic, so that a batch does not compile them again.
pub fn report_double(
    plain: Program<f64>,
    oracle: Program<Dual>,
    modes: [&[Mode<f64>]; 2],
    counted: &[Call<f64>],
) {
    report(plain, oracle, modes, counted);
}

fn report<F: Float>(plain: Program<F>, oracle: Program<Dual>, modes: [&[Mode<F>]; 2], counted: &[Call<F>]) {
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(600));
        println!("it does not end");
        std::process::exit(1);
    });
    let mut tally = Tally::default();
    for input in inputs::ordinary().into_iter().chain(inputs::at_edges(F::PRECISION)) {
        let expected = Expected::at(&input, F::PRECISION, oracle);
        if let Err(how) = check(&input.cast(), plain, &expected, modes) {
            let Input { at: (x, y, s), c, k, .. } = input;
            return println!("{how}, at f(&{x:?}, {y:?}, &{s:?}, &{c:?}, {k})");
        }
        tally.count(expected.point());
    }
    println!("{}", cost::check(plain, counted).err().unwrap_or_else(|| tally.encoded()));
}

fn check<F: Float>(
    input: &Input<F>,
    plain: Program<F>,
    expected: &Expected,
    modes: [&[Mode<F>]; 2],
) -> Result<(), String> {
    let (x, y, s) = &input.at;
    let (value, effects) = effects::observe(|| plain(x, *y, s, &input.c, input.k));
    expected.check_run(Some(value.into()), effects).map_err(|how| format!("the plain function: {how}"))?;
    let mut firsts: [Option<Vec<f64>>; 4] = Default::default();
    for (form, modes) in ["optimised", "unoptimised"].iter().zip(modes) {
        for (name, quantity, run) in modes {
            if !expected.effects.is_empty() && REPEATING.contains(name) {
                continue;
            }
            let ((value, found), effects) = effects::observe(|| run(input));
            if *quantity == Quantity::Gradient {
                firsts[Quantity::Slope as usize].get_or_insert_with(|| product(&found, &input.along));
            }
            let first = firsts[*quantity as usize].get_or_insert_with(|| found.clone());
            expected
                .check_run(value.map(F::into), effects)
                .and_then(|()| expected.check_derivatives(*quantity, &found, first))
                .map_err(|how| format!("{form} {name}: {how}"))?;
        }
    }
    Ok(())
}
