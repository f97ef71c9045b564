//! Functions that only move scalars around, or add them up.

use super::sparse;

/// The result has the scalars of the first operand that has any.
pub struct Same;

sparse!([] Same, Skips, Skips, |_, _, _, sizes, entry| (0..sizes.inputs).for_each(|i| entry(i, i, S::of(1.0))));

/// Like [`Same`], with the other sign.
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

/// A result that depends on no operand.
pub struct Unrelated;

sparse!([] Unrelated, Skips, Skips, |_, _, _, _, _entry| {});
