//! The matrix product. Its derivative by either factor is one more product.

use super::{At, Map, SHORT_SUM};
use crate::libraries::Sweep::{self, Forward, Reverse};
use crate::libraries::kernel::{Kernel, LARGE, Layout};
use crate::libraries::lists::MAX_SHORT;
use crate::libraries::{Reads, Real, Skips};
use crate::support::pool::Pooled;
use core::marker::PhantomData;

/// The most terms in a product whose loops are too short to be put in order.
const MAX_SMALL: usize = 256;

/// Adds `sign * a * b` to `c`, where `a` holds derivatives and `b` slopes. Each term is as in [`Real::times`].
#[inline(never)]
pub fn multiply<K: Kernel, S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) {
    let ((rows, inner), columns) = (a.1.shape, b.1.shape.1);
    if rows.min(inner).min(columns) >= LARGE && multiply_large::<K, S>(sweep, sign, a, b, (&mut *c.0, c.1)) {
        return;
    }
    if multiply_small(sweep, sign, a, b, (&mut *c.0, c.1)) {
        return;
    }
    if inner > 2 * SHORT_SUM && !c.0.is_empty() {
        return multiply_in_stretches(sweep, sign, a, b, c);
    }
    multiply_by_loops(sweep, sign, a, b, c);
}

/// Like [`multiply`], with the slopes in `a` and the derivatives in `b`.
#[inline]
pub fn premultiply<K: Kernel, S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) {
    multiply::<K, S>(sweep, sign, (b.0, b.1.transposed()), (a.0, a.1.transposed()), (c.0, c.1.transposed()));
}

/// In plain arithmetic, unless the product is not small or not finite. Tells whether it has added it.
///
/// Where the sizes are constants, it becomes straight-line code.
#[inline(always)]
fn multiply_small<S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    (c, layout): (&mut [S], Layout),
) -> bool {
    let (Layout { shape: (rows, inner), strides: sa }, sc) = (a.1, layout.strides);
    if const { S::DEPTH > 0 } || c.len() > MAX_SHORT || c.len() * inner > MAX_SMALL || inner > SHORT_SUM {
        return false;
    }
    // They start at +0.0, which says that they were reached.
    let mut sums = [S::of(0.0); MAX_SHORT];
    let sums = &mut sums[..c.len()];
    add_plain_product(sign, a, b, (sums, layout));
    if !sums.iter().fold(true, |all, sum| all & sum.is_bounded()) {
        return false;
    }
    // Seeds seldom lack whole rows, so one test of the first column comes first.
    if sweep == Reverse && !(inner > 0 && (0..rows).fold(true, |all, i| all & a.0[i * sa.0].is_reached())) {
        for i in 0..rows {
            let is_reached = (0..inner).fold(false, |any, k| any | a.0[i * sa.0 + k * sa.1].is_reached());
            for j in 0..layout.shape.1 {
                let sum = &mut sums[i * sc.0 + j * sc.1];
                *sum = if is_reached { *sum } else { S::unreached() };
            }
        }
    }
    crate::libraries::number::add(c, sums);
    true
}

/// The innermost loop runs along the memory of `c`, so that it takes vector instructions.
#[inline(always)]
fn add_plain_product<S: Real>(sign: f64, a: (&[S], Layout), b: (&[S], Layout), c: (&mut [S], Layout)) {
    let ((a, left), (b, right), (c, result)) = match c.1.strides.0 == 1 && c.1.shape.0 > 1 {
        true => (a, b, c),
        false => ((b.0, b.1.transposed()), (a.0, a.1.transposed()), (c.0, c.1.transposed())),
    };
    let at = |Layout { strides, .. }: Layout, i: usize, j: usize| i * strides.0 + j * strides.1;
    for j in 0..right.shape.1 {
        for k in 0..left.shape.1 {
            let factor = if sign < 0.0 { -b[at(right, k, j)] } else { b[at(right, k, j)] };
            for i in 0..left.shape.0 {
                c[at(result, i, j)] += a[at(left, i, k)] * factor;
            }
        }
    }
}

/// Runs the kernel if it can, and then restores the signs of zeros, by which a backward sweep knows what is reached.
fn multiply_large<K: Kernel, S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) -> bool {
    let row = |Layout { shape, strides }: Layout, i: usize| {
        (0..shape.1).map(move |j| i * strides.0 + j * strides.1)
    };
    let is_unreached = |&i: &usize| sweep == Sweep::Reverse && !row(a.1, i).any(|k| a.0[k].is_reached());
    let unreached = (0..a.1.shape.0).filter(is_unreached).flat_map(|i| row(c.1, i));
    let kept: Pooled<(usize, S)> = unreached.map(|k| (k, c.0[k])).collect();
    if !S::multiply_on::<K>(sign, a, b, (&mut *c.0, c.1)) {
        return false;
    }
    if sign < 0.0 {
        c.0.iter_mut().for_each(|entry| *entry += S::of(0.0));
    }
    kept.into_iter().for_each(|(k, entry)| c.0[k] = entry);
    true
}

