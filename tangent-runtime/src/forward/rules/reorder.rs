//! Sorting and filtering by a closure, which must run only once however many components there are.

use crate::__private as rt;
use crate::adjoint::{Adjoint, Inert, Seq, Varying, take};
use crate::rules::{permute_elements, retain_elements, scatter, stable_order, unstable_order, with_elements};
use crate::support::slot::{Constant, Slot, Write};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Brings to each position the tangent of the element that has come there.
fn gather<A: Adjoint>(d: &mut [A], origins: &[usize]) {
    let mut old = take(d);
    d.iter_mut().zip(origins).for_each(|(new, &origin)| *new = take(&mut old.0[origin]));
}

macro_rules! sorts {
    ($($name:ident $sort:ident [$($generics:tt)*] ($function:ident: $Function:ty) |$a:ident, $b:ident| $order:expr;)*) => {
        tangent_macros::__linear_rules! {
            impl<T: Varying> SortTangents<T> for [T] {$(
                fn $name<$($generics)*>(&mut self, $function: $Function) {
                    let mut $function = $function;
                    let origins = $sort(self, |$a, $b| $order);
                    (
                        permute_elements(self, &origins),
                        |d: Slot<'_, [T::Adjoint], Write>, _: Slot<'_, Constant>| {
                            with_elements(d, origins.len(), |d| gather(d, &origins))
                        },
                        move |d: Slot<'_, [T::Adjoint], Write>, _: Slot<'_, Constant>, _: Inert| {
                            with_elements(d, origins.len(), |d| scatter(d, &origins))
                        },
                    )
                }
            )*}
        }
    };
}

sorts! {
    sort_by stable_order [] (compare: impl FnMut(&T, &T) -> Ordering) |x, y| compare(x, y);
    sort_unstable_by unstable_order [] (compare: impl FnMut(&T, &T) -> Ordering) |x, y| compare(x, y);
    sort_by_key stable_order [K: Ord] (key: impl FnMut(&T) -> K) |x, y| key(x).cmp(&key(y));
    sort_unstable_by_key unstable_order [K: Ord] (key: impl FnMut(&T) -> K) |x, y| key(x).cmp(&key(y));
}

tangent_macros::__linear_rules! {
    impl<T: Varying> RetainTangent<T> for Vec<T> {
        fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
            let (len, origins) = (self.len(), retain_elements(self, keep));
            (
                (),
                |d: Slot<'_, Seq<T::Adjoint>, Write>, _: Slot<'_, Constant>| d.with(|d| gather(d.fit(len), &origins)),
                move |d: Slot<'_, Seq<T::Adjoint>, Write>, _: Slot<'_, Constant>, _: Inert| {
                    d.with(|d| scatter(d.fit(len), &origins))
                },
            )
        }
    }
}
