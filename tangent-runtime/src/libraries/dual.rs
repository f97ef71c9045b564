//! A number with its derivative in one direction.
//!
//! Its arithmetic treats a slope as a backward sweep treats an adjoint. So a slope of -0.0 stays one, and tells that the
//! number does not depend on the direction at all.

use super::kernel::{Kernel, Layout};
use super::number::Sweep::{self, Reverse};
use super::number::{Number, Real};
use super::tally::Tallied;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// What a formula computes in: a number with its derivatives. It has the usual operators, also with an `f64`.
#[derive(Clone, Copy)]
pub struct Dual<S> {
    pub(super) value: S,
    pub(super) slope: S,
}

impl<S: Real> Dual<S> {
    /// A value with its derivative in one more direction.
    #[inline(always)]
    pub fn new(value: S, slope: S) -> Self {
        Dual { value, slope }
    }

    /// The number without that direction.
    #[inline(always)]
    pub fn value(self) -> S {
        self.value
    }

    /// The derivative in that direction.
    #[inline(always)]
    pub fn slope(self) -> S {
        self.slope
    }

    /// A value that does not depend on that direction.
    #[inline(always)]
    pub fn constant(value: S) -> Self {
        Dual { value, slope: S::unreached() }
    }

    #[inline(always)]
    fn chain(self, value: S, partial: S) -> Self {
        Dual { value, slope: self.slope.times(partial, Reverse) }
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident |$a:ident, $b:ident| $slope:expr;)*) => {$(
        #[allow(clippy::suspicious_arithmetic_impl, reason = "the product rule has a sum")]
        impl<S: Real> $Op for Dual<S> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, $b: Self) -> Self {
                let $a = self;
                Dual { value: $a.value.$op($b.value), slope: $slope }
            }
        }
    )*};
}

operators! {
    Add add |a, b| a.slope + b.slope;
    Sub sub |a, b| a.slope + (-b).slope;
    Mul mul |a, b| a.slope.times(b.value, Reverse) + b.slope.times(a.value, Reverse);
    Div div |a, b| (a.slope + b.slope.times(-a.value / b.value, Reverse)).over(b.value, Reverse);
}

impl<S: Real> Neg for Dual<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Dual { value: -self.value, slope: self.slope.times(S::of(-1.0), Reverse) }
    }
}

impl<S: Real> AddAssign for Dual<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Real> Number for Dual<S> {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Dual::constant(S::of(value))
    }

    #[inline(always)]
    fn primal(self) -> f64 {
        self.value.primal()
    }

    fn exp(self) -> Self {
        let value = self.value.exp();
        self.chain(value, value)
    }

    fn sin(self) -> Self {
        self.chain(self.value.sin(), self.value.cos())
    }

    fn cos(self) -> Self {
        self.chain(self.value.cos(), -self.value.sin())
    }

    fn sinh(self) -> Self {
        self.chain(self.value.sinh(), self.value.cosh())
    }

    fn cosh(self) -> Self {
        self.chain(self.value.cosh(), self.value.sinh())
    }
}

impl<S: Real> Real for Dual<S> {
    const DEPTH: usize = S::DEPTH + 1;

    fn precision() -> f64 {
        S::precision()
    }

    fn smallest_normal() -> f64 {
        S::smallest_normal()
    }

    #[inline(always)]
    fn unreached() -> Self {
        Dual::constant(S::unreached())
    }

    fn without_known_slope(value: f64) -> Self {
        Dual { value: S::without_known_slope(value), slope: S::without_known_slope(f64::NAN) }
    }

    fn term(self, n: usize) -> f64 {
        if n < Self::DEPTH { self.value.term(n) } else { self.slope.primal() }
    }

    fn part(self, directions: usize) -> f64 {
        if directions >> S::DEPTH & 1 == 0 { self.value } else { self.slope }.part(directions)
    }

    fn from_parts(part: &dyn Fn(usize) -> f64) -> Self {
        Dual {
            value: S::from_parts(part),
            slope: S::from_parts(&|directions| part(directions | 1 << S::DEPTH)),
        }
    }

    #[inline(always)]
    fn all(self, test: impl Fn(f64) -> bool + Copy) -> bool {
        self.value.all(test) && self.slope.all(test)
    }

    #[inline]
    fn times(self, factor: Self, sweep: Sweep) -> Self {
        let mut slope = self.slope.times(factor.value, sweep);
        if !factor.slope.vanishes() {
            slope += self.value.times(factor.slope, sweep);
        }
        Dual { value: self.value.times(factor.value, sweep), slope }
    }

    #[inline]
    fn over(self, divisor: Self, sweep: Sweep) -> Self {
        let (value, mut slope) = (self.value.over(divisor.value, sweep), self.slope);
        if !divisor.slope.vanishes() {
            slope += value.times(-divisor.slope, sweep);
        }
        Dual { value, slope: slope.over(divisor.value, sweep) }
    }

    fn nan_if_reached(self) -> Self {
        Dual { value: self.value.nan_if_reached(), slope: self.slope.nan_if_reached() }
    }

    fn through_kink(self) -> Self {
        Dual { value: self.value.times(S::of(f64::NAN), Reverse), slope: self.slope.through_kink() }
    }

    fn powf(self, exponent: Self) -> Self {
        let (base, p) = (self.value, exponent.value);
        let value = base.powf(p);
        let by_base = self.slope.times(p.times(base.powf(p - S::of(1.0)), Reverse), Reverse);
        Dual { value, slope: by_base + exponent.slope.times(value.times(base.ln(), Reverse), Reverse) }
    }

    fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        self.chain(root, S::of(0.5) / root)
    }

    fn ln(self) -> Self {
        self.chain(self.value.ln(), S::of(1.0) / self.value)
    }

    fn hypot(self, other: Self) -> Self {
        let value = self.value.hypot(other.value);
        Dual {
            value,
            slope: self.slope.times(self.value / value, Reverse)
                + other.slope.times(other.value / value, Reverse),
        }
    }

    fn atan2(self, other: Self) -> Self {
        let size = self.value.hypot(other.value);
        let slope = self.slope.times(other.value / size / size, Reverse)
            + other.slope.times(-self.value / size / size, Reverse);
        Dual { value: self.value.atan2(other.value), slope }
    }

    #[inline(always)]
    fn through(self, first: usize, derivative: &impl Fn(usize) -> f64) -> Self {
        self.chain(self.value.through(first, derivative), self.value.through(first + 1, derivative))
    }

    fn multiply_on<K: Kernel>(
        _: f64,
        _: (&[Self], Layout),
        _: (&[Self], Layout),
        _: (&mut [Self], Layout),
    ) -> bool {
        false
    }
}

impl<S: Tallied> Tallied for Dual<S> {
    type Tally = [S::Tally; 2];
    const EMPTY: [S::Tally; 2] = [S::EMPTY; 2];

    #[inline(always)]
    fn add_to(self, [value, slope]: &mut [S::Tally; 2]) {
        self.value.add_to(value);
        self.slope.add_to(slope);
    }

    #[inline(always)]
    fn total([value, slope]: [S::Tally; 2]) -> Self {
        Dual { value: S::total(value), slope: S::total(slope) }
    }
}
