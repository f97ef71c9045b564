//! Higher orders, by recording the backward sweep itself. No primitive needs a second rule.

use super::node::{Shape, each_operand};
use super::recording::{Inputs, Tape};
use super::var::Var;
use alloc::{vec, vec::Vec};

impl Tape {
    /// The Hessian of the outputs' sum, weighted by `seed`, times `direction`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.hvp(&[1.0], &[1.0, 0.0]), [0.0, 1.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `seed` has one entry for each output and `direction` one for each input.
    #[track_caller]
    #[inline]
    pub fn hvp(&self, seed: &[f64], direction: &[f64]) -> Vec<f64> {
        self.expect_seed(seed);
        self.record_vjp(seed).jvp(direction)
    }

    /// A tape with the same inputs, whose outputs are `self.vjp(seed)`. Doing this twice gives the third
    /// order.
    #[inline]
    pub(crate) fn record_vjp(&self, seed: &[f64]) -> Tape {
        let mut tape = Tape::new();
        tape.record(|inputs| {
            let vars = self.record_again(inputs);
            let adjoints = self.adjoints(seed, |place| vars[place]);
            self.inputs.iter().map(move |&place| adjoints[place as usize].unwrap_or_default())
        });
        tape
    }

    /// A tape whose inputs are these and then `direction`, and whose outputs are these and then their tangents.
    #[inline]
    pub(super) fn record_jvp(&self, direction: &[f64]) -> Tape {
        let mut tape = Tape::new();
        tape.record(|inputs| {
            let (vars, mut tangents) = (self.record_again(inputs), vec![None::<Var>; self.nodes.len()]);
            for (&place, speed) in self.inputs.iter().zip(inputs.watch_all(direction)) {
                tangents[place as usize] = Some(speed);
            }
            for (at, node) in self.nodes.iter().enumerate() {
                let arguments = node.arguments(|place| vars[place]);
                each_operand!(node, |which, place| {
                    // A tangent of 0 has a slope of its own, so it is dropped only where it meets a pole.
                    if let Some(tangent) = tangents[place]
                        && let Some(term) = node.op.partial(which, tangent, vars[at], arguments)
                        && !(tangent.number() == 0.0 && term.number().is_nan())
                    {
                        tangents[at] = Some(tangents[at].map_or(term, |sum| sum + term));
                    }
                });
            }
            let outputs = || self.outputs.iter().map(|&place| place as usize);
            outputs()
                .map(|at| vars[at])
                .chain(outputs().map(|at| tangents[at].unwrap_or_default()))
                .collect::<Vec<_>>()
        });
        tape
    }

    /// Repeats every node in the running recording.
    #[inline]
    fn record_again(&self, inputs: &mut Inputs) -> Vec<Var> {
        let mut vars: Vec<Var> = self.nodes.iter().map(|node| node.value.into()).collect();
        for (&place, input) in self.inputs.iter().zip(inputs.watch_all(&self.point())) {
            vars[place as usize] = input;
        }
        for (at, node) in self.nodes.iter().enumerate() {
            let [a, b, c] = node.arguments(|place| vars[place]);
            vars[at] = match node.shape {
                Shape::None => continue,
                Shape::One => a.unary(|| node.op),
                Shape::Two | Shape::ConstantLeft | Shape::ConstantRight => a.binary(|| node.op, b),
                Shape::Three => a.ternary(node.op, b, c),
            };
        }
        vars
    }
}
