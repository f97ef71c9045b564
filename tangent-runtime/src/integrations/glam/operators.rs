//! Arithmetic and conversions.

use super::matrices::{moved, product};
use crate::integrations::geometry::{compose, sandwich};
use crate::interface::maps::*;
use crate::interface::{Scalars, rules};
use glam::*;

macro_rules! operators {
    ($float:ident: $($Left:ty, $Op:ident $op:ident [$($parameters:tt)*] => $(#[$mark:ident])? $map:block)*) => {$(
        #[rules(inline, $float)]
        impl $Op for $Left {
            $(#[$mark])?
            fn $op($($parameters)*) $map
        }
    )*};
}

/// What vectors, quaternions and matrices all have.
macro_rules! linear {
    ($float:ident $Type:ident) => {
        operators! {
            $float:
            $Type, Add add [self, rhs: $Type] => { Plus(Aligned) }
            $Type, Sub sub [self, rhs: $Type] => { Minus(Aligned) }
            $Type, Neg neg [self] => { Negated }
            $Type, Mul mul [self, rhs: $float] => { Times(FloatRight) }
            $Type, AddAssign add_assign [&mut self, rhs: $Type] => { Plus(Aligned) }
        }
    };
}

macro_rules! vectors {
    ($($float:ident $Type:ident $N:literal)*) => {$(
        linear!($float $Type);
        operators! {
            $float:
            $Type, Mul mul [self, rhs: $Type] => { Times(Aligned) }
            $Type, Div div [self, rhs: $Type] => { Over(Aligned) }
            $float, Mul mul [self, rhs: $Type] => { Times(FloatLeft) }
            $Type, Div div [self, rhs: $float] => { Over(FloatRight) }
            $Type, Add add [self, rhs: $float] => { Plus(FloatRight) }
            $Type, Sub sub [self, rhs: $float] => { Minus(FloatRight) }
            $Type, SubAssign sub_assign [&mut self, rhs: $Type] => { Minus(Aligned) }
            $Type, MulAssign mul_assign [&mut self, rhs: $float] => { Times(FloatRight) }
            $Type, DivAssign div_assign [&mut self, rhs: $float] => { Over(FloatRight) }
            $Type, From from [scalars: [$float; $N]] => { Same }
            [$float; $N], From from [vector: $Type] => { Same }
        }
    )*};
}
vectors!(f32 Vec2 2 f32 Vec3 3 f32 Vec3A 3 f32 Vec4 4 f64 DVec2 2 f64 DVec3 3 f64 DVec4 4);

operators! {
    f32:
    Vec3, From from [vector: Vec3A] => { Same }
    Vec3A, From from [vector: Vec3] => { Same }
    Quat, Mul mul [self, rhs: Vec3A] => #[formula] { sandwich(self, rhs) }
}

macro_rules! quaternions {
    ($($float:ident $Type:ident $Vector:ident)*) => {$(
        linear!($float $Type);
        operators! {
            $float:
            $Type, Mul mul [self, rhs: $Type] => #[formula] { compose(self, rhs) }
            $Type, Mul mul [self, rhs: $Vector] => #[formula] { sandwich(self, rhs) }
            $Type, MulAssign mul_assign [&mut self, rhs: $Type] => #[formula] { compose(self, rhs) }
        }
    )*};
}
quaternions!(f32 Quat Vec3 f64 DQuat DVec3);

macro_rules! matrices {
    ($($float:ident $Type:ident $Vector:ident)*) => {$(
        linear!($float $Type);
        operators! {
            $float:
            $Type, Mul mul [self, rhs: $Type] => { product(&self.to_cols_array(), &rhs.to_cols_array()) }
            $Type, Mul mul [self, rhs: $Vector] => { product(&self.to_cols_array(), &rhs.to_array()) }
            $float, Mul mul [self, rhs: $Type] => { Times(FloatLeft) }
        }
    )*};
}
matrices!(f32 Mat2 Vec2 f32 Mat3 Vec3 f32 Mat3A Vec3A f32 Mat4 Vec4 f64 DMat2 DVec2 f64 DMat3 DVec3 f64 DMat4 DVec4);

macro_rules! affine {
    ($($float:ident $Type:ident $N:literal)*) => {$(
        operators! {
            $float:
            $Type, Mul mul [self, rhs: $Type] => #[formula] {
                rhs.chunks($N).enumerate().flat_map(|(j, column)| moved(self, column, j == $N)).collect::<Scalars<_>>()
            }
        }
    )*};
}
affine!(f32 Affine2 2 f32 Affine3 3 f32 Affine3A 3 f64 DAffine2 2 f64 DAffine3 3);
