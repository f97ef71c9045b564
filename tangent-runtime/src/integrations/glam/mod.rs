//! `glam`. A matrix's scalars go column by column, and those of an affine map end in its translation.

/// One table of rules for several types. It declares a trait that forwards to their methods, and the rules are on that,
/// since those of each type by itself would take many times as long to compile.
///
/// In the table the type is `V`, its float `T`, and the other parameters are types that go with it.
macro_rules! family {
    ($Family:ident [$($Other:ident)*] for $($Type:ident: $float:ident $([$($Related:tt)*])?;)+ { $($entries:tt)* }) => {
        family!($Family [$($Other)*] with { $($entries)* } $($Type $float [$($($Related)*)?])+);
    };
    ($Family:ident $others:tt with $table:tt $($Type:ident $float:ident [$($Related:tt)*])+) => {
        family!(@declare $Family $others $table);
        $(const _: () = {
            type T = $float;
            type V = $Type;
            family!(@related $($Related)*);
            family!(@forward $Family $others $table);
        };)+
    };
    (@related $($Other:ident = $Related:ty),*) => { $(type $Other = $Related;)* };
    (@declare $Family:ident [$($Other:ident)*] { $(
        $(#[$($attribute:tt)*])* fn $name:ident $([$($this:tt)*])? ($($(#[$mark:ident])? $argument:ident: $Argument:ty),*) -> $Result:ty $body:block
    )* }) => {
        #[allow(clippy::new_ret_no_self)]
        trait $Family<T, V, $($Other),*>: Copy {
            $(fn $name($($($this)*,)? $($argument: $Argument),*) -> $Result;)*
        }

        #[rules(inline)]
        impl<T: Scalar, $($Other: Operand<T>,)* V: $Family<T, V, $($Other),*> + Operand<T>> V {
            $($(#[$($attribute)*])* fn $name($($($this)*,)? $($(#[$mark])? $argument: $Argument),*) -> $Result $body)*
        }
    };
    (@forward $Family:ident [$($Other:ident)*] { $(
        $(#[$($attribute:tt)*])* fn $name:ident $([$($this:tt)*])? ($($(#[$mark:ident])? $argument:ident: $Argument:ty),*) -> $Result:ty $body:block
    )* }) => {
        impl $Family<T, V, $($Other),*> for V {$(
            #[inline(always)]
            fn $name($($($this)*,)? $($argument: $Argument),*) -> $Result {
                V::$name($(family!(@receiver $($this)*),)? $($argument),*)
            }
        )*}
    };
    (@receiver $(&)? $this:ident) => { $this };
}

mod matrices;
mod operators;
mod quaternions;
mod types;
mod vectors;

pub use {matrices::*, quaternions::*, vectors::*};
