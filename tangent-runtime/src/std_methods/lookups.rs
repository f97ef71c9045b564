//! Methods of maps and of `Option`.

use super::Fixed;
use crate::__private as rt;
use crate::adjoint::{Adjoint, Inert, Keyed, Varying};
use crate::forward::rules::Out;
use crate::sweeps::slot::{Slot, Write};
use alloc::collections::BTreeMap;
use core::{borrow::Borrow, mem::replace};
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash},
};

type Written<'a, Map> = Slot<'a, Keyed<Map>, Write>;

macro_rules! map_rules {
    ($Trait:ident for $Map:ident<K: [$($key:tt)*] $(, $S:ident)?>) => {
        tangent_macros::__linear_rules! {
            impl<K: $($key)* + Clone + 'static, V: Varying $(, $S: BuildHasher)?> $Trait<K, V $(, $S)?>
                for $Map<K, V $(, $S)?>
            {
                fn get<Q: $($key)* + ?Sized>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> {
                    let (found, value) = self.get_key_value(key).map(|(key, value)| (key.clone(), value)).unzip();
                    (
                        value,
                        |d: Slot<'_, Keyed<$Map<K, V::Adjoint>>>, _: Fixed<'_>, mut y: Out<'_, V::Adjoint>| {
                            d.with(|d| d.0.get(key).filter(|_| found.is_some()).into_iter().for_each(|d| y.set(d.clone())))
                        },
                        move |d: Slot<'_, Keyed<$Map<K, V::Adjoint>>>, _: Fixed<'_>, seed: V::Adjoint| {
                            if let Some(key) = found {
                                d.with(|d| d[key].merge(seed));
                            }
                        },
                    )
                }

                fn insert(&mut self, key: K, element: V) -> Option<V> {
                    let old = self.insert(key.clone(), element);
                    let is_found = old.is_some();
                    (
                        old,
                        |d: Written<'_, $Map<K, V::Adjoint>>, _: Fixed<'_>, new: Slot<'_, V::Adjoint>, mut y: Out<'_, V::Adjoint>| {
                            d.with(|d| d.0.insert(key.clone(), new.into_value()).filter(|_| is_found).into_iter().for_each(|d| y.set(d)))
                        },
                        move |d: Written<'_, $Map<K, V::Adjoint>>, _: Fixed<'_>, d_element: Slot<'_, V::Adjoint>, seed: V::Adjoint| {
                            d.with(|d| d_element.add(replace(&mut d[key], seed)))
                        },
                    )
                }

                fn remove<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q> {
                    let (found, value) = self.remove_entry(key).unzip();
                    (
                        value,
                        |d: Written<'_, $Map<K, V::Adjoint>>, _: Fixed<'_>, mut y: Out<'_, V::Adjoint>| {
                            d.with(|d| d.0.remove(key).filter(|_| found.is_some()).into_iter().for_each(|d| y.set(d)))
                        },
                        move |d: Written<'_, $Map<K, V::Adjoint>>, _: Fixed<'_>, seed: V::Adjoint| {
                            if let Some(key) = found {
                                d.with(|d| d[key] = seed);
                            }
                        },
                    )
                }

                fn clear(&mut self) {
                    (
                        |mut d: Written<'_, $Map<K, V::Adjoint>>| d.set(Adjoint::nothing()),
                        move |_: Written<'_, $Map<K, V::Adjoint>>, _: Inert| {},
                    )
                }
            }
        }
    };
}
map_rules!(BTreeMapRules for BTreeMap<K: [Ord]>);
#[cfg(feature = "std")]
map_rules!(HashMapRules for HashMap<K: [Hash + Eq], S>);

tangent_macros::__linear_rules! {
    impl<T: Varying> OptionRules<T> for Option<T> {
        fn take(&mut self) -> Option<T> {
            (
                |mut d: Slot<'_, T::Adjoint, Write>, mut y: Out<'_, T::Adjoint>| y.set(d.taken()),
                move |d: Slot<'_, T::Adjoint, Write>, seed: T::Adjoint| d.with(|d| *d = seed),
            )
        }

        fn replace(&mut self, element: T) -> Option<T> {
            (
                |d: Slot<'_, T::Adjoint, Write>, new: Slot<'_, T::Adjoint>, mut y: Out<'_, T::Adjoint>| {
                    d.with(|d| y.set(replace(d, new.into_value())))
                },
                move |d: Slot<'_, T::Adjoint, Write>, d_element: Slot<'_, T::Adjoint>, seed: T::Adjoint| {
                    d.with(|d| d_element.add(replace(d, seed)))
                },
            )
        }
    }
}
