//! The testers that the test binaries share.

#![allow(dead_code, unused_imports, unused_macros, reason = "each binary uses its own part")]

mod compare;
mod differences;
mod entry_points;
mod hidden;
mod higher_orders;
mod panics;

pub use compare::{assert_close, assert_same_bits};
pub use differences::differences;
pub(crate) use entry_points::entry_points;
pub use entry_points::{EntryPoints, unit};
pub use hidden::{about_one, draw};
pub use higher_orders::{HigherOrders, LowerOrder};
pub use panics::{assert_panics, panic_message};
