//! The methods of matrices and affine maps.

use super::quaternions::from_euler;
use crate::Scalar;
use crate::integrations::geometry::*;
use crate::integrations::inverses::{Determinant, Inverse};
use crate::interface::forms::Form;
use crate::interface::maps::*;
use crate::interface::products::{Factors, Layout, Layouts, Loops};
use crate::interface::{Dual, Number, Operand, Real, Scalars, rules};
use core::marker::PhantomData;
use glam::*;

fn count<T>(value: &impl Operand<T>) -> usize {
    value.form().len()
}

#[inline(always)]
pub(super) fn product<T: Scalar, A: Form<T>, B: Form<T>>(
    _: &impl Operand<T, Form = A>,
    _: &impl Operand<T, Form = B>,
) -> Product<Loops, SquareTimes<T, A, B>> {
    Product::of(SquareTimes(PhantomData))
}

/// A square matrix of the form `A`, times something of the form `B`.
pub(super) struct SquareTimes<T, A, B>(PhantomData<(T, A, B)>);

impl<T: Scalar, A: Form<T>, B: Form<T>> Factors for SquareTimes<T, A, B> {
    #[inline(always)]
    fn layouts(&self) -> Layouts {
        let (n, len) = const {
            ((size_of::<A::Scalars>() / size_of::<T>()).isqrt(), size_of::<B::Scalars>() / size_of::<T>())
        };
        Layouts::new(Layout::by_columns((n, n)), Layout::by_columns((n, len / n)), Layout::by_columns)
    }
}

/// A linear map of order `n` and a shift, as a result with `len` scalars holds them: a matrix, an affine map or a larger
/// matrix.
fn laid_out<S: Real>(len: usize, n: usize, linear: &[Dual<S>], shift: &[Dual<S>]) -> Scalars<Dual<S>> {
    match len > n * n + n {
        true => homogeneous(linear, n, shift),
        false => linear.iter().chain(shift).copied().chain([Dual::of(0.0); 3]).take(len).collect(),
    }
}

fn diagonal<S: Real>(entries: &[Dual<S>]) -> Scalars<Dual<S>> {
    let n = entries.len();
    each(n * n, |k| if k % n == k / n { entries[k / n] } else { Dual::of(0.0) })
}

fn identity<S: Real>(n: usize) -> Scalars<Dual<S>> {
    diagonal(&each(n, |_| Dual::of(1.0)))
}

fn turn<S: Real>(len: usize, q: &[Dual<S>]) -> Scalars<Dual<S>> {
    laid_out(len, 3, &matrix(|v| rotate(q, v)), &[])
}

fn stretched<S: Real>(linear: &[Dual<S>], scale: &[Dual<S>]) -> Scalars<Dual<S>> {
    each(linear.len(), |k| linear[k] * scale[k / scale.len()])
}

/// The image of a vector or a point under an affine map, or under a matrix in homogeneous coordinates.
pub(super) fn moved<S: Real>(map: &[Dual<S>], v: &[Dual<S>], is_point: bool) -> Scalars<Dual<S>> {
    let (rows, linear) = (map.len() / (v.len() + 1), apply(map, map.len() / (v.len() + 1), v));
    each(rows, |i| if is_point { linear[i] + map[v.len() * rows + i] } else { linear[i] })
}

fn inverse_map<S: Real>(map: &[Dual<S>]) -> (Scalars<Dual<S>>, Scalars<Dual<S>>) {
    let n = map.len().isqrt();
    let adjugate = match n {
        2 => Scalars::from_slice(&[map[3], -map[1], -map[2], map[0]]),
        _ => each(9, |k| cross(&map[(k + 1) % 3 * 3..], &map[(k + 2) % 3 * 3..])[k / 3]),
    };
    let inverse = scaled(&adjugate, apply(&adjugate, n, &map[..n])[0].recip());
    (inverse.clone(), scaled(&apply(&inverse, n, &map[n * n..]), Dual::of(-1.0)))
}

