//! The thread's lists of free blocks, one for each layout.

use super::{Layout, Link, NonNull};
use core::cell::Cell;

/// The most bytes that a thread keeps.
pub const MAX_KEPT: usize = 1 << 28;
/// Blocks of words up to this size have lists whose place follows from the size alone.
const MAX_DIRECT: usize = 1024;
const WORD: usize = align_of::<f64>();
const DIRECT: usize = MAX_DIRECT / WORD + 1;
const HASHED: usize = 256;
/// The list of any other layout is one of this many neighbours.
const PROBES: usize = 8;

struct List {
    layout: Cell<Layout>,
    first: Cell<Link>,
    /// How many blocks were handed out and have not come back. Without this bound, those from elsewhere would pile up.
    owed: Cell<usize>,
}

struct Pool {
    lists: [List; DIRECT + HASHED],
    /// Of the blocks that are free or owed.
    bytes: Cell<usize>,
}

/// Empties the pool when the thread ends. The pool itself has no destructor, so reaching it takes no test.
struct Owner;

impl Drop for Owner {
    fn drop(&mut self) {
        POOL.with(Pool::clear);
    }
}

std::thread_local! {
    static POOL: Pool = const {
        let lists = [const { List { layout: Cell::new(Layout::new::<()>()), first: Cell::new(None), owed: Cell::new(0) } }; _];
        Pool { lists, bytes: Cell::new(0) }
    };
    static OWNER: Owner = const { Owner };
}

impl List {
    #[inline(always)]
    fn pop(&self) -> Link {
        let block = self.first.get()?;
        // SAFETY: `keep` wrote a link at the start of the block, and nothing has had the block since.
        self.first.set(unsafe { block.cast::<Link>().read_unaligned() });
        Some(block)
    }
}

impl Pool {
    #[inline(always)]
    fn direct(&self, layout: Layout) -> Option<&List> {
        let is_direct =
            layout.align() == WORD && layout.size() <= MAX_DIRECT && layout.size().is_multiple_of(WORD);
        is_direct.then(|| &self.lists[layout.size() / WORD])
    }

    #[inline(always)]
    fn near(&self, layout: Layout) -> impl Iterator<Item = &List> {
        let home =
            ((layout.size() as u32).wrapping_mul(0x9e37_79b9) >> (u32::BITS - HASHED.ilog2())) as usize;
        (0..PROBES).map(move |step| &self.lists[DIRECT + (home + step) % HASHED])
    }

    #[inline(always)]
    fn list(&self, layout: Layout) -> Option<&List> {
        self.direct(layout).or_else(|| self.hashed(layout))
    }

    #[inline(never)]
    fn hashed(&self, layout: Layout) -> Option<&List> {
        self.near(layout).find(|list| list.layout.get() == layout)
    }

    /// Frees the blocks, and forgets those that are owed.
    fn clear(&self) {
        for list in &self.lists {
            while self.discard(list).is_some() {}
            list.owed.set(0);
        }
        self.bytes.set(0);
    }

    fn discard(&self, list: &List) -> Option<()> {
        let (block, layout) = (list.pop()?, list.layout.get());
        self.bytes.set(self.bytes.get() - layout.size());
        // SAFETY: a list owns its blocks, which have its layout.
        unsafe { alloc::alloc::dealloc(block.as_ptr(), layout) };
        Some(())
    }

    fn vacant(&self, layout: Layout) -> Option<&List> {
        self.near(layout).find(|list| list.first.get().is_none() && list.owed.get() == 0)
    }
}

#[inline(always)]
pub fn take(layout: Layout) -> Link {
    POOL.with(
        #[inline(always)]
        |pool| {
            let list = pool.list(layout)?;
            let block = list.pop()?;
            list.owed.set(list.owed.get() + 1);
            Some(block)
        },
    )
}

/// Makes room for a new block, which is to be kept when it comes back. If there is none, the sizes that are out of use must go.
pub fn expect(layout: Layout) {
    let expect = |pool: &Pool| {
        let find = || pool.list(layout).or_else(|| pool.vacant(layout));
        if pool.bytes.get() + layout.size() > MAX_KEPT || find().is_none() {
            pool.clear();
        }
        let list = find()?;
        list.layout.set(layout);
        list.owed.set(list.owed.get() + 1);
        pool.bytes.set(pool.bytes.get() + layout.size());
        Some(())
    };
    let _ = OWNER.try_with(|_| POOL.with(expect));
}

pub fn has(layout: Layout) -> bool {
    POOL.with(|pool| pool.list(layout).is_some_and(|list| list.first.get().is_some()))
}

/// Gives one free block back to the allocator.
pub fn discard(layout: Layout) {
    POOL.with(|pool| pool.discard(pool.list(layout)?));
}

/// Whether it took the block.
///
/// # Safety
///
/// The block is the global allocator's, has this layout and room for a link, and is given up if it is taken.
#[inline(always)]
pub unsafe fn keep(block: NonNull<u8>, layout: Layout) -> bool {
    POOL.with(
        #[inline(always)]
        |pool| {
            let Some(list) = pool.list(layout).filter(|list| list.owed.get() > 0) else { return false };
            list.owed.set(list.owed.get() - 1);
            // SAFETY: the caller vouches for the block. A list that is owed one has this layout.
            unsafe { block.cast::<Link>().write_unaligned(list.first.replace(Some(block))) };
            true
        },
    )
}
