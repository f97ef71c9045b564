//! Methods of `Vec` that change the length.
//!
//! An adjoint is zero past the end of its value. So the pullback of what shortens a value has nothing to do but put back
//! the adjoints of elements that were handed out, and that of what lengthens it takes the new ones.

use super::Fixed;
use super::slices::move_elements;
use crate::__private as rt;
use crate::adjoint::{Adjoint, Inert, Seq, Varying, accumulate, take};
use crate::forward::rules::Out;
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Slot, Write};
use alloc::vec::Vec;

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
        self.0.reserve(1);
        self.0.insert(index, element);
    }

    #[inline(always)]
    fn add_at(&mut self, index: Option<usize>, element: A) {
        if let Some(index) = index {
            self[index].merge(element);
        }
    }
}

/// Runs `change` on exactly one tangent for each of the `len` elements that the value had.
#[inline(always)]
fn exactly<A: Adjoint>(d: Slot<'_, Seq<A>, Write>, len: usize, change: impl FnOnce(&mut Pooled<A>)) {
    d.with(|d| {
        d.0.truncate(len);
        d.0.pad(len, A::nothing);
        change(&mut d.0);
    });
}

tangent_macros::__linear_rules! {
    impl<T: Varying> VecRules<T> for Vec<T> {
        fn push(&mut self, element: T) {
            let len = self.len();
            (
                |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| exactly(d, len, |d| d.push(new.into_value())),
                move |d: Written<'_, T>, d_element: Slot<'_, T::Adjoint>, _: Inert| d.with(|d| d_element.add(d.take_at(len))),
            )
        }

        fn pop(&mut self) -> Option<T> {
            let len = self.len();
            (
                |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| {
                    exactly(d, len, |d| y.set(d.pop().unwrap_or_else(rt::nothing)))
                },
                move |d: Written<'_, T>, seed: T::Adjoint| d.with(|d| d.add_at(len.checked_sub(1), seed)),
            )
        }

        fn clear(&mut self) {
            (
                |d: Written<'_, T>| d.with(|d| d.0.clear()),
                move |_: Written<'_, T>, _: Inert| {},
            )
        }

        fn truncate(&mut self, len: usize) {
            (
                |d: Written<'_, T>, _: Fixed<'_>| d.with(|d| d.0.truncate(len)),
                move |_: Written<'_, T>, _: Fixed<'_>, _: Inert| {},
            )
        }

        fn reserve(&mut self, additional: usize) {
            (
                |_: Written<'_, T>, _: Fixed<'_>| {},
                move |_: Written<'_, T>, _: Fixed<'_>, _: Inert| {},
            )
        }

        fn insert(&mut self, index: usize, element: T) {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, new: Slot<'_, T::Adjoint>| {
                    exactly(d, len, |d| d.insert(index, new.into_value()))
                },
                move |d: Written<'_, T>, _: Fixed<'_>, d_element: Slot<'_, T::Adjoint>, _: Inert| {
                    d.with(|d| d_element.add(d.remove(index)))
                },
            )
        }

        fn remove(&mut self, index: usize) -> T {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| {
                    exactly(d, len, |d| y.set(d.remove(index)))
                },
                move |d: Written<'_, T>, _: Fixed<'_>, seed: T::Adjoint| d.with(|d| d.insert(index, seed)),
            )
        }

        fn swap_remove(&mut self, index: usize) -> T {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, T::Adjoint>| {
                    exactly(d, len, |d| y.set(d.swap_remove(index)))
                },
                move |d: Written<'_, T>, _: Fixed<'_>, seed: T::Adjoint| {
                    d.with(|d| {
                        d[len - 1] = seed;
                        d.0.swap(index, len - 1);
                    })
                },
            )
        }

        fn resize(&mut self, new_len: usize, element: T) where T: Clone {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, new: Slot<'_, T::Adjoint>| {
                    exactly(d, len, |d| d.resize(new_len, new.into_value()))
                },
                move |d: Written<'_, T>, _: Fixed<'_>, d_element: Slot<'_, T::Adjoint>, _: Inert| {
                    d.with(|d| d_element.with(|sum| d.tail(len).iter_mut().for_each(|d| sum.merge(take(d)))))
                },
            )
        }

        fn extend_from_slice(&mut self, source: &[T]) where T: Clone {
            let (len, added) = (self.len(), source.len());
            (
                |d: Written<'_, T>, new: Slot<'_, [T::Adjoint]>| {
                    exactly(d, len, |d| d.extend_from_slice(new.view(added)))
                },
                move |d: Written<'_, T>, d_source: Slot<'_, [T::Adjoint]>, _: Inert| {
                    d.with(|d| {
                        move_elements(d.tail(len), d_source.open_slice(added));
                        // Keeps the next call from walking over these zeros again.
                        d.0.truncate(len);
                    })
                },
            )
        }

        fn append(&mut self, other: &mut Vec<T>) {
            let len = self.len();
            (
                |d: Written<'_, T>, mut new: Written<'_, T>| exactly(d, len, |d| d.append(&mut new.taken().0)),
                move |d: Written<'_, T>, d_other: Written<'_, T>, _: Inert| {
                    d.with(|d| d_other.add(take(d.tail(len))))
                },
            )
        }

        fn split_off(&mut self, at: usize) -> Vec<T> {
            let len = self.len();
            (
                |d: Written<'_, T>, _: Fixed<'_>, mut y: Out<'_, Seq<T::Adjoint>>| {
                    exactly(d, len, |d| y.set(d.drain(at..).collect()))
                },
                move |d: Written<'_, T>, _: Fixed<'_>, seed: Seq<T::Adjoint>| d.with(|d| accumulate(&mut d[at..len], seed)),
            )
        }
    }
}
