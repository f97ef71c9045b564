//! Closures behind `dyn`, and function pointers. The adjoint of one is that of its captures, whose type only the closure knows.
//!
//! A parameter that is a reference makes another type of closure, so each way to borrow needs its own impl.
#![allow(coherence_leak_check)]

use crate::adjoint::{Erased, Varying};

macro_rules! varying {
    ([$($A:tt)*] $($input:ty),*) => {
        varying!(@[$($A)*] fn($($input),*) -> R);
        varying!(@[$($A)*] dyn Fn($($input),*) -> R + '_);
        varying!(@[$($A)*] dyn Fn($($input),*) -> R + Send + '_);
        varying!(@[$($A)*] dyn Fn($($input),*) -> R + Sync + '_);
        varying!(@[$($A)*] dyn Fn($($input),*) -> R + Send + Sync + '_);
        varying!(@[$($A)*] dyn FnMut($($input),*) -> R + '_);
        varying!(@[$($A)*] dyn FnMut($($input),*) -> R + Send + '_);
    };
    (@[$($A:tt)*] $Closure:ty) => {
        #[diagnostic::do_not_recommend]
        impl<R, $($A)*> Varying for $Closure {
            type Adjoint = Erased;
        }
    };
}

/// Each parameter by value or by `&`, and the last also by `&mut`.
macro_rules! signatures {
    ([$($A:tt)*] [$($input:ty),*] $Last:ident) => {
        varying!([$($A)* $Last] $($input,)* $Last);
        varying!([$($A)* $Last: ?Sized] $($input,)* &$Last);
        varying!([$($A)* $Last: ?Sized] $($input,)* &mut $Last);
    };
    ([$($A:tt)*] [$($input:ty),*] $Next:ident $($rest:ident)+) => {
        signatures!([$($A)*] [$($input),*] $Next);
        signatures!([$($A)* $Next,] [$($input,)* $Next] $($rest)+);
        signatures!([$($A)* $Next: ?Sized,] [$($input,)* &$Next] $($rest)+);
    };
}

varying!([]);
signatures!([] [] A B C D);
