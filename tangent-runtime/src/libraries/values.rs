//! What an [`Operand`](super::Operand) may be besides, if its fields are not its scalars.

/// Lets a variable of differentiated code hold an `Operand`, and a rule take or give a slice or a `Vec` of them.
///
/// Give its generics, the type and its float. Bounds go in `where [..]` after those, as in the other macros.
/// For a type that exists only behind a reference, end in `, unsized`.
///
/// ```text
/// varying!(impl[T: Scalar] Samples<T>, T);
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __varying {
    (impl[$($generics:tt)*] $Type:ty, $T:ty $(where [$($bounds:tt)*])?, unsized) => {
        impl<$($generics)*> $crate::__private::Varying for $Type $(where $($bounds)*)? {
            type Adjoint = $crate::__private::libraries::SeedOf<$T, Self>;
        }
    };
    (impl[$($generics:tt)*] $Type:ty, $T:ty $(where [$($bounds:tt)*])?) => {
        $crate::__varying!(impl[$($generics)*] $Type, $T $(where [$($bounds)*])?, unsized);

        impl<$($generics)*> $crate::__private::libraries::Element<$T> for $Type $(where $($bounds)*)? {
            type List = $crate::__private::libraries::List<<Self as $crate::__private::libraries::Operand<$T>>::Form>;

            fn list_form(all: &[Self]) -> Self::List {
                use $crate::__private::libraries::{List, Operand};
                List(all.iter().map(Operand::<$T>::form).collect())
            }
        }

        impl<$($generics)*> $crate::__private::Outcome for $Type $(where $($bounds)*)? {
            type Value = Self;
            type With<__G> = __G;

            #[inline(always)]
            fn map_value<__G>(self, f: impl FnOnce(Self) -> __G) -> __G {
                f(self)
            }
        }
    };
}

/// Lets a gradient be taken by a type that is `varying!`.
///
/// `zero` makes a gradient of its shape, whose type has `gradient!` and the same form. `lengths` are the sizes that are not
/// in the type, if there are any. A direction or a buffer must agree in them.
///
/// ```text
/// parameter!(impl[] Samples, f64 {
///     zero: |samples| -> Samples { Samples::zeros(samples.len()) },
///     lengths: |samples| [samples.len()],
/// });
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __parameter {
    (impl[$($generics:tt)*] $Type:ty, $T:ty $(where [$($bounds:tt)*])? {
        zero: |$this:pat_param| -> $Gradient:ty $zero:block $(, lengths: |$sized:pat_param| $lengths:expr)? $(,)?
    }) => {
        impl<$($generics)*> $crate::__private::Parameter for $Type $(where $($bounds)*)? {
            type Gradient = $Gradient;

            #[allow(unused_braces)]
            fn zero_gradient(&self) -> $Gradient {
                let $this = self;
                $zero
            }

            fn to_adjoint(&self) -> Self::Adjoint {
                use $crate::__private::libraries::{Form, Operand};
                Form::<$T>::assemble(&Operand::<$T>::form(self), Operand::<$T>::scalars(self))
            }

            fn add_shape(&self, _shape: &mut $crate::__private::Shape) {
                $(let $sized = self;
                _shape.lengths.extend($lengths);)?
            }
        }

        impl<$($generics)*> $crate::__private::Inspect for $Type $(where $($bounds)*)? {
            fn inspect_with(&self, inspector: &mut impl $crate::__private::Inspector) {
                $crate::__private::shape_of(self).lengths.inspect_with(inspector);
                let scalars = $crate::__private::libraries::Operand::<$T>::scalars(self);
                AsRef::<[$T]>::as_ref(&scalars).inspect_with(inspector);
            }
        }
    };
}

/// Implements `Differentiable` for a `parameter!` that is its own gradient.
///
/// `each` calls `visit` with a `&mut` to each scalar, in their order. `adopt` is optional, and spares a large value a copy:
/// it may take the list of scalars out of its `&mut`, and give `Some` value of the same shape that owns it.
///
/// ```text
/// gradient!(impl[] Samples, f64 { each: |samples, visit| samples.0.iter_mut().for_each(visit) });
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __gradient {
    (impl[$($generics:tt)*] $Type:ty, $T:ty $(where [$($bounds:tt)*])? {
        each: |$this:ident, $visit:ident| $each:expr $(, adopt: |$like:pat_param, $scalars:pat_param| $adopted:expr)? $(,)?
    }) => {
        #[allow(unused_mut)]
        impl<$($generics)*> $crate::Differentiable for $Type $(where $($bounds)*)? {
            fn assign(&mut self, adjoint: Self::Adjoint) {
                use $crate::__private::libraries::{Form, Operand};
                let mut scalars = Form::<$T>::flatten(&Operand::<$T>::form(self), adjoint);
                $(let ($like, $scalars) = (&*self, &mut scalars);
                if let Some(adopted) = $adopted {
                    return *self = adopted;
                })?
                let ($this, mut rest) = (self, AsRef::<[$T]>::as_ref(&scalars).iter());
                let mut $visit = |place: &mut $T| {
                    *place = *rest.next().expect("tangent: `each` visits more scalars than the form has");
                };
                $each;
                assert!(rest.next().is_none(), "tangent: `each` visits fewer scalars than the form has");
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                let scalars = $crate::__private::libraries::Operand::<$T>::scalars(self);
                for scalar in AsRef::<[$T]>::as_ref(&scalars) {
                    $crate::Differentiable::visit_scalars(scalar, visit);
                }
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                let ($this, mut $visit) = (self, |place: &mut $T| $crate::Differentiable::update_scalars(place, update));
                $each;
            }
        }
    };
}

/// Lets differentiated code loop over a type whose `iter` gives its scalars in their order.
///
/// The loop indexes the value, so it needs `Index` and `Locate`. `index` gives the index of the scalar at a position.
///
/// ```text
/// sequence!(impl[] Samples {
///     len: |samples| samples.len(),
///     index: |_, position| -> usize { position },
/// });
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __sequence {
    (impl[$($generics:tt)*] $Type:ty $(where [$($bounds:tt)*])? {
        len: |$sized:pat_param| $len:expr, index: |$this:pat_param, $position:pat_param| -> $Index:ty $index:block $(,)?
    }) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::__private::Sequence for $Type $(where $($bounds)*)? {
            #[inline(always)]
            fn sequence_len(&self) -> usize {
                let $sized = self;
                $len
            }
        }

        impl<$($generics)*> $crate::__private::libraries::Ordered for $Type $(where $($bounds)*)? {
            type Index = $Index;

            #[inline(always)]
            #[allow(unused_braces)]
            fn index_at_(&self, $position: usize) -> $Index {
                let $this = self;
                $index
            }
        }
    };
}
