//! The methods of floats, for receivers whose type the macro cannot see. They come from its own templates.
#![allow(deprecated, refining_impl_trait, clippy::approx_constant, clippy::type_complexity)]

use crate::__private as rt;
use crate::sweeps::slot::{Reread, Slot};
use crate::values::scalar::Scalar;

tangent_macros::__float_rules!();

pub trait SinCosRule: Scalar {
    #[inline(always)]
    fn sin_cos_sweep(
        self,
        _: [bool; 1],
    ) -> ((Self, Self), impl FnOnce(Reread<'_>, Slot<'_, Self>, (Self, Self)) + 'static + use<Self>) {
        let (sin, cos) = self.sin_cos();
        ((sin, cos), move |_: Reread<'_>, d_x: Slot<'_, Self>, (d_sin, d_cos): (Self, Self)| {
            d_x.add(rt::times(d_sin, cos) + rt::times(d_cos, -sin));
        })
    }
}

impl<T: Scalar> SinCosRule for T {}
