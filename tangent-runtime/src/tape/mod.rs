//! Derivatives by recording, for code that `#[grad]` cannot see: generic functions in other crates, and
//! models that are put together at run time.
//!
//! Arithmetic on a [`Var`] is written to a list as it runs, and the list is then swept for derivatives.
//! [`grad`] does both. A [`Tape`] keeps the list, for several outputs, more sweeps, replay and sparsity.
//!
//! ```
//! # use tangent_runtime as tangent;
//! let gradient = tangent::tape::grad(|x| x[0].ln() + x[0] * x[1], &[2.0, 5.0]);
//! assert_eq!(gradient, [5.5, 2.0]);
//! ```

// The sweeps are `#[inline]` so that only the crates that call them pay for compiling them.

pub(crate) mod arguments;
mod boundaries;
pub(crate) mod bridge;
mod convert;
mod display;
mod float;
mod forward;
mod ids;
mod kinks;
mod node;
mod op;
mod operators;
mod recorder;
mod recording;
mod replay;
mod reverse;
mod second;
mod sparsity;
mod var;

pub use recording::{Inputs, Tape};
pub use replay::ReplayError;
pub use var::Var;

use alloc::vec::Vec;
use core::cell::Cell;

std::thread_local! {
    static SPARE: Cell<Tape> = const { Cell::new(Tape::new()) };
}

/// The gradient of `f` at `x`. The thread keeps the recording's memory for its next call.
///
/// ```
/// # use tangent_runtime as tangent;
/// assert_eq!(tangent::tape::grad(|x| x[0] * x[1], &[2.0, 5.0]), [5.0, 2.0]);
/// ```
pub fn grad(f: impl FnOnce(&[Var]) -> Var, x: &[f64]) -> Vec<f64> {
    value_and_grad(f, x).1
}

/// The value and gradient of `f` at `x`. The thread keeps the recording's memory for its next call.
///
/// ```
/// # use tangent_runtime as tangent;
/// assert_eq!(tangent::tape::value_and_grad(|x| x[0] * x[0], &[3.0]), (9.0, vec![6.0]));
/// ```
pub fn value_and_grad(f: impl FnOnce(&[Var]) -> Var, x: &[f64]) -> (f64, Vec<f64>) {
    // Taken, not borrowed: `f` may ask for a gradient too.
    let mut tape = SPARE.take();
    tape.record(|inputs| [f(&inputs.watch_all(x))]);
    let result = (tape.values()[0], tape.vjp(&[1.0]));
    SPARE.set(tape);
    result
}
