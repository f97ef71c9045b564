//! Functions that call a closure once for each scalar. The closure records as it runs, and is popped last call first.

use super::form::Form;
use super::stacks::{Stack, Stacked, Stacks};
use crate::support::pool::Pooled;
use crate::sweeps::slot::Slot;
use crate::values::scalar::Scalar;

/// In place of a map, for a function that calls a closure once for each scalar.
///
/// Each holds the position that each call is for, or `None` if they go in order.
pub enum Calls {
    /// The closure takes one scalar of each operand that has any, and gives one of the result.
    Each(Option<Pooled<usize>>),
    /// It takes what it last gave, at first the second operand, and one scalar of the first.
    Fold(Option<Pooled<usize>>),
}

impl Calls {
    #[inline(always)]
    fn position(&self, call: usize) -> usize {
        let (Calls::Each(order) | Calls::Fold(order)) = self;
        order.as_ref().map_or(call, |order| order[call])
    }

    /// The pullback of [`Calls::Each`] on one operand, at first order.
    #[doc(hidden)]
    #[inline(always)]
    pub fn pop_each<T: Scalar, F: Form<T>>(
        &self,
        form: &F,
        slot: Slot<'_, F::Lent>,
        pop: &mut dyn FnMut(&mut T, T),
        seed: F::Adjoint,
    ) {
        let mut scalars = form.flatten(seed);
        let seeds = scalars.as_mut();
        for call in (0..seeds.len()).rev() {
            let scalar = &mut seeds[self.position(call)];
            let seed = core::mem::replace(scalar, T::nothing());
            pop(scalar, seed);
        }
        form.add(slot, scalars);
    }
}

impl<T: Scalar, const N: usize> Stacks<T, N> {
    #[inline(always)]
    pub fn call<const K: usize>(
        &mut self,
        calls: &Calls,
        closure: impl FnOnce(&mut [[T; N]; K], &mut [T; N]) -> T,
    ) -> T {
        let (at, mut output) = (calls.position(self.calls), [T::zero(); N]);
        self.calls += 1;
        if N == 1 {
            return closure(&mut [output; K], &mut output);
        }
        let is_fold = matches!(calls, Calls::Fold(_));
        let mut inputs =
            core::array::from_fn(
                |n| if is_fold { self.operands[1 - n][n * at] } else { self.operands[n][at] },
            );
        let value = closure(&mut inputs, &mut output);
        if is_fold {
            self.operands[1][0] = output;
        } else {
            self.result.pad(at + 1, || [T::zero(); N]);
            self.result[at] = output;
        }
        value
    }

    /// Leaves the operands' adjoints in their stacks.
    #[inline(always)]
    pub fn pop<const K: usize>(&mut self, calls: &Calls, mut pop: impl FnMut(&mut [[T; N]; K], &mut [T; N])) {
        self.operands.iter_mut().for_each(|stack| stack.fill([T::nothing(); N]));
        for at in (0..self.calls).rev().map(|call| calls.position(call)) {
            let mut inputs = [[T::nothing(); N]; K];
            if let Calls::Fold(_) = calls {
                pop(&mut inputs, &mut self.seeds[0]);
                (self.seeds[0], self.operands[0][at]) = (inputs[0], inputs[1]);
            } else {
                pop(&mut inputs, &mut self.seeds[at]);
                self.operands.iter_mut().zip(inputs).for_each(|(stack, input)| stack[at] = input);
            }
        }
        if let Calls::Fold(_) = calls {
            self.operands[1] = Stack::copied(&self.seeds[..1]);
        }
    }
}

impl<T: Scalar, const N: usize> Stacked<T, N> for Calls {
    fn propagate(&self, stacks: &mut Stacks<T, N>) {
        if let Calls::Fold(_) = self {
            stacks.result = stacks.operands[1].clone();
        }
    }

    fn adjoints(&self, stacks: &mut Stacks<T, N>, operand: usize) -> Stack<T, N> {
        core::mem::take(&mut stacks.operands[operand])
    }
}
