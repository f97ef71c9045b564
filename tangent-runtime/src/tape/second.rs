//! Higher orders, by recording the tangent sweep itself and sweeping that backward. No primitive needs a second rule.

use super::forward::tangent_of;
use super::node::{Node, Operand, Shape};
use super::op::{Op, Real};
use super::recording::Tape;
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
        self.expect_one_per_input("direction", direction.len());
        let mut product = self.record_jvp(direction).vjp(&[&vec![0.0; seed.len()], seed].concat());
        product.truncate(direction.len());
        product
    }

    /// A tape whose inputs are these and then `direction`, and whose outputs are these and then their tangents.
    #[inline]
    pub(super) fn record_jvp(&self, direction: &[f64]) -> Tape {
        let (source, mut tape) = (self.resolved(), Tape::new());
        tape.record(|inputs| {
            let vars = source.nodes.iter().map(|node| node.value.into()).collect();
            let mut sweep = Sweep { vars, tangents: vec![None; source.nodes.len()] };
            let (point, speeds) = (inputs.watch_all(&source.point()), inputs.watch_all(direction));
            for ((&place, input), speed) in source.inputs.iter().zip(point).zip(speeds) {
                (sweep.vars[place as usize], sweep.tangents[place as usize]) = (input, Some(speed));
            }
            for (at, node) in source
                .nodes
                .iter()
                .enumerate()
                .filter(|(_, node)| node.op != Op::Leaf && !node.op.is_decision())
            {
                (sweep.vars[at], sweep.tangents[at]) = sweep.step(node, source.arguments(node));
            }
            let outputs = || source.outputs.iter().map(|&place| place as usize);
            let tangents = outputs().map(|at| sweep.tangents[at].unwrap_or_default());
            outputs().map(|at| sweep.vars[at]).chain(tangents).collect::<Vec<_>>()
        });
        // The comparisons in a rule are not the user's tests.
        tape.nodes
            .iter_mut()
            .filter(|node| node.op.is_decision())
            .for_each(|node| *node = Node::leaf(node.value));
        tape
    }
}

/// The values and tangents of a tape's nodes, in the running recording.
struct Sweep {
    vars: Vec<Var>,
    tangents: Vec<Option<Var>>,
}

impl Sweep {
    #[inline]
    fn tangent(&self, operand: Operand) -> Var {
        operand.place().and_then(|place| self.tangents[place]).unwrap_or_default()
    }

    /// Records a node and its tangent. A kink takes the side that the direction points to.
    #[inline]
    fn step(&self, node: &Node, values: [f64; 3]) -> (Var, Option<Var>) {
        let gain = |[a, b]: [Operand; 2]| self.tangent(a).number() - self.tangent(b).number();
        let node = node
            .sided(values, &|pair| Some(gain(pair)).filter(|gain| gain.abs() > 0.0).map(|gain| gain > 0.0));
        let arguments @ [a, b, c] = node.arguments(|place| self.vars[place]);
        if node.op == Op::Hypot && node.is_at_tip() {
            return self.leave_cone(&node, [a, b]);
        }
        let var = match node.shape {
            Shape::None => node.value.into(),
            Shape::One => a.unary(|| node.op),
            Shape::Two | Shape::ConstantLeft | Shape::ConstantRight => a.binary(|| node.op, b),
            Shape::Three => a.ternary(node.op, b, c),
        };
        let mut tangent = tangent_of(&node, var, arguments, &self.tangents);
        // No side is known, which matters only if the operands curve away from each other.
        for [a, b] in node.ties(arguments.map(Real::number)) {
            tangent = Some(tangent.unwrap_or_default() + undecided(self.tangent(a) - self.tangent(b)));
        }
        (var, tangent)
    }

    /// `hypot` at the origin is linear along the direction, and has no curvature that is finite across it.
    #[inline]
    fn leave_cone(&self, node: &Node, [a, b]: [Var; 2]) -> (Var, Option<Var>) {
        let [along_a, along_b, _] = node.operands().map(|operand| self.tangent(operand));
        let speed = along_a.number().hypot(along_b.number());
        if speed == 0.0 {
            return (a.hypot(b), Some(undecided(along_a) + undecided(along_b)));
        }
        let (cos, sin) = (along_a.number() / speed, along_b.number() / speed);
        (a * cos + b * sin + 0.0, Some(along_a * cos + along_b * sin + undecided(a) + undecided(b)))
    }
}

#[inline]
fn undecided(x: Var) -> Var {
    x.unary(|| Op::Undecided)
}
