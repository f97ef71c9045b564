//! Scaling what a fused loop has added up, once the derivative by its total is known.

use super::{Adjoint, AnyAdjoint};
use crate::scalar::Scalar;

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

#[inline(always)]
pub fn scale<Place: Scale + ?Sized, T: Scalar>(adjoint: &mut Place, factor: T) {
    if factor != T::one() {
        adjoint.scale_by(factor.to_f64().unwrap_or(f64::NAN));
    }
}
