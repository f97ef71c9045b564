//! The methods of matrices and vectors that give a new value or overwrite their receiver.

use super::Gemm;
use super::rotations::Cross;
use super::types::Extent;
use crate::__private as rt;
use crate::libraries::Calls;
use crate::libraries::maps::*;
use crate::values::scalar::Scalar;
use core::marker::PhantomData;
use nalgebra::allocator::{Allocator, SameShapeAllocator};
use nalgebra::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{
    DefaultAllocator, DimAdd, DimMin, DimSum, Matrix, MatrixSum, OMatrix, OVector, RealField, RowOVector,
    Storage, StorageMut, U1, U2, U3, Vector, Vector3,
};
use tangent_macros::__rules as rules;

#[rules(MatrixRules)]
impl<T: Scalar + RealField, R: Extent, C: Extent, S: Storage<T, R, C>> Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C>,
{
    fn clone_owned(&self) -> OMatrix<T, R, C> {
        Same
    }
    fn into_owned(self) -> OMatrix<T, R, C> {
        Same
    }
    fn scale(&self, factor: T) -> OMatrix<T, R, C> {
        Times(FloatRight)
    }
    fn unscale(&self, divisor: T) -> OMatrix<T, R, C> {
        Over(FloatRight)
    }
    fn add_scalar(&self, term: T) -> OMatrix<T, R, C> {
        Plus(FloatRight)
    }
    fn abs(&self) -> OMatrix<T, R, C> {
        Magnitudes
    }
    fn normalize(&self) -> OMatrix<T, R, C> {
        Direction
    }
    fn map(&self, f: fn(T) -> T) -> OMatrix<T, R, C> {
        Calls::Each(None)
    }
    fn zip_map<S2: Storage<T, R, C>>(&self, rhs: &Matrix<T, R, C, S2>, f: fn(T, T) -> T) -> OMatrix<T, R, C> {
        Calls::Each(None)
    }
    fn fold(&self, start: T, f: fn(T, T) -> T) -> T {
        Calls::Fold(None)
    }
    fn sum(&self) -> T {
        Total
    }
    fn mean(&self) -> T {
        Sums::mean(self.len())
    }
    fn variance(&self) -> T {
        Spread { means: Sums::mean(self.len()), divisor: self.len() as f64, is_root: false }
    }
    fn norm(&self) -> T {
        Norm
    }
    fn magnitude(&self) -> T {
        Norm
    }
    fn lp_norm(&self, #[constant] p: i32) -> T {
        PowerNorm(p)
    }
    fn amax(&self) -> T {
        LargestMagnitude
    }
    fn norm_squared(&self) -> T {
        SquaredNorm
    }
    fn magnitude_squared(&self) -> T {
        SquaredNorm
    }

    fn transpose(&self) -> OMatrix<T, C, R>
    where
        DefaultAllocator: Allocator<C, R>,
    {
        let (rows, columns) = self.shape();
        Picks(move |k| k / columns + k % columns * rows)
    }
    fn row_sum(&self) -> RowOVector<T, C>
    where
        DefaultAllocator: Allocator<U1, C>,
    {
        let rows = self.nrows();
        Moves(move |_, i| Some(i / rows))
    }
    fn column_sum(&self) -> OVector<T, R>
    where
        DefaultAllocator: Allocator<R>,
    {
        let rows = self.nrows();
        Moves(move |_, i| Some(i % rows))
    }
    fn dot<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(&self, rhs: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        Inner
    }
    fn angle<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(&self, other: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        AngleBetween
    }
    fn metric_distance<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> T
    where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        Distance
    }
    fn tr_mul<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> OMatrix<T, C, C2>
    where
        DefaultAllocator: Allocator<C, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2>,
    {
        let (left, right) = (Layout::by_columns(self.shape()), Layout::by_columns(rhs.shape()));
        Product::<Gemm>::new(left.transposed(), right, Layout::by_columns)
    }
}

#[rules(ComponentRules)]
impl<T: Scalar + RealField, R: Extent, C: Extent, S: Storage<T, R, C>> Matrix<T, R, C, S> {
    fn component_mul<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2, Representative: Extent>
            + SameNumberOfColumns<C, C2, Representative: Extent>,
    {
        Times(Aligned)
    }
    fn component_div<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2, Representative: Extent>
            + SameNumberOfColumns<C, C2, Representative: Extent>,
    {
        Over(Aligned)
    }
    fn cross<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2, Representative: Extent>
            + SameNumberOfColumns<C, C2, Representative: Extent>,
    {
        Cross
    }
}

#[rules(SquareRules)]
impl<T: Scalar + RealField, D: Extent, S: Storage<T, D, D>> Matrix<T, D, D, S>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    fn trace(&self) -> T {
        let step = self.nrows() + 1;
        Moves(move |_, i: usize| i.is_multiple_of(step).then_some(0))
    }
    fn diagonal(&self) -> OVector<T, D> {
        let step = self.nrows() + 1;
        Picks(move |k| k * step)
    }
    fn determinant(&self) -> T
    where
        D: DimMin<D, Output = D>,
    {
        Determinant
    }
    fn try_inverse(self) -> Option<OMatrix<T, D, D>> {
        Inverse::<Gemm>(PhantomData)
    }
}

#[rules(VectorRules)]
impl<T: Scalar + RealField, D: Extent + DimAdd<U1, Output: Extent>, S: Storage<T, D>> Vector<T, D, S>
where
    DefaultAllocator: Allocator<DimSum<D, U1>>,
{
    fn to_homogeneous(&self) -> OVector<T, DimSum<D, U1>> {
        Same
    }
    fn push(&self, element: T) -> OVector<T, DimSum<D, U1>> {
        let len = self.len();
        Moves(move |operand, i| Some(operand * len + i))
    }
}

#[rules(OverwriteRules)]
impl<T: Scalar, R: Extent, C: Extent, S: StorageMut<T, R, C>> Matrix<T, R, C, S> {
    fn fill(&mut self, element: T) {
        Overwrite(Walk::new([0, 0], [(self.len(), [1, 0])]))
    }
    fn copy_from<R2: Extent, C2: Extent, S2: Storage<T, R2, C2>>(&mut self, other: &Matrix<T, R2, C2, S2>)
    where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        super::views::overwrite(self.nrows(), (0, 0), self.shape())
    }
    fn set_row<C2: Extent, S2: Storage<T, U1, C2>>(
        &mut self,
        #[constant] i: usize,
        row: &Matrix<T, U1, C2, S2>,
    ) where
        ShapeConstraint: SameNumberOfColumns<C, C2>,
    {
        super::views::overwrite(self.nrows(), (i, 0), row.shape())
    }
    fn set_column<R2: Extent, S2: Storage<T, R2>>(&mut self, #[constant] j: usize, column: &Vector<T, R2, S2>)
    where
        ShapeConstraint: SameNumberOfRows<R, R2>,
    {
        super::views::overwrite(self.nrows(), (0, j), column.shape())
    }
}

#[rules(SwizzleRules3)]
impl<T: Scalar, S: Storage<T, U3>> Vector<T, U3, S> {
    fn xy(&self) -> OVector<T, U2> {
        Picks(|k| k)
    }
}

#[rules(SwizzleRules4)]
impl<T: Scalar, S: Storage<T, nalgebra::U4>> Vector<T, nalgebra::U4, S> {
    fn xyz(&self) -> Vector3<T> {
        Picks(|k| k)
    }
}
