//! Sparse Jacobians and Hessians, from a few products with sums of unit vectors.

use super::missed::missed_entry;
use super::trial::{Entry, Probe, Trial, failed_trials};
use super::{Linear, diagonals, residues, sameness};
use crate::drivers::pattern::Pattern;
use crate::values::scalar::Scalar;
use alloc::{vec, vec::Vec};
use core::iter::{Copied, Zip};
use core::slice::Iter;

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
    if !pattern.is_found
        && pattern.rows() == pattern.cols()
        && let Some((row, col)) = unmirrored(pattern)
    {
        panic!("a Hessian's pattern is symmetric, but this one has ({row}, {col}) and not ({col}, {row})");
    }
    sparse(matrix, "Hessian", pattern)
}

fn unmirrored(pattern: &Pattern) -> Option<(usize, usize)> {
    pattern.positions().find(|&(row, col)| pattern.position(col, row).is_none())
}

/// A matrix, and the trials that it has failed.
struct Attempt {
    pattern: Pattern,
    values: Vec<f64>,
    trials: Vec<Trial>,
}

#[track_caller]
fn sparse<T: Scalar>(matrix: &mut Linear, what: &str, given: &Pattern) -> SparseMatrix<T> {
    let ((rows, cols), shape) = (matrix.shape(), (given.rows(), given.cols()));
    keep_pages(rows + cols);
    let mut attempt = if given.is_found && shape == (0, 0) {
        Attempt::found(matrix)
    } else {
        assert!(
            shape == (rows, cols),
            "the pattern is {} by {}, but the {what} is {rows} by {cols}",
            shape.0,
            shape.1
        );
        Attempt::with(matrix, given.clone())
    };
    while let Some((row, col)) = attempt.missed(matrix) {
        assert!(given.is_found, "the {what} has an entry at ({row}, {col}), which the pattern misses");
        let found = Attempt::found(matrix).pattern;
        let all = joined(matrix, attempt.pattern.positions().chain(found.positions()).chain([(row, col)]));
        attempt = Attempt::with(matrix, all);
    }
    let Attempt { mut pattern, values, .. } = attempt;
    let plan = pattern.planned();
    pattern.is_found = given.is_found;
    let values = values.into_iter().map(|value| T::literal(crate::sweeps::careful::shown(value))).collect();
    SparseMatrix { pattern, values, directions: plan.columns.len() + plan.rows.len() }
}

/// glibc hands free memory back to the system once it exceeds twice the largest block freed so far. A sweep of several
/// directions frees many small blocks, and paging them in again took half of each call. So this frees one block of their
/// total size, whose pages are never touched.
fn keep_pages(scalars: usize) {
    const MOST_BYTES: usize = 31 << 20;
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        let bytes = scalars.saturating_mul(3 * crate::forward::DIRECTIONS * size_of::<f64>()).min(MOST_BYTES);
        drop(core::hint::black_box(Vec::<u8>::with_capacity(bytes)));
    }
}

/// A Hessian's also gets their mirror images.
fn joined(matrix: &Linear, entries: impl Iterator<Item = (usize, usize)> + Clone) -> Pattern {
    let mirrored = matrix.is_symmetric.then(|| entries.clone().map(|(row, col)| (col, row)));
    Pattern::new(matrix.shape().0, matrix.shape().1, entries.chain(mirrored.into_iter().flatten()))
}

impl Attempt {
    #[track_caller]
    fn with(matrix: &mut Linear, mut pattern: Pattern) -> Attempt {
        let (values, probe) = values(matrix, &mut pattern);
        Attempt::tested(matrix, pattern, values, probe)
    }

    #[track_caller]
    fn tested(matrix: &mut Linear, pattern: Pattern, values: Vec<f64>, probe: Probe) -> Attempt {
        let trials = failed_trials(matrix, probe, columns(&pattern, &values));
        Attempt { pattern, values, trials }
    }

    /// With the entries that are not 0 at this point.
    #[track_caller]
    fn found(matrix: &mut Linear) -> Attempt {
        let (pattern, guessed, probe) = diagonals::guess(matrix);
        let guess = Attempt::tested(matrix, pattern, guessed, probe);
        if guess.trials.is_empty() && !(matrix.is_symmetric && unmirrored(&guess.pattern).is_some()) {
            return guess;
        }
        let mut is_suspect = vec![false; matrix.shape().0];
        guess.trials.iter().flat_map(|it| &it.suspects).for_each(|&row| is_suspect[row] = true);
        let suspects: Vec<usize> = (0..is_suspect.len()).filter(|&row| is_suspect[row]).collect();
        let searched = residues::candidates(matrix, &suspects);
        let kept = guess.pattern.positions().filter(|&(row, _)| !is_suspect[row]);
        let mut candidates = joined(matrix, kept.chain(searched.iter().copied()));
        let (values, _) = values(matrix, &mut candidates);
        let nonzero = entries(&candidates, &values).filter(|it| it.2 != 0.0).map(|(row, col, _)| (row, col));
        Attempt::with(matrix, joined(matrix, nonzero))
    }

    /// An entry that the pattern lacks. Panics if the function runs differently each time.
    #[track_caller]
    fn missed(&self, matrix: &mut Linear) -> Option<(usize, usize)> {
        let Attempt { pattern, trials, .. } = self;
        sameness::check_values(matrix, entries(pattern, &self.values));
        if matrix.layout.may_draw {
            let again = |matrix: &mut Linear| values(matrix, &mut pattern.clone()).0;
            sameness::check_derivatives(matrix, trials, entries(pattern, &self.values), again);
        }
        trials.iter().find_map(|trial| missed_entry(matrix, pattern, trial))
    }
}

type Column<'a> = Zip<Copied<Iter<'a, usize>>, Copied<Iter<'a, f64>>>;

fn columns<'a>(pattern: &'a Pattern, values: &'a [f64]) -> impl Fn(usize) -> Column<'a> + Clone {
    let (starts, rows) = (pattern.column_starts(), pattern.row_indices());
    move |col| {
        rows[starts[col]..starts[col + 1]]
            .iter()
            .copied()
            .zip(values[starts[col]..starts[col + 1]].iter().copied())
    }
}

fn entries<'a>(pattern: &'a Pattern, values: &'a [f64]) -> impl Iterator<Item = Entry> + Clone {
    let column = columns(pattern, values);
    (0..pattern.cols()).flat_map(move |col| column(col).map(move |(row, value)| (row, col, value)))
}

#[track_caller]
fn values(matrix: &mut Linear, pattern: &mut Pattern) -> (Vec<f64>, Probe) {
    let plan = pattern.planned();
    let (starts, rows) = (pattern.column_starts(), pattern.row_indices());
    let mut values = vec![0.0; rows.len()];
    let direction =
        |colour: usize, vector: &mut [f64]| plan.columns[colour].iter().for_each(|&col| vector[col] = 1.0);
    let probe = Probe::after(matrix, plan.columns.len(), &direction, &mut |colour, product| {
        for column in plan.columns[colour].iter().map(|&col| starts[col]..starts[col + 1]) {
            values[column.clone()]
                .iter_mut()
                .zip(&rows[column])
                .for_each(|(value, &row)| *value = product[row]);
        }
    });
    // The entries of the long rows are sums so far.
    for group in &plan.rows {
        let product = matrix.pull(&group.rows);
        group.entries.iter().for_each(|&(col, at)| values[at] = product[col]);
    }
    (values, probe)
}
