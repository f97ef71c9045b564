//! Small operations of the sweeps, and the checks by which rustc confirms what the macro inferred.

use crate::adjoint::{Adjoint, Inert, Take, Varying};
use crate::support::ranges::Integer;
use crate::values::scalar::Scalar;
use core::marker::PhantomData;

/// A method, so that lookup finds the float behind any references.
pub trait AsFloat: Copy {
    #[inline(always)]
    fn as_float_(&self) -> Self {
        *self
    }
}

impl<T: Scalar> AsFloat for T {}

/// Like [`AsFloat`], for the primitive integers.
pub trait AsInteger: Copy {
    #[inline(always)]
    fn as_integer_(&self) -> Self {
        *self
    }
}

impl<T: Integer> AsInteger for T {}

/// Borrows a receiver as a method that takes `&self` would, until [`release`], to confirm that nothing changes it.
pub trait Hold {
    #[inline(always)]
    fn held_(&self) -> PhantomData<&()> {
        PhantomData
    }
}

impl<T: ?Sized> Hold for T {}

#[inline(always)]
pub fn release(_: PhantomData<&()>) {}

/// Confirms that a value is a float.
#[inline(always)]
pub fn float<T: Scalar>(value: T) -> T {
    value
}

/// A value that the macro took to have no derivative.
#[diagnostic::on_unimplemented(
    message = "this was taken for an integer or a `bool`, but `{Self}` could carry a derivative",
    note = "write the value's type on a `let`, as in `let size: f64 = v.len();`",
    note = "if you mean to drop the derivative, wrap the expression in `tangent::constant(..)`"
)]
pub trait Plainly {}

#[diagnostic::do_not_recommend]
impl<T: crate::sweeps::fallback::Discrete> Plainly for T {}

#[inline(always)]
pub fn discrete<T: Plainly>(value: T) -> T {
    value
}

#[inline(always)]
pub fn keys<I: IntoIterator<Item: Plainly>>(keys: I) -> I {
    keys
}

#[inline(always)]
pub fn discrete_place<T: Plainly>(place: &mut T) -> &mut T {
    place
}

/// A value that holds no `&mut`, since it can be cloned.
#[diagnostic::on_unimplemented(
    message = "a varying value could be stored through this `{Self}`, where derivatives cannot follow it",
    note = "borrow the place in the call itself, as in `f(&mut values[i], x)`, and put `#[grad]` on the function",
    note = "if the function only reads it, pass it by `&`"
)]
pub trait LendsNothing {}

#[diagnostic::do_not_recommend]
impl<T: Clone> LendsNothing for T {}

#[inline(always)]
pub fn lends_nothing<T: LendsNothing>(value: T) -> T {
    value
}

/// Confirms that a function named `constant` takes any type, as this crate's does, and gives `value`.
#[inline(always)]
pub fn same_as_constant<T>(_: fn(Inert) -> Inert, value: T) -> T {
    value
}

/// Confirms that a sweep gave nothing, as that of a method that returns its `&mut self` does.
#[inline(always)]
pub fn unit((): ()) {}

#[diagnostic::on_unimplemented(
    message = "this macro was taken for a logger's, but it gives a `{Self}`",
    note = "write out what it does, or make it a `#[grad]` function"
)]
pub trait Logged {}

#[diagnostic::do_not_recommend]
impl Logged for () {}

#[inline(always)]
pub fn logged<T: Logged>(nothing: T) -> T {
    nothing
}

/// Tells rustc what an `Option` will hold, before anything is put in it.
#[inline(always)]
pub fn holds<T>(_: &Option<T>, _: &T) {}

#[inline(always)]
pub fn require_varying<T: Varying + ?Sized>() {}

#[inline(always)]
pub fn float_like<T: Scalar>(_: T, integer: i32) -> T {
    T::literal(f64::from(integer))
}

/// `T::from(number).unwrap()`.
#[inline(always)]
pub fn convert<T: Scalar>(number: impl num_traits::ToPrimitive) -> T {
    T::from(number).unwrap_or(T::nan())
}

/// The adjoint of what an `as` cast to a float started from.
pub trait CastSource {
    fn add_wide(&mut self, derivative: f64);
}

impl<T: Scalar> CastSource for T {
    #[inline(always)]
    fn add_wide(&mut self, derivative: f64) {
        *self += T::literal(derivative);
    }
}

impl CastSource for Inert {
    #[inline(always)]
    fn add_wide(&mut self, _: f64) {}
}

#[inline(always)]
pub fn add_cast<Target: CastSource, T: Scalar>(target: &mut Target, derivative: T) {
    target.add_wide(derivative.to_f64().unwrap_or(f64::NAN));
}

#[inline(always)]
pub fn nothing<A: Adjoint>() -> A {
    A::nothing()
}

/// A zero of the type that `take` would move out of the place.
#[inline(always)]
pub fn fresh<Place: Take<Taken: Adjoint> + ?Sized>(_: &mut Place) -> Place::Taken {
    Adjoint::nothing()
}

/// For the receiver of an impl's method to which the crate's plan saw no call pass a varying value.
#[inline(always)]
pub fn confirm_unlent<A: ?Sized>(slot: &crate::sweeps::slot::Slot<A>) {
    assert!(
        matches!(slot.0, crate::sweeps::slot::Loan::Absent),
        "tangent: a call that `differentiable!` could not see passes a varying `self`; put `#[grad]` on the method's impl"
    );
}

/// Why a function has no derivative.
pub trait Refusal {
    const REASON: &str;
}

/// Fails the build only if the program can get here.
#[inline]
pub fn refuse<R: Refusal, T>() -> T {
    const { panic!("{}", R::REASON) }
}
