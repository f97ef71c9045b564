//! Matrices as operands, parameters and places.

use crate::adjoint::Adjoint;
use crate::libraries::form::operand;
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{Fixed, Form, Grid, List, Operand, Run, list_scalars};
use crate::support::sequence::Sequence;
use crate::sweeps::locate::Locate;
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use nalgebra::allocator::Allocator;
use nalgebra::{
    ArrayStorage, Const, DefaultAllocator, Dim, Dyn, Matrix, OMatrix, RawStorage, RawStorageMut, VecStorage,
    ViewStorage,
};

/// The form of a matrix.
pub trait Shape<T>: Form<T, Adjoint: Adjoint, Lent = <Self as Form<T>>::Adjoint> {
    fn of(len: usize) -> Self;
    fn gather(len: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Self::Scalars;
    /// Takes the scalars if they are on the heap.
    fn take(scalars: &mut Self::Scalars) -> Option<Vec<T>>;
}

impl<T: Scalar, const R: usize, const C: usize> Shape<T> for Grid<R, C> {
    #[inline(always)]
    fn of(_: usize) -> Self {
        Grid
    }

    #[inline(always)]
    fn gather(_: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Fixed<T, R, C> {
        let mut scalars = Fixed::<T, R, C>::nothing();
        for (places, column) in scalars.0.iter_mut().zip(columns) {
            places.iter_mut().zip(column).for_each(|(place, scalar)| *place = scalar);
        }
        scalars
    }

    #[inline(always)]
    fn take(_: &mut Fixed<T, R, C>) -> Option<Vec<T>> {
        None
    }
}

impl<T: Scalar> Shape<T> for Run {
    #[inline(always)]
    fn of(len: usize) -> Self {
        Run(len)
    }

    #[inline(always)]
    fn gather(len: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Vec<T> {
        let mut scalars = Vec::with_capacity(len);
        columns.for_each(|column| scalars.extend(column));
        scalars
    }

    #[inline(always)]
    fn take(scalars: &mut Vec<T>) -> Option<Vec<T>> {
        Some(core::mem::take(scalars))
    }
}

/// A dimension that is known to be static or dynamic. Only a matrix with two static ones has a fixed adjoint.
pub trait Extent: Dim {
    type AsRows<T: Scalar, C: Extent>: Shape<T>;
    type AsColumns<T: Scalar, const R: usize>: Shape<T>;
}

impl<const N: usize> Extent for Const<N> {
    type AsRows<T: Scalar, C: Extent> = C::AsColumns<T, N>;
    type AsColumns<T: Scalar, const R: usize> = Grid<R, N>;
}

impl Extent for Dyn {
    type AsRows<T: Scalar, C: Extent> = Run;
    type AsColumns<T: Scalar, const R: usize> = Run;
}

/// Any storage but a mutable view, through which a write would change a value that its adjoint knows nothing of.
pub trait Unshared {}

impl<T, const R: usize, const C: usize> Unshared for ArrayStorage<T, R, C> {}
impl<T, R: Dim, C: Dim> Unshared for VecStorage<T, R, C> {}
impl<T, R: Dim, C: Dim, Down: Dim, Across: Dim> Unshared for ViewStorage<'_, T, R, C, Down, Across> {}

operand! {
    [T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>] Matrix<T, R, C, S>, R::AsRows<T, C>,
        |matrix| Shape::of(matrix.len()), {
        let column = |j| (0..matrix.nrows()).map(move |i| matrix[(i, j)]);
        <R::AsRows<T, C>>::gather(matrix.len(), (0..matrix.ncols()).map(column))
    };
    [T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>] [Matrix<T, R, C, S>], List<R::AsRows<T, C>>,
        |parts| List(parts.iter().map(Operand::<T>::form).collect()), list_scalars(parts);
    [T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>] Vec<Matrix<T, R, C, S>>, List<R::AsRows<T, C>>,
        |parts| Operand::<T>::form(&parts[..]), list_scalars(parts);
}

varying!([T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C> + Unshared] Matrix<T, R, C, S>;);

/// A dynamic matrix of this shape that owns `scalars`. Fresh zeros stay untouched, and so cost no page faults.
#[inline(always)]
fn adopted<T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>>(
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
    [T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C> + Unshared] Matrix<T, R, C, S>
    where [DefaultAllocator: Allocator<R, C, Buffer<T>: Unshared>], OMatrix<T, R, C>,
    |matrix| adopted(matrix, &mut Operand::<T>::form(matrix).zeros()).unwrap_or_else(|| matrix.map(|_| T::zero())),
    [matrix.nrows(), matrix.ncols()]
}

differentiable! {
    [T: Scalar, R: Extent, C: Extent, S: RawStorageMut<T, R, C> + Unshared] Matrix<T, R, C, S>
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
