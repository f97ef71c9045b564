//! In a driver, a pooled list stands in for the `Vec` that is the gradient of a slice.

use crate::adjoint::{Seq, Varying};
use crate::support::pool::Pooled;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::shape::Shape;
use alloc::vec::Vec;

#[diagnostic::do_not_recommend]
impl<T: Varying> Varying for Pooled<T> {
    type Adjoint = Seq<T::Adjoint>;
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Parameter for Pooled<T> {
    type Gradient = Self;

    #[inline]
    fn zero_gradient(&self) -> Self {
        self.iter().map(T::zero_gradient).collect()
    }

    #[inline]
    fn to_adjoint(&self) -> Self::Adjoint {
        Vec::to_adjoint(self)
    }

    #[inline]
    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        Vec::add_shape(self, shape);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Differentiable for Pooled<T> {
    #[inline]
    fn assign(&mut self, adjoint: Self::Adjoint) {
        Vec::assign(self, adjoint);
    }

    #[inline]
    fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
        Vec::visit_scalars(self, visit);
    }

    #[inline]
    fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
        Vec::update_scalars(self, update);
    }
}
