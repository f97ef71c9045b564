//! Complex arithmetic on floats and their duals.

use crate::interface::{Number, Real};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A complex number over any [`Real`].
#[derive(Clone, Copy)]
pub struct Pair<S>(pub S, pub S);

impl<S: Real> Pair<S> {
    /// From one scalar or two.
    #[inline(always)]
    pub fn read(scalars: &[S]) -> Self {
        Pair(scalars[0], scalars.get(1).copied().unwrap_or(S::of(0.0)))
    }

    /// The larger of the parts' magnitudes.
    #[inline(always)]
    pub fn size(self) -> f64 {
        self.0.primal().abs().max(self.1.primal().abs())
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.primal() == 0.0 && self.1.primal() == 0.0
    }

    /// Zero, in every direction too.
    pub fn vanishes(self) -> bool {
        self.0.vanishes() && self.1.vanishes()
    }

    #[inline(always)]
    pub fn unscaled(self, divisor: S) -> Self {
        Pair(self.0 / divisor, self.1 / divisor)
    }

    pub fn times_i(self) -> Self {
        Pair(-self.1, self.0)
    }

    pub fn ln(self) -> Self {
        Pair(self.0.hypot(self.1).ln(), self.1.atan2(self.0))
    }

    /// The principal power. It raises the radius, since the exponential of a large logarithm has few digits.
    pub fn powc(self, exponent: Self) -> Self {
        let (radius, angle) = (self.0.hypot(self.1), self.1.atan2(self.0));
        let size = radius.powf(exponent.0) * (-exponent.1 * angle).exp();
        let turn = exponent.0 * angle + exponent.1 * radius.ln();
        Pair(size * turn.cos(), size * turn.sin())
    }

    /// The principal root. On the cut it is that from above, whatever the sign of the zero.
    pub fn sqrt(self) -> Self {
        if self.is_zero() {
            return self;
        }
        let (is_left, half) = (self.0.primal() < 0.0, S::of(0.5));
        let long = (self.0.hypot(self.1) * half + if is_left { -self.0 } else { self.0 } * half).sqrt();
        let short = self.1 * half / long;
        match is_left {
            false => Pair(long, short),
            true if self.1.primal() < 0.0 => Pair(-short, -long),
            true => Pair(short, long),
        }
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<S: Real> $Op for Pair<S> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }
    )*};
}

operators! {
    Add add |a, b| Pair(a.0 + b.0, a.1 + b.1);
    Sub sub |a, b| Pair(a.0 - b.0, a.1 - b.1);
    Mul mul |a, b| Pair(a.0 * b.0 - a.1 * b.1, a.0 * b.1 + a.1 * b.0);
    Div div |a, b| {
        // Scaled, so that the square of the divisor neither overflows nor vanishes.
        let size = b.size();
        if size == f64::INFINITY {
            return a * Pair::of(0.0);
        }
        let Pair(re, im) = b.unscaled(S::of(size));
        (a * Pair(re, -im)).unscaled(b.0 * re + b.1 * im)
    };
}

impl<S: Real> Neg for Pair<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Pair(-self.0, -self.1)
    }
}

impl<S: Real> Number for Pair<S> {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Pair(S::of(value), S::of(0.0))
    }

    #[inline(always)]
    fn primal(self) -> f64 {
        self.0.primal()
    }

    fn exp(self) -> Self {
        let size = self.0.exp();
        Pair(size * self.1.cos(), size * self.1.sin())
    }

    fn sin(self) -> Self {
        Pair(self.0.sin() * self.1.cosh(), self.0.cos() * self.1.sinh())
    }

    fn cos(self) -> Self {
        Pair(self.0.cos() * self.1.cosh(), -self.0.sin() * self.1.sinh())
    }

    fn sinh(self) -> Self {
        Pair(self.0.sinh() * self.1.cos(), self.0.cosh() * self.1.sin())
    }

    fn cosh(self) -> Self {
        Pair(self.0.cosh() * self.1.cos(), self.0.sinh() * self.1.sin())
    }
}
