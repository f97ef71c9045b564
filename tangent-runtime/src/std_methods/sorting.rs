//! The order that std's sorts would put elements in, found by the same comparisons.
//!
//! std picks its algorithm by the size of an element, and by whether it is `Copy` or holds a cell. The algorithm decides
//! where an unstable sort puts ties. So what is sorted here is a stand-in that std cannot tell from the element.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// A position in `WORDS` words. The empty array gives it the traits of a `T`.
type StandIn<T, const WORDS: usize> = ([u64; WORDS], [T; 0]);

/// For each position after `sort_by`, the one that its element had before.
pub(super) fn stable_order<T>(elements: &[T], compare: impl FnMut(&T, &T) -> Ordering) -> Vec<usize> {
    if const { size_of::<T>() <= 16 } {
        order::<T, 1, true>(elements, compare)
    } else {
        order::<T, 3, true>(elements, compare)
    }
}

/// The same for `sort_unstable_by`. The sizes are those at which its algorithm changes.
pub(super) fn unstable_order<T>(elements: &[T], compare: impl FnMut(&T, &T) -> Ordering) -> Vec<usize> {
    if const { size_of::<T>() <= 8 } {
        order::<T, 1, false>(elements, compare)
    } else if const { size_of::<T>() <= 16 } {
        order::<T, 2, false>(elements, compare)
    } else if const { size_of::<T>() <= 85 } {
        order::<T, 3, false>(elements, compare)
    } else if const { size_of::<T>() <= 96 } {
        order::<T, 11, false>(elements, compare)
    } else {
        order::<T, 13, false>(elements, compare)
    }
}

fn order<T, const WORDS: usize, const IS_STABLE: bool>(
    elements: &[T],
    mut compare: impl FnMut(&T, &T) -> Ordering,
) -> Vec<usize> {
    let position = |stand_in: &StandIn<T, WORDS>| stand_in.0[0] as usize;
    let mut stand_ins: Vec<StandIn<T, WORDS>> =
        (0..elements.len()).map(|at| ([at as u64; WORDS], [])).collect();
    let compare = |a: &_, b: &_| compare(&elements[position(a)], &elements[position(b)]);
    if IS_STABLE {
        stand_ins.sort_by(compare)
    } else {
        stand_ins.sort_unstable_by(compare)
    }
    stand_ins.into_iter().map(|stand_in| position(&stand_in)).collect()
}
