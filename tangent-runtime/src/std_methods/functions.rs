//! The functions that the spellings of maps' and slices' methods call.
//!
//! They stay out of `rt::rules`. Generated code imports all of that, which would hide a parameter of the same name.

use crate::sweeps::locate::resolve;
use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::RangeBounds;
#[cfg(feature = "std")]
use std::{collections::HashMap, hash::BuildHasher};

/// A copy that lasts as long as the process, since an adjoint may outlive the text that its map borrows.
#[cfg(feature = "std")]
pub fn interned(text: &str) -> &'static str {
    use core::cell::Cell;
    use std::sync::{Mutex, PoisonError};
    const RECENT_COUNT: usize = 61;
    // The same key tends to come from the same address, and then needs no lock.
    std::thread_local!(static RECENT: [Cell<&str>; RECENT_COUNT] = const { [const { Cell::new("") }; RECENT_COUNT] });
    static TEXTS: Mutex<alloc::collections::BTreeSet<&str>> = Mutex::new(alloc::collections::BTreeSet::new());
    RECENT.with(|recent| {
        let recent = &recent[text.as_ptr().addr() % RECENT_COUNT];
        if recent.get() != text {
            let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
            recent.set(texts.get(text).copied().unwrap_or_else(|| {
                let copy: &str = alloc::boxed::Box::leak(text.into());
                texts.insert(copy);
                copy
            }));
        }
        recent.get()
    })
}

#[cfg(not(feature = "std"))]
pub fn interned(text: &'static str) -> &'static str {
    text
}

/// A map from `&str`, and its type with keys that last.
pub trait TextKeyed {
    type Interned;

    fn with_interned_keys(self) -> Self::Interned;
}

#[cfg(feature = "std")]
impl<V, S: BuildHasher + Clone> TextKeyed for HashMap<&str, V, S> {
    type Interned = HashMap<&'static str, V, S>;

    fn with_interned_keys(self) -> Self::Interned {
        let mut map = HashMap::with_capacity_and_hasher(self.capacity(), self.hasher().clone());
        map.extend(self.into_iter().map(|(key, value)| (interned(key), value)));
        map
    }
}

#[cfg(feature = "std")]
impl<V> TextKeyed for BTreeMap<&str, V> {
    type Interned = BTreeMap<&'static str, V>;

    fn with_interned_keys(self) -> Self::Interned {
        self.into_iter().map(|(key, value)| (interned(key), value)).collect()
    }
}

#[cfg(not(feature = "std"))]
impl<V> TextKeyed for BTreeMap<&'static str, V> {
    type Interned = Self;

    fn with_interned_keys(self) -> Self {
        self
    }
}

pub fn with_interned_keys<M: TextKeyed>(map: M) -> M::Interned {
    map.with_interned_keys()
}

/// Where each of some adjacent subslices starts and ends, with `gap` elements between two.
pub fn runs<'a, T: 'a>(parts: impl Iterator<Item = &'a [T]>, gap: usize) -> Vec<(usize, usize)> {
    let ends = |next: &mut usize, part: &[T]| {
        let start = core::mem::replace(next, *next + part.len() + gap);
        Some((start, start + part.len()))
    };
    parts.scan(0, ends).collect()
}

/// The ends of a range of any form. It panics as slicing does.
#[track_caller]
pub fn ends_within(range: impl RangeBounds<usize>, len: usize) -> (usize, usize) {
    let range = resolve(&range, len);
    (range.start, range.start + crate::support::ranges::units(len)[range].len())
}
