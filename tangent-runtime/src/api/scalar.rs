//! Floats, and the checks by which rustc confirms what the macro inferred about a value.

use crate::Differentiable;
use crate::adjoint::{Adjoint, Carrier, Concrete, Varying};
use crate::api::differentiable::Parameter;
use crate::support::entry::UnitSeed;
use crate::support::inspect::Inspect;
use crate::support::outcome::Outcome;
use crate::support::rounding::Size;
use crate::support::shape::Shape;
use num_traits::Float;

/// `f64` or `f32`. The derivatives of a function that is generic over `T: Float` ask for `T: Scalar`.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// #[grad]
/// fn square<T: num_traits::Float>(x: T) -> T {
///     x * x
/// }
///
/// fn slope<T: tangent::Scalar>(x: T) -> T {
///     square::grad(x)
/// }
///
/// assert_eq!((slope(3.0_f32), slope(3.0_f64)), (6.0, 6.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "derivatives are taken in `f64` and `f32`, and `{Self}` is neither",
    note = "in generic code, add the bound `{Self}: tangent::Scalar`"
)]
pub trait Scalar:
    Float
    + Differentiable<Adjoint = Self>
    + Concrete
    + Inspect
    + UnitSeed
    + Outcome<Value = Self>
    + core::ops::AddAssign
    + core::ops::SubAssign
    + core::ops::MulAssign
    + core::fmt::Debug
{
    #[doc(hidden)]
    fn literal(value: f64) -> Self;
}

macro_rules! scalars {
    ($($float:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Scalar for $float {
            #[inline(always)]
            fn literal(value: f64) -> Self {
                value as $float
            }
        }

        impl Adjoint for $float {
            #[inline(always)]
            fn nothing() -> Self {
                -0.0
            }

            #[inline(always)]
            fn merge(&mut self, other: Self) {
                *self += other;
            }

            #[inline(always)]
            fn scale(&mut self, factor: f64) {
                *self *= Self::literal(factor);
            }

            #[inline(always)]
            fn all_finite(&self) -> bool {
                self.is_finite()
            }

            fn measure(&self, size: &mut Size) {
                size.include(f64::from(*self), <$float>::EPSILON.into());
            }

            #[inline]
            fn are_finite(all: &[Self]) -> bool {
                crate::support::kernels::are_finite(all)
            }
        }

        impl Carrier for $float {}
        impl Concrete for $float {}

        impl Varying for $float {
            type Adjoint = Self;
        }

        impl Parameter for $float {
            type Gradient = Self;

            #[inline(always)]
            fn zero_gradient(&self) -> Self {
                0.0
            }

            #[inline(always)]
            fn to_adjoint(&self) -> Self {
                *self
            }

            #[inline(always)]
            fn add_shape(&self, _: &mut Shape) {}
        }

        impl Differentiable for $float {
            #[inline(always)]
            fn assign(&mut self, adjoint: Self) {
                *self = adjoint;
            }

            #[inline(always)]
            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                visit(f64::from(*self));
            }

            #[inline(always)]
            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                *self = Self::literal(update(f64::from(*self)));
            }
        }
    )*};
}
scalars!(f64, f32);
