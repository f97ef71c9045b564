//! Makes one value depend on another with an unknown slope, and leaves both as they are.
//!
//! The rule `doubt(target, source)` serves types that the macro cannot see. In place of each value it takes an
//! adjoint that is full of NaN.

use crate::adjoint::{Adjoint, AnyAdjoint, Inert, Queue, Seq};
use crate::forward::Directions;
use crate::support::rounding::Size;
use crate::sweeps::careful::is_reached;
use crate::sweeps::slot::{Loan, Reread, Slot, Write};
use crate::values::scalar::Scalar;
use core::any::Any;

/// The primitives that the macro has templates for.
pub trait Doubt: Scalar {
    /// The one float that adds nothing to any other, not even to the sign of a zero.
    #[inline(always)]
    fn doubt_(self) -> Self {
        -Self::zero()
    }

    /// An adjoint times a slope that is unknown at a point. That may be infinite, so a computed zero gives NaN too.
    #[inline(always)]
    fn unknown_(self, _: Self) -> Self {
        if is_reached(self) { Self::nan() } else { self }
    }
}

impl<T: Scalar> Doubt for T {}

type Source<'a> = Slot<'a, dyn AnyAdjoint>;
type Target<'a> = Slot<'a, dyn AnyAdjoint, Write>;
type Unused<'a> = Slot<'a, Inert, Write>;

/// `None` too if the adjoint has another type, as that of a `#[constant]` field or a trait object does.
fn opened<'a, A: Adjoint, Access>(slot: Slot<'a, dyn AnyAdjoint, Access>, _: &A) -> Option<&'a mut A> {
    let Loan::Whole(adjoint, _) = slot.0 else { return None };
    (adjoint as &mut dyn Any).downcast_mut()
}

fn moves<B: Adjoint>(tangent: Source<'_>, source: &B) -> bool {
    opened(tangent, source).is_some_and(|tangent| {
        let mut size = Size::default();
        tangent.measure(&mut size);
        size.largest > 0.0 || !tangent.all_finite()
    })
}

fn blur<A: Adjoint, Access>(slot: Slot<'_, dyn AnyAdjoint, Access>, unknown: &A) {
    if let Some(adjoint) = opened(slot, unknown) {
        adjoint.merge(unknown.clone());
    }
}

/// Leaves a NaN even in the tangent of a `None` or an empty `Vec`, for the caller to find.
fn blur_tangent<A: Adjoint>(slot: Target<'_>, unknown: &A) {
    fn extend<T: Scalar>(tangent: &mut dyn Any) {
        if let Some(Seq(elements)) = tangent.downcast_mut::<Seq<T>>() {
            elements.push(T::nan());
        } else if let Some(elements) = tangent.downcast_mut::<Queue<T>>() {
            elements.as_seq().0.push(T::nan());
        }
    }

    let Some(tangent) = opened(slot, unknown) else { return };
    tangent.merge(unknown.clone());
    tangent.scale(f64::NAN);
    if tangent.all_finite() {
        extend::<f64>(tangent);
        extend::<f32>(tangent);
    }
}

pub fn doubt_tangent<A: Adjoint, B: Adjoint>(
    target: A,
    source: B,
    d_target: Target<'_>,
    d_source: Source<'_>,
    _: &mut Inert,
) {
    if moves(d_source, &source) {
        blur_tangent(d_target, &target);
    }
}

pub fn doubt_per_direction<A: Adjoint, B: Adjoint>(
    target: A,
    source: B,
    d_target: Directions<Target<'_>>,
    d_source: Directions<Source<'_>>,
    _: &mut Directions<Inert>,
) {
    let directions = d_target.0.into_iter().zip(d_source.0);
    directions.for_each(|(d_target, d_source)| {
        doubt_tangent(target.clone(), source.clone(), d_target, d_source, &mut Inert)
    });
}

#[allow(clippy::too_many_arguments)]
pub fn doubt_tangent_of_order_2<A: Adjoint, B: Adjoint>(
    target: A,
    source: B,
    first_target: Target<'_>,
    first_source: Source<'_>,
    _: &mut Inert,
    second_target: Target<'_>,
    second_source: Source<'_>,
    mixed_target: Target<'_>,
    mixed_source: Source<'_>,
    _: Unused<'_>,
    _: &mut Inert,
) {
    let (first, second) = (moves(first_source, &source), moves(second_source, &source));
    if first {
        blur_tangent(first_target, &target);
    }
    if second {
        blur_tangent(second_target, &target);
    }
    if first || second || moves(mixed_source, &source) {
        blur_tangent(mixed_target, &target);
    }
}

/// A sweep, given its tangent function's added parameters and what it does with them, and its pullback's slots.
///
/// The pullback ignores the target's adjoint, since a `None` or an empty `Vec` has none.
macro_rules! sweep {
    (
        $name:ident, $count:literal, ($($parameter:ident: $Parameter:ty),*) $($tangent:ident)?;
        $($slot:tt: $Slot:ty),*; $($source:ident),*
    ) => {
        #[allow(clippy::too_many_arguments, clippy::type_complexity)]
        pub fn $name<A: Adjoint, B: Adjoint>(
            _: [bool; $count],
            _target: A,
            source: B,
            $($parameter: $Parameter),*
        ) -> ((), impl FnOnce($(reread!($slot),)* $($Slot,)* Inert) + use<A, B>) {
            tangent!($($tangent)?(_target, source.clone(), $($parameter),*));
            ((), move |$(_: reread!($slot),)* $($slot: $Slot,)* _: Inert| { $(blur($source, &source);)* })
        }
    };
}

macro_rules! reread {
    ($slot:tt) => { Reread<'_> };
}

macro_rules! tangent {
    ($name:ident $arguments:tt) => {
        $name $arguments
    };
    ($arguments:tt) => {};
}

sweep!(doubt_sweep, 2, (); _: Target<'_>, value: Source<'_>; value);
sweep! {
    doubt_sweep_of_order_2, 5, (d_target: Target<'_>, d_source: Source<'_>, out: &mut Inert) doubt_tangent;
    _: Target<'_>, value: Source<'_>, _: Target<'_>, first: Source<'_>, _: Unused<'_>; value, first
}
sweep! {
    doubt_sweep_of_order_3, 11,
    (
        first_target: Target<'_>, first_source: Source<'_>, first_out: &mut Inert,
        second_target: Target<'_>, second_source: Source<'_>,
        mixed_target: Target<'_>, mixed_source: Source<'_>, mixed_out: Unused<'_>, second_out: &mut Inert
    ) doubt_tangent_of_order_2;
    _: Target<'_>, value: Source<'_>, _: Target<'_>, first: Source<'_>, _: Unused<'_>,
    _: Target<'_>, second: Source<'_>, _: Target<'_>, mixed: Source<'_>, _: Unused<'_>, _: Unused<'_>;
    value, first, second, mixed
}
