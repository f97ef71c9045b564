//! Products of dense matrices. They are compiled here, once for each float, and not in each crate that uses them.

use super::pool::Pooled;
use super::wide::wide;
use num_traits::Float;

#[derive(Clone, Copy)]
pub struct Matrix<Entries> {
    pub entries: Entries,
    pub rows: usize,
    pub columns: usize,
    /// It is stored column after column.
    pub is_transposed: bool,
}

impl<Entries> Matrix<Entries> {
    #[inline(always)]
    pub fn transposed(self) -> Self {
        Matrix { rows: self.columns, columns: self.rows, is_transposed: !self.is_transposed, ..self }
    }

    /// Other entries in the same layout.
    #[inline(always)]
    pub fn with<Others>(&self, entries: Others) -> Matrix<Others> {
        Matrix { entries, rows: self.rows, columns: self.columns, is_transposed: self.is_transposed }
    }

    /// The steps to the next row and to the next column.
    #[inline(always)]
    fn strides(&self) -> (usize, usize) {
        if self.is_transposed { (1, self.rows) } else { (self.columns, 1) }
    }

    #[inline(always)]
    pub fn position(&self, row: usize, column: usize) -> usize {
        let (down, across) = self.strides();
        row * down + column * across
    }
}

impl<T: Copy> Matrix<&[T]> {
    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> T {
        self.entries[self.position(row, column)]
    }
}

pub trait Products: Sized {
    /// Adds `a * b` to `c`, whose rows follow one another. Each entry gets its terms in order, and so the bits of a plain loop.
    fn add_product_in_order(a: Matrix<&[Self]>, b: Matrix<&[Self]>, c: &mut [Self]);

    /// The same in any order, and for any layout.
    fn add_product(a: Matrix<&[Self]>, b: Matrix<&[Self]>, c: Matrix<&mut [Self]>);
}

macro_rules! products {
    ($($float:ty, $gemm:ident, $WIDTH:literal;)*) => {$(
        impl Products for $float {
            fn add_product_in_order(a: Matrix<&[Self]>, b: Matrix<&[Self]>, c: &mut [Self]) {
                wide(#[inline(always)] || in_order::<Self, $WIDTH>(a, b, c));
            }

            #[cfg(feature = "dispatch")]
            #[allow(unsafe_code, reason = "the library takes pointers")]
            fn add_product(a: Matrix<&[Self]>, b: Matrix<&[Self]>, c: Matrix<&mut [Self]>) {
                assert_eq!((a.rows, a.columns, b.columns), (c.rows, b.rows, c.columns));
                let (down, across) = checked_strides(&c.with(&*c.entries));
                let [(a_down, a_across), (b_down, b_across)] = [a, b].map(|it| checked_strides(&it));
                // SAFETY: the shapes agree, each matrix lies inside its slice, and `c` is borrowed mutably.
                unsafe {
                    matrixmultiply::$gemm(
                        a.rows, a.columns, b.columns, 1.0,
                        a.entries.as_ptr(), a_down, a_across,
                        b.entries.as_ptr(), b_down, b_across,
                        1.0, c.entries.as_mut_ptr(), down, across,
                    );
                }
            }

            #[cfg(not(feature = "dispatch"))]
            fn add_product(a: Matrix<&[Self]>, b: Matrix<&[Self]>, c: Matrix<&mut [Self]>) {
                let (a, b) = if c.is_transposed { (b.transposed(), a.transposed()) } else { (a, b) };
                Self::add_product_in_order(a, b, c.entries);
                // As the library does, it leaves no -0.0.
                c.entries.iter_mut().for_each(|entry| *entry += 0.0);
            }
        }
    )*};
}

products! {
    f64, dgemm, 8;
    f32, sgemm, 16;
}

#[cfg(feature = "dispatch")]
fn checked_strides<T>(matrix: &Matrix<&[T]>) -> (isize, isize) {
    assert_eq!(matrix.rows.checked_mul(matrix.columns), Some(matrix.entries.len()));
    let (down, across) = matrix.strides();
    (down as isize, across as isize)
}

/// Keeps a tile of `c` in registers, while a strip of `b` passes by. Copies of the strips lie in order, and end in zeros.
#[inline(always)]
fn in_order<T: Float, const WIDTH: usize>(a: Matrix<&[T]>, b: Matrix<&[T]>, c: &mut [T]) {
    const HEIGHT: usize = 4;
    let (inner, columns) = (a.columns, b.columns);
    let left = strips::<T, HEIGHT>(a);
    for (strip, right) in strips::<T, WIDTH>(b.transposed()).chunks_exact(inner.max(1)).enumerate() {
        let within = strip * WIDTH..columns.min((strip + 1) * WIDTH);
        for (left, rows) in left.chunks_exact(inner.max(1)).zip(c.chunks_mut(HEIGHT * columns)) {
            let mut tile = [[T::zero(); WIDTH]; HEIGHT];
            for (sums, row) in tile.iter_mut().zip(rows.chunks_exact(columns)) {
                copy::<T, WIDTH>(&row[within.clone()], sums);
            }
            let mut sums = tile;
            for (left, right) in left.iter().zip(right) {
                for i in 0..HEIGHT {
                    for j in 0..WIDTH {
                        sums[i][j] = sums[i][j] + left[i] * right[j];
                    }
                }
            }
            tile = sums;
            for (sums, row) in tile.iter().zip(rows.chunks_exact_mut(columns)) {
                copy::<T, WIDTH>(sums, &mut row[within.clone()]);
            }
        }
    }
}

/// Copies as many as both have. A full row takes no call.
#[inline(always)]
fn copy<T: Copy, const WIDTH: usize>(source: &[T], target: &mut [T]) {
    match source.len().min(target.len()) {
        len if len == WIDTH => target[..WIDTH].copy_from_slice(&source[..WIDTH]),
        len => target[..len].copy_from_slice(&source[..len]),
    }
}

/// For each `N` rows, their columns in order.
#[inline(always)]
fn strips<T: Float, const N: usize>(matrix: Matrix<&[T]>) -> Pooled<[T; N]> {
    let mut strips = Pooled::repeated([T::zero(); N], matrix.rows.div_ceil(N) * matrix.columns);
    for (first, strip) in (0..matrix.rows).step_by(N).zip(strips.chunks_exact_mut(matrix.columns.max(1))) {
        if matrix.is_transposed {
            for (column, target) in matrix.entries.chunks_exact(matrix.rows).zip(strip) {
                copy::<T, N>(&column[first..], target);
            }
        } else {
            let rows = matrix.entries[first * matrix.columns..].chunks_exact(matrix.columns);
            for (at, row) in (0..N).zip(rows) {
                strip.iter_mut().zip(row).for_each(|(target, &entry)| target[at] = entry);
            }
        }
    }
    strips
}
