//! Reads all that can be seen of a value, to learn later whether another is the same.
//!
//! It asks nothing of the user's types: `inspect!` takes the best that a type offers. Unlike `Parameter`, no
//! impl here bounds a lifetime, since method lookup would pick that impl and then fail on the bound.

use crate::adjoint::probe::Probe;
use crate::adjoint::tuple::for_tuples;
use crate::values::differentiable::Differentiable;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::hash::{Hash, Hasher};

/// It takes what is discrete as a `Hasher`.
pub trait Inspector: Hasher {
    fn float(&mut self, value: f64, epsilon: f64);

    /// Some of the value may be hidden.
    fn miss(&mut self) {}
}

pub trait Inspect {
    fn inspect_with(&self, inspector: &mut impl Inspector);
}

/// A hash of every bit that it is shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Fingerprint {
    sum: u64,
    position: u64,
    is_partial: bool,
}

impl Fingerprint {
    /// Whether any change to the value would show.
    #[inline]
    pub fn is_complete(&self) -> bool {
        !self.is_partial
    }
}

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    /// No product waits for the one before, so a long slice costs about a cycle for each word.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.position = self.position.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let product = u128::from(word ^ 0xbf58_476d_1ce4_e5b9) * u128::from(self.position);
        self.sum = self.sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.sum
    }
}

impl Inspector for Fingerprint {
    #[inline]
    fn float(&mut self, value: f64, _: f64) {
        self.write_u64(value.to_bits());
    }

    fn miss(&mut self) {
        self.is_partial = true;
    }
}

macro_rules! inspect {
    ($([$($generics:tt)*] $type:ty),* => |$this:ident, $inspector:ident| $body:expr) => {$(
        impl<$($generics)*> Inspect for $type {
            #[inline]
            fn inspect_with(&self, $inspector: &mut impl Inspector) {
                let $this = self;
                $body
            }
        }
    )*};
}

inspect!([] f64 => |value, inspector| inspector.float(*value, f64::EPSILON));
inspect!([] f32 => |value, inspector| inspector.float((*value).into(), f32::EPSILON.into()));
inspect! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] bool, [] char, [] (), [] str, [] String, [T: ?Sized] core::marker::PhantomData<T>
    => |value, inspector| value.hash(inspector)
}
inspect! {
    [T: Inspect + ?Sized] &T, [T: Inspect + ?Sized] Box<T>, [T: Inspect + ?Sized] Rc<T>
    => |pointer, inspector| T::inspect_with(pointer, inspector)
}
#[cfg(target_has_atomic = "ptr")]
inspect!([T: Inspect + ?Sized] alloc::sync::Arc<T> => |pointer, inspector| T::inspect_with(pointer, inspector));
inspect! {
    [T: Inspect] [T], [T: Inspect, const N: usize] [T; N], [T: Inspect] Vec<T>, [T: Inspect] VecDeque<T>,
    [T: Inspect] Option<T>
    => |items, inspector| inspect_each(items.iter(), inspector)
}
inspect!([K: Inspect, V: Inspect] BTreeMap<K, V> => |map, inspector| inspect_each(map.iter(), inspector));
#[cfg(feature = "std")]
inspect!([K: Hash, V: Inspect, S] std::collections::HashMap<K, V, S> => |map, inspector| {
    inspector.write_usize(map.len());
    for (key, value) in crate::values::types::in_hash_order(map.iter()) {
        key.hash(inspector);
        value.inspect_with(inspector);
    }
});

#[inline]
fn inspect_each(items: impl ExactSizeIterator<Item: Inspect>, inspector: &mut impl Inspector) {
    inspector.write_usize(items.len());
    items.for_each(|item| item.inspect_with(inspector));
}

macro_rules! tuple {
    ($($T:ident $index:tt $_Part:ident $_accessor:ident,)*) => {
        inspect!([$($T: Inspect),*] ($($T,)*) => |parts, inspector| { $(parts.$index.inspect_with(inspector);)* });
    };
}
for_tuples!(tuple);

// Method lookup tries these four in order.

pub trait InspectWhole<T: Inspect + ?Sized> {
    #[inline]
    fn show_to(&self, inspector: &mut impl Inspector, value: &T) {
        value.inspect_with(inspector);
    }
}

impl<T: Inspect + ?Sized> InspectWhole<T> for &&&Probe<T> {}

/// It may bound a lifetime, so only checkpoints bring it into scope: their variables hold no borrows.
pub trait InspectScalars<T: ?Sized> {
    fn show_to(&self, inspector: &mut impl Inspector, value: &T);
}

impl<T: Differentiable> InspectScalars<T> for &&Probe<T> {
    fn show_to(&self, inspector: &mut impl Inspector, value: &T) {
        inspector.miss();
        value.visit_scalars(&mut |scalar| inspector.float(scalar, f64::EPSILON));
    }
}

impl<T: Differentiable> InspectScalars<[T]> for &&Probe<[T]> {
    fn show_to(&self, inspector: &mut impl Inspector, values: &[T]) {
        values.iter().for_each(|value| {
            InspectScalars::show_to(&&&crate::adjoint::probe::probe(value), inspector, value)
        });
    }
}

pub trait InspectHash<T: Hash + ?Sized> {
    fn show_to(&self, inspector: &mut impl Inspector, value: &T) {
        // A hash may leave fields out.
        inspector.miss();
        value.hash(inspector);
    }
}

impl<T: Hash + ?Sized> InspectHash<T> for &Probe<T> {}

pub trait InspectNothing<T: ?Sized> {
    fn show_to(&self, inspector: &mut impl Inspector, _: &T) {
        inspector.miss();
    }
}

impl<T: ?Sized> InspectNothing<T> for Probe<T> {}

/// Shows some borrowed values of any types to an [`Inspector`].
#[doc(hidden)]
#[macro_export]
macro_rules! __inspect {
    ($inspector:expr $(, $borrow:expr)*) => {{
        #[allow(unused_imports)]
        use $crate::__private::{InspectHash as _, InspectNothing as _, InspectWhole as _};
        $((&&&&$crate::__private::probe($borrow)).show_to($inspector, $borrow);)*
    }};
}

/// The [`Fingerprint`] of a borrowed value.
#[doc(hidden)]
#[macro_export]
macro_rules! __fingerprint {
    ($borrow:expr) => {{
        let mut fingerprint = <$crate::__private::Fingerprint as ::core::default::Default>::default();
        $crate::__private::inspect!(&mut fingerprint, $borrow);
        fingerprint
    }};
}
