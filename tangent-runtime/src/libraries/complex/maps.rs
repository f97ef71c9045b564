//! The derivatives of complex functions, as real matrices.

use crate::libraries::maps::{Elementary, sparse};
use crate::libraries::{Number, Real};
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A complex number over any [`Real`].
#[derive(Clone, Copy)]
struct Pair<S>(S, S);

impl<S: Real> Pair<S> {
    /// From one scalar or two.
    #[inline(always)]
    fn read(scalars: &[S]) -> Self {
        Pair(scalars[0], scalars.get(1).copied().unwrap_or(S::of(0.0)))
    }

    /// Lists the matrix that multiplies an operand of `inputs` scalars by this number.
    #[inline(always)]
    fn entries(self, inputs: usize, mut entry: impl FnMut(usize, usize, S)) {
        entry(0, 0, self.0);
        entry(1, 0, self.1);
        if inputs == 2 {
            entry(0, 1, -self.1);
            entry(1, 1, self.0);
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
        let size = b.0.primal().abs().max(b.1.primal().abs());
        if size == f64::INFINITY {
            return a * Pair::of(0.0);
        }
        let (re, im) = (b.0 / S::of(size), b.1 / S::of(size));
        let (Pair(x, y), divisor) = (a * Pair(re, -im), b.0 * re + b.1 * im);
        Pair(x / divisor, y / divisor)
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

pub struct Holomorphic(pub Elementary);

sparse!([] Holomorphic, Reads, Reads, |this, _, at, _, entry| {
    this.0.derivative(Pair::read(at.x[0]), Pair::read(at.y)).entries(2, entry);
});

/// Either operand may be real.
pub enum Binary {
    Difference,
    Product,
    Quotient,
    Power,
}

sparse!([] Binary, Reads, Reads, |this, operand, at, sizes, entry| {
    let (a, b, y) = (Pair::read(at.x[0]), Pair::read(at.x[1]), Pair::read(at.y));
    let is_at_origin = a.0.primal() == 0.0 && a.1.primal() == 0.0;
    let partial = match (this, operand) {
        (Binary::Difference, _) => Pair::of(if operand == 0 { 1.0 } else { -1.0 }),
        (Binary::Product, _) => [b, a][operand],
        (Binary::Quotient, 0) => Pair::of(1.0) / b,
        (Binary::Quotient, _) => -y / b,
        // At the origin, the limits where there are any.
        (Binary::Power, 0) if is_at_origin && b.1.primal() == 0.0 && b.0.primal().fract() == 0.0 => {
            Elementary::Power(b.0.primal() as i64).derivative(a, y)
        }
        (Binary::Power, _) if is_at_origin && b.0.primal() > (S::DEPTH + 1 - operand) as f64 => Pair::of(0.0),
        (Binary::Power, 0) => b * y / a,
        (Binary::Power, _) => y * Pair(a.0.hypot(a.1).ln(), a.1.atan2(a.0)),
    };
    partial.entries(sizes.inputs, entry);
});

pub struct Conjugate;

sparse!([] Conjugate, Skips, Skips, |_, _, _, _, entry| {
    entry(0, 0, S::of(1.0));
    entry(1, 1, S::of(-1.0));
});

pub struct Angle;

sparse!([] Angle, Reads, Skips, |_, _, at, _, entry| {
    // It is the imaginary part of the logarithm.
    let Pair(re, im) = Pair::of(1.0) / Pair::read(at.x[0]);
    entry(0, 0, im);
    entry(0, 1, re);
});

/// From an angle, after a radius if there is one.
pub struct Polar;

sparse!([] Polar, Reads, Reads, |_, operand, at, _, entry| match (operand, at.x[1]) {
    (0, &[angle]) => Pair(angle.cos(), angle.sin()).entries(1, entry),
    _ => Pair(-at.y[1], at.y[0]).entries(1, entry),
});
