//! The backward sweep.
//!
//! The fast sweep is plain arithmetic, in which a zero that meets an infinity leaves a NaN. Only if a derivative is
//! not finite, or a test may have a say in it, does the careful sweep run.

use super::node::{Node, each_operand, specialized};
use super::recording::Tape;
use crate::sweeps::careful::is_reached;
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
        if !self.sweep_fast(seed, gradient) {
            let adjoints = self.adjoints(seed, |weight| weight != 0.0);
            for (entry, &place) in gradient.iter_mut().zip(&self.inputs) {
                *entry = adjoints[place as usize].unwrap_or(0.0);
            }
        }
    }

    /// Like [`vjp`](Self::vjp) between compiled sweeps, for which only -0.0 does not reach the result.
    #[inline]
    pub(super) fn pull(&self, seed: &[f64]) -> Vec<f64> {
        let mut gradient = vec![0.0; self.inputs.len()];
        if self.sweep_fast(seed, &mut gradient) && !gradient.contains(&0.0) {
            return gradient;
        }
        let adjoints = self.adjoints(seed, is_reached);
        self.inputs.iter().map(|&place| adjoints[place as usize].unwrap_or(-0.0)).collect()
    }

    /// Tells whether the gradient is final.
    #[inline]
    fn sweep_fast(&self, seed: &[f64], gradient: &mut [f64]) -> bool {
        let mut adjoints = ADJOINTS.take();
        adjoints.clear();
        adjoints.resize(self.nodes.len(), 0.0);
        for (&place, weight) in self.outputs.iter().zip(seed) {
            adjoints[place as usize] += weight;
        }
        let is_on_boundary = sweep_nodes(&self.nodes, &mut adjoints);
        for (entry, &place) in gradient.iter_mut().zip(&self.inputs) {
            *entry = adjoints[place as usize];
        }
        ADJOINTS.set(adjoints);
        !is_on_boundary && gradient.iter().all(|entry| entry.is_finite())
    }

    /// The careful sweep: each node's adjoint, or `None` if it does not reach an output whose weight `counts`.
    #[inline]
    pub(super) fn adjoints(&self, seed: &[f64], counts: fn(f64) -> bool) -> Vec<Option<f64>> {
        let tape = self.resolved();
        let mut adjoints = vec![None; tape.nodes.len()];
        for (&place, &weight) in tape.outputs.iter().zip(seed).filter(|(_, weight)| counts(**weight)) {
            *adjoints[place as usize].get_or_insert(0.0) += weight;
        }
        for (at, node) in tape.nodes.iter().enumerate().rev() {
            let Some(adjoint) = adjoints[at] else { continue };
            let arguments = tape.arguments(node);
            each_operand!(node, |which, place| {
                if let Some(term) = careful_term(node, which, adjoint, arguments) {
                    *adjoints[place].get_or_insert(0.0) += term;
                }
            });
        }
        adjoints
    }
}

/// A zero on either side wins over an infinity or a NaN on the other. But a zero adjoint may be all that is left of a
/// finite derivative, as in `x.sqrt().powi(2)`, so at a pole it gives NaN.
#[inline]
fn careful_term(node: &Node, which: usize, adjoint: f64, arguments: [f64; 3]) -> Option<f64> {
    let Node { op, value, .. } = *node;
    let Some(term) = op.partial(which, adjoint, value, arguments) else {
        return node.is_at_tip().then_some(0.0);
    };
    Some(if adjoint == 0.0 {
        if op.is_pole(which, value, arguments) { f64::NAN } else { 0.0 }
    } else if term.is_finite() {
        term
    } else if op.partial(which, 1.0, value, arguments) == Some(0.0)
        || !adjoint.is_finite() && op.underflows(which, value, arguments)
    {
        0.0
    } else {
        term
    })
}

/// Tells whether it met a shortcut, or a kink that reaches the result.
#[inline(never)]
fn sweep_nodes(nodes: &[Node], adjoints: &mut [f64]) -> bool {
    // With equal lengths, one bounds check serves both.
    let (adjoints, mut is_on_boundary) = (&mut adjoints[..nodes.len()], false);
    for at in (0..nodes.len()).rev() {
        let adjoint = adjoints[at];
        specialized!(&nodes[at], |node| step(node, adjoint, nodes, adjoints, &mut is_on_boundary));
    }
    is_on_boundary
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn step(node: Node, adjoint: f64, nodes: &[Node], adjoints: &mut [f64], is_on_boundary: &mut bool) {
    let arguments = node.arguments(|place| nodes[place].value);
    if node.is_shortcut(arguments) || node.ties(arguments).next().is_some() && adjoint != 0.0 {
        *is_on_boundary = true;
    }
    each_operand!(node, |which, place| {
        if let Some(term) = node.op.partial(which, adjoint, node.value, arguments) {
            adjoints[place] += term;
        }
    });
}
