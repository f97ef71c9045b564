//! Keeps the heap memory of tapes and adjoints for the thread's next derivative.
//!
//! A gradient then allocates nothing after its first call, and never waits for the system to map pages that the
//! allocator has just given back. Every block comes from the global allocator and keeps its layout, so a `Vec` or a
//! `Box` that owns one is an ordinary one.
#![allow(unsafe_code, reason = "a block serves every type of its layout, which safe Rust cannot say")]

use alloc::{boxed::Box, vec::Vec};
use core::alloc::Layout;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

/// The most bytes that a thread keeps.
#[cfg(feature = "std")]
const MAX_KEPT: usize = 1 << 28;
/// A larger block goes back to the allocator, which can grow it without a copy.
const MAX_BLOCK: usize = 1 << 26;
/// Above this many elements, spare room and spare blocks are worth some time to avoid.
const LONG: usize = 1024;

/// A free block holds the address of the next one.
type Link = Option<NonNull<u8>>;

#[inline(always)]
fn is_pooled(layout: Layout) -> bool {
    cfg!(feature = "std") && (size_of::<Link>()..=MAX_BLOCK).contains(&layout.size())
}

/// With few sizes, a block soon fits again: there are two in each doubling, and eight where the waste would matter.
#[inline(always)]
fn rounded(capacity: usize) -> usize {
    let power = capacity.checked_next_power_of_two().unwrap_or(capacity);
    let step = if capacity <= LONG { power / 4 } else { power / 16 };
    capacity.checked_next_multiple_of(step.max(1)).unwrap_or(capacity)
}

/// An empty `Vec` with room for `capacity` elements, or with none if there is not that much memory.
#[inline(always)]
pub(crate) fn vec<T>(capacity: usize) -> Vec<T> {
    // With a constant size, finding the list takes no arithmetic.
    if capacity <= small::<T>() { with_room(small::<T>(), small::<T>()) } else { large(capacity) }
}

/// The capacity of every short `Vec`.
#[inline(always)]
const fn small<T>() -> usize {
    const BYTES: usize = 128;
    if size_of::<T>() == 0 { 1 } else { (BYTES / size_of::<T>()).next_power_of_two() }
}

#[inline(never)]
fn large<T>(capacity: usize) -> Vec<T> {
    let is_long = capacity > LONG && capacity <= MAX_BLOCK;
    with_room(capacity, if is_long { nearest::<T>(capacity) } else { rounded(capacity) })
}

/// The capacity of a free block that is up to twice as large. Without one, the new block replaces one that is down to half as
/// large. So lengths that drift leave one block in each doubling, not one of each size.
fn nearest<T>(capacity: usize) -> usize {
    let free_within = |least: usize, most: usize| {
        core::iter::successors(Some(rounded(least)), |size| Some(rounded(size + 1)))
            .take_while(|&size| size <= most)
            .find_map(|size| Some((size, Layout::array::<T>(size).ok().filter(|&it| free::has(it))?)))
    };
    if let Some((roomy, _)) = free_within(capacity, 2 * capacity) {
        return roomy;
    }
    if let Some((_, outgrown)) = free_within(capacity / 2, capacity) {
        free::discard(outgrown);
    }
    rounded(capacity)
}

#[inline(always)]
fn with_room<T>(capacity: usize, roomy: usize) -> Vec<T> {
    let layout = Layout::array::<T>(roomy).ok().filter(|&layout| is_pooled(layout));
    if let Some(block) = layout.and_then(free::take) {
        // SAFETY: the block is the global allocator's, has the layout of `roomy` elements, and has no other owner.
        return unsafe { Vec::from_raw_parts(block.as_ptr().cast(), 0, roomy) };
    }
    allocated(if layout.is_some() { roomy } else { capacity })
}

#[cold]
fn allocated<T>(capacity: usize) -> Vec<T> {
    let mut new = Vec::new();
    let _ = new.try_reserve_exact(capacity);
    new
}

/// The same elements, with room for `additional` more if there is that much memory.
#[inline(always)]
pub(crate) fn grown<T>(elements: Vec<T>, additional: usize) -> Vec<T> {
    if elements.capacity() == 0 { vec(additional) } else { moved(elements, additional) }
}

#[inline(never)]
fn moved<T>(mut elements: Vec<T>, additional: usize) -> Vec<T> {
    let wanted = elements.len().saturating_add(additional).max(2 * elements.capacity());
    if wanted.saturating_mul(size_of::<T>()) > MAX_BLOCK {
        let _ = elements.try_reserve(additional);
        return elements;
    }
    let mut larger = large(wanted);
    larger.append(&mut elements);
    recycle(elements);
    larger
}

/// Drops a `Vec`, and keeps its memory.
#[inline(always)]
pub(crate) fn recycle<T>(elements: Vec<T>) {
    if elements.capacity() > 0 && size_of::<T>() > 0 {
        let (first, len, capacity) = elements.into_raw_parts();
        // SAFETY: they are the parts of a `Vec` that has allocated.
        unsafe { recycle_parts(first, len, capacity) }
    }
}

