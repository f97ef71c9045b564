//! Eigenvectors, singular vectors, and functions of a square matrix.

use super::Gemm;
use super::factorisations::widened;
use super::nalgebra::allocator::Allocator;
use super::nalgebra::constraint::{SameNumberOfRows, ShapeConstraint};
use super::nalgebra::{
    DMatrix, DefaultAllocator, DimDiff, DimMin, DimMinimum, DimSub, Matrix, OMatrix, OVector, RealField, SVD,
    Storage, StorageMut, SymmetricEigen, U1,
};
use super::types::Size;
use crate::Scalar;
use crate::integrations::algebra::{
    Analytic, Eigenpairs, Eigenvalues, Jet, LeastSquares, MapEigenvalues, PseudoInverse, Singular, Spectral,
};
use crate::interface::{Number, rules, value};
use alloc::boxed::Box;
use core::marker::PhantomData;

mod types {
    use super::*;

    value! {
        impl[T: Scalar + RealField, D: Size] SymmetricEigen<T, D> as EigenParts, T
        where [DefaultAllocator: Allocator<D, D> + Allocator<D>]
        { eigenvectors: OMatrix<T, D, D>, eigenvalues: OVector<T, D> }
    }

    value! {
        impl[T: Scalar + RealField, R: Size + DimMin<C, Output: Size>, C: Size] SVD<T, R, C> as SingularParts, T
        where [DefaultAllocator: Allocator<DimMinimum<R, C>, C> + Allocator<R, DimMinimum<R, C>> + Allocator<DimMinimum<R, C>>]
        {
            u: Option<OMatrix<T, R, DimMinimum<R, C>>>,
            v_t: Option<OMatrix<T, DimMinimum<R, C>, C>>,
            singular_values: OVector<T, DimMinimum<R, C>>,
        }
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimSub<U1>, S: Storage<T, D, D>> Matrix<T, D, D, S>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>,
{
    fn symmetric_eigenvalues(&self) -> OVector<T, D> {
        // The same iteration gives the vectors, so they come in the same order.
        |_| Eigenvalues::<Gemm>(widened(&self.clone_owned().symmetric_eigen().eigenvectors), PhantomData)
    }
    fn symmetric_eigen(self) -> SymmetricEigen<T, D> {
        |y| Eigenpairs(Eigenvalues::<Gemm>(widened(&y.eigenvectors), PhantomData))
    }
    #[value(mapped)]
    fn map_eigenvalues<F: Fn(Jet) -> Jet + 'static>(&self, #[constant] function: F) -> OMatrix<T, D, D> {
        let parts = self.clone_owned().symmetric_eigen();
        let (vectors, values) = (widened(&parts.eigenvectors), widened(&parts.eigenvalues));
        let mapped = recomposed(parts, &function);
        Spectral::<Gemm, F> { vectors, values, function, kernel: PhantomData }
    }
}

fn recomposed<T: Scalar + RealField, D: Size + DimSub<U1>>(
    mut parts: SymmetricEigen<T, D>,
    f: &impl Fn(Jet) -> Jet,
) -> OMatrix<T, D, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>,
{
    parts.eigenvalues.apply(|value| *value = Number::of(f(Jet::of(value.primal())).primal()));
    parts.recompose()
}

impl<T: Scalar + RealField, D: Size + DimSub<U1>, S: Storage<T, D, D>> MapEigenvalues for Matrix<T, D, D, S>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>,
{
    type Output = OMatrix<T, D, D>;

