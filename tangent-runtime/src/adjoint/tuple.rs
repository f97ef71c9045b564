//! The adjoints of tuples, whose parts are reached like those of a tuple struct: `_0()`, `_1()` and so on.

use super::{Adjoint, Carrier, Concrete, ErrorAdjoint, Inert};
use crate::support::rounding::Size;

/// Calls `$each` for every length of tuple, with each position's type parameter, index, trait and accessor.
macro_rules! for_tuples {
    ($each:ident) => {
        $crate::adjoint::tuple::for_tuples!($each [] T0 0 Part0 _0, T1 1 Part1 _1, T2 2 Part2 _2, T3 3 Part3 _3,
            T4 4 Part4 _4, T5 5 Part5 _5, T6 6 Part6 _6, T7 7 Part7 _7, T8 8 Part8 _8, T9 9 Part9 _9,
            T10 10 Part10 _10, T11 11 Part11 _11,);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $T:ident $index:tt $Part:ident $accessor:ident, $($rest:tt)*) => {
        $each!($($done)* $T $index $Part $accessor,);
        $crate::adjoint::tuple::for_tuples!($each [$($done)* $T $index $Part $accessor,] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! part_traits {
    ($($Part:ident $accessor:ident),*) => {$(
        pub trait $Part {
            type Part;
            fn $accessor(&mut self) -> &mut Self::Part;
        }

        impl $Part for Inert {
            type Part = Inert;

            #[inline(always)]
            fn $accessor(&mut self) -> &mut Inert {
                self
            }
        }

        impl $Part for ErrorAdjoint {
            type Part = ErrorAdjoint;

            #[inline(always)]
            fn $accessor(&mut self) -> &mut ErrorAdjoint {
                self.part()
            }
        }
    )*};
}
part_traits! {
    Part0 _0, Part1 _1, Part2 _2, Part3 _3, Part4 _4, Part5 _5,
    Part6 _6, Part7 _7, Part8 _8, Part9 _9, Part10 _10, Part11 _11
}

macro_rules! part {
    ([$($All:ident)*] $T:ident $index:tt $Part:ident $accessor:ident) => {
        impl<$($All),*> $Part for ($($All,)*) {
            type Part = $T;

            #[inline(always)]
            fn $accessor(&mut self) -> &mut $T {
                &mut self.$index
            }
        }
    };
}

macro_rules! parts {
    ($all:tt $($T:ident $index:tt $Part:ident $accessor:ident)*) => {
        $(part!($all $T $index $Part $accessor);)*
    };
}

macro_rules! tuple {
    ($($T:ident $index:tt $Part:ident $accessor:ident,)*) => {
        impl<$($T: Adjoint),*> Adjoint for ($($T,)*) {
            #[inline(always)]
            fn nothing() -> Self {
                ($($T::nothing(),)*)
            }

            #[inline(always)]
            fn merge(&mut self, other: Self) {
                $(self.$index.merge(other.$index);)*
            }

            #[inline(always)]
            fn scale(&mut self, factor: f64) {
                $(self.$index.scale(factor);)*
            }

            fn all_finite(&self) -> bool {
                true $(&& self.$index.all_finite())*
            }

            fn measure(&self, size: &mut Size) {
                $(self.$index.measure(size);)*
            }
        }

        impl<$($T),*> Carrier for ($($T,)*) {}
        impl<$($T: Adjoint),*> Concrete for ($($T,)*) {}
        parts!([$($T)*] $($T $index $Part $accessor)*);
    };
}
for_tuples!(tuple);
