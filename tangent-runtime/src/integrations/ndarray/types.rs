//! Arrays as operands, parameters and places.

use super::ndarray::*;
use super::{MISFIT, array_refs};
use crate::Scalar;
use crate::integrations::storage::Unshared;
use crate::interface::forms::{Pooled, Span};
use crate::interface::{Discrete, Locate, Memory, Operand, Strided, gradient, parameter, sequence, varying};

/// `assign` is several times as fast as `iter` on other layouts than the standard one.
fn in_logical_order<T: Scalar, D: Dimension>(array: ArrayView<T, D>) -> Pooled<T> {
    if let Some(scalars) = array.as_slice() {
        return Pooled::copied(scalars);
    }
    let mut copy = Pooled::repeated(T::zero(), array.len());
    ArrayViewMut::from_shape(array.raw_dim(), &mut copy[..]).expect(MISFIT).assign(&array);
    copy
}

impl<T> Unshared for OwnedRepr<T> {}
impl<T> Unshared for OwnedArcRepr<T> {}
impl<T> Unshared for ViewRepr<&T> {}
impl<T> Unshared for CowRepr<'_, T> {}

varying!(impl[T: Scalar, S: Data<Elem = T> + Unshared, D: Dimension] ArrayBase<S, D>, T);
#[array_refs(only)]
varying!(impl[T: Scalar, D: Dimension] ArrayRef<T, D>, T, unsized);

fn lengths(shape: &[usize]) -> impl Iterator<Item = usize> {
    [shape.len()].into_iter().chain(shape.iter().copied())
}

parameter!(impl[T: Scalar, S: Data<Elem = T> + Unshared, D: Dimension] ArrayBase<S, D>, T {
    zero: |array| -> Array<T, D> { Array::zeros(array.raw_dim()) },
    lengths: |array| self::lengths(array.shape()),
});

#[array_refs(only)]
parameter!(impl[T: Scalar, D: Dimension] ArrayRef<T, D>, T {
    zero: |array| -> Array<T, D> { Array::zeros(array.raw_dim()) },
    lengths: |array| self::lengths(array.shape()),
});

gradient!(impl[T: Scalar, D: Dimension] Array<T, D>, T {
    each: |array, visit| array.iter_mut().for_each(visit),
    adopt: |array, scalars| {
        array.is_standard_layout().then(|| Array::from_shape_vec(array.raw_dim(), core::mem::take(scalars).into_vec()).expect(MISFIT))
    },
});

impl Discrete for Axis {}
impl<I: ?Sized> Discrete for Dim<I> {}
impl<Parts, In: Dimension, Out: Dimension> Discrete for SliceInfo<Parts, In, Out> {}

macro_rules! arrays {
    ([$($generics:tt)*] $Type:ty) => {
        impl<T: Scalar, $($generics)*> Operand<T> for $Type {
            type Form = Span;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Span(self.len())
            }

            #[inline]
            fn scalars(&self) -> Pooled<T> {
                in_logical_order(self.view())
            }
        }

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

        sequence!(impl[T, $($generics)*] $Type {
            len: |array| array.len(),
            index: |array, mut position| -> D {
                let mut index = array.raw_dim();
                for axis in (0..index.ndim()).rev() {
                    (index[axis], position) = if axis == 0 { (position, 0) } else { (position % index[axis], position / index[axis]) };
                }
                index
            },
        });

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
