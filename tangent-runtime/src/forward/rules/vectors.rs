//! Methods of `Vec` and `VecDeque` that change the length.

use super::{Fixed, Out};
use crate::__private as rt;
use crate::adjoint::{Adjoint, Seq, Varying};
use crate::forward::{entry, window};
use crate::rules::*;
use crate::support::slot::{Slot, Write};
use alloc::{collections::VecDeque, vec::Vec};

type Read<'a, T> = Slot<'a, Seq<<T as Varying>::Adjoint>>;
type Written<'a, T> = Slot<'a, Seq<<T as Varying>::Adjoint>, Write>;

/// Runs `change` on exactly one tangent for each of the `len` elements that the value had.
#[inline(always)]
fn exactly<A: Adjoint>(d: Slot<'_, Seq<A>, Write>, len: usize, change: impl FnOnce(&mut Vec<A>)) {
    d.with(|d| {
        d.0.resize_with(len, A::nothing);
        change(&mut d.0);
    });
}

#[inline(always)]
fn element<A: Adjoint>(d: Slot<'_, Seq<A>>, len: usize, index: usize, mut y: Out<'_, A>) {
    d.with(|d| y.set(entry(window(&d.0, 0, len), index)));
}

tangent_macros::__linear_rules! {
    impl<T: Varying> VecTangents<T> for Vec<T> {
        fn push(&mut self, element: T) {
            let len = self.len();
            |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.push(new.value()))
        }

        fn pop(&mut self) -> Option<T> {
            let len = self.len();
            |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| exactly(d, len, |d| y.set(d.pop().unwrap_or_else(rt::nothing)))
        }

        fn clear(&mut self) {
            |d: Written<'_, T>| d.with(|d| d.0.clear())
        }

        fn truncate(&mut self, len: usize) {
            |d: Written<'_, T>, _: Fixed<'_>| d.with(|d| d.0.truncate(len))
        }

        fn reserve(&mut self, additional: usize) {
            |_: Written<'_, T>, _: Fixed<'_>| {}
        }

        fn insert(&mut self, index: usize, element: T) {
            let len = self.len();
            |d: Written<'_, T>, _: Fixed<'_>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.insert(index, new.value()))
        }

        fn remove(&mut self, index: usize) -> T {
            let len = self.len();
            |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| exactly(d, len, |d| y.set(d.remove(index)))
        }

        fn swap_remove(&mut self, index: usize) -> T {
            let len = self.len();
            |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| exactly(d, len, |d| y.set(d.swap_remove(index)))
        }

        fn resize(&mut self, new_len: usize, element: T) where T: Clone {
            let len = self.len();
            |d: Written<'_, T>, _: Fixed<'_>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.resize(new_len, new.value()))
        }

        fn extend_from_slice(&mut self, source: &[T]) where T: Clone {
            let len = self.len();
            |d: Written<'_, T>, new: Slot<'_, [T::Adjoint]>| exactly(d, len, |d| d.extend_from_slice(new.view(source.len())))
        }

        fn append(&mut self, other: &mut Vec<T>) {
            let len = self.len();
            |d: Written<'_, T>, mut new: Written<'_, T>| exactly(d, len, |d| d.extend(new.taken().0))
        }

        fn split_off(&mut self, at: usize) -> Vec<T> {
            let len = self.len();
            |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, Seq<T::Adjoint>>| exactly(d, len, |d| y.set(Seq(d.split_off(at))))
        }
    }

    impl<T: Varying> DequeTangents<T> for VecDeque<T> {
        fn push_back(&mut self, element: T) {
            let len = self.len();
            |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.push(new.value()))
        }

        fn push_front(&mut self, element: T) {
            let len = self.len();
            |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.insert(0, new.value()))
        }

        fn pop_back(&mut self) -> Option<T> {
            let len = self.len();
            |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| exactly(d, len, |d| y.set(d.pop().unwrap_or_else(rt::nothing)))
        }

        fn pop_front(&mut self) -> Option<T> {
            let len = self.len();
            |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| {
                if len > 0 {
                    exactly(d, len, |d| y.set(d.remove(0)));
                }
            }
        }

        fn front(&self) -> Option<&T> {
            |d: Read<'_, T>, y: Out<'_, T::Adjoint>| element(d, self.len(), 0, y)
        }

        fn back(&self) -> Option<&T> {
            |d: Read<'_, T>, y: Out<'_, T::Adjoint>| element(d, self.len(), self.len().wrapping_sub(1), y)
        }

        fn get(&self, index: usize) -> Option<&T> {
            |d: Read<'_, T>, _: Fixed<'_>, y: Out<'_, T::Adjoint>| element(d, self.len(), index, y)
        }

        fn clear(&mut self) {
            |d: Written<'_, T>| d.with(|d| d.0.clear())
        }

        fn truncate(&mut self, len: usize) {
            |d: Written<'_, T>, _: Fixed<'_>| d.with(|d| d.0.truncate(len))
        }
    }
}
