//! How a tangent function reads its slots, and how an entry point fills them.

use super::floats::Along;
use crate::adjoint::{Adjoint, AnyAdjoint, Erased, Seq, take};
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Lend, Loan, Read, Slot, Write};
use crate::values::differentiable::Differentiable;
use crate::values::entry::Input;
use crate::values::scalar::Scalar;
use core::marker::PhantomData;
use core::ops::Deref;

impl<A: Adjoint, Access> Slot<'_, A, Access> {
    /// A copy of the tangent.
    #[inline(always)]
    pub fn value(&self) -> A {
        match &self.0 {
            Loan::Whole(tangent, _) => A::clone(tangent),
            _ => A::nothing(),
        }
    }

    /// The tangent itself if it was given, and otherwise a copy.
    #[inline(always)]
    pub fn into_value(self) -> A {
        match self.0 {
            Loan::Whole(tangent, true) => super::moved(tangent),
            _ => self.value(),
        }
    }
}

/// The slot for a tangent that the caller does not read again.
#[inline(always)]
pub fn give<Place: Lend<A, Access> + ?Sized, A: ?Sized, Access>(place: &mut Place) -> Slot<'_, A, Access> {
    let mut slot = place.lend();
    if let Loan::Whole(_, is_given) = &mut slot.0 {
        *is_given = true;
    }
    slot
}

impl<'a, A: Adjoint, Access> Slot<'a, A, Access> {
    /// A slot whose tangent may be moved from. One that was only lent is copied to `held`.
    #[inline(always)]
    pub fn owned<'b>(self, held: &'b mut Option<A>) -> Slot<'b, A, Access>
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Whole(lent, false) if core::mem::needs_drop::<A>() => {
                Slot::whole(held.insert(lent.clone()))
            }
            Loan::Whole(given, _) => Slot::whole(given),
            _ => Slot::ABSENT,
        }
    }
}

impl<'a, Access> Slot<'a, dyn AnyAdjoint, Access> {
    /// The same for the receiver of a trait's method.
    #[inline(always)]
    pub fn owned<'b>(self, held: &'b mut Option<Erased>) -> Slot<'b, dyn AnyAdjoint, Access>
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Whole(lent, false) => Slot::whole(held.insert(lent.duplicate())),
            Loan::Whole(given, true) => Slot::whole(given),
            _ => Slot::ABSENT,
        }
    }
}

impl<A: Adjoint> Slot<'_, A, Write> {
    #[inline(always)]
    pub(crate) fn set(&mut self, tangent: A) {
        if let Loan::Whole(old, _) = &mut self.0 {
            **old = tangent;
        }
    }

    #[inline(always)]
    pub(crate) fn taken(&mut self) -> A {
        match &mut self.0 {
            Loan::Whole(adjoint, _) => take(*adjoint),
            _ => A::nothing(),
        }
    }
}

impl<'a, A: Adjoint, Access> Slot<'a, [A], Access> {
    /// The tangents of the argument's `len` elements. Those that it lacks at the end are zero.
    #[inline(always)]
    pub fn view(self, len: usize) -> &'a [A] {
        match self.0 {
            Loan::Shared(elements) => elements,
            _ => self.open_slice(len),
        }
    }

    /// Like [`Self::view`], for a function that only reads them.
    #[inline(always)]
    pub fn elements(self, len: usize) -> View<'a, A> {
        View(self.view(len).get(..len))
    }

    /// The tangents of all `len` elements, or none if the argument is constant.
    #[inline(always)]
    pub fn open_elements<'b>(self, len: usize, spare: &'b mut Pooled<A>) -> &'b mut [A]
    where
        'a: 'b,
    {
        match self.0 {
            Loan::Shared([]) => return &mut [],
            Loan::Shared(elements) => *spare = Pooled::copied(elements),
            // A slice of integers may be written without being lent.
            Loan::Absent if size_of::<A>() == 0 => {}
            _ => return self.open_slice(len),
        }
        spare.pad(len, A::nothing);
        spare
    }
}

/// The tangents of a slice, unless it is constant. LLVM sees that both have one length, and checks an index once.
pub struct View<'a, A>(Option<&'a [A]>);

impl<A> Clone for View<'_, A> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for View<'_, A> {}

impl<A> Deref for View<'_, A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        self.0.unwrap_or_default()
    }
}

/// The replay of a checkpointed loop has a view's slice in its place.
impl<'a, A> From<&'a [A]> for View<'a, A> {
    #[inline(always)]
    fn from(elements: &'a [A]) -> Self {
        View(Some(elements).filter(|elements| !elements.is_empty()))
    }
}

#[inline(always)]
#[track_caller]
pub fn at<'a, A: Adjoint>(elements: &(impl Into<View<'a, A>> + Copy), index: usize) -> A {
    match (*elements).into().0 {
        Some(elements) => elements[index].clone(),
        None => A::nothing(),
    }
}

/// The slot for a direction, which is not copied.
#[inline(always)]
pub fn shared<A>(direction: &[A]) -> Slot<'_, [A]> {
    Slot(Loan::Shared(direction), PhantomData)
}

/// The slot for a parameter that is constant.
#[inline(always)]
pub fn unlent<'a, A: ?Sized, Access>() -> Slot<'a, A, Access> {
    Slot::ABSENT
}

impl<A: Adjoint> Lend<[A], Read> for &[A] {
    #[inline(always)]
    fn lend(&mut self) -> Slot<'_, [A]> {
        shared(self)
    }
}

#[inline]
pub fn tangent_each<T: Input<A>, A>(direction: &[T]) -> Seq<A> {
    direction.iter().map(T::tangent).collect()
}

/// The dot product of partial derivatives with a direction. `argument` has the shape of both.
pub fn contract<G: Differentiable>(direction: G::Adjoint, partials: G::Adjoint, mut argument: G) -> f64 {
    let scalars = |of: &G| {
        let mut scalars = Pooled::new();
        of.visit_scalars(&mut |scalar| scalars.push(scalar));
        scalars
    };
    let values = scalars(&argument);
    let [direction, partials] = [direction, partials].map(|it| {
        argument.assign(it);
        scalars(&argument)
    });
    (0..values.len()).map(|at| contract_one(direction[at], partials[at], values[at])).sum()
}

/// [`contract`], for one float.
#[inline(always)]
pub fn contract_one<T: Scalar>(direction: T, partial: T, argument: T) -> f64 {
    (direction * partial).along_(direction, argument).to_f64().unwrap_or(f64::NAN)
}
