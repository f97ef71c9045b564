//! The thin singular value decomposition `U S Vᵀ`, and the pseudo-inverse.

use super::dense::{Dense, directions};
use super::spectrum::{Gaps, Mixing};
use crate::interface::Sweep::Reverse;
use crate::interface::forms::Pooled;
use crate::interface::products::Kernel;
use crate::interface::{At, Map, Reads, Real, Skips};
use core::marker::PhantomData;

/// The library's factors, by columns, and whether the result has `U` and `Vᵀ` before the singular values.
pub struct Singular<K> {
    pub shape: (usize, usize),
    pub u: Pooled<f64>,
    pub v_t: Pooled<f64>,
    pub values: Pooled<f64>,
    pub gives: (bool, bool),
    pub kernel: PhantomData<K>,
}

struct Triple<K, S> {
    u: Dense<K, S>,
    v: Dense<K, S>,
    /// One column.
    s: Dense<K, S>,
}

impl<K: Kernel, S: Real> Triple<K, S> {
    /// From a list that has `U` and `Vᵀ` if `has` says so, and then the values.
    fn read((m, n): (usize, usize), has: (bool, bool), mut rest: &[S]) -> Self {
        let [u, v_t, s] =
            [(m, m.min(n), has.0), (m.min(n), n, has.1), (m.min(n), 1, true)].map(|(rows, columns, has)| {
                if has { Dense::take(rows, columns, &mut rest) } else { Dense::unreached(rows, columns) }
            });
        Triple { u, v: v_t.t(), s }
    }

    fn add_to(&self, has: (bool, bool), mut rest: &mut [S]) {
        for (part, _) in
            [(&self.u, has.0), (&self.v.t(), has.1), (&self.s, true)].into_iter().filter(|it| it.1)
        {
            part.add_to(&mut rest);
        }
    }

    /// What of each column lies outside the span of `basis`, over its singular value.
    fn outside(&self, basis: &Dense<K, S>, columns: &Dense<K, S>) -> Dense<K, S> {
        if basis.rows == basis.columns {
            return Dense::unreached(basis.rows, basis.columns);
        }
        (columns - &(basis * &(&basis.t() * columns)))
            .map(|_, j, entry| entry.over(self.s.entries[j], Reverse))
    }

    fn push(&self, change: &Dense<K, S>) -> Self {
        let (Triple { u, v, s }, moved) = (self, change * &self.v);
        let (within, gaps, half) = (&u.t() * &moved, Gaps::new(&s.entries), S::of(0.5));
        let mixing = Mixing { gaps: &gaps, size: within.largest() };
        let together = (&within + &within.t()).map(|i, j, entry| mixing.forward(i, j, entry * half));
        let apart = self.over_sums(&(&within - &within.t()));
        Triple {
            u: &(u * &(&together + &apart)) + &self.outside(u, &moved),
            v: &(v * &(&together - &apart)) + &self.outside(v, &(&change.t() * u)),
            s: s.map(|i, _, _| within[(i, i)]),
        }
    }

    fn over_sums(&self, matrix: &Dense<K, S>) -> Dense<K, S> {
        let sum = |i: usize, j: usize| (self.s.entries[i] + self.s.entries[j]) * S::of(2.0);
        matrix.map(|i, j, entry| if i == j { S::unreached() } else { entry.over(sum(i, j), Reverse) })
    }

    fn pull(&self, seeds: &Self) -> Dense<K, S> {
        let (Triple { u, v, s }, by_u, by_v) =
            (self, (&seeds.u.t() * &self.u).t(), (&seeds.v.t() * &self.v).t());
        let mixing = Mixing { gaps: &Gaps::new(&s.entries), size: by_u.largest().max(by_v.largest()) };
        let (sum, difference) = (&by_u + &by_v, &by_u - &by_v);
        let together = (&sum - &sum.t()).map(|i, j, entry| match i == j {
            true => seeds.s.entries[i],
            false => mixing.reverse(i, j, entry.times(S::of(0.5), Reverse), &seeds.s.entries),
        });
        let within = &together + &self.over_sums(&(&difference - &difference.t()));
        &(&(&(u * &within) + &self.outside(u, &seeds.u)) * &v.t()) + &(u * &self.outside(v, &seeds.v).t())
    }

