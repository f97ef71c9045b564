//! Nodes that lie on a kink, and the smooth nodes that stand for either side of it.

use super::node::{Node, Operand};
use super::op::Op;

impl Node {
    /// The pairs of operands that tie on a kink. `Absent` stands for 0.
    #[inline(always)]
    pub fn ties(&self, arguments: [f64; 3]) -> impl Iterator<Item = [Operand; 2]> + use<> {
        let operands = self.operands();
        let tied = move |&&(a, b): &&(usize, Option<usize>)| arguments[a] == b.map_or(0.0, |b| arguments[b]);
        self.op
            .kinks()
            .iter()
            .filter(tied)
            .map(move |&(a, b)| [operands[a], b.map_or(Operand::Absent, |b| operands[b])])
    }

    /// Whether it is a magnitude of 0. Its slope there is a zero that was computed, not an operand left out.
    #[inline(always)]
    pub fn is_at_tip(&self) -> bool {
        matches!(self.op, Op::Abs | Op::Hypot) && self.value == 0.0
    }

    /// The node on one side of its kinks, as far as `is_above` tells whether the first of a pair counts as the greater.
    #[inline]
    pub fn sided(self, arguments: [f64; 3], is_above: &impl Fn([Operand; 2]) -> Option<bool>) -> Node {
        let ([a, b, c], value) = (self.operands(), self.value);
        let Some(tie) = self.ties(arguments).next() else { return self };
        let pair = |op, left: Operand, right: Operand| match (left.place(), right.place()) {
            (Some(left), Some(right)) => Node::two(op, value, left as u32, right as u32),
            (Some(left), None) => Node::constant_right(op, value, left as u32, right.value(|_| 0.0)),
            (None, Some(right)) => Node::constant_left(op, value, left.value(|_| 0.0), right as u32),
            (None, None) => Node::leaf(value),
        };
        let copy = |operand| pair(Op::Add, operand, Operand::Constant(-0.0));
        if self.op == Op::Clamp {
            let [x, low, high] = arguments;
            let above_low = if x == low { is_above([a, b]) } else { Some(true) };
            let above_high = if x == high { is_above([a, c]) } else { Some(false) };
            return match (above_low, above_high) {
                (Some(false), _) => copy(b),
                (_, Some(true)) => copy(c),
                (Some(true), Some(false)) => copy(a),
                _ => self,
            };
        }
        match (self.op, is_above(tie)) {
            (_, None) => self,
            (Op::Abs, Some(true)) => pair(Op::Add, a, Operand::Absent),
            (Op::Abs, Some(false)) => pair(Op::Sub, Operand::Absent, a),
            (Op::AbsSub, Some(true)) => pair(Op::Sub, a, b),
            (Op::AbsSub, Some(false)) => Node::leaf(value),
            (op, Some(is_above)) => copy(if is_above == (op == Op::Max) { a } else { b }),
        }
    }
}
