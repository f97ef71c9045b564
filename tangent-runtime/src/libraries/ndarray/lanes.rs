//! What a loop over `rows_mut` or `outer_iter_mut` calls. The adjoint of each item is a range of the array's.

use alloc::vec::Vec;
use ndarray::{ArrayViewMut, Dimension};

pub fn lanes<'a, T, D>(
    lanes: impl IntoIterator<Item = ArrayViewMut<'a, T, D>>,
) -> Vec<ArrayViewMut<'a, T, D>> {
    lanes.into_iter().collect()
}

pub fn lane_len<T, D: Dimension>(lanes: &[ArrayViewMut<'_, T, D>]) -> usize {
    lanes.first().map_or(0, |lane| lane.len())
}
