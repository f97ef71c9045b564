//! Checks and times one workload.

use std::hint::black_box;
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 10;
const MIN_DURATION: Duration = Duration::from_secs(1);
/// Relative to the largest entry. The hand-written gradients add in another order.
const TOLERANCE: f64 = 1e-8;

/// The fastest call of each function, in microseconds.
pub struct Times {
    pub plain: f64,
    pub by_hand: f64,
    pub generated: f64,
}

/// The three functions take turns, so that a busy spell on the machine slows them alike.
pub fn measure<Data>(
    x: &[f64],
    data: &Data,
    plain: impl Fn(&[f64], &Data) -> f64,
    by_hand: impl Fn(&[f64], &Data, &mut [f64]) -> f64,
    generated: impl Fn(&[f64], &Data, &mut [f64]) -> f64,
) -> Result<Times, String> {
    let (mut expected, mut found) = (vec![f64::NAN; x.len()], vec![f64::NAN; x.len()]);
    by_hand(x, data, &mut expected);
    compare_values(generated(x, data, &mut found), plain(x, data))?;
    compare_gradients(&found, &expected)?;

    let mut best = Times { plain: f64::INFINITY, by_hand: f64::INFINITY, generated: f64::INFINITY };
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
        let (x, data) = black_box((x, data));
        keep_fastest(&mut best.plain, || plain(x, data));
        keep_fastest(&mut best.by_hand, || by_hand(x, data, black_box(&mut expected)));
        keep_fastest(&mut best.generated, || generated(x, data, black_box(&mut found)));
        rounds += 1;
    }
    Ok(best)
}

fn keep_fastest(best: &mut f64, call: impl FnOnce() -> f64) {
    let start = Instant::now();
    black_box(call());
    *best = best.min(start.elapsed().as_secs_f64() * 1e6);
}

fn compare_values(found: f64, expected: f64) -> Result<(), String> {
    if found.to_bits() == expected.to_bits() {
        Ok(())
    } else {
        Err(format!("the value is {found}, expected {expected}"))
    }
}

fn compare_gradients(found: &[f64], expected: &[f64]) -> Result<(), String> {
    let allowed = TOLERANCE * expected.iter().map(|d| d.abs()).fold(0.0, f64::max);
    let agrees = |i: usize| (found[i] - expected[i]).abs() <= allowed;
    match (0..expected.len()).find(|&i| !agrees(i)) {
        Some(i) => Err(format!("entry {i} is {}, expected {}", found[i], expected[i])),
        None => Ok(()),
    }
}
