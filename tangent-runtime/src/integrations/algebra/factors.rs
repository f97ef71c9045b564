//! Rules that reuse a factorisation. Its scalars are those of the square matrix that it factors, by columns.

use super::dense::add;
use crate::interface::Sweep::{self, Forward, Reverse};
use crate::interface::forms::Pooled;
use crate::interface::products::{Kernel, Layout, multiply, premultiply};
use crate::interface::{At, Map, Reads, Real, Skips, sparse};
use core::marker::PhantomData;

/// Solves with one triangle of `matrix`, or in reverse with its transpose, for each column of `b`.
pub(super) fn substitute<S: Real>(
    n: usize,
    matrix: impl Fn(usize) -> S,
    is_lower: bool,
    sweep: Sweep,
    b: &mut [S],
) {
    let transposed = sweep == Reverse;
    for x in b.chunks_exact_mut(n.max(1)) {
        for step in 0..n {
            let j = if is_lower != transposed { step } else { n - 1 - step };
            let others = if is_lower { j + 1..n } else { 0..j };
            if transposed {
                x[j] = others.clone().fold(x[j], |rest, i| rest + x[i].times(-matrix(i + j * n), sweep));
            }
            x[j] = x[j].over(matrix(j + j * n), sweep);
            if !transposed {
                others.for_each(|i| x[i] += x[j].times(-matrix(i + j * n), sweep));
            }
        }
    }
}

pub(super) fn transpose<S: Copy>(n: usize, matrix: &[S]) -> Pooled<S> {
    (0..n * n).map(|k| matrix[k / n + k % n * n]).collect()
}

/// Row `i` of `lower * upper` is row `rows[i]` of the matrix. Only the triangles are read.
pub struct Factors<K> {
    lower: Pooled<f64>,
    upper: Pooled<f64>,
    rows: Pooled<usize>,
    kernel: PhantomData<K>,
}

impl<K: Kernel> Factors<K> {
    pub fn new(lower: Pooled<f64>, upper: Pooled<f64>, rows: Pooled<usize>) -> Self {
        Factors { lower, upper, rows, kernel: PhantomData }
    }

    fn square(&self) -> Layout {
        Layout::by_columns((self.rows.len(), self.rows.len()))
    }

    fn beside<S>(&self, columns: &[S]) -> Layout {
        Layout::by_columns((self.rows.len(), columns.len() / self.rows.len().max(1)))
    }

    fn solve_at_rest<S: Real>(&self, sweep: Sweep, b: &[S]) -> Pooled<S> {
        let n = self.rows.len();
        let (lower, upper) = (|k: usize| S::of(self.lower[k]), |k: usize| S::of(self.upper[k]));
        let source = |k: usize| k - k % n + self.rows[k % n];
        if sweep == Forward {
            let mut x: Pooled<S> = (0..b.len()).map(|k| b[source(k)]).collect();
            substitute(n, lower, true, Forward, &mut x);
            substitute(n, upper, false, Forward, &mut x);
            return x;
        }
        let (mut permuted, mut x) = (Pooled::copied(b), Pooled::copied(b));
        substitute(n, upper, false, Reverse, &mut permuted);
        substitute(n, lower, true, Reverse, &mut permuted);
        permuted.into_iter().enumerate().for_each(|(k, scalar)| x[source(k)] = scalar);
        x
    }

    /// The factors know nothing of the directions in `matrix`. Each round of refinement adds one order of them.
    fn solve<S: Real>(&self, matrix: &[S], sweep: Sweep, b: &[S]) -> Pooled<S> {
        let mut x = self.solve_at_rest(sweep, b);
        let change: Pooled<S> = matrix.iter().map(|&entry| entry - S::of(entry.primal())).collect();
        let layout = if sweep == Reverse { self.square().transposed() } else { self.square() };
        for _ in 0..S::DEPTH {
            let mut rest = Pooled::copied(b);
            premultiply::<K, S>(
                sweep,
                -1.0,
                (&change, layout),
                (&x, self.beside(b)),
                (&mut rest, self.beside(b)),
            );
            x = self.solve_at_rest(sweep, &rest);
        }
        x
    }
}

/// The operands are the factorisation and the right-hand sides.
pub struct Solve<K>(pub Factors<K>);

impl<K: Kernel> Map for Solve<K> {
    type Operands = Skips;
    type Result = Reads;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (layout, mut b) = (self.0.beside(at.y), Pooled::repeated(S::of(0.0), at.y.len()));
        match operand {
            0 => multiply::<K, S>(
                Forward,
                -1.0,
                (direction, self.0.square()),
                (at.y, layout),
                (&mut b, layout),
            ),
            _ => b.copy_from_slice(direction),
        }
        add(tangent, &self.0.solve(at.x[0], Forward, &b));
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (layout, back) = (self.0.beside(at.y), self.0.solve(at.x[0], Reverse, seed));
        match operand {
            0 => multiply::<K, S>(
                Reverse,
                -1.0,
                (&back, layout),
                (at.y, layout.transposed()),
                (adjoint, self.0.square()),
            ),
            _ => add(adjoint, &back),
        }
    }
}

