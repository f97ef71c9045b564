//! Dual numbers, in which the rules for floats of unseen type evaluate their templates. Nested, they give every order.

use super::dual_edges::term;
use crate::__private as rt;
use crate::api::scalar::Scalar;
use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};
use num_traits::Float;

/// A template, for `K` floats and perhaps an integer.
pub trait Primitive<const K: usize> {
    /// The pairs of operands at whose tie it has a kink. `None` stands for 0.
    const KINKS: &'static [(usize, Option<usize>)];
    /// It has a cone's tip where its result is 0.
    const IS_NORM: bool;

    /// `d` times the partial derivative by one operand. `y` is the result.
    fn partial<N: Number>(operand: usize, d: N, y: N, operands: [N; K], integer: i32) -> N;

    /// The same in the careful arithmetic of reverse mode.
    fn careful<T: Scalar>(operand: usize, d: T, y: T, operands: [T; K], integer: i32) -> T;

    fn is_pole<T: Scalar>(operand: usize, y: T, operands: [T; K], integer: i32) -> bool;
}

tangent_macros::__tangent_rules!(primitives);

macro_rules! methods {
    ($($name:ident($($other:ident)?) $Partials:ident,)*) => {$(
        #[inline]
        fn $name(self $(, $other: Self)?) -> Self {
            Self::apply::<$Partials, _>(self.part(0).$name($($other.part(0))?), [self $(, $other)?], 0)
        }
    )*};
}

/// What templates ask of a float. Comparisons see only the value.
pub trait Number:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Float: Scalar;
    const COMPONENTS: usize;

    fn literal(value: f64) -> Self;

    /// From the value, followed by the other components.
    fn of(components: &[Self::Float]) -> Self;

    fn part(self, component: usize) -> Self::Float;

    /// The result of a primitive whose value is `value`.
    fn apply<P: Primitive<K>, const K: usize>(value: Self::Float, operands: [Self; K], integer: i32) -> Self;

    methods! {
        abs() AbsPartials, round() RoundPartials, sqrt() SqrtPartials, exp() ExpPartials, ln() LnPartials,
        sin() SinPartials, cos() CosPartials, sinh() SinhPartials, cosh() CoshPartials,
        powf(power) PowfPartials,
    }

    #[inline]
    fn powi(self, power: i32) -> Self {
        Self::apply::<PowiPartials, 1>(self.part(0).powi(power), [self], power)
    }

    #[inline]
    fn float_like(self, integer: i32) -> Self {
        Self::literal(integer.into())
    }

    /// From a function that gives each component.
    #[inline]
    fn from_parts(part: impl FnMut(usize) -> Self::Float) -> Self {
        let mut parts = [Self::Float::literal(0.0); 4];
        parts.iter_mut().zip((0..Self::COMPONENTS).map(part)).for_each(|(slot, part)| *slot = part);
        Self::of(&parts)
    }

    #[inline]
    fn is_sign_negative(self) -> bool {
        self.part(0).is_sign_negative()
    }

    #[inline]
    fn is_nan(self) -> bool {
        self.part(0).is_nan()
    }

    #[inline]
    fn is_normal(self) -> bool {
        self.part(0).is_normal()
    }
}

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