    /// `V`, with each column over its singular value, or 0 if that is not above the cutoff.
    fn inverted(&self, v: &Dense<K, S>, cutoff: f64) -> Dense<K, S> {
        let s = &self.s.entries;
        v.map(|_, j, entry| if s[j].primal() > cutoff { entry.over(s[j], Reverse) } else { S::unreached() })
    }

    /// The transposed change of the pseudo-inverse along a change of the matrix. As a map it is its own transpose.
    ///
    /// It divides only by the gaps across the cutoff, so the values on either side may repeat.
    fn inverse_along(&self, change: &Dense<K, S>, cutoff: f64) -> Dense<K, S> {
        let (Triple { u, v, s }, moved) = (self, change * &self.v);
        let (within, s, half) = (&u.t() * &moved, &s.entries, S::of(0.5));
        let core = within.map(|i, j, entry| match (s[i].primal() > cutoff, s[j].primal() > cutoff) {
            (true, true) => within[(j, i)].over(s[i], Reverse).over(-s[j], Reverse),
            (false, false) => S::unreached(),
            (is_kept, _) => {
                let (kept, dropped) = if is_kept { (s[i], s[j]) } else { (s[j], s[i]) };
                let twin = within[(j, i)];
                let together = (entry + twin).times(half, Reverse).over(kept - dropped, Reverse);
                let apart = (entry + twin.times(S::of(-1.0), Reverse))
                    .times(half, Reverse)
                    .over(kept + dropped, Reverse);
                (together + apart).over(kept, Reverse)
            }
        });
        let left = self.inverted(&self.outside(u, &moved), cutoff);
        let right = self.inverted(&self.outside(v, &(&change.t() * u)), cutoff);
        &(&(&(u * &core) + &left) * &v.t()) + &(u * &right.t())
    }

    /// The change of `V S⁻¹ Uᵀ`.
    fn push_inverse(&self, change: &Self, cutoff: f64) -> Dense<K, S> {
        let right = self.inverted(&self.v, cutoff);
        let moved = &change.v - &right.map(|_, j, entry| change.s.entries[j].times(entry, Reverse));
        &(&self.inverted(&moved, cutoff) * &self.u.t()) + &(&right * &change.u.t())
    }

    fn pull_inverse(&self, seed: &Dense<K, S>, cutoff: f64) -> Self {
        let (right, v) = (self.inverted(&self.v, cutoff), self.inverted(&(seed * &self.u), cutoff));
        let along = &v.t() * &right;
        Triple {
            u: &seed.t() * &right,
            s: self.s.map(|i, _, _| along[(i, i)].times(S::of(-1.0), Reverse)),
            v,
        }
    }
}

impl<K: Kernel> Singular<K> {
    /// Each Newton step gives the factors one more order of the matrix's directions.
    fn factors<S: Real>(&self, matrix: &[S]) -> Triple<K, S> {
        let ((m, n), k) = (self.shape, self.values.len());
        let (u, v_t) = (Dense::constant(m, k, &self.u), Dense::constant(k, n, &self.v_t));
        let mut all = Triple { u, v: v_t.t(), s: Dense::constant(k, 1, &self.values) };
        for _ in 0..S::DEPTH {
            (all.u, all.v) = (all.u.orthonormal(), all.v.orthonormal());
            let product = &all.u.map(|_, j, entry| entry * all.s.entries[j]) * &all.v.t();
            let step = all.push(&(&Dense::new(m, n, matrix) - &product).map(|_, _, it| directions(it)));
            all = Triple { u: &all.u + &step.u, v: &all.v + &step.v, s: &all.s + &step.s };
        }
        all
    }
}

