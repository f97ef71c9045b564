//! The careful arithmetic of reverse mode, for where a zero meets an infinity.
//!
//! An adjoint of -0.0 says that its value does not reach the result, and +0.0 is a zero that was computed. Every
//! adjoint starts at -0.0, and addition keeps the two apart by itself: only -0.0 + -0.0 gives -0.0.

use crate::values::scalar::Scalar;
use core::cmp::Ordering;
use core::hint::{cold_path, select_unpredictable as select};

#[inline(always)]
pub fn is_reached<T: Scalar>(adjoint: T) -> bool {
    adjoint != T::zero() || adjoint.is_sign_positive()
}

/// Whether a number is neither 0, infinite nor NaN.
#[inline(always)]
#[allow(clippy::eq_op, reason = "the difference is NaN for an infinity, so one comparison serves")]
pub fn is_ordinary<T: Scalar>(number: T) -> bool {
    let is_ordinary = number.partial_cmp(&(number - number)).is_some_and(Ordering::is_ne);
    if !is_ordinary {
        cold_path();
    }
    is_ordinary
}

/// `adjoint * slope`, where a zero on either side wins over an infinity or a NaN on the other.
#[inline(always)]
pub fn times<T: Scalar>(adjoint: T, slope: T) -> T {
    let product = adjoint * slope;
    if product == T::zero() || product.is_nan() {
        // A predicted branch keeps the tests off the chain of dependent operations.
        cold_path();
        return times_in_lanes(adjoint, slope);
    }
    product
}

/// [`times`] for vector loops.
#[inline(always)]
pub fn times_in_lanes<T: Scalar>(adjoint: T, slope: T) -> T {
    let zero = T::zero();
    select(adjoint == zero, adjoint, select(slope == zero, zero, adjoint * slope))
}

/// [`times`] for a vector loop that does not change the adjoint, which LLVM then tests once.
#[inline(always)]
pub fn times_steady<T: Scalar>(adjoint: T, slope: T) -> T {
    if is_ordinary(adjoint) { adjoint * slope + T::zero() } else { times_in_lanes(adjoint, slope) }
}

/// `adjoint / divisor`, with the zeros of [`times`].
#[inline(always)]
pub fn over<T: Scalar>(adjoint: T, divisor: T) -> T {
    let quotient = adjoint / divisor;
    if quotient == T::zero() || quotient.is_nan() {
        cold_path();
        return select(
            adjoint == T::zero(),
            adjoint,
            select(divisor.is_infinite(), T::zero(), quotient + T::zero()),
        );
    }
    quotient
}

#[inline(always)]
pub fn over_in_lanes<T: Scalar>(adjoint: T, divisor: T) -> T {
    let zero = T::zero();
    select(adjoint == zero, adjoint, select(divisor.abs() > T::max_value(), zero, adjoint / divisor))
}

/// `-adjoint`, where a zero keeps its meaning.
#[inline(always)]
pub fn opposite<T: Scalar>(adjoint: T) -> T {
    select(adjoint == T::zero(), adjoint, -adjoint)
}

/// The adjoint on its way into an infinite slope. A computed zero may be all that is left of a finite derivative, as
/// in `x.sqrt().powi(2)`, so it becomes NaN.
#[inline(always)]
pub fn at_pole<T: Scalar>(adjoint: T, is_pole: bool) -> T {
    select(is_pole & (adjoint == T::zero()) & (adjoint.signum() > T::zero()), T::nan(), adjoint)
}

/// The adjoint of a result, or 0 if it is an infinite slope that the result has only by underflow.
#[inline(always)]
pub fn unless_underflow<T: Scalar>(adjoint: T, operand: T, result: T) -> T {
    select(
        (result == T::zero()) & (operand != T::zero()) & (adjoint * T::zero()).is_nan(),
        T::zero(),
        adjoint,
    )
}

/// What a tangent's formula contributes to a value that it reads. It does not read it along a direction of 0.
#[inline(always)]
pub fn if_moved<T: Scalar>(contribution: T, direction: T) -> T {
    select(direction == T::zero(), T::neg_zero(), contribution)
}

/// Tells a caller's seed that its zeros are outputs which do not count.
#[inline(always)]
pub fn seed<G: crate::Differentiable>(mut seed: G) -> G {
    seed.update_scalars(&mut |scalar| if scalar == 0.0 { -0.0 } else { scalar });
    seed
}

/// A derivative for the caller, whose zeros have no sign.
#[inline(always)]
pub fn shown<G: crate::Differentiable>(mut derivative: G) -> G {
    derivative.update_scalars(&mut |scalar| scalar + 0.0);
    derivative
}

/// Keeps a fallback out of the way of the code around it.
#[cold]
#[inline(never)]
pub fn rarely<T>(run: impl FnOnce() -> T) -> T {
    run()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPECIAL: [f64; 7] = [-0.0, 0.0, 2.0, -3.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

    #[test]
    fn both_forms_agree_and_only_an_unreached_adjoint_gives_an_unreached_one() {
        for (adjoint, other) in SPECIAL.into_iter().flat_map(|a| SPECIAL.map(|b| (a, b))) {
            let pairs = [
                (times(adjoint, other), times_in_lanes(adjoint, other)),
                (over(adjoint, other), over_in_lanes(adjoint, other)),
            ];
            for (scalar, in_lanes) in pairs {
                assert!(scalar.to_bits() == in_lanes.to_bits() || scalar.is_nan() && in_lanes.is_nan());
                assert_eq!(is_reached(scalar), is_reached(adjoint), "{adjoint}, {other}");
            }
        }
    }
}
