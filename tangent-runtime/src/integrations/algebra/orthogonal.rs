//! The thin QR factorisation of a matrix whose leading columns are independent.

use super::dense::{Dense, directions};
use super::factors::substitute;
use crate::interface::Sweep::{self, Forward, Reverse};
use crate::interface::forms::Pooled;
use crate::interface::products::Kernel;
use crate::interface::{At, Map, Reads, Real, Skips};
use core::marker::PhantomData;

/// The library's factors, by columns, and which of them the result has.
pub struct Orthogonal<K> {
    pub shape: (usize, usize),
    pub q: Pooled<f64>,
    pub r: Pooled<f64>,
    pub gives: (bool, bool),
    pub kernel: PhantomData<K>,
}

struct Pair<K, S> {
    q: Dense<K, S>,
    r: Dense<K, S>,
}

fn upper<K: Kernel, S: Real>(matrix: &Dense<K, S>) -> Dense<K, S> {
    matrix.map(|i, j, entry| if i <= j { entry } else { S::unreached() })
}

fn strictly_lower<K: Kernel, S: Real>(matrix: &Dense<K, S>) -> Dense<K, S> {
    matrix.map(|i, j, entry| if i > j { entry } else { S::unreached() })
}

impl<K: Kernel, S: Real> Pair<K, S> {
    /// The leading columns of `matrix` over the square part of `R`, or with `Forward` over its transpose.
    fn divided(&self, matrix: &Dense<K, S>, sweep: Sweep) -> Dense<K, S> {
        let mut lines = Dense::from_fn(self.r.rows, matrix.rows, |i, j| matrix[(j, i)]);
        substitute(self.r.rows, |k| self.r.entries[k], false, sweep, &mut lines.entries);
        lines.t()
    }

    fn push(&self, change: &Dense<K, S>) -> Self {
        let (Pair { q, r }, x) = (self, self.divided(change, Reverse));
        let within = &q.t() * &x;
        let turn = &strictly_lower(&within) - &strictly_lower(&within).t();
        Pair { q: &x + &(q * &(&turn - &within)), r: upper(&(&(&q.t() * change) - &(&turn * r))) }
    }

    fn pull(&self, seeds: &Self) -> Dense<K, S> {
        let (Pair { q, r }, by_r) = (self, upper(&seeds.r));
        let within = &q.t() * &seeds.q;
        let turn = &within - &(&by_r * &r.t());
        let leading =
            self.divided(&(&seeds.q + &(q * &(&strictly_lower(&(&turn - &turn.t())) - &within))), Forward);
        (q * &by_r).map(|i, j, entry| if j < r.rows { entry + leading[(i, j)] } else { entry })
    }
}

impl<K: Kernel> Orthogonal<K> {
    /// Each Newton step gives the factors one more order of the matrix's directions.
    fn factors<S: Real>(&self, matrix: &[S]) -> Pair<K, S> {
        let ((m, n), k) = (self.shape, self.shape.0.min(self.shape.1));
        let mut pair = Pair { q: Dense::constant(m, k, &self.q), r: Dense::constant(k, n, &self.r) };
        for _ in 0..S::DEPTH {
            pair.q = pair.q.orthonormal();
            let step =
                pair.push(&(&Dense::new(m, n, matrix) - &(&pair.q * &pair.r)).map(|_, _, it| directions(it)));
            pair = Pair { q: &pair.q + &step.q, r: &pair.r + &step.r };
        }
        pair
    }
}

impl<K: Kernel> Map for Orthogonal<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        let Pair { q, r } = self.factors(at.x[0]).push(&Dense::new(self.shape.0, self.shape.1, direction));
        for (part, _) in [(q, self.gives.0), (r, self.gives.1)].into_iter().filter(|it| it.1) {
            part.add_to(&mut tangent);
        }
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, mut seed: &[S], mut adjoint: &mut [S]) {
        let factors = self.factors(at.x[0]);
        let [q, r] =
            [(&factors.q, self.gives.0), (&factors.r, self.gives.1)].map(|(it, is_given)| match is_given {
                true => Dense::take(it.rows, it.columns, &mut seed),
                false => Dense::unreached(it.rows, it.columns),
            });
        factors.pull(&Pair { q, r }).add_to(&mut adjoint);
    }
}
