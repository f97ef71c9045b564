//! Assertions on panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
pub fn assert_panics<T>(expected: &str, run: impl FnOnce() -> T) {
    let Err(payload) = catch_unwind(AssertUnwindSafe(run)) else { panic!("no panic says {expected:?}") };
    let message = payload.downcast_ref::<String>().map_or("", String::as_str);
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}
