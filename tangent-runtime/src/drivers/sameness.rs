//! Panics unless the sweeps behind one matrix all ran the same function.

use super::Linear;
use super::trial::{Entry, Trial};
use crate::support::pool::Pooled;
use crate::support::rounding::{distance, magnitude, noise, tolerance};
use alloc::{vec, vec::Vec};

pub const ADVICE: &str =
    "it must depend only on its arguments, so draw random numbers outside it and pass them in";

/// The output that a sweep has moved furthest from the first run's.
#[derive(Clone, Copy, Default)]
pub struct Drift {
    row: usize,
    first: f64,
    later: f64,
}

impl Drift {
    #[track_caller]
    pub fn include(&mut self, first: &[f64], later: &[f64]) {
        let (before, after) = (first.len(), later.len());
        assert!(
            before == after,
            "the function ran differently when it was repeated: it gave {before} outputs and then {after}; {ADVICE}"
        );
        for (row, (&first, &later)) in first.iter().zip(later).enumerate() {
            if first != later && distance(first, later) > distance(self.first, self.later) {
                *self = Drift { row, first, later };
            }
        }
    }
}

/// An output may be what is left of terms that cancel, as at a root. Their size shows in the entries.
#[track_caller]
pub fn check_values(linear: &Linear, entries: impl Iterator<Item = Entry>) {
    let (Drift { row, first, later }, layout) = (linear.drift, &linear.layout);
    if distance(first, later) == 0.0 {
        return;
    }
    let mut sizes: Pooled<f64> = layout.outputs.iter().map(|&output| magnitude(output)).collect();
    entries.for_each(|(row, col, value)| sizes[row] += magnitude(value * (layout.point[col].abs() + 1.0)));
    assert!(
        distance(first, later) <= tolerance(linear.epsilon()) * sizes.iter().copied().fold(0.0, f64::max),
        "the function ran differently when it was repeated: output {row} was {first:?} and then {later:?}; {ADVICE}"
    );
}

/// Equal values do not mean equal derivatives: `x * draw()` at 0. So the sweeps of a failed trial are repeated, which
/// tells their rounding from a change. `again` finds the entries anew.
#[track_caller]
pub fn check_derivatives(
    linear: &mut Linear,
    trials: &[Trial],
    entries: impl Iterator<Item = Entry> + Clone,
    again: impl FnOnce(&mut Linear) -> Vec<f64>,
) {
    if trials.is_empty() {
        return;
    }
    let mut products = Vec::new();
    for trial in trials {
        products.push(linear.product(&trial.direction));
    }
    let (again, epsilon) = (again(linear), linear.epsilon());
    for (trial, product) in trials.iter().zip(products) {
        let mut changes = vec![0.0; product.len()];
        for ((row, col, first), &later) in entries.clone().zip(&again) {
            if trial.direction[col] != 0.0 {
                changes[row] += distance(first, later) * trial.direction[col];
            }
        }
        let floor = noise(epsilon) * trial.sizes.iter().copied().fold(0.0, f64::max).min(1.0);
        for (row, (&first, &later)) in trial.product.iter().zip(&*product).enumerate() {
            let size = trial.sizes[row].max(magnitude(first));
            assert!(
                changes[row].max(distance(first, later)) <= tolerance(epsilon) * size + floor,
                "the function ran differently when it was repeated: the derivatives in row {row} changed; {ADVICE}"
            );
        }
    }
}
