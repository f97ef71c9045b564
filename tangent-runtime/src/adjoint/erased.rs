//! The adjoint of a trait object, whose concrete type only the impl's own pullback knows.

use super::{Accumulate, Adjoint, Carrier, Concrete, Inert, Take};
use crate::support::pool::{PooledBox, boxed};
use crate::support::rounding::Size;
use core::any::Any;

/// An adjoint of any type. It is what a trait's pullbacks take for `self`.
pub trait AnyAdjoint: Any {
    fn absorb(&mut self, other: Erased);
    fn erase(&mut self) -> Erased;
    fn duplicate(&self) -> Erased;
    fn scale_any(&mut self, factor: f64);
    fn all_finite_any(&self) -> bool;
    fn measure_any(&self, size: &mut Size);
}

/// Empty until the first derivative arrives, which settles its type.
pub struct Erased(pub(super) Option<PooledBox<dyn AnyAdjoint>>);

pub(super) fn erased_zero<A: Adjoint>() -> PooledBox<dyn AnyAdjoint> {
    PooledBox::<dyn AnyAdjoint>::new(boxed(A::nothing()))
}

impl Erased {
    pub fn new<A: Adjoint>(adjoint: A) -> Self {
        let mut erased = Erased(None);
        (&mut erased as &mut dyn AnyAdjoint).concrete::<A>().merge(adjoint);
        erased
    }

    pub fn into_concrete<A: Adjoint>(mut self) -> A {
        (&mut self as &mut dyn AnyAdjoint).concrete::<A>().take()
    }
}

const MISMATCH: &str = "tangent: the adjoint of a trait object has another type than the object";

impl dyn AnyAdjoint {
    /// This adjoint as an `A`, looking through an [`Erased`].
    pub fn concrete<A: Adjoint>(&mut self) -> &mut A {
        let any: &mut dyn Any = self;
        if any.is::<A>() {
            return any.downcast_mut().expect(MISMATCH);
        }
        let erased: &mut Erased = any.downcast_mut().expect(MISMATCH);
        erased.0.get_or_insert_with(erased_zero::<A>).concrete()
    }
}

impl<A: Adjoint> AnyAdjoint for A {
    fn absorb(&mut self, other: Erased) {
        self.merge(other.into_concrete());
    }

    fn erase(&mut self) -> Erased {
        Erased::new(self.take())
    }

    fn duplicate(&self) -> Erased {
        Erased::new(self.clone())
    }

    fn scale_any(&mut self, factor: f64) {
        self.scale(factor);
    }

    fn all_finite_any(&self) -> bool {
        self.all_finite()
    }

    fn measure_any(&self, size: &mut Size) {
        self.measure(size);
    }
}

impl Clone for Erased {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.0.as_deref().map_or(Erased(None), AnyAdjoint::duplicate)
    }
}

impl Adjoint for Erased {
    #[inline]
    fn nothing() -> Self {
        Erased(None)
    }

    fn merge(&mut self, other: Self) {
        match &mut self.0 {
            Some(adjoint) => adjoint.absorb(other),
            None => *self = other,
        }
    }

    fn scale(&mut self, factor: f64) {
        self.0.iter_mut().for_each(|adjoint| adjoint.scale_any(factor));
    }

    fn all_finite(&self) -> bool {
        self.0.iter().all(|adjoint| adjoint.all_finite_any())
    }

    fn measure(&self, size: &mut Size) {
        self.0.iter().for_each(|adjoint| adjoint.measure_any(size));
    }
}

impl Carrier for Erased {}
impl Carrier for dyn AnyAdjoint {}

#[diagnostic::do_not_recommend]
impl<A: Concrete> Accumulate<Erased> for A {
    fn accumulate(&mut self, source: Erased) {
        self.absorb(source);
    }
}

/// From the captures of a closure.
#[diagnostic::do_not_recommend]
impl<A: Concrete> Accumulate<A> for Erased {
    fn accumulate(&mut self, source: A) {
        (self as &mut dyn AnyAdjoint).concrete::<A>().merge(source);
    }
}

#[diagnostic::do_not_recommend]
impl Accumulate<Erased> for dyn AnyAdjoint {
    fn accumulate(&mut self, source: Erased) {
        if !(self as &dyn Any).is::<Inert>() {
            self.absorb(source);
        }
    }
}

impl Take for dyn AnyAdjoint {
    type Taken = Erased;

    fn take(&mut self) -> Erased {
        self.erase()
    }
}
