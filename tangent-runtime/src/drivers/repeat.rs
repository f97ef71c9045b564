//! Gives each run of a function the arguments that the first one had.
//!
//! A bound refuses an argument that is not `Clone`, unless its type is generic. So the code must compile either way:
//! method lookup picks [`CanRepeat`] or [`CannotRepeat`], and the second fails to compile only where it is called.

use crate::adjoint::probe::Probe;
use crate::support::pool::Pooled;

/// What an argument that is consumed or written must be.
pub trait Restore {
    type Saved;

    fn saved(&self) -> Self::Saved;
    fn restore_from(&mut self, saved: &Self::Saved);
}

impl<T: Clone> Restore for T {
    type Saved = T;

    #[inline]
    fn saved(&self) -> T {
        self.clone()
    }

    #[inline]
    fn restore_from(&mut self, saved: &T) {
        self.clone_from(saved);
    }
}

impl<T: Clone> Restore for [T] {
    type Saved = Pooled<T>;

    #[inline]
    fn saved(&self) -> Pooled<T> {
        Pooled::copied(self)
    }

    #[inline]
    fn restore_from(&mut self, saved: &Pooled<T>) {
        self.clone_from_slice(saved);
    }
}

impl<T: Restore + ?Sized> Probe<T> {
    pub const IS_REPEATABLE: bool = true;
}

/// Answers for the types that lack the inherent constant.
pub trait NotRepeatable {
    const IS_REPEATABLE: bool = false;
}

impl<T: ?Sized> NotRepeatable for Probe<T> {}

pub trait CanRepeat<T: Restore + ?Sized> {
    #[inline]
    fn save(&self, argument: &T) -> T::Saved {
        argument.saved()
    }

    #[inline]
    fn restore(&self, argument: &mut T, saved: &T::Saved) {
        argument.restore_from(saved);
    }
}

impl<T: Restore + ?Sized> CanRepeat<T> for &Probe<T> {}

pub trait CannotRepeat<T: ?Sized> {
    fn save<Saved>(&self, _: &T) -> Saved {
        const {
            assert!(
                size_of::<&T>() == 0,
                "this entry point runs the function more than once, so each argument that the function consumes \
                 or writes must be `Clone`"
            );
        }
        unreachable!()
    }

    fn restore(&self, _: &mut T, _: &()) {}
}

impl<T: ?Sized> CannotRepeat<T> for Probe<T> {}
