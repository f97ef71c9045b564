//! Dormand and Prince's pair of orders 5 and 4, with its interpolant.
//!
//! A step depends only on the time, the proposed length and the state. So a replay from those repeats every bit.

use super::failure::Failure;
use super::options::Options;
use std::{vec, vec::Vec};
use tangent_runtime::__private::{is_long, wide_if};

const SOLUTION: [f64; 6] = [35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0];
const ERROR: [f64; 7] =
    [71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -1.0 / 40.0];
const BULGE: [f64; 7] = [
    -12715105075.0 / 11282082432.0,
    0.0,
    87487479700.0 / 32700410799.0,
    -10690763975.0 / 1880347072.0,
    701980252875.0 / 199316789632.0,
    -1453857185.0 / 822651844.0,
    69997945.0 / 29380423.0,
];

/// Writes the rate of change at a time and a state.
pub trait Field: FnMut(f64, &[f64], &mut [f64]) {}

impl<F: FnMut(f64, &[f64], &mut [f64])> Field for F {}

pub struct Stepper {
    pub time: f64,
    /// The size of the next step to try.
    pub length: f64,
    pub state: Vec<f64>,
    /// The error that each part may have beyond the relative one is this, times `floor_scale`.
    pub floors: Vec<f64>,
    pub floor_scale: f64,
    /// The field reads this many parts of the state. The others are integrals.
    inputs: usize,
    options: Options,
    steps: usize,
    /// After a step, the state before it.
    other: Vec<f64>,
    /// After a step, the first and the last have changed places.
    slopes: [Vec<f64>; 7],
}

/// `target = start + length * weights · slopes`. Slopes with the weight 0 are not read.
#[inline(always)]
fn advance<const N: usize>(
    target: &mut [f64],
    start: &[f64],
    length: f64,
    weights: [f64; N],
    slopes: &[Vec<f64>; 7],
) {
    let (start, slopes) =
        (&start[..target.len()], core::array::from_fn::<_, N, _>(|nth| &slopes[nth][..target.len()]));
    for at in 0..target.len() {
        target[at] = start[at] + length * weighted(weights, slopes, at);
    }
}

#[inline(always)]
fn weighted<const N: usize>(weights: [f64; N], slopes: [&[f64]; N], at: usize) -> f64 {
    let mut sum = -0.0;
    for nth in 0..N {
        if weights[nth] != 0.0 {
            sum += weights[nth] * slopes[nth][at];
        }
    }
    sum
}

struct Allowed<'a> {
    floors: &'a [f64],
    floor_scale: f64,
    relative: f64,
}

/// Writes the new state, and gives the largest error in units of what is allowed. One pass serves both, since the
/// integrals of an adjoint may be many.
#[inline(always)]
fn finish(target: &mut [f64], start: &[f64], length: f64, slopes: &[Vec<f64>; 7], allowed: Allowed) -> f64 {
    let len = target.len();
    let (start, floors) = (&start[..len], &allowed.floors[..len]);
    let [a, b, c, d, e, f, g] = slopes;
    let (a, b, c, d, e, f, g) = (&a[..len], &b[..len], &c[..len], &d[..len], &e[..len], &f[..len], &g[..len]);
    // The bits of numbers without a sign have their order, with NaN above all.
    let mut most = 0_i64;
    for at in 0..len {
        let end = start[at] + length * weighted(SOLUTION, [a, b, c, d, e, f], at);
        let scale = allowed.floor_scale * floors[at] + 0.5 * allowed.relative * (start[at].abs() + end.abs());
        // The last term makes it NaN if the state is not finite.
        let error =
            length * weighted(ERROR, [a, b, c, d, e, f, g], at) / (scale + f64::MIN_POSITIVE) + 0.0 * end;
        (target[at], most) = (end, most.max(error.abs().to_bits().cast_signed()));
    }
    f64::from_bits(most.cast_unsigned())
}

impl Stepper {
    pub fn new(inputs: usize, floors: Vec<f64>, options: Options) -> Stepper {
        let zeros = vec![0.0; floors.len()];
        let (state, other, slopes) = (zeros.clone(), zeros.clone(), core::array::from_fn(|_| zeros.clone()));
        Stepper {
            time: 0.0,
            length: 0.0,
            state,
            floors,
            floor_scale: 1.0,
            inputs,
            options,
            steps: 0,
            other,
            slopes,
        }
    }

