//! Arrays as operands, parameters and places.

use super::MISFIT;
use crate::adjoint::probe::Probe;
use crate::libraries::form::operand;
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{List, Operand, Span, list_scalars};
use crate::support::sequence::Sequence;
use crate::sweeps::fallback::{Discrete, Ruled, Side};
use crate::sweeps::locate::Locate;
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use ndarray::{
    Array, ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Axis, CowRepr, Data, Dim, Dimension, IntoDimension,
    Ix1, OwnedArcRepr, OwnedRepr, SliceInfo, ViewRepr,
};

/// Any storage but a mutable view, through which a write would change a value that its adjoint knows nothing of.
pub trait Unshared: Data {}

impl<T> Unshared for OwnedRepr<T> {}
impl<T> Unshared for OwnedArcRepr<T> {}
impl<T> Unshared for ViewRepr<&T> {}
impl<T> Unshared for CowRepr<'_, T> {}

/// `assign` is several times as fast as `iter` on other layouts than the standard one.
fn in_logical_order<T: Scalar, D: Dimension>(array: &ArrayRef<T, D>) -> Vec<T> {
    let mut copy = Array::zeros(array.raw_dim());
    copy.assign(array);
    copy.into_raw_vec_and_offset().0
}

operand! {
    [T: Scalar, D: Dimension] ArrayRef<T, D>, Span, |array| Span(array.len()),
        array.as_slice().map_or_else(|| in_logical_order(array), <[T]>::to_vec);
    [T: Scalar, S: Data<Elem = T>, D: Dimension] ArrayBase<S, D, T>, Span, |array| Span(array.len()),
        Operand::<T>::scalars(&**array);
    [T: Scalar, D: Dimension] Vec<ArrayView<'_, T, D>>, List<Span>,
        |parts| List(parts.iter().map(|part| Span(part.len())).collect()), list_scalars(parts);
}

varying!([T: Scalar, S: Unshared<Elem = T>, D: Dimension] ArrayBase<S, D, T>;);

impl<T: Scalar, D: Dimension> crate::adjoint::Varying for ArrayRef<T, D> {
    type Adjoint = crate::adjoint::Seq<T>;
}

fn lengths(shape: &[usize]) -> impl Iterator<Item = usize> {
    [shape.len()].into_iter().chain(shape.iter().copied())
}

parameter! {
    [T: Scalar, S: Unshared<Elem = T>, D: Dimension] ArrayBase<S, D, T>, Array<T, D>,
    |array| Array::zeros(array.raw_dim()), self::lengths(array.shape())
}

parameter! {
    [T: Scalar, D: Dimension] ArrayRef<T, D>, Array<T, D>,
    |array| Array::zeros(array.raw_dim()), self::lengths(array.shape())
}

differentiable!([T: Scalar, D: Dimension] Array<T, D>, |array| array.iter_mut(), |scalars| {
    array.is_standard_layout().then(|| Array::from_shape_vec(array.raw_dim(), core::mem::take(scalars)).expect(MISFIT))
});

// A mutable view has no adjoint, but stands for part of an array that has. Its methods must not run as plain calls.
impl<T: Scalar, D> Side<Ruled> for &Probe<ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &Probe<&ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &Probe<&mut ArrayViewMut<'_, T, D>> {}

impl Discrete for Axis {}
impl<I: ?Sized> Discrete for Dim<I> {}
impl<Parts, In: Dimension, Out: Dimension> Discrete for SliceInfo<Parts, In, Out> {}

#[diagnostic::do_not_recommend]
impl<T, D: Dimension, I: IntoDimension + Clone> Locate<I> for ArrayRef<T, D> {
    type Key = usize;

    #[inline(always)]
    fn locate(&self, index: &I) -> usize {
        let index = index.clone().into_dimension();
        // An index out of bounds is for the array to report.
        let axes = self.shape().iter().take(index.ndim()).enumerate();
        axes.fold(0, |at: usize, (axis, &len)| at.wrapping_mul(len).wrapping_add(index[axis]))
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Data<Elem = T>, D: Dimension, I: IntoDimension + Clone> Locate<I> for ArrayBase<S, D, T> {
    type Key = usize;

    #[inline(always)]
    fn locate(&self, index: &I) -> usize {
        (**self).locate(index)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Sequence for ArrayRef<T, Ix1> {
    #[inline(always)]
    fn sequence_len(&self) -> usize {
        self.len()
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Data<Elem = T>> Sequence for ArrayBase<S, Ix1, T> {
    #[inline(always)]
    fn sequence_len(&self) -> usize {
        self.len()
    }
}
