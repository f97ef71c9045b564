//! Methods of slices, and so of arrays and `Vec`s, that keep the length.

use super::{Fixed, Out};
use crate::__private as rt;
use crate::adjoint::{Accumulate, Adjoint, Seq, Varying};
use crate::forward::{Source, entry, window};
use crate::rules::*;
use crate::support::locate::resolve;
use crate::support::slot::{Slot, Write};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::ops::RangeBounds;

type Read<'a, T> = Slot<'a, [<T as Varying>::Adjoint]>;
type Written<'a, T> = Slot<'a, [<T as Varying>::Adjoint], Write>;
type Split<T> = (<T as Varying>::Adjoint, Seq<<T as Varying>::Adjoint>);

#[inline]
fn overwrite<A: Adjoint>(target: &mut [A], source: &[A]) {
    target.iter_mut().enumerate().for_each(|(at, target)| *target = entry(source, at));
}

/// The element at `index`, and those from `start` to `end`, of the first `len`.
#[inline]
fn split<A: Adjoint>(d: &[A], len: usize, index: usize, start: usize, end: usize) -> (A, Seq<A>) {
    (entry(window(d, 0, len), index), Seq(window(d, start, end).to_vec()))
}

tangent_macros::__linear_rules! {
    impl<T: Varying> SliceTangents<T> for [T] {
        fn first(&self) -> Option<&T> {
            |d: Read<'_, T>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(self.len()), 0))
        }

        fn last(&self) -> Option<&T> {
            |d: Read<'_, T>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(self.len()), self.len().wrapping_sub(1)))
        }

        fn get(&self, index: usize) -> Option<&T> {
            |d: Read<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| y.set(entry(d.view(self.len()), index))
        }

        fn split_first(&self) -> Option<(&T, &[T])> {
            let len = self.len();
            |d: Read<'_, T>, mut y: Out<'_, Split<T>>| y.set(split(d.view(len), len, 0, 1, len))
        }

        fn split_last(&self) -> Option<(&T, &[T])> {
            let (len, last) = (self.len(), self.len().saturating_sub(1));
            |d: Read<'_, T>, mut y: Out<'_, Split<T>>| y.set(split(d.view(len), len, last, 0, last))
        }

        fn fill(&mut self, element: T) where T: Clone {
            |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| d.open_slice(self.len()).fill(new.value())
        }

        fn swap(&mut self, a: usize, b: usize) {
            |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>| with_elements(d, self.len(), |d| d.swap(a, b))
        }

        fn reverse(&mut self) {
            |d: Written<'_, T>| d.open_slice(self.len()).reverse()
        }

        fn rotate_left(&mut self, by: usize) {
            |d: Written<'_, T>, _: Fixed<'_>| with_elements(d, self.len(), |d| d.rotate_left(by))
        }

        fn rotate_right(&mut self, by: usize) {
            |d: Written<'_, T>, _: Fixed<'_>| with_elements(d, self.len(), |d| d.rotate_right(by))
        }

        fn copy_from_slice(&mut self, source: &[T]) where T: Copy {
            |d: Written<'_, T>, new: Read<'_, T>| overwrite(d.open_slice(self.len()), new.view(self.len()))
        }

        fn clone_from_slice(&mut self, source: &[T]) where T: Clone {
            |d: Written<'_, T>, new: Read<'_, T>| overwrite(d.open_slice(self.len()), new.view(self.len()))
        }

        fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, to: usize) where T: Copy {
            let from = resolve(&source, self.len());
            |d: Written<'_, T>, _: Fixed<'_>, _: Fixed<'_>| {
                with_elements(d, self.len(), |d| {
                    let copied = d[from.clone()].to_vec();
                    overwrite(&mut d[to..to + from.len()], &copied);
                })
            }
        }
    }

    impl<T: Varying + Clone, Row: Varying + Borrow<[T]>> ConcatTangents<T, Row> for [Row] {
        fn concat(&self) -> Vec<T> where Row::Adjoint: Accumulate<Seq<T::Adjoint>> + Source<Seq<T::Adjoint>> {
            |d: Read<'_, Row>, mut y: Out<'_, Seq<T::Adjoint>>| {
                let mut all = Vec::new();
                for (row, d_row) in self.iter().zip(d.view(self.len())) {
                    let mut part: Seq<T::Adjoint> = d_row.clone().moved();
                    all.extend_from_slice(part.fit(row.borrow().len()));
                }
                y.set(Seq(all));
            }
        }
    }
}
