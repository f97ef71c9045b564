//! Small things that generated code calls, as `rt::..`.

pub mod careful;
pub mod checks;
pub mod custom;
pub mod derived;
pub mod entry;
pub mod error_guard;
pub mod errors;
pub mod fallback;
pub mod finite;
pub mod inspect;
pub mod kernels;
pub mod lanes;
pub mod locate;
pub mod markers;
pub mod namesakes;
pub mod outcome;
pub mod probe;
pub mod ranges;
pub mod rounding;
pub mod sequence;
pub mod shape;
pub mod slot;
pub mod stack;
