//! Results that may be absent: the shape of an entry point's answer, and the two halves of `?`.

use crate::adjoint::{ResultAdjoint, Varying};
use core::convert::Infallible;
use core::ops::ControlFlow;

/// A function's result, seen as a value inside an optional `Option` or `Result`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot carry a derivative",
    note = "put `#[derive(Differentiable)]` on the type"
)]
pub trait Outcome: Varying {
    type Value;
    /// The same wrapper around a `G`.
    type With<G>: Found<G>;

    fn map_value<G>(self, f: impl FnOnce(Self::Value) -> G) -> Self::With<G>;
}

/// Implements [`Outcome`] for a type that is its own value.
macro_rules! plain_outcome {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $crate::values::outcome::Outcome for $type {
            type Value = Self;
            type With<G> = G;

            #[inline(always)]
            fn map_value<G>(self, f: impl FnOnce(Self) -> G) -> G {
                f(self)
            }
        }
    };
}
pub(crate) use plain_outcome;

plain_outcome!([] f64);
plain_outcome!([] f32);

impl<T: Varying> Outcome for Option<T> {
    type Value = T;
    type With<G> = Option<G>;

    #[inline(always)]
    fn map_value<G>(self, f: impl FnOnce(T) -> G) -> Option<G> {
        self.map(f)
    }
}

impl<T: Varying, E> Outcome for Result<T, E> {
    type Value = T;
    type With<G> = Result<G, E>;

    #[inline(always)]
    fn map_value<G>(self, f: impl FnOnce(T) -> G) -> Result<G, E> {
        self.map(f)
    }
}

/// The adjoint of an [`Outcome`], around the adjoint `A` of its value.
pub trait Around<A> {
    fn around(inner: A) -> Self;
    fn inner(self) -> A;
}

impl<A> Around<A> for A {
    #[inline(always)]
    fn around(inner: A) -> A {
        inner
    }

    #[inline(always)]
    fn inner(self) -> A {
        self
    }
}

impl<A> Around<A> for ResultAdjoint<A> {
    #[inline(always)]
    fn around(inner: A) -> Self {
        Self::from_ok(inner)
    }

    #[inline(always)]
    fn inner(self) -> A {
        self.ok
    }
}

/// Stands in for `core::ops::Try`, which is unstable.
#[diagnostic::on_unimplemented(
    message = "`?` on a varying value needs an `Option` or a `Result`, not `{Self}`",
    note = "write a `match` that returns early"
)]
pub trait Try {
    type Output;
    type Residual;

    fn branch(self) -> ControlFlow<Self::Residual, Self::Output>;
}

