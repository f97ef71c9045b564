//! Differentiates one segment twice, to see whether a callee depends on more than its arguments.
//!
//! The first run calls plain functions, which leave no [trail](super::Trail) of the constants that they draw.

use crate::adjoint::{Adjoint, AnyAdjoint, Erased, Seq};
use crate::support::rounding::{Size, noise, tolerance};
use alloc::vec::Vec;

#[cfg(feature = "std")]
std::thread_local! {
    static HOOKS: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}
#[cfg(not(feature = "std"))]
static HOOKS: core::sync::atomic::AtomicUsize = core::sync::atomic::AtomicUsize::new(0);

/// How often a closure of `on_gradient` has been called.
#[inline]
fn hooks_run() -> usize {
    #[cfg(feature = "std")]
    return HOOKS.get();
    #[cfg(not(feature = "std"))]
    HOOKS.load(core::sync::atomic::Ordering::Relaxed)
}

#[inline]
pub(crate) fn count_hook() {
    let count = hooks_run().wrapping_add(1);
    #[cfg(feature = "std")]
    HOOKS.set(count);
    #[cfg(not(feature = "std"))]
    HOOKS.store(count, core::sync::atomic::Ordering::Relaxed);
}

/// An adjoint, or a view of one that has no size.
pub trait Rehearsed {
    fn copy(&self) -> Erased;
    fn reset(&mut self, copy: Erased);
}

impl<A: Adjoint> Rehearsed for A {
    fn copy(&self) -> Erased {
        // The tuple keeps an `Erased` from being looked through.
        let mut copy = Erased::nothing();
        *(&mut copy as &mut dyn AnyAdjoint).concrete() = (self.clone(),);
        copy
    }

    fn reset(&mut self, mut copy: Erased) {
        core::mem::swap(self, &mut (&mut copy as &mut dyn AnyAdjoint).concrete::<(A,)>().0);
    }
}

impl<A: Adjoint> Rehearsed for [A] {
    fn copy(&self) -> Erased {
        Seq::copied(self).copy()
    }

    fn reset(&mut self, copy: Erased) {
        let mut elements = Seq::<A>::nothing();
        elements.reset(copy);
        self.swap_with_slice(&mut elements.0);
    }
}

impl Rehearsed for dyn AnyAdjoint {
    fn copy(&self) -> Erased {
        self.duplicate().copy()
    }

    fn reset(&mut self, copy: Erased) {
        let mut whole = Erased::nothing();
        whole.reset(copy);
        self.erase();
        self.absorb(whole);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The last segment may be short. It also shows whether a hook is in the way, which must run only once.
    Waiting,
    Rehearsing,
    Comparing,
    Done,
}

pub struct Rehearsal {
    phase: Phase,
    hooks: usize,
    /// The adjoints before the rehearsal, and then after it.
    copies: Vec<Erased>,
    /// For each adjoint, the largest difference between the two results, and the size of the second.
    differences: Vec<(f64, f64)>,
    size: Size,
}

fn size_of_adjoint(adjoint: &Erased) -> Size {
    let mut size = Size::default();
    adjoint.measure(&mut size);
    size
}

impl Rehearsal {
    pub fn start() -> Rehearsal {
        let (copies, differences) = (Vec::new(), Vec::new());
        Rehearsal { phase: Phase::Waiting, hooks: hooks_run(), copies, differences, size: Size::default() }
    }

    /// Whether the next taped run is to be undone and repeated.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.phase == Phase::Rehearsing
    }

    /// It takes each adjoint before a taped run.
    #[inline]
    pub fn before(&mut self, adjoint: &(impl Rehearsed + ?Sized)) {
        if self.is_due() {
            self.copies.push(adjoint.copy());
        }
    }

    /// It takes each adjoint after the backward sweep of that run, in the same order.
    #[inline]
    pub fn after(&mut self, at: usize, adjoint: &mut (impl Rehearsed + ?Sized)) {
        match self.phase {
            Phase::Rehearsing => {
                self.copies[at].measure(&mut self.size);
                let result = adjoint.copy();
                adjoint.reset(core::mem::replace(&mut self.copies[at], result));
            }
            Phase::Comparing => self.compare(at, adjoint.copy()),
            Phase::Waiting | Phase::Done => {}
        }
    }

    fn compare(&mut self, at: usize, mut result: Erased) {
        let (size, difference) = (size_of_adjoint(&result), &mut self.copies[at]);
        result.scale(-1.0);
        difference.merge(result);
        self.differences.push((size_of_adjoint(difference).largest, size.largest));
        self.size.include(size.largest, size.epsilon);
    }

    /// Ends a taped run. False if it was the repetition, and gave other derivatives.
    pub fn agrees(&mut self) -> bool {
        let has_hook = self.hooks != hooks_run();
        self.phase = match self.phase {
            Phase::Waiting if !has_hook => Phase::Rehearsing,
            Phase::Rehearsing if !has_hook => Phase::Comparing,
            Phase::Comparing => {
                let Size { largest, epsilon, .. } = self.size;
                let is_close = |(apart, size)| apart <= tolerance(epsilon) * size + noise(epsilon) * largest;
                (self.phase, self.copies) = (Phase::Done, Vec::new());
                return self.differences.drain(..).all(is_close);
            }
            _ => Phase::Done,
        };
        true
    }
}
