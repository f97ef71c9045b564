//! The rules that rustc picks by type, for forward mode and higher orders. The compiler's `runtime_macros/rules`
//! spell each at every level.

mod conversions;

pub use super::floats::Along;

use super::dual::*;
use super::dual_edges::{pulled, toward};
use super::number::*;
use crate::__private as rt;
use crate::sweeps::slot::{Slot, Write};
use core::ops::{Add, Div, Mul, Rem, Sub};
use core::ops::{AddAssign, DivAssign, MulAssign, RemAssign, SubAssign};

/// Where a rule leaves its result's tangent, which is zero beforehand.
pub(crate) type Out<'a, A> = Slot<'a, A, Write>;

tangent_macros::__tangent_rules!(methods);
tangent_macros::__tangent_rules!(operators);
tangent_macros::__tangent_rules!(mappings);
