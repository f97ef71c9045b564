//! What the compiler asks of a matrix when it lowers a mutable view.

use super::nalgebra::{Dim, Matrix, RawStorage, ViewStorageMut};
use super::types::Size;
use crate::Scalar;
use crate::adjoint::probe::Probe;
use crate::libraries::Viewing;
use crate::sweeps::fallback::{Ruled, Side};

impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Viewing for Matrix<T, R, C, S> {
    type Float = T;
}

// The methods of a mutable view must not run as plain calls.
macro_rules! ruled {
    ($([$($outer:tt)*] [$($borrow:tt)*])*) => {$(
        impl<T: Scalar, R: Dim, C: Dim, Down: Dim, Across: Dim> Side<Ruled>
            for $($outer)* Probe<$($borrow)* Matrix<T, R, C, ViewStorageMut<'_, T, R, C, Down, Across>>> {}
    )*};
}
ruled!([&] [] [&] [&] [&&] [&mut]);
