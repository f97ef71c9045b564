//! Methods of `Vec` and `VecDeque` that change the length.
//!
//! A [`Seq`] is zero past the end of its value. So the pullback of what shortens a value has nothing to do
//! but put back the adjoints of elements that were handed out, and that of what lengthens it takes the new ones.

use super::method::rules;
use super::slices::move_elements;
use crate::adjoint::{Adjoint, Inert, Seq, Varying, accumulate, take};
use crate::support::slot::{Slot, Write};
use alloc::{collections::VecDeque, vec::Vec};

type Read<'a, T> = Slot<'a, Seq<<T as Varying>::Adjoint>>;
type Written<'a, T> = Slot<'a, Seq<<T as Varying>::Adjoint>, Write>;

impl<A: Adjoint> Seq<A> {
    /// The stored elements from `start` on.
    #[inline(always)]
    fn tail(&mut self, start: usize) -> &mut [A] {
        self.0.get_mut(start..).unwrap_or_default()
    }

    #[inline(always)]
    fn take_at(&mut self, index: usize) -> A {
        self.0.get_mut(index).map_or_else(A::nothing, take)
    }

    #[inline]
    fn remove(&mut self, index: usize) -> A {
        if index < self.0.len() { self.0.remove(index) } else { A::nothing() }
    }

    #[inline]
    fn insert(&mut self, index: usize, element: A) {
        self.fit(index);
        self.0.insert(index, element);
    }

    #[inline(always)]
    fn add_at(&mut self, index: Option<usize>, element: A) {
        if let Some(index) = index {
            self[index].merge(element);
        }
    }
}

rules! {
    impl<T> VecRules for Vec<T> where [T: Varying];

    fn push_sweep(&mut self, value: T) -> () { let len = self.len(); => self.push(value) }
    back(d: Written<'_, T>, d_value: Slot<'_, T::Adjoint>; _: Inert) { d.with(|d| d_value.add(d.take_at(len))) }

    fn pop_sweep(&mut self) -> Option<T> { let len = self.len(); => self.pop() }
    back(d: Written<'_, T>; seed: T::Adjoint) { d.with(|d| d.add_at(len.checked_sub(1), seed)) }

    fn clear_sweep(&mut self) -> () { => self.clear() }
    back(_: Written<'_, T>; _: Inert) {}

    fn truncate_sweep(&mut self, len: usize) -> () { => self.truncate(len) }
    back(_: Written<'_, T>, _: Slot<'_, Inert>; _: Inert) {}

    fn reserve_sweep(&mut self, additional: usize) -> () { => self.reserve(additional) }
    back(_: Written<'_, T>, _: Slot<'_, Inert>; _: Inert) {}

    fn insert_sweep(&mut self, index: usize, value: T) -> () { => self.insert(index, value) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>, d_value: Slot<'_, T::Adjoint>; _: Inert) {
        d.with(|d| d_value.add(d.remove(index)))
    }

    fn remove_sweep(&mut self, index: usize) -> T { => self.remove(index) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>; seed: T::Adjoint) { d.with(|d| d.insert(index, seed)) }

    fn swap_remove_sweep(&mut self, index: usize) -> T { let len = self.len(); => self.swap_remove(index) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>; seed: T::Adjoint) {
        d.with(|d| {
            d[len - 1] = seed;
            d.0.swap(index, len - 1);
        })
    }

    fn resize_sweep(&mut self, new_len: usize, value: T) -> () where [T: Clone] {
        let len = self.len();
        => self.resize(new_len, value)
    }
    back(d: Written<'_, T>, _: Slot<'_, Inert>, d_value: Slot<'_, T::Adjoint>; _: Inert) {
        d.with(|d| d_value.with(|d_value| d.0.drain(len.min(d.0.len())..).for_each(|d| d_value.merge(d))))
    }

    fn extend_from_slice_sweep(&mut self, source: &[T]) -> () where [T: Clone] {
        let (len, added) = (self.len(), source.len());
        => self.extend_from_slice(source)
    }
    back(d: Written<'_, T>, d_source: Slot<'_, [T::Adjoint]>; _: Inert) {
        d.with(|d| {
            move_elements(d.tail(len), d_source.open_slice(added));
            // Keeps the next call from walking over these zeros again.
            d.0.truncate(len);
        })
    }

    fn append_sweep(&mut self, other: &mut Vec<T>) -> () { let len = self.len(); => self.append(other) }
    back(d: Written<'_, T>, d_other: Written<'_, T>; _: Inert) {
        d.with(|d| d_other.add(Seq(d.0.split_off(len.min(d.0.len())))))
    }

    fn split_off_sweep(&mut self, at: usize) -> Vec<T> { let len = self.len(); => self.split_off(at) }
    back(d: Written<'_, T>, _: Slot<'_, Inert>; seed: Seq<T::Adjoint>) {
        d.with(|d| accumulate(&mut d[at..len], seed))
    }
}

rules! {
    impl<T> DequeRules for VecDeque<T> where [T: Varying];

    fn push_back_sweep(&mut self, value: T) -> () { let len = self.len(); => self.push_back(value) }
    back(d: Written<'_, T>, d_value: Slot<'_, T::Adjoint>; _: Inert) { d.with(|d| d_value.add(d.take_at(len))) }

    fn push_front_sweep(&mut self, value: T) -> () { => self.push_front(value) }
    back(d: Written<'_, T>, d_value: Slot<'_, T::Adjoint>; _: Inert) { d.with(|d| d_value.add(d.remove(0))) }

    fn pop_back_sweep(&mut self) -> Option<T> { let len = self.len(); => self.pop_back() }
    back(d: Written<'_, T>; seed: T::Adjoint) { d.with(|d| d.add_at(len.checked_sub(1), seed)) }

    fn pop_front_sweep(&mut self) -> Option<T> { let len = self.len(); => self.pop_front() }
    back(d: Written<'_, T>; seed: T::Adjoint) {
        if len > 0 {
            d.with(|d| {
                // Otherwise a queue that is pushed and popped in turn would pile up zeros.
                d.0.truncate(len - 1);
                d.insert(0, seed);
            })
        }
    }

    fn front_sweep(&self) -> Option<&T> { let len = self.len(); => self.front() }
    back(d: Read<'_, T>; seed: T::Adjoint) { d.with(|d| d.add_at((len > 0).then_some(0), seed)) }

    fn back_sweep(&self) -> Option<&T> { let len = self.len(); => self.back() }
    back(d: Read<'_, T>; seed: T::Adjoint) { d.with(|d| d.add_at(len.checked_sub(1), seed)) }

    fn get_sweep(&self, index: usize) -> Option<&T> { let len = self.len(); => self.get(index) }
    back(d: Read<'_, T>, _: Slot<'_, Inert>; seed: T::Adjoint) {
        d.with(|d| d.add_at((index < len).then_some(index), seed))
    }

    fn clear_sweep(&mut self) -> () { => self.clear() }
    back(_: Written<'_, T>; _: Inert) {}

    fn truncate_sweep(&mut self, len: usize) -> () { => self.truncate(len) }
    back(_: Written<'_, T>, _: Slot<'_, Inert>; _: Inert) {}
}
