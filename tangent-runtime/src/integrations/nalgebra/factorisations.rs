//! LU, Cholesky and QR factorisations. A factorisation has the adjoint of the matrix that it
//! factors, so a solve needs no derivative of the factors themselves.

use super::Gemm;
use super::nalgebra::allocator::Allocator;
use super::nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use super::nalgebra::{
    Cholesky, DMatrix, DVectorViewMut, DefaultAllocator, DimMin, DimMinimum, LU, Matrix, OMatrix, QR,
    RealField, Storage,
};
use super::types::Size;
use crate::Scalar;
use crate::integrations::algebra::{
    CholeskyFactor, Factors, LogDeterminant, Orthogonal, Solve, Transposed, TriangularSolve, lower_twin,
};
use crate::integrations::extents::Shape;
use crate::integrations::inverses::{Determinant, Inverse};
use crate::interface::forms::Form;
use crate::interface::forms::Pooled;
use crate::interface::maps::*;
use crate::interface::{Number, Operand, rules, varying};
use alloc::vec::Vec;
use core::marker::PhantomData;

impl<T: Scalar + RealField, D: Size + DimMin<D, Output = D>> Operand<T> for LU<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    type Form = D::AsRows<T, D>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Shape::of(self.lu_internal().len())
    }

    #[inline]
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
        let mut matrix = self.l() * self.u();
        self.p().inv_permute_rows(&mut matrix);
        Operand::<T>::scalars(&matrix)
    }
}

varying! {
    impl[T: Scalar + RealField, D: Size + DimMin<D, Output = D>] LU<T, D, D>, T
    where [DefaultAllocator: Allocator<D, D> + Allocator<D>]
}

impl<T: Scalar + RealField, D: Size> Operand<T> for Cholesky<T, D>
where
    DefaultAllocator: Allocator<D, D>,
{
    type Form = D::AsRows<T, D>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Shape::of(self.l_dirty().len())
    }

    #[inline]
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
        Operand::<T>::scalars(&(self.l() * self.l().transpose()))
    }
}

varying! {
    impl[T: Scalar + RealField, D: Size] Cholesky<T, D>, T
    where [DefaultAllocator: Allocator<D, D>]
}

impl<T: Scalar + RealField, R: Size + DimMin<C>, C: Size> Operand<T> for QR<T, R, C>
where
    DefaultAllocator: Allocator<R, C>
        + Allocator<R>
        + Allocator<DimMinimum<R, C>>
        + Allocator<R, DimMinimum<R, C>>
        + Allocator<DimMinimum<R, C>, C>,
{
    type Form = R::AsRows<T, C>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Shape::of(self.qr_internal().len())
    }

    #[inline]
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
        Operand::<T>::scalars(&(self.q() * self.r()))
    }
}

varying! {
    impl[T: Scalar + RealField, R: Size + DimMin<C>, C: Size] QR<T, R, C>, T
    where [DefaultAllocator: Allocator<R, C> + Allocator<R> + Allocator<DimMinimum<R, C>> + Allocator<R, DimMinimum<R, C>> + Allocator<DimMinimum<R, C>, C>]
}

pub(super) fn cofactors(entries: Vec<f64>) -> Option<Pooled<f64>> {
    let lu = DMatrix::from_vec(entries.len().isqrt(), entries.len().isqrt(), entries).lu();
    let determinant = Some(lu.determinant()).filter(|it| it.is_normal())?;
    Some(widened(&(lu.try_inverse()?.transpose() * determinant)))
        .filter(|all| all.iter().all(|it| it.is_finite()))
}

pub(super) fn widened<'a, T: Scalar>(scalars: impl IntoIterator<Item = &'a T>) -> Pooled<f64> {
    scalars.into_iter().map(|&scalar| Number::primal(scalar)).collect()
}

fn of_lu<T: Scalar + RealField, D: DimMin<D, Output = D>>(lu: &LU<T, D, D>) -> Factors<Gemm>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    let order = lu.lu_internal().nrows();
    let mut rows: Pooled<usize> = (0..order).collect();
    lu.p().permute_rows(&mut DVectorViewMut::from_slice(&mut rows, order));
    let mut lower = widened(lu.lu_internal());
    lower.iter_mut().step_by(order + 1).for_each(|diagonal| *diagonal = 1.0);
    Factors::new(lower, widened(lu.lu_internal()), rows)
}

fn of_cholesky<T: Scalar + RealField, D: Size>(cholesky: &Cholesky<T, D>) -> Factors<Gemm>
where
    DefaultAllocator: Allocator<D, D>,
{
    let lower = cholesky.l_dirty();
    let by_rows = (0..lower.len()).map(|k| &lower[(k / lower.nrows(), k % lower.nrows())]);
    Factors::new(widened(lower), widened(by_rows), (0..lower.nrows()).collect())
}

