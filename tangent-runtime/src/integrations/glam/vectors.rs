//! The methods of vectors.

use crate::Scalar;
use crate::integrations::geometry::*;
use crate::interface::maps::Elementary::*;
use crate::interface::maps::*;
use crate::interface::{Dual, Number, Operand, Real, Scalars, rules};
use glam::*;

/// At its own length if that lies between the two.
fn limited<S: Real>(v: &[Dual<S>], least: Dual<S>, most: Dual<S>) -> Scalars<Dual<S>> {
    let length = dot(v, v).primal().sqrt();
    match () {
        () if least > length => scaled(&normalized(v), least),
        () if most < length => scaled(&normalized(v), most),
        () => Scalars::from_slice(v),
    }
}

fn plus<S: Real>(a: &[Dual<S>], b: &[Dual<S>], factor: Dual<S>) -> Scalars<Dual<S>> {
    each(a.len(), |i| a[i] + b[i] * factor)
}

// Quaternions have these too.
family! {
    Coordinates [Array] for
    Vec2: f32 [Array = [T; 2]]; Vec3: f32 [Array = [T; 3]]; Vec3A: f32 [Array = [T; 3]]; Vec4: f32 [Array = [T; 4]]; Quat: f32 [Array = [T; 4]];
    DVec2: f64 [Array = [T; 2]]; DVec3: f64 [Array = [T; 3]]; DVec4: f64 [Array = [T; 4]]; DQuat: f64 [Array = [T; 4]];
    {
        fn from_array(scalars: Array) -> V { Same }
        fn from_slice(scalars: &[T]) -> V { Picks(|k| k) }
        fn to_array[&self]() -> Array { Same }
        fn dot[self](other: V) -> T { Inner }
        fn length[self]() -> T { Norm }
        fn length_squared[self]() -> T { SquaredNorm }
        #[formula] fn length_recip[self]() -> T { Dual::norm(self).recip() }
        fn normalize[self]() -> V { Direction }
    }
}

family! {
    Vector [] for Vec2: f32; Vec3: f32; Vec3A: f32; Vec4: f32; DVec2: f64; DVec3: f64; DVec4: f64;
    {
        fn splat(element: T) -> V { Picks(|_| 0) }
        #[formula] fn with_x[self](x: T) -> V { each(self.len(), |i| if i == 0 { x } else { self[i] }) }
        #[formula] fn with_y[self](y: T) -> V { each(self.len(), |i| if i == 1 { y } else { self[i] }) }
        fn distance[self](other: V) -> T { Distance }
        #[formula] fn distance_squared[self](other: V) -> T { (0..self.len()).map(|i| (self[i] - other[i]).powi(2)).sum::<Dual<S>>() }
        fn try_normalize[self]() -> Option<V> { Direction }
        #[formula(is_zero: bool = result.scalars().as_ref().iter().all(|it| it.is_zero()))]
        fn normalize_or_zero[self]() -> V { if is_zero { each(self.len(), |_| Dual::of(0.0)) } else { normalized(self) } }
        fn element_sum[self]() -> T { Total }
        #[formula] fn element_product[self]() -> T { self.iter().copied().product::<Dual<S>>() }
        fn max_element[self]() -> T { Extreme { is_largest: true, of_magnitudes: false } }
        fn min_element[self]() -> T { Extreme { is_largest: false, of_magnitudes: false } }
        #[formula] fn max[self](other: V) -> V { each(self.len(), |i| self[i].max(other[i])) }
        #[formula] fn min[self](other: V) -> V { each(self.len(), |i| self[i].min(other[i])) }
        #[formula] fn clamp[self](least: V, most: V) -> V { each(self.len(), |i| self[i].max(least[i]).min(most[i])) }
        #[formula] fn clamp_length[self](least: T, most: T) -> V { limited(self, least, most) }
        #[formula] fn clamp_length_max[self](most: T) -> V { limited(self, Dual::of(0.0), most) }
        #[formula] fn clamp_length_min[self](least: T) -> V { limited(self, least, Dual::of(f64::INFINITY)) }
        fn abs[self]() -> V { Magnitudes }
        fn signum[self]() -> V { Unrelated }
        fn floor[self]() -> V { Unrelated }
        fn ceil[self]() -> V { Unrelated }
        fn round[self]() -> V { Unrelated }
        fn fract[self]() -> V { Same }
        fn exp[self]() -> V { Each(Exp) }
        fn ln[self]() -> V { Each(Ln) }
        fn sqrt[self]() -> V { Each(Sqrt) }
        fn sin[self]() -> V { Each(Sin) }
        fn cos[self]() -> V { Each(Cos) }
        fn recip[self]() -> V { Each(Power(-1)) }
        #[pointwise] fn powf[self](exponent: T) -> V { self[0].powf(exponent) }
        #[formula] fn mul_add[self](factor: V, term: V) -> V { each(self.len(), |i| self[i] * factor[i] + term[i]) }
        fn lerp[self](other: V, t: T) -> V { Interpolated }
        #[formula] fn midpoint[self](other: V) -> V { lerp(self, other, Dual::of(0.5)) }
        #[formula] fn project_onto[self](other: V) -> V { scaled(other, dot(self, other) / dot(other, other)) }
        #[formula] fn reject_from[self](other: V) -> V { plus(self, other, -dot(self, other) / dot(other, other)) }
        #[formula] fn project_onto_normalized[self](other: V) -> V { scaled(other, dot(self, other)) }
        #[formula] fn reject_from_normalized[self](other: V) -> V { plus(self, other, -dot(self, other)) }
        #[formula] fn reflect[self](normal: V) -> V { plus(self, normal, -2.0 * dot(self, normal)) }
        #[formula] fn refract[self](normal: V, eta: T) -> V {
            let square = 1.0 - eta * eta * (1.0 - dot(self, normal).powi(2));
            match square >= 0.0 {
                true => plus(&scaled(self, eta), normal, -eta * dot(self, normal) - square.sqrt()),
                false => each(self.len(), |_| Dual::of(0.0)),
            }
        }
    }
}

