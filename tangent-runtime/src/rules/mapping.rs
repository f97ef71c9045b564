//! Functions of std's that call a closure for each element.
//!
//! The closure records as it runs, so each pullback calls the popping closure once for each call, last first.
//! The pullbacks are function pointers, which unlike closures do not capture the lifetimes in `T` and `U`.

use crate::adjoint::{Adjoint, AdjointOf, Inert, ResultAdjoint, Varying};
use crate::sweeps::slot::{Reread, Slot};

type Pop<'a, A, B> = &'a mut dyn FnMut(&mut A, B);
type Pullback<Whole, A, B, Seed> = fn(Reread<'_>, Reread<'_>, Slot<'_, Whole>, Pop<'_, A, B>, Seed);
type OfOne<T, U> = Pullback<AdjointOf<T>, AdjointOf<T>, AdjointOf<U>, AdjointOf<U>>;
type OfOk<T, U> =
    Pullback<ResultAdjoint<AdjointOf<T>>, AdjointOf<T>, AdjointOf<U>, ResultAdjoint<AdjointOf<U>>>;
type OfEach<T, U, const N: usize> =
    Pullback<[AdjointOf<T>; N], AdjointOf<T>, AdjointOf<U>, [AdjointOf<U>; N]>;
type OfPositions<B, const N: usize> = fn(Reread<'_>, Pop<'_, Inert, B>, [B; N]);

pub trait ArrayMapRule<T: Varying, const N: usize> {
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> ([U; N], OfEach<T, U, N>);
}

impl<T: Varying, const N: usize> ArrayMapRule<T, N> for [T; N] {
    #[inline(always)]
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> ([U; N], OfEach<T, U, N>) {
        (self.map(f), |_, _, d, pop, seed| {
            d.with(|d| d.iter_mut().zip(seed).rev().for_each(|(d, seed)| pop(d, seed)));
        })
    }
}

#[inline(always)]
fn of_one<A: Adjoint, B>(is_present: bool) -> Pullback<A, A, B, B> {
    if is_present { |_, _, d, pop, seed| d.with(|d| pop(d, seed)) } else { |_, _, _, _, _| {} }
}

pub trait OptionMapRule<T: Varying> {
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> (Option<U>, OfOne<T, U>);
}

impl<T: Varying> OptionMapRule<T> for Option<T> {
    #[inline(always)]
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> (Option<U>, OfOne<T, U>) {
        let pullback = of_one(self.is_some());
        (self.map(f), pullback)
    }
}

pub trait ResultMapRule<T: Varying, E> {
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> (Result<U, E>, OfOk<T, U>);
}

impl<T: Varying, E> ResultMapRule<T, E> for Result<T, E> {
    #[inline(always)]
    fn map_sweep<U: Varying>(self, _: [bool; 2], f: &mut dyn FnMut(T) -> U) -> (Result<U, E>, OfOk<T, U>) {
        let pullback: OfOk<T, U> = match self {
            Ok(_) => |_, _, d, pop, seed| d.with(|d| pop(&mut d.ok, seed.ok)),
            Err(_) => |_, _, d, _, seed| d.with(|d| d.error.merge(seed.error)),
        };
        (self.map(f), pullback)
    }
}

/// `array::from_fn`.
#[inline(always)]
pub fn from_fn_sweep<U: Varying, const N: usize>(
    _: [bool; 1],
    f: &mut dyn FnMut(usize) -> U,
) -> ([U; N], OfPositions<U::Adjoint, N>) {
    (core::array::from_fn(f), |_, pop, seed| seed.into_iter().rev().for_each(|seed| pop(&mut Inert, seed)))
}
