//! Matrices as operands, parameters and places.

use crate::adjoint::probe::Probe;
use crate::libraries::form::operand;
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{Extent, Form, Grid, List, Memory, Operand, Ordered, Run, Shape, Strided, Viewing, list_scalars};
use crate::sweeps::fallback::{Ruled, Side};
use crate::support::sequence::Sequence;
use crate::sweeps::locate::Locate;
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use super::nalgebra::allocator::Allocator;
use super::nalgebra::{Const, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, RawStorage, RawStorageMut, ViewStorageMut};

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

operand! {
    [T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>] Matrix<T, R, C, S>, R::AsRows<T, C>,
        |matrix| Shape::of(matrix.len()), {
        let column = |j| (0..matrix.nrows()).map(move |i| matrix[(i, j)]);
        <R::AsRows<T, C>>::gather(matrix.len(), (0..matrix.ncols()).map(column))
    };
    [T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>] [Matrix<T, R, C, S>], List<R::AsRows<T, C>>,
        |parts| List(parts.iter().map(Operand::<T>::form).collect()), list_scalars(parts);
    [T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>] Vec<Matrix<T, R, C, S>>, List<R::AsRows<T, C>>,
        |parts| Operand::<T>::form(&parts[..]), list_scalars(parts);
}

// The storage of a mutable view is not `Clone`. It stands for a part of its matrix, and has no adjoint of its own.
varying!([T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C> + Clone] Matrix<T, R, C, S>;);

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
    [T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C> + Clone] Matrix<T, R, C, S>
    where [DefaultAllocator: Allocator<R, C>], OMatrix<T, R, C>,
    |matrix| adopted(matrix, &mut Operand::<T>::form(matrix).zeros()).unwrap_or_else(|| matrix.map(|_| T::zero())),
    [matrix.nrows(), matrix.ncols()]
}

differentiable! {
    [T: Scalar, R: Size, C: Size, S: RawStorageMut<T, R, C> + Clone] Matrix<T, R, C, S>
    where [DefaultAllocator: Allocator<R, C, Buffer<T> = S>], |matrix| matrix.iter_mut(),
    |scalars| adopted(matrix, scalars)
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

#[diagnostic::do_not_recommend]
impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Sequence for Matrix<T, R, C, S> {
    #[inline(always)]
    fn sequence_len(&self) -> usize {
        self.len()
    }
}

impl<T, R: Dim, C: Dim, S: RawStorage<T, R, C>> Strided for Matrix<T, R, C, S> {
    fn memory(&self) -> Memory {
        let (down, across) = self.strides();
        Memory::new(self.as_ptr(), [(self.ncols(), across as isize), (self.nrows(), down as isize)])
    }
}

impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Viewing for Matrix<T, R, C, S> {
    type Float = T;
}

// The methods of a mutable view must not run as plain calls.
macro_rules! ruled {
    ($([$($outer:tt)*] [$($borrow:tt)*])*) => {$(
        impl<T: Scalar, R: Dim, C: Dim, Down: Dim, Across: Dim> Side<Ruled>
            for $($outer)* Probe<$($borrow)* Matrix<T, R, C, ViewStorageMut<'_, T, R, C, Down, Across>>> {}
    )*};
}
ruled!([&] [] [&] [&] [&&] [&mut]);

impl<T, R, C, S> Ordered for Matrix<T, R, C, S> {
    type Index = usize;

    #[inline(always)]
    fn index_at_(&self, position: usize) -> usize {
        position
    }
}
