//! Looks for an entry that a pattern misses, in the rows that fail a trial.
//!
//! A row may fail by the rounding of terms that cancel. A true entry grows with the direction, and rounding does not.

use super::Linear;
use super::trial::Trial;
use crate::drivers::pattern::Pattern;
use crate::support::rounding::distance;
use alloc::{vec, vec::Vec};

/// Each costs a sweep, and all the rows of a large matrix may be suspects.
const MOST_ROWS: usize = 8;
const MOST_COLUMNS: usize = 4;
/// No power of two, so that it changes what is rounded.
const STRETCH: f64 = 1.3671875;
const FITS: f64 = 0.01;

/// How far `stretched` is from growing with the direction, relative to its size.
fn misfit(plain: f64, stretched: f64) -> f64 {
    match distance(plain * STRETCH, stretched) {
        0.0 => 0.0,
        apart if apart.is_finite() => apart / stretched.abs(),
        _ => f64::INFINITY,
    }
}

#[track_caller]
pub fn missed_entry(linear: &mut Linear, pattern: &Pattern, trial: &Trial) -> Option<(usize, usize)> {
    let direction: Vec<f64> = trial.direction.iter().map(|part| part * STRETCH).collect();
    let stretched = linear.product(&direction);
    let error = |row: usize| trial.product[row] - trial.expected[row];
    // A row that is not finite fails whatever the pattern, so it comes after the likely ones.
    let rank = |row: usize| match trial.expected[row] {
        expected if !expected.is_finite() => 1,
        expected if misfit(error(row), stretched[row] - expected * STRETCH) < FITS => 0,
        _ => 2,
    };
    let excess = |row: usize| (error(row) / trial.sizes[row]).abs();
    let mut suspects = trial.suspects.clone();
    suspects.sort_by(|&a, &b| rank(a).cmp(&rank(b)).then(excess(b).total_cmp(&excess(a))));
    for row in suspects.into_iter().take(MOST_ROWS) {
        let (entries, floor) = (linear.pull(&[row]).to_vec(), trial.floor(row, linear.epsilon()));
        let term = |col: usize| (entries[col] * trial.direction[col]).abs();
        let mut cols: Vec<usize> = (0..pattern.cols())
            .filter(|&col| (term(col) > floor || term(col).is_nan()) && pattern.position(row, col).is_none())
            .collect();
        cols.sort_by(|&a, &b| {
            entries[b].is_finite().cmp(&entries[a].is_finite()).then(term(b).total_cmp(&term(a)))
        });
        for col in cols.into_iter().take(MOST_COLUMNS) {
            let mut direction = vec![0.0; pattern.cols()];
            direction[col] = STRETCH;
            let entry = linear.product(&direction)[row];
            // The modes may disagree on the value of a singular entry.
            if !entry.is_finite()
                || entry != 0.0 && (!entries[col].is_finite() || misfit(entries[col], entry) < FITS)
            {
                return Some((row, col));
            }
        }
    }
    None
}
