//! Norms, and the directions and angles that are measured by them. A kink has the slope 0 at first order.

use super::{At, Map, Sided, sparse};
use crate::libraries::tally::sum;
use crate::libraries::{Reads, Real, Sweep};
use crate::support::pool::Pooled;

/// Whether a root of a sum of squares has lost nothing to overflow or underflow.
#[inline(always)]
pub fn is_moderate<S: Real>(norm: S) -> bool {
    let norm = norm.primal();
    norm * norm >= S::smallest_normal() / S::precision() && norm < f64::INFINITY
}

fn sizes<S: Real>(parts: &[S], term: usize) -> impl Iterator<Item = f64> {
    parts.iter().map(move |part| part.term(term).abs())
}

fn largest<S: Real>(parts: &[S], term: usize) -> f64 {
    sizes(parts, term).max_by(f64::total_cmp).unwrap_or(0.0)
}

fn inner<S: Real>(a: &[S], b: &[S]) -> S {
    sum(a.iter().zip(b).map(|(&a, &b)| a * b))
}

/// The unit vector and the length, at any scale.
fn polar<S: Real>(parts: &[S]) -> (Pooled<S>, S) {
    let size = S::of(largest(parts, 0));
    let scaled: Pooled<S> = parts.iter().map(|&part| part / size).collect();
    let length = inner(&scaled, &scaled).sqrt();
    (scaled.into_iter().map(|part| part / length).collect(), length * size)
}

/// The derivatives of a `p`-norm at any scale. At the origin they are those along the first direction that leaves it.
pub fn norm_slopes<S: Real>(mut parts: Pooled<S>, p: i32) -> Pooled<Sided<S>> {
    let Some(lead) = (0..=S::DEPTH).find(|&term| largest(&parts, term) != 0.0) else {
        return Pooled::repeated(Sided::resting(parts.iter().all(|part| part.vanishes())), parts.len());
    };
    // The part with the largest power becomes 1.
    let size = if p > 0 { largest(&parts, lead) } else { sizes(&parts, lead).fold(f64::INFINITY, f64::min) };
    for part in parts.iter_mut() {
        *part = if lead == 0 { *part } else { S::of(part.term(lead)) } / S::of(size);
    }
    let sign = |part: S| S::of(part.primal().signum());
    let total = sum(parts.iter().map(|&part| (sign(part) * part).power(p.into())));
    let norm = if p == 2 { total.sqrt() } else { total.powf(S::of(1.0 / f64::from(p))) };
    let slope = |&part: &S| {
        let slope = sign(part) * (sign(part) * part / norm).power(i64::from(p) - 1);
        // Across the direction, the tip of a cone has infinite curvature.
        Sided::Known(if lead == 0 { slope } else { S::without_known_slope(slope.primal()) })
    };
    parts.iter().map(slope).collect()
}

/// Lists the derivatives of a Euclidean norm, for which the library gave `norm`.
#[inline(always)]
fn euclidean<S: Real>(
    parts: impl ExactSizeIterator<Item = S>,
    norm: S,
    mut entry: impl FnMut(usize, usize, Sided<S>),
) {
    if is_moderate(norm) {
        parts.enumerate().for_each(|(i, part)| entry(0, i, Sided::Known(part / norm)));
    } else {
        core::hint::cold_path();
        // With the same bounds as above, a short value stays in registers.
        let mut copy = Pooled::with_capacity(parts.len());
        let positions = 0..parts.len();
        parts.for_each(|part| copy.push(part));
        let slopes = norm_slopes(copy, 2);
        positions.for_each(|i| entry(0, i, slopes[i]));
    }
}

/// The Euclidean length.
pub struct Norm;

sparse!([] Norm, Reads, Reads, Sided, |_, _, at, _, entry| euclidean(at.x[0].iter().copied(), at.y[0], entry));

/// The norm of the difference of two operands.
pub struct Distance;

sparse!([] Distance, Reads, Reads, Sided, |_, operand, at, _, entry| {
    let gaps = at.x[0].iter().zip(at.x[1]).map(|(&a, &b)| a - b);
    euclidean(gaps, at.y[0], |k, i, slope| entry(k, i, if operand == 0 { slope } else { slope.scaled(S::of(-1.0)) }));
});

/// The `p`-norm.
pub struct PowerNorm(pub i32);

sparse!([] PowerNorm, Reads, Skips, Sided, |&PowerNorm(p), _, at, _, entry| {
    let slopes = if p == 1 { at.x[0].iter().copied().map(Sided::sign).collect() } else { norm_slopes(Pooled::copied(at.x[0]), p) };
    slopes.into_iter().enumerate().for_each(|(i, slope)| entry(0, i, slope));
});

/// The largest or the least scalar, or magnitude. Those that tie have equal shares, and at higher orders the one that grows
/// fastest wins.
pub struct Extreme {
    /// Otherwise the least.
    pub is_largest: bool,
    /// Whether absolute values are compared, and one is the result.
    pub of_magnitudes: bool,
}

