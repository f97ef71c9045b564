//! Where the forward sweep leaves what the backward sweep needs.
//!
//! Each place that records has a stack of its own, so a push and its pop cannot disagree about the type.

use crate::support::pool::Pooled;
use crate::support::ranges::Integer;
use crate::sweeps::meter::Metered;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::borrow::Borrow;

/// The most bytes that a stack reserves on a guess.
const MAX_GUESS: usize = 1 << 27;

#[cold]
#[inline(never)]
fn unbalanced() -> ! {
    panic!("tangent: a pop has no matching push; this is a bug in the generated code")
}

#[cold]
#[inline(never)]
fn out_of_memory() -> ! {
    panic!("tangent: there is no memory for the values that the backward sweep needs")
}

/// The records of a place that may run many times.
pub struct Stack<T, const GROWS: bool = true> {
    records: Pooled<T>,
    /// The steps that were last reserved for. The capacity is rounded up, so it does not tell.
    planned: usize,
}

impl<T> Stack<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Stack { records: Pooled::new(), planned: 0 }
    }
}

impl<T> Stack<T, false> {
    /// A stack that grows only by [`Stack::reserve_for`]. Its push calls nothing that returns, so a loop that
    /// pushes keeps its floats in registers.
    #[inline(always)]
    pub const fn reserved() -> Self {
        Stack { records: Pooled::new(), planned: 0 }
    }
}

impl<T, const GROWS: bool> Stack<T, GROWS> {
    /// Makes room for one record from each step of a loop, if there is that much: the loop may panic sooner.
    #[inline(always)]
    pub fn reserve_for(&mut self, steps: impl Iterator) {
        self.planned = steps.size_hint().0;
        self.records.reserve(self.planned);
    }

    /// The same for a loop over `items`, which it hands back.
    #[inline(always)]
    pub fn reserving<I: IntoIterator>(&mut self, items: I) -> I::IntoIter {
        let items = items.into_iter();
        self.planned = items.size_hint().0;
        self.records.reserve(self.planned);
        items
    }

    /// After the first step of a loop that has reserved `outer`, makes room for the other steps to record as much.
    #[inline(always)]
    pub fn keep_pace<U, const G: bool>(&mut self, outer: &Stack<U, G>) {
        if outer.records.len() == 1 && size_of::<U>() > 0 {
            let expected = self.records.len().saturating_mul(outer.planned.saturating_sub(1));
            self.records.reserve(expected.min(MAX_GUESS / size_of::<T>().max(1)));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, record: T) {
        if GROWS {
            self.records.reserve(1);
        }
        // A reservation that failed shows here, if the loop gets this far.
        if self.records.len() == self.records.capacity() {
            out_of_memory();
        }
        Vec::push(&mut self.records, record);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.records.clear();
    }

    /// Lets its address escape, so that it stays in memory.
    #[inline(always)]
    pub fn pin(&mut self) {
        core::hint::black_box(self);
    }

    #[inline(always)]
    pub(crate) fn records(&self) -> &[T] {
        &self.records
    }

    /// The last `count` records, oldest first.
    #[inline(always)]
    pub fn last(&self, count: usize) -> &[T] {
        let start = self.records.len().checked_sub(count).unwrap_or_else(|| unbalanced());
        &self.records[start..][..count]
    }

    /// Pops the last `count` records.
    #[inline(always)]
    pub fn discard(&mut self, count: usize) {
        let len = self.records.len().checked_sub(count).unwrap_or_else(|| unbalanced());
        self.records.truncate(len);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> T {
        self.records.pop().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn top(&mut self) -> &mut T {
        self.records.last_mut().unwrap_or_else(|| unbalanced())
    }

    #[inline(always)]
    pub fn assert_empty(&self) {
        debug_assert!(self.records.is_empty(), "tangent: a push has no matching pop");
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
        // There is no earlier record to drop, and a call for that would keep this one out of the registers.
        core::mem::forget(self.0.replace(record));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0 = None;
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

/// Flags of which only the last can be `false`, such as whether a loop went on: a [`Stack`] that needs no heap.
pub struct Latch(bool);

impl Latch {
    #[inline(always)]
    pub const fn empty() -> Self {
        Latch(true)
    }

    #[inline(always)]
    pub fn push(&mut self, flag: bool) {
        debug_assert!(self.0, "tangent: a loop went on after its exit");
        self.0 = flag;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> bool {
        core::mem::replace(&mut self.0, true)
    }

    #[inline(always)]
    pub fn top(&mut self) -> &mut bool {
        &mut self.0
    }

    #[inline(always)]
    pub fn keep_pace<Outer>(&mut self, _: &Outer) {}

    #[inline(always)]
    pub fn assert_empty(&self) {
        debug_assert!(self.0, "tangent: a push has no matching pop");
    }
}

const BATCH: usize = 32;

/// The records of a few iterations of a fused loop: a [`Stack`] that needs no heap.
pub struct Batch<T> {
    records: [Option<T>; BATCH],
    len: usize,
}

impl<T> Batch<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Batch { records: [const { None }; BATCH], len: 0 }
    }

    #[inline(always)]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, record: T) {
        self.records[self.len] = Some(record);
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> T {
        self.len -= 1;
        self.records[self.len].take().unwrap_or_else(|| unbalanced())
    }
}

/// Where the iterations end that one [`Batch`] can hold.
#[inline(always)]
pub fn batch_end<T: Integer>(start: T, end: T) -> T {
    start.offset(start.distance(end).min(BATCH))
}

/// A copy of borrowed data that the pullback will read, unless the caller will hand it over to `reread`.
#[inline(always)]
pub fn keep<T: ToOwned + ?Sized>(reread: bool, data: &T) -> Option<T::Owned> {
    if reread {
        return None;
    }
    crate::sweeps::meter::meter_bytes(size_of_val(data));
    Some(data.to_owned())
}

/// [`keep`] for a slice, which allocates nothing after the first call.
#[inline(always)]
pub fn keep_slice<T: Clone>(reread: bool, data: &[T]) -> Option<Pooled<T>> {
    if reread {
        return None;
    }
    crate::sweeps::meter::meter_bytes(size_of_val(data));
    Some(Pooled::copied(data))
}

impl<T> Borrow<[T]> for Pooled<T> {
    #[inline(always)]
    fn borrow(&self) -> &[T] {
        self
    }
}

/// The data that was given to [`keep`].
#[inline(always)]
pub fn recall<'a, T: ?Sized>(reread: Option<&'a T>, kept: &'a Option<impl Borrow<T>>) -> &'a T {
    match (reread, kept) {
        (_, Some(kept)) => kept.borrow(),
        (Some(data), None) => data,
        (None, None) => unbalanced(),
    }
}

impl<T, const GROWS: bool> Metered for Stack<T, GROWS> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        size_of_val(self.records())
    }
}
