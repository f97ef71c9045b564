//! Methods of maps and of `Option`, which hold a value or do not.

use super::method::rules;
use crate::adjoint::{Adjoint, Inert, Keyed, Varying};
use crate::support::slot::{Slot, Write};
use alloc::collections::BTreeMap;
use core::{borrow::Borrow, mem::replace};
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash},
};

macro_rules! map_rules {
    ($Trait:ident for $Map:ident<K: [$($key:tt)*] $(, $S:ident)?>) => {
        rules! {
            impl<K, V $(, $S)?> $Trait for $Map<K, V $(, $S)?>
            where [K: $($key)* + Clone + 'static, V: Varying $(, $S: BuildHasher)?];

            fn get_sweep<Q>(&self, key: &Q) -> Option<&V> where [K: Borrow<Q>, Q: $($key)* + ?Sized] {
                let (found, value) = self.get_key_value(key).map(|(key, value)| (key.clone(), value)).unzip();
                => value
            }
            back(d: Slot<'_, Keyed<$Map<K, V::Adjoint>>>, _: Slot<'_, Inert>; seed: V::Adjoint) {
                if let Some(key) = found {
                    d.with(|d| d[key].merge(seed));
                }
            }

            fn insert_sweep(&mut self, key: K, value: V) -> Option<V> {
                let old = self.insert(key.clone(), value);
                => old
            }
            back(
                d: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>, _: Slot<'_, Inert>, d_value: Slot<'_, V::Adjoint>;
                seed: V::Adjoint
            ) {
                d.with(|d| d_value.add(replace(&mut d[key], seed)))
            }

            fn remove_sweep<Q>(&mut self, key: &Q) -> Option<V> where [K: Borrow<Q>, Q: $($key)* + ?Sized] {
                let (found, value) = self.remove_entry(key).unzip();
                => value
            }
            back(d: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>, _: Slot<'_, Inert>; seed: V::Adjoint) {
                if let Some(key) = found {
                    d.with(|d| d[key] = seed);
                }
            }

            fn clear_sweep(&mut self) -> () { => self.clear() }
            back(_: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>; _: Inert) {}
        }
    };
}
map_rules!(BTreeMapRules for BTreeMap<K: [Ord]>);
#[cfg(feature = "std")]
map_rules!(HashMapRules for HashMap<K: [Hash + Eq], S>);

rules! {
    impl<T> OptionRules for Option<T> where [T: Varying];

    fn take_sweep(&mut self) -> Option<T> { => Option::take(self) }
    back(d: Slot<'_, T::Adjoint, Write>; seed: T::Adjoint) { d.with(|d| *d = seed) }

    fn replace_sweep(&mut self, value: T) -> Option<T> { => self.replace(value) }
    back(d: Slot<'_, T::Adjoint, Write>, d_value: Slot<'_, T::Adjoint>; seed: T::Adjoint) {
        d.with(|d| d_value.add(replace(d, seed)))
    }
}