/// The parts go in registers, so that the caller's `Vec` can stay there.
///
/// # Safety
///
/// The caller gives up a `Vec` that has allocated.
#[inline(never)]
unsafe fn recycle_parts<T>(first: *mut T, len: usize, capacity: usize) {
    // SAFETY: such a `Vec` owns its elements, and a block of the global allocator with the layout of its capacity.
    unsafe {
        core::ptr::slice_from_raw_parts_mut(first, len).drop_in_place();
        let block = NonNull::new_unchecked(first.cast());
        let layout = |capacity| Layout::from_size_align_unchecked(capacity * size_of::<T>(), align_of::<T>());
        if !(capacity == small::<T>()
            && is_pooled(layout(capacity))
            && free::keep(block, layout(small::<T>())))
        {
            release(block, layout(capacity));
        }
    }
}

/// # Safety
///
/// The caller gives up a block of the global allocator that has this layout.
#[inline(never)]
unsafe fn release(block: NonNull<u8>, layout: Layout) {
    // SAFETY: both take the block over from the caller, and only one of them succeeds.
    unsafe {
        if !(is_pooled(layout) && free::keep(block, layout)) {
            alloc::alloc::dealloc(block.as_ptr(), layout);
        }
    }
}

#[inline(always)]
pub(crate) fn boxed<T>(value: T) -> Box<T> {
    let Some(block) = Some(Layout::new::<T>()).filter(|&layout| is_pooled(layout)).and_then(free::take)
    else {
        return Box::new(value);
    };
    // SAFETY: the block is the global allocator's, has the layout of `T`, and has no other owner.
    unsafe {
        block.cast().write(value);
        Box::from_raw(block.cast().as_ptr())
    }
}

/// A `Box` whose memory is kept when it is dropped.
pub struct PooledBox<T: ?Sized>(ManuallyDrop<Box<T>>);

impl<T: ?Sized> PooledBox<T> {
    #[inline(always)]
    pub fn new(value: Box<T>) -> Self {
        PooledBox(ManuallyDrop::new(value))
    }
}

impl<T: ?Sized> core::ops::Deref for PooledBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Drop for PooledBox<T> {
    #[inline]
    fn drop(&mut self) {
        let layout = Layout::for_value::<T>(&self.0);
        // SAFETY: the `Box` is not used again. Its value is dropped once, and one without a size has no block.
        unsafe {
            let value = Box::into_raw(ManuallyDrop::take(&mut self.0));
            value.drop_in_place();
            if layout.size() > 0 {
                release(NonNull::new_unchecked(value.cast()), layout);
            }
        }
    }
}

/// The thread's lists of free blocks, one for each layout.
#[cfg(feature = "std")]
mod free {
    use super::{Layout, Link, MAX_KEPT, NonNull};
    use core::cell::Cell;

    const LISTS: usize = 256;
    /// A layout's list is one of this many neighbours.
    const PROBES: usize = 8;

    struct List {
        layout: Cell<Layout>,
        first: Cell<Link>,
        /// How many blocks were asked for and have not come back. Without this bound, those from elsewhere would pile up.
        owed: Cell<usize>,
    }

    struct Pool {
        lists: [List; LISTS],
        bytes: Cell<usize>,
    }

    std::thread_local! {
        static POOL: Pool = const {
            let lists = [const { List { layout: Cell::new(Layout::new::<()>()), first: Cell::new(None), owed: Cell::new(0) } }; LISTS];
            Pool { lists, bytes: Cell::new(0) }
        };
    }

    impl Pool {
        #[inline(always)]
        fn home(layout: Layout) -> usize {
            ((layout.size() as u32).wrapping_mul(0x9e37_79b9) >> (u32::BITS - LISTS.ilog2())) as usize
        }

        fn near(&self, layout: Layout) -> impl Iterator<Item = &List> {
            (0..PROBES).map(move |step| &self.lists[(Pool::home(layout) + step) % LISTS])
        }

        #[inline(always)]
        fn list(&self, layout: Layout) -> Option<&List> {
            let home = &self.lists[Pool::home(layout)];
            if home.layout.get() == layout { Some(home) } else { self.displaced(layout) }
        }

        #[cold]
        fn displaced(&self, layout: Layout) -> Option<&List> {
            self.near(layout).find(|list| list.layout.get() == layout)
        }

        #[inline(always)]
        fn pop(&self, list: &List) -> Link {
            let block = list.first.get()?;
            // SAFETY: `keep` wrote a link at the start of the block, and nothing has had the block since.
            list.first.set(unsafe { block.cast::<Link>().read_unaligned() });
            self.bytes.set(self.bytes.get() - list.layout.get().size());
            Some(block)
        }

        #[cold]
        fn clear(&self) {
            for list in &self.lists {
                while self.discard(list).is_some() {}
            }
        }

        fn discard(&self, list: &List) -> Option<()> {
            // SAFETY: a list owns its blocks, which have its layout.
            self.pop(list).map(|block| unsafe { alloc::alloc::dealloc(block.as_ptr(), list.layout.get()) })
        }

