//! Rotation matrices and unit complex numbers.

use super::nalgebra::{
    Matrix3, Matrix4, RealField, Rotation, Rotation2, Rotation3, SMatrix, Storage, U3, Unit, UnitComplex,
    UnitQuaternion, Vector, Vector2, Vector3,
};
use crate::Scalar;
use crate::integrations::geometry::*;
use crate::integrations::motion::{euler_angles, matrix_logarithm};
use crate::interface::maps::*;
use crate::interface::{Dual, rules};

#[rules]
impl<T: Scalar, const D: usize> Rotation<T, D> {
    fn from_matrix_unchecked(matrix: SMatrix<T, D, D>) -> Self {
        Same
    }
    fn matrix(&self) -> &SMatrix<T, D, D> {
        Same
    }
    fn into_inner(self) -> SMatrix<T, D, D> {
        Same
    }
    fn transpose(&self) -> Self {
        Picks(|k| k / D + k % D * D)
    }
}

#[rules]
impl<T: Scalar + RealField> Rotation2<T> {
    #[formula]
    fn new(angle: T) -> Self {
        plane_rotation(angle)
    }
    #[formula]
    fn angle(&self) -> T {
        self[1].atan2(self[0])
    }
    #[formula]
    fn to_homogeneous(&self) -> Matrix3<T> {
        homogeneous(self, 2, &[])
    }
}

#[rules]
impl<T: Scalar + RealField> Rotation3<T> {
    #[formula]
    fn new<S: Storage<T, U3>>(axis: Vector<T, U3, S>) -> Self {
        matrix(|v| rotate(&from_scaled_axis(axis), v))
    }
    #[formula]
    fn from_scaled_axis<S: Storage<T, U3>>(axis: Vector<T, U3, S>) -> Self {
        matrix(|v| rotate(&from_scaled_axis(axis), v))
    }
    #[formula]
    fn from_axis_angle(axis: &Unit<Vector3<T>>, angle: T) -> Self {
        about_matrix(axis, angle)
    }
    #[formula]
    fn from_euler_angles(roll: T, pitch: T, yaw: T) -> Self {
        let q = from_turns([(2, yaw), (1, pitch), (0, roll)]);
        matrix(|v| rotate(&q, v))
    }
    #[formula]
    fn rotation_between(from: &Vector3<T>, to: &Vector3<T>) -> Option<Rotation3<T>> {
        let q = between(&normalized(from), &normalized(to));
        matrix(|v| rotate(&q, v))
    }
    #[formula]
    fn scaled_axis(&self) -> Vector3<T> {
        matrix_logarithm(self)
    }
    #[formula]
    fn angle(&self) -> T {
        Dual::norm(&matrix_logarithm(self))
    }
    #[formula]
    fn axis(&self) -> Option<Unit<Vector3<T>>> {
        normalized(&matrix_logarithm(self))
    }
    #[formula]
    fn axis_angle(&self) -> Option<(Unit<Vector3<T>>, T)> {
        let scaled_axis = matrix_logarithm(self);
        (normalized(&scaled_axis), Dual::norm(&scaled_axis))
    }
    #[formula]
    fn angle_to(&self, other: &Self) -> T {
        let row = |i: usize| [0, 1, 2].map(|j| self[i + 3 * j]);
        Dual::norm(&matrix_logarithm(&each(9, |k| apply(other, 3, &row(k / 3))[k % 3])))
    }
    #[formula]
    fn euler_angles(&self) -> (T, T, T) {
        euler_angles(self)
    }
    #[formula]
    fn to_homogeneous(&self) -> Matrix4<T> {
        homogeneous(self, 3, &[])
    }
}

#[rules]
impl<T: Scalar> From for Rotation3<T> {
    #[formula]
    fn from(q: UnitQuaternion<T>) -> Self {
        matrix(|v| sandwich(q, v))
    }
}

#[rules]
impl<T: Scalar, const D: usize> From for SMatrix<T, D, D> {
    fn from(rotation: Rotation<T, D>) -> Self {
        Same
    }
}

#[rules]
impl<T: Scalar + RealField> UnitComplex<T> {
    #[formula]
    fn new(angle: T) -> Self {
        [angle.cos(), angle.sin()]
    }
    #[formula]
    fn from_angle(angle: T) -> Self {
        [angle.cos(), angle.sin()]
    }
    #[formula]
    fn rotation_between(from: &Vector2<T>, to: &Vector2<T>) -> Self {
        [plane_angle(from, to).cos(), plane_angle(from, to).sin()]
    }
    #[formula]
    fn angle(&self) -> T {
        self[1].atan2(self[0])
    }
    #[formula]
    fn angle_to(&self, other: &Self) -> T {
        plane_angle(self, other)
    }
    fn cos_angle(&self) -> T {
        Picks(|_| 0)
    }
    fn sin_angle(&self) -> T {
        Picks(|_| 1)
    }
    #[formula]
    fn to_rotation_matrix(self) -> Rotation2<T> {
        [self[0], self[1], -self[1], self[0]]
    }
}
