//! Derivative rules that rustc picks by type. Generated code imports them all.

mod conversions;
mod floats;
mod mapping;
mod operators;

pub use crate::adjoint::tuple::{
    Part0, Part1, Part2, Part3, Part4, Part5, Part6, Part7, Part8, Part9, Part10, Part11,
};
pub use crate::support::namesakes::Placement as _;
pub use crate::sweeps::checks::{AsFloat, AsInteger, Hold};
pub use crate::sweeps::finite::{Number as _, Other as _};
pub use conversions::*;
pub use floats::*;
pub use mapping::*;
pub use operators::*;
