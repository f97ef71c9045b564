//! Points, unit vectors, rotations and isometries as operands and parameters.
//!
//! Each is seen as its coordinates, free of its invariant. So the gradient by a unit quaternion is not of unit length.

use crate::adjoint::{Adjoint, Carrier, Concrete, Structure};
use crate::libraries::form::{form, operand};
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{Fixed, Form, Grid, Operand};
use crate::support::rounding::Size;
use crate::sweeps::locate::Locate;
use crate::sweeps::slot::Slot;
use crate::values::scalar::Scalar;
use nalgebra::{Isometry3, Point, Quaternion, Rotation, SMatrix, SVector, Translation, Unit, UnitQuaternion};

/// A type that wraps one static matrix.
macro_rules! wrappers {
    ($(
        [$($generics:tt)*] $Type:ty, $R:tt $C:tt, |$this:ident| $read:expr, $write:expr, |$zeros:ident| $wrap:expr;
    )*) => {$(
        operand!([T: Scalar, $($generics)*] $Type, Grid<$R, $C>, |$this| Grid, Fixed($read.data.0););
        varying!([T: Scalar, $($generics)*] $Type;);
        parameter!([T: Scalar, $($generics)*] $Type, Self, |_| {
            let $zeros = SMatrix::<T, $R, $C>::zeros();
            $wrap
        });
        differentiable!([T: Scalar, $($generics)*] $Type, |$this| $write.iter_mut());
    )*};
}

wrappers! {
    [const D: usize] Point<T, D>, D 1, |p| p.coords, p.coords, |coords| Point { coords };
    [const D: usize] Translation<T, D>, D 1, |t| t.vector, t.vector, |vector| Translation { vector };
    [const D: usize] Unit<SVector<T, D>>, D 1, |u| u.as_ref(), u.as_mut_unchecked(), |v| Unit::new_unchecked(v);
    [const D: usize] Rotation<T, D>, D D, |r| r.matrix(), r.matrix_mut_unchecked(), |m| Rotation::from_matrix_unchecked(m);
    [] UnitQuaternion<T>, 4 1, |q| q.as_ref().coords, q.as_mut_unchecked().coords, |coords| Unit::new_unchecked(Quaternion { coords });
}

#[diagnostic::do_not_recommend]
impl<T: Scalar, const D: usize> Locate<usize> for Point<T, D> {
    type Key = usize;

    #[inline(always)]
    fn locate(&self, index: &usize) -> usize {
        *index
    }
}

/// The adjoint of an isometry.
#[derive(Clone)]
pub struct Pose<T>(Fixed<T, 4, 1>, Fixed<T, 3, 1>);

impl<T: Scalar> Pose<T> {
    #[inline(always)]
    pub fn rotation(&mut self) -> &mut Fixed<T, 4, 1> {
        &mut self.0
    }

    #[inline(always)]
    pub fn translation(&mut self) -> &mut Fixed<T, 3, 1> {
        &mut self.1
    }
}

impl<T: Scalar> Adjoint for Pose<T> {
    #[inline(always)]
    fn nothing() -> Self {
        Pose(Fixed::nothing(), Fixed::nothing())
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
        self.1.merge(other.1);
    }

    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
        self.1.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.0.all_finite() && self.1.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.0.measure(size);
        self.1.measure(size);
    }
}

impl<T> Carrier for Pose<T> {}
impl<T: Scalar> Concrete for Pose<T> {}
impl<T> Structure for Pose<T> {}

/// The quaternion's coordinates, then the translation.
pub struct Rigid;

form! {
    [] Rigid, Pose<T>, Pose<T>, [T; 7], |rigid|
    len 7, zeros [T::zero(); 7],
    flatten |Pose(Fixed([[i, j, k, w]]), Fixed([[x, y, z]]))| [i, j, k, w, x, y, z],
    assemble |[i, j, k, w, x, y, z]| Pose(Fixed([[i, j, k, w]]), Fixed([[x, y, z]])),
    edit |slot, edit| slot.if_lent(|pose| {
        let mut scalars = rigid.flatten(pose.clone());
        edit(&mut scalars);
        *pose = rigid.assemble(scalars);
    })
}

operand! {
    [T: Scalar] Isometry3<T>, Rigid, |pose| Rigid,
        Rigid.flatten(Pose(Operand::<T>::scalars(&pose.rotation), Operand::<T>::scalars(&pose.translation)));
}
varying!([T: Scalar] Isometry3<T>;);
parameter!([T: Scalar] Isometry3<T>, Self, |pose| Isometry3 {
    rotation: pose.rotation.zero_gradient(),
    translation: pose.translation.zero_gradient(),
});
differentiable!([T: Scalar] Isometry3<T>, |pose| {
    pose.rotation.as_mut_unchecked().coords.iter_mut().chain(&mut pose.translation.vector)
});
