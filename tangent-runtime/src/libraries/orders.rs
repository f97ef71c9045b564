//! Every order of a [`Map`], from running it on nested duals.
//!
//! The adjoints of a tangent function come from the transposed map at the same duals, with the components of the
//! seed and of the answer in reverse order. That is the symmetry of mixed partial derivatives.

use super::dual::Dual;
use super::maps::{At, Map};
use super::number::Real;
use super::stacks::{Stack, Stacked, Stacks};
use crate::scalar::Scalar;
use alloc::{vec, vec::Vec};

trait Jet<T>: Real {
    fn read(components: &[T]) -> Self;
    fn write(self, components: &mut [T]);
    /// Fills in the directions of `y`, given its values.
    fn propagate(map: &impl Map, x: &[Vec<Self>], y: &mut [Self]);
}

impl<T: Scalar> Jet<T> for T {
    fn read(components: &[T]) -> T {
        components[0]
    }

    fn write(self, components: &mut [T]) {
        components[0] = self;
    }

    fn propagate(_: &impl Map, _: &[Vec<T>], _: &mut [T]) {}
}

fn at<'a, S>(x: &'a [Vec<S>], y: &'a [S]) -> At<'a, S> {
    At { x: core::array::from_fn(|operand| x.get(operand).map_or(&[][..], Vec::as_slice)), y }
}

impl<T, S: Jet<T>> Jet<T> for Dual<S> {
    fn read(components: &[T]) -> Self {
        let (value, slope) = components.split_at(components.len() / 2);
        Dual { value: S::read(value), slope: S::read(slope) }
    }

    fn write(self, components: &mut [T]) {
        let (value, slope) = components.split_at_mut(components.len() / 2);
        self.value.write(value);
        self.slope.write(slope);
    }

    fn propagate(map: &impl Map, x: &[Vec<Self>], y: &mut [Self]) {
        let values = |duals: &[Self]| -> Vec<S> { duals.iter().map(|dual| dual.value).collect() };
        let (operands, mut result): (Vec<_>, _) = (x.iter().map(|duals| values(duals)).collect(), values(y));
        S::propagate(map, &operands, &mut result);
        let mut slopes = vec![S::of(0.0); y.len()];
        for (operand, duals) in x.iter().enumerate() {
            let direction: Vec<S> = duals.iter().map(|dual| dual.slope).collect();
            if !direction.iter().all(|slope| slope.vanishes()) {
                map.push(operand, at(&operands, &result), &direction, &mut slopes);
            }
        }
        for (dual, (value, slope)) in y.iter_mut().zip(result.into_iter().zip(slopes)) {
            *dual = Dual { value, slope };
        }
    }
}

fn jets<T, J: Jet<T>, const N: usize>(stack: &[[T; N]]) -> Vec<J> {
    stack.iter().map(|components| J::read(components)).collect()
}

fn reversed<T: Copy, const N: usize>(stack: &[[T; N]]) -> Stack<T, N> {
    stack.iter().map(|components| core::array::from_fn(|at| components[N - 1 - at])).collect()
}

macro_rules! orders {
    ($($N:literal $Jet:ty),*) => {$(
        impl<T: Scalar, M: Map> Stacked<T, $N> for M {
            fn propagate(&self, stacks: &mut Stacks<T, $N>) {
                let x: Vec<Vec<$Jet>> = stacks.operands.iter().map(|stack| jets(stack)).collect();
                let mut y = jets(&stacks.result);
                Jet::<T>::propagate(self, &x, &mut y);
                y.into_iter().zip(&mut stacks.result).for_each(|(jet, components)| jet.write(components));
            }

            fn adjoints(&self, stacks: &mut Stacks<T, $N>, operand: usize) -> Stack<T, $N> {
                let x: Vec<Vec<$Jet>> = stacks.operands.iter().map(|stack| jets(stack)).collect();
                let mut stack = vec![[T::zero(); $N]; x[operand].len()];
                let mut adjoints = jets(&stack);
                self.pull(operand, at(&x, &jets(&stacks.result)), &jets(&reversed(&stacks.seeds)), &mut adjoints);
                adjoints.into_iter().zip(&mut stack).for_each(|(jet, components)| jet.write(components));
                reversed(&stack)
            }
        }
    )*};
}
orders!(2 Dual<T>, 4 Dual<Dual<T>>);
