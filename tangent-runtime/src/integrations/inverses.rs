//! The inverse and the determinant of a square matrix, by columns.

use crate::interface::forms::Pooled;
use crate::interface::products::{Kernel, Layout, multiply, premultiply};
use crate::interface::{At, Map, Reads, Real, Skips, Sweep, sparse};
use alloc::vec::Vec;
use core::marker::PhantomData;

pub struct Inverse<K>(pub PhantomData<K>);

/// Subtracts `y * middle * y` from `target`, with `y` transposed in reverse.
fn sandwich<K: Kernel, S: Real>(y: &[S], sweep: Sweep, middle: &[S], target: &mut [S]) {
    let square = Layout::by_columns((y.len().isqrt(), y.len().isqrt()));
    let (outer, mut half) = (
        (y, if sweep == Sweep::Reverse { square.transposed() } else { square }),
        Pooled::repeated(S::unreached(), y.len()),
    );
    premultiply::<K, S>(sweep, 1.0, outer, (middle, square), (&mut half, square));
    multiply::<K, S>(sweep, -1.0, (&half, square), outer, (target, square));
}

/// The same as straight-line code, if the matrix has at most three rows.
#[inline(always)]
fn short_sandwich<K: Kernel, S: Real>(y: &[S], sweep: Sweep, middle: &[S], target: &mut [S]) {
    let Some(n) = [1, 4, 9].iter().position(|&len| len == y.len()).map(|at| at + 1) else {
        return sandwich::<K, S>(y, sweep, middle, target);
    };
    let outer = |i: usize, j: usize| if sweep == Sweep::Reverse { y[j + i * n] } else { y[i + j * n] };
    let mut half = [S::unreached(); 9];
    for at in 0..n * n {
        (0..n).for_each(|k| half[at] += middle[k + at / n * n].times(outer(at % n, k), sweep));
    }
    for (at, target) in target.iter_mut().enumerate() {
        (0..n).for_each(|k| *target += half[at % n + k * n].times(-outer(k, at / n), sweep));
    }
}

impl<K: Kernel> Map for Inverse<K> {
    type Operands = Skips;
    type Result = Reads;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        sandwich::<K, S>(at.y, Sweep::Forward, direction, tangent);
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        sandwich::<K, S>(at.y, Sweep::Reverse, seed, adjoint);
    }

    #[inline(always)]
    fn push_short<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        short_sandwich::<K, S>(at.y, Sweep::Forward, direction, tangent);
    }

    #[inline(always)]
    fn pull_short<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        short_sandwich::<K, S>(at.y, Sweep::Reverse, seed, adjoint);
    }
}

/// It may have the library's way to the cofactors of a matrix by columns, which fails if that is singular.
pub struct Determinant(pub Option<fn(Vec<f64>) -> Option<Pooled<f64>>>);

sparse!([] Determinant, Reads, Skips, |this, _, at, sizes, entry| {
    let (a, n) = (at.x[0], sizes.inputs.isqrt());
    if n <= 4 {
        return (0..n * n).for_each(|k| entry(0, k, small_cofactor(a, n, (k % n, k / n))));
    }
    let quick = this.0.filter(|_| S::DEPTH == 0).and_then(|solve| solve(a.iter().map(|it| it.primal()).collect()));
    let all = quick.map_or_else(|| cofactors(Pooled::copied(a)), |all| all.into_iter().map(S::of).collect());
    all.into_iter().enumerate().for_each(|(i, cofactor)| entry(0, i, cofactor));
});

#[inline(always)]
fn small_cofactor<S: Real>(a: &[S], n: usize, (row, column): (usize, usize)) -> S {
    let m = |i: usize, j: usize| a[i + usize::from(i >= row) + (j + usize::from(j >= column)) * n];
    let pair = |i: usize, j: usize, k: usize| m(i, j) * m(i + 1, k) - m(i, k) * m(i + 1, j);
    let minor = match n {
        1 => S::of(1.0),
        2 => m(0, 0),
        3 => pair(0, 0, 1),
        _ => m(0, 0) * pair(1, 1, 2) - m(0, 1) * pair(1, 0, 2) + m(0, 2) * pair(1, 0, 1),
    };
    if (row + column).is_multiple_of(2) { minor } else { -minor }
}

