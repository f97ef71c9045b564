//! A float is its own adjoint.

use super::{Adjoint, Carrier, Concrete, Varying};
use crate::support::rounding::Size;
use crate::support::wide::{LANES, wide};
use num_traits::Float;

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Adjoint for $float {
            #[inline(always)]
            fn nothing() -> Self {
                -0.0
            }

            #[inline(always)]
            fn merge(&mut self, other: Self) {
                *self += other;
            }

            #[inline(always)]
            fn scale(&mut self, factor: f64) {
                *self *= factor as $float;
            }

            #[inline(always)]
            fn all_finite(&self) -> bool {
                self.is_finite()
            }

            fn measure(&self, size: &mut Size) {
                size.include(f64::from(*self), <$float>::EPSILON.into());
            }

            #[inline]
            fn are_finite(all: &[Self]) -> bool {
                are_finite(all)
            }
        }

        impl Carrier for $float {}
        impl Concrete for $float {}

        impl Varying for $float {
            type Adjoint = Self;
        }
    )*};
}
floats!(f64, f32);

/// Every gradient in plain arithmetic is tested, so this takes one addition for each number.
#[inline]
fn are_finite<T: Float>(numbers: &[T]) -> bool {
    const SUMS: usize = 8 * LANES;
    let (chunks, rest) = numbers.as_chunks::<SUMS>();
    #[inline(always)]
    fn has_finite_sums<T: Float>(chunks: &[[T; SUMS]]) -> bool {
        let mut sums = [T::zero(); SUMS];
        for chunk in chunks {
            for lane in 0..SUMS {
                sums[lane] = sums[lane] + chunk[lane];
            }
        }
        sums.iter().fold(true, |all, sum| all & sum.is_finite())
    }
    let each = |numbers: &[T]| numbers.iter().fold(true, |all, number| all & number.is_finite());
    // A sum of finite numbers may overflow.
    each(rest)
        && (chunks.is_empty()
            || wide(
                #[inline(always)]
                || has_finite_sums(chunks),
            )
            || each(numbers))
}
