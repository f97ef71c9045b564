//! The formulas of three-dimensional geometry. A quaternion is `[i, j, k, w]`.

use crate::libraries::Real;
use crate::libraries::maps::{Formula, sparse};

pub struct Cross;

sparse!([] Cross, Reads, Skips, |_, operand, at, _, entry| {
    let other = at.x[1 - operand];
    for (k, i, j) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let (i, j) = if operand == 0 { (i, j) } else { (j, i) };
        entry(k, i, other[j]);
        entry(k, j, -other[i]);
    }
});

fn cross<S: Real>(a: &[S], b: &[S]) -> [S; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn dot<S: Real>(a: &[S], b: &[S]) -> S {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn quaternion<S: Real>(imaginary: impl Fn(usize) -> S, real: S) -> [S; 4] {
    [imaginary(0), imaginary(1), imaginary(2), real]
}

fn conjugate<S: Real>(q: &[S]) -> [S; 4] {
    quaternion(|i| -q[i], q[3])
}

fn compose<S: Real>(p: &[S], q: &[S]) -> [S; 4] {
    let across = cross(p, q);
    quaternion(|i| p[3] * q[i] + q[3] * p[i] + across[i], p[3] * q[3] - dot(p, q))
}

fn rotate<S: Real>(q: &[S], v: &[S]) -> [S; 3] {
    let t = cross(q, v).map(|part| part + part);
    let across = cross(q, &t);
    [0, 1, 2].map(|i| t[i] * q[3] + across[i] + v[i])
}

fn transform<S: Real>(pose: &[S], p: &[S]) -> [S; 3] {
    let turned = rotate(pose, p);
    [0, 1, 2].map(|i| turned[i] + pose[4 + i])
}

fn from_scaled_axis<S: Real>(v: &[S]) -> [S; 4] {
    let square = dot(v, v) * S::of(0.25);
    // The half angle has no derivative at 0, and near there its quotient cancels. Its square is smooth.
    let (sinc, cos) = if square.primal() < 0.25 {
        let series = |first: f64| {
            let term = |sum: S, n: f64| {
                S::of(1.0) - sum * square / S::of((2.0 * n + first) * (2.0 * n + first + 1.0))
            };
            (0..10).rev().map(f64::from).fold(S::of(1.0), term)
        };
        (series(2.0), series(1.0))
    } else {
        let half = square.sqrt();
        (half.sin() / half, half.cos())
    };
    quaternion(|i| v[i] * sinc * S::of(0.5), cos)
}

fn about<S: Real>(axis: &[S], angle: S) -> [S; 4] {
    let half = angle * S::of(0.5);
    quaternion(|i| axis[i] * half.sin(), half.cos())
}

fn from_euler_angles<S: Real>(angles: [&[S]; 3]) -> [S; 4] {
    let [roll, pitch, yaw] =
        [0, 1, 2].map(|n| about(&[0, 1, 2].map(|i| S::of(f64::from(i == n))), angles[n][0]));
    compose(&yaw, &compose(&pitch, &roll))
}

/// By columns. Unlike `rotate`, it scales with the quaternion's squared length.
fn matrix<S: Real>(q: &[S]) -> [S; 9] {
    core::array::from_fn(|k| {
        let unit = [0, 1, 2].map(|i| S::of(f64::from(i == k / 3)));
        rotate(q, &unit)[k % 3] + unit[k % 3] * (dot(q, q) + q[3] * q[3] - S::of(1.0))
    })
}

#[derive(Clone, Copy)]
pub enum Spatial {
    AboutAxis,
    Compose,
    ComposePoses,
    Conjugate,
    EulerAngles,
    EulerMatrix,
    Homogeneous,
    InvertPose,
    Matrix,
    PlaneRotation,
    PoseFromVectors,
    Rotate,
    RotateBack,
    ScaledAxis,
    ScaledAxisMatrix,
    Transform,
    TransformBack,
}

impl Formula for Spatial {
    fn evaluate<S: Real>(&self, x @ [a, b, _]: [&[S]; 3], y: &mut [S]) {
        let mut give = |parts: &[&[S]]| {
            y.iter_mut().zip(parts.iter().copied().flatten()).for_each(|(y, &scalar)| *y = scalar);
        };
        match self {
            Self::AboutAxis => give(&[&about(a, b[0])]),
            Self::Compose => give(&[&compose(a, b)]),
            Self::ComposePoses => give(&[&compose(a, b), &transform(a, &b[4..])]),
            Self::Conjugate => give(&[&conjugate(a)]),
            Self::EulerAngles => give(&[&from_euler_angles(x)]),
            Self::EulerMatrix => give(&[&matrix(&from_euler_angles(x))]),
            Self::Homogeneous => y.iter_mut().zip(a).for_each(|(y, &scalar)| *y = scalar / a[a.len() - 1]),
            Self::InvertPose => give(&[&conjugate(a), &rotate(&conjugate(a), &a[4..]).map(|part| -part)]),
            Self::Matrix => give(&[&matrix(a)]),
            Self::PlaneRotation => give(&[&[a[0].cos(), a[0].sin(), -a[0].sin(), a[0].cos()]]),
            Self::PoseFromVectors => give(&[&from_scaled_axis(b), a]),
            Self::Rotate => give(&[&rotate(a, b)]),
            Self::RotateBack => give(&[&rotate(&conjugate(a), b)]),
            Self::ScaledAxis => give(&[&from_scaled_axis(a)]),
            Self::ScaledAxisMatrix => give(&[&matrix(&from_scaled_axis(a))]),
            Self::Transform => give(&[&transform(a, b)]),
            Self::TransformBack => give(&[&rotate(&conjugate(a), &[0, 1, 2].map(|i| b[i] - a[4 + i]))]),
        }
    }
}
