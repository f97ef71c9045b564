//! What a `#[checkpoint]` loop runs on: copies of its variables, when to take them, and the check of a replay.

mod digest;
mod rehearsal;
mod saved;
mod schedule;
mod trail;

pub use crate::{__digest as digest, __save as save};
pub use digest::*;
pub use rehearsal::*;
pub use saved::*;
pub use schedule::*;
pub use trail::*;

use crate::sweeps::stack::Stack;

/// After the first step of a segment, makes room for the steps that are `left`. Doubling could waste half.
#[inline]
pub fn foresee<T, const GROWS: bool>(stack: &mut Stack<T, GROWS>, left: usize) {
    stack.reserve_for(0..stack.records().len().saturating_mul(left));
}
