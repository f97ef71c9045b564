//! A global allocator that counts.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// The bytes in use, and the most that have been.
    static HEAP: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

fn note(change: isize) {
    let (used, peak) = HEAP.get();
    HEAP.set((used + change, peak.max(used + change)));
}

// SAFETY: every call is passed on to `System` as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The most bytes that `run` holds at once. It gets a thread of its own, which has kept no memory from earlier calls.
pub fn peak<T>(run: impl FnOnce() -> T + Send) -> f64 {
    std::thread::scope(|scope| scope.spawn(|| added(run)).join().unwrap())
}

/// The most bytes that `run` holds at once, beyond those that this thread has already.
pub fn added<T>(run: impl FnOnce() -> T) -> f64 {
    HEAP.set((0, 0));
    std::hint::black_box(run());
    HEAP.get().1 as f64
}
