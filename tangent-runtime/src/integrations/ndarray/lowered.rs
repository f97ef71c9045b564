//! What the compiler asks of an array when it lowers a mutable view or a `Zip`.

use super::array_refs;
use super::ndarray::*;
use crate::Scalar;
use crate::adjoint::probe::Probe;
use crate::libraries::{Ordered, Viewing, Zipping};
use crate::sweeps::fallback::{Ruled, Side};

impl<T: Scalar, D: Dimension> Viewing for ArrayViewMut<'_, T, D> {
    type Float = T;
}

// The methods of a mutable view must not run as plain calls.
impl<T: Scalar, D> Side<Ruled> for &Probe<ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &Probe<&ArrayViewMut<'_, T, D>> {}
impl<T: Scalar, D> Side<Ruled> for &&Probe<&mut ArrayViewMut<'_, T, D>> {}

macro_rules! zipping {
    ([$($generics:tt)*] $Type:ty) => {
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
    };
}

zipping!([S: Data<Elem = T>, D: Dimension] ArrayBase<S, D>);
#[array_refs(only)]
zipping!([D: Dimension] ArrayRef<T, D>);
