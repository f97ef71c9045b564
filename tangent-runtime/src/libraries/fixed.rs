//! The adjoint of a value whose size is in its type: a small matrix, a point, a quaternion, a complex number.

use crate::adjoint::Flush;
use crate::adjoint::{Accumulate, Adjoint, Carrier, Concrete, Seq, Structure, accumulate};
use crate::forward::Source;
use crate::support::rounding::Size;
use crate::sweeps::locate::Follow;
use crate::sweeps::slot::{Lend, Slot};
use crate::values::scalar::Scalar;
use core::ops::{Index, IndexMut};
use core::slice::SliceIndex;

/// The scalars of a `Grid`, column by column. An index counts scalars, as it does on a matrix.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fixed<T, const R: usize, const C: usize>(pub [[T; R]; C]);

impl<T, const R: usize, const C: usize> AsRef<[T]> for Fixed<T, R, C> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        self.0.as_flattened()
    }
}

impl<T, const R: usize, const C: usize> AsMut<[T]> for Fixed<T, R, C> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T] {
        self.0.as_flattened_mut()
    }
}

impl<T: Scalar, const R: usize, const C: usize> Adjoint for Fixed<T, R, C> {
    #[inline(always)]
    fn nothing() -> Self {
        Fixed([[T::nothing(); R]; C])
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.0.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.0.measure(size);
    }
}

impl<T, const R: usize, const C: usize> Carrier for Fixed<T, R, C> {}
impl<T: Scalar, const R: usize, const C: usize> Concrete for Fixed<T, R, C> {}
impl<T, const R: usize, const C: usize> Structure for Fixed<T, R, C> {}

macro_rules! fields {
    ($($name:ident $row:literal $column:literal)*) => {$(
        #[inline(always)]
        pub fn $name(&mut self) -> &mut T {
            &mut self[$row + $column * R]
        }
    )*};
}

/// The fields that the libraries' types have, or dereference to.
#[doc(hidden)]
#[allow(clippy::erasing_op, clippy::identity_op, reason = "one formula serves all fields")]
impl<T, const R: usize, const C: usize> Fixed<T, R, C> {
    fields!(x 0 0 y 1 0 z 2 0 w 3 0 a 4 0 b 5 0 i 0 0 j 1 0 k 2 0 re 0 0 im 1 0);
    fields!(m11 0 0 m12 0 1 m13 0 2 m14 0 3 m21 1 0 m22 1 1 m23 1 2 m24 1 3);
    fields!(m31 2 0 m32 2 1 m33 2 2 m34 2 3 m41 3 0 m42 3 1 m43 3 2 m44 3 3);

    #[inline(always)]
    pub fn coords(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    pub fn vector(&mut self) -> &mut Self {
        self
    }
}

impl<T, I: SliceIndex<[T]>, const R: usize, const C: usize> Index<I> for Fixed<T, R, C> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.as_ref()[index]
    }
}

impl<T, I: SliceIndex<[T]>, const R: usize, const C: usize> IndexMut<I> for Fixed<T, R, C> {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        &mut self.as_mut()[index]
    }
}

#[diagnostic::do_not_recommend]
impl<T, const R: usize, const C: usize> Follow<Fixed<T, R, C>> for usize {
    type Out = T;

    #[inline(always)]
    fn follow(self, adjoint: &mut Fixed<T, R, C>) -> &mut T {
        &mut adjoint[self]
    }
}

// The rest serve `as_slice`, which gives a slice with its matrix's adjoint.

#[diagnostic::do_not_recommend]
impl<T: Scalar, const R: usize, const C: usize> Accumulate<Seq<T>> for Fixed<T, R, C> {
    #[inline]
    fn accumulate(&mut self, source: Seq<T>) {
        accumulate(self.as_mut(), source);
    }
}

#[diagnostic::do_not_recommend]
impl<T, Access, const R: usize, const C: usize> Lend<[T], Access> for Fixed<T, R, C> {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [T], Access> {
        Slot::whole(self.as_mut())
    }
}

impl<T: Scalar, const R: usize, const C: usize> Source<Seq<T>> for Fixed<T, R, C> {
    #[inline]
    fn copy(&mut self) -> Seq<T> {
        Seq::copied(self.as_ref())
    }
}

impl<T, const R: usize, const C: usize> Flush<T> for Fixed<T, R, C> {
    #[inline(always)]
    fn leading(&mut self, _: usize) -> &mut [T] {
        self.as_mut()
    }
}
