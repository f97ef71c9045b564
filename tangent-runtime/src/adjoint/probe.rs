//! Asks rustc whether a type carries derivatives, where the macro cannot see the type.
//!
//! Method lookup tries the receiver with the most references first and skips impls whose bounds fail. An
//! unbounded type parameter therefore counts as constant, so generated code bounds every one that may vary.

use crate::adjoint::{Adjoint, Inert, Varying};
use core::marker::PhantomData;

/// Stands for a value of type `T`, without borrowing it.
pub struct Probe<T: ?Sized>(PhantomData<T>);

#[inline(always)]
pub fn probe<T: ?Sized>(_: &T) -> Probe<T> {
    Probe(PhantomData)
}

/// Carries the type of an adjoint from the forward sweep, which has the value, to the backward sweep.
pub struct Witness<A>(PhantomData<fn() -> A>);

impl<A> Clone for Witness<A> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Witness<A> {}

impl<A: Adjoint> Witness<A> {
    #[inline(always)]
    pub fn zero(self) -> A {
        A::nothing()
    }
}

/// A witness whose type a later `witness!` settles.
#[inline(always)]
pub fn witness<A>() -> Witness<A> {
    Witness(PhantomData)
}

pub trait Tie<A> {
    #[inline(always)]
    fn tie_witness(&self, _: Witness<A>) {}
}

impl<T: Varying + ?Sized> Tie<T::Adjoint> for &Probe<T> {}
impl<T: ?Sized> Tie<Inert> for Probe<T> {}

/// Ties a witness to the adjoint of a place's type, or to `Inert` if it has none.
#[doc(hidden)]
#[macro_export]
macro_rules! __witness {
    ($witness:expr, $place:expr $(,)?) => {{
        use $crate::__private::Tie as _;
        (&&$crate::__private::probe(&$place)).tie_witness($witness)
    }};
}

impl<T: Varying + ?Sized> Probe<T> {
    pub const IS_VARYING: bool = true;
}

/// Answers for the types that lack the inherent constant.
pub trait NotVarying {
    const IS_VARYING: bool = false;
}

impl<T: ?Sized> NotVarying for Probe<T> {}

pub trait Choose<const IS_VARYING: bool> {
    type Adjoint: Adjoint;
}

impl<T: Varying + ?Sized> Choose<true> for T {
    type Adjoint = T::Adjoint;
}

impl<T: ?Sized> Choose<false> for T {
    type Adjoint = Inert;
}

/// The adjoint of a type, or `Inert` if it has none. The type cannot mention a generic parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __adjoint_of {
    ($type:ty) => {
        <$type as $crate::__private::Choose<
            {
                #[allow(unused_imports)]
                use $crate::__private::NotVarying as _;
                <$crate::__private::Probe<$type>>::IS_VARYING
            },
        >>::Adjoint
    };
}

/// Lets the accessors of these fields work on `Inert` and `ErrorAdjoint`, and those of these variants on a struct's adjoint,
/// since the pattern `Point { x, .. }` does not show whether `Point` is a variant.
#[doc(hidden)]
#[macro_export]
macro_rules! __parts {
    ($($field:ident),* $(,)? ;) => {
        #[allow(dead_code, non_snake_case, clippy::all)]
        trait __Fields {
            $(#[inline(always)]
            fn $field(&mut self) -> &mut Self {
                self
            })*
        }
        impl __Fields for $crate::__private::Inert {}
        impl __Fields for $crate::__private::ErrorAdjoint {
            $(#[inline(always)]
            fn $field(&mut self) -> &mut Self {
                $crate::__private::ErrorAdjoint::part(self)
            })*
        }
    };
    ($($field:ident),* $(,)? ; $($variant:ident),+ $(,)?) => {
        $crate::__private::parts!($($field),*;);

        #[allow(dead_code, non_snake_case, clippy::all)]
        trait __Variants {
            $(#[inline(always)]
            fn $variant(&mut self) -> &mut Self {
                self
            })*
        }
        impl<__A: $crate::__private::Structure> __Variants for __A {}
    };
}
