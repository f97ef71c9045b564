//! The matrix product that a library lends to the rules.

use crate::values::scalar::Scalar;

/// Where a matrix's entries lie in a list that holds nothing else.
#[derive(Clone, Copy)]
pub struct Layout {
    /// The numbers of rows and of columns.
    pub shape: (usize, usize),
    /// The steps to the next row and to the next column.
    pub strides: (usize, usize),
}

impl Layout {
    /// Column after column.
    #[inline(always)]
    pub fn by_columns(shape: (usize, usize)) -> Layout {
        Layout { shape, strides: (1, shape.0) }
    }

    /// Row after row.
    #[inline(always)]
    pub fn by_rows(shape: (usize, usize)) -> Layout {
        Layout { shape, strides: (shape.1, 1) }
    }

    /// The same list, read as the transpose.
    #[inline(always)]
    pub fn transposed(self) -> Layout {
        Layout { shape: (self.shape.1, self.shape.0), strides: (self.strides.1, self.strides.0) }
    }
}

/// A library's own product.
pub trait Kernel: 'static {
    /// Adds `factor * a * b` to `c`. Every side has at least six entries.
    fn multiply<T: Scalar>(factor: T, a: (&[T], Layout), b: (&[T], Layout), c: (&mut [T], Layout));
}

/// Below this nalgebra leaves its blocked kernel for one that misreads strided columns.
pub const LARGE: usize = 6;

/// For a library that has no product of large matrices.
pub struct Loops;

impl Kernel for Loops {
    fn multiply<T: Scalar>(factor: T, a: (&[T], Layout), b: (&[T], Layout), c: (&mut [T], Layout)) {
        let at = |Layout { strides, .. }: Layout, i: usize, j: usize| i * strides.0 + j * strides.1;
        for (i, j) in (0..c.1.shape.0).flat_map(|i| (0..c.1.shape.1).map(move |j| (i, j))) {
            let terms = (0..a.1.shape.1).map(|k| a.0[at(a.1, i, k)] * b.0[at(b.1, k, j)]);
            c.0[at(c.1, i, j)] += factor * terms.fold(T::zero(), |sum, term| sum + term);
        }
    }
}
