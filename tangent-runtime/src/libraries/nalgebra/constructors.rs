//! The functions that make a matrix.

use super::types::Extent;
use crate::__private as rt;
use crate::libraries::Calls;
use crate::libraries::maps::{Moves, Picks, Same, Unrelated};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use nalgebra::allocator::Allocator;
use nalgebra::{
    DMatrix, DVector, DefaultAllocator, Matrix, OVector, RawStorage, RowDVector, RowOVector, SMatrix,
    SVector, U1, Vector,
};
use tangent_macros::__rules as rules;

/// For a matrix of this shape whose scalars are given row by row.
#[inline(always)]
fn by_rows((rows, columns): (usize, usize)) -> Picks<impl Fn(usize) -> usize> {
    Picks(move |k| k % rows * columns + k / rows)
}

/// The sizes come first for those that are filled, and then for those that are given their scalars.
macro_rules! constructors {
    ($($Rules:ident [$($generics:tt)*] $Type:ty, [$($size:ident)*], [$($given:ident)*];)*) => {$(
        #[rules($Rules)]
        impl<T: Scalar, $($generics)*> $Type {
            fn from_element($(#[constant] $size: usize,)* element: T) -> Self { Picks(|_| 0) }
            fn repeat($(#[constant] $size: usize,)* element: T) -> Self { Picks(|_| 0) }
            fn from_fn($(#[constant] $size: usize,)* f: fn(usize, usize) -> T) -> Self { Calls::Each(None) }
            fn from_vec($(#[constant] $given: usize,)* scalars: Vec<T>) -> Self { Same }
            fn from_column_slice($(#[constant] $given: usize,)* scalars: &[T]) -> Self { Same }
            fn from_row_slice($(#[constant] $given: usize,)* scalars: &[T]) -> Self { |y| by_rows(y.shape()) }
        }
    )*};
}

constructors! {
    StaticRules [const R: usize, const C: usize] SMatrix<T, R, C>, [], [];
    DynamicColumnRules [] DVector<T>, [rows], [];
    DynamicRowRules [] RowDVector<T>, [columns], [];
    DynamicRules [] DMatrix<T>, [rows columns], [rows columns];
}

// A size counts as varying if it was read from a varying value in a way that the macro does not know.
#[rules(EmptyColumnRules)]
impl<T: Scalar> DVector<T> {
    fn zeros(#[constant] rows: usize) -> Self {
        Unrelated
    }
}

#[rules(EmptyRules)]
impl<T: Scalar> DMatrix<T> {
    fn zeros(#[constant] rows: usize, #[constant] columns: usize) -> Self {
        Unrelated
    }
    fn identity(#[constant] rows: usize, #[constant] columns: usize) -> Self {
        Unrelated
    }
}

#[rules(DiagonalRules)]
impl<T: Scalar, D: Extent, Own: RawStorage<T, D, D>> Matrix<T, D, D, Own>
where
    DefaultAllocator: Allocator<D, D, Buffer<T> = Own>,
{
    fn from_diagonal<S: RawStorage<T, D>>(diagonal: &Vector<T, D, S>) -> Self {
        let step = diagonal.len() + 1;
        Moves(move |_, i| Some(i * step))
    }
}

#[rules(PartRules)]
impl<T: Scalar, R: Extent, C: Extent, S: RawStorage<T, R, C>> Matrix<T, R, C, S>
where
    DefaultAllocator: Allocator<R, C, Buffer<T> = S> + Allocator<R> + Allocator<U1, C>,
{
    fn from_columns(columns: &[OVector<T, R>]) -> Self {
        Same
    }
    fn from_rows(rows: &[RowOVector<T, C>]) -> Self {
        |y| by_rows(y.shape())
    }
}

/// The arguments of `new` go row by row.
macro_rules! listed {
    ($($Rules:ident $R:literal $C:literal $($x:ident)*;)*) => {$(
        #[rules($Rules)]
        impl<T: Scalar> SMatrix<T, $R, $C> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at / $C + at % $C * $R)) }
        }
    )*};
}

listed! {
    New1x1 1 1 a;
    New2x1 2 1 a b;
    New3x1 3 1 a b c;
    New4x1 4 1 a b c d;
    New5x1 5 1 a b c d e;
    New6x1 6 1 a b c d e f;
    New1x2 1 2 a b;
    New1x3 1 3 a b c;
    New1x4 1 4 a b c d;
    New2x2 2 2 a b c d;
    New2x3 2 3 a b c d e f;
    New3x2 3 2 a b c d e f;
    New3x3 3 3 a b c d e f g h i;
    New4x4 4 4 a b c d e f g h i j k l m n o p;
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
