//! Blocks of a matrix: views of them, and writes to them.

use super::types::Extent;
use crate::__private as rt;
use crate::libraries::maps::{Overwrite, Picks, Same, Walk};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use nalgebra::constraint::{SameNumberOfColumns, SameNumberOfRows, ShapeConstraint};
use nalgebra::{Const, Dyn, IsContiguous, Matrix, MatrixView, RawStorage, RawStorageMut, U1};
use tangent_macros::__rules as rules;

/// The block with this corner and `height` rows, in a matrix with `rows` rows.
#[inline(always)]
fn block(rows: usize, (top, left): (usize, usize), height: usize) -> Picks<impl Fn(usize) -> usize> {
    Picks(move |k| top + k % height + (left + k / height) * rows)
}

pub(super) fn overwrite(
    rows: usize,
    (top, left): (usize, usize),
    (height, width): (usize, usize),
) -> Overwrite {
    let start = top.wrapping_add(left.wrapping_mul(rows));
    Overwrite(Walk::new([start, 0], [(width, [rows as isize, height as isize]), (height, [1, 1])]))
}

/// Each row has the names of the shared view, of the mutable one and of `view_mut(..).copy_from(..)`.
macro_rules! views {
    ($(
        $view:ident $view_mut:ident $copy:ident [$($N:ident),*] ($($argument:ident: $Argument:ty),*)
        $Rows:ty, $Columns:ty, $corner:expr;
    )*) => {
        #[rules(ViewRules)]
        impl<T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>> Matrix<T, R, C, S> {
            $(fn $view<$(const $N: usize),*>(&self, $(#[constant] $argument: $Argument),*)
                -> MatrixView<'_, T, $Rows, $Columns, S::RStride, S::CStride>
            {
                |view| block(self.nrows(), $corner, view.nrows())
            })*

            fn as_slice(&self) -> &[T] where S: IsContiguous { Same }

            #[value(self.column_iter().collect())]
            fn column_iter(&self) -> Vec<MatrixView<'_, T, R, U1, S::RStride, S::CStride>> { Same }

            #[value(self.row_iter().collect())]
            fn row_iter(&self) -> Vec<MatrixView<'_, T, U1, C, S::RStride, S::CStride>> {
                let (rows, columns) = self.shape();
                Picks(move |k| k / columns + k % columns * rows)
            }
        }

        #[rules(BlockRules)]
        impl<T: Scalar, R: Extent, C: Extent, S: RawStorageMut<T, R, C>> Matrix<T, R, C, S> {
            $(#[value(self.$view_mut::<$($N),*>($($argument),*).copy_from(other))]
            fn $copy<$(const $N: usize,)* R2: Extent, C2: Extent, S2: RawStorage<T, R2, C2>>(
&mut self, $(#[constant] $argument: $Argument,)* other: &Matrix<T, R2, C2, S2>)
            where
                ShapeConstraint: SameNumberOfRows<$Rows, R2> + SameNumberOfColumns<$Columns, C2>,
            {
                overwrite(self.nrows(), $corner, other.shape())
            })*
        }
    };
}

views! {
    row row_mut row_mut_copy_from [] (i: usize) U1, C, (i, 0);
    rows rows_mut rows_mut_copy_from [] (i: usize, count: usize) Dyn, C, (i, 0);
    fixed_rows fixed_rows_mut fixed_rows_mut_copy_from [N] (i: usize) Const<N>, C, (i, 0);
    column column_mut column_mut_copy_from [] (j: usize) R, U1, (0, j);
    columns columns_mut columns_mut_copy_from [] (j: usize, count: usize) R, Dyn, (0, j);
    fixed_columns fixed_columns_mut fixed_columns_mut_copy_from [N] (j: usize) R, Const<N>, (0, j);
    view view_mut view_mut_copy_from [] (corner: (usize, usize), shape: (usize, usize)) Dyn, Dyn, corner;
    fixed_view fixed_view_mut fixed_view_mut_copy_from [N, M] (i: usize, j: usize) Const<N>, Const<M>, (i, j);
}
