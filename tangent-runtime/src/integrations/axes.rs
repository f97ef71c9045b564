//! The maps that follow the axes of an array or a matrix.
#![allow(dead_code, reason = "each library uses a part")]

use crate::interface::forms::Pooled;
use crate::interface::maps::Walk;
use crate::interface::sparse;

/// Like `Picks`, by a walk over the result.
pub struct Gather(pub Walk<1>);

sparse!([] Gather, Skips, Skips, |this, _, _, _, entry| this.0.each(|k, [i]| entry(k, i, S::of(1.0))));

/// The second operand replaces the part of the first that the walk visits: its first position is in the result.
pub struct Overwrite(pub Walk<2>);

sparse!([] Overwrite, Skips, Skips, |this, operand, _, sizes, entry| {
    if operand > 0 {
        return this.0.each(|_, [k, i]| entry(k, i, S::of(1.0)));
    }
    let mut stays = Pooled::repeated(true, sizes.outputs);
    this.0.each(|_, [k, _]| stays[k] = false);
    (0..sizes.outputs).filter(|&k| stays[k]).for_each(|k| entry(k, k, S::of(1.0)));
});

/// Evenly spaced numbers, from the first operand to the second.
pub struct Spaced;

sparse!([] Spaced, Skips, Skips, |_, operand, _, sizes, entry| {
    let steps = sizes.outputs.saturating_sub(1).max(1);
    (0..sizes.outputs).for_each(|k| entry(k, 0, S::of(if operand == 0 { steps - k } else { k } as f64 / steps as f64)));
});

/// Products. The walk is over the operand, and gives the output that each scalar belongs to.
pub struct Products(pub Walk<1>);

impl Products {
    pub fn of_all(len: usize) -> Products {
        Products(Walk::new([0], [(len, [0])]))
    }
}

// Not the result over each factor, which may be 0.
sparse!([] Products, Reads, Skips, |this, _, at, sizes, entry| {
    let (mut running, mut before) = (Pooled::repeated(S::of(1.0), sizes.outputs), Pooled::with_capacity(sizes.inputs));
    this.0.each(|i, [k]| {
        before.push((k, running[k]));
        running[k] = running[k] * at.x[0][i];
    });
    running.fill(S::of(1.0));
    for (i, &(k, product)) in before.iter().enumerate().rev() {
        entry(k, i, product * running[k]);
        running[k] = running[k] * at.x[0][i];
    }
});
