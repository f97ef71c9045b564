//! Matrices of a map's numbers, for the derivatives that are formulas in several products.

use crate::interface::Real;
use crate::interface::Sweep::Reverse;
use crate::interface::forms::Pooled;
use crate::interface::products::{Kernel, Layout, multiply};
use core::marker::PhantomData;
use core::ops::{Add, Index, Mul, Sub};

/// By columns. In its arithmetic a zero wins over a NaN, and what is unreached stays so.
pub(super) struct Dense<K, S> {
    pub rows: usize,
    pub columns: usize,
    pub entries: Pooled<S>,
    kernel: PhantomData<K>,
}

pub(super) fn add<S: Real>(target: &mut [S], source: &[S]) {
    target.iter_mut().zip(source).for_each(|(target, &source)| *target += source);
}

/// A number without its value.
pub(super) fn directions<S: Real>(number: S) -> S {
    number - S::of(number.primal())
}

impl<K: Kernel, S: Real> Dense<K, S> {
    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> S) -> Self {
        let entries = (0..rows * columns).map(|k| entry(k % rows, k / rows)).collect();
        Dense { rows, columns, entries, kernel: PhantomData }
    }

    /// Takes the next entries of a list.
    pub fn take(rows: usize, columns: usize, rest: &mut &[S]) -> Self {
        let entries = Pooled::copied(rest.split_off(..rows * columns).unwrap_or_default());
        Dense { rows, columns, entries, kernel: PhantomData }
    }

    pub fn new(rows: usize, columns: usize, mut entries: &[S]) -> Self {
        Dense::take(rows, columns, &mut entries)
    }

    pub fn constant(rows: usize, columns: usize, entries: &[f64]) -> Self {
        Dense::from_fn(rows, columns, |i, j| S::of(entries[i + j * rows]))
    }

    pub fn unreached(rows: usize, columns: usize) -> Self {
        Dense::from_fn(rows, columns, |_, _| S::unreached())
    }

    pub fn identity(order: usize) -> Self {
        Dense::from_fn(order, order, |i, j| S::of(f64::from(i == j)))
    }

    pub fn map(&self, entry: impl Fn(usize, usize, S) -> S) -> Self {
        Dense::from_fn(self.rows, self.columns, |i, j| entry(i, j, self[(i, j)]))
    }

    pub fn t(&self) -> Self {
        Dense::from_fn(self.columns, self.rows, |i, j| self[(j, i)])
    }

    pub fn largest(&self) -> f64 {
        self.entries.iter().map(|entry| entry.primal().abs()).fold(0.0, f64::max)
    }

    /// Makes one more order of the columns' directions orthonormal.
    pub fn orthonormal(&self) -> Self {
        self + &(self * &(&self.t() * self).map(|_, _, entry| directions(entry) * S::of(-0.5)))
    }

    /// Adds the entries to the next ones of a list.
    pub fn add_to(&self, rest: &mut &mut [S]) {
        add(rest.split_off_mut(..self.entries.len()).unwrap_or_default(), &self.entries);
    }
}

impl<K, S> Index<(usize, usize)> for Dense<K, S> {
    type Output = S;

    fn index(&self, (i, j): (usize, usize)) -> &S {
        &self.entries[i + j * self.rows]
    }
}

impl<K: Kernel, S: Real> Add for &Dense<K, S> {
    type Output = Dense<K, S>;

    fn add(self, other: Self) -> Dense<K, S> {
        self.map(|i, j, entry| entry + other[(i, j)])
    }
}

impl<K: Kernel, S: Real> Sub for &Dense<K, S> {
    type Output = Dense<K, S>;

    fn sub(self, other: Self) -> Dense<K, S> {
        self.map(|i, j, entry| entry + other[(i, j)].times(S::of(-1.0), Reverse))
    }
}

impl<K: Kernel, S: Real> Mul for &Dense<K, S> {
    type Output = Dense<K, S>;

    fn mul(self, other: Self) -> Dense<K, S> {
        let (rows, columns) = (self.rows, other.columns);
        let mut entries = Pooled::repeated(S::unreached(), rows * columns);
        let [a, b] = [self, other].map(|it| (&it.entries[..], Layout::by_columns((it.rows, it.columns))));
        multiply::<K, S>(Reverse, 1.0, a, b, (&mut entries, Layout::by_columns((rows, columns))));
        Dense { rows, columns, entries, kernel: PhantomData }
    }
}
