//! The methods of std that only move, copy or pick elements. Each is one entry, which serves every mode and order.
//!
//! An entry has std's signature. Its statements run before the plain call, and it ends in two closures: the first moves
//! tangents as the method moves values, and the second moves adjoints back. See `docs/extending.md`.

mod entries;
pub(crate) mod functions;
mod heaps;
mod lookups;
mod queues;
mod reorder;
mod slices;
mod sorting;
mod vectors;

use crate::adjoint::Inert;
use crate::sweeps::slot::Slot;
pub use entries::*;
pub use heaps::*;
pub use lookups::*;
pub use queues::*;
pub use reorder::*;
pub use slices::*;
pub use sorting::selection_swaps;
pub use vectors::*;

/// The slot of an integer.
type Fixed<'a> = Slot<'a, Inert>;