impl<K: Kernel> Map for Singular<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        self.factors(at.x[0])
            .push(&Dense::new(self.shape.0, self.shape.1, direction))
            .add_to(self.gives, tangent);
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], mut adjoint: &mut [S]) {
        self.factors(at.x[0]).pull(&Triple::read(self.shape, self.gives, seed)).add_to(&mut adjoint);
    }
}

/// The pseudo-inverse of a matrix, without the singular values up to a cutoff.
pub struct PseudoInverse<K>(pub Singular<K>, pub f64);

impl<K: Kernel> PseudoInverse<K> {
    /// The derivative at full rank, which needs no singular vectors. With the matrices transposed it is its own transpose.
    fn at_full_rank<S: Real>(a: &Dense<K, S>, inverse: &Dense<K, S>, change: &Dense<K, S>) -> Dense<K, S> {
        let (right, left) = (&(inverse * &inverse.t()) * &change.t(), &change.t() * &inverse.t());
        let outside = match a.rows > a.columns {
            true => &right - &(&(&right * a) * inverse),
            false => &(&left - &(inverse * &(a * &left))) * inverse,
        };
        &outside - &(&(inverse * change) * inverse)
    }

    fn is_full(&self) -> bool {
        self.0.values.iter().all(|&value| value > self.1)
    }
}

impl<K: Kernel> Map for PseudoInverse<K> {
    type Operands = Reads;
    type Result = Reads;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        let ((m, n), change) = (self.0.shape, Dense::new(self.0.shape.0, self.0.shape.1, direction));
        if self.is_full() {
            return Self::at_full_rank(&Dense::new(m, n, at.x[0]), &Dense::new(n, m, at.y), &change)
                .add_to(&mut tangent);
        }
        self.0.factors(at.x[0]).inverse_along(&change, self.1).t().add_to(&mut tangent);
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], mut adjoint: &mut [S]) {
        let ((m, n), seed) = (self.0.shape, Dense::new(self.0.shape.1, self.0.shape.0, seed));
        if self.is_full() {
            return Self::at_full_rank(&Dense::new(m, n, at.x[0]).t(), &Dense::new(n, m, at.y).t(), &seed)
                .add_to(&mut adjoint);
        }
        self.0.factors(at.x[0]).inverse_along(&seed.t(), self.1).add_to(&mut adjoint);
    }
}

/// The pseudo-inverse from the factors in the first operand, times the second operand if there is one.
pub struct LeastSquares<K> {
    pub shape: (usize, usize),
    pub cutoff: f64,
    pub kernel: PhantomData<K>,
}

impl<K: Kernel> LeastSquares<K> {
    fn operands<S: Real>(&self, at: At<S>) -> (Triple<K, S>, Dense<K, S>) {
        let m = self.shape.0;
        let sides =
            if at.x[1].is_empty() { Dense::identity(m) } else { Dense::new(m, at.x[1].len() / m, at.x[1]) };
        (Triple::read(self.shape, (true, true), at.x[0]), sides)
    }
}

impl<K: Kernel> Map for LeastSquares<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        let (all, sides) = self.operands(at);
        let change = match operand {
            0 => &all.push_inverse(&Triple::read(self.shape, (true, true), direction), self.cutoff) * &sides,
            _ => {
                &all.inverted(&all.v, self.cutoff)
                    * &(&all.u.t() * &Dense::new(sides.rows, sides.columns, direction))
            }
        };
        change.add_to(&mut tangent);
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], mut adjoint: &mut [S]) {
        let (all, sides) = self.operands(at);
        let seed = Dense::new(self.shape.1, sides.columns, seed);
        match operand {
            0 => all.pull_inverse(&(&seed * &sides.t()), self.cutoff).add_to((true, true), adjoint),
            _ => (&(&seed.t() * &all.inverted(&all.v, self.cutoff)) * &all.u.t()).t().add_to(&mut adjoint),
        }
    }
}
