//! A list that a driver needs only while it runs. Its memory serves the next call.

use crate::adjoint::{Seq, Varying};
use crate::support::pool;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::shape::Shape;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

pub struct Scratch<T>(Vec<T>);

impl<T> Scratch<T> {
    #[inline]
    fn reserve(&mut self, additional: usize) {
        if self.0.capacity() - self.0.len() < additional {
            self.0 = pool::grown(core::mem::take(&mut self.0), additional);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, element: T) {
        self.reserve(1);
        self.0.push(element);
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn drain(&mut self) -> impl Iterator<Item = T> {
        self.0.drain(..)
    }
}

impl<T: Clone> Scratch<T> {
    #[inline]
    pub fn repeated(element: T, len: usize) -> Self {
        let mut all = Scratch::default();
        all.pad(element, len);
        all
    }

    #[inline]
    pub(super) fn copied(elements: &[T]) -> Self {
        elements.iter().cloned().collect()
    }

    /// Appends copies of an element, and lends them.
    #[inline]
    pub(super) fn pad(&mut self, element: T, count: usize) -> &mut [T] {
        let len = self.len();
        self.reserve(count);
        self.0.resize(len + count, element);
        &mut self.0[len..]
    }
}

impl<T> Default for Scratch<T> {
    #[inline(always)]
    fn default() -> Self {
        Scratch(Vec::new())
    }
}

impl<T> Drop for Scratch<T> {
    #[inline(always)]
    fn drop(&mut self) {
        pool::recycle(core::mem::take(&mut self.0));
    }
}

impl<T> FromIterator<T> for Scratch<T> {
    #[inline]
    fn from_iter<Elements: IntoIterator<Item = T>>(elements: Elements) -> Self {
        let (elements, mut all) = (elements.into_iter(), Scratch::default());
        all.reserve(elements.size_hint().0);
        all.0.extend(elements);
        all
    }
}

impl<T> Deref for Scratch<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

// It stands in for the `Vec` that is the gradient of a slice.
#[diagnostic::do_not_recommend]
impl<T: Varying> Varying for Scratch<T> {
    type Adjoint = Seq<T::Adjoint>;
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Parameter for Scratch<T> {
    type Gradient = Self;

    #[inline]
    fn zero_gradient(&self) -> Self {
        self.iter().map(T::zero_gradient).collect()
    }

    #[inline]
    fn to_adjoint(&self) -> Self::Adjoint {
        self.0.to_adjoint()
    }

    #[inline]
    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        self.0.add_shape(shape);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Differentiable for Scratch<T> {
    #[inline]
    fn assign(&mut self, adjoint: Self::Adjoint) {
        self.0.assign(adjoint);
    }

    #[inline]
    fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
        self.0.visit_scalars(visit);
    }

    #[inline]
    fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
        self.0.update_scalars(update);
    }
}
