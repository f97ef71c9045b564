//! Keys that lead into the adjoint of an `Option` or a `Result`, and the checks on errors that are held constant.
//!
//! The forward sweep has the value, and makes a key of no size from its type. Either sweep follows the key.

use crate::adjoint::probe::{Probe, Witness, witness};
use crate::adjoint::{
    Accumulate, Adjoint, Carrier, ErrorAdjoint, Inert, ReadFromError, ResultAdjoint, Varying,
};
use crate::sweeps::fallback::Discrete;
use crate::values::outcome::{Fallible, OptionKey, ResultKey};
use alloc::{boxed::Box, vec::Vec};

#[inline(always)]
pub fn key_of<F: Fallible<Key = Key>, Key: Default>(_: &F) -> Key {
    Key::default()
}

#[diagnostic::on_unimplemented(
    message = "a `&mut` that is chosen at run time cannot be followed into this `Result`",
    note = "take it out with a `match`"
)]
pub trait IsOption {}

impl IsOption for OptionKey {}

#[inline(always)]
pub fn is_option(_: impl IsOption) {}

/// The two parts of the adjoint `A`, given the key of its value.
pub trait Sides<A: ?Sized> {
    type Payload: ?Sized;
    type Failure;

    fn payload(adjoint: &mut A) -> &mut Self::Payload;
    fn failure(adjoint: &mut A) -> &mut Self::Failure;
}

macro_rules! sides {
    ($(
        [$($generics:tt)*] $Key:ty, $Adjoint:ty => $Payload:ty, $Failure:ty, |$adjoint:ident| $payload:expr, $failure:expr;
    )*) => {$(
        #[allow(unused_variables, reason = "a `None` has no adjoint")]
        impl<$($generics)*> Sides<$Adjoint> for $Key {
            type Payload = $Payload;
            type Failure = $Failure;

            #[inline(always)]
            fn payload($adjoint: &mut $Adjoint) -> &mut $Payload {
                $payload
            }

            #[inline(always)]
            fn failure($adjoint: &mut $Adjoint) -> &mut $Failure {
                $failure
            }
        }
    )*};
}

sides! {
    [A: ?Sized] OptionKey, A => A, Inert, |adjoint| adjoint, Box::leak(Box::new(Inert));
    [A] ResultKey, ResultAdjoint<A> => A, ErrorAdjoint, |adjoint| &mut adjoint.ok, &mut adjoint.error;
    [] ResultKey, Inert => Inert, Inert, |adjoint| adjoint, adjoint;
    [] ResultKey, ErrorAdjoint => ErrorAdjoint, ErrorAdjoint, |adjoint| adjoint.part(), adjoint.part();
}

#[inline(always)]
pub fn payload<A: ?Sized, Key: Sides<A>>(adjoint: &mut A, _: Key) -> &mut Key::Payload {
    Key::payload(adjoint)
}

#[inline(always)]
pub fn failure<A: ?Sized, Key: Sides<A>>(adjoint: &mut A, _: Key) -> &mut Key::Failure {
    Key::failure(adjoint)
}

/// What [`failure`] gives, as the adjoint `A` of its error.
pub trait Typed<A> {
    type Adjoint;

    fn typed(&mut self) -> &mut Self::Adjoint;
}

impl<A: Adjoint> Typed<A> for ErrorAdjoint {
    type Adjoint = A;

    #[inline(always)]
    fn typed(&mut self) -> &mut A {
        ErrorAdjoint::typed(self)
    }
}

impl<A> Typed<A> for Inert {
    type Adjoint = Inert;

    #[inline(always)]
    fn typed(&mut self) -> &mut Inert {
        self
    }
}

#[inline(always)]
pub fn typed_error<F: Typed<A>, A>(failure: &mut F, _: Witness<A>) -> &mut F::Adjoint {
    failure.typed()
}

pub trait TieError<A> {
    fn tie_error(&self, _: Witness<A>) {}
}

impl<T: Varying + ?Sized> TieError<T::Adjoint> for &&Probe<T> {}
impl<T: Varying + ?Sized> TieError<T::Adjoint> for &Probe<&mut T> {}
impl<T: ?Sized> TieError<ErrorAdjoint> for Probe<T> {}

/// For the target of a conversion. Text has no use for the numbers of the error that it is made from.
pub trait TieTarget<A> {
    fn tie_target(&self, _: Witness<A>) {}
}

impl<T: Discrete + ?Sized> TieTarget<ErrorAdjoint> for &&Probe<T> {}
impl<T: Varying + ?Sized> TieTarget<T::Adjoint> for &Probe<T> {}
impl<T: ?Sized> TieTarget<ErrorAdjoint> for Probe<T> {}

/// The adjoint of an error from which a method may give a value with the adjoint `A`.
#[diagnostic::on_unimplemented(
    message = "a number is read from an error that carries no derivative",
    note = "put `#[derive(Differentiable)]` on the error's type, and `#[grad]` on the method",
    note = "if you mean to drop the derivative, wrap the call in `tangent::constant(..)`"
)]
pub trait Gives<A> {}

