//! Sums, means, variances, inner products and norms.

use super::{At, Map, Walk, sparse};
use crate::libraries::{Reads, Real};
use alloc::vec;

pub struct Total;

sparse!([] Total, Skips, Skips, |_, _, _, sizes, entry| (0..sizes.inputs).for_each(|i| entry(0, i, S::of(1.0))));

/// Weighted sums. The walk is over the operand, and gives the output that each scalar belongs to.
pub struct Sums(pub Walk<1>, pub f64);

impl Sums {
    pub fn mean(len: usize) -> Sums {
        Sums(Walk::new([0], [(len, [0])]), 1.0 / len as f64)
    }
}

sparse!([] Sums, Skips, Skips, |this, _, _, _, entry| this.0.each(|i, [k]| entry(k, i, S::of(this.1))));

/// The variance of each group of scalars, or its root. Like a norm, the root has derivative 0 at 0.
pub struct Spread {
    pub means: Sums,
    pub divisor: f64,
    pub is_root: bool,
}

sparse!([] Spread, Reads, Reads, |this, _, at, sizes, entry| {
    let (x, mut means) = (at.x[0], vec![S::of(0.0); sizes.outputs]);
    this.means.push(0, at, x, &mut means);
    this.means.0.each(|i, [k]| {
        let deviation = (x[i] - means[k]) / S::of(this.divisor);
        if !this.is_root {
            entry(k, i, deviation + deviation);
        } else if at.y[k].primal() != 0.0 {
            entry(k, i, deviation / at.y[k]);
        }
    });
});

pub struct Inner;

sparse!([] Inner, Reads, Skips, |_, operand, at, _, entry| {
    at.x[1 - operand].iter().enumerate().for_each(|(i, &other)| entry(0, i, other));
});

pub struct SquaredNorm;

sparse!([] SquaredNorm, Reads, Skips, |_, _, at, _, entry| {
    at.x[0].iter().enumerate().for_each(|(i, &x)| entry(0, i, x + x));
});

/// Like `hypot`, it has derivative 0 at the origin.
pub struct Norm;

sparse!([] Norm, Reads, Reads, |_, _, at, _, entry| {
    if at.y[0].primal() != 0.0 {
        at.x[0].iter().enumerate().for_each(|(i, &x)| entry(0, i, x / at.y[0]));
    }
});

/// The `p`-norm. A scalar that is 0 has derivative 0 if `p` is 1, as `abs` has.
pub struct PowerNorm(pub i32);

sparse!([] PowerNorm, Reads, Reads, |&PowerNorm(p), _, at, _, entry| {
    for (i, &x) in at.x[0].iter().enumerate().filter(|(_, x)| at.y[0].primal() != 0.0 && (p > 1 || x.primal() != 0.0)) {
        let sign = S::of(x.primal().signum());
        entry(0, i, sign * (sign * x / at.y[0]).power(i64::from(p) - 1));
    }
});

/// On a tie the first scalar wins.
pub struct LargestMagnitude;

sparse!([] LargestMagnitude, Reads, Reads, |_, _, at, _, entry| {
    let winner = at.x[0].iter().position(|x| x.primal() != 0.0 && x.primal().abs() == at.y[0].primal());
    winner.into_iter().for_each(|i| entry(0, i, S::of(at.x[0][i].primal().signum())));
});

/// Between two vectors. It has a kink, and derivative 0, where they are parallel or one is zero.
pub struct AngleBetween;

sparse!([] AngleBetween, Reads, Skips, |_, operand, at, sizes, entry| {
    let (own, other) = (at.x[operand], at.x[1 - operand]);
    let sum = |term: &dyn Fn(usize) -> S| (0..sizes.inputs).fold(S::of(0.0), |sum, i| sum + term(i));
    let square = sum(&|i| own[i] * own[i]);
    let along = sum(&|i| own[i] * other[i]) / square;
    let across = |i: usize| other[i] - along * own[i];
    let height = sum(&|i| across(i) * across(i));
    if square.primal() != 0.0 && height.primal() != 0.0 {
        let scale = height.sqrt() * square.sqrt();
        (0..sizes.inputs).for_each(|i| entry(0, i, -across(i) / scale));
    }
});

/// The norm of the difference of two operands.
pub struct Distance;

sparse!([] Distance, Reads, Reads, |_, operand, at, sizes, entry| {
    if at.y[0].primal() != 0.0 {
        (0..sizes.inputs).for_each(|i| entry(0, i, (at.x[operand][i] - at.x[1 - operand][i]) / at.y[0]));
    }
});

/// Division by the norm.
pub struct Direction;

impl Map for Direction {
    type Operands = Reads;
    type Result = Reads;

    #[inline]
    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let inner = |a: &[S]| a.iter().zip(at.y).fold(S::of(0.0), |sum, (&a, &y)| sum + a.reaching(y));
        let (along, scale) = (inner(direction), S::of(1.0) / inner(at.x[0]));
        for ((tangent, &direction), &y) in tangent.iter_mut().zip(direction).zip(at.y) {
            *tangent += (direction - along.reaching(y)).reaching(scale);
        }
    }

    /// The derivative is symmetric.
    #[inline]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        self.push(operand, at, seed, adjoint);
    }
}
