//! A chunk's own copy of an adjoint that every chunk adds to.

use crate::adjoint::Adjoint;
use alloc::vec::Vec;
use core::marker::PhantomData;

/// An adjoint, or a view of one that has no size.
pub trait Private {
    type Own;
    fn own_len(&self) -> usize;
    fn own_zero(len: usize) -> Self::Own;
    fn own_view(own: &mut Self::Own) -> &mut Self;
    fn absorb(&mut self, own: Self::Own);
}

impl<A: Adjoint> Private for A {
    type Own = A;

    fn own_len(&self) -> usize {
        0
    }

    fn own_zero(_: usize) -> A {
        A::nothing()
    }

    fn own_view(own: &mut A) -> &mut A {
        own
    }

    fn absorb(&mut self, own: A) {
        self.merge(own);
    }
}

impl<A: Adjoint> Private for [A] {
    type Own = Vec<A>;

    fn own_len(&self) -> usize {
        self.len()
    }

    fn own_zero(len: usize) -> Vec<A> {
        core::iter::repeat_with(A::nothing).take(len).collect()
    }

    fn own_view(own: &mut Vec<A>) -> &mut [A] {
        own
    }

    fn absorb(&mut self, own: Vec<A>) {
        self.iter_mut().zip(own).for_each(|(target, source)| target.merge(source));
    }
}

/// The shape of an adjoint, from which each thread makes its own zero.
pub struct Blank<P: ?Sized>(usize, PhantomData<fn(&P)>);

pub fn blank<P: Private + ?Sized>(adjoint: &P) -> Blank<P> {
    Blank(adjoint.own_len(), PhantomData)
}

impl<P: Private + ?Sized> Blank<P> {
    #[inline(always)]
    pub fn zero(&self) -> P::Own {
        P::own_zero(self.0)
    }

    #[inline(always)]
    pub fn view<'a>(&self, own: &'a mut P::Own) -> &'a mut P {
        P::own_view(own)
    }

    pub fn add(&self, adjoint: &mut P, own: P::Own) {
        adjoint.absorb(own);
    }
}
