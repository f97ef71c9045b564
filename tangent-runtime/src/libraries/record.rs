//! What a rule's forward sweep leaves for its pullback: the map, and copies of the values that the map reads.

use super::form::{Form, Operand};
use super::infinities::settle;
use super::lists::ScalarList;
use super::maps::{At, Map, pull_outlined};
use super::reading::Reading;
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Slot, Write};
use crate::values::scalar::Scalar;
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
    /// See [`ScalarList::IS_SHORT`].
    const ARE_SHORT: bool;

    fn read<'a>(&'a self, x: &mut [&'a [T]]);
    /// Runs `edit` on each adjoint that is lent, with its position from `first`.
    fn edit(&self, slots: Slots, first: usize, edit: impl Fn(usize, &mut [T]));
    /// Likewise for tangents.
    fn visit(&self, slots: &mut Slots, first: usize, visit: impl FnMut(usize, &[T]));
    /// Copies the tangents, by way of a list of their own. So no call sees where they are, and they can stay in registers.
    fn copy(&self, slots: &mut Slots, first: usize, copies: &mut Pooled<(usize, Pooled<T>)>);
}

impl<T> Operands<T, ()> for () {
    const ARE_SHORT: bool = true;

    #[inline(always)]
    fn read<'a>(&'a self, _: &mut [&'a [T]]) {}

    #[inline(always)]
    fn edit(&self, (): (), _: usize, _: impl Fn(usize, &mut [T])) {}

    #[inline(always)]
    fn visit(&self, (): &mut (), _: usize, _: impl FnMut(usize, &[T])) {}

    #[inline(always)]
    fn copy(&self, (): &mut (), _: usize, _: &mut Pooled<(usize, Pooled<T>)>) {}
}

impl<'s, T: Scalar, F: Form<T>, R: Reading, Rest: Operands<T, Slots>, Slots, Access>
    Operands<T, (Slot<'s, F::Lent, Access>, Slots)> for (Kept<T, F, R>, Rest)
{
    const ARE_SHORT: bool = F::Scalars::IS_SHORT && Rest::ARE_SHORT;

    #[inline(always)]
    fn read<'a>(&'a self, x: &mut [&'a [T]]) {
        if let [first, rest @ ..] = x {
            *first = self.0.scalars();
            self.1.read(rest);
        }
    }

    #[inline(always)]
    fn edit(
        &self,
        (slot, slots): (Slot<'s, F::Lent, Access>, Slots),
        first: usize,
        edit: impl Fn(usize, &mut [T]),
    ) {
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
        (slot, slots): &mut (Slot<'s, F::Lent, Access>, Slots),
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

    #[inline(always)]
    fn copy(
        &self,
        (slot, slots): &mut (Slot<'s, F::Lent, Access>, Slots),
        first: usize,
        copies: &mut Pooled<(usize, Pooled<T>)>,
    ) {
        #[inline(never)]
        fn append<T: Copy>(copies: &mut Pooled<(usize, Pooled<T>)>, operand: usize, direction: &[T]) {
            copies.push((operand, Pooled::copied(direction)));
        }
        self.0.form.read(
            slot.reread(),
            #[inline(always)]
            |direction| {
                let mut own = self.0.form.zeros();
                own.as_mut().copy_from_slice(direction);
                append(copies, first, own.as_ref());
            },
        );
        self.1.copy(slots, first + 1, copies);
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
        if self.result.form.exists() {
            *tangent = result.form().assemble(self.pushed(&mut slots, result));
        }
    }

    /// For a function that overwrites its first operand.
    #[inline(always)]
    pub fn push_in_place<'s, Slots, Y: Operand<T, Form = F> + ?Sized>(
        self,
        mut slots: (Slot<'s, F::Lent, Write>, Slots),
        result: &Y,
    ) where
        X: Operands<T, (Slot<'s, F::Lent, Write>, Slots)>,
    {
        let scalars = self.pushed(&mut slots, result);
        result.form().edit(
            slots.0,
            #[inline(always)]
            |tangent| tangent.copy_from_slice(scalars.as_ref()),
        );
    }

    #[inline(always)]
    fn pushed<Slots, Y: Operand<T, Form = F> + ?Sized>(self, slots: &mut Slots, result: &Y) -> F::Scalars
    where
        X: Operands<T, Slots>,
    {
        let mut scalars = self.result.form.zeros();
        // Adding to -0.0 takes no instruction.
        if const { F::Scalars::IS_SHORT } {
            scalars.as_mut().fill(T::nothing());
        }
        let mut at = At { x: Default::default(), y: self.result.scalars() };
        self.operands.read(&mut at.x);
        // A map that reads nothing is linear, and its result needs no test.
        let is_linear = const { !M::Operands::READS && !M::Result::READS };
        self.operands.visit(
            slots,
            0,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |operand, direction| {
                if const { !(X::ARE_SHORT && F::Scalars::IS_SHORT) } {
                    push_outlined(&self.map, operand, at, direction, scalars.as_mut());
                } else if is_linear {
                    self.map.push(operand, at, direction, scalars.as_mut());
                } else {
                    self.map.push_short(operand, at, direction, scalars.as_mut());
                }
            },
        );
        if is_linear || is_finite(scalars.as_ref()) {
            return scalars;
        }
        core::hint::cold_path();
        let mut directions = Pooled::new();
        self.operands.copy(slots, 0, &mut directions);
        self.settled(directions, result.scalars())
    }

    /// By value, so that the usual way can keep everything in registers.
    #[inline(never)]
    fn settled<Slots>(self, directions: Pooled<(usize, Pooled<T>)>, result: F::Scalars) -> F::Scalars
    where
        X: Operands<T, Slots>,
    {
        let (mut at, mut tangent) =
            (At { x: Default::default(), y: self.result.scalars() }, self.result.form.zeros());
        self.operands.read(&mut at.x);
        push_at_edge(&self.map, at, result.as_ref(), &directions, tangent.as_mut());
        tangent
    }

    #[inline(always)]
    fn pull_one<Slots, Y: Operands<T, Slots>>(
        &self,
        operand: usize,
        at: At<T>,
        seed: &[T],
        adjoint: &mut [T],
    ) {
        if const { Y::ARE_SHORT && F::Scalars::IS_SHORT } {
            self.map.pull_short(operand, at, seed, adjoint);
        } else {
            pull_outlined(&self.map, operand, at, seed, adjoint);
        }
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
            |operand, adjoint| self.pull_one::<Slots, X>(operand, at, seed.as_ref(), adjoint),
        );
    }
}

#[inline(always)]
fn is_finite<T: Scalar>(scalars: &[T]) -> bool {
    scalars.iter().fold(true, |all, scalar| all & scalar.is_finite())
}

/// One copy of this serves values of all sizes and storages.
#[inline(never)]
fn push_outlined<T: Scalar>(map: &impl Map, operand: usize, at: At<T>, direction: &[T], tangent: &mut [T]) {
    map.push(operand, at, direction, tangent);
}

/// The tangent with all the rules for zeros and infinities.
#[cold]
fn push_at_edge<T: Scalar, M: Map>(
    map: &M,
    at: At<T>,
    result: &[T],
    directions: &[(usize, Pooled<T>)],
    tangent: &mut [T],
) {
    let push =
        |operand, direction: &[T], tangent: &mut [T]| push_outlined(map, operand, at, direction, tangent);
    directions.iter().for_each(|(operand, direction)| push(*operand, direction, tangent));
    if M::Operands::READS && !is_finite(tangent) {
        settle(&push, M::HAS_POLES, (at.x, result), directions, tangent);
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
                self.pull_one::<Slots, Rest>(0, at, seed.as_ref(), adjoint);
                rest.edit(
                    slots,
                    1,
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |operand, adjoint| self.pull_one::<Slots, Rest>(operand, at, seed.as_ref(), adjoint),
                );
            },
        );
    }
}
