//! What the tangents of primitives are written with.

use crate::adjoint::Inert;
use crate::values::scalar::Scalar;

/// Whether a tangent from plain formulas is finite, so that the edge rules would give the same.
#[inline(always)]
#[allow(clippy::eq_op, reason = "the difference is NaN for an infinity, and testing it takes no constant")]
pub fn is_usable<T: Scalar>(tangent: T) -> bool {
    let is_usable = !(tangent - tangent).is_nan();
    if !is_usable {
        keep_branch();
    }
    is_usable
}

/// Marks a rare branch. In a vector loop LLVM would run the edge rules for every element, which is slower than no lanes at all.
#[inline(always)]
fn keep_branch() {
    core::hint::cold_path();
    // SAFETY: it has no instruction.
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    #[allow(unsafe_code, reason = "`black_box` would also make the loop load everything again")]
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

/// One operand's term of a tangent. `term` is its formula in `direction`.
///
/// An operand that does not move gives exactly 0, whatever its slope. A constant or an overflow that is infinite has
/// itself for a tangent, so that such tangents cancel only where the values do, and a finite result drops it again.
/// An infinity from a pole never has, so it is never dropped.
#[inline(always)]
pub fn along<T: Scalar>(direction: T, term: T, operand: T, result: T) -> T {
    if is_usable(term) {
        return term;
    }
    if direction == T::zero() {
        return T::zero();
    }
    match direction.is_finite() || direction == operand {
        true if result.is_infinite() => result,
        true if operand.is_infinite() && result.is_finite() => T::zero(),
        _ => unlike_overflow(term, result),
    }
}

/// A tangent that no later operation takes for an overflow's.
#[inline(always)]
fn unlike_overflow<T: Scalar>(term: T, result: T) -> T {
    if term == result { T::nan() } else { term }
}

/// [`along`], for an operation whose slope is infinite at some finite operand.
#[inline(always)]
pub fn along_pole<T: Scalar>(direction: T, term: T, operand: T, result: T, is_pole: bool) -> T {
    if is_usable(term) {
        return term;
    }
    // The tangent of a product that underflowed is no larger than this.
    let tiny = T::literal(4.0) * T::min_positive_value().sqrt() * T::epsilon().sqrt();
    match is_pole {
        false => along(direction, term, operand, result),
        true if direction.abs() < tiny => T::zero(),
        true => unlike_overflow(term, result),
    }
}

/// [`along`] for a direction times a partial derivative from a user's template. It is a method, which is how the source
/// of a template's tangent spells a primitive.
pub trait Along: Scalar {
    #[inline(always)]
    fn along_(self, direction: Self, operand: Self) -> Self {
        let is_absorbed = self.is_nan() && operand.is_infinite() && direction == operand;
        if direction == Self::zero() || is_absorbed { Self::zero() } else { self }
    }
}

impl<T: Scalar> Along for T {}

/// The tangent of what an `as` cast to a float starts from.
pub trait Castable {
    type Float: Scalar;
    fn float(&self) -> Self::Float;
}

impl<T: Scalar> Castable for T {
    type Float = T;

    #[inline(always)]
    fn float(&self) -> T {
        *self
    }
}

impl Castable for Inert {
    type Float = f64;

    #[inline(always)]
    fn float(&self) -> f64 {
        0.0
    }
}

#[inline(always)]
pub fn castable<S: Castable>(tangent: &mut S) -> S::Float {
    tangent.float()
}
