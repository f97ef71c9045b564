//! A complex number as an operand and a parameter. nalgebra's rotations of the plane hold one too.

use crate::Scalar;
use crate::interface::forms::{Fixed, Grid};
use crate::interface::{Operand, gradient, parameter, varying};
use num_complex::Complex;

impl<T: Scalar> Operand<T> for Complex<T> {
    type Form = Grid<2, 1>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Grid
    }

    #[inline]
    fn scalars(&self) -> Fixed<T, 2, 1> {
        Fixed([[self.re, self.im]])
    }
}

varying!(impl[T: Scalar] Complex<T>, T);
parameter!(impl[T: Scalar] Complex<T>, T { zero: |_| -> Self { Complex::new(T::zero(), T::zero()) } });
gradient!(impl[T: Scalar] Complex<T>, T { each: |z, visit| [&mut z.re, &mut z.im].into_iter().for_each(visit) });
