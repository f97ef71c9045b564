//! What the tests of a recording mean for its derivatives, where they compared equal numbers.
//!
//! An ordering takes a side, which a kink on the same boundary must take too. An exact test may have taken a shortcut
//! that hides a slope. Its other side was never recorded, so that slope is NaN.

use super::node::{Node, Operand, Shape, each_operand};
use super::op::Op;
use super::recording::Tape;
use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

/// How far apart the slopes of two iterates may be when their values have converged. Slopes lag a step behind.
const CONVERGED: f64 = 1e-6;

/// Each node's slope along a direction that has nothing special about it. Equal slopes mean the same function nearby.
struct Slopes(Vec<Option<f64>>);

impl Slopes {
    fn of(&self, operand: Operand) -> f64 {
        operand.place().and_then(|place| self.0[place]).unwrap_or(0.0)
    }

    /// Names the boundary on which two operands are equal, and tells if the first gains along the direction.
    fn boundary(&self, [a, b]: [Operand; 2]) -> Option<(u64, bool)> {
        let gain = self.of(a) - self.of(b);
        gain.is_normal().then_some((gain.abs().to_bits(), gain > 0.0))
    }

    /// Whether two equal operands stay equal as the inputs move.
    fn agree(&self, [a, b, _]: [Operand; 3]) -> bool {
        a.place() == b.place() || (self.of(a) - self.of(b)).abs() < CONVERGED * self.of(a).abs()
    }
}

impl Node {
    /// Whether it is an exact test that came out equal, and not against an infinity.
    #[inline(always)]
    pub fn is_shortcut(&self, [a, ..]: [f64; 3]) -> bool {
        self.op == Op::Eq && self.value != 0.0 && a.is_finite()
    }

    /// Two equal operands that it orders, and whether the first then counts as the greater. `Absent` stands for 0.
    fn side_taken(&self, [a, b, _]: [f64; 3]) -> Option<([Operand; 2], bool)> {
        let [first, second, _] = self.operands();
        match self.op {
            Op::Lt | Op::Ge if a == b => Some(([first, second], true)),
            Op::Le | Op::Gt if a == b => Some(([first, second], false)),
            Op::Signum | Op::IsSignPositive | Op::IsSignNegative if a == 0.0 => {
                Some(([first, Operand::Absent], a.is_sign_positive()))
            }
            Op::Copysign if b == 0.0 => Some(([second, Operand::Absent], b.is_sign_positive())),
            _ => None,
        }
    }
}

impl Tape {
    /// The tape to differentiate: each kink beside a test on that test's side, and NaN for what a shortcut may hide.
    /// Nodes keep their places.
    #[inline]
    pub(super) fn resolved(&self) -> Cow<'_, Tape> {
        let any = |test: fn(&Node, [f64; 3]) -> bool| {
            self.nodes.iter().any(|node| test(node, self.arguments(node)))
        };
        let has_sides =
            any(|node, x| node.side_taken(x).is_some()) && any(|node, x| node.ties(x).next().is_some());
        if !has_sides && !any(Node::is_shortcut) {
            return Cow::Borrowed(self);
        }
        // No two sums or differences of these speeds are equal.
        let speed = |input: usize| 2.0 + (input as f64 + 1.0).sin();
        let slopes = Slopes(self.tangents(&(0..self.inputs.len()).map(speed).collect::<Vec<f64>>()));
        let mut tape = self.clone();
        tape.take_sides(&slopes);
        let tested = tape.tested_inputs(|node, which| tape.can_change_equality(node, which, &slopes));
        tape.hide_slopes(&tested);
        Cow::Owned(tape)
    }

    /// Like [`resolved`](Self::resolved), for any point where a replay succeeds.
    #[inline]
    pub(super) fn resolved_anywhere(&self) -> Cow<'_, Tape> {
        let (mut tape, tested) = (
            Cow::Borrowed(self),
            self.tested_inputs(|node, which| node.op == Op::Eq || node.op.reads()[which].is_some()),
        );
        if !tested.is_empty() {
            tape.to_mut().hide_slopes(&tested);
        }
        tape
    }

    #[inline]
    fn take_sides(&mut self, slopes: &Slopes) {
        let mut sides = BTreeMap::new();
        for (pair, is_above) in self.nodes.iter().filter_map(|node| node.side_taken(self.arguments(node))) {
            if let Some((boundary, gains)) = slopes.boundary(pair) {
                sides.entry(boundary).or_insert(is_above == gains);
            }
        }
        let is_above =
            |pair| slopes.boundary(pair).and_then(|(boundary, gains)| Some(*sides.get(&boundary)? == gains));
        for at in 0..self.nodes.len() {
            self.nodes[at] = self.nodes[at].sided(self.arguments(&self.nodes[at]), &is_above);
        }
    }

    /// Whether moving one operand of a node could end an equality that the node feeds.
    #[inline]
    fn can_change_equality(&self, node: &Node, which: usize, slopes: &Slopes) -> bool {
        let arguments = self.arguments(node);
        if node.op == Op::Eq || node.op == Op::Sub && node.value == 0.0 {
            return !slopes.agree(node.operands());
        }
        // A slope of 0 at 0 is that of a square or a norm, which does leave its value. A constant factor of 0 does not.
        let is_at_turn = arguments[which] == 0.0 && (node.op != Op::Mul || node.shape == Shape::Two);
        node.is_at_tip()
            || node
                .op
                .partial(which, 1.0, node.value, arguments)
                .is_some_and(|slope| slope != 0.0 || is_at_turn)
    }

    /// The places of the inputs that reach a shortcut's test, through the operands that `follows` accepts.
    #[inline]
    fn tested_inputs(&self, follows: impl Fn(&Node, usize) -> bool) -> Vec<u32> {
        let mut is_tested = vec![false; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if is_tested[at] || node.is_shortcut(self.arguments(node)) {
                each_operand!(node, |which, place| { is_tested[place] |= follows(node, which) });
            }
        }
        self.inputs.iter().copied().filter(|&place| is_tested[place as usize]).collect()
    }

    /// Adds a zero to each output, all of whose derivatives by the `tested` inputs are NaN, the mixed ones too.
    #[inline]
    fn hide_slopes(&mut self, tested: &[u32]) {
        let Tape { nodes, inputs, outputs, .. } = self;
        let mut push = |op: Op, a: u32, b: Option<u32>| {
            let value = op.evaluate([a, b.unwrap_or(a), a].map(|place| nodes[place as usize].value));
            nodes.push(b.map_or(Node::one(op, value, a), |b| Node::two(op, value, a, b)));
            nodes.len() as u32 - 1
        };
        let unknowns: Vec<u32> = tested.iter().map(|&input| push(Op::Singular, input, None)).collect();
        let Some(unknown) = unknowns.into_iter().reduce(|a, b| push(Op::Add, a, Some(b))) else { return };
        // Bounded, so that the product is 0 whatever the inputs are.
        let bounded: Vec<u32> = inputs.iter().map(|&input| push(Op::Atan, input, None)).collect();
        let all = bounded.into_iter().fold(unknown, |a, b| push(Op::Add, a, Some(b)));
        let zero = push(Op::Mul, unknown, Some(all));
        outputs.iter_mut().for_each(|output| *output = push(Op::Add, *output, Some(zero)));
    }
}