/// A Cholesky factorisation reads only the lower triangle.
fn mirrored(order: usize) -> Picks<impl Fn(usize) -> usize> {
    Picks(move |k| lower_twin(order, k))
}

#[rules]
impl<T: Scalar + RealField, D: Size, S: Storage<T, D, D>> Matrix<T, D, D, S>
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
    fn solve_lower_triangular<R: Size, C: Size, S2: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S2>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        TriangularSolve::<Gemm> { is_lower: true, kernel: PhantomData }
    }
    fn solve_upper_triangular<R: Size, C: Size, S2: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S2>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        TriangularSolve::<Gemm> { is_lower: false, kernel: PhantomData }
    }
    fn tr_solve_lower_triangular<R: Size, C: Size, S2: Storage<T, R, C>>(
        &self,
        b: &Matrix<T, R, C, S2>,
    ) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        Transposed(TriangularSolve::<Gemm> { is_lower: false, kernel: PhantomData })
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimMin<D, Output = D>> LU<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    fn new(matrix: OMatrix<T, D, D>) -> Self {
        Same
    }
    fn determinant(&self) -> T {
        Determinant(Some(cofactors))
    }
    fn try_inverse(&self) -> Option<OMatrix<T, D, D>> {
        Inverse::<Gemm>(PhantomData)
    }
    fn solve<R: Size, C: Size, S: Storage<T, R, C>>(&self, b: &Matrix<T, R, C, S>) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        |_| Solve(of_lu(self))
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size> Cholesky<T, D>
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
        Determinant(Some(cofactors))
    }
    fn ln_determinant(&self) -> T {
        LogDeterminant(of_cholesky(self))
    }
    fn solve<R: Size, C: Size, S: Storage<T, R, C>>(&self, b: &Matrix<T, R, C, S>) -> OMatrix<T, R, C>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        Solve(of_cholesky(self))
    }
}

fn of_qr<T: Scalar + RealField, R: Size + DimMin<C>, C: Size>(
    qr: &QR<T, R, C>,
    gives: (bool, bool),
) -> Orthogonal<Gemm>
where
    DefaultAllocator: Allocator<R, C>
        + Allocator<R>
        + Allocator<DimMinimum<R, C>>
        + Allocator<R, DimMinimum<R, C>>
        + Allocator<DimMinimum<R, C>, C>,
{
    Orthogonal {
        shape: qr.qr_internal().shape(),
        q: widened(&qr.q()),
        r: widened(&qr.r()),
        gives,
        kernel: PhantomData,
    }
}

#[rules]
impl<T: Scalar + RealField, R: Size + DimMin<C>, C: Size, S: Storage<T, R, C>> Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C>
        + Allocator<R>
        + Allocator<DimMinimum<R, C>>
        + Allocator<R, DimMinimum<R, C>>
        + Allocator<DimMinimum<R, C>, C>,
{
    fn qr(self) -> QR<T, R, C> {
        Same
    }
}

#[rules]
impl<T: Scalar + RealField, R: Size + DimMin<C, Output: Size>, C: Size> QR<T, R, C>
where
    DefaultAllocator: Allocator<R, C>
        + Allocator<R>
        + Allocator<DimMinimum<R, C>>
        + Allocator<R, DimMinimum<R, C>>
        + Allocator<DimMinimum<R, C>, C>,
{
    fn q(&self) -> OMatrix<T, R, DimMinimum<R, C>> {
        of_qr(self, (true, false))
    }
    fn r(&self) -> OMatrix<T, DimMinimum<R, C>, C> {
        of_qr(self, (false, true))
    }
    #[value((self.q(), self.r()))]
    fn unpack(self) -> (OMatrix<T, R, DimMinimum<R, C>>, OMatrix<T, DimMinimum<R, C>, C>) {
        of_qr(&self, (true, true))
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimMin<D, Output = D>> QR<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    fn try_inverse(&self) -> Option<OMatrix<T, D, D>> {
        Inverse::<Gemm>(PhantomData)
    }
    fn solve<R: Size, C: Size, S: Storage<T, R, C>>(&self, b: &Matrix<T, R, C, S>) -> Option<OMatrix<T, R, C>>
    where
        DefaultAllocator: Allocator<R, C>,
        ShapeConstraint: SameNumberOfRows<R, D>,
    {
        |_| Solve(of_lu(&(self.q() * self.r()).lu()))
    }
}
