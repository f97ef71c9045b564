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

    /// At first order, whether a product of four such numbers is within the range of floats.
    #[inline(always)]
    pub fn is_moderate(self) -> bool {
        let (square, least) =
            ((self.0 * self.0 + self.1 * self.1).primal(), S::of(S::smallest_normal()).sqrt().primal());
        S::DEPTH == 0 && square > least && square < 1.0 / least
    }

    /// The quotient of two moderate numbers, with one division.
    #[inline(always)]
    pub fn over_moderate(self, Pair(re, im): Self) -> Self {
        let scale = S::of(1.0) / (re * re + im * im);
        self * Pair(re * scale, -im * scale)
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
    Div div |a, b| if a.is_moderate() && b.is_moderate() { a.over_moderate(b) } else { scaled_quotient(a, b) };
}

/// The square of the divisor neither overflows nor vanishes.
#[inline(never)]
fn scaled_quotient<S: Real>(a: Pair<S>, b: Pair<S>) -> Pair<S> {
    let size = b.size();
    if size == f64::INFINITY {
        return a * Pair::of(0.0);
    }
    let Pair(re, im) = b.unscaled(S::of(size));
    (a * Pair(re, -im)).unscaled(b.0 * re + b.1 * im)
}

/// The hyperbolic sine and cosine. A root costs far less than a second exponential.
#[inline(always)]
fn sinh_and_cosh<S: Real>(x: S) -> (S, S) {
    let sinh = x.sinh();
    (
        sinh,
        if S::DEPTH == 0 && x.primal().abs() < 20.0 { (S::of(1.0) + sinh * sinh).sqrt() } else { x.cosh() },
    )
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
        let (sinh, cosh) = sinh_and_cosh(self.1);
        Pair(self.0.sin() * cosh, self.0.cos() * sinh)
    }

    fn cos(self) -> Self {
        let (sinh, cosh) = sinh_and_cosh(self.1);
        Pair(self.0.cos() * cosh, -self.0.sin() * sinh)
    }

    fn sinh(self) -> Self {
        let (sinh, cosh) = sinh_and_cosh(self.0);
        Pair(sinh * self.1.cos(), cosh * self.1.sin())
    }

    fn cosh(self) -> Self {
        let (sinh, cosh) = sinh_and_cosh(self.0);
        Pair(cosh * self.1.cos(), sinh * self.1.sin())
    }
}
