//! The methods that the spellings of maps' methods call. See `spellings.txt` in the compiler.

use crate::adjoint::{Keyed, Table};
use crate::sweeps::locate::Follow;
use alloc::collections::BTreeMap;
use core::borrow::Borrow;
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash},
};

const ABSENT: &str = "no entry found for key";

/// The key of an entry that may not exist. It is followed only if it does.
#[derive(Clone)]
pub struct OptionalKey<K>(Option<K>);

impl<M: Table> Follow<Keyed<M>> for OptionalKey<M::Key> {
    type Out = M::Entry;

    #[inline]
    fn follow(self, adjoint: &mut Keyed<M>) -> &mut M::Entry {
        &mut adjoint[self.0.expect(ABSENT)]
    }
}

/// Getters, whose lenses lead to the same entry of the adjoint.
pub trait Entries<K, V, Q: ?Sized> {
    fn optional_value_mut(&mut self, key: &Q) -> Option<&mut V>;
    fn optional_value_mut_lens(&self, key: &Q) -> OptionalKey<K>;

    #[inline]
    fn present_value_mut(&mut self, key: &Q) -> &mut V {
        self.optional_value_mut(key).expect(ABSENT)
    }

    #[inline]
    fn present_value_mut_lens(&self, key: &Q) -> OptionalKey<K> {
        self.optional_value_mut_lens(key)
    }
}

macro_rules! entries {
    ($Map:ident<K: [$($key:tt)*] $(, $S:ident)?>) => {
        impl<K: $($key)* + Clone + Borrow<Q>, V, Q: $($key)* + ?Sized $(, $S: BuildHasher)?> Entries<K, V, Q>
            for $Map<K, V $(, $S)?>
        {
            #[inline]
            fn optional_value_mut(&mut self, key: &Q) -> Option<&mut V> {
                self.get_mut(key)
            }

            #[inline]
            fn optional_value_mut_lens(&self, key: &Q) -> OptionalKey<K> {
                OptionalKey(self.get_key_value(key).map(|(key, _)| key.clone()))
            }
        }
    };
}
entries!(BTreeMap<K: [Ord]>);
#[cfg(feature = "std")]
entries!(HashMap<K: [Hash + Eq], S>);
