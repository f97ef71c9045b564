//! The templates that every special function's derivatives come from. Each order is the slope of the one before.

use crate::adjoint;
pub use tangent_runtime::__private::libraries::special::{Incomplete, Unary};
use tangent_runtime::Scalar;

pub fn wide<T: Scalar>(x: T) -> f64 {
    x.to_f64().unwrap_or(f64::NAN)
}

#[inline]
pub fn derivative<T: Scalar>(function: Unary, order: usize, x: T) -> T {
    T::literal(function.derivative(order, wide(x)))
}

#[adjoint(derivative, order = 3)]
pub fn derivative_adjoint<T: Scalar>(y: T, function: Unary, order: usize, x: T) {
    d[x] = chained(d[y], derivative(function, order + 1, x));
}

/// 0, with the derivatives of the function. It stands in for another crate's, which gives the value.
#[inline(always)]
pub fn slope_of<T: Scalar>(_function: Unary, _x: T) -> T {
    T::zero()
}

#[adjoint(slope_of, order = 3)]
pub fn slope_of_adjoint<T: Scalar>(y: T, function: Unary, x: T) {
    d[x] = chained(d[y], derivative(function, 1, x));
}

/// See [`Incomplete::derivative`].
pub fn partial<T: Scalar>(function: Incomplete, by: usize, a: T, b: T, x: T) -> T {
    T::literal(function.derivative(by, wide(a), wide(b), wide(x)))
}

#[adjoint(partial, order = 3)]
pub fn partial_adjoint<T: Scalar>(y: T, function: Incomplete, by: usize, a: T, b: T, x: T) {
    d[a] = chained(d[y], partial(function, 4 * by + 1, a, b, x));
    d[b] = chained(d[y], partial(function, 4 * by + 2, a, b, x));
    d[x] = chained(d[y], partial(function, 4 * by + 3, a, b, x));
}

/// A slope that has underflowed gives 0, even for an infinite seed.
#[inline(always)]
pub fn chained<T: Scalar>(seed: T, slope: T) -> T {
    if slope.is_zero() { slope } else { seed * slope }
}

#[adjoint(chained, order = 3)]
pub fn chained_adjoint<T: Scalar>(y: T, seed: T, slope: T) {
    d[seed] = d[y] * slope;
    d[slope] = d[y] * seed;
}
