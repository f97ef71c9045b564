//! When a checkpointed loop takes its snapshots, and in which order the backward sweep runs from them.

use super::Digest;
use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

/// The snapshots of one run of a loop.
pub struct Checkpoints<State> {
    /// Each with the number of steps before it, ascending. Boxed, so that spare capacity costs little.
    snapshots: Vec<(usize, Box<State>)>,
    /// The steps begun so far. In the backward sweep, those that are yet to be differentiated.
    steps: usize,
    due: usize,
    /// The number of steps, where it is known beforehand.
    count: Option<usize>,
    limit: Option<usize>,
    /// The state after `steps` steps. There is none if the loop jumped past its end.
    expected: Option<Digest>,
    /// The steps of the current run, and whether it has yet to come to their end.
    running: Range<usize>,
    is_unfinished: bool,
    /// What a taped run must end in.
    goal: Option<Digest>,
}

/// Some steps to run again.
pub struct Run {
    pub from: usize,
    pub to: usize,
    /// They are recorded and differentiated. Otherwise they only lead to the next snapshot.
    pub is_taped: bool,
    begun: usize,
}

impl Run {
    /// Begins a step. At the second, it gives the number that are left.
    #[inline(always)]
    pub fn after_first(&mut self) -> Option<usize> {
        self.begun += 1;
        (self.begun == 2).then(|| self.to - self.from - 1)
    }
}

/// The argument of `snapshots = ..`.
#[inline]
#[track_caller]
pub fn limit(snapshots: usize) -> usize {
    assert!(snapshots > 0, "a checkpointed loop needs at least one snapshot");
    snapshots
}

impl<State> Checkpoints<State> {
    pub fn new(count: Option<usize>, limit: Option<usize>) -> Self {
        let (snapshots, expected, goal) = (Vec::new(), None, None);
        Checkpoints {
            snapshots,
            steps: 0,
            due: 0,
            count,
            limit,
            expected,
            running: 0..0,
            is_unfinished: false,
            goal,
        }
    }

    /// Begins a step, and says whether to [`save`](Self::save) the state before it.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.steps += 1;
        self.steps > self.due
    }

    pub fn save(&mut self, state: State) {
        let at = self.due;
        self.snapshots.push((at, Box::new(state)));
        let taken = self.snapshots.len();
        self.due = at.saturating_add(match (self.limit, self.count) {
            (None, Some(count)) => count.isqrt(),
            // After n steps there are about sqrt(2n) snapshots, and the last segment is as long.
            (None, None) => taken,
            (Some(limit), Some(count)) if taken < limit && count - at > 1 => {
                stride(count - at, limit - taken)
            }
            (Some(_), _) => usize::MAX,
        });
    }

    /// The loop has ended in this state.
    pub fn finish(&mut self, state: Digest) {
        crate::split::meter_bytes(self.snapshots.len() * state.bytes.max(size_of::<State>()));
        self.expected = Some(state);
    }

    /// What to run next, and from which state. An untaped run ends in [`arrive`](Self::arrive). A taped one
    /// lies between [`begin`](Self::begin) and, unless it jumps out, [`confirm`](Self::confirm).
    #[track_caller]
    pub fn next_run(&mut self) -> Option<(Run, State)>
    where
        State: Clone,
    {
        self.check(!self.is_unfinished);
        let &(from, ref state) = self.snapshots.last()?;
        let (to, is_taped, state) = match self.limit.filter(|_| self.steps - from > 1) {
            Some(limit) => {
                (from + stride(self.steps - from, limit - self.snapshots.len()), false, State::clone(state))
            }
            None => (core::mem::replace(&mut self.steps, from), true, *self.snapshots.pop()?.1),
        };
        (self.running, self.is_unfinished) = (from..to, !is_taped);
        Some((Run { from, to, is_taped, begun: 0 }, state))
    }

    /// This may exceed the limit by one, with the state that the very next run starts from.
    pub fn arrive(&mut self, state: State) {
        self.snapshots.push((self.running.end, Box::new(state)));
        self.is_unfinished = false;
    }

    pub fn begin(&mut self, state: Digest) {
        self.goal = self.expected.replace(state);
        self.is_unfinished = self.goal.is_some();
    }

    #[track_caller]
    pub fn confirm(&mut self, state: Digest) {
        self.check(self.goal == Some(state));
        self.is_unfinished = false;
    }

    #[track_caller]
    fn check(&self, is_as_before: bool) {
        assert!(
            is_as_before,
            "a checkpointed loop ran differently when steps {:?} were replayed; \
             it must depend only on the variables that it uses, their clones must not share state, \
             and the functions that it calls must not sum in parallel",
            self.running
        );
    }
}

/// How far to go from a snapshot, to reverse `steps > 1` steps with `free` more in the fewest repetitions.
///
/// With `s` snapshots and at most `r` repetitions of any step, `C(s + r, s)` steps can be reversed: Griewank's
/// binomial checkpointing.
fn stride(steps: usize, free: usize) -> usize {
    let (steps, snapshots) = (steps as u128, free.min(steps) as u128 + 1);
    // The reach of one repetition fewer than is needed, with all the snapshots and with one fewer.
    let (mut reach, mut reach_beyond) = (1, 1);
    for repetitions in 1.. {
        let next = reach * (snapshots + repetitions) / repetitions;
        if next >= steps {
            break;
        }
        (reach, reach_beyond) = (next, next - reach);
    }
    reach.min(steps - reach_beyond) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The untaped steps that reversing takes from one snapshot at the start.
    fn cost(steps: usize, limit: usize) -> usize {
        let mut log = Checkpoints::new(None, Some(limit));
        for at in 0..steps {
            if log.is_due() {
                log.save(at);
            }
        }
        let (mut untaped, mut left) = (0, steps);
        while let Some((run, state)) = log.next_run() {
            assert_eq!(state, run.from);
            if run.is_taped {
                assert_eq!((run.from + 1, run.to), (left, left));
                left -= 1;
            } else {
                assert!(log.snapshots.len() <= limit);
                untaped += run.to - run.from;
                log.arrive(run.to);
            }
        }
        assert_eq!(left, 0);
        untaped
    }

    #[test]
    fn the_binomial_schedule_is_the_cheapest() {
        const STEPS: usize = 80;
        let mut fewer: Vec<usize> = (0..=STEPS).map(|steps| steps * steps.saturating_sub(1) / 2).collect();
        for limit in 1..8 {
            let mut best = fewer.clone();
            for steps in (2..=STEPS).filter(|_| limit > 1) {
                best[steps] =
                    (1..steps).map(|first| first + fewer[steps - first] + best[first]).min().unwrap();
            }
            for (steps, &best) in best.iter().enumerate() {
                assert_eq!(cost(steps, limit), best, "{steps} steps, {limit} snapshots");
            }
            fewer = best;
        }
    }
}
