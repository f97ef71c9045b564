//! The numbers that maps compute in: floats, and for higher orders their duals.

use super::maps::{Kernel, Layout};
use crate::scalar::Scalar;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};
use core::sync::atomic::{AtomicUsize, Ordering};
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
    fn of(value: f64) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;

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

pub trait Real: Number + AddAssign {
    /// How many directions are nested inside.
    const DEPTH: usize;

    /// The number without its directions.
    fn primal(self) -> f64;
    /// Zero, in every direction too.
    fn vanishes(self) -> bool;
    fn sqrt(self) -> Self;
    fn ln(self) -> Self;
    fn hypot(self, other: Self) -> Self;
    fn atan2(self, other: Self) -> Self;

    /// Adds `factor * a * b` to `c`, unless `K` cannot work in this type. Tells whether it did.
    fn multiply_on<K: Kernel>(
        factor: f64,
        a: (&[Self], Layout),
        b: (&[Self], Layout),
        c: (&mut [Self], Layout),
    ) -> bool;

    /// The product, or exactly 0 for a zero `self`, even where `partial` is infinite or NaN.
    #[inline(always)]
    fn reaching(self, partial: Self) -> Self {
        if self.vanishes() { self } else { self * partial }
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

    from_float!(sin() cos() sinh() cosh());
}

impl<T: Scalar> Real for T {
    const DEPTH: usize = 0;

    #[inline(always)]
    fn primal(self) -> f64 {
        self.to_f64().unwrap_or(f64::NAN)
    }

    #[inline(always)]
    fn vanishes(self) -> bool {
        self == T::zero()
    }

    from_float!(sqrt() ln() hypot(other) atan2(other));

    fn multiply_on<K: Kernel>(
        factor: f64,
        a: (&[T], Layout),
        b: (&[T], Layout),
        c: (&mut [T], Layout),
    ) -> bool {
        // A kernel would spread an infinity over entries that a zero should shield from it.
        let can = is_finite(a.0) && is_finite(b.0);
        if can {
            keep_pages(size_of_val(a.0) + size_of_val(b.0) + size_of_val(c.0));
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

/// glibc hands free memory back to the kernel once it exceeds twice the largest block ever freed, up to 32 MiB. A
/// gradient frees several matrices of one size, so each call would fault them in again, at more than the cost of a
/// product. Freeing one larger block, never touched, prevents that. Other allocators lose nothing by it.
fn keep_pages(bytes: usize) {
    static LARGEST: AtomicUsize = AtomicUsize::new(1 << 17);
    let block = bytes.saturating_mul(4).min(31 << 20);
    if block > LARGEST.load(Ordering::Relaxed) {
        LARGEST.store(block, Ordering::Relaxed);
        let mut room = alloc::vec::Vec::<u8>::new();
        let _ = room.try_reserve_exact(block);
        core::hint::black_box(room);
    }
}
