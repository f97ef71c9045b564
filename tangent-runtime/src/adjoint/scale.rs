//! Scaling what a fused loop has added up once the derivative by its total is known, or starting over.

use super::{Adjoint, AnyAdjoint};
use num_traits::Float;

/// An adjoint, or a view of one that has no size.
pub trait Scale {
    fn scale_by(&mut self, factor: f64);
}

impl<A: Adjoint> Scale for A {
    #[inline(always)]
    fn scale_by(&mut self, factor: f64) {
        self.scale(factor);
    }
}

impl<A: Adjoint> Scale for [A] {
    #[inline(always)]
    fn scale_by(&mut self, factor: f64) {
        self.iter_mut().for_each(|element| element.scale(factor));
    }
}

impl Scale for dyn AnyAdjoint {
    fn scale_by(&mut self, factor: f64) {
        self.scale_any(factor);
    }
}

/// A factor so large that it could have brought back what underflowed leaves NaN, for the careful sweep to replace.
#[inline(always)]
pub fn scale<Place: Scale + ?Sized, T: Float>(adjoint: &mut Place, factor: T) {
    if factor != T::one() {
        let is_moderate = factor.abs() * T::epsilon() <= T::one();
        adjoint.scale_by(factor.to_f64().filter(|_| is_moderate).unwrap_or(f64::NAN));
    }
}

/// The adjoint of a parameter, which a sweep in plain arithmetic has spoilt.
pub trait Reset {
    fn reset(&mut self);
}

/// Drops what fused loops have added, where the function returns early.
#[cold]
pub fn discard<A: Reset + ?Sized>(adjoint: &mut A) {
    adjoint.reset();
}

impl<A: Adjoint> Reset for A {
    #[inline]
    fn reset(&mut self) {
        *self = A::nothing();
        // It may be the caller's own buffer, which should not show the sign of a zero.
        self.scale(-1.0);
    }
}

impl<A: Adjoint> Reset for [A] {
    #[inline]
    fn reset(&mut self) {
        self.iter_mut().for_each(A::reset);
    }
}
