//! Rules at higher orders, and rules that call a closure. They work on copies in which each scalar is a stack of
//! `N` components: bit `k` of a component's number says that it is a derivative along direction `k`.

use super::form::{Form, LentOf, Operand};
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Slot, Write};
use crate::values::scalar::Scalar;
use core::marker::PhantomData;

pub type Stack<T, const N: usize> = Pooled<[T; N]>;

pub struct Stacks<T, const N: usize> {
    /// Whether component 0 holds the values. If not, the forward sweep leaves it zero.
    has_values: bool,
    pub(super) operands: Pooled<Stack<T, N>>,
    pub(super) result: Stack<T, N>,
    pub(super) seeds: Stack<T, N>,
    pub(super) calls: usize,
}

/// What relates the stacks of a function's operands to that of its result.
pub trait Stacked<T, const N: usize> {
    /// Fills in the result's derivatives.
    fn propagate(&self, stacks: &mut Stacks<T, N>);
    fn adjoints(&self, stacks: &mut Stacks<T, N>, operand: usize) -> Stack<T, N>;
}

/// The loan of one component.
pub trait Component<A: ?Sized> {
    fn slot(&mut self) -> Slot<'_, A, Write>;
}

impl<A: ?Sized, Access> Component<A> for Slot<'_, A, Access> {
    fn slot(&mut self) -> Slot<'_, A, Write> {
        Slot(self.reread().0, PhantomData)
    }
}

impl<A> Component<A> for &mut A {
    fn slot(&mut self) -> Slot<'_, A, Write> {
        Slot::whole(*self)
    }
}

/// A tuple of the loans of a value's components. With them in one argument, a rule is short and compiles fast.
pub trait Components<A: ?Sized> {
    fn each(&mut self, visit: &mut dyn FnMut(usize, Slot<'_, A, Write>));
}

macro_rules! components {
    ($(($($C:ident $at:tt)*))*) => {$(
        impl<A: ?Sized, $($C: Component<A>),*> Components<A> for ($($C,)*) {
            fn each(&mut self, _visit: &mut dyn FnMut(usize, Slot<'_, A, Write>)) {
                $(_visit($at, self.$at.slot());)*
            }
        }
    )*};
}
components!(() (C0 0) (C0 0 C1 1) (C0 0 C1 1 C2 2) (C0 0 C1 1 C2 2 C3 3));

fn spread<T: Copy, const N: usize>(stack: &mut [[T; N]], component: usize, scalars: &[T]) {
    stack.iter_mut().zip(scalars).for_each(|(parts, &scalar)| parts[component] = scalar);
}

impl<T: Scalar, const N: usize> Stacks<T, N> {
    pub fn new(has_values: bool) -> Self {
        Stacks { has_values, operands: Pooled::new(), result: Pooled::new(), seeds: Pooled::new(), calls: 0 }
    }

    fn stack<X: Operand<T> + ?Sized>(&self, value: &X, form: &X::Form) -> Stack<T, N> {
        let mut stack = Pooled::repeated([T::zero(); N], form.len());
        if self.has_values && form.exists() {
            spread(&mut stack, 0, value.scalars().as_ref());
        }
        stack
    }

    /// Passes over a constant operand.
    pub fn skip(&mut self) {
        self.operands.push(Pooled::new());
    }

    pub fn open<X: Operand<T> + ?Sized>(
        &mut self,
        operand: &X,
        tangents: &mut dyn Components<LentOf<T, X>>,
    ) -> X::Form {
        let form = operand.form();
        let mut stack = self.stack(operand, &form);
        tangents.each(&mut |at, tangent| form.read(tangent, |scalars| spread(&mut stack, at + 1, scalars)));
        self.operands.push(stack);
        form
    }

    pub fn finish<Y: Operand<T> + ?Sized>(&mut self, map: &impl Stacked<T, N>, result: &Y) -> Y::Form {
        let form = result.form();
        let given = core::mem::take(&mut self.result);
        self.result = self.stack(result, &form);
        self.result.iter_mut().zip(given.iter()).for_each(|(parts, &given)| *parts = given);
        if form.exists() {
            map.propagate(self);
        }
        form
    }

    fn write(&self, component: usize, scalars: &mut [T]) {
        scalars.iter_mut().zip(self.result.iter()).for_each(|(scalar, parts)| *scalar = parts[component]);
    }

    /// Hands over the result's tangents.
    pub fn give<F: Form<T>>(&self, form: &F, tangents: &mut dyn Components<F::Adjoint>) {
        if form.exists() {
            tangents.each(&mut |at, mut tangent| {
                let mut scalars = form.zeros();
                self.write(at + 1, scalars.as_mut());
                tangent.set(form.assemble(scalars));
            });
        }
    }

    /// Like `give`, where the result has replaced the first operand.
    pub fn overwrite<F: Form<T>>(&self, form: &F, tangents: &mut dyn Components<F::Lent>) {
        tangents.each(&mut |at, tangent| form.edit(tangent, |scalars| self.write(at + 1, scalars)));
    }

    /// Accepts the adjoints of the result and of its tangents.
    pub fn seed<F: Form<T>>(&mut self, form: &F, seed: F::Adjoint, others: &mut dyn Components<F::Adjoint>) {
        if form.exists() {
            self.seeds = Pooled::repeated([T::nothing(); N], form.len());
            spread(&mut self.seeds, 0, form.flatten(seed).as_ref());
            others.each(&mut |at, mut seed| {
                spread(&mut self.seeds, at + 1, form.flatten(seed.taken()).as_ref())
            });
        }
    }

    /// Like `seed`, where the result has replaced the first operand.
    pub fn take<F: Form<T>>(&mut self, form: &F, adjoints: &mut dyn Components<F::Lent>) {
        self.seeds = Pooled::repeated([T::nothing(); N], form.len());
        adjoints.each(&mut |at, adjoint| {
            form.edit(adjoint, |scalars| {
                spread(&mut self.seeds, at, scalars);
                scalars.fill(T::nothing());
            })
        });
    }

    /// Adds to the adjoints of an operand's components.
    pub fn add<F: Form<T>>(
        &mut self,
        form: &F,
        operand: usize,
        map: &impl Stacked<T, N>,
        slots: &mut dyn Components<F::Lent>,
    ) {
        if self.seeds.is_empty() {
            return;
        }
        let mut adjoints = None;
        slots.each(&mut |component, slot| {
            form.edit(slot, |scalars| {
                let adjoints = adjoints.get_or_insert_with(|| map.adjoints(self, operand));
                scalars
                    .iter_mut()
                    .zip(adjoints.iter())
                    .for_each(|(scalar, parts)| *scalar += parts[component]);
            })
        });
    }
}