/// Tallies the products of short stretches of the inner dimension.
fn multiply_in_stretches<S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) {
    let ((rows, inner), columns) = (a.1.shape, b.1.shape.1);
    let (mut tallies, mut part) =
        (Pooled::repeated(S::EMPTY, c.0.len()), Pooled::repeated(S::unreached(), c.0.len()));
    for start in (0..inner).step_by(SHORT_SUM) {
        let len = SHORT_SUM.min(inner - start);
        let left = (&a.0[start * a.1.strides.1..], Layout { shape: (rows, len), ..a.1 });
        let right = (&b.0[start * b.1.strides.0..], Layout { shape: (len, columns), ..b.1 });
        multiply_by_loops(sweep, sign, left, right, (&mut part, c.1));
        for (part, tally) in part.iter_mut().zip(tallies.iter_mut()) {
            core::mem::replace(part, S::unreached()).add_to(tally);
        }
    }
    c.0.iter_mut().zip(tallies).for_each(|(entry, tally)| *entry += S::total(tally));
}

#[inline]
fn multiply_by_loops<S: Real>(
    sweep: Sweep,
    sign: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) {
    let ((rows, inner), columns) = (a.1.shape, b.1.shape.1);
    let (sa, sb, sc) = (a.1.strides, b.1.strides, c.1.strides);
    let mut loops = [(columns, [0, sb.1, sc.1]), (inner, [sa.1, sb.0, 0]), (rows, [sa.0, 0, sc.0])];
    let term = |a: S, b: S| a.times(if sign < 0.0 { -b } else { b }, sweep);
    let is_long = rows * inner * columns > MAX_SMALL;
    if is_long {
        // The innermost loop should be long and take short steps.
        loops.sort_by_key(|&(len, steps)| (len > 1, usize::MAX - steps.iter().sum::<usize>()));
    }
    let [outer, middle, (len, steps)] = loops;
    for (p, q) in (0..outer.0).flat_map(|p| (0..middle.0).map(move |q| (p, q))) {
        let [i, j, k] = core::array::from_fn(|n| p * outer.1[n] + q * middle.1[n]);
        match steps {
            [0, 1, 1] if is_long => {
                c.0[k..k + len].iter_mut().zip(&b.0[j..]).for_each(|(c, &b)| *c += term(a.0[i], b));
            }
            [1, 0, 1] if is_long => {
                c.0[k..k + len].iter_mut().zip(&a.0[i..]).for_each(|(c, &a)| *c += term(a, b.0[j]));
            }
            [1, 1, 0] if is_long => {
                c.0[k] += a.0[i..i + len]
                    .iter()
                    .zip(&b.0[j..])
                    .fold(S::unreached(), |sum, (&a, &b)| sum + term(a, b));
            }
            _ => (0..len)
                .for_each(|r| c.0[k + r * steps[2]] += term(a.0[i + r * steps[0]], b.0[j + r * steps[1]])),
        }
    }
}

/// The product of two matrices, which `K` multiplies if they are large.
pub struct Product<K, L = Layouts>(L, PhantomData<K>);

/// Those of the two factors and of the result.
#[derive(Clone, Copy)]
pub struct Layouts([Layout; 3]);

impl Layouts {
    /// The result is laid out by `order`.
    #[inline(always)]
    pub fn new(a: Layout, b: Layout, order: fn((usize, usize)) -> Layout) -> Self {
        Layouts([a, b, order((a.shape.0, b.shape.1))])
    }
}

/// What knows the layouts of a product. If it has no size they are constants, and a small product is straight-line code.
pub trait Factors: 'static {
    /// Those of the two factors and of the result.
    fn layouts(&self) -> Layouts;
}

impl Factors for Layouts {
    #[inline(always)]
    fn layouts(&self) -> Layouts {
        *self
    }
}

impl<K> Product<K> {
    /// The result is laid out by `order`.
    #[inline(always)]
    pub fn new(a: Layout, b: Layout, order: fn((usize, usize)) -> Layout) -> Self {
        Product(Layouts::new(a, b, order), PhantomData)
    }
}

impl<K: Kernel, L: Factors> Product<K, L> {
    /// The product of these.
    #[inline(always)]
    pub fn of(factors: L) -> Self {
        Product(factors, PhantomData)
    }

    /// The derivative and the slopes whose product goes to a target with the third layout.
    #[inline(always)]
    fn factors<'a, S>(
        &self,
        sweep: Sweep,
        operand: usize,
        at: At<'a, S>,
        source: &'a [S],
    ) -> ((&'a [S], Layout), (&'a [S], Layout), Layout) {
        let Layouts([a, b, y]) = self.0.layouts();
        match (sweep, operand) {
            (Forward, 0) => ((source, a), (at.x[1], b), y),
            (Forward, _) => ((source, b.transposed()), (at.x[0], a.transposed()), y.transposed()),
            (Reverse, 0) => ((source, y), (at.x[1], b.transposed()), a),
            (Reverse, _) => ((source, y.transposed()), (at.x[0], a), b.transposed()),
        }
    }
}

impl<K: Kernel, L: Factors> Map for Product<K, L> {
    type Operands = Reads;
    type Result = Skips;

    #[inline(always)]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (a, b, layout) = self.factors(Forward, operand, at, direction);
        multiply::<K, S>(Forward, 1.0, a, b, (tangent, layout));
    }

    #[inline(always)]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (a, b, layout) = self.factors(Reverse, operand, at, seed);
        multiply::<K, S>(Reverse, 1.0, a, b, (adjoint, layout));
    }

    #[inline(always)]
    fn push_short<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (a, b, layout) = self.factors(Forward, operand, at, direction);
        add_plain_product(1.0, a, b, (tangent, layout));
    }

    #[inline(always)]
    fn pull_short<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (a, b, layout) = self.factors(Reverse, operand, at, seed);
        if !multiply_small(Reverse, 1.0, a, b, (adjoint, layout)) {
            self.pull_rarely(operand, at, seed, adjoint);
        }
    }
}
