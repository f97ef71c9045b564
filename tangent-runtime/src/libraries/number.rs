//! The numbers that maps compute in: floats, and for higher orders their duals.

use super::kernel::{Kernel, Layout};
use super::tally::Tallied;
use crate::sweeps::careful;
use crate::values::scalar::Scalar;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};
use num_traits::Float;

/// A real or a complex number.
pub trait Number:
    Copy
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A constant.
    fn of(value: f64) -> Self;
    /// The real part, without its directions.
    fn primal(self) -> f64;
    fn exp(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;

    /// To a whole power.
    fn power(self, exponent: i64) -> Self {
        let mut base = if exponent < 0 { Self::of(1.0) / self } else { self };
        let (mut result, mut bits) = (Self::of(1.0), exponent.unsigned_abs());
        while bits > 0 {
            if bits & 1 == 1 {
                result = result * base;
            }
            (base, bits) = (base * base, bits >> 1);
        }
        result
    }
}

/// Whether a product is of a direction or of a seed.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweep {
    Forward,
    Reverse,
}

/// What a map computes in: a float, or at higher orders a float with its directions.
pub trait Real: Number + AddAssign + Tallied {
    /// How many directions are nested inside.
    const DEPTH: usize;

    /// The relative spacing of the floats inside.
    fn precision() -> f64;
    /// The least positive normal float inside.
    fn smallest_normal() -> f64;
    /// The adjoint of a value that does not reach the result.
    fn unreached() -> Self;
    /// This value, with NaN in every direction.
    fn without_known_slope(value: f64) -> Self;

    /// The value for `n = 0`, and otherwise the slope along direction `n`.
    fn term(self, n: usize) -> f64;
    /// The derivative along each direction whose bit is set.
    fn part(self, directions: usize) -> f64;
    /// The inverse of `part`.
    fn from_parts(part: &dyn Fn(usize) -> f64) -> Self;
    /// Whether the test holds of the value and of every derivative.
    fn all(self, test: impl Fn(f64) -> bool + Copy) -> bool;

    fn sqrt(self) -> Self;
    fn ln(self) -> Self;
    fn powf(self, exponent: Self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn atan2(self, other: Self) -> Self;
    /// A function of this number, whose derivative of order `first + n` at its value is `derivative(first + n)`.
    fn through(self, first: usize, derivative: &impl Fn(usize) -> f64) -> Self;

    /// A derivative times a slope. A zero derivative stays as it is, even if the slope is infinite or NaN. In
    /// reverse a zero slope gives 0 too, since it lies nearer the input.
    fn times(self, slope: Self, sweep: Sweep) -> Self;
    /// Like `times`, by the inverse of `divisor`.
    fn over(self, divisor: Self, sweep: Sweep) -> Self;
    /// A seed at a singularity, which not even a computed zero cancels.
    fn nan_if_reached(self) -> Self;
    /// A seed through a kink whose side is unknown: 0 for the operand, and NaN for its tangents.
    fn through_kink(self) -> Self;

    /// Adds `factor * a * b` to `c`, unless `K` cannot work in this type. Tells whether it did.
    #[doc(hidden)]
    fn multiply_on<K: Kernel>(
        factor: f64,
        a: (&[Self], Layout),
        b: (&[Self], Layout),
        c: (&mut [Self], Layout),
    ) -> bool;

    /// Zero, in every direction too.
    #[inline(always)]
    fn vanishes(self) -> bool {
        self.all(|part| part == 0.0)
    }

    /// Whether it differs from `unreached`.
    #[inline(always)]
    fn is_reached(self) -> bool {
        !self.all(|part| part == 0.0 && part.is_sign_negative())
    }

    /// Finite, in every direction too.
    #[inline(always)]
    fn is_bounded(self) -> bool {
        self.all(f64::is_finite)
    }

    /// Whether the value or any derivative is NaN.
    #[inline(always)]
    fn has_nan(self) -> bool {
        !self.all(|part| !part.is_nan())
    }
}

macro_rules! from_float {
    ($($name:ident($($other:ident)?))*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)?) -> Self {
            Float::$name(self $(, $other)?)
        }
    )*};
}

impl<T: Scalar> Number for T {
    #[inline(always)]
    fn of(value: f64) -> T {
        T::literal(value)
    }

    #[inline(always)]
    fn primal(self) -> f64 {
        self.to_f64().unwrap_or(f64::NAN)
    }

    from_float!(exp() sin() cos() sinh() cosh());
}

impl<T: Scalar> Real for T {
    const DEPTH: usize = 0;

    #[inline(always)]
    fn precision() -> f64 {
        T::epsilon().primal()
    }

    #[inline(always)]
    fn smallest_normal() -> f64 {
        T::min_positive_value().primal()
    }

    #[inline(always)]
    fn unreached() -> T {
        T::nothing()
    }

    fn without_known_slope(value: f64) -> T {
        T::literal(value)
    }

    #[inline(always)]
    fn term(self, _: usize) -> f64 {
        self.primal()
    }

    fn part(self, _: usize) -> f64 {
        self.primal()
    }

    fn from_parts(part: &dyn Fn(usize) -> f64) -> T {
        T::literal(part(0))
    }

    #[inline(always)]
    fn all(self, test: impl Fn(f64) -> bool + Copy) -> bool {
        test(self.primal())
    }

    from_float!(sqrt() ln() powf(exponent) hypot(other) atan2(other));

    #[inline(always)]
    fn through(self, first: usize, derivative: &impl Fn(usize) -> f64) -> T {
        T::literal(derivative(first))
    }

    #[inline(always)]
    fn times(self, slope: T, sweep: Sweep) -> T {
        match sweep {
            Sweep::Forward if self == T::zero() => self,
            Sweep::Forward => self * slope,
            Sweep::Reverse => careful::times_in_lanes(self, slope),
        }
    }

    #[inline(always)]
    fn over(self, divisor: T, sweep: Sweep) -> T {
        match sweep {
            Sweep::Forward if self == T::zero() => self,
            Sweep::Forward => self / divisor,
            Sweep::Reverse => careful::over_in_lanes(self, divisor),
        }
    }

    #[inline(always)]
    fn is_reached(self) -> bool {
        self.primal().to_bits() != (-0.0_f64).to_bits()
    }

    #[inline(always)]
    fn nan_if_reached(self) -> T {
        if self.is_reached() { T::nan() } else { self }
    }

    #[inline(always)]
    fn through_kink(self) -> T {
        careful::times_in_lanes(self, T::zero())
    }

    fn multiply_on<K: Kernel>(
        factor: f64,
        a: (&[T], Layout),
        b: (&[T], Layout),
        c: (&mut [T], Layout),
    ) -> bool {
        // A kernel would spread an infinity over entries that a zero should shield from it.
        let can = is_finite(a.0) && is_finite(b.0);
        if can {
            K::multiply(T::literal(factor), a, b, c);
        }
        can
    }
}

/// By a sum that vectorises. One that overflows only sends its product the slow way.
fn is_finite<T: Scalar>(scalars: &[T]) -> bool {
    let (chunks, rest) = scalars.as_chunks::<16>();
    let sums =
        chunks.iter().fold([T::zero(); 16], |sums, chunk| core::array::from_fn(|i| sums[i] + chunk[i]));
    sums.iter().chain(rest).all(|sum| sum.is_finite())
}

#[inline(always)]
pub fn add<S: Real>(target: &mut [S], source: &[S]) {
    target.iter_mut().zip(source).for_each(|(target, &source)| *target += source);
}
