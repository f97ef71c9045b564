//! Where a sparse matrix may be other than zero.

use alloc::{sync::Arc, vec::Vec};

/// The entries of a matrix that may be other than zero, in compressed-column form.
///
/// ```
/// # use tangent_runtime as tangent;
/// let pattern = tangent::Pattern::new(2, 3, [(1, 2), (0, 0), (0, 2)]);
/// assert_eq!(pattern.column_starts(), [0, 1, 1, 3]);
/// assert_eq!(pattern.row_indices(), [0, 0, 1]);
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    entries: Arc<Entries>,
    /// Tangent has found it, or is to, and so may add to it.
    pub(crate) is_found: bool,
    /// That of the matrix that it was last used for.
    pub(crate) plan: Option<Arc<Plan>>,
}

#[derive(PartialEq, Eq, Debug)]
struct Entries {
    rows: usize,
    column_starts: Vec<usize>,
    row_indices: Vec<usize>,
}

/// Which columns share a forward sweep, and which rows a backward one.
#[derive(Default, Debug)]
pub(crate) struct Plan {
    pub columns: Vec<Vec<usize>>,
    pub rows: Vec<LongRows>,
}

#[derive(Debug)]
pub(crate) struct LongRows {
    pub rows: Vec<usize>,
    /// The column of each of their entries, and where its value stands.
    pub entries: Vec<(usize, usize)>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        self.entries == other.entries
    }
}

impl Eq for Pattern {}

impl Pattern {
    /// Asks `sparse_jacobian` or `sparse_hessian` to find the pattern.
    ///
    /// The result's own pattern can be passed to later calls. Each of them tests it, and adds any entry that is new.
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// #[grad]
    /// fn products(x: &[f64]) -> Vec<f64> {
    ///     x.windows(2).map(|pair| pair[0] * pair[1]).collect()
    /// }
    ///
    /// let first = products::sparse_jacobian(&[1.0, 0.0, 0.0], &tangent::Pattern::unknown());
    /// let second = products::sparse_jacobian(&[1.0, 2.0, 3.0], first.pattern());
    /// assert_eq!((first.values().len(), second.values().len()), (1, 4));
    /// ```
    pub fn unknown() -> Pattern {
        Pattern { is_found: true, ..Pattern::new(0, 0, []) }
    }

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
        let entries: Vec<(usize, usize)> = entries.into_iter().collect();
        let mut ends = alloc::vec![0; cols + 1];
        for &(row, col) in &entries {
            assert!(row < rows && col < cols, "entry ({row}, {col}) is outside a {rows} by {cols} pattern");
            ends[col + 1] += 1;
        }
        (0..cols).for_each(|col| ends[col + 1] += ends[col]);
        let mut by_column = alloc::vec![0; entries.len()];
        for (row, col) in entries {
            by_column[ends[col]] = row;
            ends[col] += 1;
        }
        let (mut column_starts, mut row_indices, mut start) =
            (alloc::vec![0], Vec::with_capacity(by_column.len()), 0);
        for &end in &ends[..cols] {
            let column = &mut by_column[core::mem::replace(&mut start, end)..end];
            column.sort_unstable();
            row_indices.extend(column.chunk_by(usize::eq).map(|same| same[0]));
            column_starts.push(row_indices.len());
        }
        Pattern::compressed(rows, column_starts, row_indices)
    }

    pub(crate) fn compressed(rows: usize, column_starts: Vec<usize>, row_indices: Vec<usize>) -> Pattern {
        Pattern {
            entries: Arc::new(Entries { rows, column_starts, row_indices }),
            is_found: false,
            plan: None,
        }
    }

    /// The number of rows.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).rows(), 2);
    /// ```
    #[inline]
    pub fn rows(&self) -> usize {
        self.entries.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).cols(), 3);
    /// ```
    #[inline]
    pub fn cols(&self) -> usize {
        self.entries.column_starts.len() - 1
    }

    /// Where each column starts in [`row_indices`](Self::row_indices), and then where the last one ends.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).column_starts(), [0, 1, 1, 2]);
    /// ```
    #[inline]
    pub fn column_starts(&self) -> &[usize] {
        &self.entries.column_starts
    }

    /// The row of each entry: column by column, and ascending within a column.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Pattern::new(2, 3, [(1, 0), (0, 2)]).row_indices(), [1, 0]);
    /// ```
    #[inline]
    pub fn row_indices(&self) -> &[usize] {
        &self.entries.row_indices
    }

    /// The rows of one column.
    #[inline]
    pub(crate) fn column(&self, col: usize) -> &[usize] {
        &self.entries.row_indices[self.entries.column_starts[col]..self.entries.column_starts[col + 1]]
    }

    /// Where an entry stands in [`row_indices`](Self::row_indices).
    pub(crate) fn position(&self, row: usize, col: usize) -> Option<usize> {
        self.column(col).binary_search(&row).ok().map(|at| self.entries.column_starts[col] + at)
    }

    /// The row and the column of each entry, in the order of [`row_indices`](Self::row_indices).
    pub(crate) fn positions(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        (0..self.cols()).flat_map(|col| self.column(col).iter().map(move |&row| (row, col)))
    }

    pub(crate) fn transposed(&self) -> Pattern {
        Pattern::new(self.cols(), self.rows(), self.positions().map(|(row, col)| (col, row)))
    }
}
