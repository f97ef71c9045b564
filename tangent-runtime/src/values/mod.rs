//! Values as callers see them: their gradients, seeds and shapes.

pub mod derived;
pub mod differentiable;
pub mod entry;
pub mod inspect;
pub mod kept_shape;
pub mod objects;
pub mod outcome;
pub mod scalar;
pub mod shape;
pub mod types;