/// The operands are a matrix, of which only one triangle is read, and the right-hand sides.
pub struct TriangularSolve<K> {
    pub is_lower: bool,
    pub kernel: PhantomData<K>,
}

impl<K> TriangularSolve<K> {
    fn triangle<S: Real>(&self, matrix: &[S]) -> Pooled<S> {
        let n = matrix.len().isqrt();
        let is_read = |k: usize| if self.is_lower { k % n >= k / n } else { k % n <= k / n };
        (0..matrix.len()).map(|k| if is_read(k) { matrix[k] } else { S::unreached() }).collect()
    }

    fn layouts<S>(at: At<S>) -> (usize, Layout, Layout) {
        let n = at.x[0].len().isqrt();
        (n, Layout::by_columns((n, n)), Layout::by_columns((n, at.y.len() / n.max(1))))
    }
}

impl<K: Kernel> Map for TriangularSolve<K> {
    type Operands = Reads;
    type Result = Reads;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let ((n, square, layout), mut b) = (Self::layouts(at), Pooled::repeated(S::of(0.0), at.y.len()));
        match operand {
            0 => multiply::<K, S>(
                Forward,
                -1.0,
                (&self.triangle(direction), square),
                (at.y, layout),
                (&mut b, layout),
            ),
            _ => b.copy_from_slice(direction),
        }
        substitute(n, |k| at.x[0][k], self.is_lower, Forward, &mut b);
        add(tangent, &b);
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let ((n, square, layout), mut back) = (Self::layouts(at), Pooled::copied(seed));
        substitute(n, |k| at.x[0][k], self.is_lower, Reverse, &mut back);
        if operand > 0 {
            return add(adjoint, &back);
        }
        let mut full = Pooled::repeated(S::unreached(), n * n);
        multiply::<K, S>(Reverse, -1.0, (&back, layout), (at.y, layout.transposed()), (&mut full, square));
        add(adjoint, &self.triangle(&full));
    }
}

pub struct LogDeterminant<K>(pub Factors<K>);

sparse!([K: Kernel] LogDeterminant<K>, Skips, Skips, |this, _, at, sizes, entry| {
    let n = this.0.rows.len();
    let identity: Pooled<S> = (0..sizes.inputs).map(|k| S::of(f64::from(k % n == k / n))).collect();
    this.0.solve(at.x[0], Reverse, &identity).into_iter().enumerate().for_each(|(i, partial)| entry(0, i, partial));
});

/// The lower factor `L` of a symmetric matrix of this order. With `Φ` the lower triangle, its diagonal halved,
/// `dL = L Φ(L⁻¹ dA L⁻ᵀ)`.
pub struct CholeskyFactor<K>(pub usize, pub PhantomData<K>);

impl<K> CholeskyFactor<K> {
    fn halve<S: Real>(&self, matrix: &mut [S]) {
        for (k, entry) in matrix.iter_mut().enumerate().filter(|(k, _)| k % self.0 <= k / self.0) {
            *entry = if k % self.0 == k / self.0 { entry.times(S::of(0.5), Reverse) } else { S::unreached() };
        }
    }

    /// Solves with the factor, or in reverse its transpose, from both sides.
    fn both_sides<S: Real>(&self, lower: &[S], sweep: Sweep, mut matrix: Pooled<S>) -> Pooled<S> {
        for _ in 0..2 {
            substitute(self.0, |k| lower[k], true, sweep, &mut matrix);
            matrix = transpose(self.0, &matrix);
        }
        matrix
    }
}

impl<K: Kernel> Map for CholeskyFactor<K> {
    type Operands = Skips;
    type Result = Reads;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (square, mut inner) =
            (Layout::by_columns((self.0, self.0)), self.both_sides(at.y, Forward, Pooled::copied(direction)));
        self.halve(&mut inner);
        premultiply::<K, S>(Forward, 1.0, (at.y, square), (&inner, square), (tangent, square));
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (square, mut inner) =
            (Layout::by_columns((self.0, self.0)), Pooled::repeated(S::unreached(), seed.len()));
        premultiply::<K, S>(Reverse, 1.0, (at.y, square.transposed()), (seed, square), (&mut inner, square));
        self.halve(&mut inner);
        add(adjoint, &self.both_sides(at.y, Reverse, inner));
    }
}

/// A map of two operands, the first of which is transposed on its way in.
pub struct Transposed<M>(pub M);

impl<M: Map> Map for Transposed<M> {
    type Operands = Reads;
    type Result = M::Result;

    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let flip = |matrix: &[S]| transpose(matrix.len().isqrt(), matrix);
        let (matrix, direction) =
            (flip(at.x[0]), if operand == 0 { flip(direction) } else { Pooled::copied(direction) });
        self.0.push(operand, At { x: [&matrix, at.x[1], &[], &[], &[], &[]], y: at.y }, &direction, tangent);
    }

    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let flip = |matrix: &[S]| transpose(matrix.len().isqrt(), matrix);
        let (matrix, mut own) = (flip(at.x[0]), Pooled::repeated(S::unreached(), adjoint.len()));
        self.0.pull(operand, At { x: [&matrix, at.x[1], &[], &[], &[], &[]], y: at.y }, seed, &mut own);
        add(adjoint, &if operand == 0 { flip(&own) } else { own });
    }
}
