//! The range of an argument that a nest of loops reads, kept for a pullback that may not be handed the argument again.

use crate::support::pool::Pooled;
use core::borrow::Borrow;

/// The least and the greatest value of an integer. They may lie outside `usize`, where a branch keeps an index from being used.
#[derive(Clone, Copy)]
pub struct Reach(i128, i128);

impl Reach {
    #[inline(always)]
    pub fn of(value: usize) -> Reach {
        Reach(value as i128, value as i128)
    }

    /// That of the index of a loop from `self` to `end`.
    #[inline(always)]
    pub fn over(self, end: Reach) -> Reach {
        Reach(self.0, end.1.saturating_sub(1))
    }

    #[inline(always)]
    pub fn sum(self, other: Reach) -> Reach {
        Reach(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    #[inline(always)]
    pub fn difference(self, other: Reach) -> Reach {
        Reach(self.0.saturating_sub(other.1), self.1.saturating_sub(other.0))
    }

    /// No factor of an index is negative.
    #[inline(always)]
    pub fn product(self, other: Reach) -> Reach {
        let times = |a: i128, b: i128| clamped(a, usize::MAX).saturating_mul(clamped(b, usize::MAX)) as i128;
        Reach(times(self.0, other.0), times(self.1, other.1))
    }

    #[inline(always)]
    pub fn lesser(self, other: Reach) -> Reach {
        Reach(self.0.min(other.0), self.1.min(other.1))
    }

    #[inline(always)]
    pub fn union(self, other: Reach) -> Reach {
        Reach(self.0.min(other.0), self.1.max(other.1))
    }
}

#[inline(always)]
fn clamped(value: i128, most: usize) -> usize {
    value.clamp(0, most as i128) as usize
}

pub struct KeptPart<T> {
    start: usize,
    /// Empty if the argument will be handed again.
    copy: Pooled<T>,
}

impl<T: Clone> KeptPart<T> {
    #[inline(always)]
    pub fn new(reread: bool, argument: &(impl Borrow<[T]> + ?Sized), reach: Reach) -> Self {
        if reread {
            return KeptPart { start: 0, copy: Pooled::new() };
        }
        let all = argument.borrow();
        let start = clamped(reach.0, all.len());
        let part = &all[start..clamped(reach.1.saturating_add(1), all.len()).max(start)];
        super::meter::meter_bytes(size_of_val(part));
        KeptPart { start: if part.is_empty() { 0 } else { start }, copy: Pooled::copied(part) }
    }

    #[inline(always)]
    pub fn start(&self) -> usize {
        self.start
    }

    /// The argument's elements from [`Self::start`] on.
    #[inline(always)]
    pub fn recall<'a>(&'a self, reread: Option<&'a (impl Borrow<[T]> + ?Sized)>) -> &'a [T] {
        match reread {
            Some(argument) if self.copy.is_empty() => argument.borrow(),
            _ => &self.copy,
        }
    }
}