family! {
    Square [Column Array] for
    Mat2: f32 [Column = Vec2, Array = [T; 4]]; Mat3: f32 [Column = Vec3, Array = [T; 9]]; Mat3A: f32 [Column = Vec3A, Array = [T; 9]];
    Mat4: f32 [Column = Vec4, Array = [T; 16]];
    DMat2: f64 [Column = DVec2, Array = [T; 4]]; DMat3: f64 [Column = DVec3, Array = [T; 9]]; DMat4: f64 [Column = DVec4, Array = [T; 16]];
    {
        fn from_cols_array(scalars: &Array) -> V { Same }
        fn from_cols_slice(scalars: &[T]) -> V { Picks(|k| k) }
        fn to_cols_array[&self]() -> Array { Same }
        fn col[&self](#[constant] j: usize) -> Column { let n = count(self).isqrt(); Picks(move |k| k + j * n) }
        fn row[&self](#[constant] i: usize) -> Column { let n = count(self).isqrt(); Picks(move |k| i + k * n) }
        fn transpose[&self]() -> V { let n = count(self).isqrt(); Picks(move |k| k / n + k % n * n) }
        fn determinant[&self]() -> T { Determinant(None) }
        fn inverse[&self]() -> V { Inverse::<Loops>(PhantomData) }
        fn try_inverse[&self]() -> Option<V> { Inverse::<Loops>(PhantomData) }
        fn mul_scalar[&self](factor: T) -> V { Times(FloatRight) }
    }
}

family! {
    Diagonal [Entries] for
    Mat2: f32 [Entries = Vec2]; Mat3: f32 [Entries = Vec3]; Mat3A: f32 [Entries = Vec3]; Mat4: f32 [Entries = Vec4];
    DMat2: f64 [Entries = DVec2]; DMat3: f64 [Entries = DVec3]; DMat4: f64 [Entries = DVec4];
    { #[formula] fn from_diagonal(entries: Entries) -> V { diagonal(entries) } }
}

family! {
    TwoColumns [Column] for Mat2: f32 [Column = Vec2]; DMat2: f64 [Column = DVec2];
    {
        fn from_cols(x: Column, y: Column) -> V { Moves(|j, i| Some(i + 2 * j)) }
        fn mul_vec2[&self](vector: Column) -> Column { product(self, &vector) }
        #[formula] fn from_angle(angle: T) -> V { plane_rotation(angle) }
    }
}

family! {
    ThreeColumns [Column] for
    Mat3: f32 [Column = Vec3]; Mat3A: f32 [Column = Vec3A]; DMat3: f64 [Column = DVec3]; Affine2: f32 [Column = Vec2]; DAffine2: f64 [Column = DVec2];
    { fn from_cols(x: Column, y: Column, z: Column) -> V { let n = count(&x); Moves(move |j, i| Some(i + n * j)) } }
}

family! {
    FourColumns [Column] for
    Mat4: f32 [Column = Vec4]; DMat4: f64 [Column = DVec4]; Affine3: f32 [Column = Vec3]; Affine3A: f32 [Column = Vec3A]; DAffine3: f64 [Column = DVec3];
    { fn from_cols(x: Column, y: Column, z: Column, w: Column) -> V { let n = count(&x); Moves(move |j, i| Some(i + n * j)) } }
}

family! {
    ThreeRows [Vector] for Mat3: f32 [Vector = Vec3]; Mat3A: f32 [Vector = Vec3]; DMat3: f64 [Vector = DVec3];
    { fn mul_vec3[&self](vector: Vector) -> Vector { product(self, &vector) } }
}

family! {
    Projective [Point Column] for Mat4: f32 [Point = Vec3, Column = Vec4]; DMat4: f64 [Point = DVec3, Column = DVec4];
    {
        fn mul_vec4[&self](vector: Column) -> Column { product(self, &vector) }
        #[formula] fn project_point3[&self](point: Point) -> Point {
            let image = moved(self, point, true);
            scaled(&image[..3], image[3].recip())
        }
    }
}

family! {
    EulerAngles [] for Mat3: f32; Mat3A: f32; Mat4: f32; DMat3: f64; DMat4: f64;
    {
        #[formula(len: usize = count(result))]
        fn from_euler(#[constant] order: EulerRot, a: T, b: T, c: T) -> V { turn(len, &from_euler(order, [a, b, c])) }
    }
}

family! {
    Turning [Vector Rotation] for
    Mat3: f32 [Vector = Vec3, Rotation = Quat]; Mat3A: f32 [Vector = Vec3, Rotation = Quat]; Mat4: f32 [Vector = Vec3, Rotation = Quat];
    Affine3: f32 [Vector = Vec3, Rotation = Quat]; Affine3A: f32 [Vector = Vec3, Rotation = Quat];
    DMat3: f64 [Vector = DVec3, Rotation = DQuat]; DMat4: f64 [Vector = DVec3, Rotation = DQuat]; DAffine3: f64 [Vector = DVec3, Rotation = DQuat];
    {
        #[formula(len: usize = count(result))] fn from_quat(q: Rotation) -> V { turn(len, q) }
        #[formula(len: usize = count(result))] fn from_rotation_x(angle: T) -> V { turn(len, &about(&axis(0), angle)) }
        #[formula(len: usize = count(result))] fn from_rotation_y(angle: T) -> V { turn(len, &about(&axis(1), angle)) }
        #[formula(len: usize = count(result))] fn from_rotation_z(angle: T) -> V { turn(len, &about(&axis(2), angle)) }
        #[formula(len: usize = count(result))]
        fn from_axis_angle(axis: Vector, angle: T) -> V { laid_out(len, 3, &about_matrix(axis, angle), &[]) }
    }
}

family! {
    OfSpace [Vector Rotation Linear] for
    Mat4: f32 [Vector = Vec3, Rotation = Quat, Linear = Mat3]; Affine3: f32 [Vector = Vec3, Rotation = Quat, Linear = Mat3];
    Affine3A: f32 [Vector = Vec3, Rotation = Quat, Linear = Mat3];
    DMat4: f64 [Vector = DVec3, Rotation = DQuat, Linear = DMat3]; DAffine3: f64 [Vector = DVec3, Rotation = DQuat, Linear = DMat3];
    {
        #[formula(len: usize = count(result))] fn from_scale(scale: Vector) -> V { laid_out(len, 3, &diagonal(scale), &[]) }
        #[formula(len: usize = count(result))] fn from_translation(shift: Vector) -> V { laid_out(len, 3, &identity(3), shift) }
        #[formula(len: usize = count(result))] fn from_mat3(linear: Linear) -> V { laid_out(len, 3, linear, &[]) }
        #[formula(len: usize = count(result))] fn from_mat3_translation(linear: Linear, shift: Vector) -> V { laid_out(len, 3, linear, shift) }
        #[formula(len: usize = count(result))]
        fn from_rotation_translation(q: Rotation, shift: Vector) -> V { laid_out(len, 3, &turn(9, q), shift) }
        #[formula(len: usize = count(result))]
        fn from_scale_rotation_translation(scale: Vector, q: Rotation, shift: Vector) -> V { laid_out(len, 3, &stretched(&turn(9, q), scale), shift) }
        #[formula] fn transform_point3[&self](point: Vector) -> Vector { Scalars::from_slice(&moved(self, point, true)[..3]) }
        #[formula] fn transform_vector3[&self](vector: Vector) -> Vector { Scalars::from_slice(&moved(self, vector, false)[..3]) }
    }
}

family! {
    OfPlane [Vector] for
    Mat3: f32 [Vector = Vec2]; Mat3A: f32 [Vector = Vec2]; Affine2: f32 [Vector = Vec2]; DMat3: f64 [Vector = DVec2]; DAffine2: f64 [Vector = DVec2];
    {
        #[formula(len: usize = count(result))] fn from_scale(scale: Vector) -> V { laid_out(len, 2, &diagonal(scale), &[]) }
        #[formula(len: usize = count(result))] fn from_translation(shift: Vector) -> V { laid_out(len, 2, &identity(2), shift) }
        #[formula(len: usize = count(result))] fn from_angle(angle: T) -> V { laid_out(len, 2, &plane_rotation(angle), &[]) }
        #[formula(len: usize = count(result))]
        fn from_scale_angle_translation(scale: Vector, angle: T, shift: Vector) -> V { laid_out(len, 2, &stretched(&plane_rotation(angle), scale), shift) }
        #[formula] fn transform_point2[&self](point: Vector) -> Vector { Scalars::from_slice(&moved(self, point, true)[..2]) }
        #[formula] fn transform_vector2[&self](vector: Vector) -> Vector { Scalars::from_slice(&moved(self, vector, false)[..2]) }
    }
}

family! {
    Affine [] for Affine2: f32; Affine3: f32; Affine3A: f32; DAffine2: f64; DAffine3: f64;
    { #[formula] fn inverse[&self]() -> V { inverse_map(self) } }
}

family! {
    PlaneMap [Vector] for Affine2: f32 [Vector = Vec2]; DAffine2: f64 [Vector = DVec2];
    { #[formula] fn from_angle_translation(angle: T, shift: Vector) -> V { laid_out(6, 2, &plane_rotation(angle), shift) } }
}
