//! A sparse matrix as other crates' matrices, which have the same compressed-column form.

use super::sparse::SparseMatrix;
use crate::values::scalar::Scalar;

#[cfg(feature = "faer")]
impl<T: Scalar> From<&SparseMatrix<T>> for faer::sparse::SparseColMat<usize, T> {
    fn from(matrix: &SparseMatrix<T>) -> Self {
        let pattern = matrix.pattern();
        let (starts, rows) = (pattern.column_starts().to_vec(), pattern.row_indices().to_vec());
        let symbolic = faer::sparse::SymbolicSparseColMat::new_checked(
            pattern.rows(),
            pattern.cols(),
            starts,
            None,
            rows,
        );
        Self::new(symbolic, matrix.values().to_vec())
    }
}

#[cfg(feature = "nalgebra-sparse")]
impl<T: Scalar> From<&SparseMatrix<T>> for nalgebra_sparse::CscMatrix<T> {
    fn from(matrix: &SparseMatrix<T>) -> Self {
        let pattern = matrix.pattern();
        let (starts, rows) = (pattern.column_starts().to_vec(), pattern.row_indices().to_vec());
        Self::try_from_csc_data(pattern.rows(), pattern.cols(), starts, rows, matrix.values().to_vec())
            .expect("a pattern's rows ascend within each column")
    }
}
