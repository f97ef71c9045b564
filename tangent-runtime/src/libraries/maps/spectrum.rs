//! The eigenvalues of a symmetric matrix, of which only the lower triangle is read.

use super::{At, Kernel, Layout, Map, multiply};
use crate::libraries::Sweep::{Forward, Reverse};
use crate::libraries::{Reads, Real, Skips};
use alloc::{vec, vec::Vec};
use core::marker::PhantomData;

/// The eigenvectors, by columns, in the order of their values.
pub struct Eigenvalues<K>(pub Vec<f64>, pub PhantomData<K>);

fn product<K: Kernel, S: Real>(a: &[S], transposed: bool, b: &[S]) -> Vec<S> {
    let (square, mut c) = (Layout::by_columns((a.len().isqrt(), a.len().isqrt())), vec![S::of(0.0); a.len()]);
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

fn symmetric<S: Real>(lower: &[S]) -> Vec<S> {
    (0..lower.len()).map(|k| lower[lower_twin(lower.len().isqrt(), k)]).collect()
}

impl<K: Kernel> Eigenvalues<K> {
    /// Each Newton step on `VᵀV = I` and `VᵀAV = Λ` gives the eigenvectors one more order of directions.
    ///
    /// Also gives the vectors whose directions are unknown. A direction mixes two vectors by the inverse of the gap
    /// between their values, and a symmetric function then cancels that gap. A narrow one leaves only rounding.
    fn vectors<S: Real>(&self, lower: &[S]) -> (Vec<S>, Vec<usize>) {
        let (n, mut v): (_, Vec<S>) =
            (self.0.len().isqrt(), self.0.iter().map(|&entry| S::of(entry)).collect());
        let mut unknown = Vec::new();
        for _ in 0..S::DEPTH {
            let gram = product::<K, S>(&v, true, &v);
            let projected = product::<K, S>(&v, true, &product::<K, S>(&symmetric(lower), false, &v));
            let value = |i: usize| projected[i + i * n] / gram[i + i * n];
            let size = |i: usize| value(i).primal().abs();
            let noise = 64.0 * S::precision() * (0..n).map(size).fold(0.0, f64::max);
            let margin = S::of(S::precision()).sqrt().primal();
            let directions = |entry: S| entry - S::of(entry.primal());
            let correction = |k: usize| {
                let (i, j) = (k % n, k / n);
                let (mixing, gap) = (directions(projected[k] - value(j) * gram[k]), value(j) - value(i));
                if i == j {
                    directions(gram[k]) * S::of(-0.5)
                } else if gap.primal().abs() > noise + margin * size(i).max(size(j)) {
                    mixing / gap
                } else {
                    unknown.extend((!mixing.vanishes()).then_some(j));
                    S::of(0.0)
                }
            };
            let step = product::<K, S>(&v, false, &(0..n * n).map(correction).collect::<Vec<S>>());
            crate::libraries::number::add(&mut v, &step);
        }
        (v, unknown)
    }
}

impl<K: Kernel> Map for Eigenvalues<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (n, (v, unknown)) = (tangent.len(), self.vectors(at.x[0]));
        let (square, mut moved) = (Layout::by_columns((n, n)), vec![S::of(0.0); n * n]);
        multiply::<K, S>(Forward, 1.0, (&symmetric(direction), square), (&v, square), (&mut moved, square));
        (0..n * n).for_each(|k| tangent[k / n] += moved[k].times(v[k], Forward));
        unknown.into_iter().for_each(|j| tangent[j] += S::without_known_slope(0.0));
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (n, (v, unknown)) = (seed.len(), self.vectors(at.x[0]));
        let scaled: Vec<S> = (0..n * n).map(|k| seed[k / n].times(v[k], Reverse)).collect();
        // A seed of 0 is no excuse: an energy at rest has one, and still has curvature from the mixing.
        let is_known = !unknown.into_iter().any(|j| seed[j].is_reached());
        let start = if is_known { S::unreached() } else { S::without_known_slope(0.0) };
        let (square, mut full) = (Layout::by_columns((n, n)), vec![start; n * n]);
        multiply::<K, S>(Reverse, 1.0, (&scaled, square), (&v, square.transposed()), (&mut full, square));
        full.into_iter().enumerate().for_each(|(k, entry)| adjoint[lower_twin(n, k)] += entry);
    }
}
