//! Rules at higher orders, and rules that call a closure. They work on copies in which each scalar is a stack of
//! `N` components: bit `k` of a component's number says that it is a derivative along direction `k`.

use super::form::{Form, Operand};
use crate::sweeps::slot::{Slot, Write};
use crate::values::scalar::Scalar;
use alloc::{vec, vec::Vec};

pub type Stack<T, const N: usize> = Vec<[T; N]>;

pub struct Stacks<T, const N: usize> {
    /// Whether component 0 holds the values. If not, the forward sweep leaves it zero.
    has_values: bool,
    pub(super) operands: Vec<Stack<T, N>>,
    pub(super) result: Stack<T, N>,
    pub(super) seeds: Stack<T, N>,
    pub(super) calls: usize,
    /// The component that was last read, given or seeded. Each of the three goes through them in order.
    component: usize,
}

/// What relates the stacks of a function's operands to that of its result.
pub trait Stacked<T, const N: usize> {
    /// Fills in the result's derivatives.
    fn propagate(&self, stacks: &mut Stacks<T, N>);
    fn adjoints(&self, stacks: &mut Stacks<T, N>, operand: usize) -> Stack<T, N>;
}

fn spread<T: Copy, const N: usize>(stack: &mut [[T; N]], component: usize, scalars: &[T]) {
    stack.iter_mut().zip(scalars).for_each(|(parts, &scalar)| parts[component] = scalar);
}

impl<T: Scalar, const N: usize> Stacks<T, N> {
    pub fn new(has_values: bool) -> Self {
        Stacks {
            has_values,
            operands: Vec::new(),
            result: Vec::new(),
            seeds: Vec::new(),
            calls: 0,
            component: 0,
        }
    }

    fn stack<X: Operand<T> + ?Sized>(&self, value: &X, form: &X::Form) -> Stack<T, N> {
        let mut stack = vec![[T::zero(); N]; form.len()];
        if self.has_values && form.exists() {
            spread(&mut stack, 0, value.scalars().as_ref());
        }
        stack
    }

    fn next_component(&mut self) -> usize {
        self.component = (self.component + 1) % N;
        self.component
    }

    /// Passes over a constant operand.
    pub fn skip(&mut self) {
        self.operands.push(Vec::new());
    }

    pub fn open<X: Operand<T> + ?Sized>(&mut self, operand: &X) -> X::Form {
        let form = operand.form();
        self.operands.push(self.stack(operand, &form));
        self.component = 0;
        form
    }

    /// Reads the next component of the operand that was opened last.
    pub fn read<F: Form<T>, Access>(&mut self, form: &F, tangent: Slot<'_, F::Lent, Access>) {
        let component = self.next_component();
        if let Some(stack) = self.operands.last_mut() {
            form.read(tangent, |scalars| spread(stack, component, scalars));
        }
    }

    pub fn finish<Y: Operand<T> + ?Sized>(&mut self, map: &impl Stacked<T, N>, result: &Y) -> Y::Form {
        let form = result.form();
        let given = core::mem::take(&mut self.result);
        self.result = self.stack(result, &form);
        self.result.iter_mut().zip(given).for_each(|(parts, given)| *parts = given);
        if form.exists() {
            map.propagate(self);
        }
        self.component = 0;
        form
    }

    fn write_next(&mut self, scalars: &mut [T]) {
        let component = self.next_component();
        scalars.iter_mut().zip(&self.result).for_each(|(scalar, parts)| *scalar = parts[component]);
    }

    /// Hands over the result's next component.
    pub fn give<F: Form<T>>(&mut self, form: &F, mut tangent: Slot<'_, F::Adjoint, Write>) {
        if form.exists() {
            let mut scalars = form.zeros();
            self.write_next(scalars.as_mut());
            tangent.set(form.assemble(scalars));
        }
    }

    /// Like `give`, where the result has replaced the first operand.
    pub fn overwrite<F: Form<T>>(&mut self, form: &F, tangent: Slot<'_, F::Lent, Write>) {
        form.edit(tangent, |scalars| self.write_next(scalars));
    }

    fn seed_next(&mut self, scalars: &[T]) {
        if self.seeds.is_empty() {
            (self.seeds, self.component) = (vec![[T::nothing(); N]; scalars.len()], N - 1);
        }
        let component = self.next_component();
        spread(&mut self.seeds, component, scalars);
    }

    /// Accepts the adjoint of the result's next component, from the value on.
    pub fn seed<F: Form<T>>(&mut self, form: &F, seed: F::Adjoint) {
        if form.exists() {
            self.seed_next(form.flatten(seed).as_ref());
        }
    }

    /// Like `seed`, where the result has replaced the first operand.
    pub fn take<F: Form<T>>(&mut self, form: &F, adjoint: Slot<'_, F::Lent, Write>) {
        form.edit(adjoint, |scalars| {
            self.seed_next(scalars);
            scalars.fill(T::nothing());
        });
    }

    /// Adds to the adjoints of an operand's components.
    pub fn add<F: Form<T>, Access>(
        &mut self,
        form: &F,
        operand: usize,
        map: &impl Stacked<T, N>,
        slots: [Slot<'_, F::Lent, Access>; N],
    ) {
        if self.seeds.is_empty() {
            return;
        }
        let mut adjoints = None;
        for (component, slot) in slots.into_iter().enumerate() {
            form.edit(slot, |scalars| {
                let adjoints = adjoints.get_or_insert_with(|| map.adjoints(self, operand));
                scalars.iter_mut().zip(adjoints).for_each(|(scalar, parts)| *scalar += parts[component]);
            });
        }
    }
}
