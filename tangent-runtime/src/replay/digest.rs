//! What can be seen of a loop's state, which tells whether a replay arrived where the first run did.
//!
//! `==` would ask more of the types, and fail on a NaN or on the last bits of a sum.

use crate::support::rounding::{Size, distance, magnitude, noise, tolerance};
use crate::values::inspect::{Fingerprint, Inspector};
use alloc::vec::Vec;
use core::hash::Hasher;

#[derive(Clone, Default)]
pub struct Digest {
    floats: Vec<f64>,
    discrete: Fingerprint,
    discrete_bytes: usize,
    pub(super) size: Size,
}

impl Digest {
    pub(super) fn like(other: Option<&Digest>) -> Digest {
        Digest {
            floats: Vec::with_capacity(other.map_or(0, |other| other.floats.len())),
            ..Digest::default()
        }
    }

    /// How much it has taken in.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.floats[..]) + self.discrete_bytes
    }
}

impl Hasher for Digest {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.discrete.write(bytes);
        self.discrete_bytes += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.discrete.finish()
    }
}

impl Inspector for Digest {
    #[inline]
    fn float(&mut self, value: f64, epsilon: f64) {
        self.floats.push(value);
        self.size.include(value, epsilon);
    }
}

/// Compares a state with a digest as it is shown, which spares a copy.
pub struct Comparison<'a> {
    goal: Option<&'a Digest>,
    floats: core::slice::Iter<'a, f64>,
    discrete: Fingerprint,
    relative: f64,
    floor: f64,
    is_close: bool,
}

impl<'a> Comparison<'a> {
    /// The loop computes with floats of this `size`.
    pub(super) fn new(goal: Option<&'a Digest>, size: Size) -> Self {
        Comparison {
            goal,
            floats: goal.map(|goal| goal.floats.iter()).unwrap_or_default(),
            discrete: Fingerprint::default(),
            relative: tolerance(size.epsilon),
            floor: noise(size.epsilon) * size.largest,
            is_close: true,
        }
    }

    /// Whether they are equal to rounding.
    pub fn matches(self) -> bool {
        self.is_close
            && self.floats.len() == 0
            && self.goal.is_some_and(|goal| goal.discrete == self.discrete)
    }
}

impl Hasher for Comparison<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.discrete.write(bytes);
    }

    fn finish(&self) -> u64 {
        self.discrete.finish()
    }
}

impl Inspector for Comparison<'_> {
    #[inline]
    fn float(&mut self, value: f64, _: f64) {
        let is_close = |&first| {
            first == value || distance(first, value) <= self.relative * magnitude(first) + self.floor
        };
        self.is_close &= self.floats.next().is_some_and(is_close);
    }
}

/// A [`Digest`] or a [`Comparison`], once it has been shown some borrowed values.
#[doc(hidden)]
#[macro_export]
macro_rules! __digest {
    ($start:expr $(, $borrow:expr)*) => {{
        use $crate::__private::InspectScalars as _;
        let mut inspector = $start;
        $crate::__private::inspect!(&mut inspector $(, $borrow)*);
        inspector
    }};
}
