//! Methods of maps and of `Option`.

use super::{Fixed, Out};
use crate::__private as rt;
use crate::adjoint::{Adjoint, Keyed, Varying};
use crate::rules::*;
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
        tangent_macros::__linear_rules! {
            impl<K: $($key)* + Clone + 'static, V: Varying $(, $S: BuildHasher)?> $Trait<K, V $(, $S)?>
                for $Map<K, V $(, $S)?>
            {
                fn get<Q: $($key)* + ?Sized>(&self, key: &Q) -> Option<&V> where K: Borrow<Q> {
                    let is_found = self.contains_key(key);
                    |d: Slot<'_, Keyed<$Map<K, V::Adjoint>>>, _: Fixed<'_>, mut y: Out<'_, V::Adjoint>| {
                        d.with(|d| d.0.get(key).filter(|_| is_found).into_iter().for_each(|d| y.set(d.clone())))
                    }
                }

                fn insert(&mut self, key: K, element: V) -> Option<V> {
                    let (copy, is_found) = (key.clone(), self.contains_key(&key));
                    |d: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>,
                     _: Fixed<'_>,
                     new: Slot<'_, V::Adjoint>,
                     mut y: Out<'_, V::Adjoint>| {
                        d.with(|d| d.0.insert(copy.clone(), new.value()).filter(|_| is_found).into_iter().for_each(|d| y.set(d)))
                    }
                }

                fn remove<Q: $($key)* + ?Sized>(&mut self, key: &Q) -> Option<V> where K: Borrow<Q> {
                    let is_found = self.contains_key(key);
                    |d: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>, _: Fixed<'_>, mut y: Out<'_, V::Adjoint>| {
                        d.with(|d| d.0.remove(key).filter(|_| is_found).into_iter().for_each(|d| y.set(d)))
                    }
                }

                fn clear(&mut self) {
                    |mut d: Slot<'_, Keyed<$Map<K, V::Adjoint>>, Write>| d.set(Adjoint::nothing())
                }
            }
        }
    };
}
map_rules!(BTreeMapTangents for BTreeMap<K: [Ord]>);
#[cfg(feature = "std")]
map_rules!(HashMapTangents for HashMap<K: [Hash + Eq], S>);

tangent_macros::__linear_rules! {
    impl<T: Varying> OptionTangents<T> for Option<T> {
        fn take(&mut self) -> Option<T> {
            |mut d: Slot<'_, T::Adjoint, Write>, mut y: Out<'_, T::Adjoint>| y.set(d.taken())
        }

        fn replace(&mut self, element: T) -> Option<T> {
            |d: Slot<'_, T::Adjoint, Write>, new: Slot<'_, T::Adjoint>, mut y: Out<'_, T::Adjoint>| {
                d.with(|d| y.set(replace(d, new.value())))
            }
        }
    }
}
