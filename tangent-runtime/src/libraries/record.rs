//! What a rule's forward sweep leaves for its pullback: the map, and copies of the values that the map reads.

use super::form::{Form, Operand};
use super::infinities::settle;
use super::lists::ScalarList;
use super::maps::{At, Map};
use super::reading::Reading;
use crate::sweeps::slot::{Slot, Write};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;
use core::marker::PhantomData;

pub struct Kept<T, F: Form<T>, R: Reading> {
    form: F,
    scalars: R::Copy<F::Scalars>,
}

impl<T: Scalar, F: Form<T>, R: Reading> Kept<T, F, R> {
    /// Operands are kept before the call consumes them, and the map may only be known after it. Hence `tie`.
    /// One that the pullback `is_handed` again needs no copy.
    #[inline(always)]
    pub fn operand<M: Map<Operands = R>, X: Operand<T, Form = F> + ?Sized>(
        _tie: PhantomData<(T, M)>,
        operand: &X,
        is_handed: bool,
    ) -> Self {
        Self::new(operand, is_handed)
    }

    #[inline(always)]
    fn new<X: Operand<T, Form = F> + ?Sized>(value: &X, is_handed: bool) -> Self {
        let form = value.form();
        let scalars = R::copy(
            #[inline(always)]
            || if form.exists() && !is_handed { value.scalars() } else { ScalarList::zeros(0) },
        );
        Kept { form, scalars }
    }

    #[inline(always)]
    fn scalars(&self) -> &[T] {
        R::get(&self.scalars).map_or(&[], AsRef::as_ref)
    }
}

