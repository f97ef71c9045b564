//! Reads source text without rustc's tokens.
//!
//! rustc gives every token of a parsed string one span, and reports the string's errors as the user's. proc-macro2's own
//! tokens know their lines, and are quicker too. The two kinds cannot be mixed, so only plain data comes back.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

/// How much deeper code may nest here than on rustc's stack of 8 MB.
pub const HEADROOM: usize = 16;

thread_local! {
    static IS_OFFLINE: Cell<bool> = const { Cell::new(false) };
}

/// proc-macro2 has one switch for the whole process.
static SWITCH: Mutex<()> = Mutex::new(());

pub fn is_on() -> bool {
    IS_OFFLINE.get()
}

/// Runs `job` on a thread of its own, whose end frees the texts that it has parsed.
pub fn run<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    if IS_OFFLINE.get() {
        return job();
    }
    let _turn = SWITCH.lock().unwrap_or_else(PoisonError::into_inner);
    proc_macro2::fallback::force();
    let outcome = std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(HEADROOM * 2 * (8 << 20)).spawn_scoped(scope, || {
                IS_OFFLINE.set(true);
                job()
            });
        thread.unwrap_or_else(|error| panic!("cannot start a thread: {error}")).join()
    });
    proc_macro2::fallback::unforce();
    outcome.unwrap_or_else(|payload| std::panic::resume_unwind(payload))
}
