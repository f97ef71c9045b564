//! Quaternions, of any length and of length 1.

use super::nalgebra::{
    Matrix4, Quaternion, RealField, Rotation3, Storage, U3, Unit, UnitQuaternion, Vector, Vector3, Vector4,
};
use crate::Scalar;
use crate::integrations::geometry::*;
use crate::integrations::motion::{euler_angles, logarithm, matrix_to_quaternion};
use crate::interface::maps::*;
use crate::interface::{Dual, rules};

#[rules]
impl<T: Scalar + RealField> Quaternion<T> {
    fn new(w: T, i: T, j: T, k: T) -> Self {
        Moves(|at, _| Some((at + 3) % 4))
    }
    fn from_parts<S: Storage<T, U3>>(scalar: T, vector: Vector<T, U3, S>) -> Self {
        Moves(|at, i| Some(if at == 0 { 3 } else { i }))
    }
    fn from_imag(vector: Vector3<T>) -> Self {
        Same
    }
    fn from_vector(coords: Vector4<T>) -> Self {
        Same
    }
    fn as_vector(&self) -> &Vector4<T> {
        Same
    }
    fn imag(&self) -> Vector3<T> {
        Picks(|k| k)
    }
    fn scalar(&self) -> T {
        Picks(|_| 3)
    }
    fn norm(&self) -> T {
        Norm
    }
    fn norm_squared(&self) -> T {
        SquaredNorm
    }
    fn normalize(&self) -> Self {
        Direction
    }
    fn dot(&self, other: &Self) -> T {
        Inner
    }
    #[formula]
    fn conjugate(&self) -> Self {
        conjugate(self)
    }
    #[formula]
    fn try_inverse(&self) -> Option<Quaternion<T>> {
        scaled(&conjugate(self), dot(self, self).recip())
    }
    #[formula]
    fn exp(&self) -> Self {
        let (sinc, cos) = sinc_and_cos(dot(&self[..3], self));
        scaled(&quaternion(|i| self[i] * sinc, cos), self[3].exp())
    }
    #[formula]
    fn ln(&self) -> Self {
        (to_scaled_axis(self).map(|part| part * 0.5), dot(self, self).ln() * 0.5)
    }
}

#[rules]
impl<T: Scalar + RealField> UnitQuaternion<T> {
    #[map(FromScaledAxis)]
    fn new<S: Storage<T, U3>>(axis: Vector<T, U3, S>) -> Self {
        FromScaledAxis
    }
    #[map(FromScaledAxis)]
    fn from_scaled_axis<S: Storage<T, U3>>(axis: Vector<T, U3, S>) -> Self {
        FromScaledAxis
    }
    #[formula]
    fn from_axis_angle(axis: &Unit<Vector3<T>>, angle: T) -> Self {
        about(axis, angle)
    }
    #[formula]
    fn from_euler_angles(roll: T, pitch: T, yaw: T) -> Self {
        from_turns([(2, yaw), (1, pitch), (0, roll)])
    }
    fn from_quaternion(quaternion: Quaternion<T>) -> Self {
        Direction
    }
    #[formula]
    fn from_rotation_matrix(rotation: &Rotation3<T>) -> Self {
        matrix_to_quaternion(rotation)
    }
    #[formula]
    fn rotation_between(from: &Vector3<T>, to: &Vector3<T>) -> Option<UnitQuaternion<T>> {
        between(&normalized(from), &normalized(to))
    }
    fn quaternion(&self) -> &Quaternion<T> {
        Same
    }
    #[formula]
    fn conjugate(&self) -> Self {
        conjugate(self)
    }
    #[formula]
    fn to_rotation_matrix(self) -> Rotation3<T> {
        matrix(|v| sandwich(self, v))
    }
    #[formula]
    fn to_homogeneous(self) -> Matrix4<T> {
        homogeneous(&matrix(|v| sandwich(self, v)), 3, &[])
    }
    fn scaled_axis(&self) -> Vector3<T> {
        ToScaledAxis { is_shortest: true }
    }
    #[formula]
    fn ln(&self) -> Quaternion<T> {
        (logarithm(self), Dual::of(0.0))
    }
    #[formula]
    fn angle(&self) -> T {
        Dual::norm(&logarithm(self))
    }
    #[formula]
    fn axis(&self) -> Option<Unit<Vector3<T>>> {
        normalized(&logarithm(self))
    }
    #[formula]
    fn axis_angle(&self) -> Option<(Unit<Vector3<T>>, T)> {
        let scaled_axis = logarithm(self);
        (normalized(&scaled_axis), Dual::norm(&scaled_axis))
    }
    #[formula]
    fn euler_angles(&self) -> (T, T, T) {
        euler_angles(&matrix(|v| sandwich(self, v)))
    }
    #[formula]
    fn rotation_to(&self, other: &Self) -> Self {
        compose(other, &conjugate(self))
    }
    #[formula]
    fn angle_to(&self, other: &Self) -> T {
        Dual::norm(&logarithm(&compose(other, &conjugate(self))))
    }
    #[formula]
    fn powf(&self, exponent: T) -> Self {
        from_scaled_axis(&scaled(&logarithm(self), exponent))
    }
    #[formula]
    fn nlerp(&self, other: &Self, t: T) -> Self {
        normalized(&lerp(self, other, t))
    }
    #[formula]
    fn slerp(&self, other: &Self, t: T) -> Self {
        slerp(self, &nearer(other, dot(self, other)), t)
    }
}

#[rules]
impl<T: Scalar> Mul for Quaternion<T> {
    #[formula]
    fn mul(self, rhs: Quaternion<T>) {
        compose(self, rhs)
    }
}

macro_rules! operators {
    ($($Left:ty, $Op:ident $op:ident [$($parameters:tt)*] => $map:expr;)*) => {$(
        #[rules]
        impl<T: Scalar> $Op for $Left {
            fn $op($($parameters)*) { $map }
        }
    )*};
}

operators! {
    Quaternion<T>, Add add [self, rhs: Quaternion<T>] => Plus(Aligned);
    Quaternion<T>, Sub sub [self, rhs: Quaternion<T>] => Minus(Aligned);
    Quaternion<T>, Mul mul [self, rhs: T] => Times(FloatRight);
    T, Mul mul [self, rhs: Quaternion<T>] => Times(FloatLeft);
    Quaternion<T>, Div div [self, rhs: T] => Over(FloatRight);
    Quaternion<T>, Neg neg [self] => Negated;
    Quaternion<T>, AddAssign add_assign [&mut self, rhs: Quaternion<T>] => Plus(Aligned);
}

#[rules]
impl<T: Scalar> From for Quaternion<T> {
    fn from(coords: Vector4<T>) -> Self {
        Same
    }
}

#[rules]
impl<T: Scalar> From for UnitQuaternion<T> {
    #[formula]
    fn from(rotation: Rotation3<T>) -> Self {
        matrix_to_quaternion(rotation)
    }
}
