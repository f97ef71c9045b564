//! `From` and `Into`. `#[grad]` implements [`FromTangent`] for users' conversions.

use super::{FromTangent, Out};
use crate::__private as rt;
use crate::adjoint::{Queue, Seq, Varying};
use crate::rules::FromRule;
use crate::sweeps::slot::Slot;
use alloc::{boxed::Box, collections::VecDeque, rc::Rc, string::String, vec::Vec};

macro_rules! conversions {
    ($([$($generics:tt)*] $From:ty => $To:ty, $Left:ty, $Seed:ty, |$d:ident| $tangent:expr;)*) => {
        tangent_macros::__linear_rules! {$(
            impl<$($generics)*> FromTangent<$From> for $To {
                fn from(source: $From) -> Self {
                    |$d: Slot<'_, $Left>, mut y: Out<'_, $Seed>| y.set($tangent)
                }
            }
        )*}
    };
}

conversions! {
    [T: Varying] T => T, T::Adjoint, T::Adjoint, |d| d.into_value();
    [T: Varying] T => Option<T>, T::Adjoint, T::Adjoint, |d| d.into_value();
    [T: Varying] T => Box<T>, T::Adjoint, T::Adjoint, |d| d.into_value();
    [T: Varying] T => Rc<T>, T::Adjoint, T::Adjoint, |d| d.into_value();
    [] f32 => f64, f32, f64, |d| d.into_value().into();
    [T: Varying] Vec<T> => VecDeque<T>, Seq<T::Adjoint>, Queue<T::Adjoint>, |d| d.into_value().into();
    [T: Varying] VecDeque<T> => Vec<T>, Queue<T::Adjoint>, Seq<T::Adjoint>, |d| d.into_value().into();
    [T: Varying] Vec<T> => Box<[T]>, Seq<T::Adjoint>, Seq<T::Adjoint>, |d| d.into_value();
    [T: Varying] Box<[T]> => Vec<T>, Seq<T::Adjoint>, Seq<T::Adjoint>, |d| d.into_value();
    [T: Varying + Clone, const N: usize] &[T; N] => Vec<T>, [T::Adjoint], Seq<T::Adjoint>, |d| Seq::copied(d.view(N));
    [T: Varying, const N: usize] [T; N] => Vec<T>, [T::Adjoint], Seq<T::Adjoint>, |d| Seq::copied(d.view(N));
    [T: Varying, const N: usize] [T; N] => VecDeque<T>, [T::Adjoint], Queue<T::Adjoint>, |d| Seq::copied(d.view(N)).into();
    [T: Varying] (T, T) => [T; 2], (T::Adjoint, T::Adjoint), [T::Adjoint; 2], |d| d.into_value().into();
    [T: Varying] [T; 2] => (T, T), [T::Adjoint; 2], (T::Adjoint, T::Adjoint), |d| d.into_value().into();
    [T: Varying] (T, T, T) => [T; 3], Triple<T::Adjoint>, [T::Adjoint; 3], |d| d.into_value().into();
    [T: Varying] [T; 3] => (T, T, T), [T::Adjoint; 3], Triple<T::Adjoint>, |d| d.into_value().into();
}

type Triple<A> = (A, A, A);

tangent_macros::__linear_rules! {
    impl<T: Varying + Clone> FromTangent<&[T]> for Vec<T> {
        fn from(source: &[T]) -> Self {
            let len = source.len();
            |d: Slot<'_, [T::Adjoint]>, mut y: Out<'_, Seq<T::Adjoint>>| y.set(Seq::copied(d.view(len)))
        }
    }
}

macro_rules! from_discrete {
    ($($To:ty: $($From:ty),*;)*) => {$($(
        impl FromTangent<$From> for $To {
            type Order = rt::Order<3>;
            const IS_DISCRETE: bool = true;
        }
    )*)*};
}

from_discrete! {
    String: &str, char;
    f64: bool, u8, u16, u32, i8, i16, i32;
    f32: bool, u8, u16, i8, i16;
    u8: bool;
    u16: bool, u8;
    u32: bool, char, u8, u16;
    u64: bool, char, u8, u16, u32;
    u128: bool, char, u8, u16, u32, u64;
    usize: bool, u8, u16;
    i8: bool;
    i16: bool, u8, i8;
    i32: bool, u8, u16, i8, i16;
    i64: bool, u8, u16, u32, i8, i16, i32;
    i128: bool, u8, u16, u32, u64, i8, i16, i32, i64;
    isize: bool, u8, i8, i16;
}
