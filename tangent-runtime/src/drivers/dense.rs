//! Jacobians and Hessians with every entry.

use super::Linear;
use crate::matrix::{Matrix, matrix};
use crate::scalar::Scalar;
use alloc::vec;

/// A backward sweep costs about as much as this many directions.
pub(super) const ROW_COST: usize = 2;

#[track_caller]
pub fn jacobian<T: Scalar>(linear: &mut Linear) -> Matrix<T> {
    let (rows, cols) = linear.shape();
    let mut entries = vec![T::zero(); rows * cols];
    jacobian_into(linear, &mut entries);
    matrix(rows, cols, entries)
}

#[track_caller]
pub fn hessian<T: Scalar>(linear: &mut Linear) -> Matrix<T> {
    linear.is_symmetric = true;
    jacobian(linear)
}

#[track_caller]
pub fn jacobian_into<T: Scalar>(linear: &mut Linear, entries: &mut [T]) {
    let (rows, cols) = linear.shape();
    check_buffer(entries.len(), (rows, cols));
    if ROW_COST * rows < cols {
        for (row, entries) in entries.chunks_mut(cols).enumerate() {
            entries
                .iter_mut()
                .zip(linear.pull(&[row]))
                .for_each(|(entry, &found)| *entry = T::literal(found));
        }
    } else {
        linear.push(cols, &|col, direction| direction[col] = 1.0, &mut |col, column| {
            let entries = entries.iter_mut().skip(col).step_by(cols);
            entries.zip(column).for_each(|(entry, &found)| *entry = T::literal(found));
        });
    }
}

#[inline]
#[track_caller]
pub(super) fn check_buffer(len: usize, (rows, cols): (usize, usize)) {
    assert!(len == rows * cols, "the buffer has length {len}, but the Jacobian is {rows} by {cols}");
}
