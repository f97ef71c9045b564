//! Values that are made of other values: tuples, and the structs of [`value!`](crate::__value).

use super::form::{form, operand};
use super::maps::Scalars;
use super::{Form, Operand};
use crate::adjoint::Adjoint;
use crate::sweeps::slot::Slot;
use crate::values::scalar::Scalar;

/// Writes the scalars that come next.
#[inline(always)]
fn write<T: Copy>(scalars: &[T], rest: &mut &mut [T]) {
    rest.split_off_mut(..scalars.len()).unwrap_or_default().copy_from_slice(scalars);
}

#[inline(always)]
pub fn flatten_part<T: Scalar, F: Form<T>>(form: &F, adjoint: F::Adjoint, rest: &mut &mut [T]) {
    if form.exists() {
        write(form.flatten(adjoint).as_ref(), rest);
    }
}

/// The adjoint of one part, from the scalars that come next.
#[inline(always)]
pub fn assemble_part<T: Scalar, F: Form<T>>(form: &F, rest: &mut &[T]) -> F::Adjoint {
    if !form.exists() {
        return Adjoint::nothing();
    }
    let mut scalars = form.zeros();
    scalars.as_mut().copy_from_slice(rest.split_off(..form.len()).unwrap_or_default());
    form.assemble(scalars)
}

#[inline(always)]
pub fn read_part<T: Scalar, X: Operand<T>>(part: &X, rest: &mut &mut [T]) {
    if part.form().exists() {
        write(part.scalars().as_ref(), rest);
    }
}

/// [`Form::edit`] for an adjoint whose scalars do not lie in one list.
#[inline(always)]
pub fn edit_parts<T, F: Form<T>, Access>(
    form: &F,
    slot: Slot<'_, F::Adjoint, Access>,
    edit: impl FnOnce(&mut [T]),
) {
    slot.if_lent(
        #[inline(always)]
        |adjoint| {
            let mut scalars = form.flatten(crate::adjoint::take(adjoint));
            edit(scalars.as_mut());
            *adjoint = form.assemble(scalars);
        },
    );
}

macro_rules! tuples {
    ($(($($X:ident $at:tt)*))*) => {$(
        form! {
            [$($X: Form<T>),*] ($($X,)*), ($($X::Adjoint,)*), ($($X::Adjoint,)*), Scalars<T>, |forms|
            len 0 $(+ forms.$at.len())*,
            flatten |adjoint| {
                let mut scalars = forms.zeros();
                let rest = &mut &mut scalars[..];
                $(flatten_part(&forms.$at, adjoint.$at, rest);)*
                scalars
            },
            assemble |scalars| {
                let rest = &mut &scalars[..];
                ($(assemble_part(&forms.$at, rest),)*)
            },
            edit |slot, edit| edit_parts(forms, slot, edit)
        }

        operand! {
            [T: Scalar, $($X: Operand<T>),*] ($($X,)*), ($($X::Form,)*), |parts| ($(parts.$at.form(),)*), {
                let mut scalars = parts.form().zeros();
                let rest = &mut &mut scalars[..];
                $(read_part(&parts.$at, rest);)*
                scalars
            };
        }
    )*};
}
tuples!((A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));

