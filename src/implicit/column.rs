//! Compares one column of a Jacobian with finite differences.
//!
//! No one step suits every scale. An entry passes if any step confirms it, which the first usually does. It is wrong only
//! if two steps agree with each other on another slope.

use std::vec::Vec;

/// The relative difference that confirms an entry.
const CLOSE: f64 = 1e-6;
/// The second step of a pair, relative to the first.
const SECOND: f64 = 0.61;
/// Relative to the unknown's scale, and away from 0. The negative ones serve at the edge of a domain.
const STEPS: [f64; 7] = [1e-8, -1e-8, 1e-10, 1e-6, -1e-12, 1e-14, 1e-4];

/// An entry that no step has confirmed.
struct Doubt {
    row: usize,
    entry: f64,
    /// The slope at the last step.
    last: f64,
    /// By how much the slope exceeded it at the best pair of steps.
    least: f64,
    is_refuted: bool,
}

impl Doubt {
    /// Takes the slopes at a pair of steps. Rounding may have moved them by `blur`.
    fn weigh(&mut self, long: f64, short: f64, blur: f64) {
        let excess =
            if (long - self.entry).abs() > (short - self.entry).abs() { long } else { short } - self.entry;
        // A slope that grows as the step shrinks belongs to a step that is too long.
        let is_settled = short.abs() <= 1.01 * long.abs();
        self.is_refuted |=
            is_settled && (long - short).abs() < 0.01 * excess.abs() && excess.abs() > 64.0 * blur;
        // A step that is too short changes nothing, which would seem to confirm a zero.
        if (long + short).is_finite()
            && excess.abs() < self.least.abs()
            && (self.entry != 0.0 || excess.abs() > blur)
        {
            self.least = excess;
        }
    }
}

pub struct Column {
    pub at: usize,
    steps: Vec<f64>,
    taken: usize,
    /// A shorter step may confirm an entry, but cannot show that it is too small to matter.
    shortest_telling: f64,
    doubts: Vec<Doubt>,
}

impl Column {
    /// `sizes` are those of the terms in each equation.
    pub fn new(at: usize, x: f64, entries: Vec<f64>, sizes: &[f64]) -> Column {
        // The change of this unknown that first matters to an equation. It is `x` or more.
        let reaches = sizes.iter().zip(&entries).map(|(size, entry)| size / entry.abs());
        let scale = reaches.filter(|reach| reach.is_normal()).reduce(f64::min).unwrap_or(x.abs());
        // An unknown may be small only because it is near 0, which says nothing of its scale.
        let is_small = scale < 1e-3;
        let scales = [scale].into_iter().chain(is_small.then_some(1.0));
        let pairs = STEPS.iter().flat_map(|step| scales.clone().map(move |scale| step * scale));
        let pairs = pairs.chain(is_small.then_some([1e-20, 1e-30]).into_iter().flatten());
        let exact = |step: f64| (x + step * x.signum()) - x;
        let paired = pairs.map(|step| [step, SECOND * step].map(exact)).filter(|pair| pair[1] != 0.0);
        let doubt =
            |(row, entry)| Doubt { row, entry, last: f64::NAN, least: f64::INFINITY, is_refuted: false };
        Column {
            at,
            steps: paired.filter(|pair| pair[0] != pair[1]).flatten().collect(),
            taken: 0,
            shortest_telling: 0.5 * STEPS[0] * if is_small { 1.0 } else { scale },
            doubts: entries.into_iter().enumerate().map(doubt).collect(),
        }
    }

    /// The next change of the unknown, unless it is done.
    pub fn step(&self) -> Option<f64> {
        self.steps.get(self.taken).copied().filter(|_| !self.doubts.is_empty())
    }

    /// Takes what that step has changed in each equation.
    pub fn take(&mut self, changes: impl Iterator<Item = f64>, sizes: &[f64]) {
        let (changes, step): (Vec<f64>, f64) = (changes.collect(), self.steps[self.taken]);
        let (is_second, is_telling) = (self.taken % 2 == 1, step.abs() >= self.shortest_telling);
        self.doubts.retain_mut(|doubt| {
            let blur = 16.0 * f64::EPSILON * sizes[doubt.row] / step.abs();
            let slope = changes[doubt.row] / step;
            let (excess, last) = (slope - doubt.entry, core::mem::replace(&mut doubt.last, slope));
            if is_second {
                doubt.weigh(last, slope, blur);
            }
            // After a refutation, one step may agree by chance.
            let is_close = excess.abs() < CLOSE * doubt.entry.abs() || is_telling && excess.abs() <= blur;
            doubt.is_refuted || !is_close
        });
        self.taken += 1;
        // A second step can only refute, so it is left out where the first has raised no suspicion.
        if !is_second && self.doubts.iter().all(|doubt| doubt.last == doubt.entry) {
            self.taken += 1;
        }
    }

    /// The rows of the wrong entries, each with the slope's excess.
    pub fn errors(&self) -> impl Iterator<Item = (usize, f64)> {
        self.doubts.iter().filter(|doubt| doubt.is_refuted).map(|doubt| (doubt.row, doubt.least))
    }
}
