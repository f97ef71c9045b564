//! Functions of a few scalars, whose derivative comes from running their formula on duals.

use super::sparse;
use crate::libraries::{Dual, Number, Real};

/// The most scalars that an operand or the result may have.
const MOST: usize = 9;

/// It must agree with the library's function for any scalars, also those that break a type's invariant.
pub trait Formula: 'static {
    fn evaluate<S: Real>(&self, x: [&[S]; 3], y: &mut [S]);
}

pub struct Traced<F>(pub F);

sparse!([F: Formula] Traced<F>, Reads, Skips, |this, operand, at, sizes, entry| {
    let mut x = [[Dual::<S>::of(0.0); MOST]; 3];
    for (duals, scalars) in x.iter_mut().zip(at.x) {
        duals.iter_mut().zip(scalars).for_each(|(dual, &scalar)| dual.value = scalar);
    }
    for i in 0..sizes.inputs {
        let mut y = [Dual::of(0.0); MOST];
        x[operand][i].slope = S::of(1.0);
        this.0.evaluate(core::array::from_fn(|n| &x[n][..at.x[n].len()]), &mut y[..sizes.outputs]);
        x[operand][i].slope = S::unreached();
        (0..sizes.outputs).filter(|&k| y[k].slope.is_reached()).for_each(|k| entry(k, i, y[k].slope));
    }
});
