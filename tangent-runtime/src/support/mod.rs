//! Small things that know nothing of derivatives.

pub mod error_guard;
pub mod matrices;
pub mod namesakes;
pub mod pool;
pub mod ranges;
pub mod rounding;
pub mod sequence;
pub mod wide;
