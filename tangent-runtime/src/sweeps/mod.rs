//! What the generated sweeps call, as `rt::..`.

pub mod caches;
pub mod careful;
pub mod checks;
pub mod columns;
pub mod errors;
pub mod fallback;
pub mod finite;
pub mod kept_part;
pub mod kernels;
pub mod lanes;
pub mod listed;
pub mod locate;
pub mod markers;
pub mod meter;
pub mod pullbacks;
pub mod readable;
#[cfg(feature = "std")]
pub mod sealed;
pub mod slot;
pub mod split;
pub mod stack;
pub mod vector_math;
