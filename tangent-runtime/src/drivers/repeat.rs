//! Gives each run of a function the arguments that the first one had.
//!
//! A bound refuses an argument that is not `Clone`, unless its type is generic. So the code must compile either way:
//! method lookup picks [`CanRepeat`] or [`CannotRepeat`], and the second fails to compile only where it is called.

use crate::adjoint::probe::Probe;
use alloc::boxed::Box;

/// What an argument that is consumed or written must be.
pub trait Restore {
    fn copied(&self) -> Box<Self>;
    fn restore_from(&mut self, saved: &Self);
}

impl<T: Clone> Restore for T {
    #[inline]
    fn copied(&self) -> Box<T> {
        Box::new(self.clone())
    }

    #[inline]
    fn restore_from(&mut self, saved: &T) {
        self.clone_from(saved);
    }
}

impl<T: Clone> Restore for [T] {
    #[inline]
    fn copied(&self) -> Box<[T]> {
        self.into()
    }

    #[inline]
    fn restore_from(&mut self, saved: &[T]) {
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
    fn save(&self, argument: &T) -> Box<T> {
        argument.copied()
    }

    #[inline]
    fn restore(&self, argument: &mut T, saved: &T) {
        argument.restore_from(saved);
    }
}

impl<T: Restore + ?Sized> CanRepeat<T> for &Probe<T> {}

pub trait CannotRepeat<T: ?Sized> {
    fn save(&self, _: &T) -> Box<T> {
        const {
            assert!(
                size_of::<&T>() == 0,
                "this entry point runs the function more than once, so each argument that the function consumes \
                 or writes must be `Clone`"
            );
        }
        unreachable!()
    }

    fn restore(&self, _: &mut T, _: &T) {}
}

impl<T: ?Sized> CannotRepeat<T> for Probe<T> {}
