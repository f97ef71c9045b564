//! How a caller lends a pullback the adjoint of one argument.
//!
//! Caller and callee expand apart. The caller writes `lend(&mut d_x)` or `absent()`, the callee's signature
//! says what it takes, and rustc either finds the conversion or refuses the call.

use crate::adjoint::{
    Adjoint, AnyAdjoint, Carrier, Concrete, Erased, ErrorAdjoint, Hollow, Inert, Queue, Seq,
};
use core::marker::PhantomData;

/// The callee only reads the argument, so the pullback adds to the adjoint and can do without one.
pub enum Read {}
/// The callee may overwrite the argument, so the pullback transforms the adjoint and needs it.
pub enum Write {}
/// Stands for the adjoint of a parameter that the callee holds constant.
pub enum Constant {}
/// Stands for the adjoint of a parameter that no output depends on.
pub enum Ignored {}

pub struct Slot<'a, A: ?Sized, Access = Read>(pub(crate) Loan<'a, A>, pub(crate) PhantomData<Access>);

pub(crate) enum Loan<'a, A: ?Sized> {
    Absent,
    /// With the flag, the caller does not read it again.
    Whole(&'a mut A, bool),
    /// A [`Seq`] on its way to a slice parameter, whose length only the callee knows.
    Growing(&'a mut dyn Fit<A>),
    /// In forward mode, the tangents of a slice, which are zero past its end.
    Shared(&'a A),
}

pub(crate) trait Fit<A: ?Sized> {
    fn fit(&mut self, len: usize) -> &mut A;
    /// Adds a `Seq` of the same type. An adjoint that is still empty takes them over, which saves zeroing and a pass.
    #[cfg(feature = "rules")]
    fn absorb(&mut self, elements: &mut dyn AnyAdjoint);
}

impl<A: Adjoint> Fit<[A]> for Seq<A> {
    #[inline(always)]
    fn fit(&mut self, len: usize) -> &mut [A] {
        Seq::fit(self, len)
    }

    #[cfg(feature = "rules")]
    #[inline]
    fn absorb(&mut self, elements: &mut dyn AnyAdjoint) {
        self.merge(crate::adjoint::take(elements.concrete::<Self>()));
    }
}

impl<'a, A: ?Sized, Access> Slot<'a, A, Access> {
    pub(crate) const ABSENT: Self = Slot(Loan::Absent, PhantomData);

    #[inline(always)]
    pub fn is_absent(&self) -> bool {
        matches!(self.0, Loan::Absent)
    }

    /// The same loan, for a shorter time.
    #[inline(always)]
    pub fn reread(&mut self) -> Slot<'_, A, Access> {
        let loan = match &mut self.0 {
            Loan::Absent => Loan::Absent,
            Loan::Whole(adjoint, _) => Loan::Whole(&mut **adjoint, false),
            Loan::Shared(tangent) => Loan::Shared(*tangent),
            Loan::Growing(adjoint) => Loan::Growing(&mut **adjoint),
        };
        Slot(loan, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn whole(adjoint: &'a mut A) -> Self {
        Slot(Loan::Whole(adjoint, false), PhantomData)
    }
}

impl<'a, A: Adjoint, Access> Slot<'a, A, Access> {
    /// Runs `pullback` on the adjoint, or on a zero if the caller has none.
    #[inline(always)]
    pub(crate) fn with(self, pullback: impl FnOnce(&mut A)) {
        match self.0 {
            Loan::Whole(adjoint, _) => pullback(adjoint),
            Loan::Absent | Loan::Growing(_) | Loan::Shared(_) => pullback(&mut A::nothing()),
        }
    }

    /// The adjoint, or `spare` if the caller has none.
    #[inline(always)]
    pub fn open<'b>(self, spare: &'b mut A) -> &'b mut A
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Whole(adjoint, _) => adjoint,
            Loan::Absent | Loan::Growing(_) | Loan::Shared(_) => spare,
        }
    }

    /// Runs `pullback` on the adjoint, if the caller has one.
    #[inline(always)]
    pub fn if_lent(self, pullback: impl FnOnce(&mut A)) {
        if let Loan::Whole(adjoint, _) = self.0 {
            pullback(adjoint);
        }
    }

    #[inline(always)]
    pub fn add(self, derivative: A) {
        if let Loan::Whole(adjoint, _) = self.0 {
            adjoint.merge(derivative);
        }
    }
}

impl<'a, A, Access> Slot<'a, [A], Access> {
    /// The adjoints of the argument's `len` elements, or an empty slice if the caller has none.
    #[inline(always)]
    pub fn open_slice(self, len: usize) -> &'a mut [A] {
        match self.0 {
            Loan::Absent | Loan::Shared(_) => &mut [],
            Loan::Whole(adjoint, _) => &mut adjoint[..len],
            Loan::Growing(adjoint) => adjoint.fit(len),
        }
    }

    /// Like `open_slice`, for a `len` that may exceed the argument's.
    #[inline(always)]
    pub(crate) fn open_at_most(self, len: usize) -> &'a mut [A] {
        match self.0 {
            Loan::Whole(adjoint, _) => adjoint,
            _ => self.open_slice(len),
        }
    }
}

impl<A: Adjoint, Access> Slot<'_, [A], Access> {
    /// Adds a derivative for each of the argument's elements.
    #[inline(always)]
    pub fn add_each(self, mut derivatives: Seq<A>) {
        let adjoints = self.open_slice(derivatives.0.len());
        adjoints.iter_mut().zip(derivatives.0.drain(..)).for_each(|(adjoint, it)| adjoint.merge(it));
    }
}

