//! Vectors, quaternions, matrices and affine maps as operands and parameters.

use crate::interface::forms::{Fixed, Grid};
use crate::interface::{Discrete, Locate, Operand, gradient, parameter, value, varying};
use glam::*;

macro_rules! vectors {
    ($($N:literal $($Type:ident $T:ident)*;)*) => {$($(
        impl Operand<$T> for $Type {
            type Form = Grid<$N, 1>;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Grid
            }

            #[inline]
            fn scalars(&self) -> Fixed<$T, $N, 1> {
                Fixed([self.to_array()])
            }
        }

        varying!(impl[] $Type, $T);
        parameter!(impl[] $Type, $T { zero: |_| -> Self { $Type::from_array([0.0; $N]) } });
        gradient!(impl[] $Type, $T {
            each: |vector, visit| {
                let mut scalars = vector.to_array();
                scalars.iter_mut().for_each(visit);
                *vector = $Type::from_array(scalars);
            },
        });

        #[diagnostic::do_not_recommend]
        impl Locate<usize> for $Type {
            type Key = usize;

            #[inline(always)]
            fn locate(&self, index: &usize) -> usize {
                *index
            }
        }
    )*)*};
}

vectors! {
    2 Vec2 f32 DVec2 f64;
    3 Vec3 f32 Vec3A f32 DVec3 f64;
    4 Vec4 f32 DVec4 f64 Quat f32 DQuat f64;
}

value!(impl[] Mat2 as Columns2, f32 { x_axis: Vec2, y_axis: Vec2 });
value!(impl[] DMat2 => Columns2, f64 { x_axis: DVec2, y_axis: DVec2 });
value!(impl[] Mat3 as Columns3, f32 { x_axis: Vec3, y_axis: Vec3, z_axis: Vec3 });
value!(impl[] Mat3A => Columns3, f32 { x_axis: Vec3A, y_axis: Vec3A, z_axis: Vec3A });
value!(impl[] DMat3 => Columns3, f64 { x_axis: DVec3, y_axis: DVec3, z_axis: DVec3 });
value!(impl[] Mat4 as Columns4, f32 { x_axis: Vec4, y_axis: Vec4, z_axis: Vec4, w_axis: Vec4 });
value!(impl[] DMat4 => Columns4, f64 { x_axis: DVec4, y_axis: DVec4, z_axis: DVec4, w_axis: DVec4 });
value!(impl[] Affine2 as PlaneMap, f32 { matrix2: Mat2, translation: Vec2 });
value!(impl[] DAffine2 => PlaneMap, f64 { matrix2: DMat2, translation: DVec2 });
value!(impl[] Affine3 as SpaceMap, f32 { matrix3: Mat3, translation: Vec3 });
value!(impl[] Affine3A => SpaceMap, f32 { matrix3: Mat3A, translation: Vec3A });
value!(impl[] DAffine3 => SpaceMap, f64 { matrix3: DMat3, translation: DVec3 });

impl Discrete for EulerRot {}
