//! The functions of points, unit vectors, rotations and isometries.

use super::operators::product;
use super::rotations::Spatial::{self, *};
use super::types::Extent;
use crate::__private as rt;
use crate::libraries::maps::{
    Aligned, Direction, FloatRight, Minus, Moves, Over, Picks, Plus, Same, Times, Traced,
};
use crate::values::scalar::Scalar;
use core::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};
use nalgebra::{
    Isometry3, Point, Point3, RawStorage, RealField, Rotation, Rotation2, Rotation3, SMatrix, SVector,
    Translation, Translation3, Unit, UnitQuaternion, Vector, Vector3,
};
use tangent_macros::__rules as rules;

macro_rules! points {
    ($($Rules:ident $Shifts:ident $D:literal $Homogeneous:literal $($x:ident)*;)*) => {$(
        #[rules($Rules)]
        impl<T: Scalar + RealField> Point<T, $D> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at)) }
            fn to_homogeneous(&self) -> SVector<T, $Homogeneous> { Same }
            fn from_homogeneous(vector: SVector<T, $Homogeneous>) -> Option<Point<T, $D>> { Traced(Homogeneous) }
        }

        #[rules($Shifts)]
        impl<T: Scalar> Translation<T, $D> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at)) }
        }
    )*};
}

points! {
    PointRules2 TranslationRules2 2 3 x y;
    PointRules3 TranslationRules3 3 4 x y z;
}

#[rules(UnitRules)]
impl<T: Scalar + RealField, const D: usize> Unit<SVector<T, D>> {
    fn new_normalize(vector: SVector<T, D>) -> Self {
        Direction
    }
    fn into_inner(self) -> SVector<T, D> {
        Same
    }
}

#[rules(QuaternionRules)]
impl<T: Scalar + RealField> UnitQuaternion<T> {
    fn new(axis: Vector3<T>) -> Self {
        Traced(ScaledAxis)
    }
    fn from_scaled_axis(axis: Vector3<T>) -> Self {
        Traced(ScaledAxis)
    }
    fn from_axis_angle(axis: &Unit<Vector3<T>>, angle: T) -> Self {
        Traced(AboutAxis)
    }
    fn from_euler_angles(roll: T, pitch: T, yaw: T) -> Self {
        Traced(EulerAngles)
    }
    fn inverse(&self) -> Self {
        Traced(Conjugate)
    }
    fn conjugate(&self) -> Self {
        Traced(Conjugate)
    }
    fn to_rotation_matrix(self) -> Rotation3<T> {
        Traced(Spatial::Matrix)
    }
    fn transform_point(&self, point: &Point3<T>) -> Point3<T> {
        Traced(Rotate)
    }
    fn transform_vector(&self, vector: &Vector3<T>) -> Vector3<T> {
        Traced(Rotate)
    }
    fn inverse_transform_point(&self, point: &Point3<T>) -> Point3<T> {
        Traced(RotateBack)
    }
    fn inverse_transform_vector(&self, vector: &Vector3<T>) -> Vector3<T> {
        Traced(RotateBack)
    }
}

#[rules(IsometryRules)]
impl<T: Scalar + RealField> Isometry3<T> {
    fn new(translation: Vector3<T>, axis: Vector3<T>) -> Self {
        Traced(PoseFromVectors)
    }
    fn from_parts(translation: Translation3<T>, rotation: UnitQuaternion<T>) -> Self {
        Moves(|part, i| Some(if part == 0 { 4 + i } else { i }))
    }
    fn inverse(&self) -> Self {
        Traced(InvertPose)
    }
    fn transform_point(&self, point: &Point3<T>) -> Point3<T> {
        Traced(Transform)
    }
    fn transform_vector(&self, vector: &Vector3<T>) -> Vector3<T> {
        Traced(Rotate)
    }
    fn inverse_transform_point(&self, point: &Point3<T>) -> Point3<T> {
        Traced(TransformBack)
    }
    fn inverse_transform_vector(&self, vector: &Vector3<T>) -> Vector3<T> {
        Traced(RotateBack)
    }
}

#[rules(RotationRules)]
impl<T: Scalar, const D: usize> Rotation<T, D> {
    fn matrix(&self) -> &SMatrix<T, D, D> {
        Same
    }
    fn into_inner(self) -> SMatrix<T, D, D> {
        Same
    }
    fn inverse(&self) -> Self {
        Picks(|k| k / D + k % D * D)
    }
}

#[rules(RotationRules2)]
impl<T: Scalar + RealField> Rotation2<T> {
    fn new(angle: T) -> Self {
        Traced(PlaneRotation)
    }
}

#[rules(RotationRules3)]
impl<T: Scalar + RealField> Rotation3<T> {
    fn new(axis: Vector3<T>) -> Self {
        Traced(ScaledAxisMatrix)
    }
    fn from_scaled_axis(axis: Vector3<T>) -> Self {
        Traced(ScaledAxisMatrix)
    }
    fn from_euler_angles(roll: T, pitch: T, yaw: T) -> Self {
        Traced(EulerMatrix)
    }
}

macro_rules! operators {
    ($([$($generics:tt)*] $Left:ty, $Op:ident $op:ident [$($this:tt)*] $Right:ty => $map:expr;)*) => {$(
        #[rules]
        impl<T: Scalar, $($generics)*> $Op for $Left {
            fn $op($($this)*, rhs: $Right) { $map }
        }
    )*};
}

operators! {
    [const D: usize] Point<T, D>, Sub sub [self] Point<T, D> => Minus(Aligned);
    [const D: usize] Point<T, D>, Mul mul [self] T => Times(FloatRight);
    [const D: usize] Point<T, D>, Div div [self] T => Over(FloatRight);
    [const D: usize, N: Extent, S: RawStorage<T, N>] Point<T, D>, Add add [self] Vector<T, N, S> => Plus(Aligned);
    [const D: usize, N: Extent, S: RawStorage<T, N>] Point<T, D>, Sub sub [self] Vector<T, N, S> => Minus(Aligned);
    [const D: usize] Point<T, D>, AddAssign add_assign [&mut self] SVector<T, D> => Plus(Aligned);
    [const D: usize] Point<T, D>, SubAssign sub_assign [&mut self] SVector<T, D> => Minus(Aligned);
    [const D: usize] Rotation<T, D>, Mul mul [self] Rotation<T, D> => product((D, D), (D, D));
    [const D: usize] Rotation<T, D>, Mul mul [self] Point<T, D> => product((D, D), (D, 1));
    [const D: usize] Rotation<T, D>, Mul mul [self] SVector<T, D> => product((D, D), (D, 1));
    [] UnitQuaternion<T>, Mul mul [self] UnitQuaternion<T> => Traced(Compose);
    [] UnitQuaternion<T>, Mul mul [self] Point3<T> => Traced(Rotate);
    [] UnitQuaternion<T>, Mul mul [self] Vector3<T> => Traced(Rotate);
    [] Isometry3<T>, Mul mul [self] Isometry3<T> => Traced(ComposePoses);
    [] Isometry3<T>, Mul mul [self] Point3<T> => Traced(Transform);
    [] Isometry3<T>, Mul mul [self] Vector3<T> => Traced(Rotate);
}

#[rules]
impl<T: Scalar, const D: usize> From for Point<T, D> {
    fn from(coords: SVector<T, D>) -> Self {
        Same
    }
}

#[rules]
impl<T: Scalar, const D: usize> From for Translation<T, D> {
    fn from(vector: SVector<T, D>) -> Self {
        Same
    }
}