#[diagnostic::do_not_recommend]
impl<A: ReadFromError> Gives<A> for ErrorAdjoint {}
#[diagnostic::do_not_recommend]
impl Gives<ErrorAdjoint> for ErrorAdjoint {}
#[diagnostic::do_not_recommend]
impl<A> Gives<A> for Inert {}
#[diagnostic::do_not_recommend]
impl<E: Carrier, A> Gives<A> for E {}

#[inline(always)]
pub fn read_from_error<E: Gives<A>, A>(_: Witness<E>, _: Witness<A>) {}

/// The adjoint of an error that `?` may turn into one with the adjoint `Target` without a rule.
#[diagnostic::on_unimplemented(
    message = "`?` converts this error to another type, and its numbers would lose their derivatives",
    note = "put `#[derive(Differentiable)]` on both types, and `#[grad]` on the `impl From` block before this function",
    note = "or convert it in a closure, as in `.map_err(|error| Outer::Inner(error))?`"
)]
pub trait PassesUnchanged<Target> {
    type Target;
}

#[diagnostic::do_not_recommend]
impl<A: Accumulate<Target>, Target> PassesUnchanged<Target> for A {
    type Target = Target;
}

#[inline(always)]
pub fn conversion_target<A: PassesUnchanged<Target>, Target>(
    _: Witness<A>,
    _: Witness<Target>,
) -> Witness<A::Target> {
    witness()
}

/// The witness for the adjoint of the error that a reference points to. The reference is not evaluated.
#[doc(hidden)]
#[macro_export]
macro_rules! __error_type {
    ($tie:ident, $reference:expr $(,)?) => {{
        let witness = $crate::__private::witness();
        #[allow(unreachable_code, unreachable_patterns, unused_imports, unused_variables)]
        if false {
            use $crate::__private::{TieError as _, TieTarget as _};
            $crate::__private::never();
            (&&&$crate::__private::probe($reference)).$tie(witness);
        }
        witness
    }};
}

pub fn never() -> ! {
    unreachable!()
}

/// For code that never runs.
pub fn error_in<F: Fallible>(_: &F) -> &F::Error {
    never()
}

#[inline(always)]
pub fn same_witness<A>(_: Witness<A>, _: Witness<A>) {}

/// Whether the error of a `Result` could carry a derivative. If so, the answer is its type.
pub trait ErrorKind<Answer> {
    fn error_kind(&self) -> Answer {
        never()
    }
}

pub struct NoNumbers;

/// A `Result`, or a container of them.
pub trait MayFail {
    type Error;
}

impl<T, E> MayFail for Result<T, E> {
    type Error = E;
}

impl<R: MayFail> MayFail for Option<R> {
    type Error = R::Error;
}

impl<R: MayFail> MayFail for Vec<R> {
    type Error = R::Error;
}

impl<R: MayFail<Error: Discrete>> ErrorKind<NoNumbers> for &&Probe<R> {}
impl<R: MayFail<Error: Varying<Adjoint: Carrier>>> ErrorKind<R::Error> for &Probe<R> {}
impl<T: ?Sized> ErrorKind<NoNumbers> for Probe<T> {}

#[diagnostic::on_unimplemented(
    message = "the numbers in this error, a `{Self}`, would lose their derivatives",
    note = "put `#[grad]` on the function that makes it, and define the error's type before that function",
    note = "in place of `Err(expression)`, write `let error = expression;` and `Err(error)`",
    note = "if you mean to drop the derivative, wrap the value in `tangent::constant(..)`"
)]
pub trait ConstantError {}

#[diagnostic::do_not_recommend]
impl ConstantError for NoNumbers {}

pub fn require_constant_error(_: impl ConstantError) {}

pub fn probe_error<E>(_: &E) -> Probe<Result<(), E>> {
    never()
}

/// Confirms that an error cannot carry a derivative: one given as a value, that of a `Result`, or that of the
/// type which a probe stands for.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_error {
    (value: $error:expr) => {{
        let error = $error;
        $crate::__private::constant_error!($crate::__private::probe_error(&error));
        error
    }};
    (result: $result:expr) => {{
        let result = $result;
        $crate::__private::constant_error!($crate::__private::probe(&result));
        result
    }};
    ($probe:expr) => {
        if false {
            use $crate::__private::ErrorKind as _;
            $crate::__private::require_constant_error((&&&$probe).error_kind());
        }
    };
}

/// Like `constant_error!`, where rustc has yet to infer the error's type. If that could carry a derivative, two impls
/// apply, and rustc reports that it cannot choose.
pub trait ErrorWouldLoseItsDerivative<BindItWithLet> {}

impl<E> ErrorWouldLoseItsDerivative<NoNumbers> for E {}
impl<E: Varying<Adjoint: Carrier>> ErrorWouldLoseItsDerivative<ErrorAdjoint> for E {}

#[inline(always)]
pub fn converted_error<E: ErrorWouldLoseItsDerivative<BindItWithLet>, BindItWithLet>(error: E) -> E {
    error
}
