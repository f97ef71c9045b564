//! The tangent sweep.

use super::node::{Node, each_operand};
use super::op::Real;
use super::recording::Tape;
use crate::__private as rt;
use alloc::{vec, vec::Vec};

impl Tape {
    /// The derivative of each output along `direction`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.jvp(&[1.0, 0.0]), [4.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `direction` has one entry for each input.
    #[track_caller]
    #[inline]
    pub fn jvp(&self, direction: &[f64]) -> Vec<f64> {
        self.expect_one_per_input("direction", direction.len());
        let tape = self.resolved();
        let tangents = tape.tangents(direction);
        tape.outputs
            .iter()
            .map(|&place| tangents[place as usize].map_or(0.0, |tangent| tangent + 0.0))
            .collect()
    }

    /// Each node's tangent, or `None` where no moving input reaches.
    #[inline]
    pub(super) fn tangents(&self, direction: &[f64]) -> Vec<Option<f64>> {
        let mut tangents = vec![None; self.nodes.len()];
        for (&place, &speed) in self.inputs.iter().zip(direction) {
            tangents[place as usize] = (speed != 0.0).then_some(speed);
        }
        for (at, node) in self.nodes.iter().enumerate() {
            tangents[at] = tangents[at].or(tangent_of(node, node.value, self.arguments(node), &tangents));
        }
        tangents
    }
}

/// The tangent of a node, given those of the earlier ones. The edge rules are those of compiled tangents.
#[inline(always)]
pub fn tangent_of<T: Real>(node: &Node, result: T, arguments: [T; 3], tangents: &[Option<T>]) -> Option<T> {
    let (mut sum, mut has_overflowed) = (None::<T>, false);
    each_operand!(node, |which, place| {
        if let Some(tangent) = tangents[place] {
            let (speed, values) = (tangent.number(), arguments.map(T::number));
            let term = match node.op.partial(which, tangent, result, arguments) {
                None => (node.is_at_tip() && !speed.is_finite()).then(T::nan),
                Some(term) if term.number().is_finite() => Some(term),
                Some(term) => {
                    let is_pole = node.op.is_pole(which, node.value, values);
                    match rt::along_pole(speed, term.number(), values[which], node.value, is_pole) {
                        0.0 => is_pole.then(|| tangent.through_pole()),
                        edge if edge.is_nan() => Some(term * T::nan()),
                        edge if edge == node.value => {
                            has_overflowed = true;
                            None
                        }
                        _ => Some(term),
                    }
                }
            };
            sum = term.map(|term| sum.map_or(term, |sum| sum + term)).or(sum);
        }
    });
    match sum {
        _ if !has_overflowed => sum,
        // Another operand brings a pole's tangent, which must not pass for an overflow's.
        Some(sum) if !sum.number().is_finite() => Some(sum * T::nan()),
        _ => Some(node.value.into()),
    }
}
