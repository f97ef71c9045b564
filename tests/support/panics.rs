//! Assertions on panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

#[track_caller]
pub fn panic_message<T>(run: impl FnOnce() -> T) -> String {
    let Err(payload) = catch_unwind(AssertUnwindSafe(run)) else { panic!("it did not panic") };
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    text.expect("the panic has a message").to_owned()
}

#[track_caller]
pub fn assert_panics<T>(expected: &str, run: impl FnOnce() -> T) {
    let message = panic_message(run);
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}
