//! Confirms that a cache holds what its derivatives have just computed again.

use crate::support::rounding::{distance, magnitude, tolerance};
use crate::values::differentiable::{Differentiable, Parameter, deep_copy};
use core::ops::DerefMut;

#[track_caller]
pub fn confirm_cache<T: Differentiable>(stored: Option<&T>, fresh: &T) {
    let Some(stored) = stored else { return };
    let (stored, fresh) = (stored.to_scalars(), fresh.to_scalars());
    let size = fresh.iter().fold(0.0, |size, &it| magnitude(it).max(size));
    let is_same = |(&stored, &fresh)| distance(stored, fresh) <= tolerance(f64::EPSILON) * size;
    assert!(
        stored.len() == fresh.len() && stored.iter().zip(&fresh).all(is_same),
        "tangent: a cache holds another value than its method now computes, so it has no derivative; \
         clear it when the fields change"
    );
}

#[track_caller]
pub fn cached<'a, T: Parameter + ?Sized>(stored: &'a T, fresh: &T) -> &'a T {
    confirm_cache(Some(&deep_copy(stored)), &deep_copy(fresh));
    stored
}

/// `*guard = value`.
pub fn fill_cache<T>(mut guard: impl DerefMut<Target = T>, value: T) {
    *guard = value;
}

/// Has the value of `value`, and in differentiated code the derivative of `stand_in`.
#[inline(always)]
pub fn standing_in<V, W>(value: V, _stand_in: W) -> V {
    value
}
