//! The eigenvalues and eigenvectors of a symmetric matrix, of which only the lower triangle is read.

use super::dense::{Dense, add, directions};
use crate::interface::Sweep::{Forward, Reverse};
use crate::interface::forms::Pooled;
use crate::interface::products::{Kernel, Layout, multiply};
use crate::interface::{At, Map, Reads, Real, Skips};
use core::marker::PhantomData;

/// The eigenvectors, by columns, in the order of their values.
pub struct Eigenvalues<K>(pub Pooled<f64>, pub PhantomData<K>);

fn product<K: Kernel, S: Real>(a: &[S], transposed: bool, b: &[S]) -> Pooled<S> {
    let (square, mut c) =
        (Layout::by_columns((a.len().isqrt(), a.len().isqrt())), Pooled::repeated(S::of(0.0), a.len()));
    multiply::<K, S>(
        Reverse,
        1.0,
        (a, if transposed { square.transposed() } else { square }),
        (b, square),
        (&mut c, square),
    );
    c
}

/// The position in the lower triangle that position `k` of a symmetric matrix of order `n` repeats.
pub fn lower_twin(n: usize, k: usize) -> usize {
    if k % n >= k / n { k } else { k / n + k % n * n }
}

pub(super) fn symmetric<S: Real>(lower: &[S]) -> Pooled<S> {
    (0..lower.len()).map(|k| lower[lower_twin(lower.len().isqrt(), k)]).collect()
}

/// The differences between eigenvalues or singular values.
pub(super) struct Gaps<S> {
    values: Pooled<S>,
    noise: f64,
}

impl<S: Real> Gaps<S> {
    pub fn new(values: &[S]) -> Self {
        let largest = values.iter().map(|value| value.primal().abs()).fold(0.0, f64::max);
        Gaps { values: Pooled::copied(values), noise: 64.0 * S::precision() * largest }
    }

    /// `None` if the two agree to half their digits.
    fn between(&self, i: usize, j: usize) -> Option<S> {
        let size = self.values[i].primal().abs().max(self.values[j].primal().abs());
        let least = self.noise + S::of(S::precision()).sqrt().primal() * size;
        Some(self.values[j] - self.values[i]).filter(|gap| gap.primal().abs() > least)
    }
}

/// How far two vectors turn into each other. `size` is that of the largest number which may turn any.
pub(super) struct Mixing<'a, S> {
    pub gaps: &'a Gaps<S>,
    pub size: f64,
}

impl<S: Real> Mixing<'_, S> {
    pub fn forward(&self, i: usize, j: usize, mixing: S) -> S {
        match self.gaps.between(i, j) {
            Some(gap) => mixing.over(gap, Reverse),
            None if i == j || mixing.vanishes() => S::unreached(),
            None if mixing.primal().abs() <= 256.0 * S::precision() * self.size => {
                S::without_known_slope(0.0)
            }
            None => S::without_known_slope(f64::NAN),
        }
    }

    /// Where the values are equal, a result that only depends on the span of the vectors gets nothing. If it depends on
    /// those values too, the limit has a term that the seeds do not determine.
    pub fn reverse(&self, i: usize, j: usize, mixing: S, by_values: &[S]) -> S {
        match self.gaps.between(i, j) {
            _ if !mixing.is_reached() => mixing,
            None if by_values[i].is_reached() || by_values[j].is_reached() => {
                S::without_known_slope(f64::NAN)
            }
            _ => self.forward(i, j, mixing),
        }
    }
}

impl<K: Kernel> Eigenvalues<K> {
    /// Each Newton step on `VᵀV = I` and `VᵀAV = Λ` gives the eigenvectors one more order of directions.
    ///
    /// Also gives the vectors whose directions are unknown. A direction mixes two vectors by the inverse of the gap
    /// between their values, and a symmetric function then cancels that gap. A narrow one leaves only rounding.
    fn vectors<S: Real>(&self, lower: &[S]) -> (Pooled<S>, Pooled<usize>) {
        let (n, mut v): (_, Pooled<S>) =
            (self.0.len().isqrt(), self.0.iter().map(|&entry| S::of(entry)).collect());
        let mut unknown = Pooled::new();
        for _ in 0..S::DEPTH {
            let gram = product::<K, S>(&v, true, &v);
            let projected = product::<K, S>(&v, true, &product::<K, S>(&symmetric(lower), false, &v));
            let value = |i: usize| projected[i + i * n] / gram[i + i * n];
            let gaps = Gaps::new(&(0..n).map(value).collect::<Pooled<S>>());
            let correction = |k: usize| {
                let (i, j) = (k % n, k / n);
                let mixing = directions(projected[k] - value(j) * gram[k]);
                if i == j {
                    directions(gram[k]) * S::of(-0.5)
                } else if let Some(gap) = gaps.between(i, j) {
                    mixing / gap
                } else {
                    unknown.extend((!mixing.vanishes()).then_some(j));
                    S::of(0.0)
                }
            };
            let step = product::<K, S>(&v, false, &(0..n * n).map(correction).collect::<Pooled<S>>());
            add(&mut v, &step);
        }
        (v, unknown)
    }
}

