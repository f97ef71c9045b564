//! The lists that hold a value's scalars. A list whose length is in its type has no pointer and no count.

#![allow(unsafe_code, reason = "stable Rust cannot name an array whose length is a sum")]

use super::{Fixed, Scalars};
use crate::support::pool::Pooled;
use crate::values::scalar::Scalar;

/// The entries of a 6 by 6 matrix.
pub const MAX_SHORT: usize = 36;

pub trait ScalarList<T>: AsRef<[T]> + AsMut<[T]> + 'static {
    /// The list for its scalars and then those of `Next`.
    type Then<Next: ScalarList<T>>: ScalarList<T>;
    /// The same with `First` before it.
    type After<First: Flat<T>>: ScalarList<T>;

    /// Its length is in its type, and short enough for straight-line code.
    const IS_SHORT: bool = false;

    /// `len` zeros, or as many as the type has.
    fn zeros(len: usize) -> Self;
}

/// # Safety
///
/// It consists of `T`s and nothing else, one after the other.
pub unsafe trait Flat<T>: ScalarList<T> {
    fn new() -> Self;
}

#[repr(C)]
pub struct Joined<First, Second>(First, Second);

impl<T: Scalar, First: Flat<T>, Second: Flat<T>> AsRef<[T]> for Joined<First, Second> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        // SAFETY: it is `Flat`.
        unsafe {
            core::slice::from_raw_parts(core::ptr::from_ref(self).cast(), size_of::<Self>() / size_of::<T>())
        }
    }
}

impl<T: Scalar, First: Flat<T>, Second: Flat<T>> AsMut<[T]> for Joined<First, Second> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [T] {
        // SAFETY: it is `Flat`.
        unsafe {
            core::slice::from_raw_parts_mut(
                core::ptr::from_mut(self).cast(),
                size_of::<Self>() / size_of::<T>(),
            )
        }
    }
}

macro_rules! flat {
    ($([$($generics:tt)*] $Type:ty, $zeros:expr;)*) => {$(
        // SAFETY: arrays have no gaps, and `repr(C)` puts none between parts of one alignment.
        unsafe impl<T: Scalar, $($generics)*> Flat<T> for $Type {
            #[inline(always)]
            fn new() -> Self {
                $zeros
            }
        }

        impl<T: Scalar, $($generics)*> ScalarList<T> for $Type {
            type Then<Next: ScalarList<T>> = Next::After<Self>;
            type After<Before: Flat<T>> = Joined<Before, Self>;
            const IS_SHORT: bool = size_of::<Self>() <= MAX_SHORT * size_of::<T>();

            #[inline(always)]
            fn zeros(_: usize) -> Self {
                Flat::<T>::new()
            }
        }
    )*};
}

flat! {
    [const N: usize] [T; N], [T::zero(); N];
    [const R: usize, const C: usize] Fixed<T, R, C>, Fixed([[T::zero(); R]; C]);
    [First: Flat<T>, Second: Flat<T>] Joined<First, Second>, Joined(First::new(), Second::new());
}

macro_rules! growing {
    ($($Type:ty, $repeated:path;)*) => {$(
        impl<T: Scalar> ScalarList<T> for $Type {
            type Then<Next: ScalarList<T>> = Self;
            type After<First: Flat<T>> = Self;

            #[inline(always)]
            fn zeros(len: usize) -> Self {
                $repeated(T::zero(), len)
            }
        }
    )*};
}

growing! {
    Pooled<T>, Pooled::repeated;
    Scalars<T>, Scalars::from_elem;
}