        /// A list for a layout that has none. If its neighbours are all in use, the sizes that are out of use must go.
        #[cold]
        fn new_list(&self, layout: Layout) -> Option<&List> {
            let vacant = || {
                self.near(layout).filter(|list| list.first.get().is_none()).min_by_key(|list| list.owed.get())
            };
            let unused = self.near(layout).find(|list| list.layout.get().size() == 0);
            let list = unused.or_else(vacant).or_else(|| {
                self.clear();
                vacant()
            })?;
            list.layout.set(layout);
            list.owed.set(0);
            Some(list)
        }
    }

    impl Drop for Pool {
        fn drop(&mut self) {
            self.clear();
        }
    }

    #[inline]
    pub fn take(layout: Layout) -> Link {
        let take = |pool: &Pool| {
            let list = pool.list(layout).or_else(|| pool.new_list(layout))?;
            list.owed.set(list.owed.get().wrapping_add(1));
            pool.pop(list)
        };
        POOL.try_with(take).ok()?
    }

    pub fn has(layout: Layout) -> bool {
        POOL.try_with(|pool| pool.list(layout).is_some_and(|list| list.first.get().is_some())) == Ok(true)
    }

    /// Gives one free block back to the allocator.
    pub fn discard(layout: Layout) {
        let _ = POOL.try_with(|pool| pool.discard(pool.list(layout)?));
    }

    /// Whether it took the block.
    ///
    /// # Safety
    ///
    /// The block is the global allocator's, has this layout and room for a link, and is given up if it is taken.
    #[inline(always)]
    pub unsafe fn keep(block: NonNull<u8>, layout: Layout) -> bool {
        let keep = |pool: &Pool| {
            let list = pool.list(layout)?;
            list.owed.set(list.owed.get().checked_sub(1)?);
            if pool.bytes.get() + layout.size() > MAX_KEPT {
                pool.clear();
            }
            // SAFETY: the caller vouches for the block.
            unsafe { block.cast::<Link>().write_unaligned(list.first.replace(Some(block))) };
            pool.bytes.set(pool.bytes.get() + layout.size());
            Some(())
        };
        POOL.try_with(keep) == Ok(Some(()))
    }
}

#[cfg(not(feature = "std"))]
mod free {
    use super::{Layout, Link, NonNull};

    pub fn take(_: Layout) -> Link {
        None
    }

    pub fn has(_: Layout) -> bool {
        false
    }

    pub fn discard(_: Layout) {}

    pub unsafe fn keep(_: NonNull<u8>, _: Layout) -> bool {
        false
    }
}

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;
    use alloc::rc::Rc;

    #[test]
    fn a_block_serves_another_type_of_its_layout_and_no_other() {
        let floats = vec::<f64>(100);
        let address = floats.as_ptr().addr();
        recycle(floats);
        let (bytes, pairs) = (vec::<u8>(1024), vec::<(u64, u64)>(64));
        assert_ne!(bytes.as_ptr().addr(), address);
        assert_eq!((pairs.as_ptr().addr(), pairs.capacity()), (address, 64));
    }

    #[test]
    fn elements_survive_growth_and_are_dropped_once() {
        let counted = Rc::new(());
        let mut all = Vec::new();
        for at in 0..1000 {
            all = if all.len() == all.capacity() { grown(all, 1) } else { all };
            all.push((at, counted.clone()));
        }
        assert!(all.iter().map(|it| it.0).eq(0..1000));
        let held = counted.clone();
        let closure = PooledBox::<dyn Fn() -> usize>::new(boxed(move || Rc::strong_count(&held)));
        assert_eq!(closure(), 1002);
        recycle(all);
        drop((closure, PooledBox::new(boxed(()))));
        assert_eq!(Rc::strong_count(&counted), 1);
    }

    #[test]
    fn no_more_blocks_are_kept_than_were_asked_for() {
        recycle(vec::<u64>(512));
        (0..10).for_each(|_| recycle(Vec::<u64>::with_capacity(512)));
        let (layout, _first) = (Layout::array::<u64>(512).unwrap(), vec::<u64>(512));
        assert_eq!(free::take(layout), None);
    }

    #[test]
    fn lengths_that_drift_share_a_block() {
        (4100..8000).chain((4100..8000).rev()).for_each(|length| recycle(vec::<u64>(length)));
        let kept = (2048..=16384).filter(|&size| free::has(Layout::array::<u64>(size).unwrap()));
        assert_eq!(kept.collect::<Vec<_>>(), [8192]);
    }

    #[test]
    fn a_full_pool_starts_over() {
        let blocks: Vec<Vec<u8>> = (0..=MAX_KEPT / MAX_BLOCK).map(|_| vec(MAX_BLOCK)).collect();
        blocks.into_iter().for_each(recycle);
        let layout = Layout::array::<u8>(MAX_BLOCK).unwrap();
        let _last = vec::<u8>(MAX_BLOCK);
        assert_eq!(free::take(layout), None);
    }
}
