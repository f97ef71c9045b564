//! The list that this thread's arithmetic is appended to.
//!
//! `Float` makes numbers out of nothing (`T::zero()`), and foreign code may ask for `'static`, so a `Var`
//! cannot borrow its tape. Instead a [`Scope`] lends the tape's list to the thread.

use super::ids;
use super::node::Node;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::mem::{self, ManuallyDrop};

pub struct Recorder {
    first_id: u64,
    nodes: Vec<Node>,
}

std::thread_local! {
    /// Outside a scope it owns no memory. Having no destructor spares every operation a check that it has not
    /// run.
    static ACTIVE: ManuallyDrop<RefCell<Recorder>> =
        const { ManuallyDrop::new(RefCell::new(Recorder { first_id: ids::CONSTANT, nodes: Vec::new() })) };
}

#[inline(always)]
pub fn with<R>(action: impl FnOnce(&mut Recorder) -> R) -> R {
    ACTIVE.with(|active| action(&mut active.borrow_mut()))
}

/// Appends the node that `make` builds from the places of these ids, and returns its id.
///
/// The usual path calls nothing and cannot panic. That keeps it small enough for `LocalKey::with` to be
/// inlined; otherwise every operand would go through the stack.
#[inline(always)]
pub fn push<const N: usize>(ids: [u64; N], make: impl Fn([u32; N]) -> Node + Copy) -> u64 {
    let pushed = ACTIVE.try_with(move |active| {
        let active = &mut *active.try_borrow_mut().ok()?;
        let (len, places) = (active.nodes.len(), ids.map(|id| id.wrapping_sub(active.first_id)));
        let fits = len != active.nodes.capacity() && places.iter().all(|&place| place < len as u64);
        fits.then(|| active.push(make(places.map(|place| place as u32))))
    });
    pushed.ok().flatten().unwrap_or_else(move || push_slowly(ids, make))
}

#[cold]
#[inline(never)]
fn push_slowly<const N: usize>(ids: [u64; N], make: impl Fn([u32; N]) -> Node) -> u64 {
    with(|active| active.push(make(ids.map(|id| active.place(id)))))
}

impl Recorder {
    pub fn first_id(&self) -> u64 {
        self.first_id
    }

    /// The place of the node that has this id, if it is in this recording.
    #[inline(always)]
    pub fn place(&self, id: u64) -> u32 {
        let place = id.wrapping_sub(self.first_id);
        if place >= self.nodes.len() as u64 {
            stranger(self.first_id != ids::CONSTANT);
        }
        place as u32
    }

    /// Returns the node's id.
    #[inline(always)]
    pub fn push(&mut self, node: Node) -> u64 {
        let id = self.first_id + self.nodes.len() as u64;
        self.nodes.push(node);
        id
    }
}

#[cold]
#[inline(never)]
fn stranger(is_recording: bool) -> ! {
    if is_recording {
        panic!(
            "this `Var` belongs to another recording: one that has finished, encloses this one or runs on \
             another thread; pass its number in as an `f64`"
        )
    }
    panic!(
        "this `Var` is used outside its recording, which has finished or runs on another thread; return it \
         as an output and read `Tape::values`"
    )
}

/// Sets aside the recording that was running, if any, and brings it back when dropped, even by a panic.
pub struct Scope {
    outer: Recorder,
}

impl Scope {
    /// Records into the memory of `nodes`.
    pub fn open(mut nodes: Vec<Node>) -> Scope {
        nodes.clear();
        let inner = Recorder { first_id: ids::reserve(), nodes };
        Scope { outer: with(|active| mem::replace(active, inner)) }
    }

    pub fn close(mut self) -> Vec<Node> {
        let nodes = self.restore();
        mem::forget(self);
        // Checked once, not at each push. Places have wrapped by now, but nothing has read them.
        assert!(nodes.len() as u64 <= ids::MAX_NODES, "a recording holds at most 2^32 operations");
        nodes
    }

    fn restore(&mut self) -> Vec<Node> {
        with(|active| mem::swap(active, &mut self.outer));
        let nodes = mem::take(&mut self.outer.nodes);
        ids::release(self.outer.first_id, nodes.len() as u64);
        nodes
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.restore();
    }
}