#[diagnostic::on_unimplemented(
    message = "`?` cannot return this from a function whose result is `{Self}`",
    note = "return an `Option` or a `Result`"
)]
pub trait FromResidual<Residual> {
    fn from_residual(residual: Residual) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> Try for Option<T> {
    type Output = T;
    type Residual = Option<Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, T> {
        self.map_or(ControlFlow::Break(None), ControlFlow::Continue)
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Try for Result<T, E> {
    type Output = T;
    type Residual = Result<Infallible, E>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, T> {
        match self {
            Ok(value) => ControlFlow::Continue(value),
            Err(error) => ControlFlow::Break(Err(error)),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<B, C> Try for ControlFlow<B, C> {
    type Output = C;
    type Residual = ControlFlow<B, Infallible>;

    #[inline(always)]
    fn branch(self) -> ControlFlow<Self::Residual, C> {
        self.map_break(ControlFlow::Break)
    }
}

#[diagnostic::do_not_recommend]
impl<B, C> FromResidual<ControlFlow<B, Infallible>> for ControlFlow<B, C> {
    #[inline(always)]
    fn from_residual(residual: ControlFlow<B, Infallible>) -> Self {
        ControlFlow::Break(residual.error())
    }
}

#[diagnostic::do_not_recommend]
impl<T> FromResidual<Option<Infallible>> for Option<T> {
    #[inline(always)]
    fn from_residual(_: Option<Infallible>) -> Self {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T, E, F: From<E>> FromResidual<Result<Infallible, E>> for Result<T, F> {
    #[inline(always)]
    #[track_caller]
    fn from_residual(Err(error): Result<Infallible, E>) -> Self {
        Err(F::from(error))
    }
}

#[diagnostic::on_unimplemented(
    message = "this was taken for a method of `Option` or `Result`, but it is called on `{Self}`",
    note = "put `#[grad]` on the method, and call it by its path, as in `Type::method(value)`"
)]
pub trait Fallible {
    type Key: Copy + Default;
    type Error;
}

macro_rules! fallible {
    ($([$($generics:tt)*] $Type:ty => $Key:ty, $Error:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Fallible for $Type {
            type Key = $Key;
            type Error = $Error;
        }
    )*};
}

fallible! {
    [T] Option<T> => OptionKey, ();
    [T, E] Result<T, E> => ResultKey, E;
    [B, C] ControlFlow<B, C> => ResultKey, B;
    [F: Fallible] &F => F::Key, F::Error;
    [F: Fallible] &mut F => F::Key, F::Error;
}

/// Confirms that a value is an `Option` or a `Result`.
#[inline(always)]
pub fn fallible<F: Fallible>(value: F) -> F {
    value
}

#[inline(always)]
pub fn branch<T: Try>(value: T) -> ControlFlow<T::Residual, T::Output> {
    value.branch()
}

#[inline(always)]
#[track_caller]
pub fn from_residual<R: FromResidual<Residual>, Residual>(residual: Residual) -> R {
    R::from_residual(residual)
}

/// What [`branch`] leaves of a `None` or an `Err`.
pub trait Residual {
    type Error;
    /// The type that it came from, around a `U`.
    type Whole<U>;

    fn error(self) -> Self::Error;
    fn rewrap<U>(flow: ControlFlow<Self, U>) -> Self::Whole<U>
    where
        Self: Sized;
}

impl Residual for Option<Infallible> {
    type Error = ();
    type Whole<U> = Option<U>;

    #[inline(always)]
    fn error(self) {}

    #[inline(always)]
    fn rewrap<U>(flow: ControlFlow<Self, U>) -> Option<U> {
        flow.continue_value()
    }
}

impl<E> Residual for Result<Infallible, E> {
    type Error = E;
    type Whole<U> = Result<U, E>;

    #[inline(always)]
    fn error(self) -> E {
        let Err(error) = self;
        error
    }

    #[inline(always)]
    fn rewrap<U>(flow: ControlFlow<Self, U>) -> Result<U, E> {
        match flow {
            ControlFlow::Continue(value) => Ok(value),
            ControlFlow::Break(residual) => Err(residual.error()),
        }
    }
}

impl<B> Residual for ControlFlow<B, Infallible> {
    type Error = B;
    type Whole<U> = ControlFlow<B, U>;

    #[inline(always)]
    fn error(self) -> B {
        let ControlFlow::Break(value) = self;
        value
    }

    #[inline(always)]
    fn rewrap<U>(flow: ControlFlow<Self, U>) -> ControlFlow<B, U> {
        flow.map_break(Self::error)
    }
}

/// The key of what [`rewrap`] will give.
#[inline(always)]
pub fn key_after_rewrap<R: Fallible, U>(_: &ControlFlow<R, U>) -> R::Key {
    R::Key::default()
}

/// The inverse of [`branch`].
#[inline(always)]
pub fn rewrap<R: Residual, U>(flow: ControlFlow<R, U>) -> R::Whole<U> {
    R::rewrap(flow)
}

#[inline(always)]
pub fn error<R: Residual>(residual: R) -> R::Error {
    residual.error()
}

/// The same failure, in place of any payload.
#[inline(always)]
pub fn fail<R: Residual, U>(residual: R) -> R::Whole<U> {
    R::rewrap(ControlFlow::Break(residual))
}

/// What an entry point returns: a `G`, perhaps inside an `Option` or a `Result`.
pub trait Found<G> {
    fn found(self) -> Option<G>;
}

impl<G> Found<G> for G {
    fn found(self) -> Option<G> {
        Some(self)
    }
}

impl<G> Found<G> for Option<G> {
    fn found(self) -> Option<G> {
        self
    }
}

impl<G, E> Found<G> for Result<G, E> {
    fn found(self) -> Option<G> {
        self.ok()
    }
}

#[derive(Clone, Copy, Default)]
pub struct OptionKey;

#[derive(Clone, Copy, Default)]
pub struct ResultKey;
