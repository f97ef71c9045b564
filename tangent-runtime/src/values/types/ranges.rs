//! Ranges of floats, whose ends vary, and `Reverse`.

use crate::adjoint::{Ends, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
use core::cmp::Reverse;
use core::ops::{Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

/// `$ends` lists the ends that a range has, from position `$first` of its adjoint.
macro_rules! range {
    ($T:ty, $Range:ident, $first:literal, |$this:ident| $ends:expr, |$made:pat_param| $make:expr) => {
        impl Varying for $Range<$T> {
            type Adjoint = Ends<$T>;
        }

        plain_outcome!([] $Range<$T>);

        impl Parameter for $Range<$T> {
            type Gradient = Self;

            fn zero_gradient(&self) -> Self {
                let mut zero = self.clone();
                zero.update_scalars(&mut |_| 0.0);
                zero
            }

            fn to_adjoint(&self) -> Ends<$T> {
                let ($this, mut adjoint) = (self, Ends([0.0; 2]));
                adjoint.0[$first..].iter_mut().zip($ends).for_each(|(part, end)| *part = end);
                adjoint
            }

            fn add_shape(&self, _: &mut Shape) {}
        }

        impl Differentiable for $Range<$T> {
            fn assign(&mut self, adjoint: Ends<$T>) {
                let mut parts = adjoint.0.into_iter().skip($first);
                self.update_scalars(&mut |_| parts.next().map_or(0.0, |part| (part + 0.0).into()));
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                let $this = self;
                $ends.visit_scalars(visit);
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                let $this = &*self;
                let mut ends = $ends;
                ends.update_scalars(update);
                let $made = ends;
                *self = $make;
            }
        }
    };
    ($($T:ty)*) => {$(
        range!($T, Range, 0, |this| [this.start, this.end], |[start, end]| start..end);
        range!($T, RangeInclusive, 0, |this| [*this.start(), *this.end()], |[start, end]| start..=end);
        range!($T, RangeFrom, 0, |this| [this.start], |[start]| start..);
        range!($T, RangeTo, 1, |this| [this.end], |[end]| ..end);
        range!($T, RangeToInclusive, 1, |this| [this.end], |[end]| ..=end);
    )*};
}
range!(f32 f64);

impl<T: Varying> Varying for Reverse<T> {
    type Adjoint = (T::Adjoint,);
}
