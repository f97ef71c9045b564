//! The adjoints of slices, `Vec`s and arrays.

use super::{Accumulate, Adjoint, Carrier, Concrete, Inert, Take};
use crate::support::pool::Pooled;
use crate::support::rounding::Size;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

/// Growing by less than this costs more in calls than it saves in zeros.
const LEAST_BYTES: usize = 72;
/// A rule that shortens it cuts the zeros off again, so growing by more could cost its length at each step.
const MOST_BYTES: usize = 2048;

/// The adjoint of a sequence of any length. Elements past its end are zero, and writing one makes it grow.
///
/// Elements past the end of the *value* are zero too: whatever lengthens a value takes their adjoints.
#[derive(Clone, Debug)]
pub struct Seq<A>(pub Pooled<A>);

impl<A> From<Vec<A>> for Seq<A> {
    #[inline(always)]
    fn from(elements: Vec<A>) -> Self {
        Seq(elements.into())
    }
}

impl<A> FromIterator<A> for Seq<A> {
    #[inline]
    fn from_iter<Elements: IntoIterator<Item = A>>(elements: Elements) -> Self {
        Seq(elements.into_iter().collect())
    }
}

impl<A: Adjoint> Seq<A> {
    #[inline(always)]
    pub fn copied(elements: &[A]) -> Self {
        Seq(Pooled::copied(elements))
    }

    /// The first `len` elements.
    #[inline(always)]
    pub fn fit(&mut self, len: usize) -> &mut [A] {
        self.0.pad(len, A::nothing);
        &mut self.0[..len]
    }
}

#[inline]
fn add_elements<A: Adjoint>(target: &mut [A], source: impl IntoIterator<Item = A>) {
    for (target, source) in target.iter_mut().zip(source) {
        target.merge(source);
    }
}

#[inline]
fn take_elements<A: Adjoint>(target: &mut [A], source: &mut [A]) {
    for (target, source) in target.iter_mut().zip(source) {
        target.merge(if core::mem::needs_drop::<A>() { source.take() } else { source.clone() });
    }
}

impl<A: Adjoint> Adjoint for Seq<A> {
    #[inline(always)]
    fn nothing() -> Self {
        Seq(Pooled::new())
    }

    #[inline(always)]
    fn merge(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            core::mem::swap(self, &mut other);
        }
        if !other.0.is_empty() {
            take_elements(&mut self.0, &mut other.0);
        }
    }

    #[inline(always)]
    fn scale(&mut self, factor: f64) {
        self.0.iter_mut().for_each(|element| element.scale(factor));
    }

    fn all_finite(&self) -> bool {
        A::are_finite(&self.0)
    }

    fn measure(&self, size: &mut Size) {
        self.0.iter().for_each(|element| element.measure(size));
    }
}

impl<A: Adjoint, const N: usize> Adjoint for [A; N] {
    #[inline(always)]
    fn nothing() -> Self {
        core::array::from_fn(|_| A::nothing())
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        add_elements(self, other);
    }

    #[inline(always)]
    fn scale(&mut self, factor: f64) {
        self.iter_mut().for_each(|element| element.scale(factor));
    }

    fn all_finite(&self) -> bool {
        self.iter().all(A::all_finite)
    }

    fn measure(&self, size: &mut Size) {
        self.iter().for_each(|element| element.measure(size));
    }
}

impl<A> Carrier for Seq<A> {}
impl<A> Carrier for [A] {}
impl<A, const N: usize> Carrier for [A; N] {}
impl<A: Adjoint> Concrete for Seq<A> {}
impl<A: Adjoint, const N: usize> Concrete for [A; N] {}

// `IndexMut` demands `Index`. Generated code reaches a `Seq` mutably, also to read it.
impl<A, I: core::slice::SliceIndex<[A]>> Index<I> for Seq<A> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.0[index]
    }
}

impl<A: Adjoint> IndexMut<usize> for Seq<A> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut A {
        if index >= self.0.len() {
            core::hint::cold_path();
            let (least, most) =
                const { (LEAST_BYTES / (size_of::<A>() + 1), MOST_BYTES / (size_of::<A>() + 1)) };
            let len = (index + 1).max(self.0.len() + self.0.len().min(most)).max(least);
            self.0.pad(len, A::nothing);
        }
        &mut self.0[index]
    }
}

impl<A: Adjoint> IndexMut<Range<usize>> for Seq<A> {
    #[inline(always)]
    fn index_mut(&mut self, range: Range<usize>) -> &mut [A] {
        &mut self.fit(range.end)[range.start..]
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint> Accumulate<Seq<A>> for [A] {
    #[inline(always)]
    fn accumulate(&mut self, mut source: Seq<A>) {
        take_elements(self, &mut source.0);
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, const N: usize> Accumulate<[A; N]> for [A] {
    #[inline]
    fn accumulate(&mut self, source: [A; N]) {
        add_elements(self, source);
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, const N: usize> Accumulate<Seq<A>> for [A; N] {
    #[inline(always)]
    fn accumulate(&mut self, mut source: Seq<A>) {
        take_elements(self, &mut source.0);
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, const N: usize> Accumulate<[A; N]> for Seq<A> {
    #[inline]
    fn accumulate(&mut self, source: [A; N]) {
        add_elements(self.fit(N), source);
    }
}

#[diagnostic::do_not_recommend]
impl Accumulate<Inert> for Seq<Inert> {
    #[inline(always)]
    fn accumulate(&mut self, _: Inert) {}
}

#[diagnostic::do_not_recommend]
impl Accumulate<Inert> for [Inert] {
    #[inline(always)]
    fn accumulate(&mut self, _: Inert) {}
}

#[diagnostic::do_not_recommend]
impl<const N: usize> Accumulate<Inert> for [Inert; N] {
    #[inline(always)]
    fn accumulate(&mut self, _: Inert) {}
}

impl<A: Adjoint> Take for [A] {
    type Taken = Seq<A>;

    #[inline]
    fn take(&mut self) -> Seq<A> {
        self.iter_mut().map(Take::take).collect()
    }
}

/// The adjoint of a sequence, as a source of its elements' adjoints.
pub trait Elements {
    type Element;
    fn into_elements(self) -> impl Iterator<Item = Self::Element>;
}

impl<A: Adjoint> Elements for Seq<A> {
    type Element = A;

    #[inline(always)]
    fn into_elements(mut self) -> impl Iterator<Item = A> {
        (0..self.0.len()).map(move |at| self.0[at].take())
    }
}

impl<A, const N: usize> Elements for [A; N] {
    type Element = A;

    #[inline(always)]
    fn into_elements(self) -> impl Iterator<Item = A> {
        self.into_iter()
    }
}

impl Elements for Inert {
    type Element = Inert;

    #[inline(always)]
    fn into_elements(self) -> impl Iterator<Item = Inert> {
        core::iter::empty()
    }
}

/// Adds every element of `source` to `target`: the adjoint of `vec![x; n]`.
#[inline(always)]
pub fn accumulate_each<Target: Accumulate<Source::Element> + ?Sized, Source: Elements>(
    target: &mut Target,
    source: Source,
) {
    for element in source.into_elements() {
        target.accumulate(element);
    }
}
