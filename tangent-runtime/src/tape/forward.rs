//! The tangent sweep.

use super::node::each_operand;
use super::recording::Tape;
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
        // `None` where no moving input reaches, so that an infinite partial there is never multiplied by 0.
        let mut tangents = vec![None; self.nodes.len()];
        for (&place, &speed) in self.inputs.iter().zip(direction) {
            tangents[place as usize] = (speed != 0.0).then_some(speed);
        }
        for (at, node) in self.nodes.iter().enumerate() {
            let arguments = node.arguments(|place| self.nodes[place].value);
            each_operand!(node, |which, place| {
                if let Some(tangent) = tangents[place]
                    && let Some(term) = node.op.partial(which, tangent, node.value, arguments)
                {
                    *tangents[at].get_or_insert(0.0) += term;
                }
            });
        }
        self.outputs.iter().map(|&place| tangents[place as usize].unwrap_or(0.0)).collect()
    }
}