sparse!([] Extreme, Reads, Reads, Sided, |this, _, at, sizes, entry| {
    let x = at.x[0];
    let slope = |i: usize| if this.of_magnitudes { Sided::sign(x[i]) } else { Sided::Known(S::of(1.0)) };
    let size = |i: usize| if let Sided::Known(sign) = slope(i) { sign * x[i] } else { x[i] };
    let rank = |i: usize, term: usize| if this.is_largest { size(i).term(term) } else { -size(i).term(term) };
    let mut winners: Pooled<usize> = (0..sizes.inputs).filter(|&i| size(i).primal() == at.y[0].primal()).collect();
    for term in 1..=S::DEPTH {
        let fastest = winners.iter().map(|&i| rank(i, term)).fold(f64::NEG_INFINITY, f64::max);
        winners.retain(|&i| rank(i, term) == fastest || size(i).has_nan());
    }
    for &i in &winners {
        entry(0, i, slope(i).scaled(S::of(1.0 / winners.len() as f64)));
        if winners.len() > 1 {
            entry(0, i, Sided::resting((size(i) - size(winners[0])).vanishes()));
        }
    }
    if at.y[0].primal().is_nan() {
        (0..sizes.inputs).for_each(|i| entry(0, i, Sided::Known(at.y[0])));
    }
});

/// Between two vectors. It has a kink where they are parallel, and jumps where one is zero.
pub struct AngleBetween;

impl AngleBetween {
    fn slopes<S: Real>(own: &[S], other: &[S]) -> Pooled<Sided<S>> {
        // Beside a zero vector the library's angle is 0, whichever way the other points.
        if other.iter().all(|part| part.vanishes()) {
            return Pooled::repeated(Sided::Known(S::of(0.0)), own.len());
        }
        let ((unit, length), (toward, _)) = (polar(own), polar(other));
        let mut across = toward.clone();
        // The second round removes what rounding left along the vector.
        for _ in 0..2 {
            let along = inner(&unit, &across);
            across.iter_mut().zip(&unit).for_each(|(part, &unit)| *part = *part - along * unit);
        }
        let noise = |i: usize| 2.0 * S::precision() * (unit[i].primal().abs() + toward[i].primal().abs());
        // The library takes an arccosine, which resolves only the root of the precision. Higher orders multiply its
        // value by a curvature that is the inverse of the true angle, so they must not see anything finer.
        let is_unresolved = S::DEPTH > 0 && inner(&across, &across).primal() <= 64.0 * S::precision();
        if is_unresolved || across.iter().enumerate().all(|(i, part)| part.primal().abs() <= noise(i)) {
            across.iter_mut().for_each(|part| *part = *part - S::of(part.primal()));
        }
        norm_slopes(across, 2).into_iter().map(|slope| slope.scaled(S::of(-1.0) / length)).collect()
    }
}

sparse!([] AngleBetween, Reads, Skips, Sided, |_, operand, at, _, entry| {
    let slopes = AngleBetween::slopes(at.x[operand], at.x[1 - operand]);
    slopes.into_iter().enumerate().for_each(|(i, slope)| entry(0, i, slope));
});

/// Division by the norm. Its derivative is symmetric.
pub struct Direction;

impl Direction {
    #[inline(always)]
    fn apply<S: Real>(sweep: Sweep, at: At<S>, source: &[S], target: &mut [S]) {
        let length = short_or_long_sum(at.x[0].iter().zip(at.y).map(|(&x, &y)| x * y));
        if is_moderate(length) {
            return Direction::project(at.y, length, sweep, source, target);
        }
        core::hint::cold_path();
        let (unit, length) = polar(at.x[0]);
        Direction::project(&unit, length, sweep, source, target);
    }

    #[inline(always)]
    fn project<S: Real>(unit: &[S], length: S, sweep: Sweep, source: &[S], target: &mut [S]) {
        let along = short_or_long_sum(source.iter().zip(unit).map(|(&d, &unit)| d.times(unit, sweep)));
        let scale = S::of(1.0) / length;
        for ((target, &d), &unit) in target.iter_mut().zip(source).zip(unit) {
            *target += (d + along.times(-unit, sweep)).times(scale, sweep);
        }
    }
}

/// A few terms are not worth a tally.
#[inline(always)]
fn short_or_long_sum<S: Real>(terms: impl ExactSizeIterator<Item = S>) -> S {
    if terms.len() > 16 { sum(terms) } else { terms.fold(S::unreached(), |sum, term| sum + term) }
}

impl Map for Direction {
    type Operands = Reads;
    type Result = Reads;

    #[inline(always)]
    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        Direction::apply(Sweep::Forward, at, direction, tangent);
    }

    #[inline(always)]
    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        Direction::apply(Sweep::Reverse, at, seed, adjoint);
    }
}
