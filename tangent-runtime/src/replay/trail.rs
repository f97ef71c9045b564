//! Sums of the constants that a loop's body gets from code that the macro cannot see into.
//!
//! A replay may reach the same state with other constants, and so other derivatives: `y += sigma * draw()` at
//! `sigma = 0`. Sums take no room for each step, and do not mind that a replay takes the segments backward.

use crate::support::rounding::{Size, distance, noise, tolerance, weight};
use crate::values::inspect::{Fingerprint, Inspector};
use alloc::vec::Vec;
use core::hash::Hasher;

/// What has passed one place in the body. The order within a step does not count, since a `HashMap` may change it.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    step: usize,
    weighted: f64,
    absolute: f64,
    count: usize,
    epsilon: f64,
    discrete: u64,
}

impl Hasher for Tally {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let mut word = Fingerprint::default();
        word.write(bytes);
        self.discrete =
            self.discrete.wrapping_add(word.finish().wrapping_mul(weight(self.step).to_bits() >> 28 | 1));
    }

    fn finish(&self) -> u64 {
        self.discrete
    }
}

impl Inspector for Tally {
    #[inline]
    fn float(&mut self, value: f64, epsilon: f64) {
        if !value.is_finite() {
            return value.partial_cmp(&0.0).into_iter().for_each(|sign| self.write_i8(sign as i8));
        }
        self.weighted += weight(self.step) * value;
        self.absolute += value.abs();
        (self.count, self.epsilon) = (self.count + 1, epsilon);
    }
}

/// A tally for each place, over some steps.
#[derive(Default)]
pub struct Trail(Vec<Tally>);

impl Trail {
    #[inline]
    pub(super) fn tally(&mut self, place: usize, step: usize) -> &mut Tally {
        if place >= self.0.len() {
            self.0.resize(place + 1, Tally::default());
        }
        self.0[place].step = step;
        &mut self.0[place]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, other: Trail) {
        for (place, theirs) in other.0.into_iter().enumerate() {
            let ours = self.tally(place, 0);
            ours.weighted += theirs.weighted;
            ours.absolute += theirs.absolute;
            ours.count += theirs.count;
            ours.epsilon = ours.epsilon.max(theirs.epsilon);
            ours.discrete = ours.discrete.wrapping_add(theirs.discrete);
        }
    }

    pub(super) fn measure(&self, size: &mut Size) {
        self.0.iter().for_each(|tally| size.include(tally.absolute / tally.count as f64, tally.epsilon));
    }

    /// Whether they are equal to rounding, where the loop computes with floats of this `size`.
    pub(super) fn matches(&self, other: &Trail, size: Size) -> bool {
        // A large state must not hide constants of an ordinary size.
        let (relative, floor) = (tolerance(size.epsilon), noise(size.epsilon) * size.largest.min(1.0));
        let is_close = |(a, b): (&Tally, &Tally)| {
            let apart = distance(a.weighted, b.weighted).max(distance(a.absolute, b.absolute));
            (a.count, a.discrete) == (b.count, b.discrete)
                && apart <= relative * a.absolute + floor * a.count as f64
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(is_close)
    }
}
