//! Tests a finished matrix against products with further directions.
//!
//! A product that disagrees only raises a suspicion, since terms that cancel leave their rounding in it.

use super::Linear;
use crate::support::pool::Pooled;
use crate::support::rounding::{magnitude, weight};
use alloc::vec::Vec;
use num_traits::Float;

/// A row, a column and a value.
pub type Entry = (usize, usize, f64);

pub struct Trial {
    pub direction: Pooled<f64>,
    /// What a sweep gives for the direction.
    pub product: Pooled<f64>,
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
        floor(self.sizes[row], epsilon)
    }
}

#[inline]
fn floor(size: f64, epsilon: f64) -> f64 {
    32.0 * epsilon * size
}

/// The direction of the first trial, and what a sweep gives for it.
pub struct Probe {
    weights: Pooled<f64>,
    product: Pooled<f64>,
}

impl Probe {
    /// Like [`Linear::push`]. The probe's direction comes last, where it can often share a sweep.
    #[track_caller]
    pub fn after(
        linear: &mut Linear,
        count: usize,
        direction: &dyn Fn(usize, &mut [f64]),
        take: &mut dyn FnMut(usize, &[f64]),
    ) -> Probe {
        let (weights, mut product): (Pooled<f64>, _) =
            ((0..linear.shape().1).map(weight).collect(), Pooled::default());
        linear.push(
            count + 1,
            &|nth, vector| {
                if nth < count { direction(nth, vector) } else { vector.copy_from_slice(&weights) }
            },
            &mut |nth, found| if nth < count { take(nth, found) } else { product = Pooled::copied(found) },
        );
        Probe { weights, product }
    }

    #[track_caller]
    pub fn new(linear: &mut Linear) -> Probe {
        Probe::after(linear, 0, &|_, _| {}, &mut |_, _| {})
    }
}

/// The trials that have suspects. `column` gives the rows and the values of a column's entries.
#[track_caller]
pub fn failed_trials<C: Iterator<Item = (usize, f64)>>(
    linear: &mut Linear,
    probe: Probe,
    column: impl Fn(usize) -> C,
) -> Vec<Trial> {
    let ((rows, cols), epsilon) = (linear.shape(), linear.epsilon());
    let (weights, mut first) = (probe.weights, Some(probe.product));
    // The first trial's sums also show which others are needed. For a matrix of one scale, this is the only pass.
    let (mut sums, mut heights) = (Pooled::repeated([0.0; 2], rows), Pooled::repeated(0.0, cols));
    for (col, (height, weight)) in heights.iter_mut().zip(&*weights).enumerate() {
        *height = column(col).fold(0.0, |height, (row, value)| {
            let (term, [sum, size]) = (value * weight, sums[row]);
            sums[row] = [sum + term, size + term.abs()];
            if value.abs() > height { value.abs() } else { height }
        });
    }
    let (mut sums, mut is_finite) =
        (Some(sums).filter(|it| it.iter().all(|[_, size]| size.is_finite())), Pooled::repeated(true, cols));
    for col in (0..cols).take_while(|_| sums.is_none()) {
        heights[col] = column(col).fold(0.0, |height, (_, value)| magnitude(value).max(height));
        is_finite[col] = column(col).all(|(_, value)| value.is_finite());
    }
    let mut trials = Vec::new();
    for direction in directions(weights, &linear.layout.point, &heights, &is_finite, epsilon).drain(..) {
        let sums = sums.take().unwrap_or_else(|| {
            let mut sums = Pooled::repeated([0.0; 2], rows);
            for col in (0..cols).filter(|&col| direction[col] != 0.0) {
                for (row, term) in column(col).map(|(row, value)| (row, value * direction[col])) {
                    sums[row] = [sums[row][0] + term, sums[row][1] + magnitude(term)];
                }
            }
            sums
        });
        let product = first.take().unwrap_or_else(|| linear.product(&direction));
        let agrees = |row: usize| (product[row] - sums[row][0]).abs() <= floor(sums[row][1], epsilon);
        let suspects: Vec<usize> = (0..rows).filter(|&row| !agrees(row)).collect();
        if !suspects.is_empty() {
            let (expected, sizes) = sums.iter().copied().map(<(f64, f64)>::from).unzip();
            trials.push(Trial { direction, product, expected, sizes, suspects });
        }
    }
    trials
}

/// The largest of some numbers without a sign, and the least that is not 0.
fn extremes(sizes: impl Iterator<Item = f64>) -> (f64, f64) {
    // Their bits have their order, and 0 wraps around to the end.
    let (most, least) = sizes
        .map(f64::to_bits)
        .fold((0, u64::MAX), |(most, least), it| (it.max(most), it.wrapping_sub(1).min(least)));
    (f64::from_bits(most), f64::from_bits(least.wrapping_add(1)))
}

/// The weights, and more directions where the large or infinite terms of a row could hide its others.
fn directions(
    weights: Pooled<f64>,
    point: &[f64],
    heights: &[f64],
    is_finite: &[bool],
    epsilon: f64,
) -> Pooled<Pooled<f64>> {
    let mut all: Pooled<Pooled<f64>> = Pooled::default();
    if is_finite.contains(&false) {
        all.push(is_finite.iter().map(|&is_finite| f64::from(is_finite)).collect());
    }
    for (sizes, is_inverted) in [(point, false), (heights, true)] {
        let (most, least) = extremes(sizes.iter().map(|&size| magnitude(size)));
        if least < Float::cbrt(epsilon) * most {
            let scale = |(&size, &is_finite): (&f64, &bool)| match magnitude(size) {
                size if is_finite && size > 0.0 => Float::exp2(Float::round(Float::log2(if is_inverted {
                    least / size
                } else {
                    size / most
                }))),
                _ => f64::from(is_finite),
            };
            all.push(sizes.iter().zip(is_finite).map(scale).collect());
        }
    }
    all.iter_mut().for_each(|direction| {
        direction.iter_mut().zip(&*weights).for_each(|(scale, weight)| *scale *= weight)
    });
    all.push(weights);
    all.rotate_right(1);
    all
}