impl<'a, Access> Slot<'a, dyn AnyAdjoint, Access> {
    /// The adjoint of a trait method's receiver, or `spare` if the caller has none.
    #[inline(always)]
    pub fn open_as<'b, A: Adjoint>(self, spare: &'b mut A) -> &'b mut A
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Whole(adjoint, _) => adjoint.concrete(),
            Loan::Absent | Loan::Growing(_) | Loan::Shared(_) => spare,
        }
    }

    /// The adjoint of a trait object, or `spare` if the caller has none.
    #[inline(always)]
    pub fn open_any<'b>(self, spare: &'b mut Erased) -> &'b mut dyn AnyAdjoint
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Whole(adjoint, _) => adjoint,
            Loan::Absent | Loan::Growing(_) | Loan::Shared(_) => spare,
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "the callee would lose the derivative of this argument",
    label = "varying here, but not in the callee",
    note = "add the parameter to the callee's `wrt(..)`, take `#[constant]` off it, or give it a `d[..]` in the template",
    note = "if you mean to drop the derivative, wrap the argument in `tangent::constant(..)`"
)]
pub trait Lend<A: ?Sized, Access> {
    fn lend(&mut self) -> Slot<'_, A, Access>;
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access> Lend<A, Access> for A {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, A, Access> {
        Slot::whole(self)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access> Lend<[A], Access> for [A] {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [A], Access> {
        Slot::whole(self)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access, const N: usize> Lend<[A], Access> for [A; N] {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [A], Access> {
        Slot::whole(self)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access> Lend<[A], Access> for Seq<A> {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [A], Access> {
        Slot(Loan::Growing(self), PhantomData)
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access> Lend<[A], Access> for Queue<A> {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [A], Access> {
        self.as_seq().lend()
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint> Lend<dyn AnyAdjoint, Read> for A {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, dyn AnyAdjoint> {
        let is_constant = core::any::TypeId::of::<A>() == core::any::TypeId::of::<Inert>();
        if is_constant { Slot::ABSENT } else { Slot::whole(self) }
    }
}

#[diagnostic::do_not_recommend]
impl<A: Adjoint> Lend<dyn AnyAdjoint, Write> for A {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, dyn AnyAdjoint, Write> {
        Slot::whole(self)
    }
}

#[diagnostic::do_not_recommend]
impl<Access> Lend<dyn AnyAdjoint, Access> for dyn AnyAdjoint {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, dyn AnyAdjoint, Access> {
        Slot::whole(self)
    }
}

/// A default method of a trait passes `self` to a function that takes it by its own type.
#[diagnostic::do_not_recommend]
impl<A: Adjoint, Access> Lend<A, Access> for dyn AnyAdjoint {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, A, Access> {
        Slot::whole(self.concrete())
    }
}

#[diagnostic::do_not_recommend]
impl<A: Concrete, Access> Lend<A, Access> for Erased {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, A, Access> {
        Slot::whole((self as &mut dyn AnyAdjoint).concrete())
    }
}

/// Lends nothing, where the callee has nothing to add.
macro_rules! lend_nothing {
    ($([$($generics:tt)*] $from:ty => $to:ty, $access:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Lend<$to, $access> for $from {
            #[inline(always)]
            fn lend(&mut self) -> Slot<'_, $to, $access> {
                Slot::ABSENT
            }
        }
    )*};
}

lend_nothing! {
    [A: Carrier] Inert => A, Read;
    [A] Inert => [A], Read;
    [] Inert => [Inert], Write;
    [] Inert => Seq<Inert>, Write;
    [] Inert => Queue<Inert>, Write;
    [A: Hollow + ?Sized] A => Constant, Read;
    [A: ?Sized] A => Ignored, Read;
    [] ErrorAdjoint => Inert, Read;
    [] ErrorAdjoint => [Inert], Read;
    [] (Inert, Inert) => Inert, Read;
    [] (Inert, Inert, Inert) => Inert, Read;
}

#[inline(always)]
pub fn lend<Place: Lend<A, Access> + ?Sized, A: ?Sized, Access>(place: &mut Place) -> Slot<'_, A, Access> {
    place.lend()
}

#[diagnostic::on_unimplemented(
    message = "the callee may write a varying value to this constant argument",
    label = "constant here, but not in the callee",
    note = "add the parameter to this function's `wrt(..)` or `out(..)`, or mark it `#[constant]` in the callee"
)]
pub trait Optional<Access> {}

#[diagnostic::do_not_recommend]
impl<A: ?Sized> Optional<Read> for A {}
#[diagnostic::do_not_recommend]
impl Optional<Write> for Inert {}
#[diagnostic::do_not_recommend]
impl Optional<Write> for [Inert] {}
#[diagnostic::do_not_recommend]
impl Optional<Write> for Seq<Inert> {}
#[diagnostic::do_not_recommend]
impl Optional<Write> for Queue<Inert> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> Optional<Write> for [Inert; N] {}

/// The slot for an argument that is constant at this call.
#[inline(always)]
pub fn absent<'a, A: Optional<Access> + ?Sized, Access>() -> Slot<'a, A, Access> {
    Slot::ABSENT
}

/// The slot for an adjoint that has just the callee's type.
#[inline(always)]
pub fn whole<A: ?Sized, Access>(adjoint: &mut A) -> Slot<'_, A, Access> {
    Slot::whole(adjoint)
}

/// The type of an argument that the pullback does not read again.
pub trait Unread {}
impl<T: ?Sized> Unread for T {}

/// An argument that the caller hands to the pullback again, if it is unchanged since the forward sweep.
pub type Reread<'a, T = dyn Unread + 'a> = Option<&'a T>;