impl<K: Kernel> Map for Eigenvalues<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (n, (v, unknown)) = (tangent.len(), self.vectors(at.x[0]));
        let (square, mut moved) = (Layout::by_columns((n, n)), Pooled::repeated(S::of(0.0), n * n));
        multiply::<K, S>(Forward, 1.0, (&symmetric(direction), square), (&v, square), (&mut moved, square));
        (0..n * n).for_each(|k| tangent[k / n] += moved[k].times(v[k], Forward));
        unknown.into_iter().for_each(|j| tangent[j] += S::without_known_slope(0.0));
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (n, (v, unknown)) = (seed.len(), self.vectors(at.x[0]));
        let scaled: Pooled<S> = (0..n * n).map(|k| seed[k / n].times(v[k], Reverse)).collect();
        // A seed of 0 is no excuse: an energy at rest has one, and still has curvature from the mixing.
        let is_known = !unknown.into_iter().any(|j| seed[j].is_reached());
        let start = if is_known { S::unreached() } else { S::without_known_slope(0.0) };
        let (square, mut full) = (Layout::by_columns((n, n)), Pooled::repeated(start, n * n));
        multiply::<K, S>(Reverse, 1.0, (&scaled, square), (&v, square.transposed()), (&mut full, square));
        full.into_iter().enumerate().for_each(|(k, entry)| adjoint[lower_twin(n, k)] += entry);
    }
}

/// The result has the eigenvectors, and then the eigenvalues.
pub struct Eigenpairs<K>(pub Eigenvalues<K>);

impl<K: Kernel> Eigenpairs<K> {
    fn at<S: Real>(&self, lower: &[S]) -> (Dense<K, S>, Gaps<S>) {
        let (n, (v, unknown)) = (lower.len().isqrt(), self.0.vectors(lower));
        let v = Dense::new(n, n, &v);
        let projected = &v.t() * &(&Dense::new(n, n, &symmetric(lower)) * &v);
        let gaps = Gaps::new(&(0..n).map(|i| projected[(i, i)]).collect::<Pooled<S>>());
        (
            v.map(
                |_, j, entry| {
                    if unknown.contains(&j) { S::without_known_slope(entry.primal()) } else { entry }
                },
            ),
            gaps,
        )
    }
}

impl<K: Kernel> Map for Eigenpairs<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        let (v, gaps) = self.at(at.x[0]);
        let within = &v.t() * &(&Dense::new(v.rows, v.rows, &symmetric(direction)) * &v);
        let mixing = Mixing { gaps: &gaps, size: within.largest() };
        (&v * &within.map(|i, j, entry| mixing.forward(i, j, entry))).add_to(&mut tangent);
        self.0.push(0, at, direction, tangent);
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, mut seed: &[S], adjoint: &mut [S]) {
        let (v, gaps) = self.at(at.x[0]);
        let within = (&Dense::take(v.rows, v.rows, &mut seed).t() * &v).t();
        let (mixing, half) = (Mixing { gaps: &gaps, size: within.largest() }, S::of(0.5));
        let turns = (&within - &within.t()).map(|i, j, entry| match i == j {
            true => S::unreached(),
            false => mixing.reverse(i, j, entry.times(half, Reverse), seed),
        });
        let full = &(&turns * &v.t()).t() * &v.t();
        full.entries.into_iter().enumerate().for_each(|(k, entry)| adjoint[lower_twin(v.rows, k)] += entry);
        self.0.pull(0, at, seed, adjoint);
    }
}
