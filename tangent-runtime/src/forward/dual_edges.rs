//! The edge rules for templates that are evaluated in dual numbers. They match what the macro writes for floats that
//! it can see.

use super::floats::along_pole;
use super::number::{Number, Primitive};
use crate::sweeps::careful::{at_pole, if_moved, is_reached, times};
use crate::values::scalar::Scalar;
use core::cmp::Ordering;
use num_traits::{Float, Zero};

/// One operand's term of a tangent.
#[inline]
pub fn term<P: Primitive<K>, N: Number, const K: usize>(at: usize, d: N, y: N, x: [N; K], n: i32) -> N {
    let term = P::partial(at, d, y, x, n);
    let is_unsmooth = N::COMPONENTS > 1 && is_on_kink::<P, N, K>(at, y, x);
    if term.part(0).is_finite() && !is_unsmooth {
        return term;
    }
    let is_pole = P::is_pole(at, y.part(0), x.map(|it| it.part(0)), n);
    let first = along_pole(d.part(0), term.part(0), x[at].part(0), y.part(0), is_pole);
    let is_dropped = first.is_zero() && !is_unsmooth && !is_pole;
    N::from_parts(|part| match part {
        0 => first,
        _ if is_dropped && !d.part(0).is_zero() => Zero::zero(),
        _ if d.part(part).is_zero() && (d.part(0).is_zero() || x[at].part(part).is_zero() && is_unsmooth) => {
            Zero::zero()
        }
        _ if is_unsmooth => Float::nan(),
        _ => term.part(part),
    })
}

/// What a seed, with its components in reverse order, contributes to those of one operand.
#[inline]
pub fn pulled<P: Primitive<K>, N: Number, const K: usize>(at: usize, seed: N, y: N, x: [N; K], n: i32) -> N {
    let (plain, last) = (P::partial(at, seed, y, x, n), N::COMPONENTS - 1);
    let (value, values) = (y.part(0), x.map(|it| it.part(0)));
    let is_unsmooth = is_on_kink::<P, N, K>(at, y, x);
    N::from_parts(|part| {
        let is_moved = || (1..=last).any(|component| !x[at].part(component).is_zero());
        if is_unsmooth && is_reached(seed.part(0)) && (part < last || P::IS_NORM && is_moved()) {
            return Float::nan();
        }
        if plain.part(part).is_normal() {
            return plain.part(part);
        }
        let (slope, is_pole) = (P::partial(at, N::literal(1.0), y, x, n), P::is_pole(at, value, values, n));
        let curvatures = (1..=part).filter(|of_slope| of_slope & part == *of_slope).map(|of_slope| {
            let (seed, slope) = (at_pole(seed.part(part ^ of_slope), is_pole), slope.part(of_slope));
            if_moved(times(seed, slope), slope)
        });
        curvatures.fold(P::careful(at, seed.part(part), value, values, n), |sum, term| sum + term)
    })
}

/// Whether an operand is at the tip of a norm, or on a kink from which no direction leads away.
#[inline]
fn is_on_kink<P: Primitive<K>, N: Number, const K: usize>(at: usize, y: N, x: [N; K]) -> bool {
    let value = |operand: Option<usize>| operand.map_or(Zero::zero(), |at| x[at].part(0));
    let is_tied = |&(a, b): &(usize, Option<usize>)| (a == at || b == Some(at)) && value(Some(a)) == value(b);
    // Operands that are equal and move alike may be copies of one value, as in a running maximum.
    P::IS_NORM && y.part(0).is_zero() || P::KINKS.iter().any(is_tied) && x[at].part(1).is_zero()
}

/// The operands of a kink as seen from a little way along the directions. Its template only compares them, with each
/// other and with 0, so their ranks can stand for their values.
#[inline]
pub fn toward<P: Primitive<K>, N: Number, const K: usize>(x: [N; K]) -> [N; K] {
    if P::KINKS.is_empty() || x.iter().any(|it| it.is_nan()) {
        return x;
    }
    let order = |a: N, b: N| {
        // A mixed component is a curvature, which is no direction.
        let parts = [0, 1, 2].into_iter().filter(|&part| part < N::COMPONENTS);
        let mut orders = parts.filter_map(|part| a.part(part).partial_cmp(&b.part(part)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal) as i8
    };
    let zero = N::literal(0.0);
    let rank = |a: N| x.iter().map(|&b| order(a, b)).sum::<i8>() + order(a, zero);
    x.map(|a| {
        let rank = N::Float::literal((rank(a) - rank(zero)).into());
        N::from_parts(|part| if part == 0 { rank } else { a.part(part) })
    })
}
