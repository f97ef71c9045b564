//! Solves a linear system from its products, in a few vectors of memory.

use std::{vec, vec::Vec};

type Matrix<'a> = &'a dyn Fn(&[f64]) -> Vec<f64>;

/// Residuals, relative to the right-hand side.
#[derive(Clone, Copy)]
pub struct Goal {
    /// Where the iteration stops.
    pub aim: f64,
    /// What the true residual must reach. Rounding keeps it above the iteration's own.
    pub least: f64,
}

/// A residual that has grown by this much will not recover.
const DIVERGED: f64 = 1e12;

/// Several partial sums, so that it runs in vector lanes.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

pub fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

fn add(target: &mut [f64], factor: f64, vector: &[f64]) {
    target.iter_mut().zip(vector).for_each(|(target, part)| *target += factor * part);
}

impl Goal {
    /// Exact arithmetic would need `n` steps.
    fn steps(n: usize) -> core::ops::Range<usize> {
        0..4 * n + 200
    }

    fn goes_on(self, residual: f64, start: f64) -> bool {
        residual > self.aim * start && residual < DIVERGED * start
    }

    fn accepted(self, matrix: Matrix, right: &[f64], x: Vec<f64>) -> Option<Vec<f64>> {
        let mut residual = matrix(&x);
        add(&mut residual, -1.0, right);
        (norm(&residual) <= self.least * norm(right)).then_some(x)
    }
}

/// For a symmetric matrix. It is sure to converge only if that is definite.
pub fn conjugate_gradients(matrix: Matrix, right: &[f64], goal: Goal) -> Option<Vec<f64>> {
    let (mut x, mut residual, mut direction) = (vec![0.0; right.len()], right.to_vec(), right.to_vec());
    let (start, mut square) = (norm(right), dot(right, right));
    for _ in Goal::steps(right.len()) {
        if !goal.goes_on(square.sqrt(), start) {
            return goal.accepted(matrix, right, x);
        }
        let image = matrix(&direction);
        let length = square / dot(&direction, &image);
        add(&mut x, length, &direction);
        add(&mut residual, -length, &image);
        let before = core::mem::replace(&mut square, dot(&residual, &residual));
        let kept = square / before;
        direction
            .iter_mut()
            .zip(&residual)
            .for_each(|(direction, part)| *direction = part + kept * *direction);
    }
    None
}

/// Van der Vorst's stabilised biconjugate gradients. An irregular `shadow` makes a breakdown unlikely.
pub fn bicgstab(matrix: Matrix, right: &[f64], shadow: &[f64], goal: Goal) -> Option<Vec<f64>> {
    let (mut x, mut residual, mut direction) = (vec![0.0; right.len()], right.to_vec(), right.to_vec());
    let (start, mut overlap) = (norm(right), dot(shadow, right));
    for _ in Goal::steps(right.len()) {
        let image = matrix(&direction);
        let length = overlap / dot(shadow, &image);
        add(&mut x, length, &direction);
        add(&mut residual, -length, &image);
        if !goal.goes_on(norm(&residual), start) {
            return goal.accepted(matrix, right, x);
        }
        let smoothed = matrix(&residual);
        let smoothing = dot(&smoothed, &residual) / dot(&smoothed, &smoothed);
        add(&mut x, smoothing, &residual);
        add(&mut residual, -smoothing, &smoothed);
        let before = core::mem::replace(&mut overlap, dot(shadow, &residual));
        let kept = overlap / before * length / smoothing;
        add(&mut direction, -smoothing, &image);
        direction
            .iter_mut()
            .zip(&residual)
            .for_each(|(direction, part)| *direction = part + kept * *direction);
    }
    None
}
