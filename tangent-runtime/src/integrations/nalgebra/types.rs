//! Matrices as operands, parameters and places.

use super::nalgebra::allocator::Allocator;
use super::nalgebra::{Const, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, RawStorage, RawStorageMut};
use crate::Scalar;
use crate::integrations::extents::{Extent, Shape};
use crate::interface::forms::{Form, Grid, Run};
use crate::interface::{Locate, Memory, Operand, Strided, gradient, parameter, sequence, varying};

/// A dimension that is known to be static or dynamic.
pub trait Size: Dim + Extent {}

impl<D: Dim + Extent> Size for D {}

impl<const N: usize> Extent for Const<N> {
    type AsRows<T: Scalar, C: Extent> = C::AsColumns<T, N>;
    type AsColumns<T: Scalar, const R: usize> = Grid<R, N>;
}

impl Extent for Dyn {
    type AsRows<T: Scalar, C: Extent> = Run;
    type AsColumns<T: Scalar, const R: usize> = Run;
}

impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Operand<T> for Matrix<T, R, C, S> {
    type Form = R::AsRows<T, C>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Shape::of(self.len())
    }

    #[inline(always)]
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
        let column = |j| (0..self.nrows()).map(move |i| self[(i, j)]);
        <R::AsRows<T, C>>::gather(self.len(), (0..self.ncols()).map(column))
    }
}

// The storage of a mutable view is not `Clone`. It stands for a part of its matrix, and has no adjoint of its own.
varying!(impl[T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C> + Clone] Matrix<T, R, C, S>, T);

/// A dynamic matrix of this shape that owns `scalars`. Fresh zeros stay untouched, and so cost no page faults.
#[inline(always)]
fn adopted<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>>(
    like: &Matrix<T, R, C, S>,
    scalars: &mut <R::AsRows<T, C> as Form<T>>::Scalars,
) -> Option<OMatrix<T, R, C>>
where
    DefaultAllocator: Allocator<R, C>,
{
    let (rows, columns) = like.shape_generic();
    <R::AsRows<T, C>>::take(scalars).map(|scalars| OMatrix::from_vec_generic(rows, columns, scalars))
}

parameter! {
    impl[T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C> + Clone] Matrix<T, R, C, S>, T
    where [DefaultAllocator: Allocator<R, C>] {
        zero: |matrix| -> OMatrix<T, R, C> {
            adopted(matrix, &mut Operand::<T>::form(matrix).zeros()).unwrap_or_else(|| matrix.map(|_| T::zero()))
        },
        lengths: |matrix| [matrix.nrows(), matrix.ncols()],
    }
}

gradient! {
    impl[T: Scalar, R: Size, C: Size, S: RawStorageMut<T, R, C> + Clone] Matrix<T, R, C, S>, T
    where [DefaultAllocator: Allocator<R, C, Buffer<T> = S>] {
        each: |matrix, visit| matrix.iter_mut().for_each(visit),
        adopt: |matrix, scalars| adopted(matrix, scalars),
    }
}

#[diagnostic::do_not_recommend]
impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Locate<usize> for Matrix<T, R, C, S> {
    type Key = usize;

    #[inline(always)]
    fn locate(&self, index: &usize) -> usize {
        *index
    }
}

#[diagnostic::do_not_recommend]
impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Locate<(usize, usize)> for Matrix<T, R, C, S> {
    type Key = usize;

    #[inline(always)]
    fn locate(&self, &(row, column): &(usize, usize)) -> usize {
        // An index out of bounds is for the matrix to report.
        row.wrapping_add(column.wrapping_mul(self.nrows()))
    }
}

sequence!(impl[T, R: Dim, C: Dim, S: RawStorage<T, R, C>] Matrix<T, R, C, S> {
    len: |matrix| matrix.len(),
    index: |_, position| -> usize { position },
});

impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Strided for Matrix<T, R, C, S> {
    #[inline(always)]
    fn memory(&self) -> Memory {
        let (down, across) = self.strides();
        Memory::new(self.as_ptr(), [(self.ncols(), across as isize), (self.nrows(), down as isize)])
    }
}
