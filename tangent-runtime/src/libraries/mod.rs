//! Rules for the types of other crates.
//!
//! Every value of theirs is seen as a list of scalars, its [`Form`], and the derivative of every function as a
//! linear [`Map`] between such lists, with its transpose. The library itself always computes the value. A rule
//! is then one entry in a `#[rules]` table, which names the function's map.
#![allow(refining_impl_trait, clippy::type_complexity)]

mod calls;
#[cfg(feature = "num-complex")]
mod complex;
mod dual;
mod fixed;
mod form;
mod infinities;
mod kernel;
pub mod maps;
#[cfg(feature = "nalgebra")]
pub mod nalgebra;
#[cfg(feature = "ndarray")]
pub mod ndarray;
mod number;
mod orders;
mod reading;
mod record;
mod stacks;
mod tally;
mod values;

pub use calls::{Calls, Order};
pub use dual::Dual;
pub use fixed::Fixed;
pub use form::*;
pub use maps::Map;
pub use number::{Number, Real, Sweep};
pub use reading::*;
pub use record::*;
pub use stacks::Stacks;

/// The traits that generated code imports.
pub mod rules {
    #[cfg(feature = "num-complex")]
    pub use super::complex::ComplexRules;
    #[cfg(feature = "nalgebra")]
    pub use super::nalgebra::rules::*;
    #[cfg(feature = "ndarray")]
    pub use super::ndarray::rules::*;
}
