//! Slices, `Vec`, `VecDeque` and arrays.

use crate::adjoint::{Adjoint, Queue, Seq, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
use alloc::{collections::VecDeque, vec::Vec};

/// Elements past the end of `adjoint` become zero.
#[inline]
pub(super) fn assign_each<'a, T: Differentiable + 'a>(
    elements: impl IntoIterator<Item = &'a mut T>,
    mut adjoint: Seq<T::Adjoint>,
) {
    let mut elements = elements.into_iter();
    // The adjoints lead, or `zip` would swallow the first element that has none.
    for (adjoint, element) in adjoint.0.drain(..).zip(&mut elements) {
        element.assign(adjoint);
    }
    elements.for_each(|element| element.assign(Adjoint::nothing()));
}

macro_rules! parameter {
    ($($Sequence:ty => $Gradient:ty, $Adjoint:ident);*) => {$(
        impl<T: Varying> Varying for $Sequence {
            type Adjoint = $Adjoint<T::Adjoint>;
        }

        impl<T: Parameter> Parameter for $Sequence {
            type Gradient = $Gradient;

            #[inline]
            fn zero_gradient(&self) -> $Gradient {
                self.iter().map(T::zero_gradient).collect()
            }

            #[inline]
            fn to_adjoint(&self) -> Self::Adjoint {
                $Adjoint::from(self.iter().map(T::to_adjoint).collect::<Seq<_>>())
            }

            #[inline]
            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                shape.lengths.push(self.len());
                self.iter().for_each(|element| element.add_shape(shape));
            }
        }
    )*};
}
parameter!([T] => Vec<T::Gradient>, Seq; Vec<T> => Vec<T::Gradient>, Seq; VecDeque<T> => VecDeque<T::Gradient>, Queue);

macro_rules! scalars_of_elements {
    () => {
        #[inline]
        fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
            self.iter().for_each(|element| element.visit_scalars(visit));
        }

        #[inline]
        fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
            self.iter_mut().for_each(|element| element.update_scalars(update));
        }
    };
}

macro_rules! differentiable {
    ($($Sequence:ty),*) => {$(
        impl<T: Differentiable> Differentiable for $Sequence {
            #[inline]
            fn assign(&mut self, adjoint: Self::Adjoint) {
                assign_each(self, adjoint.into());
            }

            scalars_of_elements!();
        }

        plain_outcome!([T: Varying] $Sequence);
    )*};
}
differentiable!(Vec<T>, VecDeque<T>);

impl<T: Varying, const N: usize> Varying for [T; N] {
    type Adjoint = [T::Adjoint; N];
}

plain_outcome!([T: Varying, const N: usize] [T; N]);

impl<T: Parameter, const N: usize> Parameter for [T; N] {
    type Gradient = [T::Gradient; N];

    #[inline(always)]
    fn zero_gradient(&self) -> Self::Gradient {
        self.each_ref().map(T::zero_gradient)
    }

    #[inline(always)]
    fn to_adjoint(&self) -> Self::Adjoint {
        self.each_ref().map(T::to_adjoint)
    }

    #[inline(always)]
    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        self.iter().for_each(|element| element.add_shape(shape));
    }
}

impl<T: Differentiable, const N: usize> Differentiable for [T; N] {
    #[inline(always)]
    fn assign(&mut self, adjoint: Self::Adjoint) {
        self.iter_mut().zip(adjoint).for_each(|(element, adjoint)| element.assign(adjoint));
    }

    scalars_of_elements!();
}
