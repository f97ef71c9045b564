//! The testers that the test binaries share.

#![allow(dead_code, unused_imports, unused_macros, reason = "each binary uses its own part")]

mod compare;
mod differences;
mod entry_points;
mod higher_orders;

pub use compare::{assert_close, assert_same_bits};
pub use differences::differences;
pub(crate) use entry_points::entry_points;
pub use entry_points::{EntryPoints, unit};
pub use higher_orders::{HigherOrders, LowerOrder};

/// With this set, every function is tuned as in a release build. Naming it makes cargo rebuild when it changes.
const _: Option<&str> = option_env!("TANGENT_TUNE");
