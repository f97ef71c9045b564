//! The adjoints of maps.

use super::{Accumulate, Adjoint, Carrier, Concrete, Inert};
use crate::support::rounding::Size;
use core::ops::{Index, IndexMut};

/// The adjoint of a map. Missing entries are zero, and writing one inserts it.
///
/// Entries that the *value* lacks are zero too: whatever inserts into a value takes their adjoints.
#[derive(Clone, Debug)]
pub struct Keyed<M>(pub M);

/// A map in which a [`Keyed`] can store its entries.
pub trait Table: Clone + Default + IntoIterator<Item = (Self::Key, Self::Entry)> + 'static {
    type Key: 'static;
    type Entry: Adjoint;

    fn find(&self, key: &Self::Key) -> Option<&Self::Entry>;
    fn find_or_insert(&mut self, key: Self::Key) -> &mut Self::Entry;
    fn entries(&self) -> impl Iterator<Item = &Self::Entry>;
    fn entries_mut(&mut self) -> impl Iterator<Item = &mut Self::Entry>;
}

macro_rules! table {
    ($map:ty, $($bounds:tt)*) => {
        impl<K: $($bounds)* + Clone + 'static, A: Adjoint> Table for $map {
            type Key = K;
            type Entry = A;

            #[inline]
            fn find(&self, key: &K) -> Option<&A> {
                self.get(key)
            }

            #[inline]
            fn find_or_insert(&mut self, key: K) -> &mut A {
                self.entry(key).or_insert_with(A::nothing)
            }

            #[inline]
            fn entries(&self) -> impl Iterator<Item = &A> {
                self.values()
            }

            #[inline]
            fn entries_mut(&mut self) -> impl Iterator<Item = &mut A> {
                self.values_mut()
            }
        }
    };
}
table!(alloc::collections::BTreeMap<K, A>, Ord);
#[cfg(feature = "std")]
table!(std::collections::HashMap<K, A>, core::hash::Hash + Eq);

impl<M: Table> Adjoint for Keyed<M> {
    #[inline]
    fn nothing() -> Self {
        Keyed(M::default())
    }

    fn merge(&mut self, mut other: Self) {
        if self.0.entries().next().is_none() {
            core::mem::swap(self, &mut other);
        }
        for (key, entry) in other.0 {
            self[key].merge(entry);
        }
    }

    fn scale(&mut self, factor: f64) {
        self.0.entries_mut().for_each(|entry| entry.scale(factor));
    }

    fn all_finite(&self) -> bool {
        self.0.entries().all(Adjoint::all_finite)
    }

    fn measure(&self, size: &mut Size) {
        self.0.entries().for_each(|entry| entry.measure(size));
    }
}

impl<M> Carrier for Keyed<M> {}
impl<M: Table> Concrete for Keyed<M> {}

// `IndexMut` demands `Index`. Generated code reaches a `Keyed` mutably, also to read it.
impl<M: Table> Index<M::Key> for Keyed<M> {
    type Output = M::Entry;

    #[inline]
    fn index(&self, key: M::Key) -> &M::Entry {
        self.0.find(&key).expect("no entry found for key")
    }
}

impl<M: Table> IndexMut<M::Key> for Keyed<M> {
    #[inline]
    fn index_mut(&mut self, key: M::Key) -> &mut M::Entry {
        self.0.find_or_insert(key)
    }
}

#[diagnostic::do_not_recommend]
impl<M: Table<Entry = Inert>> Accumulate<Inert> for Keyed<M> {
    #[inline(always)]
    fn accumulate(&mut self, _: Inert) {}
}
