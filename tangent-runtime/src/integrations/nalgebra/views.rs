//! Shared views of a matrix, and copies of its parts.

use super::nalgebra::allocator::Allocator;
use super::nalgebra::{
    Const, DefaultAllocator, DimRange, Dyn, IsContiguous, Matrix, MatrixView, OMatrix, RawStorage,
    ReshapableStorage, Storage, U1,
};
use super::products::Transposed;
use super::types::Size;
use crate::Scalar;
use crate::interface::maps::{Picks, Same};
use crate::interface::{Frame, rules};
use alloc::vec::Vec;

/// The block with this corner and `height` rows, in a matrix with `rows` rows.
#[inline(always)]
fn block(rows: usize, (top, left): (usize, usize), height: usize) -> Picks<impl Fn(usize) -> usize> {
    Picks(move |k| top + k % height + (left + k / height) * rows)
}

macro_rules! views {
    ($($view:ident [$($N:ident),*] ($($argument:ident: $Argument:ty),*) $Rows:ty, $Columns:ty, $corner:expr;)*) => {
        #[rules]
        impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Matrix<T, R, C, S> {
            $(fn $view<$(const $N: usize),*>(&self, $(#[constant] $argument: $Argument),*)
                -> MatrixView<'_, T, $Rows, $Columns, S::RStride, S::CStride>
            {
                |view| block(self.nrows(), $corner, view.nrows())
            })*
        }
    };
}

views! {
    row [] (i: usize) U1, C, (i, 0);
    rows [] (i: usize, count: usize) Dyn, C, (i, 0);
    fixed_rows [N] (i: usize) Const<N>, C, (i, 0);
    column [] (j: usize) R, U1, (0, j);
    columns [] (j: usize, count: usize) R, Dyn, (0, j);
    fixed_columns [N] (j: usize) R, Const<N>, (0, j);
    view [] (corner: (usize, usize), shape: (usize, usize)) Dyn, Dyn, corner;
    fixed_view [N, M] (i: usize, j: usize) Const<N>, Const<M>, (i, j);
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Matrix<T, R, C, S> {
    fn as_slice(&self) -> &[T]
    where
        S: IsContiguous,
    {
        Same
    }
    fn rows_range<I: DimRange<R, Size: Size>>(
        &self,
        #[constant] rows: I,
    ) -> MatrixView<'_, T, I::Size, C, S::RStride, S::CStride> {
        |view| Frame::new(self).part(view)
    }
    fn columns_range<J: DimRange<C, Size: Size>>(
        &self,
        #[constant] columns: J,
    ) -> MatrixView<'_, T, R, J::Size, S::RStride, S::CStride> {
        |view| Frame::new(self).part(view)
    }
    fn view_range<I: DimRange<R, Size: Size>, J: DimRange<C, Size: Size>>(
        &self,
        #[constant] rows: I,
        #[constant] columns: J,
    ) -> MatrixView<'_, T, I::Size, J::Size, S::RStride, S::CStride> {
        |view| Frame::new(self).part(view)
    }

    // A loop reads the items of these iterators from a list.

    #[value(self.column_iter().collect())]
    fn column_iter(&self) -> Vec<MatrixView<'_, T, R, U1, S::RStride, S::CStride>> {
        Same
    }
    #[value(self.row_iter().collect())]
    fn row_iter(&self) -> Vec<MatrixView<'_, T, U1, C, S::RStride, S::CStride>> {
        Transposed(self.shape_generic())
    }
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: Storage<T, R, C>> Matrix<T, R, C, S> {
    #[value(self.select_rows(rows))]
    fn select_rows(&self, #[constant] rows: &[usize]) -> OMatrix<T, Dyn, C>
    where
        DefaultAllocator: Allocator<Dyn, C>,
    {
        let (height, picked) = (self.nrows(), rows.to_vec());
        Picks(move |k| picked[k % picked.len()] + k / picked.len() * height)
    }
    #[value(self.select_columns(columns))]
    fn select_columns(&self, #[constant] columns: &[usize]) -> OMatrix<T, R, Dyn>
    where
        DefaultAllocator: Allocator<R, Dyn>,
    {
        let (height, picked) = (self.nrows(), columns.to_vec());
        Picks(move |k| k % height + picked[k / height] * height)
    }
    fn reshape_generic<R2: Size, C2: Size>(
        self,
        #[constant] rows: R2,
        #[constant] columns: C2,
    ) -> Matrix<T, R2, C2, S::Output>
    where
        S: ReshapableStorage<T, R, C, R2, C2> + Clone,
    {
        Same
    }
}
