//! Maps, whose values vary and whose keys are constant.

use crate::adjoint::{Adjoint, Keyed, Varying};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::plain_outcome;
use crate::values::shape::Shape;
use alloc::collections::BTreeMap;
use core::convert::identity;
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    vec::Vec,
};

/// `$ordered` lists some entries in an order that depends only on the keys.
macro_rules! map {
    ($Map:ident<K: [$($key:tt)*] $(, $S:ident)?>, $ordered:ident, $empty:expr) => {
        impl<K: $($key)* + Clone + 'static, V: Varying $(, $S)?> Varying for $Map<K, V $(, $S)?> {
            type Adjoint = Keyed<$Map<K, V::Adjoint>>;
        }

        plain_outcome!([K: $($key)* + Clone + 'static, V: Varying $(, $S)?] $Map<K, V $(, $S)?>);

        impl<K: $($key)* + Clone + 'static, V: Parameter $(, $S: BuildHasher + Clone)?> Parameter
            for $Map<K, V $(, $S)?>
        {
            type Gradient = $Map<K, V::Gradient $(, $S)?>;

            fn zero_gradient(&self) -> Self::Gradient {
                let mut gradient: Self::Gradient = $empty(self);
                gradient.extend(self.iter().map(|(key, value)| (key.clone(), value.zero_gradient())));
                gradient
            }

            fn to_adjoint(&self) -> Self::Adjoint {
                Keyed(self.iter().map(|(key, value)| (key.clone(), value.to_adjoint())).collect())
            }

            fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
                shape.lengths.push(self.len());
                for (key, value) in $ordered(self.iter()) {
                    shape.keys.push(key);
                    value.add_shape(shape);
                }
            }
        }

        impl<K: $($key)* + Clone + 'static, V: Differentiable $(, $S: BuildHasher + Clone)?> Differentiable
            for $Map<K, V $(, $S)?>
        {
            fn assign(&mut self, mut adjoint: Self::Adjoint) {
                for (key, value) in self {
                    value.assign(adjoint.0.remove(key).unwrap_or_else(Adjoint::nothing));
                }
            }

            fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
                $ordered(self.iter()).for_each(|(_, value)| value.visit_scalars(visit));
            }

            fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
                $ordered(self.iter_mut()).for_each(|(_, value)| value.update_scalars(update));
            }
        }
    };
}

/// Two maps with the same keys iterate differently, so this sorts by a hash that has no random seed.
#[cfg(feature = "std")]
pub fn in_hash_order<K: Hash, V>(entries: impl Iterator<Item = (K, V)>) -> impl Iterator<Item = (K, V)> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut entries: Vec<_> = entries.map(|entry| (hasher.hash_one(&entry.0), entry)).collect();
    entries.sort_by_key(|(hash, _)| *hash);
    entries.into_iter().map(|(_, entry)| entry)
}

map!(BTreeMap<K: [Ord]>, identity, |_| BTreeMap::new());
#[cfg(feature = "std")]
map!(HashMap<K: [Hash + Eq], S>, in_hash_order, |map: &Self| HashMap::with_hasher(map.hasher().clone()));
