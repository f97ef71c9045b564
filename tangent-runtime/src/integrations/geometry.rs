//! The formulas of rotations that the libraries share. A quaternion is `[i, j, k, w]`, and a matrix goes by columns.
#![allow(dead_code, reason = "each library uses a part")]

use crate::interface::{Dual, Number, Real, Scalars, sparse};

/// `a + (b - a) * t`, where `t` is one float.
pub struct Interpolated;

sparse!([] Interpolated, Reads, Skips, |_, operand, at, sizes, entry| {
    let [a, b, t, ..] = at.x;
    (0..sizes.outputs).for_each(|k| match operand {
        0 => entry(k, k, S::of(1.0) - t[0]),
        1 => entry(k, k, t[0]),
        _ => entry(k, 0, b[k] - a[k]),
    });
});

/// The scalars of the operand `FIRST`, and then those of the other.
pub struct Ends<const FIRST: usize>;

sparse!([const FIRST: usize] Ends<FIRST>, Skips, Skips, |_, operand, _, sizes, entry| {
    let start = if operand == FIRST { 0 } else { sizes.outputs - sizes.inputs };
    (0..sizes.inputs).for_each(|i| entry(start + i, i, S::of(1.0)));
});

pub struct Cross;

sparse!([] Cross, Reads, Skips, |_, operand, at, _, entry| {
    let other = at.x[1 - operand];
    for (k, i, j) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let (i, j) = if operand == 0 { (i, j) } else { (j, i) };
        entry(k, i, other[j]);
        entry(k, j, -other[i]);
    }
});

/// The matrix that takes the cross product with a vector.
pub struct CrossMatrix;

sparse!([] CrossMatrix, Skips, Skips, |_, _, _, _, entry| {
    for (k, i, j) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        entry(j + 3 * i, k, S::of(1.0));
        entry(i + 3 * j, k, S::of(-1.0));
    }
});

#[inline(always)]
pub fn each<S: Real>(len: usize, scalar: impl Fn(usize) -> Dual<S>) -> Scalars<Dual<S>> {
    const SHORT: usize = 16;
    if len > SHORT {
        return (0..len).map(scalar).collect();
    }
    // Unlike `collect`, this leaves nothing of the list where the length is a constant.
    let mut all = [Dual::of(0.0); SHORT];
    for (i, place) in all[..len].iter_mut().enumerate() {
        *place = scalar(i);
    }
    Scalars::from_buf_and_len(all, len)
}

#[inline(always)]
pub fn cross<S: Real>(a: &[Dual<S>], b: &[Dual<S>]) -> [Dual<S>; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline]
pub fn dot<S: Real>(a: &[Dual<S>], b: &[Dual<S>]) -> Dual<S> {
    a.iter().zip(b).map(|(&a, &b)| a * b).sum()
}

#[inline(always)]
pub fn scaled<S: Real>(v: &[Dual<S>], factor: Dual<S>) -> Scalars<Dual<S>> {
    each(v.len(), |i| v[i] * factor)
}

#[inline]
pub fn normalized<S: Real>(v: &[Dual<S>]) -> Scalars<Dual<S>> {
    scaled(v, Dual::norm(v).recip())
}

#[inline]
pub fn lerp<S: Real>(a: &[Dual<S>], b: &[Dual<S>], t: Dual<S>) -> Scalars<Dual<S>> {
    each(a.len(), |i| a[i] * (1.0 - t) + b[i] * t)
}

/// A matrix with `rows` rows, times a vector that may be shorter than its rows.
#[inline]
pub fn apply<S: Real>(matrix: &[Dual<S>], rows: usize, v: &[Dual<S>]) -> Scalars<Dual<S>> {
    each(rows, |i| v.iter().enumerate().map(|(j, &part)| matrix[i + j * rows] * part).sum())
}

