//! Makes an [`Operand`](super::Operand) a type that callers can differentiate by.

/// Gives a type its adjoint. Its gradient is `zero`, and its dynamic sizes are `lengths`.
macro_rules! parameter {
    (
        [$($generics:tt)*] $Type:ty $(where [$($bounds:tt)*])?, $Gradient:ty,
        |$this:pat_param| $zero:expr $(, $lengths:expr)?
    ) => {
        #[allow(unused_variables, reason = "a zero may not depend on the value")]
        impl<$($generics)*> $crate::values::differentiable::Parameter for $Type $(where $($bounds)*)? {
            type Gradient = $Gradient;

            fn zero_gradient(&self) -> $Gradient {
                let $this = self;
                $zero
            }

            fn to_adjoint(&self) -> Self::Adjoint {
                use $crate::libraries::{Form, Operand};
                Form::<T>::assemble(&Operand::<T>::form(self), Operand::<T>::scalars(self))
            }

            fn add_shape(&self, shape: &mut $crate::values::shape::Shape) {
                let $this = self;
                $(shape.lengths.extend($lengths);)?
            }
        }

        impl<$($generics)*> $crate::values::inspect::Inspect for $Type $(where $($bounds)*)? {
            fn inspect_with(&self, inspector: &mut impl $crate::values::inspect::Inspector) {
                $crate::values::differentiable::shape_of(self).lengths.inspect_with(inspector);
                AsRef::<[T]>::as_ref(&$crate::libraries::Operand::<T>::scalars(self)).inspect_with(inspector);
            }
        }
    };
}
pub(super) use parameter;

macro_rules! varying {
    ($float:ident: $($rest:tt)*) => {
        const _: () = {
            type T = $float;
            $crate::libraries::values::varying!($($rest)*);
        };
    };
    ($([$($generics:tt)*] $Type:ty $(where [$($bounds:tt)*])?;)*) => {$(
        impl<$($generics)*> $crate::adjoint::Varying for $Type $(where $($bounds)*)? {
            type Adjoint = $crate::libraries::SeedOf<T, Self>;
        }

        impl<$($generics)*> $crate::values::outcome::Outcome for $Type $(where $($bounds)*)? {
            type Value = Self;
            type With<G> = G;

            #[inline(always)]
            fn map_value<G>(self, f: impl FnOnce(Self) -> G) -> G {
                f(self)
            }
        }
    )*};
}
pub(super) use varying;

/// For an owned type. `places` are its scalars, in the order of its form. `adopted` may give a value like `this`
/// that takes over the list of scalars, which spares a copy.
macro_rules! differentiable {
    ([$($generics:tt)*] $Type:ty $(where [$($bounds:tt)*])?, |$this:ident| $places:expr $(, |$scalars:ident| $adopted:expr)?) => {
        impl<$($generics)*> $crate::Differentiable for $Type $(where $($bounds)*)? {
            fn assign(&mut self, adjoint: Self::Adjoint) {
                use $crate::libraries::{Form, Operand};
                let scalars = Form::<T>::flatten(&Operand::<T>::form(self), adjoint);
                let $this = self;
                $(let mut scalars = scalars;
                let $scalars = &mut scalars;
                if let Some(adopted) = $adopted {
                    return *$this = adopted;
                })?
                $places.into_iter().zip(AsRef::<[T]>::as_ref(&scalars)).for_each(|(place, scalar)| *place = *scalar);
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                let scalars = $crate::libraries::Operand::<T>::scalars(self);
                AsRef::<[T]>::as_ref(&scalars).iter().for_each(|scalar| scalar.visit_scalars(visit));
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                let $this = self;
                $places.into_iter().for_each(|place: &mut T| place.update_scalars(update));
            }
        }
    };
}
pub(super) use differentiable;
