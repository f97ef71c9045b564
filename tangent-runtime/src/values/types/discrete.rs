//! Types that have no derivative. In a gradient they are copies of the argument's.

use crate::adjoint::{Inert, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
use alloc::{boxed::Box, rc::Rc, string::String};
use core::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use core::{cmp::Ordering, marker::PhantomData, num::NonZeroUsize, time::Duration};

macro_rules! copied {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Parameter for $type {
            type Gradient = Self;

            #[inline(always)]
            fn zero_gradient(&self) -> Self {
                Clone::clone(self)
            }

            #[inline(always)]
            fn to_adjoint(&self) -> Inert {
                Inert
            }

            #[inline(always)]
            fn add_shape(&self, _: &mut Shape) {}
        }

        impl<$($generics)*> Differentiable for $type {
            #[inline(always)]
            fn assign(&mut self, _: Inert) {}

            #[inline(always)]
            fn visit_scalars(&self, _: &mut impl FnMut(f64)) {}

            #[inline(always)]
            fn update_scalars(&mut self, _: &mut impl FnMut(f64) -> f64) {}
        }
    };
}

macro_rules! discrete {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Varying for $type {
            type Adjoint = Inert;
        }

        copied!([$($generics)*] $type);
        plain_outcome!([$($generics)*] $type);
    };
    ($generics:tt $($type:ty),*) => {$(discrete!($generics $type);)*};
}

discrete!([] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, NonZeroUsize);
discrete!([] bool, char, (), String, Ordering, Duration, RangeFull);
discrete!([T: ?Sized] PhantomData<T>);
discrete! {
    [T: Varying<Adjoint = Inert> + Clone]
    Range<T>, RangeInclusive<T>, RangeFrom<T>, RangeTo<T>, RangeToInclusive<T>
}

impl Varying for str {
    type Adjoint = Inert;
}

// `str` itself is no `Parameter`, so that these can be their own gradients, as a field has to be.
copied!([] & str);
copied!([] Box<str>);
copied!([] Rc<str>);
#[cfg(target_has_atomic = "ptr")]
copied!([] alloc::sync::Arc<str>);
