//! The scalar, and how its operations become nodes.

use super::ids::CONSTANT;
use super::node::Node;
use super::op::{Op, Real};
use super::recorder::{self, Recorder};
use core::fmt;

/// An `f64` whose arithmetic is recorded. It implements [`num_traits::Float`], so generic code takes it.
///
/// A `Var` is a constant, made by [`Var::constant`], `T::zero()` and the like, or it varies with the inputs
/// of one recording. A constant works anywhere.
///
/// ```
/// # use tangent_runtime as tangent;
/// fn norm<T: num_traits::Float>(x: &[T]) -> T {
///     (x[0] * x[0] + x[1] * x[1]).sqrt()
/// }
///
/// assert_eq!(tangent::tape::grad(norm, &[0.0, 2.0]), [0.0, 1.0]);
/// ```
///
/// # Panics
///
/// Any use of a varying `Var`, apart from copying and printing, panics unless its recording is the innermost
/// one running on this thread. So do `to_f64`, `to_f32` and `integer_decode`, by which generic code would
/// lose the derivative unnoticed.
#[derive(Clone, Copy)]
pub struct Var {
    number: f64,
    id: u64,
}

impl Var {
    /// A number that has no derivative.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// use tangent::tape::{Var, grad};
    /// assert_eq!(grad(|x| x[0] * Var::constant(2.0), &[3.0]), [2.0]);
    /// ```
    #[inline(always)]
    pub const fn constant(number: f64) -> Var {
        Var { number, id: CONSTANT }
    }

    /// The number, without its derivative. A replay fails unless it comes to the same number here.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::grad(|x| x[0] * x[0].value(), &[3.0]), [3.0]);
    /// ```
    #[inline]
    pub fn value(self) -> f64 {
        self.unary(|| Op::Value).number
    }

    /// The number, of which the recording takes no note.
    #[inline(always)]
    pub(super) fn number(self) -> f64 {
        self.number
    }

    #[inline(always)]
    pub(super) fn as_constant(self) -> Option<f64> {
        (self.id == CONSTANT).then_some(self.number)
    }

    /// The outcome of a decision that has just been recorded.
    #[inline(always)]
    pub(super) fn holds(self) -> bool {
        self.number != 0.0
    }

    #[inline(always)]
    pub(super) fn leaf(recorder: &mut Recorder, number: f64) -> Var {
        Var { number, id: recorder.push(Node::leaf(number)) }
    }

    /// The place of its node. A constant is given one.
    #[inline]
    pub(super) fn place(self, recorder: &mut Recorder) -> u32 {
        let id = if self.id == CONSTANT { Var::leaf(recorder, self.number).id } else { self.id };
        recorder.place(id)
    }

    /// `op` is a closure so that each operation gets a push of its own, which is then sure to be inlined.
    #[inline(always)]
    pub(super) fn unary(self, op: impl Fn() -> Op + Copy) -> Var {
        let number = op().evaluate([self.number, 0.0, 0.0]);
        let id = if self.id == CONSTANT {
            CONSTANT
        } else {
            recorder::push([self.id], move |[a]| Node::one(op(), number, a))
        };
        Var { number, id }
    }

    #[inline(always)]
    pub(super) fn binary(self, op: impl Fn() -> Op + Copy, other: Var) -> Var {
        let (left, right) = (self.number, other.number);
        let number = op().evaluate([left, right, 0.0]);
        let id = match (self.id, other.id) {
            (CONSTANT, CONSTANT) => CONSTANT,
            (a, CONSTANT) => recorder::push([a], move |[a]| Node::constant_right(op(), number, a, right)),
            (CONSTANT, b) => recorder::push([b], move |[b]| Node::constant_left(op(), number, left, b)),
            (a, b) => recorder::push([a, b], move |[a, b]| Node::two(op(), number, a, b)),
        };
        Var { number, id }
    }

    #[inline]
    pub(super) fn ternary(self, op: Op, second: Var, third: Var) -> Var {
        let operands = [self, second, third];
        let number = op.evaluate(operands.map(|operand| operand.number));
        if operands.iter().all(|operand| operand.id == CONSTANT) {
            return Var::constant(number);
        }
        recorder::with(|recorder| {
            let places = operands.map(|operand| operand.place(recorder));
            Var { number, id: recorder.push(Node::three(op, number, places)) }
        })
    }
}

impl Default for Var {
    #[inline]
    fn default() -> Var {
        Var::constant(0.0)
    }
}

macro_rules! formats {
    ($($format:ident)*) => {$(
        impl fmt::$format for Var {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::$format::fmt(&self.number, f)
            }
        }
    )*};
}
formats!(Debug Display LowerExp UpperExp);

impl Real for Var {
    #[inline(always)]
    fn number(self) -> f64 {
        Var::number(self)
    }

    #[inline]
    fn through_pole(self) -> Var {
        self.unary(|| Op::Singular)
    }
}
