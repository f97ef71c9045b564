//! Arrays as operands, parameters and places.

use super::{MISFIT, array_refs};
use crate::adjoint::probe::Probe;
use crate::libraries::form::operand;
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{List, Memory, Ordered, Span, Strided, Unshared, Viewing, Zipping, list_scalars};
use crate::support::sequence::Sequence;
use crate::sweeps::fallback::{Discrete, Ruled, Side};
use crate::sweeps::locate::Locate;
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use super::ndarray::*;

/// `assign` is several times as fast as `iter` on other layouts than the standard one.
fn in_logical_order<T: Scalar, D: Dimension>(array: ArrayView<T, D>) -> Vec<T> {
    if let Some(scalars) = array.as_slice() {
        return scalars.to_vec();
    }
    let mut copy = Array::zeros(array.raw_dim());
    copy.assign(&array);
    copy.into_raw_vec_and_offset().0
}

operand! {
    [T: Scalar, D: Dimension] Vec<ArrayView<'_, T, D>>, List<Span>,
        |parts| List(parts.iter().map(|part| Span(part.len())).collect()), list_scalars(parts);
}

impl<T> Unshared for OwnedRepr<T> {}
impl<T> Unshared for OwnedArcRepr<T> {}
impl<T> Unshared for ViewRepr<&T> {}
impl<T> Unshared for CowRepr<'_, T> {}

varying!([T: Scalar, S: Data<Elem = T> + Unshared, D: Dimension] ArrayBase<S, D>;);

#[array_refs(only)]
impl<T: Scalar, D: Dimension> crate::adjoint::Varying for ArrayRef<T, D> {
    type Adjoint = crate::adjoint::Seq<T>;
}

fn lengths(shape: &[usize]) -> impl Iterator<Item = usize> {
    [shape.len()].into_iter().chain(shape.iter().copied())
}

parameter! {
    [T: Scalar, S: Data<Elem = T> + Unshared, D: Dimension] ArrayBase<S, D>, Array<T, D>,
    |array| Array::zeros(array.raw_dim()), self::lengths(array.shape())
}

#[array_refs(only)]
parameter! {
    [T: Scalar, D: Dimension] ArrayRef<T, D>, Array<T, D>,
    |array| Array::zeros(array.raw_dim()), self::lengths(array.shape())
}

differentiable!([T: Scalar, D: Dimension] Array<T, D>, |array| array.iter_mut(), |scalars| {
    array.is_standard_layout().then(|| Array::from_shape_vec(array.raw_dim(), core::mem::take(scalars)).expect(MISFIT))
});

// The methods of a mutable view must not run as plain calls.
impl<T: Scalar, D> Side<Ruled> for &Probe<ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &Probe<&ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &&Probe<&mut ArrayViewMut<'_, T, D>> {}

impl Discrete for Axis {}
impl<I: ?Sized> Discrete for Dim<I> {}
impl<Parts, In: Dimension, Out: Dimension> Discrete for SliceInfo<Parts, In, Out> {}

macro_rules! arrays {
    ([$($generics:tt)*] $Type:ty) => {
        operand!([T: Scalar, $($generics)*] $Type, Span, |array| Span(array.len()), in_logical_order(array.view()););

        #[diagnostic::do_not_recommend]
        impl<T, $($generics)*, I: IntoDimension + Clone> Locate<I> for $Type {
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
        impl<T, $($generics)*> Sequence for $Type {
            #[inline(always)]
            fn sequence_len(&self) -> usize {
                self.len()
            }
        }

        impl<T, $($generics)*> Ordered for $Type {
            type Index = D;

            #[inline(always)]
            fn index_at_(&self, mut position: usize) -> D {
                let mut index = self.raw_dim();
                for axis in (0..index.ndim()).rev() {
                    (index[axis], position) = if axis == 0 { (position, 0) } else { (position % index[axis], position / index[axis]) };
                }
                index
            }
        }

        impl<T: Scalar, $($generics)*> Zipping for $Type {
            type Pattern = D::Pattern;
            type Owned = Array<T, D>;

            fn pattern_at_(&self, position: usize) -> D::Pattern {
                self.index_at_(position).into_pattern()
            }

            fn zeros_like_(&self, is_by_columns: bool) -> Array<T, D> {
                Array::zeros(self.raw_dim().set_f(is_by_columns))
            }
        }

        impl<T, $($generics)*> Strided for $Type {
            fn memory(&self) -> Memory {
                Memory::new(self.as_ptr(), self.shape().iter().copied().zip(self.strides().iter().copied()))
            }
        }
    };
}

arrays!([S: Data<Elem = T>, D: Dimension] ArrayBase<S, D>);
#[array_refs(only)]
arrays!([D: Dimension] ArrayRef<T, D>);

impl<T: Scalar, D: Dimension> Viewing for ArrayViewMut<'_, T, D> {
    type Float = T;
}
