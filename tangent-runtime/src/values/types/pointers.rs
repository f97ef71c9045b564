//! References and smart pointers, which have the adjoint of what they point to.

use crate::adjoint::{Seq, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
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

/// A clone of a value that need not be `Clone`.
fn duplicate<T: Parameter + ?Sized>(value: &T) -> T::Gradient {
    let mut copy = value.zero_gradient();
    copy.assign(value.to_adjoint());
    copy
}

macro_rules! parameter {
    ($Pointer:ident, $Target:ty => $Gradient:ty) => {
        impl<T: Parameter> Parameter for $Pointer<$Target> {
            type Gradient = $Pointer<$Gradient>;

            fn zero_gradient(&self) -> Self::Gradient {
                <$Target>::zero_gradient(self).into()
            }

            fn to_adjoint(&self) -> Self::Adjoint {
                <$Target>::to_adjoint(self)
            }

            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                <$Target>::add_shape(self, shape);
            }
        }
    };
}

macro_rules! pointer {
    ($Pointer:ident, $get_mut:expr) => {
        impl<T: Varying + ?Sized> Varying for $Pointer<T> {
            type Adjoint = T::Adjoint;
        }

        plain_outcome!([T: Varying + ?Sized] $Pointer<T>);
        parameter!($Pointer, T => T::Gradient);
        parameter!($Pointer, [T] => [T::Gradient]);

        impl<T: Differentiable> Differentiable for $Pointer<T> {
            fn assign(&mut self, adjoint: T::Adjoint) {
                unshared!(self, $get_mut).assign(adjoint);
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                T::visit_scalars(self, visit);
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                unshared!(self, $get_mut).update_scalars(update);
            }
        }

        impl<T: Differentiable> Differentiable for $Pointer<[T]> {
            fn assign(&mut self, adjoint: Seq<T::Adjoint>) {
                super::sequences::assign_each(unshared!(self, $get_mut), adjoint);
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                self.iter().for_each(|element| element.visit_scalars(visit));
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                unshared!(self, $get_mut).iter_mut().for_each(|element| element.update_scalars(update));
            }
        }
    };
}

/// The target, which is first copied if it is shared, as by `Rc::make_mut`.
macro_rules! unshared {
    ($pointer:ident, $get_mut:expr) => {{
        if $get_mut($pointer).is_none() {
            *$pointer = duplicate(&**$pointer).into();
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
