//! Keeps the heap memory of tapes and adjoints for the thread's next derivative.
//!
//! A gradient then allocates nothing after its first call, and never waits for the system to map pages that the
//! allocator has just given back. Every block comes from the global allocator and keeps its layout, so a `Vec` or a
//! `Box` that owns one is an ordinary one.
//!
//! What is not inlined takes and gives the parts of a value in registers. A value whose address no call has seen can
//! then stay there.

#![allow(unsafe_code, reason = "a block serves every type of its layout, which safe Rust cannot say")]

mod boxes;
#[cfg_attr(not(feature = "std"), path = "no_lists.rs")]
mod lists;
#[cfg(all(test, feature = "std"))]
mod tests;
mod vectors;

pub use boxes::*;
use core::alloc::Layout;
use core::ptr::NonNull;
pub use vectors::Pooled;

/// A larger block goes back to the allocator, which can grow it without a copy.
const MAX_BLOCK: usize = 1 << 26;

/// A free block holds the address of the next one.
type Link = Option<NonNull<u8>>;

#[inline(always)]
fn is_pooled(layout: Layout) -> bool {
    cfg!(feature = "std") && (size_of::<Link>()..=MAX_BLOCK).contains(&layout.size())
}

/// A block of the global allocator that the caller then owns, unless there is no memory. The layout has a size.
#[inline(always)]
fn acquire(layout: Layout) -> Link {
    #[cold]
    fn allocate(layout: Layout) -> Link {
        assert!(layout.size() > 0);
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { alloc::alloc::alloc(layout) })?;
        if is_pooled(layout) {
            lists::expect(layout);
        }
        Some(block)
    }
    is_pooled(layout).then(|| lists::take(layout)).flatten().or_else(|| allocate(layout))
}

/// # Safety
///
/// The caller gives up a block of the global allocator that has this layout.
#[inline(always)]
unsafe fn release(block: NonNull<u8>, layout: Layout) {
    // SAFETY: both take the block over from the caller, and only one of them succeeds.
    unsafe {
        if !(is_pooled(layout) && lists::keep(block, layout)) {
            alloc::alloc::dealloc(block.as_ptr(), layout);
        }
    }
}
