//! Tests a finished matrix against products with further directions.
//!
//! A product that disagrees only raises a suspicion, since terms that cancel leave their rounding in it.

use super::Linear;
use crate::support::rounding::{magnitude, weight};
use alloc::{vec, vec::Vec};
use num_traits::Float;

/// A row, a column and a value.
pub type Entry = (usize, usize, f64);

pub struct Trial {
    pub direction: Vec<f64>,
    /// What a sweep gives for the direction.
    pub product: Vec<f64>,
    /// What the entries give.
    pub expected: Vec<f64>,
    /// For each row, the sum of the sizes of its finite terms.
    pub sizes: Vec<f64>,
    /// The rows in which the two differ.
    pub suspects: Vec<usize>,
}

impl Trial {
    /// The most that rounding leaves in a row whose terms do not cancel.
    pub fn floor(&self, row: usize, epsilon: f64) -> f64 {
        32.0 * epsilon * self.sizes[row]
    }
}

/// The trials that have suspects.
#[track_caller]
pub fn failed_trials(linear: &mut Linear, entries: impl Iterator<Item = Entry> + Clone) -> Vec<Trial> {
    let ((rows, cols), epsilon) = (linear.shape(), linear.epsilon());
    let (mut heights, mut is_finite) = (vec![0.0; cols], vec![true; cols]);
    entries.clone().for_each(|(_, col, value)| {
        heights[col] = magnitude(value).max(heights[col]);
        is_finite[col] &= value.is_finite();
    });
    let mut trials = swept(linear, directions(&linear.layout.point, &heights, &is_finite, epsilon));
    for trial in &mut trials {
        entries.clone().filter(|&(_, col, _)| trial.direction[col] != 0.0).for_each(|(row, col, value)| {
            let term = value * trial.direction[col];
            trial.expected[row] += term;
            trial.sizes[row] += magnitude(term);
        });
        let agrees =
            |row: usize| (trial.product[row] - trial.expected[row]).abs() <= trial.floor(row, epsilon);
        trial.suspects = (0..rows).filter(|&row| !agrees(row)).collect();
    }
    trials.retain(|trial| !trial.suspects.is_empty());
    trials
}

#[track_caller]
fn swept(linear: &mut Linear, directions: Vec<Vec<f64>>) -> Vec<Trial> {
    let trial = |direction: Vec<f64>| {
        let product = linear.product(&direction);
        let zeros = vec![0.0; product.len()];
        Trial { direction, product, expected: zeros.clone(), sizes: zeros, suspects: Vec::new() }
    };
    directions.into_iter().map(trial).collect()
}

/// One direction, and more where the large or infinite terms of a row could hide its others.
fn directions(point: &[f64], heights: &[f64], is_finite: &[bool], epsilon: f64) -> Vec<Vec<f64>> {
    let mut all = vec![vec![1.0; point.len()]];
    if is_finite.contains(&false) {
        all.push(is_finite.iter().map(|&is_finite| f64::from(is_finite)).collect());
    }
    let units: [Vec<f64>; 2] =
        [point.iter().map(|&x| magnitude(x)).collect(), heights.iter().map(|h| magnitude(1.0 / h)).collect()];
    for units in units {
        let largest = units.iter().copied().fold(0.0, f64::max);
        if units.iter().any(|&unit| unit > 0.0 && unit < Float::cbrt(epsilon) * largest) {
            let scale = |(&unit, &is_finite): (&f64, &bool)| match is_finite {
                true if unit > 0.0 => Float::exp2(Float::round(Float::log2(unit / largest))),
                _ => f64::from(is_finite),
            };
            all.push(units.iter().zip(is_finite).map(scale).collect());
        }
    }
    for direction in &mut all {
        direction.iter_mut().enumerate().for_each(|(col, scale)| *scale *= weight(col));
    }
    all
}