/// Not the determinant times the inverse, which a singular matrix lacks though its cofactors are fine.
///
/// Gauss-Jordan elimination with full pivoting on `[A I]` leaves `[I u; 0 s]` and a matrix `E`. The adjugate is
/// then `±(product of the pivots) * [det(s) I, -u adj(s); 0, adj(s)] * E`. The remainder `s` is the last entry,
/// or else a block that is zero apart from its directions.
fn cofactors<S: Real>(mut a: Pooled<S>) -> Pooled<S> {
    let (n, zero) = (a.len().isqrt(), S::of(0.0));
    let mut e: Pooled<S> = (0..n * n).map(|k| S::of(f64::from(k % n == k / n))).collect();
    let (mut columns, mut scale, mut rank): (Pooled<usize>, _, _) = ((0..n).collect(), S::of(1.0), 0);
    while rank + 1 < n {
        let size = |&(i, j): &(usize, usize)| a[i + j * n].primal().abs();
        let rest = (rank..n).flat_map(|j| (rank..n).map(move |i| (i, j)));
        let Some((row, column)) =
            rest.max_by(|p, q| size(p).total_cmp(&size(q))).filter(|best| size(best) != 0.0)
        else {
            break;
        };
        (0..n).for_each(|i| a.swap(i + rank * n, i + column * n));
        columns.swap(rank, column);
        let mut factors = Pooled::copied(&a[rank * n..][..n]);
        factors.swap(rank, row);
        let pivot = factors[rank];
        scale = scale * if (row == rank) == (column == rank) { pivot } else { -pivot };
        for line in a.chunks_exact_mut(n).chain(e.chunks_exact_mut(n)) {
            line.swap(rank, row);
            let lead = line[rank] / pivot;
            line.iter_mut().zip(&factors).for_each(|(entry, &factor)| *entry = *entry - factor * lead);
            line[rank] = lead;
        }
        rank += 1;
    }

    let rest: Pooled<usize> = (rank..n).collect();
    let without = |skipped: usize| -> Pooled<usize> { (rank..n).filter(|&i| i != skipped).collect() };
    let mut cofactors = Pooled::repeated(zero, n * n);
    if rest.len() > S::DEPTH + 1 {
        return cofactors;
    }
    let determinant = minor(&a, &rest, &rest);
    for (j, line) in e.chunks_exact(n.max(1)).enumerate() {
        let mut adjugate: Pooled<S> = line.iter().map(|&entry| determinant * entry).collect();
        for p in rank..n {
            let term = |q: usize| {
                S::of(if (p + q).is_multiple_of(2) { 1.0 } else { -1.0 })
                    * minor(&a, &without(q), &without(p))
                    * line[q]
            };
            adjugate[p] = (rank..n).fold(zero, |sum, q| sum + term(q));
            (0..rank).for_each(|i| adjugate[i] = adjugate[i] - a[i + p * n] * adjugate[p]);
        }
        (0..n).for_each(|i| cofactors[j + columns[i] * n] = scale * adjugate[i]);
    }
    cofactors
}

/// The determinant of a few rows and columns, by expansion.
fn minor<S: Real>(a: &[S], rows: &[usize], columns: &[usize]) -> S {
    let Some((column, others)) = columns.split_first() else { return S::of(1.0) };
    rows.iter().rfold(S::of(0.0), |rest, row| {
        let left: Pooled<usize> = rows.iter().copied().filter(|other| other != row).collect();
        a[row + column * a.len().isqrt()] * minor(a, &left, others) - rest
    })
}
