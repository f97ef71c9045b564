//! Keeps rustc from repeating an error. The compiler's `items/function/error_guards.rs` explains how.

pub trait ErrorGuard<T> {
    type Passed;

    fn pass(value: T) -> Self::Passed;
}

impl<T> ErrorGuard<T> for [(); 0] {
    type Passed = T;

    #[inline(always)]
    fn pass(value: T) -> T {
        value
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __error_guard {
    ($guard:ident: mut $name:ident) => {
        let mut $name = <$guard as $crate::__private::ErrorGuard<_>>::pass($name);
    };
    ($guard:ident $($name:ident)*) => {
        // One by one, since a tuple pattern would give its variables types of their own.
        $(let $name = <$guard as $crate::__private::ErrorGuard<_>>::pass($name);)*
    };
}

/// To learn the size of an `impl Trait`, rustc must check the body that returns it.
pub const fn zero_if_sound<R>(_: &impl FnOnce() -> R) -> usize {
    size_of::<R>() / usize::MAX
}

/// An argument for a call that never runs.
pub fn any<T>() -> T {
    unreachable!()
}
