//! The methods that select or rearrange an array's elements, and writes to a selection.

use super::types::Unshared;
use super::walks::Part;
use crate::__private as rt;
use crate::libraries::maps::{Picks, Same};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use ndarray::{
    Array, ArrayBase, ArrayRef, ArrayView, ArrayView1, Axis, CowArray, Dimension, IntoDimension, Ix1, Ix2,
    IxDyn, RemoveAxis, ShapeError, SliceArg,
};
use tangent_macros::__rules as rules;

fn others(rank: usize, axis: usize) -> impl Iterator<Item = usize> {
    (0..rank).filter(move |&other| other != axis)
}

#[rules(SelectionRules)]
impl<T: Scalar, D: Dimension> ArrayRef<T, D> {
    fn view(&self) -> ArrayView<'_, T, D> {
        Same
    }
    fn as_slice(&self) -> Option<&'_ [T]> {
        Same
    }
    fn flatten(&self) -> CowArray<'_, T, Ix1> {
        Same
    }
    fn to_shape<E: IntoDimension>(
        &self,
        #[constant] shape: E,
    ) -> Result<CowArray<'_, T, E::Dim>, ShapeError> {
        Same
    }
    fn t(&self) -> ArrayView<'_, T, D> {
        Part::permuted(self.shape(), (0..self.ndim()).rev()).gather()
    }
    fn diag(&self) -> ArrayView1<'_, T> {
        Part::viewed(self, |whole| whole.diag()).gather()
    }
    fn slice<I: SliceArg<D>>(&self, #[constant] info: I) -> ArrayView<'_, T, I::OutDim> {
        Part::viewed(self, |whole| whole.slice(&info)).gather()
    }
    fn index_axis(&self, #[constant] axis: Axis, #[constant] index: usize) -> ArrayView<'_, T, D::Smaller>
    where
        D: RemoveAxis,
    {
        Part::at(self.shape(), axis, index).gather()
    }
    fn broadcast<E: IntoDimension>(&self, #[constant] shape: E) -> Option<ArrayView<'_, T, E::Dim>> {
        |y| Part::broadcast(self.shape(), y.as_ref().map_or(&[], |y| y.shape())).gather()
    }
    fn select(&self, #[constant] axis: Axis, #[constant] indices: &[usize]) -> Array<T, D>
    where
        D: RemoveAxis,
    {
        |_| {
            let (len, inner) = (self.len_of(axis), self.shape()[axis.0 + 1..].iter().product::<usize>());
            let (indices, count) = (indices.to_vec(), indices.len());
            Picks(move |k| (k / inner / count * len + indices[k / inner % count]) * inner + k % inner)
        }
    }

    // A loop reads the items of these iterators from a list.

    #[value(self.rows().into_iter().collect())]
    fn rows(&self) -> Vec<ArrayView1<'_, T>> {
        Same
    }
    #[value(self.columns().into_iter().collect())]
    fn columns(&self) -> Vec<ArrayView1<'_, T>> {
        Part::permuted(self.shape(), others(self.ndim(), 0).chain([0])).gather()
    }
    #[value(self.outer_iter().collect())]
    fn outer_iter(&self) -> Vec<ArrayView<'_, T, D::Smaller>>
    where
        D: RemoveAxis,
    {
        Same
    }
    #[value(self.axis_iter(axis).collect())]
    fn axis_iter(&self, #[constant] axis: Axis) -> Vec<ArrayView<'_, T, D::Smaller>>
    where
        D: RemoveAxis,
    {
        Part::permuted(self.shape(), [axis.0].into_iter().chain(others(self.ndim(), axis.0))).gather()
    }

    #[value(self.slice_mut(info).assign(source))]
    fn slice_mut_assign<I: SliceArg<D>, E: Dimension>(
        &mut self,
        #[constant] info: I,
        source: &ArrayRef<T, E>,
    ) {
        Part::viewed(self, |whole| whole.slice(&info)).overwrite(source.shape())
    }
}

#[rules(LineRules)]
impl<T: Scalar> ArrayRef<T, Ix2> {
    fn row(&self, #[constant] index: usize) -> ArrayView1<'_, T> {
        Part::at(self.shape(), Axis(0), index).gather()
    }
    fn column(&self, #[constant] index: usize) -> ArrayView1<'_, T> {
        Part::at(self.shape(), Axis(1), index).gather()
    }

    #[value(self.row_mut(index).assign(source))]
    fn row_mut_assign<E: Dimension>(&mut self, #[constant] index: usize, source: &ArrayRef<T, E>) {
        Part::at(self.shape(), Axis(0), index).overwrite(source.shape())
    }
    #[value(self.column_mut(index).assign(source))]
    fn column_mut_assign<E: Dimension>(&mut self, #[constant] index: usize, source: &ArrayRef<T, E>) {
        Part::at(self.shape(), Axis(1), index).overwrite(source.shape())
    }
}

#[rules(ReshapingRules)]
impl<T: Scalar, S: Unshared<Elem = T>, D: Dimension> ArrayBase<S, D, T> {
    fn into_owned(self) -> Array<T, D> {
        Same
    }
    fn into_dyn(self) -> ArrayBase<S, IxDyn, T> {
        Same
    }
    fn into_dimensionality<E: Dimension>(self) -> Result<ArrayBase<S, E, T>, ShapeError> {
        Same
    }
    fn insert_axis(self, #[constant] axis: Axis) -> ArrayBase<S, D::Larger, T> {
        Same
    }
    fn into_shape_with_order<E: IntoDimension>(
        self,
        #[constant] shape: E,
    ) -> Result<ArrayBase<S, E::Dim, T>, ShapeError> {
        Same
    }
    fn remove_axis(self, #[constant] axis: Axis) -> ArrayBase<S, D::Smaller, T>
    where
        D: RemoveAxis,
    {
        Part::at(self.shape(), axis, 0).gather()
    }
    fn reversed_axes(self) -> Self {
        Part::permuted(self.shape(), (0..self.ndim()).rev()).gather()
    }
    fn permuted_axes<E: IntoDimension<Dim = D>>(self, #[constant] axes: E) -> Self {
        let axes = axes.into_dimension();
        Part::permuted(self.shape(), (0..axes.ndim()).map(|at| axes[at])).gather()
    }
}
