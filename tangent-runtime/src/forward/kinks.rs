//! The values of the primitives that only the compiler writes. Their templates say what the other operands are for.

use crate::values::scalar::Scalar;

#[inline(always)]
pub fn leaning_abs<T: Scalar>(x: T, _: T) -> T {
    x.abs()
}

#[inline(always)]
pub fn leaning_abs_sub<T: Scalar>(a: T, b: T, _: T) -> T {
    a.abs_sub(b)
}

#[inline(always)]
pub fn leaning_max<T: Scalar>(a: T, b: T, _: T) -> T {
    a.max(b)
}

#[inline(always)]
pub fn leaning_min<T: Scalar>(a: T, b: T, _: T) -> T {
    a.min(b)
}

#[inline(always)]
pub fn leaning_clamp<T: Scalar>(x: T, low: T, high: T, _: T, _: T) -> T {
    x.clamp(low, high)
}

#[inline(always)]
pub fn unsmooth<T: Scalar>(_: T, _: bool) -> T {
    T::zero()
}

#[inline(always)]
pub fn onto_pole<T: Scalar>(direction: T, _: bool) -> T {
    direction
}

#[inline(always)]
pub fn guarded_term<T: Scalar>(_: T, guarded: T, _: T) -> T {
    guarded
}
