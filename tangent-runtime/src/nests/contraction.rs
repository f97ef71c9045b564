//! A matrix product that loops spelled out, and its derivatives.

use crate::adjoint::Seq;
use crate::forward::along;
use crate::support::matrices::Matrix;
use crate::support::pool::Pooled;
use crate::sweeps::careful::{is_reached, times, unless_underflow};
use crate::sweeps::slot::{Constant, Reread, Slot};
use crate::sweeps::stack::{keep_slice, recall};
use crate::values::scalar::Scalar;

#[derive(Clone, Copy)]
pub struct Contraction<T> {
    rows: usize,
    inner: usize,
    columns: usize,
    /// Whether each factor is stored column after column.
    is_transposed: [bool; 2],
    start: T,
    /// Otherwise every entry stays at `start`, and only its derivative is that of the product.
    has_values: bool,
}

impl<T: Scalar> Contraction<T> {
    #[inline(always)]
    pub fn new(
        rows: usize,
        inner: usize,
        columns: usize,
        left: bool,
        right: bool,
        start: T,
        has_values: bool,
    ) -> Self {
        Contraction { rows, inner, columns, is_transposed: [left, right], start, has_values }
    }

    fn left<E>(&self, entries: E) -> Matrix<E> {
        Matrix { entries, rows: self.rows, columns: self.inner, is_transposed: self.is_transposed[0] }
    }

    fn right<E>(&self, entries: E) -> Matrix<E> {
        Matrix { entries, rows: self.inner, columns: self.columns, is_transposed: self.is_transposed[1] }
    }

    fn product<E>(&self, entries: E) -> Matrix<E> {
        Matrix { entries, rows: self.rows, columns: self.columns, is_transposed: false }
    }

    #[inline(always)]
    fn values(&self, left: &[T], right: &[T]) -> Pooled<T> {
        let mut values = Pooled::repeated(self.start, self.rows * self.columns);
        if self.has_values && self.rows > 0 {
            T::add_product_in_order(self.left(left), self.right(right), &mut values);
        }
        values
    }
}

/// Overwrites the adjoint of `own`, a left factor that nothing else reads. That of a constant is empty.
fn pull<T: Scalar>(seed: Matrix<&[T]>, own: Matrix<&[T]>, other: Matrix<&[T]>, adjoint: &mut [T]) {
    if adjoint.is_empty() {
        return;
    }
    T::add_product(seed, other.transposed(), own.with(&mut *adjoint));
    let is_finite = T::are_finite(adjoint);
    for i in 0..own.rows {
        // The library gives a row that does not reach the result the wrong sign of zero.
        if is_finite && (0..seed.columns).any(|j| is_reached(seed.get(i, j))) {
            continue;
        }
        for k in 0..own.columns {
            let factor = own.get(i, k);
            let term = |j| {
                times(unless_underflow(seed.get(i, j), factor, factor * other.get(k, j)), other.get(k, j))
            };
            let terms = if is_finite { 0 } else { seed.columns };
            adjoint[own.position(i, k)] = (0..terms).fold(T::nothing(), |sum, j| sum + term(j));
        }
    }
}

#[inline]
#[allow(clippy::type_complexity)]
pub fn contract_sweep<T: Scalar>(
    reread: [bool; 3],
    left: &[T],
    right: &[T],
    shape: Contraction<T>,
) -> (
    Pooled<T>,
    impl FnOnce(Option<&[T]>, Option<&[T]>, Reread<'_>, Slot<'_, [T]>, Slot<'_, [T]>, Slot<'_, Constant>, Seq<T>)
    + 'static
    + use<T>,
) {
    let kept = [keep_slice(reread[0], left), keep_slice(reread[1], right)];
    let pullback = move |left: Option<&[T]>,
                         right: Option<&[T]>,
                         _: Reread<'_>,
                         d_left: Slot<'_, [T]>,
                         d_right: Slot<'_, [T]>,
                         _: Slot<'_, Constant>,
                         mut seed: Seq<T>| {
        if shape.rows == 0 {
            return;
        }
        let (left, right) = (shape.left(recall(left, &kept[0])), shape.right(recall(right, &kept[1])));
        let seed = shape.product(&*seed.fit(shape.rows * shape.columns));
        pull(seed, left, right, d_left.open_slice(left.entries.len()));
        pull(
            seed.transposed(),
            right.transposed(),
            left.transposed(),
            d_right.open_slice(right.entries.len()),
        );
    };
    (shape.values(left, right), pullback)
}

#[inline]
pub fn contract_tangent<T: Scalar>(
    left: &[T],
    right: &[T],
    shape: Contraction<T>,
    d_left: Slot<'_, [T]>,
    d_right: Slot<'_, [T]>,
    _: Slot<'_, Constant>,
    d_result: &mut Seq<T>,
) -> Pooled<T> {
    if shape.rows > 0 {
        let (d_left, d_right) = (d_left.view(left.len()), d_right.view(right.len()));
        push(&shape, [left, right], [d_left, d_right], d_result.fit(shape.rows * shape.columns));
    }
    shape.values(left, right)
}

/// The direction of a constant factor is empty.
fn push<T: Scalar>(
    shape: &Contraction<T>,
    [left, right]: [&[T]; 2],
    [d_left, d_right]: [&[T]; 2],
    tangent: &mut [T],
) {
    for (a, b) in
        [(d_left, right), (left, d_right)].into_iter().filter(|(a, b)| !a.is_empty() && !b.is_empty())
    {
        T::add_product(shape.left(a), shape.right(b), shape.product(&mut *tangent));
    }
    if T::are_finite(tangent) {
        return;
    }
    let (left, right) = (shape.left(left), shape.right(right));
    for (at, entry) in tangent.iter_mut().enumerate() {
        *entry = (0..shape.inner).fold(T::zero(), |sum, k| {
            let (p, q) = (left.position(at / shape.columns, k), right.position(k, at % shape.columns));
            let (a, b) = (left.entries[p], right.entries[q]);
            let term = |direction: Option<&T>, own: T, other: T| {
                direction.map_or(T::zero(), |&d| along(d, d * other, own, a * b))
            };
            sum + (term(d_left.get(p), a, b) + term(d_right.get(q), b, a))
        });
    }
}
