//! Evaluates a recording at new inputs.

use super::display::{Formula, Outcome};
use super::node::{Node, specialized};
use super::op::Op;
use super::recording::Tape;
use core::fmt;

/// At the new inputs, the recorded code would have taken another path. Record it again.
///
/// ```
/// # use tangent_runtime as tangent;
/// # let mut tape = tangent::tape::Tape::new();
/// tape.record(|inputs| {
///     let x = inputs.watch(3.0);
///     [if x > 0.0 { x * x } else { x }]
/// });
/// println!("{}", tape.replay(&[-1.0]).unwrap_err());
/// ```
#[derive(Clone, Debug)]
pub struct ReplayError {
    place: usize,
    decision: Node,
    found: f64,
}

impl Tape {
    /// Moves the tape to new inputs without running the recorded code. Values and sweeps are then those at
    /// `x`.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert!(tape.replay(&[5.0, 6.0]).is_ok());
    /// assert_eq!(tape.values(), [30.0]);
    /// ```
    ///
    /// # Errors
    ///
    /// If a recorded comparison or test would go the other way, or a number that the code read out
    /// ([`Var::value`](super::Var::value), a cast to an integer) would differ. The tape stays at its old
    /// inputs.
    ///
    /// # Panics
    ///
    /// Unless `x` has one entry for each input.
    #[track_caller]
    #[inline]
    pub fn replay(&mut self, x: &[f64]) -> Result<(), ReplayError> {
        self.expect_one_per_input("x", x.len());
        let before = self.point();
        self.set_point(x);
        let nodes = self.nodes.as_mut_slice();
        let outcome = (0..nodes.len())
            .try_for_each(|place| specialized!(&nodes[place], |node| step(node, place, nodes)));
        match &outcome {
            Ok(()) => self.read_outputs(),
            Err(error) => self.undo(&before, error.place),
        }
        outcome
    }

    fn set_point(&mut self, x: &[f64]) {
        for (&place, &value) in self.inputs.iter().zip(x) {
            self.nodes[place as usize].value = value;
        }
    }

    /// Computing the old values again spares every successful replay a copy of them.
    #[cold]
    #[inline]
    fn undo(&mut self, before: &[f64], end: usize) {
        self.set_point(before);
        for place in 0..end {
            // A decision writes nothing new, whatever its outcome.
            let _ = step(self.nodes[place], place, &mut self.nodes);
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn step(node: Node, place: usize, nodes: &mut [Node]) -> Result<(), ReplayError> {
    if node.op != Op::Leaf {
        let found = node.op.evaluate(node.arguments(|operand| nodes[operand].value));
        if node.op.is_decision() && found.to_bits() != node.value.to_bits() {
            return Err(ReplayError { place, decision: node, found });
        }
        nodes[place].value = found;
    }
    Ok(())
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ReplayError { place, decision, found } = self;
        let (formula, recorded) = (Formula(decision), Outcome(decision.op, decision.value));
        let found = Outcome(decision.op, *found);
        write!(f, "`v{place} = {formula}` was {recorded} when recorded and is {found} at the new inputs; ")?;
        f.write_str("the code may take another path there, so record it again")
    }
}

impl core::error::Error for ReplayError {}
