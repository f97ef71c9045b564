//! `ndarray`. The scalars of an array or a view go in logical order, last index fastest, whatever its layout.

mod constructors;
mod lowered;
mod methods;
mod operators;
mod types;
mod views;
mod walks;

pub use {constructors::*, methods::*, views::*};

use super::{array_refs, version as ndarray};
use crate::Scalar;
use crate::interface::products::{Kernel, Layout};
use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, ShapeBuilder};

const MISFIT: &str = "tangent: a layout fits its list";

struct Gemm;

impl Kernel for Gemm {
    fn multiply<T: Scalar>(factor: T, a: (&[T], Layout), b: (&[T], Layout), (c, layout): (&mut [T], Layout)) {
        let [a, b] = [a, b].map(|(scalars, Layout { shape, strides })| {
            ArrayView2::from_shape(shape.strides(strides), scalars).expect(MISFIT)
        });
        let mut c = ArrayViewMut2::from_shape(layout.shape.strides(layout.strides), c).expect(MISFIT);
        general_mat_mul(factor, &a, &b, T::one(), &mut c);
    }
}
