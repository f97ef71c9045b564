//! Where the forward sweep leaves what the backward sweep needs.
//!
//! Each place that records has a stack of its own, so a push and its pop cannot disagree about the type.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::borrow::Borrow;

#[cold]
#[inline(never)]
fn unbalanced() -> ! {
    panic!("tangent: a pop has no matching push; this is a bug in the generated code")
}

/// The records of a place that may run many times.
pub struct Stack<T>(Vec<T>);

impl<T> Stack<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Stack(Vec::new())
    }

    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    /// Makes room for one record from each step of a loop, if there is that much: the loop may panic sooner.
    #[inline(always)]
    pub fn reserve_for(&mut self, steps: impl Iterator) {
        let _ = self.0.try_reserve(steps.size_hint().0);
    }

    #[inline(always)]
    pub fn push(&mut self, record: T) {
        self.0.push(record);
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> &[T] {
        &self.0
    }

    /// The last `count` records, oldest first.
    #[inline(always)]
    pub fn last(&self, count: usize) -> &[T] {
        let start = self.0.len().checked_sub(count).unwrap_or_else(|| unbalanced());
        &self.0[start..][..count]
    }

    /// Pops the last `count` records.
    #[inline(always)]
    pub fn discard(&mut self, count: usize) {
        self.0.truncate(self.0.len().checked_sub(count).unwrap_or_else(|| unbalanced()));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> T {
        self.0.pop().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn top(&mut self) -> &mut T {
        self.0.last_mut().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn assert_empty(&self) {
        debug_assert!(self.0.is_empty(), "tangent: a push has no matching pop");
    }
}

/// The record of a place that runs at most once: a [`Stack`] that needs no heap.
pub struct Once<T>(Option<T>);

impl<T> Once<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Once(None)
    }

    #[inline(always)]
    pub fn push(&mut self, record: T) {
        self.0 = Some(record);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> T {
        self.0.take().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn top(&mut self) -> &mut T {
        self.0.as_mut().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn assert_empty(&self) {
        debug_assert!(self.0.is_none(), "tangent: a push has no matching pop");
    }
}

/// A copy of borrowed data that the pullback will read, unless the caller will hand it over `again`.
#[inline(always)]
pub fn keep<T: ToOwned + ?Sized>(again: bool, data: &T) -> Option<T::Owned> {
    if again {
        return None;
    }
    crate::split::meter_bytes(size_of_val(data));
    Some(data.to_owned())
}

/// The data that was given to [`keep`].
#[inline(always)]
pub fn recall<'a, T: ToOwned + ?Sized>(again: Option<&'a T>, kept: &'a Option<T::Owned>) -> &'a T {
    match (again, kept) {
        (_, Some(kept)) => kept.borrow(),
        (Some(data), None) => data,
        (None, None) => unbalanced(),
    }
}