    fn map_eigenvalues<F: Fn(Jet) -> Jet + 'static>(&self, f: F) -> OMatrix<T, D, D> {
        recomposed(self.clone_owned().symmetric_eigen(), &f)
    }
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimSub<U1>> SymmetricEigen<T, D>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D> + Allocator<DimDiff<D, U1>>,
{
    fn new(matrix: OMatrix<T, D, D>) -> Self {
        |y| Eigenpairs(Eigenvalues::<Gemm>(widened(&y.eigenvectors), PhantomData))
    }
}

/// The exponential, or else a power.
fn analytic(exponent: Option<u32>) -> Analytic {
    Analytic(Box::new(move |order, entries| {
        let matrix = DMatrix::<f64>::from_vec(order, order, entries);
        exponent.map_or_else(|| DMatrix::<f64>::exp(&matrix), |exponent| matrix.pow(exponent)).data.into()
    }))
}

#[rules]
impl<T: Scalar + RealField, D: Size + DimMin<D, Output = D>, S: StorageMut<T, D, D>> Matrix<T, D, D, S>
where
    DefaultAllocator: Allocator<D, D> + Allocator<D>,
{
    #[value(self.clone_owned().exp())]
    fn exp(&self) -> OMatrix<T, D, D> {
        analytic(None)
    }
    fn pow(&self, #[constant] exponent: u32) -> OMatrix<T, D, D> {
        analytic(Some(exponent))
    }
}

macro_rules! singular {
    ($($bounds:tt)*) => {
        /// The vectors come from a decomposition of its own, by the same steps as the library's.
        fn singular<T: Scalar + RealField, R: Size + DimMin<C, Output: Size + DimSub<U1>>, C: Size>(
            matrix: OMatrix<T, R, C>,
            gives: (bool, bool),
        ) -> Singular<Gemm>
        where $($bounds)*
        {
            let (shape, SVD { u, v_t, singular_values }) = (matrix.shape(), matrix.svd(true, true));
            let (u, v_t) = (widened(u.iter().flatten()), widened(v_t.iter().flatten()));
            Singular { shape, u, v_t, values: widened(&singular_values), gives, kernel: PhantomData }
        }

        #[rules]
        impl<T: Scalar + RealField, R: Size + DimMin<C, Output: Size + DimSub<U1>>, C: Size, S: Storage<T, R, C>> Matrix<T, R, C, S>
        where $($bounds)*
        {
            fn svd(self, #[constant] with_u: bool, #[constant] with_v: bool) -> SVD<T, R, C> {
                singular(self.clone_owned(), (with_u, with_v))
            }
            fn singular_values(&self) -> OVector<T, DimMinimum<R, C>> {
                singular(self.clone_owned(), (false, false))
            }
            fn pseudo_inverse(self, #[constant] cutoff: T) -> Result<OMatrix<T, C, R>, &'static str>
            where
                DefaultAllocator: Allocator<C, R>,
            {
                PseudoInverse(singular(self.clone_owned(), (true, true)), cutoff.primal())
            }
        }

        #[rules]
        impl<T: Scalar + RealField, R: Size + DimMin<C, Output: Size + DimSub<U1>>, C: Size> SVD<T, R, C>
        where $($bounds)*
        {
            fn new(matrix: OMatrix<T, R, C>, #[constant] with_u: bool, #[constant] with_v: bool) -> Self {
                singular(matrix.clone(), (with_u, with_v))
            }
            fn pseudo_inverse(self, #[constant] cutoff: T) -> Result<OMatrix<T, C, R>, &'static str>
            where
                DefaultAllocator: Allocator<C, R>,
            {
                least_squares(self.u.as_ref().map(Matrix::nrows), self.v_t.as_ref().map(Matrix::ncols), cutoff)
            }
            fn solve<R2: Size, C2: Size, S2: Storage<T, R2, C2>>(
                &self,
                b: &Matrix<T, R2, C2, S2>,
                #[constant] cutoff: T,
            ) -> Result<OMatrix<T, C, C2>, &'static str>
            where
                DefaultAllocator: Allocator<C, C2> + Allocator<DimMinimum<R, C>, C2>,
                ShapeConstraint: SameNumberOfRows<R, R2>,
            {
                least_squares(self.u.as_ref().map(Matrix::nrows), self.v_t.as_ref().map(Matrix::ncols), cutoff)
            }
        }
    };
}

singular! {
    DefaultAllocator: Allocator<R, C> + Allocator<C> + Allocator<R> + Allocator<DimDiff<DimMinimum<R, C>, U1>>
        + Allocator<DimMinimum<R, C>, C> + Allocator<R, DimMinimum<R, C>> + Allocator<DimMinimum<R, C>>,
}

/// Without either set of vectors the result is an error, and the map is never used.
fn least_squares<T: Scalar>(rows: Option<usize>, columns: Option<usize>, cutoff: T) -> LeastSquares<Gemm> {
    LeastSquares {
        shape: (rows.unwrap_or(0), columns.unwrap_or(0)),
        cutoff: cutoff.primal(),
        kernel: PhantomData,
    }
}
