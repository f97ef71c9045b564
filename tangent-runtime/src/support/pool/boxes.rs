//! Boxes from the pool.

use super::{Layout, NonNull, acquire, release};
use alloc::boxed::Box;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ops::{Deref, DerefMut};

#[inline(always)]
pub(crate) fn boxed<T>(value: T) -> Box<T> {
    #[inline(never)]
    fn block<T>() -> *mut T {
        let layout = Layout::new::<T>();
        acquire(layout).unwrap_or_else(|| alloc::alloc::handle_alloc_error(layout)).cast().as_ptr()
    }
    if size_of::<T>() == 0 {
        return Box::new(value);
    }
    // With nothing to drop if this unwinds, the value goes from registers straight to its block.
    let (value, block) = (ManuallyDrop::new(value), block::<T>());
    // SAFETY: the block is the global allocator's, has the layout of `T`, and has no other owner.
    unsafe {
        block.write(ManuallyDrop::into_inner(value));
        Box::from_raw(block)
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

impl<T: Clone> Clone for PooledBox<T> {
    #[inline]
    fn clone(&self) -> Self {
        PooledBox::new(boxed(T::clone(self)))
    }
}

impl<T: ?Sized> Deref for PooledBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> DerefMut for PooledBox<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: ?Sized> Drop for PooledBox<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the `Box` is not used again.
        let value = unsafe { ManuallyDrop::take(&mut self.0) };
        if size_of_val(&*value) > 0 {
            // SAFETY: it has a size.
            unsafe { recycle(value) };
        }
    }
}

/// A value behind room for a wide pointer to itself.
#[repr(C)]
pub struct Headed<T: ?Sized> {
    head: MaybeUninit<[usize; 2]>,
    value: T,
}

#[inline(always)]
pub fn headed<T>(value: T) -> Box<Headed<T>> {
    boxed(Headed { head: MaybeUninit::uninit(), value })
}

/// A `PooledBox` of one word, so that a function returns it beside a float in registers.
pub struct ThinBox<T: ?Sized>(NonNull<NonNull<Headed<T>>>, PhantomData<Box<T>>);

impl<T: ?Sized> ThinBox<T> {
    #[inline(always)]
    pub fn new(value: Box<Headed<T>>) -> Self {
        const { assert!(size_of::<NonNull<Headed<T>>>() <= size_of::<[usize; 2]>()) };
        let whole = NonNull::from(Box::leak(value));
        // SAFETY: the block starts with `head`, which has room for the pointer.
        unsafe { whole.cast().write(whole) };
        ThinBox(whole.cast(), PhantomData)
    }
}

impl<T: ?Sized> Deref for ThinBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: `new` has written the pointer to the block, which this owns.
        unsafe { &self.0.read().as_ref().value }
    }
}

impl<T: ?Sized> Drop for ThinBox<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the pointer comes from a `Box`, whose head gives it a size.
        unsafe { recycle(Box::from_raw(self.0.read().as_ptr())) }
    }
}

/// # Safety
///
/// The value has a size.
#[inline(never)]
unsafe fn recycle<T: ?Sized>(value: Box<T>) {
    let (layout, value) = (Layout::for_value::<T>(&value), Box::into_raw(value));
    // SAFETY: the value is dropped once, and has a block since it has a size.
    unsafe {
        value.drop_in_place();
        release(NonNull::new_unchecked(value.cast()), layout);
    }
}
