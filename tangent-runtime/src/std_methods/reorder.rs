//! Sorting and filtering by a closure. It only decides where elements go, so it is constant, and it runs only once.

use super::slices::with_elements;
use super::sorting::{permute, stable_order, unstable_order};
use crate::__private as rt;
use crate::adjoint::{Adjoint, Elements, Inert, Seq, Varying, take};
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Constant, Slot, Write};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Brings to each position the tangent of the element that has come there.
pub(super) fn gather<A: Adjoint>(d: &mut [A], origins: &[usize]) {
    let mut old = take(d);
    d.iter_mut().zip(origins).for_each(|(new, &origin)| *new = take(&mut old.0[origin]));
}

/// Sends each adjoint back to where its element came from.
pub(super) fn scatter<A: Adjoint>(d: &mut [A], origins: &[usize]) {
    let moved = take(&mut d[..origins.len()]);
    for (derivative, &origin) in moved.into_elements().zip(origins) {
        d[origin] = derivative;
    }
}

/// Like `retain`, and gives the positions that the remaining elements had.
fn retain_elements<T>(elements: &mut Vec<T>, mut keep: impl FnMut(&T) -> bool) -> Pooled<usize> {
    let (mut origins, mut len) = (Pooled::new(), 0);
    elements.retain(|element| {
        let is_kept = keep(element);
        origins.extend(is_kept.then_some(len));
        len += 1;
        is_kept
    });
    origins
}

macro_rules! sorts {
    ($($name:ident $sort:ident [$($generics:tt)*] ($function:ident: $Function:ty) |$a:ident, $b:ident| $order:expr;)*) => {
        tangent_macros::__linear_rules! {
            impl<T: Varying> SortRules<T> for [T] {$(
                fn $name<$($generics)*>(&mut self, $function: $Function) {
                    let mut $function = $function;
                    let origins = $sort(self, |$a, $b| $order);
                    (
                        permute(&origins, |a, b| self.swap(a, b)),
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
    impl<T: Varying> RetainRules<T> for Vec<T> {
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
