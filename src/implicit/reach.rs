//! How far a solver may have stopped from the root.

use super::error::{Cause, Singular};
use super::inverse::largest;

/// How far a Newton step may move a solution: relative to its size, or in all where the root is near 0.
pub const RELATIVE_REACH: f64 = 1e-4;
const ABSOLUTE_REACH: f64 = 1e-6;

/// `blur` says what the rounding of the equation's values leaves open of each unknown.
pub fn check_reach(solution: &[f64], step: &[f64], blur: impl Fn(usize) -> f64) -> Result<(), Singular> {
    let reach = (RELATIVE_REACH * largest(solution)).max(ABSOLUTE_REACH);
    let far = (0..step.len()).find(|&at| step[at].abs() > reach + 256.0 * blur(at));
    far.map_or(Ok(()), |unknown| Err(Cause::NoRoot { unknown }.error()))
}
