//! The methods that overwrite a matrix or a mutable view.

use super::Gemm;
use super::nalgebra::constraint::{
    AreMultipliable, DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint,
};
use super::nalgebra::{DimMin, DimMinimum, Matrix, RealField, Storage, StorageMut, U1, Vector};
use super::types::Size;
use crate::Scalar;
use crate::integrations::algebra::Update;
use crate::integrations::axes::Overwrite;
use crate::interface::maps::*;
use crate::interface::rules;
use core::marker::PhantomData;

/// A write to the block with this corner and shape, in a matrix with `rows` rows. `repeats` is for a single float.
#[inline(always)]
fn block(
    rows: usize,
    (top, left): (usize, usize),
    (height, width): (usize, usize),
    repeats: bool,
) -> Overwrite {
    let (start, step) = (top.wrapping_add(left.wrapping_mul(rows)), isize::from(!repeats));
    Overwrite(Walk::new([start, 0], [(width, [rows as isize, step * height as isize]), (height, [1, step])]))
}

fn diagonal((rows, columns): (usize, usize), repeats: bool) -> Overwrite {
    Overwrite(Walk::new([0, 0], [(rows.min(columns), [rows as isize + 1, isize::from(!repeats)])]))
}

fn swapped(at: usize, a: usize, b: usize) -> usize {
    if at == a {
        b
    } else if at == b {
        a
    } else {
        at
    }
}

#[rules]
impl<T: Scalar + RealField, R: Size, C: Size, S: StorageMut<T, R, C>> Matrix<T, R, C, S> {
    fn fill(&mut self, element: T) {
        block(self.nrows(), (0, 0), self.shape(), true)
    }
    fn fill_row(&mut self, #[constant] i: usize, element: T) {
        block(self.nrows(), (i, 0), (1, self.ncols()), true)
    }
    fn fill_column(&mut self, #[constant] j: usize, element: T) {
        block(self.nrows(), (0, j), (self.nrows(), 1), true)
    }
    fn fill_diagonal(&mut self, element: T) {
        diagonal(self.shape(), true)
    }
    fn copy_from<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(&mut self, other: &Matrix<T, R2, C2, S2>)
    where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        Moves(|operand, i| (operand == 1).then_some(i))
    }
    fn copy_from_slice(&mut self, scalars: &[T]) {
        Moves(|operand, i| (operand == 1).then_some(i))
    }
    fn set_row<C2: Size, S2: Storage<T, U1, C2>>(&mut self, #[constant] i: usize, row: &Matrix<T, U1, C2, S2>)
    where
        ShapeConstraint: SameNumberOfColumns<C, C2>,
    {
        block(self.nrows(), (i, 0), row.shape(), false)
    }
    fn set_column<R2: Size, S2: Storage<T, R2>>(&mut self, #[constant] j: usize, column: &Vector<T, R2, S2>)
    where
        ShapeConstraint: SameNumberOfRows<R, R2>,
    {
        block(self.nrows(), (0, j), column.shape(), false)
    }
    fn set_diagonal<R2: Size, S2: Storage<T, R2>>(&mut self, entries: &Vector<T, R2, S2>)
    where
        R: DimMin<C>,
        ShapeConstraint: DimEq<DimMinimum<R, C>, R2>,
    {
        diagonal(self.shape(), false)
    }
    fn swap_rows(&mut self, #[constant] a: usize, #[constant] b: usize) {
        let rows = self.nrows();
        Picks(move |k| swapped(k % rows, a, b) + k / rows * rows)
    }
    fn swap_columns(&mut self, #[constant] a: usize, #[constant] b: usize) {
        let rows = self.nrows();
        Picks(move |k| k % rows + swapped(k / rows, a, b) * rows)
    }
    fn neg_mut(&mut self) {
        Negated
    }
    fn scale_mut(&mut self, factor: T) {
        Times(FloatRight)
    }
    fn unscale_mut(&mut self, divisor: T) {
        Over(FloatRight)
    }
    fn add_scalar_mut(&mut self, term: T) {
        Plus(FloatRight)
    }
    fn component_mul_assign<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &mut self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        Times(Aligned)
    }
    fn component_div_assign<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &mut self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        Over(Aligned)
    }
    fn gemm<R2: Size, C2: Size, R3: Size, C3: Size, S2: Storage<T, R2, C2>, S3: Storage<T, R3, C3>>(
        &mut self,
        alpha: T,
        a: &Matrix<T, R2, C2, S2>,
        b: &Matrix<T, R3, C3, S3>,
        beta: T,
    ) where
        ShapeConstraint:
            SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C3> + AreMultipliable<R2, C2, R3, C3>,
    {
        Update::<Gemm> { shape: self.shape(), inner: Some(a.ncols()), kernel: PhantomData }
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size, S: StorageMut<T, D>> Vector<T, D, S> {
    fn axpy<D2: Size, S2: Storage<T, D2>>(&mut self, alpha: T, x: &Vector<T, D2, S2>, beta: T)
    where
        ShapeConstraint: DimEq<D, D2>,
    {
        Update::<Gemm> { shape: self.shape(), inner: None, kernel: PhantomData }
    }
    fn gemv<R2: Size, C2: Size, D3: Size, S2: Storage<T, R2, C2>, S3: Storage<T, D3>>(
        &mut self,
        alpha: T,
        a: &Matrix<T, R2, C2, S2>,
        x: &Vector<T, D3, S3>,
        beta: T,
    ) where
        ShapeConstraint: DimEq<D, R2> + AreMultipliable<R2, C2, D3, U1>,
    {
        Update::<Gemm> { shape: self.shape(), inner: Some(a.ncols()), kernel: PhantomData }
    }
}
