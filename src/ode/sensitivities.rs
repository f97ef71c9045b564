//! Forward mode: the state and its tangent, integrated side by side.

use super::failure::Failure;
use super::run::Run;
use super::stepper::Stepper;
use std::{vec, vec::Vec};

/// The tangent of each state. It is NaN if it cannot be integrated.
pub fn along(run: &Run, start: &[f64], parameters: &[f64], times: &[f64]) -> Vec<Vec<f64>> {
    integrate(run, start, parameters, times)
        .unwrap_or_else(|_| vec![vec![f64::NAN; start.len()]; times.len()])
}

/// A time that does not move adds nothing, even where the rate is infinite.
fn shifted(tangent: &[f64], rate: &[f64], shift: f64) -> Vec<f64> {
    tangent
        .iter()
        .zip(rate)
        .map(|(part, rate)| if shift == 0.0 { *part } else { part + rate * shift })
        .collect()
}

fn integrate(run: &Run, start: &[f64], parameters: &[f64], times: &[f64]) -> Result<Vec<Vec<f64>>, Failure> {
    let (n, mut rate) = (start.len(), vec![0.0; start.len()]);
    run.rate_at(0, &mut rate);
    let start = shifted(start, &rate, -times[0]);
    // The tangent's absolute tolerance grows with the direction.
    let moves = start.iter().zip(&run.sizes).chain(parameters.iter().zip(&run.parameters));
    let size = moves.fold(0.0, |size, (by, value)| (by.abs() / value.abs().max(1.0)).max(size));
    let floors = [vec![run.options.absolute; n], vec![size * run.options.absolute; n]].concat();
    let field = &mut |time, both: &[f64], rates: &mut [f64]| {
        let (state, tangent) = both.split_at(n);
        run.system.0.push(
            time,
            [state, &run.parameters],
            [tangent, parameters],
            rates.split_at_mut(n).into(),
        );
    };
    let mut stepper = Stepper::new(2 * n, floors, run.options);
    (stepper.time, stepper.length) = (run.times[0], run.checkpoints.get(1).copied().unwrap_or(0.0));
    stepper.state = [&run.states[0][..], &start].concat();
    stepper.restart(field);
    let tangent_at = |(&time, &shift): (&f64, &f64)| {
        while stepper.time != time {
            stepper.step(field, time)?;
        }
        Ok(shifted(&stepper.state[n..], stepper.rate(), shift))
    };
    run.times.iter().zip(times).map(tangent_at).collect()
}
