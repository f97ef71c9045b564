//! The formulas of rigid motions as nalgebra defines them, for any of its versions.

use super::geometry::*;
use crate::interface::{Dual, Formula, Number, Outputs, Real, Results, Scalars};
use core::marker::PhantomData;

/// The scaled axis of a quaternion, with an angle of up to a half turn.
pub fn logarithm<S: Real>(q: &[Dual<S>]) -> [Dual<S>; 3] {
    to_scaled_axis(&nearer(q, q[3]))
}

pub fn matrix_to_quaternion<S: Real>(m: &[Dual<S>]) -> [Dual<S>; 4] {
    let [a, b, c] = [0, 4, 8].map(|k| m[k].primal());
    from_matrix(
        m,
        if a + b + c > 0.0 {
            3
        } else if a > b && a > c {
            0
        } else if b > c {
            1
        } else {
            2
        },
    )
}

/// The library's formula is singular at the identity and at a half turn. Near those, one is used that agrees with it on
/// rotations.
pub fn matrix_logarithm<S: Real>(m: &[Dual<S>]) -> Scalars<Dual<S>> {
    let across = [m[5] - m[7], m[6] - m[2], m[1] - m[3]];
    match dot(&across, &across) * 0.25 > num_traits::Float::powf(S::precision(), 0.22) {
        true => scaled(&normalized(&across), ((m[0] + m[4] + m[8] - 1.0) * 0.5).acos()),
        false => Scalars::from_slice(&logarithm(&matrix_to_quaternion(m))),
    }
}

/// Roll, pitch and yaw. At gimbal lock they have no derivatives.
pub fn euler_angles<S: Real>(m: &[Dual<S>]) -> [Dual<S>; 3] {
    match m[2].primal().abs() < 1.0 {
        true => [m[5].atan2(m[8]), -m[2].asin(), m[1].atan2(m[0])],
        false => [m.iter().copied().sum::<Dual<S>>() * f64::NAN; 3],
    }
}

/// How a rotation is stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Complex,
    Quaternion,
    Matrix(usize),
}

/// Which scalars a geometric value has: those of a rotation, of a shift and of a scale, in this order.
pub trait Kind: 'static {
    const TURN: Option<Turn> = None;
    const SHIFT: usize = 0;
    const IS_SCALED: bool = false;
    /// It is moved, and moves nothing: a point, or with no `SHIFT` the columns of a matrix.
    const IS_MOVED: bool = false;
}

macro_rules! kinds {
    ($($Kind:ident $([$($parameters:tt)*] [$($arguments:tt)*] ($Field:ty))? { $($items:tt)* })*) => {$(
        pub struct $Kind $(<$($parameters)*> ($Field))?;

        impl $(<$($parameters)*>)? Kind for $Kind $(<$($arguments)*>)? { $($items)* }
    )*};
}

kinds! {
    Rest {}
    Columns { const IS_MOVED: bool = true; }
    Position[const D: usize] [D] (()) { const SHIFT: usize = D; const IS_MOVED: bool = true; }
    Shift[const D: usize] [D] (()) { const SHIFT: usize = D; }
    ByComplex { const TURN: Option<Turn> = Some(Turn::Complex); }
    ByQuaternion { const TURN: Option<Turn> = Some(Turn::Quaternion); }
    ByMatrix[const D: usize] [D] (()) { const TURN: Option<Turn> = Some(Turn::Matrix(D)); }
    Rigid[K: Kind, const D: usize] [K, D] (PhantomData<K>) { const TURN: Option<Turn> = K::TURN; const SHIFT: usize = D; }
    Similar[K: Kind, const D: usize] [K, D] (PhantomData<K>) {
        const TURN: Option<Turn> = K::TURN;
        const SHIFT: usize = D;
        const IS_SCALED: bool = true;
    }
}

struct Motion<S> {
    turn: Option<(Turn, Scalars<Dual<S>>)>,
    shift: Scalars<Dual<S>>,
    scale: Option<Dual<S>>,
}

