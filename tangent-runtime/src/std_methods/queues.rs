//! Methods of `VecDeque`. As for a `Vec`, an adjoint is zero past the end of its value.

use super::Fixed;
use crate::__private as rt;
use crate::adjoint::{Adjoint, Inert, Queue, Varying};
use crate::forward::rules::Out;
use crate::forward::{entry, window};
use crate::sweeps::slot::{Slot, Write};
use alloc::collections::VecDeque;

type Read<'a, T> = Slot<'a, Queue<<T as Varying>::Adjoint>>;
type Written<'a, T> = Slot<'a, Queue<<T as Varying>::Adjoint>, Write>;

#[inline(always)]
fn element<A: Adjoint>(d: Slot<'_, Queue<A>>, len: usize, index: usize, mut y: Out<'_, A>) {
    d.with(|d| y.set(entry(window(d.as_ref(), 0, len), index)));
}

#[inline(always)]
fn add_at<A: Adjoint, Access>(d: Slot<'_, Queue<A>, Access>, len: usize, index: usize, seed: A) {
    if index < len {
        d.with(|d| d[index].merge(seed));
    }
}

tangent_macros::__linear_rules! {
    impl<T: Varying> DequeRules<T> for VecDeque<T> {
        fn push_back(&mut self, element: T) {
            let len = self.len();
            (
                |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| d.with(|d| d[len] = new.into_value()),
                move |d: Written<'_, T>, d_element: Slot<'_, T::Adjoint>, _: Inert| d.with(|d| d_element.add(d.take_at(len))),
            )
        }

        fn push_front(&mut self, element: T) {
            (
                |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| d.with(|d| d.push_front(new.into_value())),
                move |d: Written<'_, T>, d_element: Slot<'_, T::Adjoint>, _: Inert| d.with(|d| d_element.add(d.pop_front())),
            )
        }

        fn pop_back(&mut self) -> Option<T> {
            let len = self.len();
            (
                |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| {
                    if len > 0 {
                        d.with(|d| y.set(d.take_at(len - 1)));
                    }
                },
                move |d: Written<'_, T>, seed: T::Adjoint| add_at(d, len, len.wrapping_sub(1), seed),
            )
        }

        fn pop_front(&mut self) -> Option<T> {
            let len = self.len();
            (
                |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| {
                    if len > 0 {
                        d.with(|d| y.set(d.pop_front()));
                    }
                },
                move |d: Written<'_, T>, seed: T::Adjoint| {
                    if len > 0 {
                        d.with(|d| {
                            // Otherwise a queue that is pushed and popped in turn would pile up zeros.
                            d.truncate(len - 1);
                            d.push_front(seed);
                        })
                    }
                },
            )
        }

        fn front(&self) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, y: Out<'_, T::Adjoint>| element(d, len, 0, y),
                move |d: Read<'_, T>, seed: T::Adjoint| add_at(d, len, 0, seed),
            )
        }

        fn back(&self) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, y: Out<'_, T::Adjoint>| element(d, len, len.wrapping_sub(1), y),
                move |d: Read<'_, T>, seed: T::Adjoint| add_at(d, len, len.wrapping_sub(1), seed),
            )
        }

        fn get(&self, index: usize) -> Option<&T> {
            let len = self.len();
            (
                |d: Read<'_, T>, _: Fixed<'_>, y: Out<'_, T::Adjoint>| element(d, len, index, y),
                move |d: Read<'_, T>, _: Fixed<'_>, seed: T::Adjoint| add_at(d, len, index, seed),
            )
        }

        fn clear(&mut self) {
            (
                |d: Written<'_, T>| d.with(|d| d.truncate(0)),
                move |_: Written<'_, T>, _: Inert| {},
            )
        }

        fn truncate(&mut self, len: usize) {
            (
                |d: Written<'_, T>, _: Fixed<'_>| d.with(|d| d.truncate(len)),
                move |_: Written<'_, T>, _: Fixed<'_>, _: Inert| {},
            )
        }
    }
}
