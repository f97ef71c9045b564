//! The shape of a value, kept until a seed or the arguments of `backward` can be checked against it.

use crate::values::differentiable::{Differentiable, shape_of};
use crate::values::shape::{Difference, Shape};
use alloc::vec::Vec;

/// The shape of a value with the adjoint `A`, which outlives the value.
pub struct KeptShape<A> {
    lengths: Vec<usize>,
    objects: Vec<&'static str>,
    /// If the value has keys, 1 for each of its scalars. Only an adjoint can own keys and stay `Send`.
    ones: Option<A>,
}

/// `frame` gives a gradient of the value.
#[inline]
pub fn keep_shape<G: Differentiable>(shape: Shape, frame: impl FnOnce() -> G) -> KeptShape<G::Adjoint> {
    let ones = (!shape.keys.is_empty()).then(frame).map(|mut frame| {
        frame.update_scalars(&mut |_| 1.0);
        frame.to_adjoint()
    });
    KeptShape { lengths: shape.lengths, objects: shape.objects, ones }
}

impl<A: Clone> KeptShape<A> {
    pub(crate) fn difference<G: Differentiable<Adjoint = A>>(
        &self,
        found: &Shape,
        frame: impl FnOnce() -> G,
    ) -> Option<Difference> {
        let outer = Difference::of_objects(&found.objects, &self.objects)
            .or(Difference::of_lengths(&found.lengths, &self.lengths));
        outer.or_else(|| {
            let (ones, mut frame, mut has_other_keys) = (self.ones.clone()?, frame(), false);
            frame.assign(ones);
            frame.visit_scalars(&mut |scalar| has_other_keys |= scalar == 0.0);
            has_other_keys.then_some(Difference::Keys)
        })
    }

    #[track_caller]
    pub fn check_seed<G: Differentiable<Adjoint = A>>(&self, seed: &G, subject: &str) {
        if let Some(difference) = self.difference(&shape_of(seed), || seed.zero_gradient()) {
            panic!("the seed for {subject} has {}", difference.from(subject));
        }
    }

    /// Of an argument of `backward`.
    #[track_caller]
    pub fn check_argument<G: Differentiable<Adjoint = A>>(
        &self,
        subject: &str,
        found: &Shape,
        frame: impl FnOnce() -> G,
    ) {
        match self.difference(found, frame) {
            Some(Difference::Length { found, expected }) => check_same_len(subject, found, expected),
            Some(Difference::Keys) => {
                panic!(
                    "{subject} has other keys than `forward` left it with; `backward` takes the same arguments"
                )
            }
            Some(Difference::Objects) => {
                panic!("{subject} has a trait object of another type than `forward` left it with")
            }
            None => {}
        }
    }
}

#[inline]
#[track_caller]
pub fn check_same_len(subject: &str, found: usize, recorded: usize) {
    assert!(
        found == recorded,
        "{subject} has a length or variant {found} where `forward` left it with {recorded}; \
         `backward` takes the same arguments"
    );
}
