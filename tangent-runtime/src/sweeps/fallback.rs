//! Calls whose callee may turn out to have no rule: what `sweep!` and `method!` expand to.
//!
//! Each expansion holds both the call of the rule and the plain call, and a value of type [`Ruled`] or
//! [`Plain`] that says which one runs. The other is only type-checked, against a stand-in if need be.

use crate::adjoint::Varying;
use crate::adjoint::probe::{Probe, Witness, probe};
use crate::sweeps::slot::{Ignored, Reread, Slot, Unread};
use alloc::{boxed::Box, collections::VecDeque, string::String, vec::Vec};
use core::marker::PhantomData;

/// The callee has a rule.
#[derive(Clone, Copy, Default)]
pub struct Ruled;

/// The callee has no rule, and the plain call runs.
#[derive(Clone, Copy, Default)]
pub struct Plain;

/// What a stand-in for a rule returns.
pub struct NoSweep;

#[cold]
fn not_taken() -> ! {
    unreachable!("tangent: the other side of this call is the one that runs")
}

impl Ruled {
    #[inline(always)]
    pub const fn is_ruled(self) -> bool {
        true
    }

    #[inline(always)]
    pub fn receiver<Receiver, StandIn>(self, receiver: Receiver, _: StandIn) -> Receiver {
        receiver
    }

    #[inline(always)]
    pub fn ruled<R, P>(self, sweep: (R, P)) -> (R, P) {
        sweep
    }

    #[inline(always)]
    pub fn answer<R>(self, value: R) -> R {
        value
    }

    #[inline(always)]
    pub fn plain<R, P, Idle>(self, _: R, _: Idle) -> (R, P) {
        not_taken()
    }

    #[inline(always)]
    pub fn require(self, _: Self) {}

    pub fn plain_result<R>(self, _: &R) -> Probe<()> {
        probe(&())
    }

    /// These four mirror the steps by which [`Plain`] makes a pullback.
    #[inline(always)]
    pub fn parameters<F, R>(self, _: &F, _: &R) -> Self {
        self
    }

