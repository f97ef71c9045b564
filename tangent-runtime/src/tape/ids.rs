//! Gives each recording a run of ids that no other recording has had or will have, on any thread.
//!
//! A `Var`'s id is its recording's first id plus its node's place. One comparison then both checks the place
//! and proves that the `Var` belongs. Numbering the recordings in 32 bits instead would wrap within minutes.

use alloc::vec::Vec;
use core::cell::RefCell;
use std::sync::{Mutex, PoisonError};

/// The id of every constant. The block that holds it is never handed out.
pub const CONSTANT: u64 = 0;
pub const MAX_NODES: u64 = 1 << 32;
/// A thread draws on a block for as long as the largest recording would still fit.
const BLOCK: u64 = 2 * MAX_NODES;

static LAST_BLOCK: Mutex<u64> = Mutex::new(0);

std::thread_local! {
    /// The first unused id of each block that this thread holds and no running recording draws on.
    static UNUSED: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The first of `MAX_NODES` unused ids.
pub fn reserve() -> u64 {
    UNUSED.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
        let mut last = LAST_BLOCK.lock().unwrap_or_else(PoisonError::into_inner);
        *last = last.checked_add(BLOCK).expect("two billion threads have recorded, and the ids are used up");
        *last
    })
}

/// Gives back all but the first `used` ids of a reservation.
pub fn release(first: u64, used: u64) {
    if first % BLOCK + used < BLOCK - MAX_NODES {
        UNUSED.with_borrow_mut(|unused| unused.push(first + used));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_drawn_on_until_a_full_recording_would_overrun_it() {
        let first = reserve();
        release(first, 10);
        assert_eq!(reserve(), first + 10);
        release(first + 10, MAX_NODES - 10);
        assert!(reserve() >= first + BLOCK);
    }
}
