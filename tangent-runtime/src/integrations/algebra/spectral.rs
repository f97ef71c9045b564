//! `V f(Λ) Vᵀ` in one step, which has a derivative at repeated eigenvalues though `V` has none.
//!
//! In the eigenvectors' basis, its derivative of order `k` weighs each path of `k` entries by the divided difference of `f`
//! over the eigenvalues on that path. Where those meet, the difference becomes a derivative of `f`.

use super::dense::{Dense, directions};
use super::spectrum::{lower_twin, symmetric};
use crate::interface::Sweep::{self, Forward, Reverse};
use crate::interface::forms::Pooled;
use crate::interface::products::Kernel;
use crate::interface::{At, Dual, Map, Reads, Real, Skips};
use core::marker::PhantomData;

/// A number that carries three derivatives. It has the operators, also with an `f64`, and the usual functions.
pub type Jet = Dual<Dual<Dual<f64>>>;

/// Functions of a symmetric matrix of nalgebra.
pub trait MapEigenvalues {
    /// An owned matrix of the same shape.
    type Output;

    /// The matrix with the same eigenvectors, and `f` of each eigenvalue. Only the lower triangle is read.
    ///
    /// Its derivatives are right at repeated eigenvalues too. `f` itself is constant.
    fn map_eigenvalues<F: Fn(Jet) -> Jet + 'static>(&self, f: F) -> Self::Output;
}

/// The library's eigenvectors, by columns, with their values.
pub struct Spectral<K, F> {
    pub vectors: Pooled<f64>,
    pub values: Pooled<f64>,
    pub function: F,
    pub kernel: PhantomData<K>,
}

/// A number and a bound on its error.
#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    error: f64,
}

const ROUNDING: f64 = 8.0 * f64::EPSILON;

impl<K: Kernel, F: Fn(Jet) -> Jet + 'static> Spectral<K, F> {
    fn taylor_coefficients(&self, x: f64) -> [f64; 4] {
        let y = (self.function)(Jet::from_parts(&|bits| [x, 1.0, -0.0, -0.0][bits.count_ones() as usize]));
        [y.part(0), y.part(1), y.part(3) / 2.0, y.part(7) / 6.0]
    }

    /// The divided difference over ascending points, each with the Taylor coefficients there.
    ///
    /// The quotient cancels where they are close, and the coefficient at their mean is off where they are not. No fixed gap
    /// tells those apart for every function, so the one with the smaller error is taken.
    fn difference(&self, points: &[(f64, [f64; 4])], largest: f64) -> Estimate {
        let order = points.len() - 1;
        let ((least, at_least), (most, _)) = (points[0], points[order]);
        if least == most {
            // The function rounds its argument too, as when it subtracts a number of the matrix's size.
            let shift = Some(at_least[1] * largest).filter(|it| order == 0 && it.is_finite()).unwrap_or(0.0);
            return Estimate {
                value: at_least[order],
                error: ROUNDING * (at_least[order].abs() + shift.abs()),
            };
        }
        let [low, high] = [&points[..order], &points[1..]].map(|part| self.difference(part, largest));
        let gap = most - least;
        let quotient =
            Estimate { value: (high.value - low.value) / gap, error: (high.error + low.error) / gap };

        let mean = |terms: &mut dyn Iterator<Item = f64>| terms.sum::<f64>() / points.len() as f64;
        let value = self.taylor_coefficients(mean(&mut points.iter().map(|it| it.0)))[order];
        let error = (mean(&mut points.iter().map(|it| it.1[order])) - value).abs() + ROUNDING * value.abs();
        // A kink between the points shows only as a disagreement.
        let agrees = (value - quotient.value).abs() <= quotient.error + error;
        if error <= quotient.error && agrees { Estimate { value, error } } else { quotient }
    }

    /// The derivative along any square matrix. It is its own transpose.
    fn along<S: Real>(&self, lower: &[S], change: &[S], sweep: Sweep) -> Dense<K, S> {
        let n = self.values.len();
        let v = Dense::<K, S>::constant(n, n, &self.vectors);
        let turned = |entries: &[S]| (&(&Dense::new(n, n, entries) * &v).t() * &v).t();
        let moved: Pooled<S> = symmetric(lower).into_iter().map(directions).collect();
        let (change, moved) =
            (turned(change), if S::DEPTH > 0 { turned(&moved) } else { Dense::unreached(n, n) });
        let points: Pooled<_> = self.values.iter().map(|&x| (x, self.taylor_coefficients(x))).collect();
        let largest = self.values.iter().map(|x| x.abs()).fold(0.0, f64::max);

        // Each path has the product of the matrix's own directions, and the sum of those with one step of the change.
        let mut paths: Pooled<(Pooled<usize>, S, S)> =
            (0..n).map(|i| (Pooled::from_iter([i]), S::of(1.0), S::unreached())).collect();
        let mut within = Dense::<K, S>::unreached(n, n);
        while let Some((path, without, with)) = paths.pop() {
            for next in 0..n {
                let (step, path) = (
                    (path[path.len() - 1], next),
                    path.iter().copied().chain([next]).collect::<Pooled<usize>>(),
                );
                let with = with.times(moved[step], Reverse) + change[step].times(without, Reverse);
                let mut visited: Pooled<_> = path.iter().map(|&i| points[i]).collect();
                visited.sort_by(|a, b| a.0.total_cmp(&b.0));
                let weight = self.difference(&visited, largest).value;
                within.entries[path[0] + next * n] += match sweep {
                    _ if weight.is_finite() => with.times(S::of(weight), Reverse),
                    Forward if with.vanishes() => with,
                    _ => with.nan_if_reached(),
                };
                if path.len() <= S::DEPTH + 1 {
                    paths.push((path, without * moved[step], with));
                }
            }
        }
        (&(&within * &v.t()).t() * &v.t()).t()
    }
}

impl<K: Kernel, F: Fn(Jet) -> Jet + 'static> Map for Spectral<K, F> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        self.along(at.x[0], &symmetric(direction), Forward).add_to(&mut tangent);
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let full = self.along(at.x[0], seed, Reverse);
        full.entries
            .into_iter()
            .enumerate()
            .for_each(|(k, entry)| adjoint[lower_twin(full.rows, k)] += entry);
    }
}
