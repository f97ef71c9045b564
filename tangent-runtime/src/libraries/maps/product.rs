//! The matrix product. Its derivative by either factor is one more product.

use super::{At, Map};
use crate::libraries::{Reads, Real, Skips};
use crate::scalar::Scalar;
use core::marker::PhantomData;

/// Where a matrix's entries lie in a list that holds nothing else.
#[derive(Clone, Copy)]
pub struct Layout {
    pub shape: (usize, usize),
    pub strides: (usize, usize),
}

impl Layout {
    #[inline(always)]
    pub fn by_columns(shape: (usize, usize)) -> Layout {
        Layout { shape, strides: (1, shape.0) }
    }

    #[inline(always)]
    pub fn by_rows(shape: (usize, usize)) -> Layout {
        Layout { shape, strides: (shape.1, 1) }
    }

    #[inline(always)]
    pub fn transposed(self) -> Layout {
        Layout { shape: (self.shape.1, self.shape.0), strides: (self.strides.1, self.strides.0) }
    }
}

/// A library's own product.
pub trait Kernel: 'static {
    /// Adds `factor * a * b` to `c`. Every side has at least [`LARGE`] entries.
    fn multiply<T: Scalar>(factor: T, a: (&[T], Layout), b: (&[T], Layout), c: (&mut [T], Layout));
}

/// Below this nalgebra leaves its blocked kernel for one that misreads strided columns.
pub const LARGE: usize = 6;

/// Adds `factor * a * b` to `c`. A zero entry contributes exactly 0, whatever it meets.
#[inline]
pub fn multiply<K: Kernel, S: Real>(
    factor: f64,
    a: (&[S], Layout),
    b: (&[S], Layout),
    c: (&mut [S], Layout),
) {
    let ((rows, inner), columns) = (a.1.shape, b.1.shape.1);
    if rows.min(inner).min(columns) >= LARGE && S::multiply_on::<K>(factor, a, b, (&mut *c.0, c.1)) {
        return;
    }
    let (sa, sb, sc) = (a.1.strides, b.1.strides, c.1.strides);
    let mut loops = [(columns, [0, sb.1, sc.1]), (inner, [sa.1, sb.0, 0]), (rows, [sa.0, 0, sc.0])];
    let term = |a: S, b: S| if a.vanishes() { S::of(0.0) } else { b.reaching(a * S::of(factor)) };
    let is_long = rows * inner * columns > 256;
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
                c.0[k] +=
                    a.0[i..i + len].iter().zip(&b.0[j..]).fold(S::of(0.0), |sum, (&a, &b)| sum + term(a, b));
            }
            _ => (0..len)
                .for_each(|r| c.0[k + r * steps[2]] += term(a.0[i + r * steps[0]], b.0[j + r * steps[1]])),
        }
    }
}

pub struct Product<K> {
    a: Layout,
    b: Layout,
    y: Layout,
    kernel: PhantomData<K>,
}

impl<K> Product<K> {
    /// The result is laid out by `order`.
    #[inline(always)]
    pub fn new(a: Layout, b: Layout, order: fn((usize, usize)) -> Layout) -> Self {
        Product { a, b, y: order((a.shape.0, b.shape.1)), kernel: PhantomData }
    }
}

impl<K: Kernel> Map for Product<K> {
    type Operands = Reads;
    type Result = Skips;

    #[inline]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (a, b) = if operand == 0 { (direction, at.x[1]) } else { (at.x[0], direction) };
        multiply::<K, S>(1.0, (a, self.a), (b, self.b), (tangent, self.y));
    }

    #[inline]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        match operand {
            0 => multiply::<K, S>(1.0, (seed, self.y), (at.x[1], self.b.transposed()), (adjoint, self.a)),
            _ => multiply::<K, S>(1.0, (at.x[0], self.a.transposed()), (seed, self.y), (adjoint, self.b)),
        }
    }
}
