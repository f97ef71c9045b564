//! Higher orders, by recording the backward sweep itself. No primitive needs a second rule.

use super::node::Shape;
use super::recording::Tape;
use super::var::Var;
use alloc::vec::Vec;

impl Tape {
    /// The Hessian of the outputs' sum, weighted by `seed`, times `direction`.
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
            let adjoints = self.adjoints(seed, |place| vars[place]);
            self.inputs.iter().map(move |&place| adjoints[place as usize].unwrap_or_default())
        });
        tape
    }
}
