//! `BinaryHeap`, whose adjoint has the elements in the order of the heap's own array.
//!
//! Each rule makes the comparisons that std is about to make, and notes the positions along which the elements move.

use super::reorder::{gather, scatter};
use crate::__private as rt;
use crate::adjoint::{Adjoint, Inert, Seq, Varying, take};
use crate::forward::entry;
use crate::forward::rules::Out;
use crate::sweeps::slot::{Slot, Write};
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Ordering;

/// The tuple keeps it apart from the adjoint of a `Vec`, whose order a conversion would change.
type Heaped<A> = (Seq<A>,);
type Written<'a, T> = Slot<'a, Heaped<<T as Varying>::Adjoint>, Write>;

impl<T: Varying> Varying for BinaryHeap<T> {
    type Adjoint = Heaped<T::Adjoint>;
}

/// Each position from `from` up to just below its ancestor `to`, with its parent.
fn upward(from: usize, to: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (0..(from + 1).ilog2() - (to + 1).ilog2())
        .map(move |up| (((from + 1) >> up) - 1, ((from + 1) >> (up + 1)) - 1))
}

/// Where `push` will leave an element.
fn risen<T: Ord>(heap: &[T], element: &T) -> usize {
    upward(heap.len(), 0).find(|&(_, parent)| *element <= heap[parent]).map_or(0, |(at, _)| at)
}

/// Where `pop` will leave the last element. std takes it from the root to a leaf, and then up again.
fn sunk<T: Ord>(heap: &[T]) -> usize {
    let (Some((last, heap)), mut leaf) = (heap.split_last(), 0) else { return 0 };
    while let Some(left) = heap.get(2 * leaf + 1) {
        leaf = 2 * leaf + 1 + usize::from(heap.get(2 * leaf + 2).is_some_and(|right| left <= right));
    }
    // By then each element on that path has moved up by one.
    upward(leaf, 0).find(|&(at, _)| *last <= heap[at]).map_or(0, |(at, _)| at)
}

/// An element that std can order and move, with the position that it had.
struct Tracked<'a, T>(&'a T, usize);

impl<T: Ord> Ord for Tracked<'_, T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(other.0)
    }
}

// A heap compares with the operators, which need not agree with `cmp`.
#[allow(clippy::non_canonical_partial_ord_impl)]
impl<T: Ord> PartialOrd for Tracked<'_, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(other.0)
    }
}

impl<T: Ord> PartialEq for Tracked<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Ord> Eq for Tracked<'_, T> {}

/// For each position after `extend`, the one that its element had among the old elements and then the new.
fn extended<T: Ord>(old: &[T], new: &[T]) -> Vec<usize> {
    let mut tracked = old.iter().chain(new).enumerate().map(|(at, element)| Tracked(element, at));
    // What is a heap already stays in its order.
    let mut heap: BinaryHeap<_> = tracked.by_ref().take(old.len()).collect();
    heap.extend(tracked);
    heap.into_iter().map(|it| it.1).collect()
}

/// `extend` under a name that only a heap has.
pub trait ExtendHeap<T> {
    fn extend_heap(&mut self, elements: Vec<T>);
}

impl<T: Ord> ExtendHeap<T> for BinaryHeap<T> {
    fn extend_heap(&mut self, elements: Vec<T>) {
        self.extend(elements);
    }
}

tangent_macros::__linear_rules! {
    impl<T: Varying + Ord> HeapRules<T> for BinaryHeap<T> {
        fn extend_heap(&mut self, elements: Vec<T>) {
            let (len, origins) = (self.len(), extended(self.as_slice(), &elements));
            (
                |d: Written<'_, T>, new: Slot<'_, Seq<T::Adjoint>>| {
                    d.with(|(d,)| {
                        let (d, new) = (d.fit(origins.len()), new.into_value());
                        (len..origins.len()).for_each(|at| d[at] = entry(&new.0, at - len));
                        gather(d, &origins);
                    })
                },
                move |d: Written<'_, T>, d_new: Slot<'_, Seq<T::Adjoint>>, _: Inert| {
                    d.with(|(d,)| {
                        let d = d.fit(origins.len());
                        scatter(d, &origins);
                        d_new.add(take(&mut d[len..origins.len()]));
                    })
                },
            )
        }

        fn push(&mut self, element: T) {
            let (len, end) = (self.len(), risen(self.as_slice(), &element));
            (
                |d: Written<'_, T>, new: Slot<'_, T::Adjoint>| {
                    d.with(|(d,)| {
                        let d = d.fit(len + 1);
                        d[len] = new.into_value();
                        upward(len, end).for_each(|(at, parent)| d.swap(at, parent));
                    })
                },
                move |d: Written<'_, T>, d_element: Slot<'_, T::Adjoint>, _: Inert| {
                    d.with(|(d,)| {
                        let d = d.fit(len + 1);
                        upward(len, end).rev().for_each(|(at, parent)| d.swap(at, parent));
                        d_element.add(take(&mut d[len]));
                    })
                },
            )
        }

        fn pop(&mut self) -> Option<T> {
            let (last, end) = (self.len().checked_sub(1), sunk(self.as_slice()));
            (
                |d: Written<'_, T>, mut y: Out<'_, T::Adjoint>| {
                    let Some(last) = last else { return };
                    d.with(|(d,)| {
                        let d = d.fit(last + 1);
                        d.swap(0, last);
                        y.set(take(&mut d[last]));
                        upward(end, 0).rev().for_each(|(at, parent)| d.swap(at, parent));
                    })
                },
                move |d: Written<'_, T>, seed: T::Adjoint| {
                    let Some(last) = last else { return };
                    d.with(|(d,)| {
                        let d = d.fit(last + 1);
                        upward(end, 0).for_each(|(at, parent)| d.swap(at, parent));
                        d[last] = seed;
                        d.swap(0, last);
                    })
                },
            )
        }

        fn peek(&self) -> Option<&T> {
            let is_empty = self.is_empty();
            (
                |d: Slot<'_, Heaped<T::Adjoint>>, mut y: Out<'_, T::Adjoint>| d.with(|(d,)| y.set(entry(&d.0, 0))),
                move |d: Slot<'_, Heaped<T::Adjoint>>, seed: T::Adjoint| {
                    if !is_empty {
                        d.with(|(d,)| d[0].merge(seed));
                    }
                },
            )
        }

        fn clear(&mut self) {
            (
                |d: Written<'_, T>| d.with(|(d,)| d.0.clear()),
                move |_: Written<'_, T>, _: Inert| {},
            )
        }
    }
}
