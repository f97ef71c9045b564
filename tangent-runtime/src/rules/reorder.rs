//! Sorting and filtering by a closure. The closure only decides where elements go, so it is constant.
//!
//! The pullbacks are boxed: an `impl` type would capture the closure's type, and so all that it borrows.

use super::slices::with_elements;
use super::sorting::{stable_order, unstable_order};
use crate::adjoint::{Adjoint, Inert, Seq, Varying, take};
use crate::support::slot::{Again, Constant, Slot, Write};
use alloc::{boxed::Box, vec::Vec};
use core::cmp::Ordering;

pub type Reorder<A> = Box<dyn FnOnce(Again<'_>, Again<'_>, Slot<'_, A, Write>, Slot<'_, Constant>, Inert)>;

pub trait SortRules<T: Varying> {
    fn sort_by_sweep(
        &mut self,
        again: [bool; 2],
        compare: impl FnMut(&T, &T) -> Ordering,
    ) -> ((), Reorder<[T::Adjoint]>);

    fn sort_unstable_by_sweep(
        &mut self,
        again: [bool; 2],
        compare: impl FnMut(&T, &T) -> Ordering,
    ) -> ((), Reorder<[T::Adjoint]>);

    fn sort_by_key_sweep<K: Ord>(
        &mut self,
        again: [bool; 2],
        mut key: impl FnMut(&T) -> K,
    ) -> ((), Reorder<[T::Adjoint]>) {
        self.sort_by_sweep(again, |a, b| key(a).cmp(&key(b)))
    }

    fn sort_unstable_by_key_sweep<K: Ord>(
        &mut self,
        again: [bool; 2],
        mut key: impl FnMut(&T) -> K,
    ) -> ((), Reorder<[T::Adjoint]>) {
        self.sort_unstable_by_sweep(again, |a, b| key(a).cmp(&key(b)))
    }
}

impl<T: Varying> SortRules<T> for [T] {
    fn sort_by_sweep(
        &mut self,
        _: [bool; 2],
        compare: impl FnMut(&T, &T) -> Ordering,
    ) -> ((), Reorder<[T::Adjoint]>) {
        let origins = stable_order(self, compare);
        ((), permute(self, origins))
    }

    fn sort_unstable_by_sweep(
        &mut self,
        _: [bool; 2],
        compare: impl FnMut(&T, &T) -> Ordering,
    ) -> ((), Reorder<[T::Adjoint]>) {
        let origins = unstable_order(self, compare);
        ((), permute(self, origins))
    }
}

fn permute<T, A: Adjoint>(elements: &mut [T], origins: Vec<usize>) -> Reorder<[A]> {
    permute_elements(elements, &origins);
    Box::new(move |_, _, d, _, _| with_elements(d, origins.len(), |d| scatter(d, &origins)))
}

/// Moves the element at `origins[i]` to `i`.
pub(crate) fn permute_elements<T>(elements: &mut [T], origins: &[usize]) {
    let mut pending = origins.to_vec();
    for start in 0..pending.len() {
        let mut at = start;
        while pending[at] != start {
            let next = core::mem::replace(&mut pending[at], at);
            if next == at {
                break;
            }
            elements.swap(at, next);
            at = next;
        }
        pending[at] = at;
    }
}

/// Sends each adjoint back to where its element came from.
pub(crate) fn scatter<A: Adjoint>(d: &mut [A], origins: &[usize]) {
    let moved = take(&mut d[..origins.len()]);
    for (derivative, &origin) in moved.0.into_iter().zip(origins) {
        d[origin] = derivative;
    }
}

pub trait RetainRule<T: Varying> {
    fn retain_sweep(
        &mut self,
        again: [bool; 2],
        keep: impl FnMut(&T) -> bool,
    ) -> ((), Reorder<Seq<T::Adjoint>>);
}

impl<T: Varying> RetainRule<T> for Vec<T> {
    fn retain_sweep(&mut self, _: [bool; 2], keep: impl FnMut(&T) -> bool) -> ((), Reorder<Seq<T::Adjoint>>) {
        let len = self.len();
        ((), restore(retain_elements(self, keep), len))
    }
}

/// Like `retain`, and gives the positions that the remaining elements had.
pub(crate) fn retain_elements<T>(elements: &mut Vec<T>, mut keep: impl FnMut(&T) -> bool) -> Vec<usize> {
    let (mut origins, mut len) = (Vec::new(), 0);
    elements.retain(|element| {
        let is_kept = keep(element);
        origins.extend(is_kept.then_some(len));
        len += 1;
        is_kept
    });
    origins
}

fn restore<A: Adjoint>(origins: Vec<usize>, len: usize) -> Reorder<Seq<A>> {
    Box::new(move |_, _, d, _, _| d.with(|d| scatter(d.fit(len), &origins)))
}
