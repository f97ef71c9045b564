//! A complex number as an operand and a parameter. nalgebra's rotations of the plane hold one too.

use super::form::operand;
use super::values::{differentiable, parameter, varying};
use super::{Fixed, Grid};
use crate::values::scalar::Scalar;
use num_complex::Complex;

operand!([T: Scalar] Complex<T>, Grid<2, 1>, |z| Grid, Fixed([[z.re, z.im]]););
varying!([T: Scalar] Complex<T>;);
parameter!([T: Scalar] Complex<T>, Self, |_| Complex::new(T::zero(), T::zero()));
differentiable!([T: Scalar] Complex<T>, |z| [&mut z.re, &mut z.im]);