impl<S: Real> Motion<S> {
    #[inline(always)]
    fn read<K: Kind>(scalars: &[Dual<S>], is_inverted: bool) -> Self {
        let (turn, rest) = scalars.split_at(scalars.len() - K::SHIFT - usize::from(K::IS_SCALED));
        let turn = K::TURN.map(|kind| match kind {
            _ if !is_inverted => (kind, Scalars::from_slice(turn)),
            Turn::Complex => (kind, Scalars::from_slice(&[turn[0], -turn[1]])),
            Turn::Quaternion => (kind, Scalars::from_slice(&conjugate(turn))),
            Turn::Matrix(n) => (kind, each(n * n, |k| turn[k / n + k % n * n])),
        });
        let scale = K::IS_SCALED.then(|| if is_inverted { rest[K::SHIFT].recip() } else { rest[K::SHIFT] });
        let mut motion = Motion { turn, shift: Scalars::from_slice(&rest[..K::SHIFT]), scale };
        if is_inverted && K::SHIFT > 0 {
            motion.shift = motion.linear(&motion.shift).into_iter().map(|part| -part).collect();
        }
        motion
    }

    #[inline(always)]
    fn linear(&self, v: &[Dual<S>]) -> Scalars<Dual<S>> {
        let turned = match &self.turn {
            None => Scalars::from_slice(v),
            Some((Turn::Complex, z)) => Scalars::from_slice(&complex_product(z, v)),
            Some((Turn::Quaternion, q)) => Scalars::from_slice(&rotate(q, v)),
            Some((Turn::Matrix(n), m)) => v.chunks(*n).flat_map(|column| apply(m, *n, column)).collect(),
        };
        self.scale.map_or_else(|| turned.clone(), |scale| scaled(&turned, scale))
    }
}

/// A product of two kinds is of the compact one.
#[inline(always)]
fn turned<S: Real>(
    (first, a): &(Turn, Scalars<Dual<S>>),
    (second, b): &(Turn, Scalars<Dual<S>>),
) -> Scalars<Dual<S>> {
    match (first, second) {
        (Turn::Matrix(n), Turn::Matrix(_)) => b.chunks(*n).flat_map(|column| apply(a, *n, column)).collect(),
        (Turn::Complex, _) | (_, Turn::Complex) => Scalars::from_slice(&complex_product(a, b)),
        (Turn::Quaternion, Turn::Quaternion) => Scalars::from_slice(&compose(a, b)),
        (Turn::Quaternion, _) => Scalars::from_slice(&compose(a, &matrix_to_quaternion(b))),
        _ => Scalars::from_slice(&compose(&matrix_to_quaternion(a), b)),
    }
}

/// The first operand times the second, either of which may be inverted first.
pub struct Composed<A, B, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool>(pub PhantomData<(A, B)>);

impl<A: Kind, B: Kind, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool> Formula
    for Composed<A, B, INVERTS_LEFT, INVERTS_RIGHT>
{
    const NAME: &'static str = "mul";

    #[inline]
    fn evaluate<S: Real>(&self, [a, b, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let left = Motion::read::<A>(a, INVERTS_LEFT);
        if B::IS_MOVED && B::SHIFT == 0 {
            return left.linear(b).write(out);
        }
        let right = Motion::read::<B>(b, INVERTS_RIGHT);
        match (&left.turn, &right.turn) {
            _ if B::IS_MOVED => {}
            (Some(first), Some(second)) => turned(first, second).write(out),
            (only, other) => only.iter().chain(other).for_each(|(_, turn)| turn[..].write(out)),
        }
        let moved = if B::SHIFT > 0 { left.linear(&right.shift) } else { Scalars::new() };
        let parts = |i: usize| moved.get(i).into_iter().chain(left.shift.get(i)).copied().sum();
        each(A::SHIFT.max(B::SHIFT), parts).write(out);
        if !B::IS_MOVED && (A::IS_SCALED || B::IS_SCALED) {
            left.scale.into_iter().chain(right.scale).product::<Dual<S>>().write(out);
        }
    }
}

/// A motion as a matrix in homogeneous coordinates.
pub struct AsMatrix<K>(pub PhantomData<K>);

impl<K: Kind> Formula for AsMatrix<K> {
    const NAME: &'static str = "to_homogeneous";

    fn evaluate<S: Real>(&self, [a, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let (motion, n) = (Motion::read::<K>(a, false), K::SHIFT);
        let column = |j: usize| match &motion.turn {
            Some((Turn::Quaternion, q)) => {
                scaled(&sandwich(q, &axis(j)), motion.scale.unwrap_or(Dual::of(1.0)))
            }
            _ => motion.linear(&each(n, |i| Dual::of(f64::from(i == j)))),
        };
        homogeneous(&(0..n).flat_map(column).collect::<Scalars<_>>(), n, &motion.shift).write(out);
    }
}