/// Kept operands as nested pairs, and their slots likewise.
pub trait Operands<T, Slots> {
    fn read<'a>(&'a self, x: &mut [&'a [T]]);
    /// Runs `edit` on each adjoint that is lent, with its position from `first`.
    fn edit(&self, slots: Slots, first: usize, edit: impl Fn(usize, &mut [T]));
    /// Likewise for tangents.
    fn visit(&self, slots: &mut Slots, first: usize, visit: impl FnMut(usize, &[T]));
}

impl<T> Operands<T, ()> for () {
    #[inline(always)]
    fn read<'a>(&'a self, _: &mut [&'a [T]]) {}

    #[inline(always)]
    fn edit(&self, (): (), _: usize, _: impl Fn(usize, &mut [T])) {}

    #[inline(always)]
    fn visit(&self, (): &mut (), _: usize, _: impl FnMut(usize, &[T])) {}
}

impl<'s, T: Scalar, F: Form<T>, R: Reading, Rest: Operands<T, Slots>, Slots>
    Operands<T, (Slot<'s, F::Lent>, Slots)> for (Kept<T, F, R>, Rest)
{
    #[inline(always)]
    fn read<'a>(&'a self, x: &mut [&'a [T]]) {
        if let [first, rest @ ..] = x {
            *first = self.0.scalars();
            self.1.read(rest);
        }
    }

    #[inline(always)]
    fn edit(&self, (slot, slots): (Slot<'s, F::Lent>, Slots), first: usize, edit: impl Fn(usize, &mut [T])) {
        self.0.form.edit(
            slot,
            #[inline(always)]
            |adjoint| edit(first, adjoint),
        );
        self.1.edit(slots, first + 1, edit);
    }

    #[inline(always)]
    fn visit(
        &self,
        (slot, slots): &mut (Slot<'s, F::Lent>, Slots),
        first: usize,
        mut visit: impl FnMut(usize, &[T]),
    ) {
        self.0.form.read(
            slot.reread(),
            #[inline(always)]
            |direction| visit(first, direction),
        );
        self.1.visit(slots, first + 1, visit);
    }
}

pub struct Record<T, M: Map, X, F: Form<T>> {
    map: M,
    operands: X,
    result: Kept<T, F, M::Result>,
}

impl<T: Scalar, M: Map, X, F: Form<T>> Record<T, M, X, F> {
    #[inline(always)]
    pub fn new<Y: Operand<T, Form = F> + ?Sized>(
        _tie: PhantomData<(T, M)>,
        map: M,
        operands: X,
        result: &Y,
    ) -> Self {
        Record { map, operands, result: Kept::new(result, false) }
    }

    #[inline(always)]
    pub fn push<Slots, Y: Operand<T, Form = F> + ?Sized>(
        self,
        mut slots: Slots,
        result: &Y,
        tangent: &mut F::Adjoint,
    ) where
        X: Operands<T, Slots>,
    {
        if !self.result.form.exists() {
            return;
        }
        let mut scalars = self.result.form.zeros();
        let mut at = At { x: Default::default(), y: self.result.scalars() };
        self.operands.read(&mut at.x);
        self.operands.visit(
            &mut slots,
            0,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |operand, direction| self.map.push(operand, at, direction, scalars.as_mut()),
        );
        // A map that reads no operands is linear in them, and plain arithmetic serves it.
        if M::Operands::READS && !scalars.as_ref().iter().fold(true, |all, scalar| all & scalar.is_finite()) {
            core::hint::cold_path();
            return *tangent = self.settled(slots, result.scalars(), scalars);
        }
        *tangent = self.result.form.assemble(scalars);
    }

    /// By value, so that the usual way can keep everything in registers.
    #[inline(never)]
    fn settled<Slots>(self, mut slots: Slots, result: F::Scalars, mut tangent: F::Scalars) -> F::Adjoint
    where
        X: Operands<T, Slots>,
    {
        let (mut at, mut directions) = (At { x: Default::default(), y: self.result.scalars() }, Vec::new());
        self.operands.read(&mut at.x);
        self.operands
            .visit(&mut slots, 0, |operand, direction| directions.push((operand, direction.to_vec())));
        let push =
            |operand, direction: &[T], tangent: &mut [T]| self.map.push(operand, at, direction, tangent);
        settle(&push, M::HAS_POLES, (at.x, result.as_ref()), &directions, tangent.as_mut());
        self.result.form.assemble(tangent)
    }

    #[inline(always)]
    pub fn pull<Slots>(&self, handed: &[Option<&[T]>], slots: Slots, seed: F::Adjoint)
    where
        X: Operands<T, Slots>,
    {
        if !self.result.form.exists() {
            return;
        }
        let seed = self.result.form.flatten(seed);
        let mut at = At { x: Default::default(), y: self.result.scalars() };
        self.operands.read(&mut at.x);
        for (kept, handed) in at.x.iter_mut().zip(handed) {
            if let (true, Some(handed)) = (kept.is_empty(), handed) {
                *kept = handed;
            }
        }
        self.operands.edit(
            slots,
            0,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |operand, adjoint| self.map.pull(operand, at, seed.as_ref(), adjoint),
        );
    }
}

impl<T: Scalar, M: Map, Rest, F: Form<T>> Record<T, M, (Kept<T, F, M::Operands>, Rest), F> {
    /// For a function that overwrites its first operand, whose adjoint is therefore the seed.
    #[inline(always)]
    pub fn pull_in_place<Slots>(&self, (slot, slots): (Slot<'_, F::Lent, Write>, Slots))
    where
        Rest: Operands<T, Slots>,
    {
        let (first, rest) = &self.operands;
        let mut at = At { x: Default::default(), y: self.result.scalars() };
        at.x[0] = first.scalars();
        rest.read(&mut at.x[1..]);
        first.form.edit(
            slot,
            #[inline(always)]
            |adjoint| {
                let mut seed = first.form.zeros();
                seed.as_mut().copy_from_slice(adjoint);
                adjoint.fill(T::nothing());
                self.map.pull(0, at, seed.as_ref(), adjoint);
                rest.edit(
                    slots,
                    1,
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |operand, adjoint| self.map.pull(operand, at, seed.as_ref(), adjoint),
                );
            },
        );
    }
}
