//! What makes a formula read like code on floats.

use super::maps::{Partial, Sided, norm_slopes};
use super::{Dual, Number, Real, Sweep};
use core::cmp::Ordering;
use core::iter::{Product, Sum};
use core::ops::{Add, Div, Mul, Sub};

macro_rules! with_floats {
    ($($Op:ident $op:ident)*) => {$(
        impl<S: Real> $Op<f64> for Dual<S> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: f64) -> Self {
                self.$op(Self::of(other))
            }
        }

        impl<S: Real> $Op<Dual<S>> for f64 {
            type Output = Dual<S>;

            #[inline(always)]
            fn $op(self, other: Dual<S>) -> Dual<S> {
                Dual::of(self).$op(other)
            }
        }
    )*};
}
with_floats!(Add add Sub sub Mul mul Div div);

impl<S: Real> PartialEq<f64> for Dual<S> {
    fn eq(&self, other: &f64) -> bool {
        self.primal() == *other
    }
}

impl<S: Real> PartialOrd<f64> for Dual<S> {
    fn partial_cmp(&self, other: &f64) -> Option<Ordering> {
        self.primal().partial_cmp(other)
    }
}

impl<S: Real> Sum for Dual<S> {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.reduce(Add::add).unwrap_or(Self::of(0.0))
    }
}

impl<S: Real> Product for Dual<S> {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.reduce(Mul::mul).unwrap_or(Self::of(1.0))
    }
}

/// The functions of floats that [`Number`] and [`Real`] do not have.
#[allow(missing_docs, reason = "they are those of `f64`")]
impl<S: Real> Dual<S> {
    pub fn powi(self, exponent: i32) -> Self {
        self.power(exponent.into())
    }

    pub fn recip(self) -> Self {
        1.0 / self
    }

    pub fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    pub fn atan(self) -> Self {
        self.atan2(Self::of(1.0))
    }

    pub fn asin(self) -> Self {
        self.atan2(((1.0 - self) * (1.0 + self)).sqrt())
    }

    pub fn acos(self) -> Self {
        ((1.0 - self) * (1.0 + self)).sqrt().atan2(self)
    }

    pub fn ln_1p(self) -> Self {
        let x = self.primal();
        let factors = [1.0, -1.0, 2.0];
        let power = |n: usize| num_traits::Float::powi(1.0 + x, -(n as i32));
        self.through(0, &|n| if n == 0 { num_traits::Float::ln_1p(x) } else { factors[n - 1] * power(n) })
    }

    pub fn exp_m1(self) -> Self {
        let x = self.primal();
        self.through(0, &|n| if n == 0 { num_traits::Float::exp_m1(x) } else { num_traits::Float::exp(x) })
    }

    pub fn abs(self) -> Self {
        Self::along([self], [Sided::sign(self.value)])
    }

    pub fn max(self, other: Self) -> Self {
        match self.primal().partial_cmp(&other.primal()) {
            Some(Ordering::Equal) => (self + other + (self - other).abs()) * 0.5,
            Some(Ordering::Greater) => self,
            None if other.primal().is_nan() => self,
            _ => other,
        }
    }

    pub fn min(self, other: Self) -> Self {
        -(-self).max(-other)
    }

    /// The Euclidean norm, with the rules of a kink at the origin.
    pub fn norm(parts: &[Self]) -> Self {
        let square: Self = parts.iter().map(|&part| part * part).sum();
        match super::maps::is_moderate(square.value.sqrt()) {
            true => square.sqrt(),
            false => {
                Self::along(parts.iter().copied(), norm_slopes(parts.iter().map(|it| it.value).collect(), 2))
            }
        }
    }

    /// A function that grows in proportion to its arguments is the sum of each times its slope.
    fn along(parts: impl IntoIterator<Item = Self>, slopes: impl IntoIterator<Item = Sided<S>>) -> Self {
        let term = |(part, slope): (Self, Sided<S>)| Dual {
            value: slope.apply(part.value, Sweep::Forward),
            slope: slope.apply(part.slope, Sweep::Reverse),
        };
        parts.into_iter().zip(slopes).map(term).sum()
    }
}
