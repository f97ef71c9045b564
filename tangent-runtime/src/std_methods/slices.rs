//! Methods of slices, and so of arrays and `Vec`s, that keep the length.
//!
//! An absent slot opens as an empty slice, so a rule checks before it indexes.

use super::Fixed;
use crate::__private as rt;
use crate::adjoint::{Accumulate, Adjoint, Elements, Inert, Seq, Varying, accumulate, take};
use crate::forward::rules::Out;
use crate::forward::{Source, entry, window};
use crate::support::pool::Pooled;
use crate::sweeps::locate::resolve;
use crate::sweeps::slot::{Slot, Write};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::RangeBounds;

type Read<'a, T> = Slot<'a, [<T as Varying>::Adjoint]>;
type Written<'a, T> = Slot<'a, [<T as Varying>::Adjoint], Write>;
type Split<T> = (<T as Varying>::Adjoint, Seq<<T as Varying>::Adjoint>);

/// Runs `pullback` on the adjoints of the `len` elements, unless there are none.
#[inline(always)]
pub(super) fn with_elements<A, Access>(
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

#[inline]
fn overwrite<A: Adjoint>(target: &mut [A], source: &[A]) {
    target.iter_mut().enumerate().for_each(|(at, target)| *target = entry(source, at));
}

/// The element at `index`, and those from `start` to `end`, of the first `len`.
#[inline]
fn split<A: Adjoint>(d: &[A], len: usize, index: usize, start: usize, end: usize) -> (A, Seq<A>) {
    (entry(window(d, 0, len), index), Seq::copied(window(d, start, end)))
}

tangent_macros::__linear_rules! {
    impl<T: Varying> SliceRules<T> for [T] {
        fn first(&self) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(len), 0)),
                move |d: Read<'_, T>, seed: T::Adjoint| with_elements(d, len, |d| d[0].merge(seed)),
            )
        }

        fn last(&self) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(len), len.wrapping_sub(1))),
                move |d: Read<'_, T>, seed: T::Adjoint| with_elements(d, len, |d| d[len - 1].merge(seed)),
            )
        }

        fn get(&self, index: usize) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(len), index)),
                move |d: Read<'_, T>, _: Fixed<'_>, seed: T::Adjoint| {
                    if let Some(d) = d.open_slice(len).get_mut(index) {
                        d.merge(seed);
                    }
                },
            )
        }

        fn split_first(&self) -> Option<(&T, &[T])> {
            let len = self.len();
            (
                |d: Read<'_, T>, mut y: Out<'_, Split<T>>| y.set(split(d.view(len), len, 0, 1, len)),
                move |d: Read<'_, T>, seed: Split<T>| {
                    with_elements(d, len, |d| {
                        d[0].merge(seed.0);
                        accumulate(&mut d[1..], seed.1);
                    })
                },
            )
        }

        fn split_last(&self) -> Option<(&T, &[T])> {
            let (len, last) = (self.len(), self.len().saturating_sub(1));
            (
                |d: Read<'_, T>, mut y: Out<'_, Split<T>>| y.set(split(d.view(len), len, last, 0, last)),
                move |d: Read<'_, T>, seed: Split<T>| {
                    with_elements(d, len, |d| {
                        d[last].merge(seed.0);
                        accumulate(&mut d[..last], seed.1);
                    })
                },
            )
        }

        fn fill(&mut self, element: T) where T: Clone {
            let len = self.len();
            (
                |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| d.open_slice(len).fill(new.value()),
                move |d: Written<'_, T>, d_element: Slot<'_, T::Adjoint>, _: Inert| {
                    d_element.with(|sum| d.open_slice(len).iter_mut().for_each(|d| sum.merge(take(d))))
                },
            )
        }

        fn swap(&mut self, a: usize, b: usize) {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>| with_elements(d, len, |d| d.swap(a, b)),
                move |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>, _: Inert| with_elements(d, len, |d| d.swap(a, b)),
            )
        }

        fn reverse(&mut self) {
            let len = self.len();
            (
                |d: Written<'_, T>| d.open_slice(len).reverse(),
                move |d: Written<'_, T>, _: Inert| d.open_slice(len).reverse(),
            )
        }

        fn rotate_left(&mut self, by: usize) {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>| with_elements(d, len, |d| d.rotate_left(by)),
                move |d: Written<'_, T>, _: Fixed<'_>, _: Inert| with_elements(d, len, |d| d.rotate_right(by)),
            )
        }

        fn rotate_right(&mut self, by: usize) {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>| with_elements(d, len, |d| d.rotate_right(by)),
                move |d: Written<'_, T>, _: Fixed<'_>, _: Inert| with_elements(d, len, |d| d.rotate_left(by)),
            )
        }

        fn copy_from_slice(&mut self, source: &[T]) where T: Copy {
            let len = self.len();
            (
                |d: Written<'_, T>, new: Read<'_, T>| overwrite(d.open_slice(len), new.view(len)),
                move |d: Written<'_, T>, d_source: Read<'_, T>, _: Inert| {
                    move_elements(d.open_slice(len), d_source.open_slice(len))
                },
            )
        }

        fn clone_from_slice(&mut self, source: &[T]) where T: Clone {
            let len = self.len();
            (
                |d: Written<'_, T>, new: Read<'_, T>| overwrite(d.open_slice(len), new.view(len)),
                move |d: Written<'_, T>, d_source: Read<'_, T>, _: Inert| {
                    move_elements(d.open_slice(len), d_source.open_slice(len))
                },
            )
        }

        fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, to: usize) where T: Copy {
            let len = self.len();
            let from = resolve(&source, len);
            (
                |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>| {
                    with_elements(d, len, |d| {
                        let copied = Pooled::copied(&d[from.clone()]);
                        overwrite(&mut d[to..to + from.len()], &copied);
                    })
                },
                move |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>, _: Inert| {
                    with_elements(d, len, |d| {
                        // Taken as a whole first, since the two ranges may overlap.
                        let copied = take(&mut d[to..to + from.len()]);
                        accumulate(&mut d[from], copied);
                    })
                },
            )
        }
    }

    impl<T: Varying + Clone, Row: Varying + Borrow<[T]>> ConcatRules<T, Row> for [Row] {
        fn concat(&self) -> Vec<T> where Row::Adjoint: Accumulate<Seq<T::Adjoint>> + Source<Seq<T::Adjoint>> {
            let lengths: Pooled<usize> = self.iter().map(|row| row.borrow().len()).collect();
            (
                |d: Read<'_, Row>, mut y: Out<'_, Seq<T::Adjoint>>| {
                    let mut all = Pooled::new();
                    for (&len, d_row) in lengths.iter().zip(d.view(lengths.len())) {
                        let mut part: Seq<T::Adjoint> = d_row.clone().moved();
                        all.extend(part.fit(len).iter().cloned());
                    }
                    y.set(Seq(all));
                },
                move |d: Read<'_, Row>, seed: Seq<T::Adjoint>| {
                    let mut seed = seed.into_elements();
                    for (d_row, len) in d.open_slice(lengths.len()).iter_mut().zip(lengths.iter().copied()) {
                        accumulate(d_row, seed.by_ref().take(len).collect::<Seq<_>>());
                    }
                },
            )
        }
    }
}
