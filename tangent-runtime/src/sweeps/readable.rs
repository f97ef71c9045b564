//! The short forms in which `SOURCE` is written. Only a copy of that text calls them.

use crate::adjoint::{Adjoint, Varying};
use crate::sweeps::slot::Slot;

pub fn zero<A: Adjoint>() -> A {
    A::nothing()
}

pub fn zero_of<T: Varying>() -> T::Adjoint {
    Adjoint::nothing()
}

/// The zero of a place's adjoint.
#[doc(hidden)]
#[macro_export]
macro_rules! __zero {
    ($place:expr $(,)?) => {{
        let witness = $crate::__private::witness();
        $crate::__private::witness!(witness, $place);
        witness.zero()
    }};
}

/// `value?`, in a derivative that returns these adjoints after the function's result.
#[doc(hidden)]
#[macro_export]
macro_rules! __attempt {
    ($value:expr, $($adjoint:expr),* $(,)?) => {
        match $crate::__private::branch($value) {
            $crate::__private::Continue(value) => value,
            $crate::__private::Break(failure) => {
                return ($crate::__private::from_residual(failure), $($adjoint),*);
            }
        }
    };
}

/// Declares empty stacks.
#[doc(hidden)]
#[macro_export]
macro_rules! __stacks {
    ($($name:ident),* $(,)?) => {
        $(let mut $name = $crate::__private::Stack::empty();)*
    };
}

/// Declares witnesses.
#[doc(hidden)]
#[macro_export]
macro_rules! __witnesses {
    ($($name:ident),* $(,)?) => {
        $(let $name = $crate::__private::witness();)*
    };
}

/// Where a function's pullback takes an argument again.
type Again = Option<()>;

/// Gives the pullback of an operator the parameters of a function's.
pub fn unary<V, A: ?Sized, X, Seed>(
    (value, pullback): (V, impl FnOnce(Slot<'_, A, X>, Seed)),
) -> (V, impl FnOnce(Again, Slot<'_, A, X>, Seed)) {
    (value, move |_, operand: Slot<'_, A, X>, seed| pullback(operand, seed))
}

/// The same for two operands.
#[allow(clippy::type_complexity)]
pub fn binary<V, A: ?Sized, X, B: ?Sized, Seed>(
    (value, pullback): (V, impl super::pullbacks::BinaryPullback<A, X, B, Seed>),
) -> (V, impl FnOnce(Again, Again, Slot<'_, A, X>, Slot<'_, B>, Seed)) {
    (value, move |_, _, left: Slot<'_, A, X>, right: Slot<'_, B>, seed| pullback.pull(left, right, seed))
}
