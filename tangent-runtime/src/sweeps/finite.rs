//! The option `check_finite`: panics at the first derivative that is infinite or NaN.

use crate::adjoint::{Adjoint, AnyAdjoint};
use core::fmt;
use core::panic::Location;
use num_traits::ToPrimitive;

/// One run of one of the user's operations.
#[derive(Clone, Copy)]
pub struct Site<const N: usize> {
    location: &'static Location<'static>,
    /// Stands in for `location` in a function that was copied from its file.
    place: Option<&'static str>,
    operation: &'static str,
    /// `None` for what is not a number.
    operands: [Option<f64>; N],
}

#[track_caller]
pub fn site<const N: usize>(operation: &'static str, operands: [Option<f64>; N]) -> Site<N> {
    Site { location: Location::caller(), place: None, operation, operands }
}

impl<const N: usize> Site<N> {
    pub fn at(self, place: &'static str) -> Self {
        Site { place: Some(place), ..self }
    }
}

impl<const N: usize> fmt::Display for Site<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let place: &dyn fmt::Display = if let Some(place) = &self.place { place } else { self.location };
        write!(formatter, "`{}` at {place}, with operands (", self.operation)?;
        for (at, operand) in self.operands.iter().enumerate() {
            formatter.write_str(if at == 0 { "" } else { ", " })?;
            match operand {
                Some(number) => write!(formatter, "{number:?}")?,
                None => formatter.write_str("_")?,
            }
        }
        formatter.write_str(")")
    }
}

/// `(&&&Operand(&value)).number_()` is the value, if it is a number or a reference to one.
pub struct Operand<'a, T: ?Sized>(pub &'a T);

pub trait Number {
    fn number_(&self) -> Option<f64>;
}

impl<T: ToPrimitive> Number for &&Operand<'_, T> {
    fn number_(&self) -> Option<f64> {
        self.0.to_f64()
    }
}

impl<T: ToPrimitive> Number for &Operand<'_, &T> {
    fn number_(&self) -> Option<f64> {
        self.0.to_f64()
    }
}

pub trait Other {
    fn number_(&self) -> Option<f64> {
        None
    }
}

impl<T: ?Sized> Other for Operand<'_, T> {}

/// An adjoint, or a view of one that has no size.
pub trait Finite {
    fn has_finite_floats(&self) -> bool;
}

impl<A: Adjoint> Finite for A {
    #[inline(always)]
    fn has_finite_floats(&self) -> bool {
        self.all_finite()
    }
}

impl<A: Adjoint> Finite for [A] {
    #[inline(always)]
    fn has_finite_floats(&self) -> bool {
        A::are_finite(self)
    }
}

impl Finite for dyn AnyAdjoint {
    fn has_finite_floats(&self) -> bool {
        self.all_finite_any()
    }
}

#[inline(always)]
pub fn is_finite(derivative: &(impl Finite + ?Sized)) -> bool {
    derivative.has_finite_floats()
}

/// `derivative` is by operand number `by` in reverse mode, and that of an output in forward mode.
#[track_caller]
pub fn check_finite<const N: usize>(derivative: &(impl Finite + ?Sized), site: Site<N>, by: Option<usize>) {
    match by {
        _ if derivative.has_finite_floats() => {}
        Some(at) => panic!("tangent: the derivative by operand {} is not finite: {site}", at + 1),
        None => panic!("tangent: the tangent is not finite: {site}"),
    }
}
