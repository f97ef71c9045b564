//! The adjoint of a range of floats.

use super::{Adjoint, Carrier, Concrete, Structure};
use crate::support::rounding::Size;

#[derive(Clone)]
pub struct Ends<A>(pub(crate) [A; 2]);

impl<A> Ends<A> {
    #[inline(always)]
    pub fn start(&mut self) -> &mut A {
        &mut self.0[0]
    }

    #[inline(always)]
    pub fn end(&mut self) -> &mut A {
        &mut self.0[1]
    }
}

impl<A: Adjoint> Adjoint for Ends<A> {
    #[inline(always)]
    fn nothing() -> Self {
        Ends(Adjoint::nothing())
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }

    #[inline(always)]
    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.0.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.0.measure(size);
    }
}

impl<A> Carrier for Ends<A> {}
impl<A: Adjoint> Concrete for Ends<A> {}
impl<A> Structure for Ends<A> {}

// That of `Reverse`, whose pattern does not show that it is no variant.
impl<A> Structure for (A,) {}
