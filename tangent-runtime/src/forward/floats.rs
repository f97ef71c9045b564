//! What the tangents of primitives are written with.

use crate::adjoint::Inert;
use crate::scalar::Scalar;

/// `contribution`, or exactly 0 for an operand that does not move, even where its partial derivative is infinite.
#[inline(always)]
pub fn along<T: Scalar>(direction: T, contribution: T) -> T {
    if direction == T::zero() { T::zero() } else { contribution }
}

#[inline(always)]
pub fn times<T: Scalar>(direction: T, partial: T) -> T {
    along(direction, direction * partial)
}

/// [`along`], with a test that needs the contribution, so that LLVM computes that in any case.
#[inline(always)]
pub fn along_eagerly<T: Scalar>(direction: T, contribution: T) -> T {
    if contribution.is_nan() { along(direction, contribution) } else { contribution + T::zero() }
}

#[inline(always)]
pub fn times_eagerly<T: Scalar>(direction: T, partial: T) -> T {
    along_eagerly(direction, direction * partial)
}

/// [`along`] as a method, which is how a primitive with a template is spelled.
pub trait Along: Scalar {
    #[inline(always)]
    fn along_(self, direction: Self) -> Self {
        along(direction, self)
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
