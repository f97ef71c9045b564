//! Moving derivatives from a scratch sequence to the adjoint that they belong to.

use super::{Adjoint, Inert, Seq};

/// The adjoint of a sequence, as the target of [`flush`].
pub trait Flush<A> {
    /// At most `len` elements. An absent adjoint has none.
    fn leading(&mut self, len: usize) -> &mut [A];
}

impl<A> Flush<A> for [A] {
    #[inline(always)]
    fn leading(&mut self, _: usize) -> &mut [A] {
        self
    }
}

impl<A, const N: usize> Flush<A> for [A; N] {
    #[inline(always)]
    fn leading(&mut self, _: usize) -> &mut [A] {
        self
    }
}

impl<A: Adjoint> Flush<A> for Seq<A> {
    #[inline(always)]
    fn leading(&mut self, len: usize) -> &mut [A] {
        self.fit(len)
    }
}

impl<A> Flush<A> for Inert {
    #[inline(always)]
    fn leading(&mut self, _: usize) -> &mut [A] {
        &mut []
    }
}

/// Adds `scratch` to `target` and empties it. It keeps its capacity.
#[inline(always)]
pub fn flush<Target: Flush<A> + ?Sized, A: Adjoint>(target: &mut Target, scratch: &mut Seq<A>) {
    let target = target.leading(scratch.0.len());
    for (target, derivative) in target.iter_mut().zip(scratch.0.drain(..)) {
        target.merge(derivative);
    }
}
