//! Where a sparse matrix may be other than zero.

use alloc::vec::Vec;

/// The entries of a matrix that may be other than zero, in compressed-column form.
///
/// ```
/// # use tangent_runtime as tangent;
/// let pattern = tangent::Pattern::new(2, 3, [(1, 2), (0, 0), (0, 2)]);
/// assert_eq!(pattern.column_starts(), [0, 1, 1, 3]);
/// assert_eq!(pattern.row_indices(), [0, 0, 1]);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Pattern {
    rows: usize,
    column_starts: Vec<usize>,
    row_indices: Vec<usize>,
}

impl Pattern {
    /// A pattern from `(row, column)` pairs, in any order. A repeated pair counts once.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// let repeated = tangent::Pattern::new(2, 2, [(1, 1), (0, 0), (1, 1)]);
    /// assert_eq!(repeated, tangent::Pattern::new(2, 2, (0..2).map(|i| (i, i))));
    /// ```
    ///
    /// # Panics
    ///
    /// If a pair lies outside the matrix.
    #[track_caller]
    pub fn new(rows: usize, cols: usize, entries: impl IntoIterator<Item = (usize, usize)>) -> Pattern {
        let mut entries: Vec<(usize, usize)> = entries.into_iter().collect();
        entries.sort_unstable_by_key(|&(row, col)| (col, row));
        entries.dedup();
        let mut column_starts = alloc::vec![0; cols + 1];
        for &(row, col) in &entries {
            assert!(row < rows && col < cols, "entry ({row}, {col}) is outside a {rows} by {cols} pattern");
            column_starts[col + 1] += 1;
        }
        for col in 0..cols {
            column_starts[col + 1] += column_starts[col];
        }
        Pattern { rows, column_starts, row_indices: entries.iter().map(|&(row, _)| row).collect() }
    }

    /// The number of rows.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).rows(), 2);
    /// ```
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).cols(), 3);
    /// ```
    pub fn cols(&self) -> usize {
        self.column_starts.len() - 1
    }

    /// Where each column starts in [`row_indices`](Self::row_indices), and then where the last one ends.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).column_starts(), [0, 1, 1, 2]);
    /// ```
    pub fn column_starts(&self) -> &[usize] {
        &self.column_starts
    }

    /// The row of each entry: column by column, and ascending within a column.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).row_indices(), [1, 0]);
    /// ```
    pub fn row_indices(&self) -> &[usize] {
        &self.row_indices
    }

    /// The rows of one column.
    pub(crate) fn column(&self, col: usize) -> &[usize] {
        &self.row_indices[self.column_starts[col]..self.column_starts[col + 1]]
    }

    /// Where an entry stands in [`row_indices`](Self::row_indices).
    pub(crate) fn position(&self, row: usize, col: usize) -> Option<usize> {
        self.column(col).binary_search(&row).ok().map(|at| self.column_starts[col] + at)
    }

    pub(crate) fn transposed(&self) -> Pattern {
        let entries = (0..self.cols()).flat_map(|col| self.column(col).iter().map(move |&row| (col, row)));
        Pattern::new(self.cols(), self.rows, entries)
    }
}
