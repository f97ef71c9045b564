//! The first derivatives of products of rigid motions, in closed form and plain arithmetic.
//!
//! The formula in `motion.rs` serves the rest: scales, matrices, higher orders, and numbers that are not finite.

use super::motion::{Composed, Kind, Turn};
use crate::interface::{At, Map, Reads, Real, Skips, Traced};
use core::marker::PhantomData;

/// A quaternion `[i, j, k, w]`, or a complex number and two zeros.
type Rotor<S> = [S; 4];
/// In the plane its last part is a zero.
type Vector<S> = [S; 3];

#[inline(always)]
fn cross<S: Real>(a: &[S], b: &[S]) -> Vector<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn dot<S: Real>(a: &[S], b: &[S]) -> S {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn vector<S: Real>(part: impl Fn(usize) -> S) -> Vector<S> {
    [part(0), part(1), part(2)]
}

#[inline(always)]
fn sum<S: Real, const N: usize>(mut a: [S; N], b: [S; N]) -> [S; N] {
    (0..N).for_each(|i| a[i] += b[i]);
    a
}

/// It keeps the sign of a zero, which says whether an adjoint was reached.
#[inline(always)]
fn opposite<S: Real>(part: S) -> S {
    if part.is_reached() { S::of(0.0) - part } else { part }
}

/// Gives the zeros among some sums of seeds times slopes that sign.
#[inline(always)]
fn signed<S: Real, const N: usize>(mut sums: [S; N], seeds: &[S]) -> [S; N] {
    let is_reached = seeds.iter().fold(false, |any, seed| any | seed.is_reached());
    (0..N).for_each(|i| sums[i] = if is_reached { sums[i] + S::of(0.0) } else { S::unreached() });
    sums
}

/// The arithmetic of rotations in the plane or in space.
#[derive(Clone, Copy)]
struct Space {
    is_plane: bool,
}

impl Space {
    #[inline(always)]
    fn conjugate<S: Real>(self, [a, b, c, d]: Rotor<S>, negate: impl Fn(S) -> S) -> Rotor<S> {
        if self.is_plane { [a, negate(b), c, d] } else { [negate(a), negate(b), negate(c), d] }
    }

    #[inline(always)]
    fn reverse<S: Real>(self, r: Rotor<S>) -> Rotor<S> {
        self.conjugate(r, |part| -part)
    }

    #[inline(always)]
    fn compose<S: Real>(self, p: Rotor<S>, q: Rotor<S>) -> Rotor<S> {
        if self.is_plane {
            return [p[0] * q[0] - p[1] * q[1], p[0] * q[1] + p[1] * q[0], S::of(0.0), S::of(0.0)];
        }
        let across = cross(&p, &q);
        let [i, j, k] = vector(|i| p[3] * q[i] + q[3] * p[i] + across[i]);
        [i, j, k, p[3] * q[3] - dot(&p, &q)]
    }

    /// As nalgebra does, it takes the rotor's length for 1. The transpose is the same with the reverse rotor.
    #[inline(always)]
    fn rotate<S: Real>(self, r: Rotor<S>, v: Vector<S>) -> Vector<S> {
        if self.is_plane {
            return [r[0] * v[0] - r[1] * v[1], r[0] * v[1] + r[1] * v[0], S::of(0.0)];
        }
        let once = cross(&r, &v);
        let twice = cross(&r, &once);
        vector(|i| v[i] + S::of(2.0) * (r[3] * once[i] + twice[i]))
    }

    /// The derivative of that along a change `d` of the rotor.
    #[inline(always)]
    fn push_rotor<S: Real>(self, r: Rotor<S>, v: Vector<S>, d: Rotor<S>) -> Vector<S> {
        if self.is_plane {
            return self.rotate(d, v);
        }
        let (once, d_once) = (cross(&r, &v), cross(&d, &v));
        let d_twice = sum(cross(&d, &once), cross(&r, &d_once));
        vector(|i| S::of(2.0) * (d[3] * once[i] + r[3] * d_once[i] + d_twice[i]))
    }

    /// Its transpose.
    #[inline(always)]
    fn pull_rotor<S: Real>(self, r: Rotor<S>, v: Vector<S>, seed: Vector<S>) -> Rotor<S> {
        if self.is_plane {
            return [
                seed[0] * v[0] + seed[1] * v[1],
                seed[1] * v[0] - seed[0] * v[1],
                S::of(0.0),
                S::of(0.0),
            ];
        }
        let (once, by_seed) = (cross(&r, &v), cross(&v, &seed));
        let twice = sum(cross(&once, &seed), cross(&v, &cross(&seed, &r)));
        let [i, j, k] = vector(|i| S::of(2.0) * (r[3] * by_seed[i] + twice[i]));
        [i, j, k, S::of(2.0) * dot(&seed, &once)]
    }

    #[inline(always)]
    fn inverse<S: Real>(self, of: Pose<S>) -> Pose<S> {
        let turn = of.turn.map(|r| self.reverse(r));
        Pose { turn, shift: of.shift.map(|t| self.turned(turn, t).map(|part| -part)) }
    }

    #[inline(always)]
    fn turned<S: Real>(self, turn: Option<Rotor<S>>, v: Vector<S>) -> Vector<S> {
        if let Some(r) = turn { self.rotate(r, v) } else { v }
    }

    /// The adjoint of the vector in [`Self::turned`].
    #[inline(always)]
    fn pull_vector<S: Real>(self, turn: Option<Rotor<S>>, seed: Vector<S>) -> Vector<S> {
        if let Some(r) = turn { signed(self.rotate(self.reverse(r), seed), &seed) } else { seed }
    }

    #[inline(always)]
    fn push_inverse<S: Real>(self, of: Pose<S>, d: Pose<S>) -> Pose<S> {
        let [turn, d_turn] = [of.turn, d.turn].map(|it| it.map(|r| self.reverse(r)));
        let mut shift = d.shift.map(|d_t| self.turned(turn, d_t));
        if let (Some(shift), Some(r), Some(t), Some(d_r)) = (&mut shift, turn, of.shift, d_turn) {
            *shift = sum(*shift, self.push_rotor(r, t, d_r));
        }
        Pose { turn: d_turn, shift: shift.map(|it| it.map(|part| -part)) }
    }

    #[inline(always)]
    fn pull_inverse<S: Real>(self, of: Pose<S>, seed: Pose<S>) -> Pose<S> {
        let (turn, of_shift) = (of.turn.map(|r| self.reverse(r)), seed.shift.map(|it| it.map(opposite)));
        let mut of_turn = seed.turn;
        if let (Some(of_turn), Some(r), Some(t), Some(seed)) = (&mut of_turn, turn, of.shift, of_shift) {
            *of_turn = sum(*of_turn, signed(self.pull_rotor(r, t, seed), &seed));
        }
        Pose {
            turn: of_turn.map(|it| self.conjugate(it, opposite)),
            shift: of_shift.map(|it| self.pull_vector(turn, it)),
        }
    }
}

/// A motion, a point, a vector, or a derivative of one. Which parts it has is known at compile time.
#[derive(Clone, Copy)]
struct Pose<S> {
    turn: Option<Rotor<S>>,
    shift: Option<Vector<S>>,
}

/// The numbers of scalars in the two parts of a [`Pose`].
#[derive(Clone, Copy)]
struct Parts(usize, usize);

impl Parts {
    #[inline(always)]
    fn read<S: Real>(self, scalars: &[S]) -> Pose<S> {
        let (turn, shift) = scalars[..self.0 + self.1].split_at(self.0);
        let at = |part: &[S], i: usize| part.get(i).copied().unwrap_or(S::unreached());
        Pose {
            turn: (self.0 > 0).then(|| [at(turn, 0), at(turn, 1), at(turn, 2), at(turn, 3)]),
            shift: (self.1 > 0).then(|| vector(|i| at(shift, i))),
        }
    }

    #[inline(always)]
    fn add<S: Real>(self, derivative: Pose<S>, target: &mut [S]) {
        let (turn, shift) = target[..self.0 + self.1].split_at_mut(self.0);
        turn.iter_mut()
            .zip(derivative.turn.unwrap_or([S::unreached(); 4]))
            .for_each(|(sum, part)| *sum += part);
        shift
            .iter_mut()
            .zip(derivative.shift.unwrap_or([S::unreached(); 3]))
            .for_each(|(sum, part)| *sum += part);
    }

    #[inline(always)]
    fn is_finite<S: Real>(self, Pose { turn, shift }: Pose<S>) -> bool {
        let is_finite = |part: &[S]| part.iter().fold(true, |all, it| all & it.is_bounded());
        turn.is_none_or(|it| is_finite(&it[..self.0])) & shift.is_none_or(|it| is_finite(&it[..self.1]))
    }
}

/// The map of [`Composed`].
pub struct Composition<A, B, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool>(pub PhantomData<(A, B)>);

impl<A: Kind, B: Kind, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool>
    Composition<A, B, INVERTS_LEFT, INVERTS_RIGHT>
{
    const FORMULA: Traced<Composed<A, B, INVERTS_LEFT, INVERTS_RIGHT>> = Traced(Composed(PhantomData));
    const SPACE: Space =
        Space { is_plane: matches!(A::TURN, Some(Turn::Complex)) || matches!(B::TURN, Some(Turn::Complex)) };
    /// The left operand turns it, and does not shift it.
    const IS_VECTOR: bool = B::IS_MOVED && B::SHIFT == 0;
    const LEFT: Parts = Parts(A::LEN - A::SHIFT, A::SHIFT);
    const RIGHT: Parts = if Self::IS_VECTOR {
        Parts(0, if Self::SPACE.is_plane { 2 } else { 3 })
    } else {
        Parts(B::LEN - B::SHIFT, B::SHIFT)
    };
    const RESULT: Parts = Parts(
        if B::IS_MOVED {
            0
        } else if Self::LEFT.0 > 0 {
            Self::LEFT.0
        } else {
            Self::RIGHT.0
        },
        if Self::RIGHT.1 > 0 { Self::RIGHT.1 } else { Self::LEFT.1 },
    );
    const IS_RIGID: bool = !(A::IS_SCALED || B::IS_SCALED)
        && !matches!(A::TURN, Some(Turn::Matrix(_)))
        && !matches!(B::TURN, Some(Turn::Matrix(_)))
        && Self::RESULT.1 <= 3;

    /// The operands as they are given, and as they are multiplied. `None` for several columns.
    #[inline(always)]
    fn operands<S: Real>(a: &[S], b: &[S]) -> Option<[[Pose<S>; 2]; 2]> {
        (a.len() == A::LEN && b.len() == Self::RIGHT.0 + Self::RIGHT.1).then_some(())?;
        let (a, b) = (Self::LEFT.read(a), Self::RIGHT.read(b));
        let left = if INVERTS_LEFT { Self::SPACE.inverse(a) } else { a };
        Some([[a, b], [left, if INVERTS_RIGHT { Self::SPACE.inverse(b) } else { b }]])
    }

    #[inline(always)]
    fn push_rigid<S: Real, const OPERAND: usize>(
        a: &[S],
        b: &[S],
        direction: &[S],
        tangent: &mut [S],
    ) -> bool {
        let (space, Some([given, [left, right]])) = (Self::SPACE, Self::operands(a, b)) else { return false };
        let d = [Self::LEFT, Self::RIGHT][OPERAND].read(direction);
        let d =
            if [INVERTS_LEFT, INVERTS_RIGHT][OPERAND] { space.push_inverse(given[OPERAND], d) } else { d };
        let turn = match (d.turn, left.turn, right.turn) {
            (Some(d_r), _, Some(r)) if OPERAND == 0 => Some(space.compose(d_r, r)),
            (Some(d_r), Some(r), _) if OPERAND == 1 => Some(space.compose(r, d_r)),
            _ => d.turn,
        };
        let shift =
            match (left.turn, right.shift, d.turn, d.shift.filter(|_| OPERAND == 1 || !Self::IS_VECTOR)) {
                (.., d_t) if OPERAND == 1 => d_t.map(|d_t| space.turned(left.turn, d_t)),
                (Some(r), Some(v), Some(d_r), Some(d_t)) => Some(sum(space.push_rotor(r, v, d_r), d_t)),
                (Some(r), Some(v), Some(d_r), None) => Some(space.push_rotor(r, v, d_r)),
                (.., d_t) => d_t,
            };
        Self::RESULT.add(Pose { turn, shift }, tangent);
        true
    }

    #[inline(always)]
    fn pull_rigid<S: Real, const OPERAND: usize>(a: &[S], b: &[S], seed: &[S], adjoint: &mut [S]) -> bool {
        let (space, Some([given, [left, right]])) = (Self::SPACE, Self::operands(a, b)) else { return false };
        let (seed, own) = (Self::RESULT.read(seed), given[OPERAND]);
        let mut turn = match (seed.turn, left.turn, right.turn) {
            (Some(s), Some(_), Some(r)) if OPERAND == 0 => signed(space.compose(s, space.reverse(r)), &s),
            (Some(s), Some(r), Some(_)) => signed(space.compose(space.reverse(r), s), &s),
            (s, ..) => s.unwrap_or([S::unreached(); 4]),
        };
        if let (0, Some(r), Some(v), Some(s)) = (OPERAND, left.turn, right.shift, seed.shift) {
            turn = sum(turn, signed(space.pull_rotor(r, v, s), &s));
        }
        let shift = match OPERAND {
            0 => seed.shift.filter(|_| !Self::IS_VECTOR),
            _ => seed.shift.map(|s| space.pull_vector(left.turn, s)),
        };
        let d = Pose { turn: own.turn.and(Some(turn)), shift: own.shift.and(shift) };
        let d = if [INVERTS_LEFT, INVERTS_RIGHT][OPERAND] { space.pull_inverse(own, d) } else { d };
        let parts = [Self::LEFT, Self::RIGHT][OPERAND];
        let is_finite = parts.is_finite(d);
        if is_finite {
            parts.add(d, adjoint);
        }
        is_finite
    }
}

impl<A: Kind, B: Kind, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool> Map
    for Composition<A, B, INVERTS_LEFT, INVERTS_RIGHT>
{
    type Operands = Reads;
    type Result = Skips;
    const HAS_KINKS: bool = true;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        Self::FORMULA.push(operand, at, direction, tangent);
    }

    #[inline(never)]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        Self::FORMULA.pull(operand, at, seed, adjoint);
    }

    #[inline(always)]
    fn push_short<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        match operand {
            0 if const { Self::IS_RIGID }
                && Self::push_rigid::<S, 0>(at.x[0], at.x[1], direction, tangent) => {}
            1 if const { Self::IS_RIGID }
                && Self::push_rigid::<S, 1>(at.x[0], at.x[1], direction, tangent) => {}
            _ => self.push(operand, at, direction, tangent),
        }
    }

    #[inline(always)]
    fn pull_short<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        match operand {
            0 if const { Self::IS_RIGID } && Self::pull_rigid::<S, 0>(at.x[0], at.x[1], seed, adjoint) => {}
            1 if const { Self::IS_RIGID } && Self::pull_rigid::<S, 1>(at.x[0], at.x[1], seed, adjoint) => {}
            _ => self.pull_rarely(operand, at, seed, adjoint),
        }
    }
}
