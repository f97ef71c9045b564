//! References and smart pointers, which have the adjoint of what they point to.

use crate::adjoint::{Seq, Varying};
use crate::values::differentiable::{Differentiable, Parameter, deep_copy};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::{boxed::Box, rc::Rc};

impl<T: Varying + ?Sized> Varying for &T {
    type Adjoint = T::Adjoint;
}

plain_outcome!([T: Varying + ?Sized] &T);

impl<T: Parameter + ?Sized> Parameter for &T {
    type Gradient = T::Gradient;

    #[inline(always)]
    fn zero_gradient(&self) -> T::Gradient {
        T::zero_gradient(self)
    }

    #[inline(always)]
    fn to_adjoint(&self) -> T::Adjoint {
        T::to_adjoint(self)
    }

    #[inline(always)]
    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        T::add_shape(self, shape);
    }
}

/// What a smart pointer may point to in a parameter: a value, a slice or a trait object.
#[diagnostic::on_unimplemented(
    message = "a gradient cannot hold a `{Self}`",
    note = "put `#[derive(Differentiable)]` on the type",
    note = "for an object of another crate's trait, or of a generic one, take its numbers as parameters and build it inside the function"
)]
pub trait Pointee: Varying {
    type Zero: GradientPointee<Adjoint = Self::Adjoint> + ?Sized;

    fn boxed_zero(&self) -> Box<Self::Zero>;
    fn pointee_adjoint(&self) -> Self::Adjoint;
    fn add_pointee_shape<'a>(&'a self, shape: &mut Shape<'a>);
}

/// The same in a gradient.
#[diagnostic::on_unimplemented(
    message = "a gradient cannot hold a `{Self}`",
    note = "put `#[derive(Differentiable)]` on the type",
    note = "for an object of another crate's trait, or of a generic one, take its numbers as parameters and build it inside the function"
)]
pub trait GradientPointee: Pointee<Zero = Self> {
    fn assign_pointee(&mut self, adjoint: Self::Adjoint);
    fn visit_pointee(&self, visit: &mut impl FnMut(f64));
    fn update_pointee(&mut self, update: &mut impl FnMut(f64) -> f64);
}

macro_rules! pointee {
    ($Target:ty => $Zero:ty) => {
        #[diagnostic::do_not_recommend]
        impl<T: Parameter> Pointee for $Target {
            type Zero = $Zero;

            fn boxed_zero(&self) -> Box<$Zero> {
                <$Target>::zero_gradient(self).into()
            }

            fn pointee_adjoint(&self) -> Self::Adjoint {
                <$Target>::to_adjoint(self)
            }

            fn add_pointee_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                <$Target>::add_shape(self, shape);
            }
        }
    };
}

pointee!(T => T::Gradient);
pointee!([T] => [T::Gradient]);

#[diagnostic::do_not_recommend]
impl<T: Differentiable> GradientPointee for T {
    fn assign_pointee(&mut self, adjoint: T::Adjoint) {
        self.assign(adjoint);
    }

    fn visit_pointee(&self, visit: &mut impl FnMut(f64)) {
        self.visit_scalars(visit);
    }

    fn update_pointee(&mut self, update: &mut impl FnMut(f64) -> f64) {
        self.update_scalars(update);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> GradientPointee for [T] {
    fn assign_pointee(&mut self, adjoint: Seq<T::Adjoint>) {
        super::sequences::assign_each(self, adjoint);
    }

    fn visit_pointee(&self, visit: &mut impl FnMut(f64)) {
        self.iter().for_each(|element| element.visit_scalars(visit));
    }

    fn update_pointee(&mut self, update: &mut impl FnMut(f64) -> f64) {
        self.iter_mut().for_each(|element| element.update_scalars(update));
    }
}

macro_rules! pointer {
    ($Pointer:ident, $get_mut:expr) => {
        impl<T: Varying + ?Sized> Varying for $Pointer<T> {
            type Adjoint = T::Adjoint;
        }

        plain_outcome!([T: Varying + ?Sized] $Pointer<T>);

        impl<T: Pointee + ?Sized> Parameter for $Pointer<T> {
            type Gradient = $Pointer<T::Zero>;

            fn zero_gradient(&self) -> Self::Gradient {
                T::boxed_zero(self).into()
            }

            fn to_adjoint(&self) -> T::Adjoint {
                T::pointee_adjoint(self)
            }

            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                T::add_pointee_shape(self, shape);
            }
        }

        impl<T: GradientPointee + ?Sized> Differentiable for $Pointer<T> {
            fn assign(&mut self, adjoint: T::Adjoint) {
                T::assign_pointee(unshared!(self, $get_mut), adjoint);
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                T::visit_pointee(self, visit);
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                T::update_pointee(unshared!(self, $get_mut), update);
            }
        }
    };
}

/// The target, which is first copied if it is shared, as by `Rc::make_mut`.
macro_rules! unshared {
    ($pointer:ident, $get_mut:expr) => {{
        if $get_mut($pointer).is_none() {
            *$pointer = deep_copy(&*$pointer);
        }
        $get_mut($pointer).expect("a fresh copy is not shared")
    }};
}

fn box_target<T: ?Sized>(pointer: &mut Box<T>) -> Option<&mut T> {
    Some(pointer)
}

pointer!(Box, box_target);
pointer!(Rc, Rc::get_mut);
#[cfg(target_has_atomic = "ptr")]
pointer!(Arc, Arc::get_mut);
