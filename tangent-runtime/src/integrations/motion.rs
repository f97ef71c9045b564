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

struct Motion<'a, S> {
    turn: Option<(Turn, &'a [Dual<S>])>,
    shift: &'a [Dual<S>],
    scale: Option<Dual<S>>,
}

impl<'a, S: Real> Motion<'a, S> {
    fn read(shape: Shape, scalars: &'a [Dual<S>]) -> Self {
        let (turn, rest) = scalars.split_at(scalars.len() - shape.shift - usize::from(shape.is_scaled));
        let (shift, scale) = rest.split_at(shape.shift);
        Motion { turn: shape.turn.map(|kind| (kind, turn)), shift, scale: scale.first().copied() }
    }

    /// Visits the scalars of a vector, or of the columns of a matrix, once they are turned and scaled.
    fn linear(&self, v: &[Dual<S>], visit: &mut dyn FnMut(usize, Dual<S>)) {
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

/// The constants of a [`Kind`] as a value, so that one compiled formula serves all.
#[derive(Clone, Copy)]
struct Shape {
    turn: Option<Turn>,
    shift: usize,
    is_scaled: bool,
    is_moved: bool,
}

impl Shape {
    fn of<K: Kind>() -> Shape {
        Shape { turn: K::TURN, shift: K::SHIFT, is_scaled: K::IS_SCALED, is_moved: K::IS_MOVED }
    }
}

impl<A: Kind, B: Kind, const INVERTS_LEFT: bool, const INVERTS_RIGHT: bool> Formula
    for Composed<A, B, INVERTS_LEFT, INVERTS_RIGHT>
{
    const NAME: &'static str = "mul";

    fn evaluate<S: Real>(&self, [a, b, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let (left, right) = (Shape::of::<A>(), Shape::of::<B>());
        let (inverse_a, inverse_b) =
            (INVERTS_LEFT.then(|| inverse(left, a)), INVERTS_RIGHT.then(|| inverse(right, b)));
        product(
            &Motion::read(left, inverse_a.as_deref().unwrap_or(a)),
            right,
            inverse_b.as_deref().unwrap_or(b),
            out,
        );
    }
}

/// The scalars of the inverse of a motion.
#[inline(never)]
fn inverse<S: Real>(shape: Shape, scalars: &[Dual<S>]) -> Scalars<Dual<S>> {
    let motion = Motion::read(shape, scalars);
    let turn = match motion.turn {
        None => Scalars::new(),
        Some((Turn::Complex, z)) => Scalars::from_slice(&[z[0], -z[1]]),
        Some((Turn::Quaternion, q)) => Scalars::from_slice(&conjugate(q)),
        Some((Turn::Matrix(n), m)) => each(n * n, |k| m[k / n + k % n * n]),
    };
    let (scale, mut inverse) = (motion.scale.map(Dual::recip), turn.clone());
    if shape.shift > 0 {
        let undone = Motion { turn: shape.turn.map(|kind| (kind, &turn[..])), shift: &[], scale };
        undone.linear(motion.shift, &mut |_, part| inverse.push(-part));
    }
    inverse.extend(scale);
    inverse
}

#[inline(never)]
fn product<S: Real>(left: &Motion<S>, shape: Shape, b: &[Dual<S>], out: &mut Results<'_, Dual<S>>) {
    if shape.is_moved && shape.shift == 0 {
        return left.linear(b, &mut |_, part| part.write(out));
    }
    let right = Motion::read(shape, b);
    match (left.turn, right.turn) {
        _ if shape.is_moved => {}
        (Some(first), Some(second)) => turned(first, second, out),
        (Some((_, only)), None) | (None, Some((_, only))) => only.write(out),
        (None, None) => {}
    }
    match shape.shift {
        0 => left.shift.write(out),
        _ => left.linear(right.shift, &mut |i, part| {
            left.shift.get(i).map_or(part, |&shift| part + shift).write(out)
        }),
    }
    match (left.scale, right.scale) {
        _ if shape.is_moved => {}
        (Some(first), Some(second)) => (first * second).write(out),
        (Some(only), None) | (None, Some(only)) => only.write(out),
        (None, None) => {}
    }
}

/// A motion as a matrix in homogeneous coordinates.
pub struct AsMatrix<K>(pub PhantomData<K>);

impl<K: Kind> Formula for AsMatrix<K> {
    const NAME: &'static str = "to_homogeneous";

    fn evaluate<S: Real>(&self, [a, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let (motion, n, mut linear) = (Motion::read(Shape::of::<K>(), a), K::SHIFT, Scalars::new());
        for j in 0..n {
            match motion.turn {
                Some((Turn::Quaternion, q)) => {
                    linear.extend(scaled(&sandwich(q, &axis(j)), motion.scale.unwrap_or(Dual::of(1.0))));
                }
                _ => {
                    motion.linear(&each(n, |i| Dual::of(f64::from(i == j))), &mut |_, part| linear.push(part))
                }
            }
        }
        homogeneous(&linear, n, motion.shift).write(out);
    }
}
