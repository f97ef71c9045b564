//! Sparse Jacobians and Hessians, from a few products with sums of unit vectors.

use super::missed::missed_entry;
use super::plan::Plan;
use super::trial::failed_trials;
use super::{Linear, sameness};
use crate::drivers::pattern::Pattern;
use crate::values::scalar::Scalar;
use alloc::{vec, vec::Vec};

/// A matrix in compressed-column form: a value for each entry of a [`Pattern`], and zero elsewhere.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// #[grad]
/// fn squares(x: &[f64]) -> Vec<f64> {
///     x.iter().map(|x| x * x).collect()
/// }
///
/// let diagonal = tangent::Pattern::new(3, 3, (0..3).map(|i| (i, i)));
/// let jacobian = squares::sparse_jacobian(&[1.0, 2.0, 3.0], &diagonal);
/// assert_eq!(jacobian.get(2, 2), 6.0);
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct SparseMatrix<T = f64> {
    pattern: Pattern,
    values: Vec<T>,
    directions: usize,
}

impl<T: Scalar> SparseMatrix<T> {
    /// The shape, and where each value belongs.
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// # #[grad]
    /// # fn squares(x: &[f64]) -> Vec<f64> { x.iter().map(|x| x * x).collect() }
    /// # let diagonal = tangent::Pattern::new(3, 3, (0..3).map(|i| (i, i)));
    /// let jacobian = squares::sparse_jacobian(&[1.0, 2.0, 3.0], &diagonal);
    /// assert_eq!(jacobian.pattern(), &diagonal);
    /// ```
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// The entries, in the order of [`Pattern::row_indices`].
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// # #[grad]
    /// # fn squares(x: &[f64]) -> Vec<f64> { x.iter().map(|x| x * x).collect() }
    /// # let diagonal = tangent::Pattern::new(3, 3, (0..3).map(|i| (i, i)));
    /// let jacobian = squares::sparse_jacobian(&[1.0, 2.0, 3.0], &diagonal);
    /// assert_eq!(jacobian.values(), [2.0, 4.0, 6.0]);
    /// ```
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The entry at `(row, col)`, which is 0 if the pattern does not have it.
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// # #[grad]
    /// # fn squares(x: &[f64]) -> Vec<f64> { x.iter().map(|x| x * x).collect() }
    /// # let diagonal = tangent::Pattern::new(3, 3, (0..3).map(|i| (i, i)));
    /// let jacobian = squares::sparse_jacobian(&[1.0, 2.0, 3.0], &diagonal);
    /// assert_eq!((jacobian.get(1, 1), jacobian.get(1, 2)), (4.0, 0.0));
    /// ```
    ///
    /// # Panics
    ///
    /// If the position lies outside the matrix.
    #[track_caller]
    pub fn get(&self, row: usize, col: usize) -> T {
        let (rows, cols) = (self.pattern.rows(), self.pattern.cols());
        assert!(row < rows && col < cols, "entry ({row}, {col}) is outside a {rows} by {cols} matrix");
        self.pattern.position(row, col).map_or(T::zero(), |at| self.values[at])
    }

    /// How many directions and seeds it took, where the dense matrix takes one for each column or row. Those that test
    /// the pattern do not count.
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// # #[grad]
    /// # fn squares(x: &[f64]) -> Vec<f64> { x.iter().map(|x| x * x).collect() }
    /// # let diagonal = tangent::Pattern::new(3, 3, (0..3).map(|i| (i, i)));
    /// let jacobian = squares::sparse_jacobian(&[1.0, 2.0, 3.0], &diagonal);
    /// assert_eq!(jacobian.directions(), 1);
    /// ```
    pub fn directions(&self) -> usize {
        self.directions
    }
}

#[track_caller]
pub fn sparse_jacobian<T: Scalar>(matrix: &mut Linear, pattern: &Pattern) -> SparseMatrix<T> {
    sparse(matrix, "Jacobian", pattern)
}

#[track_caller]
pub fn sparse_hessian<T: Scalar>(pattern: &Pattern, matrix: &mut Linear) -> SparseMatrix<T> {
    matrix.is_symmetric = true;
    // Half a pattern would let the other half's entries into these sums.
    for col in (0..pattern.cols()).filter(|_| pattern.rows() == pattern.cols()) {
        if let Some(row) = pattern.column(col).iter().find(|&&row| pattern.position(col, row).is_none()) {
            panic!(
                "a Hessian's pattern is symmetric, but this one has ({row}, {col}) and not ({col}, {row})"
            );
        }
    }
    sparse(matrix, "Hessian", pattern)
}

#[track_caller]
fn sparse<T: Scalar>(matrix: &mut Linear, what: &str, pattern: &Pattern) -> SparseMatrix<T> {
    let ((rows, cols), given) = (matrix.shape(), (pattern.rows(), pattern.cols()));
    assert!(
        given == (rows, cols),
        "the pattern is {} by {}, but the {what} is {rows} by {cols}",
        given.0,
        given.1
    );
    let plan = Plan::new(pattern);
    let values = entries(matrix, pattern, &plan);
    let positions = (0..cols).flat_map(|col| pattern.column(col).iter().map(move |&row| (row, col)));
    let found = positions.zip(&values).map(|((row, col), &value)| (row, col, value));
    sameness::check_values(matrix, found.clone());
    let trials = failed_trials(matrix, found.clone());
    if matrix.layout.may_draw {
        sameness::check_derivatives(matrix, &trials, found, |matrix| entries(matrix, pattern, &plan));
    }
    for trial in &trials {
        if let Some((row, col)) = missed_entry(matrix, pattern, trial) {
            panic!("the {what} has an entry at ({row}, {col}), which the pattern misses");
        }
    }
    let (values, directions) = (
        values.into_iter().map(|value| T::literal(crate::sweeps::careful::shown(value))).collect(),
        plan.columns.len() + plan.rows.len(),
    );
    SparseMatrix { pattern: pattern.clone(), values, directions }
}

fn entries(matrix: &mut Linear, pattern: &Pattern, plan: &Plan) -> Vec<f64> {
    let mut values = vec![0.0; pattern.row_indices().len()];
    let direction =
        |colour: usize, vector: &mut [f64]| plan.columns[colour].iter().for_each(|&col| vector[col] = 1.0);
    matrix.push(plan.columns.len(), &direction, &mut |colour, product| {
        for &col in &plan.columns[colour] {
            for (value, &row) in values[pattern.column_starts()[col]..].iter_mut().zip(pattern.column(col)) {
                *value = product[row];
            }
        }
    });
    // The entries of the long rows are sums so far.
    for group in &plan.rows {
        let product = matrix.pull(group);
        for (row, col) in
            group.iter().flat_map(|&row| plan.by_row.column(row).iter().map(move |&col| (row, col)))
        {
            pattern.position(row, col).into_iter().for_each(|at| values[at] = product[col]);
        }
    }
    values
}
