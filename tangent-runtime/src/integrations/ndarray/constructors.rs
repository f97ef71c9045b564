//! The functions that make an array.

use super::MISFIT;
use super::ndarray::*;
use super::walks::Part;
use crate::Scalar;
use crate::integrations::axes::Spaced;
use crate::interface::maps::{Moves, Picks, Same, Unrelated};
use crate::interface::{Calls, rules};
use alloc::vec::Vec;

#[rules]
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
    fn from_shape_fn<E: IntoDimension<Dim = D>>(#[constant] shape: E, f: fn(D::Pattern) -> T) -> Self {
        Calls::Each(None)
    }
    // The macro `array!` makes a value of the right shape, and this fills it.
    #[value(Array::from_shape_vec(self.raw_dim(), scalars.to_vec()).expect(MISFIT))]
    fn with_elements(self, scalars: &[T]) -> Self {
        Moves(|operand, i| (operand == 1).then_some(i))
    }
    fn from_shape_vec<E: Into<StrideShape<D>>>(
        #[constant] shape: E,
        scalars: Vec<T>,
    ) -> Result<Array<T, D>, ShapeError> {
        |y| y.as_ref().map_or(Part::whole(&[0]), |y| Part::in_memory(y)).gather()
    }
}

#[rules]
impl<'a, T: Scalar, D: Dimension> ArrayView<'a, T, D> {
    fn from_shape<E: Into<StrideShape<D>>>(
        #[constant] shape: E,
        scalars: &'a [T],
    ) -> Result<ArrayView<'a, T, D>, ShapeError> {
        |y| y.as_ref().map_or(Part::whole(&[0]), |y| Part::in_memory(y)).gather()
    }
}

#[rules]
impl<T: Scalar> Array1<T> {
    fn from_vec(scalars: Vec<T>) -> Self {
        Same
    }
    fn from_iter(scalars: Vec<T>) -> Self {
        Same
    }
    fn linspace(start: T, end: T, #[constant] len: usize) -> Self {
        Spaced
    }
}

#[rules]
impl<T: Scalar> Array2<T> {
    fn from_diag<S: Data<Elem = T>>(diagonal: &ArrayBase<S, Ix1>) -> Self {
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
    join: Join<usize, D, E>,
) -> Picks<impl Fn(usize) -> usize + 'static + use<T, D, E>> {
    let mut next = 0..;
    let number =
        |part: &ArrayView<'_, T, D>| Array::from_shape_simple_fn(part.raw_dim(), || next.next().unwrap_or(0));
    let numbered: Vec<Array<usize, D>> = parts.iter().map(number).collect();
    let positions = join(axis, &numbered.iter().map(|part| part.view()).collect::<Vec<_>>());
    let positions: Vec<usize> = positions.iter().flatten().copied().collect();
    Picks(move |k| positions[k])
}

type Join<T, D, E> = fn(Axis, &[ArrayView<'_, T, D>]) -> Result<Array<T, E>, ShapeError>;

/// The functions `concatenate` and `stack`, which lowering spells as a method of their parts. It takes the function twice.
#[rules]
impl<'a, T: Scalar, D: Dimension> Vec<ArrayView<'a, T, D>> {
    #[value(join(axis, &self))]
    fn joined_by<E: Dimension>(
        self,
        #[constant] axis: Axis,
        #[constant] join: Join<T, D, E>,
        #[constant] join_positions: Join<usize, D, E>,
    ) -> Result<Array<T, E>, ShapeError> {
        joined(axis, &self, join_positions)
    }
}
