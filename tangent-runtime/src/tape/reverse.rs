//! The backward sweep.
//!
//! A value that does not reach the result must contribute exactly 0, even if its own derivative is infinite.
//! The fast sweep does not track which do: their adjoints are 0, so the worst that they add is a NaN. Only if
//! one arrives at an input does the careful sweep run, to tell whether it belongs there.

use super::node::{Node, each_operand, specialized};
use super::op::Real;
use super::recording::Tape;
use alloc::{vec, vec::Vec};
use core::cell::Cell;

std::thread_local! {
    /// Not kept in the tape, so that a sweep needs no `&mut`.
    static ADJOINTS: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
}

impl Tape {
    /// The gradient of the outputs' sum, weighted by `seed`. For one output, `&[1.0]` gives its gradient.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.vjp(&[10.0]), [40.0, 30.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `seed` has one entry for each output.
    #[track_caller]
    #[inline]
    pub fn vjp(&self, seed: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; self.inputs.len()];
        self.vjp_into(seed, &mut gradient);
        gradient
    }

    /// Like [`vjp`](Self::vjp), but overwrites `gradient`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// let mut gradient = [0.0; 2];
    /// tape.vjp_into(&[1.0], &mut gradient);
    /// assert_eq!(gradient, [4.0, 3.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `seed` has one entry for each output and `gradient` one for each input.
    #[track_caller]
    #[inline]
    pub fn vjp_into(&self, seed: &[f64], gradient: &mut [f64]) {
        self.expect_seed(seed);
        self.expect_one_per_input("gradient", gradient.len());
        let mut adjoints = ADJOINTS.take();
        adjoints.clear();
        adjoints.resize(self.nodes.len(), 0.0);
        for (&place, weight) in self.outputs.iter().zip(seed) {
            adjoints[place as usize] += weight;
        }
        sweep_fast(&self.nodes, &mut adjoints);
        for (entry, &place) in gradient.iter_mut().zip(&self.inputs) {
            *entry = adjoints[place as usize];
        }
        ADJOINTS.set(adjoints);

        if gradient.iter().any(|entry| entry.is_nan()) {
            let adjoints = self.adjoints(seed, |place| self.nodes[place].value);
            for (entry, &place) in gradient.iter_mut().zip(&self.inputs) {
                *entry = adjoints[place as usize].unwrap_or(0.0);
            }
        }
    }

    /// The careful sweep: each node's adjoint, or `None` if it does not reach an output that has a weight.
    pub(super) fn adjoints<T: Real>(&self, seed: &[f64], value: impl Fn(usize) -> T) -> Vec<Option<T>> {
        let add = |adjoint: &mut Option<T>, term: T| *adjoint = Some(adjoint.map_or(term, |sum| sum + term));
        let mut adjoints = vec![None; self.nodes.len()];
        for (&place, &weight) in self.outputs.iter().zip(seed).filter(|(_, weight)| **weight != 0.0) {
            add(&mut adjoints[place as usize], T::literal(weight));
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let Some(adjoint) = adjoints[at] else { continue };
            let arguments = node.arguments(&value);
            each_operand!(node, |which, place| {
                if let Some(term) = node.op.partial(which, adjoint, value(at), arguments) {
                    add(&mut adjoints[place], term);
                }
            });
        }
        adjoints
    }
}

#[inline(never)]
fn sweep_fast(nodes: &[Node], adjoints: &mut [f64]) {
    // With equal lengths, one bounds check serves both.
    let adjoints = &mut adjoints[..nodes.len()];
    for at in (0..nodes.len()).rev() {
        let adjoint = adjoints[at];
        specialized!(&nodes[at], |node| step(node, adjoint, nodes, adjoints));
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn step(node: Node, adjoint: f64, nodes: &[Node], adjoints: &mut [f64]) {
    let arguments = node.arguments(|place| nodes[place].value);
    each_operand!(node, |which, place| {
        if let Some(term) = node.op.partial(which, adjoint, node.value, arguments) {
            adjoints[place] += term;
        }
    });
}
