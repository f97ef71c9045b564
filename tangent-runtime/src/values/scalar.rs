//! Floats as values.

use crate::adjoint::Concrete;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::inspect::Inspect;
use crate::values::outcome::Outcome;
use crate::values::shape::Shape;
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
    + crate::support::matrices::Products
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

/// What a gradient can start from. It stands apart from [`Scalar`] for the sake of its message.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a scalar result, and this function returns `{Self}`",
    note = "call `vjp` with a seed"
)]
pub trait UnitSeed {
    const UNIT_SEED: Self;
}

impl UnitSeed for f64 {
    const UNIT_SEED: f64 = 1.0;
}

impl UnitSeed for f32 {
    const UNIT_SEED: f32 = 1.0;
}