    /// Needed after any change of the time or the state.
    pub fn restart(&mut self, field: &mut impl Field) {
        field(self.time, &self.state[..self.inputs], &mut self.slopes[0]);
    }

    pub fn rate(&self) -> &[f64] {
        &self.slopes[0]
    }

    /// A step that changes the state by about a hundredth.
    pub fn first_length(&self, span: f64) -> f64 {
        let size = |parts: &[f64]| {
            let scales = self
                .state
                .iter()
                .zip(&self.floors)
                .map(|(it, floor)| floor + self.options.relative * it.abs());
            parts.iter().zip(scales).fold(0.0, |size, (part, scale)| (part.abs() / scale).max(size))
        };
        (0.01 * size(&self.state) / size(self.rate()))
            .max(1e-6 * span)
            .min(1e-2 * span)
            .max(64.0 * f64::EPSILON * self.time.abs())
    }

    /// Leaves the new state in `other`, and gives its error in units of the tolerance.
    fn attempt(&mut self, field: &mut impl Field, end: f64) -> f64 {
        let Stepper { time, state, other, slopes, floors, .. } = self;
        let (n, h) = (self.inputs, end - *time);
        macro_rules! stages {
            ($($nth:literal at $when:expr => $weights:expr;)*) => {$(
                advance(&mut other[..n], state, h, $weights, slopes);
                field($when, &other[..n], &mut slopes[$nth]);
            )*};
        }
        stages! {
            1 at *time + 0.2 * h => [0.2];
            2 at *time + 0.3 * h => [3.0 / 40.0, 9.0 / 40.0];
            3 at *time + 0.8 * h => [44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0];
            4 at *time + 8.0 / 9.0 * h => [19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0];
            5 at end => [9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0];
            6 at end => SOLUTION;
        }
        let allowed = Allowed { floors, floor_scale: self.floor_scale, relative: self.options.relative };
        wide_if(
            is_long([state.len()]),
            #[inline(always)]
            || finish(other, state, h, slopes, allowed),
        )
    }

    /// One step toward `limit`, which it reaches exactly and never passes.
    pub fn step(&mut self, field: &mut impl Field, limit: f64) -> Result<(), Failure> {
        let (left, mut most_growth) = (limit - self.time, 5.0);
        self.steps += 1;
        loop {
            let is_last = left.abs() <= 1.01 * self.length;
            let end = if is_last { limit } else { self.time + self.length.copysign(left) };
            let (length, is_out_of_steps) = ((end - self.time).abs(), self.steps > self.options.max_steps);
            if is_out_of_steps || !is_last && length <= 8.0 * f64::EPSILON * self.time.abs() {
                return Err(Failure { time: self.time, is_out_of_steps });
            }
            let error = self.attempt(field, end);
            // `max` takes 0.2 for a NaN.
            let next = length * (0.9 * error.powf(-0.2)).max(0.2).min(most_growth);
            if error <= 1.0 {
                // A step that the limit has cut short says little about the next.
                (self.time, self.length) =
                    (end, if is_last && next > length { next.max(self.length) } else { next });
                core::mem::swap(&mut self.state, &mut self.other);
                self.slopes.swap(0, 6);
                return Ok(());
            }
            (self.length, most_growth) = (next, 1.0);
        }
    }

    /// Appends the last step's interpolant, for each part of the state. The step began at `start`.
    pub fn interpolant(&self, start: f64, pieces: &mut Vec<[f64; 5]>) {
        let (h, mut slopes) = (self.time - start, self.slopes.each_ref().map(Vec::as_slice));
        slopes.swap(0, 6);
        pieces.extend((0..self.state.len()).map(|at| {
            let change = self.state[at] - self.other[at];
            let lead = h * slopes[0][at] - change;
            [self.other[at], change, lead, change - h * slopes[6][at] - lead, h * weighted(BULGE, slopes, at)]
        }));
    }

    /// A replay takes only steps that have been counted.
    pub fn forget_steps(&mut self) {
        self.steps = 0;
    }
}

/// The value of an interpolant after this share of its step.
#[inline]
pub fn interpolate([start, change, lead, lag, bulge]: [f64; 5], share: f64) -> f64 {
    start + share * (change + (1.0 - share) * (lead + share * (lag + (1.0 - share) * bulge)))
}
