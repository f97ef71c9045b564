//! The rules that rustc picks by type, for forward mode and higher orders. The macros in `support/rules` of
//! `tangent-macros` spell each at every level.

mod conversions;
mod lookups;
mod reorder;
mod slices;
mod vectors;

pub use super::floats::Along;
pub use lookups::*;
pub use reorder::*;
pub use slices::*;
pub use vectors::*;

use super::dual::*;
use super::dual_edges::{pulled, toward};
use crate::__private as rt;
use crate::support::slot::{Slot, Write};
use core::ops::{Add, Div, Mul, Rem, Sub};
use core::ops::{AddAssign, DivAssign, MulAssign, RemAssign, SubAssign};

/// Where a rule leaves its result's tangent, which is zero beforehand.
type Out<'a, A> = Slot<'a, A, Write>;

/// The slot of an integer.
type Fixed<'a> = Slot<'a, rt::Inert>;

tangent_macros::__tangent_rules!(methods);
tangent_macros::__tangent_rules!(operators);
tangent_macros::__tangent_rules!(mappings);
