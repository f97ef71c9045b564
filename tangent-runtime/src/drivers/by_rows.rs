//! Jacobians of small functions without a tape. One forward sweep serves every row, so they need no driver.

#![allow(unsafe_code, reason = "the type of a pullback hides that it is only numbers")]

use crate::values::differentiable::Differentiable;
use crate::values::scalar::Scalar;
use core::mem::needs_drop;

/// Past this many rows for each column, forward mode costs less.
const MAX_ROWS: usize = 3;

/// Whether the value and the pullback that a sweep would give are fit for [`Pullbacks`].
#[inline(always)]
pub fn suits_rows<V, P>(_sweep: impl FnOnce() -> (V, P), cols: usize) -> bool {
    !needs_drop::<V>()
        && !needs_drop::<P>()
        && size_of::<V>() / size_of::<f64>() <= cols.saturating_mul(MAX_ROWS)
        && cols > 0
}

/// A pullback that can run many times.
pub struct Pullbacks<P>(P);

impl<P: 'static> Pullbacks<P> {
    /// Only for the pullback of a sweep.
    #[inline(always)]
    pub fn of(pullback: P) -> Self {
        assert!(!needs_drop::<P>());
        Pullbacks(pullback)
    }

    #[inline(always)]
    pub fn next(&self) -> P {
        // SAFETY: a pullback holds numbers, clones of arguments and other pullbacks, so one with nothing to drop owns
        // nothing that a copy could share. The hook of `on_gradient` may hold anything, and comes with a `Unique`.
        unsafe { core::ptr::read(&self.0) }
    }
}

/// The seed of one row. `frame` has the shape of the value.
#[inline(always)]
pub fn unit_seed<G: Differentiable>(frame: &mut G, row: usize) -> G::Adjoint {
    let mut rows = 0..;
    frame.update_scalars(&mut |_| if rows.next() == Some(row) { 1.0 } else { -0.0 });
    frame.to_adjoint()
}

/// Writes one argument's part of a row, and leaves the rest of the `entries`. `frame` has the shape of the argument.
#[inline(always)]
pub fn write_part<T: Scalar, G: Differentiable>(entries: &mut &mut [T], frame: &mut G, adjoint: G::Adjoint) {
    let mut part = entries.split_off_mut(..frame.scalar_count()).unwrap_or_default().iter_mut();
    frame.assign(adjoint);
    frame.visit_scalars(&mut |scalar| part.next().into_iter().for_each(|entry| *entry = T::literal(scalar)));
}
