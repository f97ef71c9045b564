//! Every order of a [`Map`], from running it on nested duals.
//!
//! The adjoints of a tangent function come from the transposed map at the same duals, with the components of the
//! seed and of the answer in reverse order. That is the symmetry of mixed partial derivatives.

use super::dual::Dual;
use super::infinities::{settle, stilled};
use super::maps::{At, Map};
use super::number::Real;
use super::stacks::{Stack, Stacked, Stacks};
use crate::support::pool::Pooled;
use crate::values::scalar::Scalar;

trait Jet<T>: Real {
    fn read(components: &[T]) -> Self;
    fn write(self, components: &mut [T]);
    /// Fills in the directions of `y`, given its values.
    fn propagate<M: Map>(map: &M, x: &[Pooled<Self>], y: &mut [Self]);
}

impl<T: Scalar> Jet<T> for T {
    fn read(components: &[T]) -> T {
        components[0]
    }

    fn write(self, components: &mut [T]) {
        components[0] = self;
    }

    fn propagate<M: Map>(_: &M, _: &[Pooled<T>], _: &mut [T]) {}
}

fn at<'a, S>(x: &'a [Pooled<S>], y: &'a [S]) -> At<'a, S> {
    At { x: core::array::from_fn(|operand| x.get(operand).map_or(&[][..], Pooled::as_ref)), y }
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

    fn propagate<M: Map>(map: &M, x: &[Pooled<Self>], y: &mut [Self]) {
        let values = |duals: &[Self]| -> Pooled<S> { duals.iter().map(|dual| dual.value).collect() };
        let (operands, mut result): (Pooled<_>, _) =
            (x.iter().map(|duals| values(duals)).collect(), values(y));
        S::propagate(map, &operands, &mut result);
        let (operands, outputs): (Pooled<_>, _) =
            (operands.into_iter().map(all_stilled).collect(), all_stilled(result.clone()));
        let push = |operand: usize, direction: &[S], tangent: &mut [S]| {
            if const { !M::HAS_KINKS } {
                return map.push(operand, at(&operands, &outputs), direction, tangent);
            }
            // The map must see this direction in its operands, to take the side that the backward sweep will.
            let lifted =
                |values: &[S]| -> Pooled<Self> { values.iter().copied().map(Dual::constant).collect() };
            let mut sum = lifted(tangent);
            map.push(operand, at(x, &lifted(&outputs)), &lifted(direction), &mut sum);
            tangent.copy_from_slice(&values(&sum));
        };
        let directions: Pooled<(usize, Pooled<S>)> =
            (x.iter().map(|duals| duals.iter().map(|dual| dual.slope).collect()))
                .enumerate()
                .filter(|(_, direction): &(_, Pooled<S>)| !direction.iter().all(|slope| slope.vanishes()))
                .collect();
        let mut slopes = Pooled::repeated(S::of(0.0), y.len());
        directions.iter().for_each(|(operand, direction)| push(*operand, direction, &mut slopes));
        if !slopes.iter().all(|slope| slope.is_bounded()) {
            settle(&push, M::HAS_POLES, (at(&operands, &[]).x, &outputs), &directions, &mut slopes);
        }
        for (dual, (value, slope)) in y.iter_mut().zip(result.into_iter().zip(slopes)) {
            *dual = Dual { value, slope };
        }
    }
}

fn all_stilled<S: Real>(scalars: Pooled<S>) -> Pooled<S> {
    scalars.into_iter().map(stilled).collect()
}

fn jets<T, J: Jet<T>, const N: usize>(stack: &[[T; N]]) -> Pooled<J> {
    stack.iter().map(|components| J::read(components)).collect()
}

fn reversed<T: Copy, const N: usize>(stack: &[[T; N]]) -> Stack<T, N> {
    stack.iter().map(|components| core::array::from_fn(|at| components[N - 1 - at])).collect()
}

macro_rules! orders {
    ($($N:literal $Jet:ty),*) => {$(
        impl<T: Scalar, M: Map> Stacked<T, $N> for M {
            fn propagate(&self, stacks: &mut Stacks<T, $N>) {
                let x: Pooled<Pooled<$Jet>> = stacks.operands.iter().map(|stack| jets(stack)).collect();
                let mut y = jets(&stacks.result);
                Jet::<T>::propagate(self, &x, &mut y);
                y.into_iter().zip(stacks.result.iter_mut()).for_each(|(jet, components)| jet.write(components));
            }

            fn adjoints(&self, stacks: &mut Stacks<T, $N>, operand: usize) -> Stack<T, $N> {
                let x: Pooled<Pooled<$Jet>> = stacks.operands.iter().map(|stack| all_stilled(jets(stack))).collect();
                let mut stack = Stack::repeated([T::nothing(); $N], x[operand].len());
                let mut adjoints = jets(&stack);
                self.pull(operand, at(&x, &all_stilled(jets(&stacks.result))), &jets(&reversed(&stacks.seeds)), &mut adjoints);
                adjoints.into_iter().zip(stack.iter_mut()).for_each(|(jet, components)| jet.write(components));
                reversed(&stack)
            }
        }
    )*};
}
orders!(2 Dual<T>, 4 Dual<Dual<T>>);
