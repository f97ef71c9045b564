//! Functions that only move scalars around, or add them up.

use super::{Walk, sparse};

/// The result has the scalars of the first operand that has any.
pub struct Same;

sparse!([] Same, Skips, Skips, |_, _, _, sizes, entry| (0..sizes.inputs).for_each(|i| entry(i, i, S::of(1.0))));

pub struct Negated;

sparse!([] Negated, Skips, Skips, |_, _, _, sizes, entry| (0..sizes.inputs).for_each(|i| entry(i, i, S::of(-1.0))));

/// Given an operand and a position in it, the output that this scalar is added to.
pub struct Moves<F>(pub F);

sparse!([F: Fn(usize, usize) -> Option<usize> + 'static] Moves<F>, Skips, Skips, |this, operand, _, sizes, entry| {
    for i in 0..sizes.inputs {
        this.0(operand, i).into_iter().for_each(|k| entry(k, i, S::of(1.0)));
    }
});

/// Given an output, the position that it is copied from, in the operand that has any scalars.
pub struct Picks<F>(pub F);

sparse!([F: Fn(usize) -> usize + 'static] Picks<F>, Skips, Skips, |this, _, _, sizes, entry| {
    (0..sizes.outputs).for_each(|k| entry(k, this.0(k), S::of(1.0)));
});

/// Like [`Picks`], by a walk over the result.
pub struct Gather(pub Walk<1>);

sparse!([] Gather, Skips, Skips, |this, _, _, _, entry| this.0.each(|k, [i]| entry(k, i, S::of(1.0))));

/// The second operand replaces the part of the first that the walk visits: its first position is in the result.
pub struct Overwrite(pub Walk<2>);

sparse!([] Overwrite, Skips, Skips, |this, operand, _, sizes, entry| {
    if operand > 0 {
        return this.0.each(|_, [k, i]| entry(k, i, S::of(1.0)));
    }
    let mut stays = alloc::vec![true; sizes.outputs];
    this.0.each(|_, [k, _]| stays[k] = false);
    (0..sizes.outputs).filter(|&k| stays[k]).for_each(|k| entry(k, k, S::of(1.0)));
});

/// A result that depends on no operand.
pub struct Unrelated;

sparse!([] Unrelated, Skips, Skips, |_, _, _, _, _entry| {});

/// Tells whether an output is a copy of the only scalar that the operands have.
pub struct Repeats<F>(pub F);

sparse!([F: Fn(usize) -> bool + 'static] Repeats<F>, Skips, Skips, |this, _, _, sizes, entry| {
    (0..sizes.outputs).filter(|&k| this.0(k)).for_each(|k| entry(k, 0, S::of(1.0)));
});

/// The mean of a square matrix and its transpose.
pub struct Symmetrised;

sparse!([] Symmetrised, Skips, Skips, |_, _, _, sizes, entry| {
    let n = sizes.inputs.isqrt();
    (0..n * n).flat_map(|k| [(k, k), (k, k / n + k % n * n)]).for_each(|(k, i)| entry(k, i, S::of(0.5)));
});

/// Evenly spaced numbers, from the first operand to the second.
pub struct Spaced;

sparse!([] Spaced, Skips, Skips, |_, operand, _, sizes, entry| {
    let steps = sizes.outputs.saturating_sub(1).max(1);
    (0..sizes.outputs).for_each(|k| entry(k, 0, S::of(if operand == 0 { steps - k } else { k } as f64 / steps as f64)));
});