    #[inline(always)]
    pub fn next_parameter(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn added_parameter(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn idle<A>(self, _: Witness<A>) {}
}

impl Plain {
    #[inline(always)]
    pub const fn is_ruled(self) -> bool {
        false
    }

    #[inline(always)]
    pub fn receiver<Receiver, StandIn>(self, _: Receiver, stand_in: StandIn) -> StandIn {
        stand_in
    }

    #[inline(always)]
    pub fn ruled<R, P>(self, _: NoSweep) -> (R, P) {
        not_taken()
    }

    #[inline(always)]
    pub fn answer<R>(self, _: NoSweep) -> R {
        not_taken()
    }

    #[inline(always)]
    pub fn plain<R, P>(self, value: R, pullback: P) -> (R, P) {
        (value, pullback)
    }

    #[inline(always)]
    pub fn require<Callee: HasRule>(self, _: Callee) {}

    /// What the plain call gives, if it runs.
    pub fn plain_result<R>(self, value: &R) -> Probe<R> {
        probe(value)
    }

    #[inline(always)]
    pub fn parameters<F: Function<List>, List, R: DiscreteResult<F>>(
        self,
        _: &F,
        _: &R,
    ) -> Parameters<List, ()> {
        Parameters(PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "this function has no derivative",
    label = "it gets a closure or a mutable borrow that varies, or a cell beside a varying value",
    note = "put `#[grad]` on the function",
    note = "if you mean to drop the derivative, wrap what it is given in `tangent::constant(..)`"
)]
pub trait HasRule {}

/// A result of the function `F` that cannot carry a derivative. A function that returns `()` is called for
/// an effect, which may be to store its argument.
#[diagnostic::on_unimplemented(
    message = "`{F}` has no derivative",
    label = "called on a varying value",
    note = "put `#[grad]` on the function, or write its derivative in a `#[tangent::adjoint]` template",
    note = "if it is generic over its float type, wrap the call in `tangent::taped(..)`",
    note = "if you mean to drop the derivative, wrap the call in `tangent::constant(..)`"
)]
pub trait DiscreteResult<F> {}

#[diagnostic::do_not_recommend]
impl<R: Discrete, F> DiscreteResult<F> for R {}

/// A type with no float inside, apart from an error.
pub trait Discrete {}

macro_rules! discrete {
    (@ [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Discrete for $type {}
    };
    ($($generics:tt $($type:ty),*;)*) => {$($(discrete!(@ $generics $type);)*)*};
}

discrete! {
    [] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize;
    [] bool, char, str, String, core::cmp::Ordering, core::num::NonZeroUsize, core::time::Duration, Option<()>;
    [E] Result<(), E>;
    [T: Discrete] Option<T>, Vec<T>, VecDeque<T>, [T], core::ops::Range<T>, core::ops::RangeInclusive<T>;
    [T: Discrete + ?Sized] &T, &mut T, Box<T>;
    [T: Discrete, E] Result<T, E>;
    [T: Discrete, const N: usize] [T; N];
    [A: Discrete, B: Discrete] (A, B);
    [A: Discrete, B: Discrete, C: Discrete] (A, B, C);
    [A: Discrete, B: Discrete, C: Discrete, D: Discrete] (A, B, C, D);
}

/// Whether a method's receiver has a rule. The impl with the most references that applies is the answer.
pub trait Side<S: Default> {
    #[inline(always)]
    fn side_of_receiver(&self) -> S {
        S::default()
    }
}

impl<T: Discrete + ?Sized> Side<Plain> for &&&Probe<T> {}
impl<T: Varying + ?Sized> Side<Ruled> for &&Probe<T> {}
impl<T: Varying + ?Sized> Side<Ruled> for &Probe<&mut T> {}
impl<T: ?Sized> Side<Plain> for Probe<T> {}

/// The types of a function's parameters on their way from the list `Left` to the list `Pointees`, which says
/// what the pullback may be handed again. Both are nested pairs.
pub struct Parameters<Left, Pointees>(PhantomData<(Left, Pointees)>);

#[inline(always)]
pub fn parameters<List>() -> Parameters<List, ()> {
    Parameters(PhantomData)
}

impl<T: ?Sized, Left, Pointees> Parameters<(&T, Left), Pointees> {
    #[inline(always)]
    pub fn next_parameter(self) -> Parameters<Left, (Pointees, PhantomData<T>)> {
        Parameters(PhantomData)
    }
}

impl<Pointees> Parameters<(), Pointees> {
    /// One that a tangent function has and the plain function lacks.
    #[inline(always)]
    pub fn added_parameter(self) -> Parameters<(), (Pointees, PhantomData<dyn Unread>)> {
        Parameters(PhantomData)
    }
}

/// Serves the parameters that are not shared references, for which the inherent method does not exist.
pub trait NextParameter<Left, Pointees>: Sized {
    #[inline(always)]
    fn next_parameter(self) -> Parameters<Left, (Pointees, PhantomData<dyn Unread>)> {
        Parameters(PhantomData)
    }
}

impl<T, Left, Pointees> NextParameter<Left, Pointees> for Parameters<(T, Left), Pointees> {}

pub trait Function<List> {}

macro_rules! list {
    () => { () };
    ($First:ident $($Rest:ident)*) => { ($First, list!($($Rest)*)) };
}

macro_rules! pointees {
    ($Done:ty;) => { $Done };
    ($Done:ty; $First:ident $($Rest:ident)*) => { pointees!(($Done, PhantomData<$First>); $($Rest)*) };
}

macro_rules! slot {
    ($T:ident) => { Slot<'_, Ignored> };
}

macro_rules! arities {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        arities!(@ $First $($Rest)*);
        arities!($($Rest)*);
    };
    (@ $($T:ident)*) => {
        impl<F: FnOnce($($T),*) -> R, R, $($T),*> Function<list!($($T)*)> for F {}

        impl<$($T: ?Sized),*> Parameters<(), pointees!((); $($T)*)> {
            /// A pullback that does nothing.
            #[inline(always)]
            pub fn idle<A>(
                self,
                _: Witness<A>,
            ) -> impl FnOnce($(Reread<'_, $T>,)* $(slot!($T),)* A) + 'static + use<A, $($T),*> {
                |$(_: Reread<'_, $T>,)* $(_: slot!($T),)* _: A| {}
            }
        }
    };
}
// Each higher order doubles the count.
arities! {
    T0 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11 T12 T13 T14 T15
    T16 T17 T18 T19 T20 T21 T22 T23 T24 T25 T26 T27 T28 T29 T30
}
