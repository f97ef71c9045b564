//! Dual numbers, in which the rules for floats of unseen type evaluate their templates. Nested, they give every order.

use super::dual_edges::term;
use super::number::*;
use crate::values::scalar::Scalar;
use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub struct Real<T>(T);

impl<T: Scalar> Number for Real<T> {
    type Float = T;
    const COMPONENTS: usize = 1;

    #[inline(always)]
    fn literal(value: f64) -> Self {
        Real(T::literal(value))
    }

    #[inline(always)]
    fn of(components: &[T]) -> Self {
        Real(components[0])
    }

    #[inline(always)]
    fn part(self, _: usize) -> T {
        self.0
    }

    #[inline(always)]
    fn apply<P: Primitive<K>, const K: usize>(value: T, _: [Self; K], _: i32) -> Self {
        Real(value)
    }
}

/// A value and its tangent.
#[derive(Clone, Copy)]
pub struct Dual<N>(N, N);

impl<N: Number> Number for Dual<N> {
    type Float = N::Float;
    const COMPONENTS: usize = 2 * N::COMPONENTS;

    #[inline(always)]
    fn literal(value: f64) -> Self {
        Dual(N::literal(value), N::literal(0.0))
    }

    #[inline(always)]
    fn of(components: &[N::Float]) -> Self {
        Dual(N::of(components), N::of(&components[N::COMPONENTS..]))
    }

    #[inline(always)]
    fn part(self, component: usize) -> N::Float {
        if component < N::COMPONENTS {
            self.0.part(component)
        } else {
            self.1.part(component - N::COMPONENTS)
        }
    }

    #[inline]
    fn apply<P: Primitive<K>, const K: usize>(value: N::Float, operands: [Self; K], integer: i32) -> Self {
        let values = operands.map(|operand| operand.0);
        let result = N::apply::<P, K>(value, values, integer);
        let term = |at: usize| term::<P, N, K>(at, operands[at].1, result, values, integer);
        Dual(result, (1..K).fold(term(0), |sum, at| sum + term(at)))
    }
}

macro_rules! operators {
    ($($Number:ident<$P:ident: $Bound:ident>),*) => {$(
        operators!(@ $Number<$P: $Bound>, Add add AddPartials, Sub sub SubPartials, Mul mul MulPartials, Div div DivPartials);

        impl<$P: $Bound> Neg for $Number<$P> {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                Self::apply::<NegPartials, 1>(-self.part(0), [self], 0)
            }
        }

        impl<$P: $Bound> PartialEq for $Number<$P> {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.part(0) == other.part(0)
            }
        }

        impl<$P: $Bound> PartialOrd for $Number<$P> {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.part(0).partial_cmp(&other.part(0))
            }
        }
    )*};
    (@ $Number:ident<$P:ident: $Bound:ident>, $($Operator:ident $method:ident $Partials:ident),*) => {$(
        impl<$P: $Bound> $Operator for $Number<$P> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::apply::<$Partials, 2>($Operator::$method(self.part(0), other.part(0)), [self, other], 0)
            }
        }
    )*};
}
operators!(Real<T: Scalar>, Dual<N: Number>);
