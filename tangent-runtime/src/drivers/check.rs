//! What `check!` runs: both modes against each other, and against differences of the plain function.

use super::Linear;
use crate::differentiable::{Differentiable, Parameter};
use crate::entry::filled;
use alloc::{boxed::Box, format, string::String, vec, vec::Vec};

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
        let ((rows, cols), plain, mut forward) = (linear.shape(), linear.layout.outputs.clone(), Vec::new());
        linear.keeps_outputs = true;
        linear.push(cols, &|col, vector| vector[col] = 1.0, &mut |_, column| forward.push(column.to_vec()));
        let forward_values = linear.layout.outputs.clone();
        let reverse = (0..rows).map(|row| linear.pull(&[row]).to_vec()).collect();
        let super::Layout { point, counts, outputs, .. } = &linear.layout;
        let (point, counts, values) =
            (point.clone(), counts.clone(), [plain, forward_values, outputs.clone()]);
        Findings { point, counts, values, forward, reverse, epsilon: linear.epsilon() }
    }
}

/// The outputs of the plain function at a point, or `None` where it returns `None` or an error.
type Plain<'a> = &'a mut dyn FnMut(&[f64]) -> Option<Vec<f64>>;

/// Calls the driver with the function at a point, unless the function fails there.
type Linearize<'a> = &'a mut dyn FnMut(&mut Point, &mut dyn FnMut(&mut Linear));

/// `parameters` are the names in `wrt`.
#[track_caller]
pub fn check(function: &str, parameters: &[&str], linearize: Linearize) {
    let mut findings = None;
    linearize(&mut Point([].iter()), &mut |linear| findings = Some(Findings::of(linear)));
    let Some(findings) = findings else {
        panic!("`{function}` returns `None` or an error here, so it has no derivative to check");
    };
    let plain: Plain = &mut |point| {
        let mut outputs = None;
        linearize(&mut Point(point.iter()), &mut |linear| outputs = Some(linear.layout.outputs.clone()));
        outputs
    };
    let Findings { point, counts, values: [values, forward, reverse], .. } = &findings;
    let output = |row: usize| {
        if values.len() == 1 { format!("`{function}`") } else { format!("output {row} of `{function}`") }
    };
    let is_same = |found: &Vec<f64>| {
        // Parallel sums may be rounded in another order.
        found.len() == values.len()
            && found.iter().zip(values).all(|(&a, &b)| agree(a, b, 0.0, 64.0 * findings.epsilon))
    };
    assert!(
        is_same(forward) && is_same(reverse),
        "the value of `{function}` is {values:?}, but {reverse:?} in reverse mode and {forward:?} in forward mode"
    );

    let names = parameters
        .iter()
        .zip(counts)
        .flat_map(|(name, &count)| (0..count).map(move |at| element(name, at, count)));
    let tolerance = num_traits::Float::sqrt(findings.epsilon);
    for (col, name) in names.enumerate() {
        let estimates = differences(point, col, findings.epsilon, values.len(), plain);
        for (row, &Estimate { slope, error }) in estimates.iter().enumerate() {
            let (forward, reverse) = (findings.forward[col][row], findings.reverse[row][col]);
            let slack = 10.0 * error;
            assert!(
                agree(forward, slope, slack, 10.0 * tolerance)
                    && agree(reverse, slope, slack, 10.0 * tolerance),
                "the derivative of {} by {name} is {reverse:?} in reverse mode, {forward:?} in forward mode and \
                 {slope:?} by finite differences",
                output(row)
            );
        }
    }
}

fn element(name: &str, at: usize, count: usize) -> String {
    if count == 1 { format!("`{name}`") } else { format!("element {at} of `{name}`") }
}

fn agree(a: f64, b: f64, absolute: f64, relative: f64) -> bool {
    a.to_bits() == b.to_bits() || (a - b).abs() <= absolute + relative * b.abs()
}

#[derive(Clone, Copy)]
struct Estimate {
    slope: f64,
    error: f64,
}

/// For each output, the central difference whose step does best. A step's error is judged by the next smaller
/// step, and by the rounding of the outputs.
fn differences(point: &[f64], col: usize, epsilon: f64, rows: usize, plain: Plain) -> Vec<Estimate> {
    let (x, mut moved) = (point[col], point.to_vec());
    let mut central = |step: f64| {
        // A power of two is added to an `f32` with no more rounding than `x` has had.
        let step = num_traits::Float::exp2(num_traits::Float::round(num_traits::Float::log2(step)));
        let mut at = |shift: f64| {
            moved[col] = x + shift;
            plain(&moved).filter(|values| values.len() == rows)
        };
        let (up, down) = (at(step)?, at(-step)?);
        let estimate = |(up, down): (&f64, f64)| Estimate {
            slope: (up - down) / (2.0 * step),
            error: epsilon * (up.abs() + down.abs()) / step,
        };
        Some(up.iter().zip(down).map(estimate).collect::<Vec<_>>())
    };
    let mut best = vec![Estimate { slope: f64::NAN, error: f64::INFINITY }; rows];
    let small = Some(x.abs()).filter(|size| size.is_normal() && *size < 0.125);
    for scale in [x.abs().max(1.0)].into_iter().chain(small) {
        let step = scale * num_traits::Float::cbrt(epsilon);
        let ladder = [16.0, 2.0, 0.25, 0.03125].map(|factor| central(factor * step));
        for (wide, narrow) in ladder.iter().zip(&ladder[1..]).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()))
        {
            for (best, (wide, narrow)) in best.iter_mut().zip(wide.iter().zip(narrow)) {
                let error = (wide.slope - narrow.slope).abs() + wide.error;
                if error < best.error {
                    *best = Estimate { slope: wide.slope, error };
                }
            }
        }
    }
    best
}