/// Lets a struct carry derivatives, and stand in rules.
///
/// Give its generics, a new name for the type of its derivatives, its float, and each field that varies. Its scalars are
/// those of these fields, in this order. The struct must be `Clone`.
///
/// ```text
/// value! { impl[] Point as PointDerivative, f64 { x: f64, y: f64 } }
/// value! { impl[T: Scalar] Ray<T> as RayDerivative, T { origin: [T; 3], length: T } }
/// ```
///
/// Bounds go in `where [..]` before the fields. `=> PointDerivative`, in place of `as ..`, uses the type that an earlier
/// `value!` declared for the same field names.
#[macro_export]
#[doc(hidden)]
macro_rules! __value {
    (impl[$($generics:tt)*] $Type:ty as $Parts:ident, $T:ty $(where [$($bounds:tt)*])? { $($field:ident: $Field:ty),+ $(,)? }) => {
        $crate::__value!(@declare $Parts $($field)+);
        $crate::__value!(impl[$($generics)*] $Type => $Parts, $T $(where [$($bounds)*])? { $($field: $Field),+ });
    };
    (impl[$($generics:tt)*] $Type:ty => $Parts:ident, $T:ty $(where [$($bounds:tt)*])? { $($field:ident: $Field:ty),+ $(,)? }) => {
        const _: () = {
            use $crate::__private as rt;
            use rt::libraries::{Form, Operand};

            impl<$($generics)*> Operand<$T> for $Type $(where $($bounds)*)? {
                type Form = $Parts<$(<$Field as Operand<$T>>::Form),+>;

                #[inline(always)]
                fn form(&self) -> Self::Form {
                    $Parts { $($field: Operand::<$T>::form(&self.$field)),+ }
                }

                #[inline(always)]
                fn scalars(&self) -> <Self::Form as Form<$T>>::Scalars {
                    let mut scalars = Form::<$T>::zeros(&Operand::<$T>::form(self));
                    let rest = &mut AsMut::<[$T]>::as_mut(&mut scalars);
                    $(rt::libraries::read_part::<$T, _>(&self.$field, rest);)+
                    scalars
                }
            }

            $crate::__varying!(impl[$($generics)*] $Type, $T $(where [$($bounds)*])?);

            impl<$($generics)*> rt::Parameter for $Type $(where $($bounds)*)? {
                type Gradient = Self;

                fn zero_gradient(&self) -> Self {
                    let mut zero = Clone::clone(self);
                    rt::Differentiable::update_scalars(&mut zero, &mut |_| 0.0);
                    zero
                }

                fn to_adjoint(&self) -> Self::Adjoint {
                    Form::<$T>::assemble(&Operand::<$T>::form(self), Operand::<$T>::scalars(self))
                }

                fn add_shape<'shape>(&'shape self, shape: &mut rt::Shape<'shape>) {
                    $(rt::Parameter::add_shape(&self.$field, shape);)+
                }
            }

            impl<$($generics)*> rt::Differentiable for $Type $(where $($bounds)*)? {
                fn assign(&mut self, adjoint: Self::Adjoint) {
                    let scalars = Form::<$T>::flatten(&Operand::<$T>::form(self), adjoint);
                    let mut scalars = AsRef::<[$T]>::as_ref(&scalars).iter().copied();
                    self.update_scalars(&mut |old| scalars.next().map_or(old, rt::libraries::Number::primal));
                }

                fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                    $(rt::Differentiable::visit_scalars(&self.$field, visit);)+
                }

                fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                    $(rt::Differentiable::update_scalars(&mut self.$field, update);)+
                }
            }

            impl<$($generics)*> rt::Inspect for $Type $(where $($bounds)*)? {
                fn inspect_with(&self, inspector: &mut impl rt::Inspector) {
                    rt::Inspect::inspect_with(AsRef::<[$T]>::as_ref(&Operand::<$T>::scalars(self)), inspector);
                }
            }
        };
    };
    (@joined $last:ident) => { $last::Scalars };
    (@joined $first:ident $($rest:ident)+) => {
        <$first::Scalars as $crate::__private::libraries::ScalarList<__T>>::Then<$crate::__value!(@joined $($rest)+)>
    };
    // One struct holds the fields' adjoints or their forms. Each field's type parameter has the field's name.
    (@declare $Parts:ident $($field:ident)+) => {
        #[doc(hidden)]
        #[derive(Clone)]
        #[allow(non_camel_case_types)]
        pub struct $Parts<$($field),+> { $($field: $field),+ }

        #[allow(non_camel_case_types, missing_docs)]
        const _: () = {
            use $crate::__private as rt;
            use rt::libraries::Form;

            impl<$($field),+> $Parts<$($field),+> {
                $(#[inline(always)] pub fn $field(&mut self) -> &mut $field { &mut self.$field })+
            }

            impl<$($field: rt::Adjoint),+> rt::Adjoint for $Parts<$($field),+> {
                #[inline(always)]
                fn nothing() -> Self {
                    $Parts { $($field: rt::Adjoint::nothing()),+ }
                }

                #[inline(always)]
                fn merge(&mut self, other: Self) {
                    $(self.$field.merge(other.$field);)+
                }

                fn scale(&mut self, factor: f64) {
                    $(self.$field.scale(factor);)+
                }

                fn all_finite(&self) -> bool {
                    $(self.$field.all_finite())&&+
                }

                fn measure(&self, size: &mut rt::Size) {
                    $(self.$field.measure(size);)+
                }
            }

            impl<$($field),+> rt::Carrier for $Parts<$($field),+> {}
            impl<$($field: rt::Adjoint),+> rt::Concrete for $Parts<$($field),+> {}
            impl<$($field),+> rt::Structure for $Parts<$($field),+> {}

            impl<__T: rt::Scalar, $($field: Form<__T>),+> Form<__T> for $Parts<$($field),+> {
                type Adjoint = $Parts<$($field::Adjoint),+>;
                type Lent = Self::Adjoint;
                type Scalars = $crate::__value!(@joined $($field)+);

                #[inline(always)]
                fn len(&self) -> usize {
                    0 $(+ self.$field.len())+
                }

                #[inline(always)]
                fn flatten(&self, adjoint: Self::Adjoint) -> Self::Scalars {
                    let mut scalars = self.zeros();
                    let rest = &mut AsMut::<[__T]>::as_mut(&mut scalars);
                    $(rt::libraries::flatten_part(&self.$field, adjoint.$field, rest);)+
                    scalars
                }

                #[inline(always)]
                fn assemble(&self, scalars: Self::Scalars) -> Self::Adjoint {
                    let rest = &mut AsRef::<[__T]>::as_ref(&scalars);
                    $Parts { $($field: rt::libraries::assemble_part(&self.$field, rest)),+ }
                }

                #[inline(always)]
                fn edit<__Access>(&self, slot: rt::Slot<'_, Self::Adjoint, __Access>, edit: impl FnOnce(&mut [__T])) {
                    rt::libraries::edit_parts(self, slot, edit);
                }
            }
        };
    };
}
