//! What `check!` runs: both modes against each other, and against differences of the plain function.

use super::Linear;
use super::differences::{Estimate, Outputs, Slopes, differences};
use crate::support::rounding::{magnitude, weight};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::entry::filled;
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};
use num_traits::Float;

/// The scalars for the arguments of one call. Those that it lacks stay as they are.
pub struct Point<'a>(pub(super) core::slice::Iter<'a, f64>);

impl Point<'_> {
    pub fn moved_each<T: Movable>(&mut self, values: &[T]) -> Vec<T> {
        values.iter().map(|value| *value.moved(self)).collect()
    }

    pub fn moved_copy<T: Parameter + ?Sized>(&mut self, value: &T) -> T::Gradient {
        let mut copy = filled(value.zero_gradient(), value.to_adjoint());
        copy.update_scalars(&mut |old| self.0.next().map_or(old, |new| *new));
        copy
    }
}

#[diagnostic::on_unimplemented(
    message = "`check!` cannot make a changed copy of a `{Self}`",
    note = "check a `#[grad]` function that takes owned values or slices of them, and calls this one"
)]
pub trait Movable {
    fn moved(&self, point: &mut Point) -> Box<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Differentiable> Movable for T {
    fn moved(&self, point: &mut Point) -> Box<T> {
        Box::new(point.moved_copy(self))
    }
}

/// What the plain function and the two modes give at one point.
struct Findings {
    point: Vec<f64>,
    counts: Vec<usize>,
    /// The outputs: plain, in forward mode, and in reverse mode.
    values: [Vec<f64>; 3],
    /// Column by column.
    forward: Vec<Vec<f64>>,
    /// Row by row.
    reverse: Vec<Vec<f64>>,
    epsilon: f64,
}

impl Findings {
    fn of(linear: &mut Linear) -> Findings {
        let ((rows, cols), plain, mut forward) = (linear.shape(), linear.layout.outputs.to_vec(), Vec::new());
        linear.keeps_outputs = true;
        linear.push(cols, &|col, vector| vector[col] = 1.0, &mut |_, column| forward.push(column.to_vec()));
        let forward_values = linear.layout.outputs.to_vec();
        let reverse = (0..rows).map(|row| linear.pull(&[row]).to_vec()).collect();
        let super::Layout { point, counts, outputs, .. } = &linear.layout;
        let (point, counts, values) =
            (point.to_vec(), counts.to_vec(), [plain, forward_values, outputs.to_vec()]);
        Findings { point, counts, values, forward, reverse, epsilon: linear.epsilon() }
    }
}

/// Calls the driver with the function at a point, unless the function fails there.
type Linearize<'a> = &'a mut dyn FnMut(&mut Point, &mut dyn FnMut(&mut Linear));

/// More outputs share their seeds at order 2, each of which costs as much as a whole check of order 1.
const MOST_SEEDS: usize = 8;

/// What `ask` finds at a point, unless the function fails there.
fn at<R>(linearize: Linearize, point: &[f64], mut ask: impl FnMut(&mut Linear) -> Option<R>) -> Option<R> {
    let mut found = None;
    linearize(&mut Point(point.iter()), &mut |linear| found = ask(linear));
    found
}

/// `parameters` are the names in `wrt`.
#[track_caller]
pub fn check(function: &str, parameters: &[&str], order: usize, linearize: Linearize) {
    let Some(findings) = at(linearize, &[], |linear| Some(Findings::of(linear))) else {
        panic!("`{function}` returns `None` or an error here, so it has no derivative to check");
    };
    let names = parameters.iter().zip(&findings.counts);
    let inputs =
        names.flat_map(|(name, &count)| (0..count).map(move |at| element(name, at, count))).collect();
    let check = Check { function, inputs, findings };
    check.values();
    check.first_order(linearize);
    if order > 1 {
        check.second_order(linearize);
    }
}

fn element(name: &str, at: usize, count: usize) -> String {
    if count == 1 { format!("`{name}`") } else { format!("element {at} of `{name}`") }
}

struct Check<'a> {
    function: &'a str,
    /// How a message names each column.
    inputs: Vec<String>,
    findings: Findings,
}

