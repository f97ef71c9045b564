//! `Option`, which has the adjoint of its payload, and `Result` and `ControlFlow`, which add that of an error.

use crate::adjoint::{Adjoint, ResultAdjoint, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
use core::convert::identity;
use core::ops::ControlFlow;

impl<T: Varying> Varying for Option<T> {
    type Adjoint = T::Adjoint;
}

impl<T: Varying, E> Varying for Result<T, E> {
    type Adjoint = ResultAdjoint<T::Adjoint>;
}

impl<B, C: Varying> Varying for ControlFlow<B, C> {
    type Adjoint = ResultAdjoint<C::Adjoint>;
}

plain_outcome!([B, C: Varying] ControlFlow<B, C>);

macro_rules! optional {
    ($Type:ident<T $(, $E:ident)?>, $Present:ident, |$value:ident| $zero:expr, $wrap:expr, $unwrap:expr) => {
        impl<T: Parameter $(, $E: Clone)?> Parameter for $Type<T $(, $E)?> {
            type Gradient = $Type<T::Gradient $(, $E)?>;

            #[inline]
            fn zero_gradient(&self) -> Self::Gradient {
                let $value = self.as_ref();
                $zero
            }

            #[inline]
            fn to_adjoint(&self) -> Self::Adjoint {
                if let $Present(value) = self { $wrap(value.to_adjoint()) } else { Adjoint::nothing() }
            }

            #[inline]
            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                shape.lengths.push(self.iter().len());
                self.iter().for_each(|value| value.add_shape(shape));
            }
        }

        impl<T: Differentiable $(, $E: Clone)?> Differentiable for $Type<T $(, $E)?> {
            #[inline]
            fn assign(&mut self, adjoint: Self::Adjoint) {
                let adjoint = $unwrap(adjoint);
                if let $Present(value) = self {
                    value.assign(adjoint);
                }
            }

            #[inline]
            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                self.iter().for_each(|value| value.visit_scalars(visit));
            }

            #[inline]
            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                self.iter_mut().for_each(|value| value.update_scalars(update));
            }
        }
    };
}
optional!(Option<T>, Some, |value| value.map(T::zero_gradient), identity, identity);
optional!(Result<T, E>, Ok, |value| value.map(T::zero_gradient).map_err(E::clone), ResultAdjoint::from_ok, only_ok);

/// A gradient has a copy of the error, in which there is no place for a derivative.
#[inline]
fn only_ok<A>(adjoint: ResultAdjoint<A>) -> A {
    assert!(
        adjoint.error.is_zero(),
        "tangent: a gradient cannot hold the derivative of an error; use an enum with `#[derive(Differentiable)]`"
    );
    adjoint.ok
}