/// A linear map of this order and a shift, as one matrix.
pub fn homogeneous<S: Real>(linear: &[Dual<S>], order: usize, shift: &[Dual<S>]) -> Scalars<Dual<S>> {
    each((order + 1).pow(2), |k| match (k % (order + 1), k / (order + 1)) {
        (i, j) if i < order && j < order => linear[i + j * order],
        (i, _) if i < shift.len() => shift[i],
        (i, j) => Dual::of(f64::from(i == j)),
    })
}

#[inline]
pub fn plane_rotation<S: Real>(angle: Dual<S>) -> [Dual<S>; 4] {
    [angle.cos(), angle.sin(), -angle.sin(), angle.cos()]
}

#[inline(always)]
pub fn complex_product<S: Real>(a: &[Dual<S>], b: &[Dual<S>]) -> [Dual<S>; 2] {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// The signed angle from one vector of the plane to another.
#[inline]
pub fn plane_angle<S: Real>(from: &[Dual<S>], to: &[Dual<S>]) -> Dual<S> {
    (from[0] * to[1] - from[1] * to[0]).atan2(from[0] * to[0] + from[1] * to[1])
}

#[inline(always)]
pub fn quaternion<S: Real>(imaginary: impl Fn(usize) -> Dual<S>, real: Dual<S>) -> [Dual<S>; 4] {
    [imaginary(0), imaginary(1), imaginary(2), real]
}

#[inline(always)]
pub fn conjugate<S: Real>(q: &[Dual<S>]) -> [Dual<S>; 4] {
    [-q[0], -q[1], -q[2], q[3]]
}

#[inline(always)]
pub fn compose<S: Real>(p: &[Dual<S>], q: &[Dual<S>]) -> [Dual<S>; 4] {
    let across = cross(p, q);
    let along = p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
    quaternion(
        #[inline(always)]
        |i| p[3] * q[i] + q[3] * p[i] + across[i],
        p[3] * q[3] - along,
    )
}

/// It takes the quaternion's length for 1.
#[inline(always)]
pub fn rotate<S: Real>(q: &[Dual<S>], v: &[Dual<S>]) -> [Dual<S>; 3] {
    let [x, y, z] = cross(q, v);
    let t = [x + x, y + y, z + z];
    let [x, y, z] = cross(q, &t);
    [t[0] * q[3] + x + v[0], t[1] * q[3] + y + v[1], t[2] * q[3] + z + v[2]]
}

/// `q v q*`, which scales with the quaternion's squared length.
#[inline]
pub fn sandwich<S: Real>(q: &[Dual<S>], v: &[Dual<S>]) -> [Dual<S>; 3] {
    let (turned, excess) = (rotate(q, v), dot(q, q) - 1.0);
    [0, 1, 2].map(|i| turned[i] + v[i] * excess)
}

#[inline(always)]
pub fn axis<S: Real>(n: usize) -> [Dual<S>; 3] {
    [0, 1, 2].map(|i| Dual::of(f64::from(i == n)))
}

/// The matrix of a linear map of space.
#[inline(always)]
pub fn matrix<S: Real>(map: impl Fn(&[Dual<S>]) -> [Dual<S>; 3]) -> [Dual<S>; 9] {
    let [[a, b, c], [d, e, f], [g, h, i]] = [map(&axis(0)), map(&axis(1)), map(&axis(2))];
    [a, b, c, d, e, f, g, h, i]
}

/// The coefficients of `(-x)^k / (2k + offset)!`, for an offset of 0 or 1.
const fn factorial_series(offset: usize) -> [f64; 11] {
    let (mut coefficients, mut k) = ([1.0; _], 1);
    while k < coefficients.len() {
        coefficients[k] = -coefficients[k - 1] / ((2 * k + offset - 1) * (2 * k + offset)) as f64;
        k += 1;
    }
    coefficients
}

/// Those of `(-x)^k / (2k + 1)`.
const ARCTANGENT: [f64; 18] = {
    let (mut coefficients, mut k) = ([0.0; _], 0);
    while k < coefficients.len() {
        coefficients[k] = if k % 2 == 0 { 1.0 } else { -1.0 } / (2 * k + 1) as f64;
        k += 1;
    }
    coefficients
};

/// Each derivative is a polynomial of its own, which costs less than carrying the directions through every term.
#[inline(always)]
fn power_series<S: Real, const N: usize>(x: Dual<S>, coefficients: &[f64; N]) -> Dual<S> {
    #[inline(always)]
    fn derivative<const N: usize>(x: f64, coefficients: &[f64; N], order: usize) -> f64 {
        let coefficient =
            |k: usize| (0..order).fold(coefficients[k], |product, step| product * (k - step) as f64);
        // Even and odd terms are added apart, which halves the chain of dependent steps.
        let alternate = |first: usize| {
            (0..(N + 1 - first) / 2).rev().fold(0.0, |sum, k| sum * (x * x) + coefficient(first + 2 * k))
        };
        alternate(order) + x * alternate(order + 1)
    }
    x.through(0, &|order| match order {
        0 => derivative(x.primal(), coefficients, 0),
        1 => derivative(x.primal(), coefficients, 1),
        _ => derivative(x.primal(), coefficients, order),
    })
}

/// `sin(x) / x` and `cos(x)` from the square of `x`. Near 0 that is smooth where `x` is not, and the quotient cancels.
#[inline(always)]
pub fn sinc_and_cos<S: Real>(square: Dual<S>) -> (Dual<S>, Dual<S>) {
    if square >= 0.25 {
        let x = square.sqrt();
        return (x.sin() / x, x.cos());
    }
    (
        power_series(square, &const { factorial_series(1) }),
        power_series(square, &const { factorial_series(0) }),
    )
}

/// `atan2(y, x) / y` from the square of `y`, likewise.
#[inline]
pub fn angle_over_sine<S: Real>(square: Dual<S>, x: Dual<S>) -> Dual<S> {
    let ratio = square / (x * x);
    if x > 0.0 && ratio < 0.05 {
        return power_series(ratio, &ARCTANGENT) / x;
    }
    square.sqrt().atan2(x) / square.sqrt()
}

pub fn from_scaled_axis<S: Real>(v: &[Dual<S>]) -> [Dual<S>; 4] {
    let (sinc, cos) = sinc_and_cos(dot(v, v) * 0.25);
    quaternion(|i| v[i] * sinc * 0.5, cos)
}

/// The derivative of [`from_scaled_axis`], which finds the sine and the cosine once.
pub struct FromScaledAxis;
sparse!([] FromScaledAxis, Reads, Skips, |_, _, at, _, entry| {
    let (v, half) = (at.x[0], S::of(0.5));
    let half_axis = [v[0] * half, v[1] * half, v[2] * half];
    let square = half_axis[0] * half_axis[0] + half_axis[1] * half_axis[1] + half_axis[2] * half_axis[2];
    let (sinc, cos) = sinc_and_cos(Dual::new(square, S::of(1.0)));
    for j in 0..3 {
        for i in 0..3 {
            let outer = half_axis[i] * half_axis[j] * sinc.slope();
            entry(i, j, if i == j { outer + sinc.value() * half } else { outer });
        }
        entry(3, j, half_axis[j] * cos.slope());
    }
});

/// That of [`to_scaled_axis`].
pub struct ToScaledAxis {
    /// It takes the one of `q` and `-q` that turns by at most a half.
    pub is_shortest: bool,
}
sparse!([] ToScaledAxis, Reads, Skips, |this, _, at, _, entry| {
    let (q, two) = (at.x[0], S::of(2.0));
    let sign = S::of(if this.is_shortest && q[3].primal() < 0.0 { -1.0 } else { 1.0 });
    let square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    let ratio = angle_over_sine(Dual::new(square, S::of(1.0)), Dual::constant(q[3] * sign));
    let (factor, slope, by_real) = (ratio.value() * two * sign, ratio.slope() * two * sign, -two / (square + q[3] * q[3]));
    for i in 0..3 {
        for j in 0..3 {
            let outer = q[i] * q[j] * two * slope;
            entry(i, j, if i == j { outer + factor } else { outer });
        }
        entry(i, 3, q[i] * by_real);
    }
});

/// With an angle of up to a whole turn.
pub fn to_scaled_axis<S: Real>(q: &[Dual<S>]) -> [Dual<S>; 3] {
    let factor = angle_over_sine(dot(&q[..3], q), q[3]) * 2.0;
    [0, 1, 2].map(|i| q[i] * factor)
}

/// Of `q` and `-q`, the one on the side of `toward`.
pub fn nearer<S: Real>(q: &[Dual<S>], toward: Dual<S>) -> [Dual<S>; 4] {
    [0, 1, 2, 3].map(|i| if toward < 0.0 { -q[i] } else { q[i] })
}

#[inline]
pub fn about<S: Real>(axis: &[Dual<S>], angle: Dual<S>) -> [Dual<S>; 4] {
    let half = angle * 0.5;
    quaternion(|i| axis[i] * half.sin(), half.cos())
}

/// The product of turns about three of the axes.
pub fn from_turns<S: Real>(turns: [(usize, Dual<S>); 3]) -> [Dual<S>; 4] {
    let [a, b, c] = turns.map(|(n, angle)| about(&axis(n), angle));
    compose(&a, &compose(&b, &c))
}

/// Rodrigues's matrix.
pub fn about_matrix<S: Real>(u: &[Dual<S>], angle: Dual<S>) -> [Dual<S>; 9] {
    matrix(|v| {
        [0, 1, 2].map(|i| {
            u[i] * dot(u, v) * (1.0 - angle.cos()) + cross(u, v)[i] * angle.sin() + v[i] * angle.cos()
        })
    })
}

/// The quaternion of a rotation matrix, found from its coordinate `lead`, which must not be small.
pub fn from_matrix<S: Real>(m: &[Dual<S>], lead: usize) -> [Dual<S>; 4] {
    let trace = m[0] + m[4] + m[8];
    // Four times the product of two coordinates.
    let product = |i: usize, j: usize| match (i.min(j), i.max(j)) {
        (3, _) => 1.0 + trace,
        (i, 3) => m[(i + 2) % 3 + (i + 1) % 3 * 3] - m[(i + 1) % 3 + (i + 2) % 3 * 3],
        (i, j) if i == j => 1.0 + m[4 * i] * 2.0 - trace,
        (i, j) => m[i + 3 * j] + m[j + 3 * i],
    };
    let scale = 0.5 / product(lead, lead).sqrt();
    [0, 1, 2, 3].map(|i| product(i, lead) * scale)
}

/// The shortest turn from one unit vector to another.
pub fn between<S: Real>(from: &[Dual<S>], to: &[Dual<S>]) -> Scalars<Dual<S>> {
    normalized(&quaternion(|i| cross(from, to)[i], 1.0 + dot(from, to)))
}

/// Along the arc between two unit vectors, also where they meet.
pub fn slerp<S: Real>(a: &[Dual<S>], b: &[Dual<S>], t: Dual<S>) -> Scalars<Dual<S>> {
    let tangent_squared = (1.0 - dot(a, b)) / (1.0 + dot(a, b));
    let square = 4.0 * tangent_squared * angle_over_sine(tangent_squared, Dual::of(1.0)).powi(2);
    let weight = |t: Dual<S>| t * sinc_and_cos(t * t * square).0 / sinc_and_cos(square).0;
    let (first, second) = (weight(1.0 - t), weight(t));
    each(a.len(), |i| a[i] * first + b[i] * second)
}
