//! The calling convention of a method's rule, spelled once.

/// Declares a trait of rules and implements it for one type.
///
/// A rule is a method, with its result after `=>`, followed by `back`: the pullback's slots, one for each
/// argument, its seed, and its body, which sees the method's variables. No rule here reads an argument again.
/// A pullback captures the listed type parameters and no lifetime, so it never holds the call's borrow.
macro_rules! rules {
    (
        $(#[$attr:meta])*
        impl<$($P:ident),*> $Trait:ident for $Type:ty where [$($bounds:tt)*];
        $($rules:tt)*
    ) => {
        $(#[$attr])*
        pub trait $Trait<$($P),*> where $($bounds)* {
            $crate::rules::method::methods!(declare [Self, $($P),*] $($rules)*);
        }

        impl<$($P),*> $Trait<$($P),*> for $Type where $($bounds)* {
            $crate::rules::method::methods!(define [$($P),*] $($rules)*);
        }
    };
}
pub(super) use rules;

macro_rules! methods {
    ($mode:ident $captured:tt $(
        fn $name:ident $(<$G:ident>)? ($($arguments:tt)*) -> $Result:ty $(where $bounds:tt)? { $($forward:tt)* }
        back $slots:tt $back:block
    )*) => {$(
        $crate::rules::method::receiver! {
            ($($arguments)*) $mode $captured $name [$($G)?] $Result, [$($bounds)?] { $($forward)* } $slots $back
        }
    )*};
}
pub(super) use methods;

macro_rules! receiver {
    ((&mut $this:ident $(, $($arguments:tt)*)?) $($rest:tt)*) => {
        $crate::rules::method::method!([&mut $this] [$($($arguments)*)?] $($rest)*);
    };
    ((&$this:ident $(, $($arguments:tt)*)?) $($rest:tt)*) => {
        $crate::rules::method::method!([&$this] [$($($arguments)*)?] $($rest)*);
    };
}
pub(super) use receiver;

macro_rules! method {
    (
        [$($this:tt)*] [$($argument:ident: $Argument:ty),*] $mode:ident [$($P:tt),*] $name:ident [$($G:ident)?]
        $Result:ty, [$([$($bounds:tt)*])?] $forward:tt ($($slot:tt: $Slot:ty),*; $seed:tt: $Seed:ty) $back:block
    ) => {
        $crate::rules::method::item! {
            $mode [
                fn $name<$($G)?>($($this)*, _: [bool; [$(stringify!($slot)),*].len()], $($argument: $Argument),*) -> (
                    $Result,
                    impl FnOnce($($crate::rules::method::again!($slot),)* $($Slot,)* $Seed)
                        + Clone + 'static + use<$($P,)* $($G)?>,
                )
                $(where $($bounds)*)?
            ]
            $forward
            move |$(_: $crate::rules::method::again!($slot),)* $($slot: $Slot,)* $seed: $Seed| $back
        }
    };
}
pub(super) use method;

macro_rules! item {
    (declare [$($signature:tt)*] $($body:tt)*) => {
        $($signature)*;
    };
    (define [$($signature:tt)*] { $(let $pattern:pat = $value:expr;)* => $result:expr } $pullback:expr) => {
        #[inline(always)]
        #[track_caller]
        $($signature)* {
            $(let $pattern = $value;)*
            ($result, $pullback)
        }
    };
}
pub(super) use item;

macro_rules! again {
    ($slot:tt) => { $crate::support::slot::Again<'_> };
}
pub(super) use again;
