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
    /// How many there are.
    const LEN: usize = Self::SHIFT
        + Self::IS_SCALED as usize
        + match Self::TURN {
            None => 0,
            Some(Turn::Complex) => 2,
            Some(Turn::Quaternion) => 4,
            Some(Turn::Matrix(n)) => n * n,
        };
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

/// It borrows its scalars, so that a formula of fixed sizes keeps them in registers.
struct Motion<'a, S> {
    turn: Option<(Turn, &'a [Dual<S>])>,
    shift: &'a [Dual<S>],
    scale: Option<Dual<S>>,
}

impl<'a, S: Real> Motion<'a, S> {
    #[inline(always)]
    fn read<K: Kind>(scalars: &'a [Dual<S>]) -> Self {
        let (turn, rest) = scalars.split_at(scalars.len() - K::SHIFT - usize::from(K::IS_SCALED));
        let scale = if K::IS_SCALED { Some(rest[K::SHIFT]) } else { None };
        Motion { turn: K::TURN.map(|kind| (kind, turn)), shift: &rest[..K::SHIFT], scale }
    }

    /// Writes the scalars of the inverse of a motion.
    #[inline(always)]
    fn invert<K: Kind>(scalars: &[Dual<S>], inverse: &mut [Dual<S>]) {
        let motion = Motion::read::<K>(scalars);
        let (turn, rest) = inverse.split_at_mut(K::LEN - K::SHIFT - usize::from(K::IS_SCALED));
        match motion.turn {
            None => {}
            Some((Turn::Complex, z)) => (turn[0], turn[1]) = (z[0], -z[1]),
            Some((Turn::Quaternion, q)) => turn.copy_from_slice(&conjugate(q)),
            Some((Turn::Matrix(n), m)) => (0..n * n).for_each(|k| turn[k] = m[k / n + k % n * n]),
        }
        let scale = motion.scale.map(Dual::recip);
        if let Some(scale) = scale {
            rest[K::SHIFT] = scale;
        }
        if K::SHIFT > 0 {
            let undone = Motion { turn: K::TURN.map(|kind| (kind, &*turn)), shift: &[], scale };
            undone.linear(
                motion.shift,
                #[inline(always)]
                |i, part| rest[i] = -part,
            );
        }
    }

    /// Visits the scalars of a vector, or of the columns of a matrix, once they are turned and scaled.
    #[inline(always)]
    fn linear(&self, v: &[Dual<S>], mut visit: impl FnMut(usize, Dual<S>)) {
        macro_rules! visit_all {
            ($parts:expr) => {
                for (i, part) in $parts.into_iter().enumerate() {
                    visit(i, if let Some(scale) = self.scale { part * scale } else { part });
                }
            };
        }
        match self.turn {
            None => visit_all!(v.iter().copied()),
            Some((Turn::Complex, z)) => visit_all!(complex_product(z, v)),
            Some((Turn::Quaternion, q)) => visit_all!(rotate(q, v)),
            Some((Turn::Matrix(n), m)) => visit_all!(v.chunks(n).flat_map(|column| apply(m, n, column))),
        }
    }
}

/// A product of two kinds is of the compact one.
#[inline(always)]
fn turned<S: Real>(
    (first, a): (Turn, &[Dual<S>]),
    (second, b): (Turn, &[Dual<S>]),
    out: &mut Results<'_, Dual<S>>,
) {
    match (first, second) {
        (Turn::Matrix(n), Turn::Matrix(_)) => b.chunks(n).for_each(|column| apply(a, n, column).write(out)),
        (Turn::Complex, _) | (_, Turn::Complex) => complex_product(a, b).write(out),
        (Turn::Quaternion, Turn::Quaternion) => compose(a, b).write(out),
        (Turn::Quaternion, _) => compose(a, &matrix_to_quaternion(b)).write(out),
        _ => compose(&matrix_to_quaternion(a), b).write(out),
    }
}

/// The first operand times the second, either of which may be inverted first.
pub struct Composed<A, B, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool>(pub PhantomData<(A, B)>);

/// The most scalars that a motion of space has, unless its rotation is a matrix.
const COMPACT: usize = 8;

/// Makes `$scalars` those of the inverse, if that is wanted.
macro_rules! inverted {
    ($K:ty, $is_wanted:expr, $scalars:ident) => {
        let (mut short, mut long);
        let $scalars: &[Dual<S>] = if !$is_wanted {
            $scalars
        } else if <$K>::LEN <= COMPACT {
            short = [Dual::unreached(); COMPACT];
            Motion::invert::<$K>($scalars, &mut short);
            &short[..<$K>::LEN]
        } else {
            long = Scalars::from_elem(Dual::unreached(), <$K>::LEN);
            Motion::invert::<$K>($scalars, &mut long);
            &long
        };
    };
}

impl<A: Kind, B: Kind, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool> Formula
    for Composed<A, B, INVERTS_LEFT, INVERTS_RIGHT>
{
    const NAME: &'static str = "mul";
    const SIZES: Option<[usize; 2]> = match (A::TURN, B::TURN, B::IS_MOVED && B::SHIFT == 0) {
        (Some(Turn::Matrix(_)), ..) | (_, Some(Turn::Matrix(_)), _) => None,
        _ if A::LEN > COMPACT || B::LEN > COMPACT => None,
        (Some(Turn::Complex), _, true) => Some([A::LEN, 2]),
        (_, _, true) => Some([A::LEN, 3]),
        _ => Some([A::LEN, B::LEN]),
    };

    #[inline(always)]
    fn evaluate<S: Real>(&self, [a, b, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        inverted!(A, INVERTS_LEFT, a);
        let left = Motion::read::<A>(a);
        if B::IS_MOVED && B::SHIFT == 0 {
            return left.linear(
                b,
                #[inline(always)]
                |_, part| part.write(out),
            );
        }
        inverted!(B, INVERTS_RIGHT, b);
        let right = Motion::read::<B>(b);
        match (left.turn, right.turn) {
            _ if B::IS_MOVED => {}
            (Some(first), Some(second)) => turned(first, second, out),
            (Some((_, only)), None) | (None, Some((_, only))) => only.write(out),
            (None, None) => {}
        }
        match B::SHIFT {
            0 => left.shift.write(out),
            _ => left.linear(
                right.shift,
                #[inline(always)]
                |i, part| match left.shift.get(i) {
                    Some(&shift) => (part + shift).write(out),
                    None => part.write(out),
                },
            ),
        }
        match (left.scale, right.scale) {
            _ if B::IS_MOVED => {}
            (Some(first), Some(second)) => (first * second).write(out),
            (Some(only), None) | (None, Some(only)) => only.write(out),
            (None, None) => {}
        }
    }
}

/// A motion as a matrix in homogeneous coordinates.
pub struct AsMatrix<K>(pub PhantomData<K>);

impl<K: Kind> Formula for AsMatrix<K> {
    const NAME: &'static str = "to_homogeneous";

    fn evaluate<S: Real>(&self, [a, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let (motion, n, mut linear) = (Motion::read::<K>(a), K::SHIFT, Scalars::new());
        for j in 0..n {
            match motion.turn {
                Some((Turn::Quaternion, q)) => {
                    linear.extend(scaled(&sandwich(q, &axis(j)), motion.scale.unwrap_or(Dual::of(1.0))));
                }
                _ => motion.linear(&each(n, |i| Dual::of(f64::from(i == j))), |_, part| linear.push(part)),
            }
        }
        homogeneous(&linear, n, motion.shift).write(out);
    }
}
