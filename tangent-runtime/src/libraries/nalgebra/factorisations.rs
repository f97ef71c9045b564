//! LU and Cholesky factorisations, and symmetric eigenvalues. A factorisation has the adjoint of the matrix that it
//! factors, so a solve needs no derivative of the factors themselves.

use super::Gemm;
use super::types::{Extent, Shape};
use crate::__private as rt;
use crate::libraries::Operand;
use crate::libraries::form::operand;
use crate::libraries::maps::*;
use crate::libraries::values::varying;
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use core::marker::PhantomData;
use nalgebra::allocator::Allocator;
use nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use nalgebra::{
    Cholesky, DVector, DefaultAllocator, DimDiff, DimMin, DimSub, LU, Matrix, OMatrix, OVector, RealField,
    Storage, U1,
};
use tangent_macros::__rules as rules;

operand! {
    [T: Scalar + RealField, D: Extent + DimMin<D, Output = D>] LU<T, D, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>], D::AsRows<T, D>,
    |lu| Shape::of(lu.lu_internal().len()), {
        let mut matrix = lu.l() * lu.u();
        lu.p().inv_permute_rows(&mut matrix);
        Operand::<T>::scalars(&matrix)
    };
    [T: Scalar + RealField, D: Extent] Cholesky<T, D> where [DefaultAllocator: Allocator<D, D>], D::AsRows<T, D>,
    |cholesky| Shape::of(cholesky.l_dirty().len()), Operand::<T>::scalars(&(cholesky.l() * cholesky.l().transpose()));
}

varying! {
    [T: Scalar + RealField, D: Extent + DimMin<D, Output = D>] LU<T, D, D>
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>];
    [T: Scalar + RealField, D: Extent] Cholesky<T, D> where [DefaultAllocator: Allocator<D, D>];
}

fn widened<'a, T: Scalar>(scalars: impl IntoIterator<Item = &'a T>) -> Vec<f64> {
    scalars.into_iter().map(|&scalar| crate::libraries::Number::primal(scalar)).collect()
}

fn of_lu<T: Scalar + RealField, D: DimMin<D, Output = D>>(lu: &LU<T, D, D>) -> Factors<Gemm>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let mut rows = DVector::from_fn(lu.lu_internal().nrows(), |row, _| row);
    lu.p().permute_rows(&mut rows);
    Factors::new(widened(&lu.l()), widened(lu.lu_internal()), rows.data.into())
}

fn of_cholesky<T: Scalar + RealField, D: Extent>(cholesky: &Cholesky<T, D>) -> Factors<Gemm>
where
    DefaultAllocator: Allocator<D, D>,
{
    let lower = cholesky.l_dirty();
    Factors::new(widened(lower), widened(&lower.transpose()), (0..lower.nrows()).collect())
}

/// A Cholesky factorisation reads only the lower triangle.
fn mirrored(order: usize) -> Picks<impl Fn(usize) -> usize> {
    Picks(move |k| lower_twin(order, k))
}

#[rules(FactoringRules)]
impl<T: Scalar + RealField, D: Extent, S: Storage<T, D, D>> Matrix<T, D, D, S>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    fn lu(self) -> LU<T, D, D>
    where
        D: DimMin<D, Output = D>,
    {
        Same
    }
    fn cholesky(self) -> Option<Cholesky<T, D>> {
        mirrored(self.nrows())
    }
    fn solve_lower_triangular<R: Extent, C: Extent, S2: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S2>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        TriangularSolve::<Gemm> { is_lower: true, kernel: PhantomData }
    }
    fn solve_upper_triangular<R: Extent, C: Extent, S2: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S2>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        TriangularSolve::<Gemm> { is_lower: false, kernel: PhantomData }
    }
    fn symmetric_eigenvalues(&self) -> OVector<T, D>
    where
        D: DimSub<U1>,
        DefaultAllocator: Allocator<DimDiff<D, U1>>,
    {
        // The same iteration gives the vectors, so they come in the same order.
        |_| Eigenvalues::<Gemm>(widened(&self.clone_owned().symmetric_eigen().eigenvectors), PhantomData)
    }
}

#[rules(LuRules)]
impl<T: Scalar + RealField, D: Extent + DimMin<D, Output = D>> LU<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    fn new(matrix: OMatrix<T, D, D>) -> Self {
        Same
    }
    fn determinant(&self) -> T {
        Determinant
    }
    fn try_inverse(&self) -> Option<OMatrix<T, D, D>> {
        Inverse::<Gemm>(PhantomData)
    }
    fn solve<R: Extent, C: Extent, S: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        |_| Solve(of_lu(self))
    }
}

#[rules(CholeskyRules)]
impl<T: Scalar + RealField, D: Extent> Cholesky<T, D>
where
    DefaultAllocator: Allocator<D, D>,
{
    fn new(matrix: OMatrix<T, D, D>) -> Option<Cholesky<T, D>> {
        mirrored(matrix.nrows())
    }
    fn l(&self) -> OMatrix<T, D, D> {
        |y| CholeskyFactor::<Gemm>(y.nrows(), PhantomData)
    }
    fn unpack(self) -> OMatrix<T, D, D> {
        |y| CholeskyFactor::<Gemm>(y.nrows(), PhantomData)
    }
    fn inverse(&self) -> OMatrix<T, D, D> {
        Inverse::<Gemm>(PhantomData)
    }
    fn determinant(&self) -> T {
        Determinant
    }
    fn ln_determinant(&self) -> T {
        LogDeterminant(of_cholesky(self))
    }
    fn solve<R: Extent, C: Extent, S: Storage<T, R, C>>(&self, b: &Matrix<T, R, C, S>) -> OMatrix<T, R, C>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        Solve(of_cholesky(self))
    }
}
