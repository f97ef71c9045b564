//! Indexing a value whose type the macro cannot see.
//!
//! The forward sweep turns the index into an owned key with [`Locate`], and the backward sweep [`follow`]s the
//! key into the adjoint. The value itself is indexed as the user wrote it, and that is what checks the bounds.

use crate::adjoint::{Adjoint, Carrier, ErrorAdjoint, Inert, Keyed, Queue, Seq};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::borrow::Borrow;
use core::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
#[cfg(feature = "std")]
use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash},
};

/// Tells which scalar an index means, so that `value[index]` has a derivative.
#[diagnostic::on_unimplemented(
    message = "indexing `{Self}` by `{I}` has no derivative",
    note = "put `#[grad]` on the `impl Index` block",
    note = "if you mean to drop the derivative, wrap the expression in `tangent::constant(..)`"
)]
pub trait Locate<I> {
    /// Of the text of `index`, for callers that inline it.
    const FINGERPRINT: u64 = 0;

    /// `usize`, for a position among the scalars.
    type Key: Clone + 'static;

    /// It need not check the bounds, since the value is indexed too.
    fn locate(&self, index: &I) -> Self::Key;
}

/// An index into a sequence: one position, or a range of any form.
pub trait Position {
    type Key: Clone + 'static;

    fn within(&self, len: usize) -> Self::Key;
}

impl Position for usize {
    type Key = usize;

    #[inline(always)]
    fn within(&self, _: usize) -> usize {
        *self
    }
}

#[inline(always)]
pub(crate) fn resolve(range: &impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    start..end
}

macro_rules! ranges {
    ($($Range:ty),*) => {$(
        impl Position for $Range {
            type Key = Range<usize>;

            #[inline(always)]
            fn within(&self, len: usize) -> Range<usize> {
                resolve(self, len)
            }
        }
    )*};
}
ranges!(Range<usize>, RangeInclusive<usize>, RangeFrom<usize>, RangeTo<usize>, RangeToInclusive<usize>);
ranges!(RangeFull, (Bound<usize>, Bound<usize>));

macro_rules! locate {
    ($([$($generics:tt)*] $Type:ty, $Index:ty => $Key:ty, |$this:tt, $index:tt| $key:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Locate<$Index> for $Type {
            type Key = $Key;

            #[inline(always)]
            #[track_caller]
            fn locate(&self, $index: &$Index) -> $Key {
                let $this = self;
                $key
            }
        }
    )*};
}

locate! {
    [T, I: Position] [T], I => I::Key, |this, index| index.within(this.len());
    [T, I: Position, const N: usize] [T; N], I => I::Key, |_, index| index.within(N);
    [T, I: Position] Vec<T>, I => I::Key, |this, index| index.within(this.len());
    [T] VecDeque<T>, usize => usize, |_, index| *index;
    [I] str, I => Inert, |_, _| Inert;
    [I] String, I => Inert, |_, _| Inert;
    [I, T: Locate<I> + ?Sized] &T, I => T::Key, |this, index| T::locate(this, index);
    [I, T: Locate<I> + ?Sized] &mut T, I => T::Key, |this, index| T::locate(this, index);
    [I, T: Locate<I> + ?Sized] Box<T>, I => T::Key, |this, index| T::locate(this, index);
    [I, T: Locate<I> + ?Sized] Rc<T>, I => T::Key, |this, index| T::locate(this, index);
    [K: Ord + Clone + Borrow<Q> + 'static, V, Q: Ord + ?Sized] BTreeMap<K, V>, &Q => K,
        |this, index| this.get_key_value(*index).expect("no entry found for key").0.clone();
}

#[cfg(target_has_atomic = "ptr")]
locate! {
    [I, T: Locate<I> + ?Sized] alloc::sync::Arc<T>, I => T::Key, |this, index| T::locate(this, index);
}

#[cfg(feature = "std")]
locate! {
    [K: Hash + Eq + Clone + Borrow<Q> + 'static, V, S: BuildHasher,
     Q: Hash + Eq + ?Sized] HashMap<K, V, S>, &Q => K,
        |this, index| this.get_key_value(*index).expect("no entry found for key").0.clone();
}

/// The key of a user's `Index` impl: a function into the adjoint, and the integers that it needs.
pub struct Lens<A, Out: ?Sized> {
    pub at: [usize; 6],
    pub follow: for<'a> fn(&'a mut A, [usize; 6]) -> &'a mut Out,
}

impl<A, Out: ?Sized> Clone for Lens<A, Out> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, Out: ?Sized> Copy for Lens<A, Out> {}

/// A key that leads to a part of the adjoint `A`.
#[diagnostic::on_unimplemented(message = "derivatives cannot follow this index")]
pub trait Follow<A: ?Sized> {
    type Out: ?Sized;

    fn follow(self, adjoint: &mut A) -> &mut Self::Out;
}

macro_rules! follow {
    ($([$($generics:tt)*] $Key:ty, $Adjoint:ty => $Out:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Follow<$Adjoint> for $Key {
            type Out = $Out;

            #[inline(always)]
            fn follow(self, adjoint: &mut $Adjoint) -> &mut $Out {
                &mut adjoint[self]
            }
        }
    )*};
}

follow! {
    [A] usize, [A] => A;
    [A, const N: usize] usize, [A; N] => A;
    [A: Adjoint] usize, Seq<A> => A;
    [A: Adjoint] usize, Queue<A> => A;
    [A] Range<usize>, [A] => [A];
    [A, const N: usize] Range<usize>, [A; N] => [A];
    [A: Adjoint] Range<usize>, Seq<A> => [A];
    [K: Ord + Clone + 'static, A: Adjoint] K, Keyed<BTreeMap<K, A>> => A;
    [K] K, Inert => Inert;
    [K] K, ErrorAdjoint => ErrorAdjoint;
}

#[cfg(feature = "std")]
follow! {
    [K: Hash + Eq + Clone + 'static, A: Adjoint] K, Keyed<HashMap<K, A>> => A;
}

#[diagnostic::do_not_recommend]
impl<A: Carrier, Out: ?Sized> Follow<A> for Lens<A, Out> {
    type Out = Out;

    #[inline(always)]
    fn follow(self, adjoint: &mut A) -> &mut Out {
        (self.follow)(adjoint, self.at)
    }
}

#[inline(always)]
pub fn follow<A: ?Sized, Key: Follow<A>>(adjoint: &mut A, key: Key) -> &mut Key::Out {
    key.follow(adjoint)
}

/// The key of a `usize` index, split so that the backward sweep, which knows the index, records only the rest.
pub trait Routed {
    type Route: Copy + 'static;

    fn route(self) -> Self::Route;
}

/// The route into a sequence of std's: the key is the index.
#[derive(Clone, Copy)]
pub struct Direct;

impl Direct {
    #[inline(always)]
    pub fn key(self, index: usize) -> usize {
        index
    }
}

impl Routed for usize {
    type Route = Direct;

    #[inline(always)]
    fn route(self) -> Direct {
        Direct
    }
}

macro_rules! own_route {
    ([$($generics:tt)*] $Key:ty) => {
        impl<$($generics)*> $Key {
            #[inline(always)]
            pub fn key(self, _: usize) -> Self {
                self
            }
        }

        impl<$($generics)*> Routed for $Key {
            type Route = Self;

            #[inline(always)]
            fn route(self) -> Self {
                self
            }
        }
    };
}
own_route!([] Inert);
own_route!([A: 'static, Out: ?Sized + 'static] Lens<A, Out>);

#[inline(always)]
pub fn route<Key: Routed>(key: Key) -> Key::Route {
    key.route()
}
