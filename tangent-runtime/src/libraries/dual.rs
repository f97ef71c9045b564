//! A number with its derivative in one direction.

use super::maps::{Kernel, Layout};
use super::number::{Number, Real};
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

#[derive(Clone, Copy)]
pub struct Dual<S> {
    pub value: S,
    pub slope: S,
}

impl<S: Real> Dual<S> {
    #[inline(always)]
    pub fn constant(value: S) -> Self {
        Dual { value, slope: S::of(0.0) }
    }

    #[inline(always)]
    fn chain(self, value: S, partial: S) -> Self {
        Dual { value, slope: self.slope.reaching(partial) }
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
    Sub sub |a, b| a.slope - b.slope;
    Mul mul |a, b| a.slope.reaching(b.value) + b.slope.reaching(a.value);
    Div div |a, b| (a.slope - b.slope.reaching(a.value / b.value)).reaching(S::of(1.0) / b.value);
}

impl<S: Real> Neg for Dual<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Dual { value: -self.value, slope: -self.slope }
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

    #[inline(always)]
    fn primal(self) -> f64 {
        self.value.primal()
    }

    #[inline(always)]
    fn vanishes(self) -> bool {
        self.value.vanishes() && self.slope.vanishes()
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
            slope: self.slope.reaching(self.value / value) + other.slope.reaching(other.value / value),
        }
    }

    fn atan2(self, other: Self) -> Self {
        let size = self.value.hypot(other.value);
        let slope =
            self.slope.reaching(other.value / size / size) - other.slope.reaching(self.value / size / size);
        Dual { value: self.value.atan2(other.value), slope }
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
