//! The methods of matrices and vectors that give a new value or overwrite their receiver.

use super::Gemm;
use super::factorisations::cofactors;
use super::nalgebra::allocator::{Allocator, SameShapeAllocator};
use super::nalgebra::constraint::{DimEq, SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use super::nalgebra::{
    Const, DefaultAllocator, DimAdd, DimMin, DimMul, DimProd, DimSum, Matrix, MatrixSum, OMatrix, OVector,
    RealField, RowOVector, SVector, Storage, U1, U2, U3, Vector,
};
use super::products::{Shapes, Transposed, transposed_product};
use super::types::Size;
use crate::Scalar;
use crate::integrations::algebra::Symmetrised;
use crate::integrations::axes::Products;
use crate::integrations::geometry::{self, Cross, CrossMatrix, Ends, Interpolated};
use crate::integrations::inverses::{Determinant, Inverse};
use crate::interface::maps::*;
use crate::interface::{Calls, Dual, rules};
use core::marker::PhantomData;

#[rules]
impl<T: Scalar + RealField, R: Size, C: Size, S: Storage<T, R, C>> Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C>,
{
    #[map(Same)]
    fn clone_owned(&self) -> OMatrix<T, R, C> {
        Same
    }
    #[map(Same)]
    fn into_owned(self) -> OMatrix<T, R, C> {
        Same
    }
    #[map(Times<FloatRight>)]
    fn scale(&self, factor: T) -> OMatrix<T, R, C> {
        Times(FloatRight)
    }
    #[map(Over<FloatRight>)]
    fn unscale(&self, divisor: T) -> OMatrix<T, R, C> {
        Over(FloatRight)
    }
    fn add_scalar(&self, term: T) -> OMatrix<T, R, C> {
        Plus(FloatRight)
    }
    fn abs(&self) -> OMatrix<T, R, C> {
        Magnitudes
    }
    #[map(Direction)]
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
    #[map(Total)]
    fn sum(&self) -> T {
        Total
    }
    fn mean(&self) -> T {
        Sums::mean(self.len())
    }
    fn variance(&self) -> T {
        Spread { means: Sums::mean(self.len()), divisor: self.len() as f64, is_root: false }
    }
    #[map(Norm)]
    fn norm(&self) -> T {
        Norm
    }
    #[map(Norm)]
    fn magnitude(&self) -> T {
        Norm
    }
    fn lp_norm(&self, #[constant] p: i32) -> T {
        PowerNorm(p)
    }
    fn amax(&self) -> T {
        Extreme { is_largest: true, of_magnitudes: true }
    }
    fn amin(&self) -> T {
        Extreme { is_largest: false, of_magnitudes: true }
    }
    fn max(&self) -> T {
        Extreme { is_largest: true, of_magnitudes: false }
    }
    fn min(&self) -> T {
        Extreme { is_largest: false, of_magnitudes: false }
    }
    fn product(&self) -> T {
        Products::of_all(self.len())
    }
    fn try_normalize(&self, #[constant] least: T) -> Option<OMatrix<T, R, C>> {
        Direction
    }
    #[formula]
    fn cap_magnitude(&self, most: T) -> OMatrix<T, R, C> {
        geometry::scaled(
            self,
            if Dual::norm(self) > most.primal() { most / Dual::norm(self) } else { Dual::of(1.0) },
        )
    }
    fn lower_triangle(&self) -> OMatrix<T, R, C> {
        let rows = self.nrows();
        Moves(move |_, i| (i % rows >= i / rows).then_some(i))
    }
    fn upper_triangle(&self) -> OMatrix<T, R, C> {
        let rows = self.nrows();
        Moves(move |_, i| (i % rows <= i / rows).then_some(i))
    }
    #[map(Transposed<R, C>)]
    fn adjoint(&self) -> OMatrix<T, C, R>
    where
        DefaultAllocator: Allocator<C, R>,
    {
        Transposed(self.shape_generic())
    }
    fn row_mean(&self) -> RowOVector<T, C>
    where
        DefaultAllocator: Allocator<U1, C>,
    {
        Sums(Walk::new([0], [(self.ncols(), [1]), (self.nrows(), [0])]), 1.0 / self.nrows() as f64)
    }
    fn column_mean(&self) -> OVector<T, R>
    where
        DefaultAllocator: Allocator<R>,
    {
        Sums(Walk::new([0], [(self.ncols(), [0]), (self.nrows(), [1])]), 1.0 / self.ncols() as f64)
    }
    #[formula]
    fn perp<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(&self, other: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: SameNumberOfRows<R, U2>
            + SameNumberOfColumns<C, U1>
            + SameNumberOfRows<R2, U2>
            + SameNumberOfColumns<C2, U1>,
    {
        self[0] * other[1] - self[1] * other[0]
    }
    fn kronecker<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> OMatrix<T, DimProd<R, R2>, DimProd<C, C2>>
    where
        R: DimMul<R2, Output: Size>,
        C: DimMul<C2, Output: Size>,
        DefaultAllocator: Allocator<DimProd<R, R2>, DimProd<C, C2>>,
    {
        let ((rows, columns), (height, width)) = (self.shape(), rhs.shape());
        Times(Walk::new(
            [0, 0],
            [(columns, [rows as isize, 0]), (width, [0, height as isize]), (rows, [1, 0]), (height, [0, 1])],
        ))
    }
    #[map(SquaredNorm)]
    fn norm_squared(&self) -> T {
        SquaredNorm
    }
    #[map(SquaredNorm)]
    fn magnitude_squared(&self) -> T {
        SquaredNorm
    }

    #[map(Transposed<R, C>)]
    fn transpose(&self) -> OMatrix<T, C, R>
    where
        DefaultAllocator: Allocator<C, R>,
    {
        Transposed(self.shape_generic())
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
    #[map(Inner)]
    fn dot<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(&self, rhs: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        Inner
    }
    fn angle<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(&self, other: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: DimEq<R, R2> + DimEq<C, C2>,
    {
        AngleBetween
    }
    #[map(Distance)]
    fn metric_distance<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(&self, rhs: &Matrix<T, R2, C2, S2>) -> T
    where
        ShapeConstraint: SameNumberOfRows<R, R2> + SameNumberOfColumns<C, C2>,
    {
        Distance
    }
    #[map(Product<Gemm, Shapes<R, C, C2, true>>)]
    fn tr_mul<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> OMatrix<T, C, C2>
    where
        DefaultAllocator: Allocator<C, C2>,
        ShapeConstraint: SameNumberOfRows<R, R2>,
    {
        transposed_product(self.shape_generic(), rhs.shape_generic().1)
    }
}

#[rules]
impl<T: Scalar + RealField, R: Size, C: Size, S: Storage<T, R, C>> Matrix<T, R, C, S> {
    #[map(Times<Aligned>)]
    fn component_mul<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint:
            SameNumberOfRows<R, R2, Representative: Size> + SameNumberOfColumns<C, C2, Representative: Size>,
    {
        Times(Aligned)
    }
    #[map(Over<Aligned>)]
    fn component_div<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint:
            SameNumberOfRows<R, R2, Representative: Size> + SameNumberOfColumns<C, C2, Representative: Size>,
    {
        Over(Aligned)
    }
    #[map(Cross)]
    fn cross<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
        &self,
        rhs: &Matrix<T, R2, C2, S2>,
    ) -> MatrixSum<T, R, C, R2, C2>
    where
        DefaultAllocator: SameShapeAllocator<R, C, R2, C2>,
        ShapeConstraint:
            SameNumberOfRows<R, R2, Representative: Size> + SameNumberOfColumns<C, C2, Representative: Size>,
    {
        Cross
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size, S: Storage<T, D, D>> Matrix<T, D, D, S>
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
        Determinant(Some(cofactors))
    }
    fn symmetric_part(&self) -> OMatrix<T, D, D> {
        Symmetrised
    }
    #[map(Inverse<Gemm>)]
    fn try_inverse(self) -> Option<OMatrix<T, D, D>> {
        Inverse::<Gemm>(PhantomData)
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimAdd<U1, Output: Size>, S: Storage<T, D>> Vector<T, D, S>
where
    DefaultAllocator: Allocator<DimSum<D, U1>>,
{
    #[map(Same)]
    fn to_homogeneous(&self) -> OVector<T, DimSum<D, U1>> {
        Same
    }
    #[map(Ends<0>)]
    fn push(&self, element: T) -> OVector<T, DimSum<D, U1>> {
        Ends::<0>
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size, S: Storage<T, D>> Vector<T, D, S>
where
    DefaultAllocator: Allocator<D>,
{
    #[map(Interpolated)]
    fn lerp<S2: Storage<T, D>>(&self, other: &Vector<T, D, S2>, t: T) -> OVector<T, D> {
        Interpolated
    }
}

#[rules]
impl<T: Scalar + RealField, S: Storage<T, U3>> Vector<T, U3, S> {
    #[map(CrossMatrix)]
    fn cross_matrix(&self) -> OMatrix<T, U3, U3> {
        CrossMatrix
    }
}

macro_rules! swizzles {
    ($($name:ident $len:literal $at:tt;)*) => {$(
        #[rules]
        impl<T: Scalar, const D: usize, S: Storage<T, Const<D>>> Vector<T, Const<D>, S> {
            #[value(SVector::from($at.map(|i: usize| self[i])))]
            fn $name(&self) -> SVector<T, $len> { Picks(|k| $at[k]) }
        }
    )*};
}
swizzles!(xy 2 [0, 1]; xz 2 [0, 2]; yx 2 [1, 0]; yz 2 [1, 2]; xyz 3 [0, 1, 2]; yzx 3 [1, 2, 0]; zxy 3 [2, 0, 1]; zyx 3 [2, 1, 0];);
