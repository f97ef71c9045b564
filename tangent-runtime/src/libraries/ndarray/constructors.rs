//! The functions that make an array.

use super::walks::Part;
use crate::__private as rt;
use crate::adjoint::Varying;
use crate::libraries::Calls;
use crate::libraries::maps::{Moves, Picks, Same, Unrelated};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use ndarray::{
    Array, Array1, Array2, ArrayBase, ArrayView, ArrayView1, Axis, Data, Dimension, IntoDimension, Ix1,
    RemoveAxis, ShapeBuilder, ShapeError, StrideShape,
};
use tangent_macros::__rules as rules;

#[rules(OwnedRules)]
impl<T: Scalar, D: Dimension> Array<T, D> {
    // A shape counts as varying if it was read from a varying value in a way that the macro does not know.
    fn zeros<E: ShapeBuilder<Dim = D>>(#[constant] shape: E) -> Self {
        Unrelated
    }
    fn ones<E: ShapeBuilder<Dim = D>>(#[constant] shape: E) -> Self {
        Unrelated
    }
    fn from_elem<E: ShapeBuilder<Dim = D>>(#[constant] shape: E, element: T) -> Self {
        Picks(|_| 0)
    }
    fn from_shape_fn<E: IntoDimension<Dim = D>>(#[constant] shape: E, f: fn(D::Pattern) -> T) -> Self
    where
        D::Pattern: Varying,
    {
        Calls::Each(None)
    }
    fn from_shape_vec<E: Into<StrideShape<D>>>(
        #[constant] shape: E,
        scalars: Vec<T>,
    ) -> Result<Array<T, D>, ShapeError> {
        |y| y.as_ref().map_or(Part::whole(&[0]), |y| Part::in_memory(y)).gather()
    }
}

#[rules(BorrowedRules)]
impl<'a, T: Scalar, D: Dimension> ArrayView<'a, T, D> {
    fn from_shape<E: Into<StrideShape<D>>>(
        #[constant] shape: E,
        scalars: &'a [T],
    ) -> Result<ArrayView<'a, T, D>, ShapeError> {
        |y| y.as_ref().map_or(Part::whole(&[0]), |y| Part::in_memory(y)).gather()
    }
}

#[rules(ListRules)]
impl<T: Scalar> Array1<T> {
    fn from_vec(scalars: Vec<T>) -> Self {
        Same
    }
}

#[rules(TableRules)]
impl<T: Scalar> Array2<T> {
    fn from_diag<S: Data<Elem = T>>(diagonal: &ArrayBase<S, Ix1, T>) -> Self {
        let step = diagonal.len() + 1;
        Moves(move |_, i| Some(i * step))
    }
}

#[rules]
impl<T: Scalar> From for Array1<T> {
    fn from(scalars: Vec<T>) -> Self {
        Same
    }
}

#[rules]
impl<'a, T: Scalar> From for ArrayView1<'a, T> {
    fn from(scalars: &'a [T]) -> Self {
        Same
    }
}

#[rules]
impl<'a, T: Scalar> From for ArrayView1<'a, T> {
    fn from(scalars: &'a Vec<T>) -> Self {
        Same
    }
}

/// Joins the positions of the parts' elements in the way that the elements themselves are joined.
fn joined<T, D: Dimension, E: Dimension>(
    axis: Axis,
    parts: &[ArrayView<'_, T, D>],
    join: fn(Axis, &[ArrayView<'_, usize, D>]) -> Result<Array<usize, E>, ShapeError>,
) -> Picks<impl Fn(usize) -> usize + 'static + use<T, D, E>> {
    let mut next = 0..;
    let number =
        |part: &ArrayView<'_, T, D>| Array::from_shape_simple_fn(part.raw_dim(), || next.next().unwrap_or(0));
    let numbered: Vec<Array<usize, D>> = parts.iter().map(number).collect();
    let positions = join(axis, &numbered.iter().map(|part| part.view()).collect::<Vec<_>>());
    let positions: Vec<usize> = positions.iter().flatten().copied().collect();
    Picks(move |k| positions[k])
}

/// The functions `concatenate` and `stack`, which lowering spells as methods of their parts.
#[rules(JoiningRules)]
impl<'a, T: Scalar, D: RemoveAxis> Vec<ArrayView<'a, T, D>> {
    #[value(ndarray::concatenate(axis, &self))]
    fn concatenate_along(self, #[constant] axis: Axis) -> Result<Array<T, D>, ShapeError> {
        joined(axis, &self, ndarray::concatenate)
    }
    #[value(ndarray::stack(axis, &self))]
    fn stack_along(self, #[constant] axis: Axis) -> Result<Array<T, D::Larger>, ShapeError>
    where
        D::Larger: RemoveAxis,
    {
        joined(axis, &self, ndarray::stack)
    }
}
