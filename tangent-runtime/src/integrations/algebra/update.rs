//! `y = alpha * A * B + beta * y`, as BLAS has it.

use super::dense::Dense;
use crate::interface::Sweep::Reverse;
use crate::interface::products::Kernel;
use crate::interface::{At, Map, Reads, Real, Skips};
use core::marker::PhantomData;

/// The operands are `y`, `alpha`, `A`, `B` and `beta`. For `axpy` there is no `B`, and it counts as 1.
pub struct Update<K> {
    pub shape: (usize, usize),
    pub inner: Option<usize>,
    pub kernel: PhantomData<K>,
}

impl<K: Kernel> Update<K> {
    fn factors<S: Real>(&self, at: At<S>) -> (S, Dense<K, S>, Dense<K, S>, S) {
        let (a, beta) = (Dense::new(self.shape.0, self.inner.unwrap_or(1), at.x[2]), at.x[self.beta()][0]);
        let b = self.inner.map_or(Dense::identity(1), |inner| Dense::new(inner, self.shape.1, at.x[3]));
        (at.x[1][0], a, b, beta)
    }

    fn beta(&self) -> usize {
        3 + usize::from(self.inner.is_some())
    }
}

fn scaled<K: Kernel, S: Real>(matrix: &Dense<K, S>, factor: S) -> Dense<K, S> {
    matrix.map(|_, _, entry| entry.times(factor, Reverse))
}

impl<K: Kernel> Map for Update<K> {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], mut tangent: &mut [S]) {
        let ((alpha, a, b, beta), (rows, columns)) = (self.factors(at), self.shape);
        let change = match operand {
            0 => scaled(&Dense::new(rows, columns, direction), beta),
            1 => scaled(&(&a * &b), direction[0]),
            2 => scaled(&(&Dense::new(a.rows, a.columns, direction) * &b), alpha),
            _ if operand == self.beta() => scaled(&Dense::new(rows, columns, at.x[0]), direction[0]),
            _ => scaled(&(&a * &Dense::new(b.rows, b.columns, direction)), alpha),
        };
        change.add_to(&mut tangent);
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], mut adjoint: &mut [S]) {
        let ((alpha, a, b, beta), seeds) =
            (self.factors(at), Dense::<K, S>::new(self.shape.0, self.shape.1, seed));
        let inner = |other: &[S]| &Dense::new(1, seed.len(), seed) * &Dense::new(seed.len(), 1, other);
        let change = match operand {
            0 => scaled(&seeds, beta),
            1 => inner(&(&a * &b).entries),
            2 => scaled(&(&seeds * &b.t()), alpha),
            _ if operand == self.beta() => inner(at.x[0]),
            _ => scaled(&(&seeds.t() * &a).t(), alpha),
        };
        change.add_to(&mut adjoint);
    }
}
