//! Adjoints: the values in which the backward sweep adds derivatives up.
//!
//! An adjoint has its value's structure but not its sizes. Every type has a zero that needs no sizes, and a
//! container grows when it is first touched, so the backward sweep never needs a value to make its adjoint.
//! References, `Box` and `Option` have the adjoint of what they hold.

mod ends;
mod erased;
mod floats;
mod flush;
mod long_sum;
mod map;
mod parts;
pub(crate) mod probe;
mod queue;
mod result;
mod scale;
mod sequence;
pub(crate) mod tuple;

pub use ends::Ends;
pub use erased::{AnyAdjoint, Erased};
pub use flush::{Flush, flush};
pub use long_sum::LongSum;
pub use map::{Keyed, Table};
pub use parts::{are_disjoint, are_two_rows, lend_ranges, return_ranges};
pub use queue::Queue;
pub use result::{ErrorAdjoint, ReadFromError, ResultAdjoint};
pub use scale::{Reset, discard, scale};
pub use sequence::{Elements, Seq, accumulate_each};

use crate::support::rounding::Size;

/// A type whose values have adjoints. `&mut T` has none: the macro follows it to the place that it borrows.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot carry a derivative",
    label = "not differentiable",
    note = "put `#[derive(Differentiable)]` on the type, or mark this parameter or field `#[constant]`"
)]
pub trait Varying {
    type Adjoint: Adjoint;
}

pub type AdjointOf<T> = <T as Varying>::Adjoint;

pub trait Adjoint: Clone + 'static {
    /// The adjoint of a value that does not reach the result. Its floats are -0.0; see `sweeps/careful.rs`.
    fn nothing() -> Self;

    fn merge(&mut self, other: Self);

    /// Multiplies by `factor`, in plain arithmetic.
    fn scale(&mut self, factor: f64);

    fn all_finite(&self) -> bool;

    /// Includes its floats in `size`.
    fn measure(&self, size: &mut Size);

    #[inline]
    fn are_finite(all: &[Self]) -> bool {
        all.iter().all(Self::all_finite)
    }
}

/// Every adjoint but [`Inert`].
pub trait Carrier {}

/// Every adjoint but [`Inert`] and [`Erased`].
pub trait Concrete: Carrier + Adjoint {}

/// The adjoint of a struct, as opposed to that of an enum.
pub trait Structure {}

impl Structure for Inert {}

/// The adjoint of what has no derivative: integers, strings, `#[constant]` fields, types without the derive.
///
/// It absorbs any adjoint and gives none back. So storing a varying value in a constant place does not
/// compile: that needs `f64: Accumulate<Inert>`.
#[derive(Clone, Copy, Debug)]
pub struct Inert;

impl Adjoint for Inert {
    #[inline(always)]
    fn nothing() -> Self {
        Inert
    }

    #[inline(always)]
    fn merge(&mut self, _: Self) {}

    #[inline(always)]
    fn scale(&mut self, _: f64) {}

    fn measure(&self, _: &mut Size) {}

    fn all_finite(&self) -> bool {
        true
    }
}

impl Inert {
    /// Any field, variant or element of a constant is constant.
    #[inline(always)]
    pub fn part(&mut self) -> &mut Inert {
        self
    }
}

impl<I> core::ops::Index<I> for Inert {
    type Output = Inert;

    #[inline(always)]
    fn index(&self, _: I) -> &Inert {
        self
    }
}

impl<I> core::ops::IndexMut<I> for Inert {
    #[inline(always)]
    fn index_mut(&mut self, _: I) -> &mut Inert {
        self
    }
}

/// `+=` for adjoints. The two types differ where Rust coerced the value, as from an array to a slice.
#[diagnostic::on_unimplemented(
    message = "a varying value is stored where its derivative would be lost",
    label = "this place cannot carry a derivative",
    note = "put `#[derive(Differentiable)]` on the type that holds it, or `tangent::differentiable!();` in its file, and take `#[constant]` off the field",
    note = "if you mean to drop the derivative, wrap the value in `tangent::constant(..)`"
)]
pub trait Accumulate<Source> {
    fn accumulate(&mut self, source: Source);
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint> Accumulate<A> for A {
    #[inline(always)]
    fn accumulate(&mut self, source: A) {
        self.merge(source);
    }
}

#[diagnostic::do_not_recommend]
impl<A: Carrier> Accumulate<A> for Inert {
    #[inline(always)]
    fn accumulate(&mut self, _: A) {}
}

#[inline(always)]
pub fn accumulate<Target: Accumulate<Source> + ?Sized, Source>(target: &mut Target, source: Source) {
    target.accumulate(source);
}

/// A place from which an adjoint can be moved out, leaving zero.
pub trait Take {
    type Taken;
    fn take(&mut self) -> Self::Taken;
}

impl<A: Adjoint> Take for A {
    type Taken = A;

    #[inline(always)]
    fn take(&mut self) -> A {
        core::mem::replace(self, A::nothing())
    }
}

#[inline(always)]
pub fn take<Place: Take + ?Sized>(place: &mut Place) -> Place::Taken {
    place.take()
}

/// An adjoint with no float inside.
pub trait Hollow {}

impl Hollow for Inert {}
impl<A: Hollow> Hollow for Seq<A> {}
impl<A: Hollow> Hollow for [A] {}
impl<A: Hollow, const N: usize> Hollow for [A; N] {}
impl<A: Hollow, B: Hollow> Hollow for (A, B) {}
impl<A: Hollow, B: Hollow, C: Hollow> Hollow for (A, B, C) {}
impl<A: Hollow, B: Hollow, C: Hollow, D: Hollow> Hollow for (A, B, C, D) {}
