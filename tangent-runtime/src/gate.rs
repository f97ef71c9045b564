//! Gates, which keep rustc from repeating an error. The compiler's `expand/gate.rs` explains them.

pub trait Gate<T> {
    type Passed;

    fn pass(value: T) -> Self::Passed;
}

impl<T> Gate<T> for [(); 0] {
    type Passed = T;

    #[inline(always)]
    fn pass(value: T) -> T {
        value
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __gate {
    ($gate:ident: mut $name:ident) => {
        let mut $name = <$gate as $crate::__private::Gate<_>>::pass($name);
    };
    ($gate:ident $($name:ident)*) => {
        // One by one, since a tuple pattern would give its variables types of their own.
        $(let $name = <$gate as $crate::__private::Gate<_>>::pass($name);)*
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

/// The body of a function that was only checked. The compiler's `expand/purpose.rs` says when.
pub fn unwritten() -> ! {
    panic!(
        "tangent: this crate was checked, not built; set `TANGENT_FULL_CHECK=1` to run the result of a check"
    )
}
