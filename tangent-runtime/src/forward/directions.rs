//! Several directions in one sweep: a tangent for each, side by side.

use super::View;
use crate::adjoint::{Adjoint, Seq};
use crate::sweeps::slot::Slot;
use crate::values::scalar::Scalar;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub(crate) const DIRECTIONS: usize = 8;

#[derive(Clone, Copy)]
pub struct Directions<A>(pub [A; DIRECTIONS]);

#[inline(always)]
pub fn per_direction<A>(of_direction: impl FnMut(usize) -> A) -> Directions<A> {
    Directions([0, 1, 2, 3, 4, 5, 6, 7]).map(of_direction)
}

#[inline(always)]
pub fn splat<A: Clone>(tangent: A) -> Directions<A> {
    per_direction(
        #[inline(always)]
        |_| tangent.clone(),
    )
}

/// Zeros with room for `len` elements, so that no direction has to grow.
#[inline]
pub fn roomy<A: Adjoint>(_: Seq<A>, len: usize) -> Directions<Seq<A>> {
    const LEAST: usize = 64;
    per_direction(|_| core::iter::repeat_n(A::nothing(), len.max(LEAST)).collect())
}

impl<A> Directions<A> {
    /// Unlike that of an array, it is sure to be unrolled.
    #[inline(always)]
    pub fn map<B>(self, mut convert: impl FnMut(A) -> B) -> Directions<B> {
        let [a, b, c, d, e, f, g, h] = self.0;
        Directions([
            convert(a),
            convert(b),
            convert(c),
            convert(d),
            convert(e),
            convert(f),
            convert(g),
            convert(h),
        ])
    }

    #[inline(always)]
    pub fn each_ref(&self) -> Directions<&A> {
        let [a, b, c, d, e, f, g, h] = &self.0;
        Directions([a, b, c, d, e, f, g, h])
    }

    #[inline(always)]
    pub fn each_mut(&mut self) -> Directions<&mut A> {
        let [a, b, c, d, e, f, g, h] = &mut self.0;
        Directions([a, b, c, d, e, f, g, h])
    }

    #[inline(always)]
    fn zip<B>(self, Directions([s, t, u, v, w, x, y, z]): Directions<B>) -> Directions<(A, B)> {
        let [a, b, c, d, e, f, g, h] = self.0;
        Directions([(a, s), (b, t), (c, u), (d, v), (e, w), (f, x), (g, y), (h, z)])
    }
}

/// The ways to open a [`Slot`], for one in each direction.
impl<'a, A: Adjoint, Access> Directions<Slot<'a, A, Access>> {
    #[inline(always)]
    pub fn value(&self) -> Directions<A> {
        self.each_ref().map(Slot::value)
    }

    #[inline(always)]
    pub fn open<'b>(self, spare: &'b mut Directions<A>) -> Directions<&'b mut A>
    where
        'a: 'b,
    {
        self.zip(spare.each_mut()).map(
            #[inline(always)]
            |(slot, spare)| slot.open(spare),
        )
    }
}

impl<'a, A: Adjoint, Access> Directions<Slot<'a, [A], Access>> {
    #[inline(always)]
    pub fn elements(self, len: usize) -> Directions<View<'a, A>> {
        self.map(
            #[inline(always)]
            |slot| slot.elements(len),
        )
    }

    #[inline(always)]
    pub fn open_elements<'b>(self, len: usize, spare: &'b mut Directions<Seq<A>>) -> Directions<&'b mut [A]>
    where
        'a: 'b,
    {
        self.zip(spare.each_mut()).map(
            #[inline(always)]
            |(slot, spare)| slot.open_elements(len, &mut spare.0),
        )
    }
}

impl<T: Scalar> Directions<T> {
    #[inline(always)]
    fn each(self, other: Self, combine: impl Fn(T, T) -> T) -> Self {
        self.zip(other).map(|(a, b)| combine(a, b))
    }

    /// See [`super::along`].
    #[inline(always)]
    pub fn along(self, terms: Self, operand: T, result: T) -> Self {
        terms.if_finite(|| self.each(terms, |direction, term| super::along(direction, term, operand, result)))
    }

    #[inline(always)]
    pub fn along_pole(self, terms: Self, operand: T, result: T, is_pole: bool) -> Self {
        let guard = |direction, term| super::along_pole(direction, term, operand, result, is_pole);
        terms.if_finite(|| self.each(terms, guard))
    }

    /// One test serves all directions.
    #[inline(always)]
    fn if_finite(self, otherwise: impl FnOnce() -> Self) -> Self {
        if self.0.iter().fold(true, |all, nth| all & nth.is_finite()) {
            return self;
        }
        core::hint::cold_path();
        otherwise()
    }
}

macro_rules! sums {
    ($($Operator:ident $method:ident $Assign:ident $assign:ident),*) => {$(
        impl<T: Scalar> $Operator for Directions<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(other, $Operator::$method)
            }
        }

        impl<T: Scalar> $Assign for Directions<T> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = $Operator::$method(*self, other);
            }
        }
    )*};
}
sums!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);

impl<T: Scalar> Mul<T> for Directions<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        self.map(|nth| nth * factor)
    }
}

impl<T: Scalar> Div<T> for Directions<T> {
    type Output = Self;

    /// One division serves all directions, unless its quotient leaves the range. The last bit may differ from `jvp`'s.
    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl)]
    fn div(self, divisor: T) -> Self {
        let factor = divisor.recip();
        if factor.is_normal() { self * factor } else { self.map(|nth| nth / divisor) }
    }
}

impl<T: Scalar> Neg for Directions<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(|nth| -nth)
    }
}

/// What a method gives in place of the `Option` of its value, if it cannot take several directions.
pub struct NoDirections;

pub trait Answer<R> {
    fn value(self) -> Option<R>;
}

impl<R> Answer<R> for NoDirections {
    #[inline(always)]
    fn value(self) -> Option<R> {
        None
    }
}

impl<R> Answer<R> for Option<R> {
    #[inline(always)]
    fn value(self) -> Option<R> {
        self
    }
}
