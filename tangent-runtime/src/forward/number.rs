//! The templates of the primitives, written for any kind of number, so that rules can evaluate them in dual numbers.

use crate::__private as rt;
use crate::values::scalar::Scalar;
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
