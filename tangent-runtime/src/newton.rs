//! The rule that gives a solution the derivatives of its equation.
//!
//! A Newton step with a fixed Jacobian makes one more order of derivatives exact. So step `k` leaves the lower orders as
//! they are, and solves for order `k` alone. Its operands are the unknowns, the residual and what is subtracted from that.

use crate::__private as rt;
use crate::adjoint::Adjoint;
use crate::sweeps::slot::{Ignored, Slot};
use crate::values::differentiable::Differentiable;
use crate::values::entry::filled;
use alloc::{rc::Rc, vec, vec::Vec};
use core::cmp::Ordering;

/// The inverse of an equation's Jacobian by its unknowns.
pub trait Inverse {
    fn times(&self, vector: &[f64], is_transposed: bool) -> Vec<f64>;
}

#[derive(Clone)]
pub struct NewtonStep<Y> {
    pub inverse: Rc<dyn Inverse>,
    pub order: u32,
    /// What the step gives. Its residual is taken to be 0.
    pub value: Y,
}

#[inline]
pub fn newton_step<X, Y>(_: X, step: NewtonStep<Y>) -> Y {
    step.value
}

fn scalars<G: Differentiable>(frame: &G, derivative: G::Adjoint) -> Vec<f64> {
    filled(rt::seed(frame.zero_gradient()), derivative).to_scalars()
}

fn derivative<G: Differentiable>(frame: &G, scalars: &[f64]) -> G::Adjoint {
    let mut copy = frame.zero_gradient();
    copy.copy_scalars_from(scalars);
    copy.to_adjoint()
}

/// Zeros stay as they are, since their signs say whether they reach the result.
fn solved(inverse: &dyn Inverse, vector: Vec<f64>, is_transposed: bool) -> Vec<f64> {
    if vector.iter().all(|part| *part == 0.0) { vector } else { inverse.times(&vector, is_transposed) }
}

impl<Y: Differentiable> NewtonStep<Y> {
    fn push<X: Differentiable>(&self, operands: &X, order: u32, tangent: X::Adjoint) -> Y::Adjoint {
        let (n, all) = (self.value.scalar_count(), scalars(operands, tangent));
        match order.cmp(&self.order) {
            Ordering::Less => derivative(&self.value, &all[..n]),
            Ordering::Equal => {
                let excess = (0..n).map(|at| all.get(2 * n + at).unwrap_or(&0.0) - all[n + at]);
                derivative(&self.value, &solved(&*self.inverse, excess.collect(), false))
            }
            Ordering::Greater => Adjoint::nothing(),
        }
    }

    fn pull<X: Differentiable>(&self, operands: &X, order: u32, seed: Y::Adjoint) -> X::Adjoint {
        let (seed, mut all) = (scalars(&self.value, seed), vec![-0.0; operands.scalar_count()]);
        match order.cmp(&self.order) {
            Ordering::Less => all[..seed.len()].copy_from_slice(&seed),
            Ordering::Equal => {
                let weights = solved(&*self.inverse, seed, true);
                let signed = weights.iter().map(|&it| rt::opposite(it)).chain(weights.iter().copied());
                all[weights.len()..].iter_mut().zip(signed).for_each(|(slot, weight)| *slot = weight);
            }
            Ordering::Greater => {}
        }
        derivative(operands, &all)
    }
}

/// A component's order is the number of its bits, and its adjoint's is one more.
#[allow(clippy::type_complexity)]
fn newton_step_components<X: Differentiable, Y: Differentiable>(
    operands: X,
    step: NewtonStep<Y>,
    tangents: Vec<X::Adjoint>,
) -> (Y, Vec<Y::Adjoint>, impl FnOnce(Vec<Y::Adjoint>) -> Vec<X::Adjoint> + use<X, Y>) {
    let pushed = (1_u32..).zip(tangents).map(|(at, it)| step.push(&operands, at.count_ones(), it)).collect();
    (crate::values::differentiable::deep_copy(&step.value), pushed, move |seeds| {
        (0_u32..).zip(seeds).map(|(at, it)| step.pull(&operands, at.count_ones() + 1, it)).collect()
    })
}

#[inline]
pub fn newton_step_tangent<X: Differentiable, Y: Differentiable>(
    operands: X,
    step: NewtonStep<Y>,
    slot: Slot<'_, X::Adjoint>,
    _: Slot<'_, Ignored>,
    out: &mut Y::Adjoint,
) -> Y {
    *out = step.push(&operands, 1, slot.value());
    step.value
}

tangent_macros::__component_rules! {
    fn newton_step<X: Differentiable + 'static, Y: Differentiable + 'static>(operands: X, step: NewtonStep<Y>) -> Y
}
