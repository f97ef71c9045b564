//! What rules for the types of other crates are made of. `interface` lists the public part.
//!
//! Every value of theirs is seen as a list of scalars, its [`Form`], and the derivative of every function as a
//! linear [`Map`] between such lists, with its transpose. The library itself always computes the value. A rule
//! is then one entry in a `#[rules]` table, which names the function's map.
#![allow(refining_impl_trait, clippy::type_complexity)]

mod arithmetic;
mod calls;
mod dual;
mod fixed;
mod form;
mod infinities;
mod kernel;
mod lists;
pub mod maps;
mod number;
mod orders;
mod parts;
mod pullback;
mod reading;
#[cfg(feature = "any-nalgebra")]
pub mod real_fields;
mod record;
mod stacks;
mod tally;
mod values;
mod windows;
mod zip;

pub use calls::Calls;
pub use dual::Dual;
pub use fixed::Fixed;
pub use form::*;
pub use lists::ScalarList;
pub use maps::{Formula, Map, Outputs, Results, Scalars, Traced};
pub use number::{Number, Real, Sweep};
pub use parts::*;
pub use pullback::KeptBy;
pub use reading::*;
pub use record::*;
pub use stacks::Stacks;
pub use windows::*;
pub use zip::*;
