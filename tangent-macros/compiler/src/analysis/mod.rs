//! Questions about a function's IR, each answered in one place.

pub mod dependence;
mod draws;
pub mod effects;
mod fusion;
mod influence;
mod owned;
mod scratch;
mod stable;
mod staircases;
mod uses;
mod value_flow;
mod views;

pub use draws::{Draws, calls_out};
pub use fusion::{Fusion, Unfused, fusions, why_unfused};
pub use influence::{influences, observed};
pub use owned::handed_over;
pub use scratch::carries_nothing;
pub use stable::Stability;
pub use staircases::{Staircase, staircases};
pub use uses::Uses;
pub use value_flow::bound_by;
pub use views::Views;
