//! The order that std's sorts would put elements in, found by the same comparisons.
//!
//! std picks its algorithm by the size of an element, and by whether it is `Copy` or holds a cell. The algorithm decides
//! where an unstable sort puts ties. So what is sorted here is a stand-in that std cannot tell from the element.

use crate::support::pool::Pooled;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// A position in `WORDS` words. The empty array gives it the traits of a `T`.
type StandIn<T, const WORDS: usize> = ([u64; WORDS], [T; 0]);

/// For each position after `sort_by`, the one that its element had before.
pub(super) fn stable_order<T>(elements: &[T], compare: impl FnMut(&T, &T) -> Ordering) -> Pooled<usize> {
    if const { size_of::<T>() <= 16 } {
        order::<T, 1, true>(elements, compare)
    } else {
        order::<T, 3, true>(elements, compare)
    }
}

/// The same for `sort_unstable_by`. The sizes are those at which its algorithm changes.
pub(super) fn unstable_order<T>(elements: &[T], compare: impl FnMut(&T, &T) -> Ordering) -> Pooled<usize> {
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

/// The swaps that do what `select_nth_unstable_by` does.
pub fn selection_swaps<T>(
    elements: &[T],
    nth: usize,
    compare: impl FnMut(&T, &T) -> Ordering,
) -> Vec<(usize, usize)> {
    let origins = if const { size_of::<T>() <= 96 } {
        selected::<T, 1>(elements, nth, compare)
    } else {
        selected::<T, 13>(elements, nth, compare)
    };
    let mut swaps = Vec::new();
    permute(&origins, |a, b| swaps.push((a, b)));
    swaps
}

fn stand_ins<T, const WORDS: usize>(elements: &[T]) -> Pooled<StandIn<T, WORDS>> {
    (0..elements.len()).map(|at| ([at as u64; WORDS], [])).collect()
}

fn position<T, const WORDS: usize>(stand_in: &StandIn<T, WORDS>) -> usize {
    stand_in.0[0] as usize
}

fn order<T, const WORDS: usize, const IS_STABLE: bool>(
    elements: &[T],
    mut compare: impl FnMut(&T, &T) -> Ordering,
) -> Pooled<usize> {
    let mut stand_ins = stand_ins::<T, WORDS>(elements);
    let compare = |a: &_, b: &_| compare(&elements[position(a)], &elements[position(b)]);
    if IS_STABLE {
        stand_ins.sort_by(compare)
    } else {
        stand_ins.sort_unstable_by(compare)
    }
    stand_ins.iter().map(position).collect()
}

fn selected<T, const WORDS: usize>(
    elements: &[T],
    nth: usize,
    mut compare: impl FnMut(&T, &T) -> Ordering,
) -> Pooled<usize> {
    let mut stand_ins = stand_ins::<T, WORDS>(elements);
    stand_ins.select_nth_unstable_by(nth, |a, b| compare(&elements[position(a)], &elements[position(b)]));
    stand_ins.iter().map(position).collect()
}

/// Makes the swaps that move the element at `origins[i]` to `i`.
pub(super) fn permute(origins: &[usize], mut swap: impl FnMut(usize, usize)) {
    let mut pending = Pooled::copied(origins);
    for start in 0..pending.len() {
        let mut at = start;
        while pending[at] != start {
            let next = core::mem::replace(&mut pending[at], at);
            if next == at {
                break;
            }
            swap(at, next);
            at = next;
        }
        pending[at] = at;
    }
}
