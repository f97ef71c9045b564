//! Reverse mode: the adjoint equation and the parameters' gradient, integrated backward with their own error control.
//!
//! The state is never integrated backward, which is unstable. It is replayed from a checkpoint, one block of steps at a
//! time, and interpolated. A longer stretch first gets checkpoints of its own, in half of the room that is left.

use super::failure::Failure;
use super::run::{BLOCK, Run, Walk, room};
use super::stepper::{Stepper, interpolate};
use std::{vec, vec::Vec};

/// A backward step spans at most this many forward ones, so that it cannot miss what those have resolved.
const MOST_SPANNED: usize = 3;

pub struct Gradient {
    pub start: Vec<f64>,
    pub parameters: Vec<f64>,
    pub times: Vec<f64>,
}

struct Backward<'a> {
    run: &'a Run,
    seeds: &'a [Vec<f64>],
    /// How many of the seeds have yet to be added.
    waiting: usize,
    /// The state's adjoint, and then the parameters'.
    adjoint: Stepper,
    replay: Walk,
    /// Those of the stretches that are being reversed, as a stack.
    checkpoints: Vec<f64>,
    /// Where the steps of the block begin and end, and their interpolants.
    ends: Vec<f64>,
    pieces: Vec<[f64; 5]>,
    scratch: [Vec<f64>; 3],
}

/// `seeds` has the adjoint of each state. The gradient is NaN if it cannot be integrated.
pub fn gradient(run: &Run, seeds: &[Vec<f64>]) -> Gradient {
    let (n, len) = (run.sizes.len(), Walk::saved_len(run.sizes.len()));
    // An error in an adjoint matters by what it does to the result, when its value changes by its own size.
    let floors = run.sizes.iter().chain(&run.parameters).map(|it| run.options.relative / it.abs().max(1.0));
    let mut backward = Backward {
        run,
        seeds,
        waiting: seeds.len(),
        adjoint: Stepper::new(n, floors.collect(), run.options),
        replay: Walk::new(n, run.options),
        checkpoints: Vec::with_capacity((room(n) + 1) * len),
        ends: Vec::with_capacity(BLOCK + 1),
        pieces: Vec::with_capacity(BLOCK * n),
        scratch: [(); 3].map(|()| vec![0.0; n]),
    };
    backward.adjoint.time = run.times[run.times.len() - 1];
    let reversed = run.checkpoints.chunks(len).enumerate().rev().try_for_each(|(nth, checkpoint)| {
        backward.checkpoints.extend(checkpoint);
        backward.reverse(run.stride.min(run.steps - nth * run.stride), room(n) / 2)
    });
    add_seeds(&mut backward.adjoint, &mut backward.waiting, run, seeds);
    let mut start = backward.adjoint.state;
    if reversed.is_err() {
        start.fill(f64::NAN);
    }
    let (parameters, mut rate) = (start.split_off(n), vec![0.0; n]);
    let mut along_rate = |nth: usize, adjoint: &[f64]| -> f64 {
        run.rate_at(nth, &mut rate);
        adjoint.iter().zip(&rate).filter(|it| *it.0 != 0.0).map(|(part, rate)| part * rate).sum()
    };
    let mut times: Vec<f64> = seeds.iter().enumerate().map(|(nth, seed)| along_rate(nth, seed)).collect();
    times[0] -= along_rate(0, &start);
    Gradient { start, parameters, times }
}

/// Adds the seeds of the states at the adjoint's time. Returns whether there were any.
fn add_seeds(adjoint: &mut Stepper, waiting: &mut usize, run: &Run, seeds: &[Vec<f64>]) -> bool {
    let before = *waiting;
    while *waiting > 0 && run.times[*waiting - 1] == adjoint.time {
        *waiting -= 1;
        adjoint.state.iter_mut().zip(&seeds[*waiting]).for_each(|(part, seed)| *part += seed);
    }
    *waiting < before
}

impl Backward<'_> {
    /// Takes the adjoint back over the `steps` that follow the last checkpoint, and drops that.
    fn reverse(&mut self, steps: usize, room: usize) -> Result<(), Failure> {
        let (run, field) = (self.run, &mut self.run.field());
        let top = self.checkpoints.len() - Walk::saved_len(run.sizes.len());
        self.replay.restore(&self.checkpoints[top..], field);
        if steps <= BLOCK {
            self.checkpoints.truncate(top);
            self.pieces.clear();
            self.ends.clear();
            self.ends.push(self.replay.stepper.time);
            for nth in 0..steps {
                self.replay.step(&run.times, field)?;
                self.replay.stepper.interpolant(self.ends[nth], &mut self.pieces);
                self.ends.push(self.replay.stepper.time);
            }
            return self.cross_block();
        }
        let stride = steps.div_ceil(room.max(2)).max(BLOCK);
        for _ in 1..steps.div_ceil(stride) {
            (0..stride).try_for_each(|_| self.replay.step(&run.times, field))?;
            self.replay.save(&mut self.checkpoints);
        }
        (0..steps)
            .step_by(stride)
            .rev()
            .try_for_each(|first| self.reverse(stride.min(steps - first), room / 2))
    }

    fn cross_block(&mut self) -> Result<(), Failure> {
        let Backward { run, seeds, waiting, adjoint, ends, pieces, scratch: [state, rate, seed], .. } = self;
        let (n, last) = (state.len(), ends.len() - 2);
        assert!(
            ends[last + 1] == adjoint.time,
            "the equation ran differently when it was repeated; its right-hand side must depend only on its arguments"
        );
        let sign = (ends[1] - ends[0]).signum();
        // The step that holds a time, searched from a neighbour.
        let holder = |time: f64, mut nth: usize| {
            while nth > 0 && sign * (time - ends[nth]) <= 0.0 {
                nth -= 1;
            }
            while nth < last && sign * (time - ends[nth + 1]) > 0.0 {
                nth += 1;
            }
            nth
        };
        let (mut read, mut current) = (last, last);
        let field = &mut |time: f64, adjoint: &[f64], rates: &mut [f64]| {
            read = holder(time, read);
            let share = (time - ends[read]) / (ends[read + 1] - ends[read]);
            state
                .iter_mut()
                .zip(&pieces[read * n..])
                .for_each(|(part, piece)| *part = interpolate(*piece, share));
            seed.iter_mut().zip(adjoint).for_each(|(seed, part)| *seed = -part);
            rates.fill(0.0);
            run.system.0.pull(time, [state, &run.parameters], [rate, seed], rates.split_at_mut(n).into());
        };
        if adjoint.length == 0.0 {
            adjoint.length = (ends[last + 1] - ends[last]).abs();
        }
        adjoint.forget_steps();
        while adjoint.time != ends[0] {
            if add_seeds(adjoint, waiting, run, seeds) {
                adjoint.restart(field);
            }
            current = holder(adjoint.time, current);
            let (spanned, output) =
                (ends[(current + 1).saturating_sub(MOST_SPANNED)], run.times[*waiting - 1]);
            adjoint.floor_scale = adjoint
                .state
                .iter()
                .zip(&run.sizes)
                .fold(0.0, |most, (part, size)| (part.abs() * size).max(most));
            adjoint.step(field, if sign * (output - spanned) > 0.0 { output } else { spanned })?;
        }
        Ok(())
    }
}
