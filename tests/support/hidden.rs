//! Plain functions that give another number at each call.

use std::cell::Cell;

thread_local!(static DRAWS: Cell<u32> = const { Cell::new(0) });

/// Stands for a global generator or a clock.
pub fn draw() -> f64 {
    DRAWS.set(DRAWS.get() + 1);
    f64::from(DRAWS.get())
}

/// 1, but for the last bits, which change as those of a sum over a `HashMap` do.
pub fn about_one() -> f64 {
    1.0 + (draw() * draw() % 11.0 - 5.0) * f64::EPSILON
}
