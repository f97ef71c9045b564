//! Copies tangents as their values are copied, through the same coercions.

use crate::adjoint::probe::{Witness, witness};
use crate::adjoint::{
    Accumulate, Adjoint, AnyAdjoint, Carrier, Concrete, Erased, ErrorAdjoint, Inert, Queue, Seq, Take,
};

/// In a generated signature, marks a type as a tangent already.
pub type Tangent<A> = A;

/// The transpose of [`Accumulate`]. It also lets a tangent be dropped, since reverse mode refuses that for it.
pub trait Source<Target> {
    fn copy(&mut self) -> Target;

    /// For a source that is not read again.
    #[inline(always)]
    fn moved(&mut self) -> Target {
        self.copy()
    }
}

impl<A: Adjoint> Source<A> for A {
    #[inline(always)]
    fn copy(&mut self) -> A {
        self.clone()
    }

    #[inline(always)]
    fn moved(&mut self) -> A {
        // Two fields of a small matrix may name the same scalar, so what is cheap to copy must stay.
        if core::mem::needs_drop::<A>() { self.take() } else { self.clone() }
    }
}

macro_rules! sources {
    ($([$($generics:tt)*] $From:ty => $To:ty, |$this:tt| $copy:expr;)*) => {$(
        impl<$($generics)*> Source<$To> for $From {
            #[inline(always)]
            fn copy(&mut self) -> $To {
                let $this = self;
                $copy
            }
        }
    )*};
}

sources! {
    [A: Carrier + Adjoint] Inert => A, |_| A::nothing();
    [A: Carrier + ?Sized] A => Inert, |_| Inert;
    [A: Carrier + ?Sized] A => ErrorAdjoint, |_| ErrorAdjoint::lost();
    [A] &[A] => ErrorAdjoint, |_| ErrorAdjoint::lost();
    [] Inert => ErrorAdjoint, |_| ErrorAdjoint::nothing();
    [A: Carrier + Adjoint] ErrorAdjoint => A, |_| A::nothing();
    [] ErrorAdjoint => Inert, |_| Inert;
    [A: Concrete] A => Erased, |this| Erased::new(this.clone());
    [A: Concrete] Erased => A, |this| (this as &mut dyn AnyAdjoint).concrete::<A>().clone();
    [] dyn AnyAdjoint => Erased, |this| this.duplicate();
    [A: Adjoint] [A] => Seq<A>, |this| Seq::copied(this);
    [A: Adjoint] &[A] => Seq<A>, |this| Seq::copied(this);
    [A: Adjoint, const N: usize] [A; N] => Seq<A>, |this| Seq::copied(this);
    [A: Adjoint] Queue<A> => Seq<A>, |this| Seq::copied(this.as_ref());
    [A: Adjoint] Seq<A> => Queue<A>, |this| this.clone().into();
    [A: Adjoint] [A] => Queue<A>, |this| Seq::copied(this).into();
    [A: Adjoint] &[A] => Queue<A>, |this| Seq::copied(this).into();
    [A: Adjoint, const N: usize] [A; N] => Queue<A>, |this| Seq::copied(this).into();
    [A: Adjoint, const N: usize] [A] => [A; N], |this| padded(this);
    [A: Adjoint, const N: usize] &[A] => [A; N], |this| padded(this);
    [A: Adjoint, const N: usize] Seq<A> => [A; N], |this| padded(&this.0);
}

#[inline(always)]
fn padded<A: Adjoint, const N: usize>(elements: &[A]) -> [A; N] {
    core::array::from_fn(|at| entry(elements, at))
}

#[inline(always)]
pub fn copy<S: Source<Target> + ?Sized, Target>(source: &mut S) -> Target {
    source.copy()
}

#[inline(always)]
pub fn moved<S: Source<Target> + ?Sized, Target>(source: &mut S) -> Target {
    source.moved()
}

/// A copy of the type that `take` would move out.
#[inline(always)]
pub fn duplicate<S: Take + Source<S::Taken> + ?Sized>(source: &mut S) -> S::Taken {
    source.copy()
}

/// An assignment, also to a slice. The value comes first, since it may be read from the same tangent.
#[inline(always)]
pub fn put<Place: Take + Accumulate<Place::Taken> + ?Sized>(tangent: Place::Taken, place: &mut Place) {
    place.take();
    place.accumulate(tangent);
}

/// The tangent of `vec![x; len]` or `[x; len]`.
#[inline(always)]
pub fn repeated<Whole: Repeat, S: Source<Whole::Element> + ?Sized>(
    _: Witness<Whole>,
    len: usize,
    x: &mut S,
) -> Whole {
    Whole::repeat(x.copy(), len)
}

pub trait Repeat {
    type Element;
    fn repeat(element: Self::Element, len: usize) -> Self;
}

impl<A: Adjoint> Repeat for Seq<A> {
    type Element = A;

    #[inline]
    fn repeat(element: A, len: usize) -> Self {
        core::iter::repeat_n(element, len).collect()
    }
}

impl<A: Adjoint, const N: usize> Repeat for [A; N] {
    type Element = A;

    #[inline]
    fn repeat(element: A, _: usize) -> Self {
        core::array::from_fn(|_| element.clone())
    }
}

impl Repeat for Inert {
    type Element = Inert;

    #[inline(always)]
    fn repeat(_: Inert, _: usize) -> Inert {
        Inert
    }
}

impl<A> AsRef<[A]> for Seq<A> {
    #[inline(always)]
    fn as_ref(&self) -> &[A] {
        &self.0
    }
}

/// An element of a sequence's tangent, which is zero where none is stored.
#[inline(always)]
pub fn entry<A: Adjoint>(elements: &(impl AsRef<[A]> + ?Sized), index: usize) -> A {
    elements.as_ref().get(index).map_or_else(A::nothing, A::clone)
}

/// The elements up to the highest of these.
#[inline(always)]
pub fn reaching<A: Adjoint, const N: usize>(elements: &mut Seq<A>, indexes: [usize; N]) -> &mut [A] {
    elements.fit(indexes.into_iter().fold(0, usize::max) + 1)
}

/// What is stored of `elements[start..end]`.
#[inline(always)]
pub fn window<A>(elements: &[A], start: usize, end: usize) -> &[A] {
    elements.get(start..end.min(elements.len())).unwrap_or_default()
}

impl<A> Witness<A> {
    /// Settles the type of a copy.
    #[inline(always)]
    pub fn typed(self, tangent: A) -> A {
        tangent
    }
}

#[inline(always)]
pub fn type_of<A>(_: &A) -> Witness<A> {
    witness()
}

#[inline(always)]
pub fn has_type<A>(_: Witness<A>, _: &A) {}

/// The witness for the tangent of what a reference points to.
#[doc(hidden)]
#[macro_export]
macro_rules! __tangent_type {
    ($reference:expr $(,)?) => {{
        let witness = $crate::__private::witness();
        $crate::__private::witness!(witness, *$reference);
        witness
    }};
}
