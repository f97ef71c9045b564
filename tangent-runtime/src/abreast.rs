//! What a loop calls that runs four iterations abreast.

use crate::adjoint::{Accumulate, Adjoint, Seq};
use crate::kernels::LANES;
use alloc::vec::Vec;
use num_traits::Float;

/// A value for each lane.
#[inline(always)]
pub fn each_lane<T>(mut value: impl FnMut(usize) -> T) -> [T; LANES] {
    [value(0), value(1), value(2), value(3)]
}

#[inline(always)]
pub fn same_length(length: impl FnMut(usize) -> usize) -> Option<usize> {
    let [first, rest @ ..] = each_lane(length);
    (rest == [first; LANES - 1]).then_some(first)
}

#[inline(always)]
pub fn sum_lanes<T: Float>(term: impl FnMut(usize) -> T) -> T {
    let [a, b, c, d] = each_lane(term);
    (a + c) + (b + d)
}

#[inline(always)]
pub fn add_sums<T: Float>(total: &mut T, sums: &[T; LANES]) {
    *total = *total + sum_lanes(|lane| sums[lane]);
}

/// A copy of a buffer for each lane, with the copies of each element side by side.
#[inline]
pub fn interleaved<T: Copy>(buffer: &[T]) -> Vec<[T; LANES]> {
    buffer.iter().map(|&element| [element; LANES]).collect()
}

/// Leaves a buffer as the last of the iterations left its copy.
#[inline]
pub fn keep_last_lane<T: Copy>(buffer: &mut [T], lanes: &[[T; LANES]]) {
    buffer.iter_mut().zip(lanes).for_each(|(element, copies)| *element = copies[LANES - 1]);
}

/// The adjoint of an interleaved buffer.
#[inline]
pub fn zero_lanes<T: Float>(lanes: &[[T; LANES]]) -> Vec<[T; LANES]> {
    alloc::vec![[T::zero(); LANES]; lanes.len()]
}

#[inline]
pub fn add_lanes<T: Float + Adjoint>(adjoint: &mut impl Accumulate<Seq<T>>, lanes: &[[T; LANES]]) {
    adjoint.accumulate(Seq(lanes.iter().map(|copies| sum_lanes(|lane| copies[lane])).collect()));
}