family! {
    Plane [Longer] for Vec2: f32 [Longer = Vec3]; DVec2: f64 [Longer = DVec3];
    {
        fn new(x: T, y: T) -> V { Moves(|at, _| Some(at)) }
        fn extend[self](z: T) -> Longer { Moves(|at, i| Some(2 * at + i)) }
        #[formula] fn from_angle(angle: T) -> V { [angle.cos(), angle.sin()] }
        #[formula] fn to_angle[self]() -> T { self[1].atan2(self[0]) }
        #[formula] fn angle_to[self](other: V) -> T { plane_angle(self, other) }
        #[formula] fn perp[self]() -> V { [-self[1], self[0]] }
        #[formula] fn perp_dot[self](other: V) -> T { self[0] * other[1] - self[1] * other[0] }
        #[formula] fn rotate[self](other: V) -> V { complex_product(self, other) }
    }
}

family! {
    Space [Shorter Longer] for
    Vec3: f32 [Shorter = Vec2, Longer = Vec4]; Vec3A: f32 [Shorter = Vec2, Longer = Vec4]; DVec3: f64 [Shorter = DVec2, Longer = DVec4];
    {
        fn new(x: T, y: T, z: T) -> V { Moves(|at, _| Some(at)) }
        fn extend[self](w: T) -> Longer { Moves(|at, i| Some(3 * at + i)) }
        fn truncate[self]() -> Shorter { Picks(|k| k) }
        #[formula] fn with_z[self](z: T) -> V { [self[0], self[1], z] }
        fn cross[self](other: V) -> V { Cross }
        fn angle_between[self](other: V) -> T { AngleBetween }
        #[formula] fn rotate_x[self](angle: T) -> V { rotate(&about(&axis(0), angle), self) }
        #[formula] fn rotate_y[self](angle: T) -> V { rotate(&about(&axis(1), angle), self) }
        #[formula] fn rotate_z[self](angle: T) -> V { rotate(&about(&axis(2), angle), self) }
        #[formula] fn rotate_axis[self](axis: V, angle: T) -> V { sandwich(&about(axis, angle), self) }
    }
}

family! {
    Homogeneous [Shorter] for Vec4: f32 [Shorter = Vec3]; DVec4: f64 [Shorter = DVec3];
    {
        fn new(x: T, y: T, z: T, w: T) -> V { Moves(|at, _| Some(at)) }
        fn truncate[self]() -> Shorter { Picks(|k| k) }
    }
}

#[rules(inline)]
impl<T: Scalar, V: Vec3Swizzles<Vec2: Operand<T>> + Operand<T>> V {
    fn xy(self) -> V::Vec2 {
        Picks(|k| k)
    }
    fn xz(self) -> V::Vec2 {
        Picks(|k| 2 * k)
    }
    fn yz(self) -> V::Vec2 {
        Picks(|k| k + 1)
    }
}

#[rules(inline)]
impl<T: Scalar, V: Vec4Swizzles<Vec2: Operand<T>, Vec3: Operand<T>> + Operand<T>> V {
    fn xy(self) -> V::Vec2 {
        Picks(|k| k)
    }
    fn xyz(self) -> V::Vec3 {
        Picks(|k| k)
    }
}
