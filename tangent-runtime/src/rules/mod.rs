//! Derivative rules that rustc picks by type. Generated code imports them all.

pub use crate::adjoint::tuple::{
    Part0, Part1, Part2, Part3, Part4, Part5, Part6, Part7, Part8, Part9, Part10, Part11,
};
