//! The form of a matrix, from its dimensions. Only one with two static dimensions has a fixed adjoint.

use crate::Scalar;
use crate::interface::forms::{Fixed, Form, Grid, Pooled, Run};
use alloc::vec::Vec;

/// The form of a matrix.
pub trait Shape<T>: Form<T, Lent = <Self as Form<T>>::Adjoint> {
    fn of(len: usize) -> Self;
    fn gather(len: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Self::Scalars;
    /// Takes the scalars if they are on the heap.
    fn take(scalars: &mut Self::Scalars) -> Option<Vec<T>>;
}

impl<T: Scalar, const R: usize, const C: usize> Shape<T> for Grid<R, C> {
    #[inline(always)]
    fn of(_: usize) -> Self {
        Grid
    }

    #[inline(always)]
    fn gather(_: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Fixed<T, R, C> {
        let mut scalars = Form::<T>::zeros(&Grid::<R, C>);
        for (places, column) in scalars.0.iter_mut().zip(columns) {
            places.iter_mut().zip(column).for_each(|(place, scalar)| *place = scalar);
        }
        scalars
    }

    #[inline(always)]
    fn take(_: &mut Fixed<T, R, C>) -> Option<Vec<T>> {
        None
    }
}

impl<T: Scalar> Shape<T> for Run {
    #[inline(always)]
    fn of(len: usize) -> Self {
        Run(len)
    }

    #[inline(always)]
    fn gather(len: usize, columns: impl Iterator<Item: Iterator<Item = T>>) -> Pooled<T> {
        let mut scalars = Pooled::new();
        scalars.reserve(len);
        columns.for_each(|column| scalars.extend(column));
        scalars
    }

    #[inline(always)]
    fn take(scalars: &mut Pooled<T>) -> Option<Vec<T>> {
        Some(core::mem::take(scalars).into_vec())
    }
}

/// A dimension that is known to be static or dynamic.
#[diagnostic::on_unimplemented(
    message = "derivatives need to know whether the dimension `{Self}` is static or dynamic"
)]
pub trait Extent {
    type AsRows<T: Scalar, C: Extent>: Shape<T>;
    type AsColumns<T: Scalar, const R: usize>: Shape<T>;
}
