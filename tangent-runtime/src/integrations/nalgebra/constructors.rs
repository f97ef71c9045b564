//! The functions that make a matrix.

use super::nalgebra::allocator::Allocator;
use super::nalgebra::{
    ArrayStorage, Const, DMatrix, DMatrixView, DVector, DVectorView, DefaultAllocator, Dim, Dyn, Matrix,
    MatrixView, RawStorage, RowDVector, RowVector, SMatrix, SVector, Storage, U1, VecStorage, Vector,
};
use super::products::Transposed;
use super::types::Size;
use crate::Scalar;
use crate::integrations::algebra::Repeats;
use crate::interface::maps::{Moves, Picks, Same, Unrelated};
use crate::interface::{Calls, rules};
use alloc::vec::Vec;

/// For a matrix of this shape whose scalars are given row by row.
#[inline(always)]
fn by_rows<R, C>((rows, columns): (R, C)) -> Transposed<C, R> {
    Transposed((columns, rows))
}

fn diagonal((rows, _): (usize, usize)) -> Repeats<impl Fn(usize) -> bool> {
    Repeats(move |k| k % rows == k / rows)
}

/// The sizes come first for those that are filled, and then for those that are given their scalars.
macro_rules! constructors {
    ($([$($generics:tt)*] $Type:ty, [$($size:ident)*], [$($given:ident)*];)*) => {$(
        #[rules]
        impl<T: Scalar, $($generics)*> $Type {
            fn from_element($(#[constant] $size: usize,)* element: T) -> Self { Picks(|_| 0) }
            fn repeat($(#[constant] $size: usize,)* element: T) -> Self { Picks(|_| 0) }
            fn from_fn($(#[constant] $size: usize,)* f: fn(usize, usize) -> T) -> Self { Calls::Each(None) }
            fn from_diagonal_element($(#[constant] $size: usize,)* element: T) -> Self { |y| diagonal(y.shape()) }
            fn from_vec($(#[constant] $given: usize,)* scalars: Vec<T>) -> Self { Same }
            fn from_column_slice($(#[constant] $given: usize,)* scalars: &[T]) -> Self { Picks(|k| k) }
            fn from_iterator($(#[constant] $size: usize,)* scalars: Vec<T>) -> Self { Picks(|k| k) }
            fn from_row_iterator($(#[constant] $size: usize,)* scalars: Vec<T>) -> Self { |y| by_rows(y.shape_generic()) }
            fn from_row_slice($(#[constant] $given: usize,)* scalars: &[T]) -> Self { |y| by_rows(y.shape_generic()) }
        }
    )*};
}

constructors! {
    [const R: usize, const C: usize] SMatrix<T, R, C>, [], [];
    [] DVector<T>, [rows], [];
    [] RowDVector<T>, [columns], [];
    [] DMatrix<T>, [rows columns], [rows columns];
}

// A size counts as varying if it was read from a varying value in a way that the macro does not know.
#[rules]
impl<T: Scalar> DVector<T> {
    fn zeros(#[constant] rows: usize) -> Self {
        Unrelated
    }
}

#[rules]
impl<T: Scalar> DMatrix<T> {
    fn zeros(#[constant] rows: usize, #[constant] columns: usize) -> Self {
        Unrelated
    }
    fn identity(#[constant] rows: usize, #[constant] columns: usize) -> Self {
        Unrelated
    }
}

#[rules]
impl<T: Scalar, D: Size, Own: RawStorage<T, D, D>> Matrix<T, D, D, Own>
where
    DefaultAllocator: Allocator<D, D, Buffer<T> = Own>,
{
    fn from_diagonal<S: RawStorage<T, D>>(diagonal: &Vector<T, D, S>) -> Self {
        let step = diagonal.len() + 1;
        Moves(move |_, i| Some(i * step))
    }
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C, Buffer<T> = S>,
{
    fn from_columns<S2: Storage<T, R> + Clone>(columns: &[Vector<T, R, S2>]) -> Self {
        Same
    }
    fn from_rows<S2: RawStorage<T, U1, C> + Clone>(rows: &[RowVector<T, C, S2>]) -> Self {
        |y| by_rows(y.shape_generic())
    }

    // The macros `matrix!` and its like make a value of the right shape, and this fills it.
    #[value({ let (rows, columns) = self.shape_generic(); Self::from_row_slice_generic(rows, columns, scalars) })]
    fn with_elements(self, scalars: &[T]) -> Self {
        let (rows, columns) = self.shape();
        Moves(move |operand, i| (operand == 1).then(|| i / columns + i % columns * rows))
    }

    fn from_fn_generic(#[constant] rows: R, #[constant] columns: C, f: fn(usize, usize) -> T) -> Self {
        Calls::Each(None)
    }
    fn from_element_generic(#[constant] rows: R, #[constant] columns: C, element: T) -> Self {
        Picks(|_| 0)
    }
    fn from_column_slice_generic(#[constant] rows: R, #[constant] columns: C, scalars: &[T]) -> Self {
        Picks(|k| k)
    }
    fn zeros_generic(#[constant] rows: R, #[constant] columns: C) -> Self {
        Unrelated
    }
}

/// The arguments of `new` go row by row.
macro_rules! listed {
    ($($R:literal $C:literal $($x:ident)*;)*) => {$(
        #[rules]
        impl<T: Scalar> SMatrix<T, $R, $C> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at / $C + at % $C * $R)) }
        }
    )*};
}

listed! {
    1 1 a;
    2 1 a b;
    3 1 a b c;
    4 1 a b c d;
    5 1 a b c d e;
    6 1 a b c d e f;
    1 2 a b;
    1 3 a b c;
    1 4 a b c d;
    2 2 a b c d;
    2 3 a b c d e f;
    3 2 a b c d e f;
    3 3 a b c d e f g h i;
    3 4 a b c d e f g h i j k l;
    4 4 a b c d e f g h i j k l m n o p;
}

#[rules]
impl<T: Scalar, const N: usize> From for SVector<T, N> {
    fn from(scalars: [T; N]) -> Self {
        Same
    }
}

#[rules]
impl<T: Scalar> From for DVector<T> {
    fn from(scalars: Vec<T>) -> Self {
        Same
    }
}

#[rules]
impl<T: Scalar, const N: usize> From for [T; N] {
    fn from(vector: SVector<T, N>) -> Self {
        Same
    }
}

#[rules]
impl<'a, T: Scalar, const R: usize, const C: usize, Down: Dim, Across: Dim> From
    for Matrix<T, Const<R>, Const<C>, ArrayStorage<T, R, C>>
{
    fn from(view: MatrixView<'a, T, Const<R>, Const<C>, Down, Across>) -> Self {
        Same
    }
}

#[rules]
impl<'a, T: Scalar, C: Size, Down: Dim, Across: Dim> From for Matrix<T, Dyn, C, VecStorage<T, Dyn, C>> {
    fn from(view: MatrixView<'a, T, Dyn, C, Down, Across>) -> Self {
        Same
    }
}

#[rules]
impl<'a, T: Scalar> DVectorView<'a, T> {
    fn from_slice(scalars: &'a [T], #[constant] rows: usize) -> Self {
        Picks(|k| k)
    }
}

#[rules]
impl<'a, T: Scalar> DMatrixView<'a, T> {
    fn from_slice(scalars: &'a [T], #[constant] rows: usize, #[constant] columns: usize) -> Self {
        Picks(|k| k)
    }
}
