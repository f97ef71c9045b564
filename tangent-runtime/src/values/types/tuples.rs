//! Tuples of up to twelve elements.

use crate::adjoint::Varying;
use crate::adjoint::tuple::for_tuples;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;

macro_rules! tuple {
    ($($T:ident $index:tt $_Part:ident $_accessor:ident,)*) => {
        impl<$($T: Varying),*> Varying for ($($T,)*) {
            type Adjoint = ($($T::Adjoint,)*);
        }

        plain_outcome!([$($T: Varying),*] ($($T,)*));

        impl<$($T: Parameter),*> Parameter for ($($T,)*) {
            type Gradient = ($($T::Gradient,)*);

            #[inline(always)]
            fn zero_gradient(&self) -> Self::Gradient {
                ($(self.$index.zero_gradient(),)*)
            }

            #[inline(always)]
            fn to_adjoint(&self) -> Self::Adjoint {
                ($(self.$index.to_adjoint(),)*)
            }

            #[inline(always)]
            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                $(self.$index.add_shape(shape);)*
            }
        }

        impl<$($T: Differentiable),*> Differentiable for ($($T,)*) {
            #[inline(always)]
            fn assign(&mut self, adjoint: Self::Adjoint) {
                $(self.$index.assign(adjoint.$index);)*
            }

            #[inline]
            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                $(self.$index.visit_scalars(visit);)*
            }

            #[inline]
            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                $(self.$index.update_scalars(update);)*
            }
        }
    };
}
for_tuples!(tuple);
