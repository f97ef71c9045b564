//! How a split tape learns its size.
//!
//! A pullback is a closure, which cannot be looked into. So each sweep adds the heap memory that it leaves to
//! its pullback to a counter, and `forward` reads the counter before and after.

use alloc::{boxed::Box, vec::Vec};

#[cfg(feature = "std")]
std::thread_local! {
    static METER: core::cell::Cell<usize> = const { core::cell::Cell::new(0) };
}

#[inline(always)]
pub fn metered() -> usize {
    #[cfg(feature = "std")]
    return METER.get();
    #[cfg(not(feature = "std"))]
    0
}

#[inline(always)]
pub(crate) fn meter_bytes(_bytes: usize) {
    #[cfg(feature = "std")]
    METER.set(METER.get().wrapping_add(_bytes));
}

/// What a pullback may own on the heap.
pub trait Metered {
    fn bytes(&self) -> usize;
}

impl<T> Metered for Vec<T> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl<T> Metered for crate::support::pool::Pooled<T> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl<A> Metered for crate::adjoint::Seq<A> {
    #[inline(always)]
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

#[inline(always)]
pub fn meter(owned: &impl Metered) {
    meter_bytes(owned.bytes());
}

#[inline(always)]
pub fn boxed<Pullback>(pullback: Pullback) -> Box<Pullback> {
    meter_bytes(size_of::<Pullback>());
    crate::support::pool::boxed(pullback)
}

/// Holds a pullback inside a closure that is called by reference, so that its box can be used again.
pub struct Pending<Pullback>(core::cell::Cell<Option<Pullback>>);

impl<Pullback> Pending<Pullback> {
    #[inline(always)]
    pub fn new(pullback: Pullback) -> Self {
        Pending(Some(pullback).into())
    }

    #[inline(always)]
    pub fn take(&self) -> Pullback {
        self.0.take().expect("tangent: a pullback was called twice; this is a bug in the generated code")
    }
}
