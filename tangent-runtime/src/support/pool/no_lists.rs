//! Without threads of its own there is no place for a pool.

use super::{Layout, Link, NonNull};

pub fn take(_: Layout) -> Link {
    None
}

pub fn expect(_: Layout) {}

pub fn has(_: Layout) -> bool {
    false
}

pub fn discard(_: Layout) {}

pub unsafe fn keep(_: NonNull<u8>, _: Layout) -> bool {
    false
}
