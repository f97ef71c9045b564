//! What generated programs run on besides `tangent`, with which it shares no code.
//!
//! The oracle takes derivatives an infinitesimal step away from the point, in numbers that do not overflow. So it
//! meets no tie and no pole, and needs no rule for one.

pub mod dual;
pub mod effects;
mod functions;
mod operators;
pub mod precision;
pub mod run;
mod ties;
pub mod wide;

/// What a program over dual numbers imports.
pub mod prelude {
    pub use super::dual::{Dual, Dual as T, ToDual};
    pub use super::effects::{note, tick};
    pub use super::operators::SumInAnyOrder;
    pub use super::run::{Promise, enter_template};
    pub use crate::update;

    pub fn draw(site: u32) -> Dual {
        super::effects::draw(site).into()
    }
}
