//! Workloads in everyday spellings. Their gradients by hand are derived on paper, but not tuned.

pub mod bundle_from_fn;
pub mod det_minors;
pub mod gmm_structs;
pub mod particle;
pub mod rk4_collect;
pub mod slice_cursor;
