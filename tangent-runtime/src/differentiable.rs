//! Values as callers see them: gradients, seeds and buffers, which have their parameter's own type.

use crate::adjoint::Varying;
use alloc::vec::Vec;

/// A type that an entry point can take as a `wrt` parameter or a seed. It may borrow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no gradient",
    note = "put `#[derive(Differentiable)]` on the type, or mark this parameter `#[constant]`"
)]
pub trait Parameter: Varying {
    /// The owned form: `Vec<f64>` for `&[f64]`.
    type Gradient: Differentiable<Adjoint = Self::Adjoint>;

    /// A copy in which every float that is not `#[constant]` is zero.
    fn zero_gradient(&self) -> Self::Gradient;

    /// The floats of this value, read as derivatives.
    fn to_adjoint(&self) -> Self::Adjoint;

    /// Appends the length of every sequence and map inside, outermost first.
    fn lengths(&self, lengths: &mut Vec<usize>);
}

pub type GradientOf<T> = <T as Parameter>::Gradient;

/// An owned value that can carry derivatives.
pub trait Differentiable: Parameter<Gradient = Self> + Sized {
    /// Overwrites every float that is not `#[constant]` with its entry in `adjoint`.
    #[doc(hidden)]
    fn assign(&mut self, adjoint: Self::Adjoint);
}
