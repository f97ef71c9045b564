//! A fingerprint of a loop's state, which tells whether a replay arrived where the first run did.
//!
//! It takes in the floats of what is `Differentiable`, and all of what is `Hash`. `==` would ask more of the
//! types, and fail on a NaN.

use crate::differentiable::Differentiable;
use crate::probe::Probe;
use core::hash::{Hash, Hasher};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest {
    hash: u64,
    /// How much it has taken in.
    pub(super) bytes: usize,
}

impl Digest {
    #[inline]
    fn mix(&mut self, word: u64, bytes: usize) {
        // The shift brings a sign bit down, where a second one cannot cancel it.
        let product = (self.hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.hash, self.bytes) = (product ^ (product >> 32), self.bytes + bytes);
    }

    fn floats(&mut self, value: &impl Differentiable) {
        // The sign and payload of a computed NaN may differ between two copies of the same code.
        value.visit_scalars(&mut |x| {
            self.mix(if x.is_nan() { u64::MAX } else { x.to_bits() }, size_of::<f64>())
        });
    }
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.mix(byte.into(), 1));
    }

    fn finish(&self) -> u64 {
        self.hash
    }
}

pub trait DigestFloats<T: ?Sized> {
    fn digest_floats(&self, _: &T, _: &mut Digest) {}
}

impl<T: ?Sized> DigestFloats<T> for Probe<T> {}

impl<T: Differentiable> DigestFloats<T> for &Probe<T> {
    fn digest_floats(&self, value: &T, digest: &mut Digest) {
        digest.floats(value);
    }
}

impl<T: Differentiable> DigestFloats<[T]> for &Probe<[T]> {
    fn digest_floats(&self, values: &[T], digest: &mut Digest) {
        values.iter().for_each(|value| digest.floats(value));
    }
}

pub trait DigestHash<T: ?Sized> {
    fn digest_hash(&self, _: &T, _: &mut Digest) {}
}

impl<T: ?Sized> DigestHash<T> for Probe<T> {}

impl<T: Hash + ?Sized> DigestHash<T> for &Probe<T> {
    fn digest_hash(&self, value: &T, digest: &mut Digest) {
        value.hash(digest);
    }
}

/// The [`Digest`] of some borrowed values.
#[doc(hidden)]
#[macro_export]
macro_rules! __digest {
    ($($borrow:expr),*) => {{
        use $crate::__private::replay::{Digest, DigestFloats as _, DigestHash as _};
        let mut digest = <Digest as ::core::default::Default>::default();
        $(
            (&&$crate::__private::probe($borrow)).digest_floats($borrow, &mut digest);
            (&&$crate::__private::probe($borrow)).digest_hash($borrow, &mut digest);
        )*
        digest
    }};
}
