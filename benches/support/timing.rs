//! What the benchmarks share.

use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 10;
const MIN_DURATION: Duration = Duration::from_secs(1);

/// The fastest call of each contender, in seconds. They take turns, so that a busy spell slows them alike.
pub fn fastest<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (mut best, start, mut rounds) = ([f64::INFINITY; N], Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    best
}

/// `tolerance` is relative to the largest entry.
pub fn assert_close(subject: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len(), "the length of {subject}");
    let allowed = tolerance * expected.iter().map(|entry| entry.abs()).fold(0.0, f64::max);
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= allowed,
            "entry {at} of {subject} is {found}, expected {expected}"
        );
    }
}

/// Whether the command line names no benchmark, or this one. Cargo passes flags of its own, such as `--bench`.
pub fn is_chosen(name: &str) -> bool {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
