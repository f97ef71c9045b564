//! A record as a pullback, for the entries that name their map. It needs no box, and its call can be inlined.

use super::form::Form;
use super::maps::Map;
use super::record::{Kept, Record};
use crate::sweeps::pullbacks::BinaryPullback;
use crate::sweeps::slot::{Read, Reread, Slot};
use crate::values::scalar::Scalar;

pub type KeptBy<T, F, M> = Kept<T, F, <M as Map>::Operands>;

impl<T: Scalar, M: Map, A: Form<T>, B: Form<T>, Y: Form<T>> BinaryPullback<A::Lent, Read, B::Lent, Y::Adjoint>
    for Record<T, M, (KeptBy<T, A, M>, (KeptBy<T, B, M>, ())), Y>
{
    #[inline(always)]
    fn pull(self, left: Slot<'_, A::Lent>, right: Slot<'_, B::Lent>, seed: Y::Adjoint) {
        Record::pull(&self, &[], (left, (right, ())), seed);
    }
}

impl<T: Scalar, M: Map, A: Form<T>, B: Form<T>, Y: Form<T>>
    Record<T, M, (KeptBy<T, A, M>, (KeptBy<T, B, M>, ())), Y>
{
    /// The pullback of an operator.
    #[inline(always)]
    pub fn binary_(self) -> impl FnOnce(Slot<'_, A::Lent>, Slot<'_, B::Lent>, Y::Adjoint) {
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |left: Slot<'_, A::Lent>, right: Slot<'_, B::Lent>, seed| {
            BinaryPullback::pull(self, left, right, seed)
        }
    }
}

macro_rules! nested {
    () => { () };
    ($first:tt $($rest:tt)*) => { ($first, nested!($($rest)*)) };
}

macro_rules! callable {
    ($([$($F:ident $Kept:ident $slot:ident)*])*) => {$(
        #[allow(unused_parens, reason = "they make one token tree of a type")]
        impl<T: Scalar, M: Map, $($F: Form<T>,)* Y: Form<T>> Record<T, M, nested!($((KeptBy<T, $F, M>))*), Y> {
            /// The pullback of a method.
            #[inline(always)]
            pub fn callable_(self) -> impl FnOnce($($Kept<'_>,)* $(Slot<'_, $F::Lent>,)* Y::Adjoint) {
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |$(_: $Kept<'_>,)* $($slot: Slot<'_, $F::Lent>,)* seed| Record::pull(&self, &[], nested!($($slot)*), seed)
            }
        }
    )*};
}
callable!([A Reread a] [A Reread a B Reread b] [A Reread a B Reread b C Reread c]);
