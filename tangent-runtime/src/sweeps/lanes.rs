//! What a loop calls that runs four iterations in vector lanes.

use crate::adjoint::Varying;
use crate::support::pool::Pooled;
use crate::support::wide::LANES;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, IndexMut};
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

/// The copies of one element. They are aligned, since a vector that crosses a cache line or a page is slow to store.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Copies<T>([T; LANES]);

impl<T: Varying> Varying for Copies<T> {
    type Adjoint = [T::Adjoint; LANES];
}

impl<T> Deref for Copies<T> {
    type Target = [T; LANES];

    #[inline(always)]
    fn deref(&self) -> &[T; LANES] {
        &self.0
    }
}

impl<T> DerefMut for Copies<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; LANES] {
        &mut self.0
    }
}

/// A `Vec` or an array of floats.
pub trait Buffer {
    type Lanes;

    fn interleave(&self) -> Self::Lanes;
}

impl<T: Copy> Buffer for Vec<T> {
    type Lanes = Pooled<Copies<T>>;

    #[inline]
    fn interleave(&self) -> Self::Lanes {
        self.iter().map(|&element| Copies([element; LANES])).collect()
    }
}

impl<T: Copy, const N: usize> Buffer for [T; N] {
    type Lanes = [Copies<T>; N];

    #[inline(always)]
    fn interleave(&self) -> Self::Lanes {
        self.map(|element| Copies([element; LANES]))
    }
}

/// A copy of a buffer for each lane, with the copies of each element side by side.
#[inline(always)]
pub fn interleaved<B: Buffer>(buffer: &B) -> B::Lanes {
    buffer.interleave()
}

/// Leaves a buffer as the last of the iterations left its copy.
#[inline]
pub fn keep_last_lane<T: Copy>(buffer: &mut [T], lanes: &[Copies<T>]) {
    buffer.iter_mut().zip(lanes).for_each(|(element, copies)| *element = copies[LANES - 1]);
}

/// The adjoint of an interleaved buffer.
#[inline]
pub fn zero_lanes<T: Float, Lanes: Clone + AsMut<[Copies<T>]>>(lanes: &Lanes) -> Lanes {
    let mut zeros = lanes.clone();
    zeros.as_mut().fill(Copies([T::neg_zero(); LANES]));
    zeros
}

#[inline]
pub fn add_lanes<T: Float>(adjoint: &mut impl IndexMut<usize, Output = T>, lanes: &[Copies<T>]) {
    for (at, copies) in lanes.iter().enumerate().rev() {
        add_sums(&mut adjoint[at], copies);
    }
}
