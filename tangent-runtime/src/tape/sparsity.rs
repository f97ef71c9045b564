//! Which derivatives can be other than zero, from the recording's structure alone.
//!
//! Values are not consulted (`max` counts both operands), so a pattern holds wherever a replay succeeds.

use super::node::Node;
use super::recording::Tape;
use crate::Pattern;
use alloc::{collections::BTreeSet, rc::Rc, vec, vec::Vec};
use core::mem;

/// The inputs that a node depends on, by number. `None` is the empty set.
type Sources = Option<Rc<BTreeSet<usize>>>;

fn members(sources: &Sources) -> impl Iterator<Item = usize> {
    sources.iter().flat_map(|set| set.iter().copied())
}

/// Extends the larger set, in place if nothing else needs it, so that a long sum is not quadratic.
#[inline]
fn union(left: Sources, right: Sources) -> Sources {
    let (mut large, mut small) = match (left, right) {
        (Some(left), Some(right)) => (left, right),
        (left, right) => return left.or(right),
    };
    if large.len() < small.len() {
        mem::swap(&mut large, &mut small);
    }
    if !Rc::ptr_eq(&large, &small) && !small.is_subset(&large) {
        Rc::make_mut(&mut large).extend(small.iter());
    }
    Some(large)
}

/// The places of the operands that have a derivative.
fn differentiable_operands(node: &Node) -> [Option<usize>; 3] {
    let (operands, reads) = (node.operands(), node.op.reads());
    core::array::from_fn(|which| reads[which].and(operands[which].place()))
}

impl Tape {
    /// The entries of the Jacobian that may be other than zero. Rows are outputs and columns are inputs.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.jacobian_pattern(), tangent::Pattern::new(1, 2, [(0, 0), (0, 1)]));
    /// ```
    #[inline]
    pub fn jacobian_pattern(&self) -> Pattern {
        let tape = self.resolved_anywhere();
        let sources = tape.propagate(|_, _| {});
        let rows = tape.outputs.iter().map(|&place| &sources[place as usize]).enumerate();
        let entries = rows.flat_map(|(row, inputs)| members(inputs).map(move |col| (row, col)));
        Pattern::new(self.outputs.len(), self.inputs.len(), entries)
    }

    /// The entries that may be other than zero in the Hessian of any weighted sum of the outputs. Both
    /// triangles are listed.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert_eq!(tape.hessian_pattern(), tangent::Pattern::new(2, 2, [(0, 1), (1, 0)]));
    /// ```
    #[inline]
    pub fn hessian_pattern(&self) -> Pattern {
        let mut rows: Vec<Sources> = vec![None; self.inputs.len()];
        self.resolved_anywhere().propagate(|node, operands| {
            let reads = node.op.reads();
            let varies = |i: usize, j: usize| reads[i].is_some_and(|with| with[j]);
            // The order of differentiation does not matter, so a pair counts only if both formulas allow it.
            for (i, j) in (0..3).flat_map(|i| (0..3).map(move |j| (i, j))) {
                if varies(i, j) && varies(j, i) && operands[j].is_some() {
                    for row in members(&operands[i]) {
                        rows[row] = union(rows[row].take(), operands[j].clone());
                    }
                }
            }
        });
        let entries =
            rows.iter().enumerate().flat_map(|(row, cols)| members(cols).map(move |col| (row, col)));
        Pattern::new(rows.len(), rows.len(), entries)
    }

    /// Shows `visit` each node that reaches an output, with its operands' sources. Of the sources returned,
    /// only the outputs' are left.
    fn propagate(&self, mut visit: impl FnMut(&Node, &[Sources; 3])) -> Vec<Sources> {
        let mut uses = self.uses();
        let mut sources: Vec<Sources> = vec![None; self.nodes.len()];
        for (number, &place) in self.inputs.iter().enumerate() {
            sources[place as usize] = Some(Rc::new([number].into()));
        }
        for (at, node) in self.nodes.iter().enumerate() {
            if uses[at] == 0 {
                continue;
            }
            let operands = differentiable_operands(node).map(|place| {
                let place = place?;
                uses[place] -= 1;
                if uses[place] == 0 { sources[place].take() } else { sources[place].clone() }
            });
            visit(node, &operands);
            sources[at] = operands.into_iter().fold(sources[at].take(), union);
        }
        sources
    }

    /// How often each node is an output, or a differentiable operand of a node that reaches one.
    #[inline]
    fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.nodes.len()];
        for &place in &self.outputs {
            uses[place as usize] += 1;
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if uses[at] > 0 {
                differentiable_operands(node).into_iter().flatten().for_each(|place| uses[place] += 1);
            }
        }
        uses
    }
}
