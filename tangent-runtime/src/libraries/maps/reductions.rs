//! Sums, means, variances and inner products.

use super::{Fading, Sided, Walk, is_moderate, norm_slopes, sparse};
use crate::libraries::Real;
use crate::support::pool::Pooled;

/// The sum of all scalars.
pub struct Total;

sparse!([] Total, Skips, Skips, |_, _, _, sizes, entry| (0..sizes.inputs).for_each(|i| entry(0, i, S::of(1.0))));

/// Weighted sums. The walk is over the operand, and gives the output that each scalar belongs to.
pub struct Sums(pub Walk<1>, pub f64);

impl Sums {
    /// The mean of this many scalars.
    pub fn mean(len: usize) -> Sums {
        Sums(Walk::new([0], [(len, [0])]), 1.0 / len as f64)
    }
}

sparse!([] Sums, Skips, Skips, |this, _, _, _, entry| this.0.each(|i, [k]| entry(k, i, S::of(this.1))));

/// The variance of each group of scalars, or its root, which is a norm of their deviations.
pub struct Spread {
    /// The groups, and the weight of each scalar in its mean.
    pub means: Sums,
    /// Of the sum of the squared deviations.
    pub divisor: f64,
    /// Whether the result is the standard deviation.
    pub is_root: bool,
}

impl Spread {
    /// Measured from a member of each group, they lose nothing to a large mean, and are 0 if all are equal.
    fn deviations<S: Real>(&self, x: &[S], groups: usize) -> Pooled<S> {
        let Sums(walk, weight) = &self.means;
        let (mut members, mut means, mut deviations) =
            (Pooled::repeated(None, groups), Pooled::repeated(S::EMPTY, groups), Pooled::copied(x));
        walk.each(|i, [k]| {
            deviations[i] = x[i] - *members[k].get_or_insert(x[i]);
            (deviations[i] * S::of(*weight)).add_to(&mut means[k]);
        });
        walk.each(|i, [k]| deviations[i] = deviations[i] - S::total(means[k]));
        deviations
    }
}

sparse!([] Spread, Reads, Reads, Sided, |this, _, at, sizes, entry| {
    let (deviations, mut extreme) = (this.deviations(at.x[0], sizes.outputs), Pooled::new());
    this.means.0.each(|i, [k]| {
        let share = deviations[i] / S::of(this.divisor);
        match this.is_root {
            false => entry(k, i, Sided::Known(share + share)),
            true if is_moderate(at.y[k]) => entry(k, i, Sided::Known(share / at.y[k])),
            true => extreme.push((k, i)),
        }
    });
    extreme.sort_unstable();
    for group in extreme.chunk_by(|a, b| a.0 == b.0) {
        let slopes = norm_slopes(group.iter().map(|&(_, i)| deviations[i]).collect(), 2);
        let factor = S::of(1.0) / S::of(this.divisor).sqrt();
        group.iter().zip(slopes).for_each(|(&(k, i), slope)| entry(k, i, slope.scaled(factor)));
    }
});

/// The dot product of two operands.
pub struct Inner;

sparse!([] Inner, Reads, Skips, |_, operand, at, _, entry| {
    at.x[1 - operand].iter().enumerate().for_each(|(i, &other)| entry(0, i, other));
});

/// The sum of the squares.
pub struct SquaredNorm;

sparse!([] SquaredNorm, Reads, Reads, Fading, |_, _, at, _, entry| {
    at.x[0].iter().enumerate().for_each(|(i, &x)| entry(0, i, Fading::new(x + x, x, at.y[0])));
});