impl Check<'_> {
    fn output(&self, row: usize) -> String {
        let (function, rows) = (self.function, self.findings.values[0].len());
        if rows == 1 { format!("`{function}`") } else { format!("output {row} of `{function}`") }
    }

    #[track_caller]
    fn values(&self) {
        let (function, Findings { values: [values, forward, reverse], epsilon, .. }) =
            (self.function, &self.findings);
        // Parallel sums may be rounded in another order.
        let agree =
            |(a, b): (&f64, &f64)| a.to_bits() == b.to_bits() || (a - b).abs() <= 64.0 * epsilon * b.abs();
        let is_same = |found: &Vec<f64>| found.len() == values.len() && found.iter().zip(values).all(agree);
        assert!(
            is_same(forward) && is_same(reverse),
            "the value of `{function}` is {values:?}, but {reverse:?} in reverse mode and {forward:?} in forward mode"
        );
    }

    #[track_caller]
    fn first_order(&self, linearize: Linearize) {
        let Findings { point, values: [values, ..], forward, reverse, epsilon, .. } = &self.findings;
        let plain: Outputs = &mut |point| at(linearize, point, |linear| Some(linear.layout.outputs.to_vec()));
        for (col, input) in self.inputs.iter().enumerate() {
            for (row, slopes) in differences(point, values, col, *epsilon, plain).into_iter().enumerate() {
                let (forward, reverse, Slopes { central, left, right }) =
                    (forward[col][row], reverse[row][col], slopes);
                assert!(
                    !slopes.is_kink(*epsilon),
                    "the point lies on a kink: the slope of {} by {input} is {:?} from the left and {:?} from the \
                     right, and reverse mode gives {reverse:?}; check a point beside it",
                    self.output(row),
                    left.slope,
                    right.slope
                );
                assert!(
                    central.admits(forward, *epsilon) && central.admits(reverse, *epsilon),
                    "the derivative of {} by {input} is {reverse:?} in reverse mode, {forward:?} in forward mode and \
                     {:?} by finite differences",
                    self.output(row),
                    central.slope
                );
            }
        }
    }

    /// Compares the sweep behind `hvp` with differences of the gradient, which has passed by now.
    #[track_caller]
    fn second_order(&self, linearize: Linearize) {
        let Findings { point, values: [values, ..], epsilon, .. } = &self.findings;
        let (rows, cols) = (values.len(), point.len());
        for first in 0..rows.min(MOST_SEEDS) {
            let mut seed = vec![0.0; rows];
            (first..rows)
                .step_by(MOST_SEEDS)
                .for_each(|row| seed[row] = if row == first { 1.0 } else { weight(row) });
            let mut subject = self.output(first);
            if first + MOST_SEEDS < rows {
                subject += &format!(", in a weighted sum with every {MOST_SEEDS}th output after it,");
            }
            let pull = |linear: &mut Linear| {
                linear.keeps_outputs = true;
                (linear.shape().0 == rows).then(|| linear.pull_seed(&seed).to_vec())
            };
            let Some(gradient) = at(linearize, point, pull) else { continue };
            for (col, input) in self.inputs.iter().enumerate() {
                let direction: Vec<f64> = (0..cols).map(|other| f64::from(other == col)).collect();
                let column = at(linearize, point, |linear| Some(linear.pull_tangent(&seed, &direction)));
                let estimates =
                    differences(point, &gradient, col, *epsilon, &mut |point| at(linearize, point, pull));
                // An entry of the gradient may be what is left of larger terms, with their rounding.
                let scale = estimates.iter().map(|it| magnitude(it.central.slope)).fold(0.0, f64::max);
                let floor =
                    Float::sqrt(*epsilon) * scale.max(self.slope_size(&seed) / point[col].abs().max(1.0));
                for ((found, slopes), other) in
                    column.iter().flat_map(|it| it.iter()).copied().zip(estimates).zip(&self.inputs)
                {
                    let Estimate { slope, error } = slopes.central;
                    let exists = !slopes.is_kink(*epsilon) && error <= 0.1 * slope.abs() + floor;
                    assert!(
                        !exists || Estimate { slope, error: error + floor }.admits(found, *epsilon),
                        "the second derivative of {subject} by {other} and {input} is {found:?}, but {slope:?} by \
                         finite differences of the gradient"
                    );
                }
            }
        }
    }

    /// The largest first derivative of the outputs that have a seed.
    fn slope_size(&self, seed: &[f64]) -> f64 {
        let rows = self.findings.reverse.iter().zip(seed).filter(|(_, seed)| **seed != 0.0);
        rows.flat_map(|(row, _)| row).map(|&slope| magnitude(slope)).fold(0.0, f64::max)
    }
}
