//! Jacobians with so few columns that one sweep carries them all. They need no driver and no plain call.

use crate::differentiable::{Differentiable, Parameter};
use crate::forward::{LANES, Row, Widen};
use crate::matrix::{Matrix, matrix};
use crate::scalar::Scalar;
use alloc::vec;

#[inline(always)]
pub fn fits_one_sweep(cols: usize) -> bool {
    cols <= LANES
}

/// It does not copy a long slice to count it.
#[inline(always)]
pub fn count_each<T: Parameter>(values: &[T]) -> usize {
    values.iter().map(|value| value.zero_gradient().scalar_count()).sum()
}

/// Gives each scalar of an argument the next lane. `cols` counts those that are taken.
#[inline(always)]
pub fn unit_lanes<G: Differentiable<Adjoint: Widen>>(
    argument: G,
    cols: &mut usize,
) -> <G::Adjoint as Widen>::Wide {
    argument.to_adjoint().widen(&mut || {
        *cols += 1;
        core::array::from_fn(|lane| f64::from(lane + 1 == *cols))
    })
}

#[inline(always)]
pub fn narrow_jacobian<T: Scalar, G: Differentiable<Adjoint: Widen>>(
    result: G,
    tangent: <G::Adjoint as Widen>::Wide,
    cols: usize,
) -> Matrix<T> {
    let rows = result.scalar_count();
    let mut entries = vec![T::zero(); rows * cols];
    narrow_jacobian_into(result, tangent, cols, &mut entries);
    matrix(rows, cols, entries)
}

#[inline(always)]
#[track_caller]
pub fn narrow_jacobian_into<T: Scalar, G: Differentiable<Adjoint: Widen>>(
    result: G,
    tangent: <G::Adjoint as Widen>::Wide,
    cols: usize,
    entries: &mut [T],
) {
    super::dense::check_buffer(entries.len(), (result.scalar_count(), cols));
    let mut start = 0;
    result.to_adjoint().narrow(tangent, &mut |row: Row| {
        entries[start..][..cols].iter_mut().zip(row).for_each(|(entry, found)| *entry = T::literal(found));
        start += cols;
    });
}
