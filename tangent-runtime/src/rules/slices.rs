//! Methods of slices, and so of arrays and `Vec`s, that keep the length.
//!
//! An absent slot opens as an empty slice, so a pullback checks before it indexes.

use super::method::rules;
use crate::adjoint::{Accumulate, Adjoint, Inert, Seq, Varying, accumulate, take};
use crate::support::locate::resolve;
use crate::support::slot::{Slot, Write};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::RangeBounds;

type Read<'a, T> = Slot<'a, [<T as Varying>::Adjoint]>;
type Written<'a, T> = Slot<'a, [<T as Varying>::Adjoint], Write>;

/// Runs `pullback` on the adjoints of the `len` elements, unless there are none.
#[inline(always)]
pub(crate) fn with_elements<A, Access>(
    slot: Slot<'_, [A], Access>,
    len: usize,
    pullback: impl FnOnce(&mut [A]),
) {
    let elements = slot.open_slice(len);
    if !elements.is_empty() {
        pullback(elements);
    }
}

/// Moves the adjoints of an overwritten slice to the slice that was copied into it.
#[inline]
pub(super) fn move_elements<A: Adjoint>(from: &mut [A], to: &mut [A]) {
    let mut to = to.iter_mut();
    for derivative in from.iter_mut().map(take) {
        if let Some(target) = to.next() {
            target.merge(derivative);
        }
    }
}

rules! {
    impl<T> SliceRules for [T] where [T: Varying];

    fn first_sweep(&self) -> Option<&T> { let len = self.len(); => self.first() }
    back(d: Read<'_, T>; seed: T::Adjoint) { with_elements(d, len, |d| d[0].merge(seed)) }

    fn last_sweep(&self) -> Option<&T> { let len = self.len(); => self.last() }
    back(d: Read<'_, T>; seed: T::Adjoint) { with_elements(d, len, |d| d[len - 1].merge(seed)) }

    fn get_sweep(&self, index: usize) -> Option<&T> { let len = self.len(); => self.get(index) }
    back(d: Read<'_, T>, _: Slot<'_, Inert>; seed: T::Adjoint) {
        if let Some(d) = d.open_slice(len).get_mut(index) {
            d.merge(seed);
        }
    }

    fn split_first_sweep(&self) -> Option<(&T, &[T])> { let len = self.len(); => self.split_first() }
    back(d: Read<'_, T>; seed: (T::Adjoint, Seq<T::Adjoint>)) {
        with_elements(d, len, |d| {
            d[0].merge(seed.0);
            accumulate(&mut d[1..], seed.1);
        })
    }

    fn split_last_sweep(&self) -> Option<(&T, &[T])> { let len = self.len(); => self.split_last() }
    back(d: Read<'_, T>; seed: (T::Adjoint, Seq<T::Adjoint>)) {
        with_elements(d, len, |d| {
            d[len - 1].merge(seed.0);
            accumulate(&mut d[..len - 1], seed.1);
        })
    }

    fn fill_sweep(&mut self, value: T) -> () where [T: Clone] { let len = self.len(); => self.fill(value) }
    back(d: Written<'_, T>, d_value: Slot<'_, T::Adjoint>; _: Inert) {
        d_value.with(|d_value| d.open_slice(len).iter_mut().for_each(|d| d_value.merge(take(d))))
    }

    fn swap_sweep(&mut self, a: usize, b: usize) -> () { let len = self.len(); => self.swap(a, b) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>, _: Slot<'_, Inert>; _: Inert) {
        with_elements(d, len, |d| d.swap(a, b))
    }

    fn reverse_sweep(&mut self) -> () { let len = self.len(); => self.reverse() }
    back(d: Written<'_, T>; _: Inert) { d.open_slice(len).reverse() }

    fn rotate_left_sweep(&mut self, by: usize) -> () { let len = self.len(); => self.rotate_left(by) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>; _: Inert) { with_elements(d, len, |d| d.rotate_right(by)) }

    fn rotate_right_sweep(&mut self, by: usize) -> () { let len = self.len(); => self.rotate_right(by) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>; _: Inert) { with_elements(d, len, |d| d.rotate_left(by)) }

    fn copy_from_slice_sweep(&mut self, source: &[T]) -> () where [T: Copy] {
        let len = self.len();
        => self.copy_from_slice(source)
    }
    back(d: Written<'_, T>, d_source: Read<'_, T>; _: Inert) {
        move_elements(d.open_slice(len), d_source.open_slice(len))
    }

    fn clone_from_slice_sweep(&mut self, source: &[T]) -> () where [T: Clone] {
        let len = self.len();
        => self.clone_from_slice(source)
    }
    back(d: Written<'_, T>, d_source: Read<'_, T>; _: Inert) {
        move_elements(d.open_slice(len), d_source.open_slice(len))
    }

    fn copy_within_sweep<R>(&mut self, source: R, to: usize) -> () where [T: Copy, R: RangeBounds<usize>] {
        let len = self.len();
        let from = resolve(&source, len);
        => self.copy_within(source, to)
    }
    back(d: Written<'_, T>, _: Slot<'_, Inert>, _: Slot<'_, Inert>; _: Inert) {
        with_elements(d, len, |d| {
            // Taken as a whole first, since the two ranges may overlap.
            let copied = take(&mut d[to..to + from.len()]);
            accumulate(&mut d[from], copied);
        })
    }
}

rules! {
    impl<T, Row> ConcatRules for [Row] where [T: Varying + Clone, Row: Varying + Borrow<[T]>];

    fn concat_sweep(&self) -> Vec<T> where [Row::Adjoint: Accumulate<Seq<T::Adjoint>>] {
        let lengths = self.iter().map(|row| row.borrow().len()).collect::<Vec<_>>();
        => self.concat()
    }
    back(d: Read<'_, Row>; seed: Seq<T::Adjoint>) {
        let mut seed = seed.0.into_iter();
        for (d_row, len) in d.open_slice(lengths.len()).iter_mut().zip(lengths) {
            accumulate(d_row, Seq(seed.by_ref().take(len).collect()));
        }
    }
}
