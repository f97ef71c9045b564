//! How far two runs of the same code may differ, as when a sum over a `HashMap` takes another order.

use num_traits::Float;

/// The relative difference that passes: 1e-9 in `f64` and 1e-4 in `f32`. Later steps may have enlarged the last bits.
pub fn tolerance(epsilon: f64) -> f64 {
    Float::powf(epsilon, 0.57)
}

/// What is left of terms that cancel, relative to their size.
pub fn noise(epsilon: f64) -> f64 {
    256.0 * epsilon
}

/// It is 0 between two NaNs or equal infinities, and infinite between one of those and anything else.
pub fn distance(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if a == b || a.is_nan() && b.is_nan() => 0.0,
        apart if apart.is_nan() => f64::INFINITY,
        apart => apart,
    }
}

/// The absolute value, or 0 if it is not finite.
#[inline]
pub fn magnitude(value: f64) -> f64 {
    if value.is_finite() { value.abs() } else { 0.0 }
}

/// Between 1 and 2, exact in `f32`, and the same on every run.
#[inline]
pub fn weight(at: usize) -> f64 {
    let mixed = (at as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    1.0 + ((mixed ^ (mixed >> 27)) >> 41) as f64 / f64::from(1 << 23)
}

/// How many floats there are, the largest finite one, and the coarsest precision among them.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub(crate) count: usize,
    pub(crate) largest: f64,
    pub(crate) epsilon: f64,
}

impl Size {
    #[inline]
    pub(crate) fn include(&mut self, value: f64, epsilon: f64) {
        *self = Size {
            count: self.count + 1,
            largest: self.largest.max(magnitude(value)),
            epsilon: self.epsilon.max(epsilon),
        };
    }
}

/// In the type of the first argument.
#[inline(always)]
pub fn power_of_two<T: num_traits::Float>(_like: T, exponent: i32) -> T {
    (T::one() + T::one()).powi(exponent)
}
