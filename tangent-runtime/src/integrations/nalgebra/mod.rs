//! `nalgebra`. The scalars of a matrix or a view go column by column, whatever its strides.

mod constructors;
mod decompositions;
mod factorisations;
mod lowered;
mod methods;
mod motions;
mod operators;
mod points;
mod products;
mod quaternions;
mod rotations;
mod spatial;
mod types;
mod views;
mod writes;

pub use {constructors::*, decompositions::*, factorisations::*, methods::*, motions::*, points::*};
pub use {quaternions::*, rotations::*, views::*, writes::*};

use super::version as nalgebra;
use crate::Scalar;
use crate::interface::products::{Kernel, Layout};
use nalgebra::{Dyn, MatrixView, MatrixViewMut};

/// It stands in public types, but the globs of two versions must not both export it.
mod kernel {
    pub struct Gemm;
}
use kernel::Gemm;

impl Kernel for Gemm {
    fn multiply<T: Scalar>(factor: T, a: (&[T], Layout), b: (&[T], Layout), (c, layout): (&mut [T], Layout)) {
        let [a, b] = [a, b].map(|(scalars, Layout { shape: (rows, columns), strides: (down, across) })| {
            MatrixView::from_slice_with_strides_generic(
                scalars,
                Dyn(rows),
                Dyn(columns),
                Dyn(down),
                Dyn(across),
            )
        });
        let Layout { shape: (rows, columns), strides: (down, across) } = layout;
        MatrixViewMut::from_slice_with_strides_generic(c, Dyn(rows), Dyn(columns), Dyn(down), Dyn(across))
            .gemm(factor, &a, &b, T::one());
    }
}
