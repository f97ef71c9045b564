//! Matrices whose entries repeat in a pattern.

use crate::interface::sparse;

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
