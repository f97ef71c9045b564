//! When a checkpointed loop takes its snapshots, and in which order the backward sweep runs from them.

use super::{Comparison, Digest, Rehearsal, Tally, Trail};
use crate::support::rounding::Size;
use alloc::{boxed::Box, vec::Vec};
use core::{mem::take, ops::Range};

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
    purpose: Purpose,
    /// The number of the step that is running, where the loop leaves a trail.
    step: usize,
    /// That of the current run, or in the first run of the steps since the last snapshot.
    trail: Trail,
    /// Those of the first run, each with the step that it starts at.
    first_trails: Vec<(usize, Trail)>,
    /// That of the taped runs so far within the last of those.
    replayed: Trail,
    size: Size,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    First,
    /// It leads to the next snapshot.
    Advance,
    Rehearsal,
    Tape,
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
            purpose: Purpose::First,
            step: 0,
            trail: Trail::default(),
            first_trails: Vec::new(),
            replayed: Trail::default(),
            size: Size::default(),
        }
    }

    /// Begins a step, and says whether to [`save`](Self::save) the state before it.
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.steps += 1;
        self.steps > self.due
    }

    #[inline(always)]
    pub fn count_step(&mut self) {
        self.step += 1;
    }

    #[inline(always)]
    pub fn tally(&mut self, place: usize) -> &mut Tally {
        self.trail.tally(place, self.step)
    }

    /// Files the trail of the steps that have just run, and compares it once the replays have caught up.
    #[track_caller]
    fn end_trail(&mut self) {
        let trail = take(&mut self.trail);
        match self.purpose {
            Purpose::First if trail.is_empty() => {}
            Purpose::First => {
                trail.measure(&mut self.size);
                self.first_trails.extend(self.snapshots.last().map(|&(from, _)| (from, trail)));
            }
            Purpose::Advance | Purpose::Rehearsal => {}
            Purpose::Tape => {
                self.replayed.add(trail);
                let first = self.first_trails.pop_if(|(from, _)| *from == self.steps);
                if first.is_some() || self.steps == 0 {
                    let (replayed, (_, first)) = (take(&mut self.replayed), first.unwrap_or_default());
                    self.check(first.matches(&replayed, self.size));
                }
            }
        }
    }

    pub fn save(&mut self, state: State) {
        self.end_trail();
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
        crate::sweeps::meter::meter_bytes(self.snapshots.len() * state.bytes().max(size_of::<State>()));
        self.size.include(state.size.largest, state.size.epsilon);
        self.expected = Some(state);
    }

    /// What to run next, and from which state. An untaped run ends in [`arrive`](Self::arrive). A taped one
    /// lies between [`begin`](Self::begin) and, unless it jumps out, [`confirm`](Self::confirm). With `rehearses` it
    /// comes up again.
    #[track_caller]
    pub fn next_run(&mut self, rehearses: bool) -> Option<(Run, State)>
    where
        State: Clone,
    {
        self.check(!self.is_unfinished);
        self.end_trail();
        let &(from, ref state) = self.snapshots.last()?;
        let (to, purpose, state) = match self.limit.filter(|_| self.steps - from > 1) {
            Some(limit) => (
                from + stride(self.steps - from, limit - self.snapshots.len()),
                Purpose::Advance,
                State::clone(state),
            ),
            None if rehearses => (self.steps, Purpose::Rehearsal, State::clone(state)),
            None => (core::mem::replace(&mut self.steps, from), Purpose::Tape, *self.snapshots.pop()?.1),
        };
        let is_taped = purpose != Purpose::Advance;
        (self.running, self.is_unfinished, self.purpose, self.step) = (from..to, !is_taped, purpose, from);
        Some((Run { from, to, is_taped, begun: 0 }, state))
    }

    /// This may exceed the limit by one, with the state that the very next run starts from.
    pub fn arrive(&mut self, state: State) {
        self.snapshots.push((self.running.end, Box::new(state)));
        self.is_unfinished = false;
    }

    pub fn begin(&mut self, state: Digest) {
        self.size.include(state.size.largest, state.size.epsilon);
        self.goal =
            if self.purpose == Purpose::Tape { self.expected.replace(state) } else { self.expected.clone() };
        self.is_unfinished = self.goal.is_some();
    }

    /// An empty digest, with room for a state like the last.
    pub fn digest(&self) -> Digest {
        Digest::like(self.expected.as_ref())
    }

    pub fn comparison(&self) -> Comparison<'_> {
        Comparison::new(self.goal.as_ref(), self.size)
    }

    #[track_caller]
    pub fn confirm(&mut self, matches: bool) {
        self.check(matches);
        (self.goal, self.is_unfinished) = (None, false);
    }

    /// A taped run has been differentiated.
    #[track_caller]
    pub fn conclude(&self, rehearsal: &mut Rehearsal) {
        self.check(rehearsal.agrees());
    }

    #[track_caller]
    fn check(&self, is_as_before: bool) {
        assert!(
            is_as_before,
            "a checkpointed loop ran differently when steps {:?} were replayed; \
             it must depend only on the variables that it uses, and their clones must not share state",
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
        while let Some((run, state)) = log.next_run(false) {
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
