//! `From` and `Into`. `#[grad]` implements [`FromRule`] for users' conversions.
#![allow(refining_impl_trait, clippy::type_complexity)]

use crate::adjoint::{Adjoint, Inert, Queue, Seq, Varying, accumulate};
use crate::sweeps::slot::Slot;
use alloc::{boxed::Box, collections::VecDeque, rc::Rc, string::String, vec::Vec};

#[diagnostic::on_unimplemented(
    message = "the conversion from `{S}` to `{Self}` has no derivative",
    note = "put `#[grad]` on the `impl From` block",
    note = "if you mean to drop the derivative, wrap the value in `tangent::constant(..)`"
)]
pub trait FromRule<S>: From<S> {
    type Left: ?Sized;
    type Seed;

    fn from_sweep(value: S)
    -> (Self, impl FnOnce(Slot<'_, Self::Left>, Self::Seed) + 'static + use<Self, S>);
}

/// `value.into()`. Its pullback captures any lifetime in `S` or `T`, unlike that of `T::from_sweep`.
#[inline(always)]
pub fn into_sweep<S, T: FromRule<S>>(
    value: S,
) -> (T, impl FnOnce(Slot<'_, T::Left>, T::Seed) + 'static + use<S, T>) {
    T::from_sweep(value)
}

/// The pullbacks are function pointers, which unlike closures do not capture the lifetimes in `T`.
macro_rules! conversions {
    ($([$($generics:tt)*] $From:ty => $To:ty, $Left:ty, $Seed:ty, $pullback:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FromRule<$From> for $To {
            type Left = $Left;
            type Seed = $Seed;

            #[inline(always)]
            fn from_sweep(value: $From) -> (Self, fn(Slot<'_, $Left>, $Seed)) {
                (Self::from(value), $pullback)
            }
        }
    )*};
}

conversions! {
    [T: Varying] T => T, T::Adjoint, T::Adjoint, |d, seed| d.add(seed);
    [T: Varying] T => Option<T>, T::Adjoint, T::Adjoint, |d, seed| d.add(seed);
    [T: Varying] T => Box<T>, T::Adjoint, T::Adjoint, |d, seed| d.add(seed);
    [T: Varying] T => Rc<T>, T::Adjoint, T::Adjoint, |d, seed| d.add(seed);
    [] f32 => f64, f32, f64, |d, seed| d.add(seed as f32);
    [] &str => String, Inert, Inert, |_, _| {};
    [] char => String, Inert, Inert, |_, _| {};
    [T: Varying] Vec<T> => VecDeque<T>, Seq<T::Adjoint>, Queue<T::Adjoint>, |d, seed| d.add(seed.into());
    [T: Varying] VecDeque<T> => Vec<T>, Queue<T::Adjoint>, Seq<T::Adjoint>, |d, seed| d.add(seed.into());
    [T: Varying] Vec<T> => Box<[T]>, Seq<T::Adjoint>, Seq<T::Adjoint>, |d, seed| d.add(seed);
    [T: Varying] Box<[T]> => Vec<T>, Seq<T::Adjoint>, Seq<T::Adjoint>, |d, seed| d.add(seed);
    [T: Varying + Clone] &[T] => Vec<T>, [T::Adjoint], Seq<T::Adjoint>, to_slice;
    [T: Varying + Clone, const N: usize] &[T; N] => Vec<T>, [T::Adjoint], Seq<T::Adjoint>, to_slice;
    [T: Varying, const N: usize] [T; N] => Vec<T>, [T::Adjoint], Seq<T::Adjoint>, to_slice;
    [T: Varying, const N: usize] [T; N] => VecDeque<T>, [T::Adjoint], Queue<T::Adjoint>, |d, seed| to_slice(d, seed.into());
    [T: Varying] (T, T) => [T; 2], (T::Adjoint, T::Adjoint), [T::Adjoint; 2], |d, seed| d.add(seed.into());
    [T: Varying] [T; 2] => (T, T), [T::Adjoint; 2], (T::Adjoint, T::Adjoint), |d, seed| d.add(seed.into());
    [T: Varying] (T, T, T) => [T; 3], Triple<T::Adjoint>, [T::Adjoint; 3], |d, seed| d.add(seed.into());
    [T: Varying] [T; 3] => (T, T, T), [T::Adjoint; 3], Triple<T::Adjoint>, |d, seed| d.add(seed.into());
}

type Triple<A> = (A, A, A);

#[inline]
fn to_slice<A: Adjoint>(d: Slot<'_, [A]>, seed: Seq<A>) {
    accumulate(d.open_at_most(seed.0.len()), seed);
}

macro_rules! from_discrete {
    ($($To:ty: $($From:ty)*;)*) => {$($(
        conversions!([] $From => $To, Inert, <$To as Varying>::Adjoint, |_, _| {};);
    )*)*};
}

from_discrete! {
    f64: bool u8 u16 u32 i8 i16 i32;
    f32: bool u8 u16 i8 i16;
    u8: bool;
    u16: bool u8;
    u32: bool char u8 u16;
    u64: bool char u8 u16 u32;
    u128: bool char u8 u16 u32 u64;
    usize: bool u8 u16;
    i8: bool;
    i16: bool u8 i8;
    i32: bool u8 u16 i8 i16;
    i64: bool u8 u16 u32 i8 i16 i32;
    i128: bool u8 u16 u32 u64 i8 i16 i32 i64;
    isize: bool u8 i8 i16;
}
