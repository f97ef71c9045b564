//! Gradients that hold trait objects. Each is an object of the same type as the one in the argument.

use crate::adjoint::Erased;
use crate::adjoint::probe::Probe;
use crate::values::differentiable::Differentiable;
use crate::values::shape::Shape;
use core::any::type_name;

/// [`Differentiable`], in a form that can stand behind `dyn`.
pub trait Reflection {
    fn erased_adjoint(&self) -> Erased;
    fn add_erased_shape<'a>(&'a self, shape: &mut Shape<'a>);
    fn assign_erased(&mut self, adjoint: Erased);
    fn visit_erased(&self, visit: &mut dyn FnMut(f64));
    fn update_erased(&mut self, update: &mut dyn FnMut(f64) -> f64);
}

impl<T: Differentiable> Reflection for T {
    fn erased_adjoint(&self) -> Erased {
        Erased::new(self.to_adjoint())
    }

    fn add_erased_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        shape.objects.push(type_name::<T>());
        self.add_shape(shape);
    }

    fn assign_erased(&mut self, adjoint: Erased) {
        self.assign(adjoint.into_concrete());
    }

    fn visit_erased(&self, mut visit: &mut dyn FnMut(f64)) {
        self.visit_scalars(&mut visit);
    }

    fn update_erased(&mut self, mut update: &mut dyn FnMut(f64) -> f64) {
        self.update_scalars(&mut update);
    }
}

/// What an impl's hidden methods call: these functions if its type has a gradient, or else [`NoReflection`]'s.
impl<T: Differentiable> Probe<T> {
    pub fn reflect(object: &T) -> &dyn Reflection {
        object
    }

    pub fn reflect_mut(object: &mut T) -> &mut dyn Reflection {
        object
    }

    pub fn zero_object(object: &T) -> T {
        object.zero_gradient()
    }
}

pub trait NoReflection<T> {
    fn reflect(_: &T) -> &dyn Reflection {
        no_reflection::<T>()
    }

    fn reflect_mut(_: &mut T) -> &mut dyn Reflection {
        no_reflection::<T>()
    }

    fn zero_object(_: &T) -> T {
        no_reflection::<T>()
    }
}

impl<T> NoReflection<T> for Probe<T> {}

#[cold]
pub fn no_reflection<T: ?Sized>() -> ! {
    panic!(
        "tangent: a gradient cannot hold the trait object `{}`; that needs `#[derive(Differentiable)]` on its type, and an \
         impl in the trait's crate that is not generic",
        type_name::<T>()
    )
}

/// Lets a gradient hold this `dyn` type, given the names of its trait's hidden methods.
#[doc(hidden)]
#[macro_export]
macro_rules! __object_gradient {
    ($lifetime:lifetime, $Object:ty, $zero:ident, $reflect:ident, $reflect_mut:ident) => {
        impl<$lifetime> $crate::__private::Pointee for $Object {
            type Zero = Self;

            fn boxed_zero(&self) -> $crate::__private::Box<Self> {
                self.$zero()
            }

            fn pointee_adjoint(&self) -> $crate::__private::Erased {
                self.$reflect().erased_adjoint()
            }

            fn add_pointee_shape<'a>(&'a self, shape: &mut $crate::__private::Shape<'a>) {
                self.$reflect().add_erased_shape(shape);
            }
        }

        impl<$lifetime> $crate::__private::GradientPointee for $Object {
            fn assign_pointee(&mut self, adjoint: $crate::__private::Erased) {
                self.$reflect_mut().assign_erased(adjoint);
            }

            fn visit_pointee(&self, visit: &mut impl ::core::ops::FnMut(f64)) {
                self.$reflect().visit_erased(visit);
            }

            fn update_pointee(&mut self, update: &mut impl ::core::ops::FnMut(f64) -> f64) {
                self.$reflect_mut().update_erased(update);
            }
        }
    };
}

pub use __object_gradient as object_gradient;
