//! The adjoint of a `VecDeque`.

use super::{Accumulate, Adjoint, Carrier, Concrete, Flush, Hollow, Inert, Seq, Take};
use crate::support::rounding::Size;
use core::ops::{Index, IndexMut, Range};

/// A [`Seq`] with room before its first element, so that both ends change in constant time.
#[derive(Clone)]
pub struct Queue<A> {
    /// Zero before `start`.
    stored: Seq<A>,
    start: usize,
}

impl<A: Adjoint> Queue<A> {
    /// The first `len` elements.
    #[inline(always)]
    pub(crate) fn fit(&mut self, len: usize) -> &mut [A] {
        &mut self.stored.fit(self.start + len)[self.start..]
    }

    /// The elements, without the room before them.
    #[inline]
    pub(crate) fn as_seq(&mut self) -> &mut Seq<A> {
        self.stored.0.drain(..core::mem::take(&mut self.start));
        &mut self.stored
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.stored.0.truncate(self.start.saturating_add(len));
    }

    #[inline(always)]
    pub(crate) fn take_at(&mut self, index: usize) -> A {
        self.stored.0.get_mut(self.start + index).map_or_else(A::nothing, Take::take)
    }

    #[inline]
    pub(crate) fn pop_front(&mut self) -> A {
        let first = self.take_at(0);
        self.start = (self.start + 1).min(self.stored.0.len());
        if self.start > 2 * self.as_ref().len() + LEAST_ROOM {
            self.as_seq();
        }
        first
    }

    #[inline]
    pub(crate) fn push_front(&mut self, element: A) {
        if self.start == 0 {
            let len = self.stored.0.len();
            self.start = len.max(LEAST_ROOM);
            self.stored.fit(self.start + len).rotate_right(self.start);
        }
        self.start -= 1;
        self.stored.0[self.start] = element;
    }
}

const LEAST_ROOM: usize = 8;

impl<A> From<Seq<A>> for Queue<A> {
    #[inline(always)]
    fn from(stored: Seq<A>) -> Self {
        Queue { stored, start: 0 }
    }
}

impl<A: Adjoint> From<Queue<A>> for Seq<A> {
    #[inline]
    fn from(mut queue: Queue<A>) -> Self {
        queue.as_seq().take()
    }
}

impl<A> AsRef<[A]> for Queue<A> {
    #[inline(always)]
    fn as_ref(&self) -> &[A] {
        &self.stored.0[self.start..]
    }
}

impl<A: Adjoint> Adjoint for Queue<A> {
    #[inline(always)]
    fn nothing() -> Self {
        Seq::nothing().into()
    }

    #[inline]
    fn merge(&mut self, mut other: Self) {
        if self.as_ref().len() < other.as_ref().len() {
            core::mem::swap(self, &mut other);
        }
        self.stored.0[self.start..].accumulate(Seq::from(other));
    }

    #[inline(always)]
    fn scale(&mut self, factor: f64) {
        self.stored.0[self.start..].iter_mut().for_each(|element| element.scale(factor));
    }

    fn all_finite(&self) -> bool {
        A::are_finite(self.as_ref())
    }

    fn measure(&self, size: &mut Size) {
        self.as_ref().iter().for_each(|element| element.measure(size));
    }
}

impl<A> Carrier for Queue<A> {}
impl<A: Adjoint> Concrete for Queue<A> {}
impl<A: Hollow> Hollow for Queue<A> {}

impl<A, I: core::slice::SliceIndex<[A]>> Index<I> for Queue<A> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.as_ref()[index]
    }
}

impl<A: Adjoint> IndexMut<usize> for Queue<A> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut A {
        &mut self.fit(index + 1)[index]
    }
}

impl<A: Adjoint> IndexMut<Range<usize>> for Queue<A> {
    #[inline(always)]
    fn index_mut(&mut self, range: Range<usize>) -> &mut [A] {
        &mut self.fit(range.end)[range.start..]
    }
}

impl<A: Adjoint> Flush<A> for Queue<A> {
    #[inline(always)]
    fn leading(&mut self, len: usize) -> &mut [A] {
        self.fit(len)
    }
}

macro_rules! accumulations {
    ($([$($generics:tt)*] $Source:ty => $Target:ty, |$this:tt, $source:tt| $add:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Accumulate<$Source> for $Target {
            #[inline]
            fn accumulate(&mut self, $source: $Source) {
                let $this = self;
                $add
            }
        }
    )*};
}

accumulations! {
    [A: Adjoint] Queue<A> => Seq<A>, |this, source| this.merge(Seq::from(source));
    [A: Adjoint] Queue<A> => [A], |this, source| this.accumulate(Seq::from(source));
    [A: Adjoint, const N: usize] Queue<A> => [A; N], |this, source| this.accumulate(Seq::from(source));
    [A: Adjoint] Seq<A> => Queue<A>, |this, source| this.merge(source.into());
    [A: Adjoint, const N: usize] [A; N] => Queue<A>, |this, source| this.fit(N).accumulate(source);
    [] Inert => Queue<Inert>, |_, _| ();
}
