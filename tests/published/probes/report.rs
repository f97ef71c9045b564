//! Counts the derivatives that agree with their references, and prints the others.

use std::fmt::Debug;
use std::vec::Vec;

/// The tally of one crate.
#[derive(Debug, Default)]
pub struct Report {
    right: usize,
    unknown: usize,
    wrong: usize,
}

impl Report {
    /// NaN is allowed where the manual says "right or NaN", so it is listed and fails nothing. A reference that is not
    /// finite is left out.
    pub fn compare(&mut self, what: &str, at: &dyn Debug, found: &[f64], expected: &[f64], tolerance: f64) {
        let size = expected.iter().fold(1e-3_f64, |size, it| size.max(it.abs()));
        let differs = |(found, expected): (&f64, &f64)| (found - expected).abs() > tolerance * size;
        let (count, verdict) = match () {
            _ if !expected.iter().all(|it| it.is_finite()) => return,
            _ if found.len() != expected.len() || found.iter().zip(expected).any(differs) => {
                (&mut self.wrong, "WRONG")
            }
            _ if found.iter().any(|it| it.is_nan()) => (&mut self.unknown, "NaN"),
            _ => return self.right += 1,
        };
        *count += 1;
        std::println!("  {}: {} at {:?} gives {:?} for {:?}", verdict, what, at, found, expected);
    }
}

/// Central differences, or NaN where the two sides disagree.
pub fn differences(function: &dyn Fn(&[f64]) -> f64, x: &[f64]) -> Vec<f64> {
    let slope = |at: usize| {
        let step = 1e-4 * x[at].abs().max(1.0);
        let moved = |by: f64| {
            let mut x = x.to_vec();
            x[at] += by;
            function(&x)
        };
        let (left, right) = ((moved(0.0) - moved(-step)) / step, (moved(step) - moved(0.0)) / step);
        if (left - right).abs() < 2e-2 * (left.abs() + 1e-1) { 0.5 * (left + right) } else { f64::NAN }
    };
    (0..x.len()).map(slope).collect()
}

/// Runs a probe, and exits with its verdict.
pub fn run(probe: fn(&mut Report)) {
    let mut report = Report::default();
    probe(&mut report);
    std::println!("  {} right, {} NaN, {} wrong", report.right, report.unknown, report.wrong);
    std::process::exit(i32::from(report.wrong > 0 || report.right == 0));
}
