//! Jacobians and Hessians with every entry stored.

use alloc::{format, string::String, vec::Vec};
use core::fmt;
use core::ops::Index;

/// A dense matrix in row-major order, indexed by `(row, column)`.
///
/// It prints as a table, and passes a precision such as `{:.3}` on to its entries.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// #[grad]
/// fn both(a: f64, b: f64) -> [f64; 2] {
///     [a * b, a - b]
/// }
///
/// assert_eq!(both::jacobian(3.0, 4.0).to_string(), "[4   3]\n[1  -1]");
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct Matrix<T = f64> {
    rows: usize,
    cols: usize,
    entries: Vec<T>,
}

/// `entries` are in row-major order.
#[inline]
pub fn matrix<T>(rows: usize, cols: usize, entries: Vec<T>) -> Matrix<T> {
    assert!(entries.len() == rows * cols, "tangent: {} entries for a {rows} by {cols} matrix", entries.len());
    Matrix { rows, cols, entries }
}

impl<T> Matrix<T> {
    /// From its entries, row by row. Panics if they are not `rows * cols`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// let matrix = tangent::Matrix::new(2, 3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    /// assert_eq!(matrix[(1, 0)], 4.0);
    /// ```
    pub fn new(rows: usize, cols: usize, entries: Vec<T>) -> Self {
        matrix(rows, cols, entries)
    }

    /// The number of rows.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Matrix::new(2, 3, vec![0.0; 6]).rows(), 2);
    /// ```
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::Matrix::new(2, 3, vec![0.0; 6]).cols(), 3);
    /// ```
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The entries, row by row.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// let matrix = tangent::Matrix::new(2, 3, vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    /// assert_eq!(matrix.as_slice()[..3], [1.0, 2.0, 3.0]);
    /// ```
    pub fn as_slice(&self) -> &[T] {
        &self.entries
    }

    /// The entries, row by row, as the buffer of `jacobian_into`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// let mut matrix = tangent::Matrix::new(2, 2, vec![0.0; 4]);
    /// matrix.as_mut_slice()[1] = 7.0;
    /// assert_eq!(matrix[(0, 1)], 7.0);
    /// ```
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.entries
    }
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, (row, col): (usize, usize)) -> &T {
        let Matrix { rows, cols, .. } = *self;
        assert!(row < rows && col < cols, "entry ({row}, {col}) is outside a {rows} by {cols} matrix");
        &self.entries[row * cols + col]
    }
}

impl<T: fmt::Display> fmt::Display for Matrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cell = |entry: &T| match f.precision() {
            Some(precision) => format!("{entry:.precision$}"),
            None => format!("{entry}"),
        };
        let cells: Vec<String> = self.entries.iter().map(cell).collect();
        let width = |col| cells.iter().skip(col).step_by(self.cols).map(|cell| cell.chars().count()).max();
        let widths: Vec<usize> = (0..self.cols).filter_map(width).collect();
        for row in 0..self.rows {
            f.write_str(if row == 0 { "[" } else { "\n[" })?;
            for (col, &width) in widths.iter().enumerate() {
                let gap = if col == 0 { "" } else { "  " };
                write!(f, "{gap}{:>width$}", cells[row * self.cols + col])?;
            }
            f.write_str("]")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec;

    #[test]
    fn prints_aligned_columns() {
        let matrix = matrix(2, 2, vec![1.0, -2.5, 30.0, 4.0]);
        assert_eq!(format!("{matrix}"), "[ 1  -2.5]\n[30     4]");
        assert_eq!(format!("{matrix:.1}"), "[ 1.0  -2.5]\n[30.0   4.0]");
    }

    #[test]
    #[should_panic(expected = "entry (0, 2) is outside a 2 by 2 matrix")]
    fn a_column_past_the_end_is_not_the_next_row() {
        let _ = matrix(2, 2, vec![0.0; 4])[(0, 2)];
    }
}
