//! Arithmetic on arrays, with broadcasting.

use super::array_refs;
use super::ndarray::*;
use crate::Scalar;
use crate::interface::maps::{FloatLeft, FloatRight, Minus, Negated, Over, Plus, Times, Walk};
use crate::interface::rules;

macro_rules! between_arrays {
    ($Map:ident: $([$($generics:tt)*] $Left:ty, $Op:ident $op:ident [$($borrow:tt)*] $Right:ty;)*) => {$(
        #[array_refs]
        #[rules]
        impl<T: Scalar, D: Dimension, E: Dimension, $($generics)*> $Op for $Left {
            fn $op($($borrow)* self, rhs: $Right) { $Map(Walk::broadcast([self.shape(), rhs.shape()])) }
        }
    )*};
}

macro_rules! with_floats {
    ($([$($generics:tt)*] $Left:ty, $Op:ident $op:ident [$($borrow:tt)*] $Right:ty => $map:expr;)*) => {$(
        #[array_refs]
        #[rules]
        impl<T: Scalar, D: Dimension, $($generics)*> $Op for $Left {
            fn $op($($borrow)* self, rhs: $Right) { $map }
        }
    )*};
}

macro_rules! operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident $Map:ident;)*) => {$(
        between_arrays! {
            $Map:
            [S: Data<Elem = T>, S2: Data<Elem = T>] ArrayBase<S, D, T>, $Op $op [] ArrayBase<S2, E, T>;
            [S: Data<Elem = T>, S2: Data<Elem = T>] ArrayBase<S, D, T>, $Assign $assign [&mut] &ArrayBase<S2, E, T>;
        }
        with_floats! {
            [S: Data<Elem = T>] ArrayBase<S, D, T>, $Op $op [] T => $Map(FloatRight);
            [S: Data<Elem = T>] ArrayBase<S, D, T>, $Assign $assign [&mut] T => $Map(FloatRight);
            [S: Data<Elem = T>] T, $Op $op [] ArrayBase<S, D, T> => $Map(FloatLeft);
        }
        #[array_refs(only)]
        between_arrays! {
            $Map:
            [S: Data<Elem = T>] ArrayBase<S, D, T>, $Op $op [] &ArrayRef<T, E>;
            [] &ArrayRef<T, D>, $Op $op [] &ArrayRef<T, E>;
        }
        #[array_refs(only)]
        with_floats! {
            [] &ArrayRef<T, D>, $Op $op [] T => $Map(FloatRight);
            [] T, $Op $op [] &ArrayRef<T, D> => $Map(FloatLeft);
        }
    )*};
}

operators! {
    Add add AddAssign add_assign Plus;
    Sub sub SubAssign sub_assign Minus;
    Mul mul MulAssign mul_assign Times;
    Div div DivAssign div_assign Over;
}

#[array_refs]
#[rules]
impl<T: Scalar, S: Data<Elem = T>, D: Dimension> Neg for ArrayBase<S, D, T> {
    fn neg(self) {
        Negated
    }
}

#[array_refs(only)]
#[rules]
impl<T: Scalar, D: Dimension> Neg for &ArrayRef<T, D> {
    fn neg(self) {
        Negated
    }
}
