//! The methods that select or rearrange an array's elements.

use super::array_refs;
use super::ndarray::*;
use super::walks::Part;
use crate::Scalar;
use crate::integrations::storage::Unshared;
use crate::interface::maps::{Moves, Picks, Same};
use crate::interface::{Frame, Strided, rules};
use alloc::vec::Vec;

/// Keeps the elements whose distance above the diagonal of the last two axes passes a test.
fn triangle<F: Fn(isize) -> bool>(
    shape: &[usize],
    keeps: F,
) -> Moves<impl Fn(usize, usize) -> Option<usize> + use<F>> {
    let last = shape.last_chunk::<2>().copied();
    Moves(move |_, i| {
        last.is_none_or(|[rows, columns]| keeps((i % columns) as isize - (i / columns % rows) as isize))
            .then_some(i)
    })
}

fn others(rank: usize, axis: usize) -> impl Iterator<Item = usize> {
    (0..rank).filter(move |&other| other != axis)
}

#[array_refs]
#[rules]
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
        |view| Frame::new(self).part(view)
    }
    fn slice<I: SliceArg<D>>(&self, #[constant] info: I) -> ArrayView<'_, T, I::OutDim> {
        |view| Frame::new(self).part(view)
    }
    fn slice_axis(&self, #[constant] axis: Axis, #[constant] indices: Slice) -> ArrayView<'_, T, D> {
        |view| Frame::new(self).part(view)
    }
    fn as_standard_layout(&self) -> CowArray<'_, T, D> {
        Same
    }
    fn triu(&self, #[constant] k: isize) -> Array<T, D> {
        triangle(self.shape(), move |above| above >= k)
    }
    fn tril(&self, #[constant] k: isize) -> Array<T, D> {
        triangle(self.shape(), move |above| above <= k)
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
    #[value(self.lanes(axis).into_iter().collect())]
    fn lanes(&self, #[constant] axis: Axis) -> Vec<ArrayView1<'_, T>> {
        |views| Frame::new(self).parts(views.iter().map(Strided::memory))
    }
    #[value(self.axis_chunks_iter(axis, size).collect())]
    fn axis_chunks_iter(&self, #[constant] axis: Axis, #[constant] size: usize) -> Vec<ArrayView<'_, T, D>> {
        |views| Frame::new(self).parts(views.iter().map(Strided::memory))
    }
    #[value(self.axis_windows(axis, size).into_iter().collect())]
    fn axis_windows(&self, #[constant] axis: Axis, #[constant] size: usize) -> Vec<ArrayView<'_, T, D>> {
        |views| Frame::new(self).parts(views.iter().map(Strided::memory))
    }
    #[value(self.exact_chunks(shape).into_iter().collect())]
    fn exact_chunks<E: IntoDimension<Dim = D>>(&self, #[constant] shape: E) -> Vec<ArrayView<'_, T, D>> {
        |views| Frame::new(self).parts(views.iter().map(Strided::memory))
    }
    #[value(self.windows(shape).into_iter().collect())]
    fn windows<E: IntoDimension<Dim = D>>(&self, #[constant] shape: E) -> Vec<ArrayView<'_, T, D>> {
        |views| Frame::new(self).parts(views.iter().map(Strided::memory))
    }
}

#[array_refs]
#[rules]
impl<T: Scalar> ArrayRef<T, Ix2> {
    fn row(&self, #[constant] index: usize) -> ArrayView1<'_, T> {
        Part::at(self.shape(), Axis(0), index).gather()
    }
    fn column(&self, #[constant] index: usize) -> ArrayView1<'_, T> {
        Part::at(self.shape(), Axis(1), index).gather()
    }
}

#[rules]
impl<T: Scalar, S: Data<Elem = T> + Unshared, D: Dimension> ArrayBase<S, D> {
    fn into_owned(self) -> Array<T, D> {
        Same
    }
    fn into_dyn(self) -> ArrayBase<S, IxDyn> {
        Same
    }
    fn into_dimensionality<E: Dimension>(self) -> Result<ArrayBase<S, E>, ShapeError> {
        Same
    }
    fn insert_axis(self, #[constant] axis: Axis) -> ArrayBase<S, D::Larger> {
        Same
    }
    fn into_shape_with_order<E: IntoDimension>(
        self,
        #[constant] shape: E,
    ) -> Result<ArrayBase<S, E::Dim>, ShapeError> {
        Same
    }
    fn remove_axis(self, #[constant] axis: Axis) -> ArrayBase<S, D::Smaller>
    where
        D: RemoveAxis,
    {
        Part::at(self.shape(), axis, 0).gather()
    }
    fn slice_move<I: SliceArg<D>>(self, #[constant] info: I) -> ArrayBase<S, I::OutDim> {
        let frame = Frame::new(&self);
        |part| frame.part(part)
    }
    fn index_axis_move(self, #[constant] axis: Axis, #[constant] index: usize) -> ArrayBase<S, D::Smaller>
    where
        D: RemoveAxis,
    {
        Part::at(self.shape(), axis, index).gather()
    }
    fn into_diag(self) -> ArrayBase<S, Ix1> {
        let frame = Frame::new(&self);
        |part| frame.part(part)
    }
    fn into_flat(self) -> ArrayBase<S, Ix1>
    where
        S: DataOwned,
    {
        Same
    }
    fn reversed_axes(self) -> Self {
        Part::permuted(self.shape(), (0..self.ndim()).rev()).gather()
    }
    fn permuted_axes<E: IntoDimension<Dim = D>>(self, #[constant] axes: E) -> Self {
        let axes = axes.into_dimension();
        Part::permuted(self.shape(), (0..axes.ndim()).map(|at| axes[at])).gather()
    }
}

#[rules]
impl<'a, T: Scalar, D: Dimension> ArrayView<'a, T, D> {
    fn split_at(
        self,
        #[constant] axis: Axis,
        #[constant] index: usize,
    ) -> (ArrayView<'a, T, D>, ArrayView<'a, T, D>) {
        let frame = Frame::new(&self);
        |(before, after)| frame.parts([before.memory(), after.memory()])
    }
}
