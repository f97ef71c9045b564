//! One step of a recording, in 24 bytes. Its operands are earlier nodes or constants.

use super::op::Op;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub value: f64,
    /// A constant's bits, or the places of the second and third operands.
    rest: u64,
    first: u32,
    pub op: Op,
    pub shape: Shape,
    /// One bit for the entry of `COMMON` that it is, if any.
    common: u16,
}

/// The nodes that sweeps have code of their own for, most frequent first.
const COMMON: [(Op, Shape); 16] = [
    (Op::Add, Shape::Two),
    (Op::Mul, Shape::Two),
    (Op::Mul, Shape::ConstantRight),
    (Op::Sub, Shape::Two),
    (Op::Mul, Shape::ConstantLeft),
    (Op::Leaf, Shape::None),
    (Op::Add, Shape::ConstantRight),
    (Op::Powi, Shape::ConstantRight),
    (Op::Sub, Shape::ConstantRight),
    (Op::Sub, Shape::ConstantLeft),
    (Op::Add, Shape::ConstantLeft),
    (Op::Div, Shape::Two),
    (Op::Exp, Shape::One),
    (Op::Neg, Shape::One),
    (Op::Div, Shape::ConstantRight),
    (Op::Div, Shape::ConstantLeft),
];

/// The one exponent for which `powi` is common. With an unknown one it is a library call.
const SQUARE: u64 = 2.0_f64.to_bits();

/// Which operands a node has. A constant beside one node is held inline, which saves a node and an adjoint.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    None,
    One,
    Two,
    ConstantLeft,
    ConstantRight,
    Three,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Node(usize),
    Constant(f64),
    Absent,
}

impl Operand {
    #[inline(always)]
    pub fn place(self) -> Option<usize> {
        if let Operand::Node(place) = self { Some(place) } else { None }
    }

    /// `of` gives the value of the node at a place.
    #[inline(always)]
    pub fn value<T: From<f64>>(self, of: impl Fn(usize) -> T) -> T {
        match self {
            Operand::Node(place) => of(place),
            Operand::Constant(value) => value.into(),
            Operand::Absent => 0.0.into(),
        }
    }
}

impl Node {
    #[inline(always)]
    fn new(op: Op, shape: Shape, value: f64, first: u32, rest: u64) -> Node {
        let entry = COMMON.iter().position(|&entry| entry == (op, shape));
        let common = entry.filter(|_| op != Op::Powi || rest == SQUARE).map_or(0, |entry| 1 << entry);
        Node { value, rest, first, op, shape, common }
    }

    #[inline(always)]
    pub fn leaf(value: f64) -> Node {
        Node::new(Op::Leaf, Shape::None, value, 0, 0)
    }

    #[inline(always)]
    pub fn one(op: Op, value: f64, a: u32) -> Node {
        Node::new(op, Shape::One, value, a, 0)
    }

    #[inline(always)]
    pub fn two(op: Op, value: f64, a: u32, b: u32) -> Node {
        Node::new(op, Shape::Two, value, a, b.into())
    }

    #[inline(always)]
    pub fn constant_left(op: Op, value: f64, a: f64, b: u32) -> Node {
        Node::new(op, Shape::ConstantLeft, value, b, a.to_bits())
    }

    #[inline(always)]
    pub fn constant_right(op: Op, value: f64, a: u32, b: f64) -> Node {
        Node::new(op, Shape::ConstantRight, value, a, b.to_bits())
    }

    pub fn three(op: Op, value: f64, [a, b, c]: [u32; 3]) -> Node {
        Node::new(op, Shape::Three, value, a, u64::from(b) | u64::from(c) << 32)
    }

    #[inline(always)]
    pub fn operands(&self) -> [Operand; 3] {
        use Operand::Absent;
        let node = |place: u32| Operand::Node(place as usize);
        let (first, constant) = (node(self.first), Operand::Constant(f64::from_bits(self.rest)));
        match self.shape {
            Shape::None => [Absent; 3],
            Shape::One => [first, Absent, Absent],
            Shape::Two => [first, node(self.rest as u32), Absent],
            Shape::ConstantLeft => [constant, first, Absent],
            Shape::ConstantRight => [first, constant, Absent],
            Shape::Three => [first, node(self.rest as u32), node((self.rest >> 32) as u32)],
        }
    }

    /// The operands' values. `of` gives that of the node at a place.
    #[inline(always)]
    pub fn arguments<T: From<f64>>(&self, of: impl Fn(usize) -> T) -> [T; 3] {
        let [a, b, c] = self.operands();
        [a.value(&of), b.value(&of), c.value(&of)]
    }

    /// The node, rebuilt from constants, if it is that entry of `COMMON`. Branches on them then fold away.
    #[inline(always)]
    pub fn as_common<const ENTRY: usize>(&self) -> Option<Node> {
        let (op, shape) = const { COMMON[ENTRY] };
        let rest = if op == Op::Powi { SQUARE } else { self.rest };
        (self.common & 1 << ENTRY != 0).then_some(Node { op, shape, rest, ..*self })
    }
}

/// Runs `$step` on a node, with a copy of the code for each entry of `COMMON`.
///
/// Testing bits keeps LLVM from making a jump table, which is predicted so much worse than a chain of
/// branches that some sweeps take twice as long.
macro_rules! specialized {
    ($source:expr, |$node:ident| $step:expr) => {
        specialized!(@chain $source, $node, $step, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@chain $source:expr, $node:ident, $step:expr, $($entry:literal)*) => {{
        let source = $source;
        $(if let Some($node) = source.as_common::<$entry>() { $step } else)* {
            let $node = *source;
            $step
        }
    }};
}
pub(super) use specialized;

/// Runs `$step` for each operand that is a node. Not a loop, out of which LLVM would hoist the library calls
/// of every primitive's derivative, and run them all for each node.
macro_rules! each_operand {
    ($node:expr, |$which:ident, $place:ident| $step:block) => {
        each_operand!(@unrolled $node, $which, $place, $step, 0 1 2)
    };
    (@unrolled $node:expr, $which:ident, $place:ident, $step:block, $($at:literal)*) => {$(
        if let Some($place) = $node.operands()[$at].place() {
            let $which = $at;
            $step
        }
    )*};
}
pub(super) use each_operand;
