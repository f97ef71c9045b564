//! The methods of quaternions.

use crate::Scalar;
use crate::integrations::geometry::*;
use crate::interface::maps::*;
use crate::interface::{Dual, Operand, Real, rules};
use glam::*;

pub(super) fn from_euler<S: Real>(order: EulerRot, [a, b, c]: [Dual<S>; 3]) -> [Dual<S>; 4] {
    macro_rules! orders {
        ($($Moving:ident $Fixed:ident $i:literal $j:literal $k:literal,)*) => {
            match order {$(
                EulerRot::$Moving => from_turns([($i, a), ($j, b), ($k, c)]),
                EulerRot::$Fixed => from_turns([($k, c), ($j, b), ($i, a)]),
            )*}
        };
    }
    orders! {
        XYZ XYZEx 0 1 2, XZY XZYEx 0 2 1, YXZ YXZEx 1 0 2, YZX YZXEx 1 2 0, ZXY ZXYEx 2 0 1, ZYX ZYXEx 2 1 0,
        XYX XYXEx 0 1 0, XZX XZXEx 0 2 0, YXY YXYEx 1 0 1, YZY YZYEx 1 2 1, ZXZ ZXZEx 2 0 2, ZYZ ZYZEx 2 1 2,
    }
}

/// The library starts from the same coordinate.
fn of_matrix<S: Real>(m: &[Dual<S>]) -> [Dual<S>; 4] {
    from_matrix(
        m,
        if m[8] <= 0.0 { usize::from(m[4] - m[0] > 0.0) } else { 2 + usize::from(m[4] + m[0] > 0.0) },
    )
}

family! {
    Quaternion [Vector Coordinates Matrix] for
    Quat: f32 [Vector = Vec3, Coordinates = Vec4, Matrix = Mat3]; DQuat: f64 [Vector = DVec3, Coordinates = DVec4, Matrix = DMat3];
    {
        fn from_xyzw(x: T, y: T, z: T, w: T) -> V { Moves(|at, _| Some(at)) }
        fn from_vec4(coordinates: Coordinates) -> V { Same }
        fn xyz[self]() -> Vector { Picks(|k| k) }
        #[formula] fn from_axis_angle(axis: Vector, angle: T) -> V { about(axis, angle) }
        fn from_scaled_axis(axis: Vector) -> V { FromScaledAxis }
        #[formula] fn from_rotation_x(angle: T) -> V { about(&axis(0), angle) }
        #[formula] fn from_rotation_y(angle: T) -> V { about(&axis(1), angle) }
        #[formula] fn from_rotation_z(angle: T) -> V { about(&axis(2), angle) }
        #[formula] fn from_euler(#[constant] order: EulerRot, a: T, b: T, c: T) -> V { from_euler(order, [a, b, c]) }
        #[formula] fn from_mat3(matrix: &Matrix) -> V { of_matrix(matrix) }
        #[formula] fn from_rotation_arc(from: Vector, to: Vector) -> V { between(from, to) }
        fn to_scaled_axis[self]() -> Vector { ToScaledAxis { is_shortest: false } }
        #[formula] fn to_axis_angle[self]() -> (Vector, T) { (normalized(&self[..3]), 2.0 * Dual::norm(&self[..3]).atan2(self[3])) }
        #[formula] fn conjugate[self]() -> V { conjugate(self) }
        #[formula] fn inverse[self]() -> V { conjugate(self) }
        #[formula] fn mul_vec3[self](vector: Vector) -> Vector { sandwich(self, vector) }
        #[formula] fn mul_quat[self](other: V) -> V { compose(self, other) }
        #[formula] fn lerp[self](end: V, t: T) -> V { normalized(&lerp(self, &nearer(end, dot(self, end)), t)) }
        #[formula] fn slerp[self](end: V, t: T) -> V { slerp(self, &nearer(end, dot(self, end)), t) }
        #[formula] fn angle_between[self](other: V) -> T {
            let turn = nearer(&compose(other, &conjugate(self)), dot(self, other));
            // The library's arccosine is singular where the two meet. There this agrees with it at length 1.
            if 1.0 - turn[3] > S::precision().sqrt() { 2.0 * turn[3].acos() } else { Dual::norm(&to_scaled_axis(&turn)) }
        }
    }
}
