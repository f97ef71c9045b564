//! `Var`'s arithmetic and comparison operators, with `f64` on either side, and its sums and products.

use super::op::Op;
use super::var::Var;
use core::cmp::Ordering;
use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

/// What may stand on a side of an operator.
trait Side {
    fn var(self) -> Var;
}

impl Side for Var {
    #[inline(always)]
    fn var(self) -> Var {
        self
    }
}

impl Side for f64 {
    #[inline(always)]
    fn var(self) -> Var {
        Var::constant(self)
    }
}

impl<T: Side + Copy> Side for &T {
    #[inline(always)]
    fn var(self) -> Var {
        (*self).var()
    }
}

macro_rules! arithmetic {
    ($($op:ident $method:ident $assign:ident $assign_method:ident,)*) => {$(
        arithmetic!(@binary $op $method:
            Var, Var; Var, &Var; &Var, Var; &Var, &Var;
            Var, f64; Var, &f64; &Var, f64; &Var, &f64;
            f64, Var; f64, &Var; &f64, Var; &f64, &Var;
        );
        arithmetic!(@assign $op $assign $assign_method: Var, &Var, f64, &f64);
    )*};
    (@binary $op:ident $method:ident: $($left:ty, $right:ty;)*) => {$(
        impl $op<$right> for $left {
            type Output = Var;

            #[inline]
            fn $method(self, other: $right) -> Var {
                self.var().binary(|| Op::$op, other.var())
            }
        }
    )*};
    (@assign $op:ident $assign:ident $method:ident: $($right:ty),*) => {$(
        impl $assign<$right> for Var {
            #[inline]
            fn $method(&mut self, other: $right) {
                *self = self.binary(|| Op::$op, other.var());
            }
        }
    )*};
}

arithmetic! {
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign,
    Rem rem RemAssign rem_assign,
}

macro_rules! negation {
    ($($operand:ty),*) => {$(
        impl Neg for $operand {
            type Output = Var;

            #[inline]
            fn neg(self) -> Var {
                self.var().unary(|| Op::Neg)
            }
        }
    )*};
}
negation!(Var, &Var);

macro_rules! comparisons {
    ($($left:ty, $right:ty;)*) => {$(
        impl PartialEq<$right> for $left {
            comparisons!(@methods $right: eq Eq);
        }

        // Each is recorded as asked: `a <= b` must still replay when `a < b` has become `a == b`.
        impl PartialOrd<$right> for $left {
            comparisons!(@methods $right: lt Lt, le Le, gt Gt, ge Ge);

            #[inline]
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> {
                if self < other {
                    Some(Ordering::Less)
                } else if self > other {
                    Some(Ordering::Greater)
                } else {
                    // An ordering, which takes a side. `==` would count as a shortcut.
                    (self <= other).then_some(Ordering::Equal)
                }
            }
        }
    )*};
    (@methods $right:ty: $($method:ident $op:ident),*) => {$(
        #[inline]
        fn $method(&self, other: &$right) -> bool {
            self.var().binary(|| Op::$op, other.var()).holds()
        }
    )*};
}
comparisons!(Var, Var; Var, f64; f64, Var;);

macro_rules! folds {
    ($($fold:ident $method:ident $op:ident,)*) => {$(
        impl $fold for Var {
            fn $method<I: Iterator<Item = Var>>(terms: I) -> Var {
                // Asked of `f64`, whose empty sum is a negative zero.
                let empty: f64 = core::iter::empty::<f64>().$method();
                terms.fold(empty.var(), |total, term| total.binary(|| Op::$op, term))
            }
        }

        impl<'a> $fold<&'a Var> for Var {
            fn $method<I: Iterator<Item = &'a Var>>(terms: I) -> Var {
                terms.copied().$method()
            }
        }
    )*};
}

folds! {
    Sum sum Add,
    Product product Mul,
}
