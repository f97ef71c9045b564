//! The adjoint of a `Result`. Its error need not carry a derivative, so the error's adjoint cannot be part of its type.

use super::erased::erased_zero;
use super::{Accumulate, Adjoint, Carrier, Concrete, Elements, Erased, Hollow, Inert, Structure};
use crate::support::rounding::Size;
use alloc::boxed::Box;
use core::any::Any;

/// The adjoints of both variants, side by side.
#[derive(Clone)]
pub struct ResultAdjoint<A> {
    pub ok: A,
    pub error: ErrorAdjoint,
}

#[allow(non_snake_case, reason = "they are named as the derive names an enum's")]
impl<A> ResultAdjoint<A> {
    #[inline(always)]
    pub fn from_ok(ok: A) -> Self {
        ResultAdjoint { ok, error: ErrorAdjoint::nothing() }
    }

    #[inline(always)]
    pub fn into_ok(self) -> A {
        self.ok
    }

    #[inline(always)]
    pub fn as_Ok(&mut self) -> &mut A {
        &mut self.ok
    }

    #[inline(always)]
    pub fn as_Err(&mut self) -> &mut ErrorAdjoint {
        &mut self.error
    }
}

impl<A: Adjoint> Adjoint for ResultAdjoint<A> {
    #[inline(always)]
    fn nothing() -> Self {
        Self::from_ok(A::nothing())
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        self.ok.merge(other.ok);
        self.error.merge(other.error);
    }

    #[inline(always)]
    fn scale(&mut self, factor: f64) {
        self.ok.scale(factor);
        self.error.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.ok.all_finite() && self.error.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.ok.measure(size);
        self.error.measure(size);
    }
}

impl<A> Carrier for ResultAdjoint<A> {}
impl<A: Adjoint> Concrete for ResultAdjoint<A> {}

/// The adjoint of an error of unknown type, which is boxed once code that knows the type reaches it.
///
/// An error without the derive, and each part of one, has this adjoint too. It is the opposite of [`Inert`]: a float
/// may be stored in it, but to read one back does not compile.
#[derive(Clone)]
pub struct ErrorAdjoint(Erased);

const LOST: &str = "tangent: a number in an error has lost its derivative, in code that does not know the error's type; \
    convert the error with `map_err`, and give a generic error the bound `Differentiable`";

impl ErrorAdjoint {
    /// The tangent of an error in which a varying float was stored. It cannot be read in any type.
    #[inline]
    pub(crate) fn lost() -> Self {
        ErrorAdjoint(Erased(Some(erased_zero::<Inert>())))
    }

    /// The adjoint in the error's own type.
    #[inline]
    pub(crate) fn typed<A: Adjoint>(&mut self) -> &mut A {
        let held: &mut dyn Any = match () {
            () if (self as &dyn Any).is::<A>() => self,
            // This allocates nothing.
            () if size_of::<A>() == 0 => return Box::leak(Box::new(A::nothing())),
            () => &mut **self.0.0.get_or_insert_with(erased_zero::<A>),
        };
        held.downcast_mut().expect(LOST)
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.0.0.is_none() || {
            let mut size = Size::default();
            self.measure(&mut size);
            size.largest == 0.0 && self.all_finite()
        }
    }

    /// Any field, variant or element. Only generic code can hold a derivative here, which it cannot take apart.
    #[inline]
    pub fn part(&mut self) -> &mut Self {
        assert!(self.is_zero(), "{LOST}");
        self
    }
}

/// By value, so that an adjoint that holds no error can stay in registers.
#[inline(never)]
fn merged(mut first: Erased, second: Erased) -> Erased {
    first.merge(second);
    first
}

impl Adjoint for ErrorAdjoint {
    #[inline(always)]
    fn nothing() -> Self {
        ErrorAdjoint(Erased(None))
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        if other.0.0.is_some() {
            core::hint::cold_path();
            self.0 = merged(super::take(&mut self.0), other.0);
        }
    }

    #[inline]
    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.0.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.0.measure(size);
    }
}

impl Structure for ErrorAdjoint {}

impl<I> core::ops::Index<I> for ErrorAdjoint {
    type Output = Self;

    #[inline(always)]
    fn index(&self, _: I) -> &Self {
        self
    }
}

impl<I> core::ops::IndexMut<I> for ErrorAdjoint {
    #[inline(always)]
    fn index_mut(&mut self, _: I) -> &mut Self {
        self.part()
    }
}

impl Elements for ErrorAdjoint {
    type Element = Self;

    #[inline(always)]
    fn into_elements(self) -> impl Iterator<Item = Self> {
        core::iter::once(self)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Carrier + ?Sized> Accumulate<ErrorAdjoint> for A {
    #[inline(always)]
    fn accumulate(&mut self, mut source: ErrorAdjoint) {
        source.part();
    }
}

#[diagnostic::do_not_recommend]
impl Accumulate<ErrorAdjoint> for Inert {
    #[inline(always)]
    fn accumulate(&mut self, _: ErrorAdjoint) {}
}

/// The adjoint of what may be read from an error without the derive.
#[diagnostic::on_unimplemented(
    message = "a number is read from an error that carries no derivative",
    label = "its derivative was lost when the error was made",
    note = "put `#[derive(Differentiable)]` on the error's type",
    note = "if you mean to drop the derivative, wrap the read in `tangent::constant(..)`"
)]
pub trait ReadFromError {}

#[diagnostic::do_not_recommend]
impl<A: Hollow> ReadFromError for A {}

impl<A: ReadFromError> Accumulate<A> for ErrorAdjoint {
    #[inline(always)]
    fn accumulate(&mut self, _: A) {}
}
