//! `Option`, `Result` and `ControlFlow`, which have the adjoint of their one varying payload.

use crate::adjoint::{Adjoint, Varying};
use crate::api::differentiable::{Differentiable, Parameter};
use crate::support::outcome::plain_outcome;
use crate::support::shape::Shape;
use core::ops::ControlFlow;

impl<T: Varying> Varying for Option<T> {
    type Adjoint = T::Adjoint;
}

impl<T: Varying, E> Varying for Result<T, E> {
    type Adjoint = T::Adjoint;
}

impl<B, C: Varying> Varying for ControlFlow<B, C> {
    type Adjoint = C::Adjoint;
}

plain_outcome!([B, C: Varying] ControlFlow<B, C>);

macro_rules! optional {
    ($Type:ident<T $(, $E:ident)?>, $Present:ident, |$value:ident| $zero:expr) => {
        impl<T: Parameter $(, $E: Clone)?> Parameter for $Type<T $(, $E)?> {
            type Gradient = $Type<T::Gradient $(, $E)?>;

            #[inline]
            fn zero_gradient(&self) -> Self::Gradient {
                let $value = self.as_ref();
                $zero
            }

            #[inline]
            fn to_adjoint(&self) -> T::Adjoint {
                if let $Present(value) = self { value.to_adjoint() } else { Adjoint::nothing() }
            }

            #[inline]
            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                shape.lengths.push(self.iter().len());
                self.iter().for_each(|value| value.add_shape(shape));
            }
        }

        impl<T: Differentiable $(, $E: Clone)?> Differentiable for $Type<T $(, $E)?> {
            #[inline]
            fn assign(&mut self, adjoint: T::Adjoint) {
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
optional!(Option<T>, Some, |value| value.map(T::zero_gradient));
optional!(Result<T, E>, Ok, |value| value.map(T::zero_gradient).map_err(E::clone));
