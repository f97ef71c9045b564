//! The plain solution, and the checkpoints from which it can be repeated.

use super::failure::Failure;
use super::options::Options;
use super::stepper::{Field, Stepper};
use super::system::System;
use std::{rc::Rc, vec, vec::Vec};

/// The backward sweep keeps the interpolants of this many steps at once.
pub const BLOCK: usize = 32;
/// The checkpoints of a run hold about this many numbers, within these limits on their count.
const NUMBERS: usize = 1 << 18;
const FEWEST: usize = 32;
const MOST: usize = 256;

pub struct Run {
    pub system: System,
    pub parameters: Vec<f64>,
    pub times: Vec<f64>,
    pub options: Options,
    pub states: Vec<Vec<f64>>,
    /// The size of each part of the state: the largest that it gets, or where the absolute tolerance takes over.
    pub sizes: Vec<f64>,
    pub steps: usize,
    /// One for every `stride` steps, as [`Walk::save`] writes them.
    pub checkpoints: Vec<f64>,
    pub stride: usize,
}

/// The solution on its way through the times.
pub struct Walk {
    pub stepper: Stepper,
    /// The first of the times that it has not reached.
    next: usize,
}

impl Walk {
    pub fn new(n: usize, options: Options) -> Walk {
        Walk { stepper: Stepper::new(n, vec![options.absolute; n], options), next: 0 }
    }

    /// The numbers in a checkpoint of a state of `n`.
    pub fn saved_len(n: usize) -> usize {
        n + 3
    }

    pub fn save(&self, checkpoints: &mut Vec<f64>) {
        checkpoints.extend([self.stepper.time, self.stepper.length, self.next as f64]);
        checkpoints.extend(&self.stepper.state);
    }

    pub fn restore(&mut self, checkpoint: &[f64], field: &mut impl Field) {
        (self.stepper.time, self.stepper.length, self.next) =
            (checkpoint[0], checkpoint[1], checkpoint[2] as usize);
        self.stepper.state.copy_from_slice(&checkpoint[3..]);
        self.stepper.forget_steps();
        self.stepper.restart(field);
    }

    fn pass_times(&mut self, times: &[f64]) {
        while times.get(self.next) == Some(&self.stepper.time) {
            self.next += 1;
        }
    }

    pub fn step(&mut self, times: &[f64], field: &mut impl Field) -> Result<(), Failure> {
        self.stepper.step(field, times[self.next])?;
        self.pass_times(times);
        Ok(())
    }
}

/// How many checkpoints a run of a state of `n` keeps. It is even.
pub fn room(n: usize) -> usize {
    (NUMBERS / Walk::saved_len(n)).clamp(FEWEST, MOST) & !1
}

impl Run {
    pub fn new(
        system: &System,
        start: &[f64],
        parameters: &[f64],
        times: &[f64],
        options: Options,
    ) -> Result<Rc<Run>, Failure> {
        assert!(!times.is_empty(), "`times` is empty, but must begin with the time of the start");
        assert!(
            times.iter().all(|it| it.is_finite()) && (times.is_sorted() || times.iter().rev().is_sorted()),
            "`times` must be finite, and all rise or all fall"
        );
        assert!(
            options.relative > 0.0 && options.absolute > 0.0,
            "both tolerances must be above 0, unlike those in {options:?}"
        );
        let field =
            &mut |time, state: &[f64], rate: &mut [f64]| system.0.rate(time, [state, parameters], rate);
        let (n, len) = (start.len(), Walk::saved_len(start.len()));
        let (mut walk, full) = (Walk::new(n, options), room(n) * len);
        walk.restore(&[&[times[0], 0.0, 0.0], start].concat(), field);
        walk.stepper.length = walk.stepper.first_length((times[times.len() - 1] - times[0]).abs());
        walk.pass_times(times);

        let (mut states, mut checkpoints, mut steps, mut stride) =
            (Vec::new(), Vec::with_capacity(full), 0, BLOCK);
        let mut sizes = vec![options.absolute / options.relative; n];
        loop {
            states.resize_with(walk.next, || walk.stepper.state.clone());
            sizes.iter_mut().zip(&walk.stepper.state).for_each(|(size, part)| *size = size.max(part.abs()));
            if walk.next == times.len() {
                let (system, parameters, times) = (system.clone(), parameters.to_vec(), times.to_vec());
                return Ok(Rc::new(Run {
                    system,
                    parameters,
                    times,
                    options,
                    states,
                    sizes,
                    steps,
                    checkpoints,
                    stride,
                }));
            }
            if steps & (stride - 1) == 0 {
                // Once there is no room, every other one goes.
                if checkpoints.len() == full {
                    (0..full / 2)
                        .step_by(len)
                        .for_each(|at| checkpoints.copy_within(2 * at..2 * at + len, at));
                    checkpoints.truncate(full / 2);
                    stride *= 2;
                }
                walk.save(&mut checkpoints);
            }
            walk.step(times, field)?;
            steps += 1;
        }
    }

    pub fn field(&self) -> impl Field {
        |time, state: &[f64], rate: &mut [f64]| self.system.0.rate(time, [state, &self.parameters], rate)
    }

    /// The rate of change at one of the times.
    pub fn rate_at(&self, nth: usize, rate: &mut [f64]) {
        self.field()(self.times[nth], &self.states[nth], rate);
    }
}
