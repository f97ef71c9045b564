//! Ordinary differential equations, with derivatives by the start, the parameters and the times.
//!
//! [`solve()`] is an adaptive Runge–Kutta method of order 5, for problems that are not stiff. Reverse mode integrates the
//! adjoint equation backward, from a fixed number of checkpoints. Forward mode integrates the sensitivities.
//!
//! ```
//! use tangent::{grad, ode};
//!
//! #[grad]
//! fn decay(_time: f64, y: &[f64], p: &[f64], rate: &mut [f64]) {
//!     rate[0] = -p[0] * y[0];
//! }
//!
//! #[grad]
//! fn left(k: f64) -> Result<f64, ode::Failure> {
//!     let states = ode::solve(&ode::system!(decay), &[1.0], &[k], &[0.0, 2.0], ode::Options::default())?;
//!     Ok(states[1][0])
//! }
//!
//! assert!((left::grad(0.5)? + 2.0 * (-1.0_f64).exp()).abs() < 1e-7);
//! # Ok::<(), ode::Failure>(())
//! ```

mod adjoint;
mod failure;
mod options;
mod run;
mod sensitivities;
mod stepper;
mod system;

use crate::{constant, grad};
pub use failure::Failure;
pub use options::Options;
use run::Run;
use std::{rc::Rc, vec::Vec};
pub use system::System;

#[doc(inline)]
pub use crate::__ode_system as system;

/// The state at each of the `times`. The first of them is that of `start`, and the others rise or fall from it.
///
/// # Errors
///
/// If the solution stops being finite, or needs more steps than `options` allows.
///
/// # Panics
///
/// If `times` is empty, not finite or out of order, or a tolerance is not above 0.
#[grad(wrt(start, parameters, times))]
pub fn solve(
    system: &System,
    start: &[f64],
    parameters: &[f64],
    times: &[f64],
    options: Options,
) -> Result<Vec<Vec<f64>>, Failure> {
    let run = constant(Run::new(system, start, parameters, times, options))?;
    Ok(states(run, start, parameters, times))
}

fn states(run: Rc<Run>, _start: &[f64], _parameters: &[f64], _times: &[f64]) -> Vec<Vec<f64>> {
    run.states.clone()
}

#[crate::adjoint(states)]
fn states_adjoint(y: Vec<Vec<f64>>, run: Rc<Run>, start: &[f64], parameters: &[f64], times: &[f64]) {
    let gradient = adjoint::gradient(&run, &d[y]);
    d[start] = gradient.start;
    d[parameters] = gradient.parameters;
    d[times] = gradient.times;
}

#[crate::tangent(states)]
fn states_tangent(y: Vec<Vec<f64>>, run: Rc<Run>, start: &[f64], parameters: &[f64], times: &[f64]) {
    d[y] = sensitivities::along(&run, &d[start], &d[parameters], &d[times]);
}
