//! The lengths, variants and map keys of a value, which its direction, seed or buffer must share.

use crate::api::differentiable::{Differentiable, Parameter};
use crate::support::entry::Input;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

/// A map's key, of which no more is known than that it can be compared.
pub trait Key: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<K: PartialEq + 'static> Key for K {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

#[derive(Default)]
pub struct Shape<'a> {
    /// Of every sequence and map, outermost first. The variant of an enum, `Option` or `Result` counts as one.
    pub lengths: Vec<usize>,
    pub(crate) keys: Vec<&'a dyn Key>,
}

/// It reads on from "has".
pub(crate) enum Difference {
    Length { found: usize, expected: usize },
    Keys,
}

impl Difference {
    fn of_lengths(found: &[usize], expected: &[usize]) -> Option<Difference> {
        // Lists that agree so far describe the same variants, so neither can end first.
        let (&found, &expected) = found.iter().zip(expected).find(|(found, expected)| found != expected)?;
        Some(Difference::Length { found, expected })
    }

    /// `other` names what has the expected shape.
    pub(crate) fn from(&self, other: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Difference::Length { found, expected } => {
                write!(f, "a length or variant {found} where {other} has {expected}")
            }
            Difference::Keys => write!(f, "a map with other keys than {other} has"),
        })
    }
}

impl Shape<'_> {
    pub(crate) fn difference(&self, expected: &Shape) -> Option<Difference> {
        // Other keys put the values in another order, so that their lengths would mislead.
        let has_other_keys = self.keys.len() == expected.keys.len()
            && self.keys.iter().zip(&expected.keys).any(|(&ours, &theirs)| !ours.equals(theirs));
        if has_other_keys {
            Some(Difference::Keys)
        } else {
            Difference::of_lengths(&self.lengths, &expected.lengths)
        }
    }
}

#[inline]
pub fn shape<T: Input<A> + ?Sized, A>(value: &T) -> Shape<'_> {
    let mut shape = Shape::default();
    value.push_shape(&mut shape);
    shape
}

#[inline]
pub fn shape_each<T: Input<A>, A>(values: &[T]) -> Shape<'_> {
    let mut shape = Shape { lengths: alloc::vec![values.len()], keys: Vec::new() };
    values.iter().for_each(|value| value.push_shape(&mut shape));
    shape
}

/// The shape of a gradient, a buffer or a seed.
#[inline]
pub fn shape_of<G: Parameter + ?Sized>(gradient: &G) -> Shape<'_> {
    shape(gradient)
}

/// `role` is "buffer", "direction" or "seed", and `subject` is what it belongs to.
#[inline]
#[track_caller]
pub fn check_len(role: &str, found: usize, subject: &str, expected: usize) {
    assert!(
        found == expected,
        "the {role} for {subject} has length {found}, but {subject} has length {expected}"
    );
}

#[track_caller]
pub fn check_shape(role: &str, found: &Shape, subject: &str, expected: &Shape) {
    if let Some(difference) = found.difference(expected) {
        panic!("the {role} for {subject} has {}", difference.from(subject));
    }
}

/// The shape of a value with the adjoint `A`, which outlives the value.
pub struct KeptShape<A> {
    lengths: Vec<usize>,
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
    KeptShape { lengths: shape.lengths, ones }
}

impl<A: Clone> KeptShape<A> {
    pub(crate) fn difference<G: Differentiable<Adjoint = A>>(
        &self,
        found: &Shape,
        frame: impl FnOnce() -> G,
    ) -> Option<Difference> {
        Difference::of_lengths(&found.lengths, &self.lengths).or_else(|| {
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
            Some(Difference::Length { found, expected }) => {
                crate::api::split::check_same_len(subject, found, expected)
            }
            Some(Difference::Keys) => {
                panic!(
                    "{subject} has other keys than `forward` left it with; `backward` takes the same arguments"
                )
            }
            None => {}
        }
    }
}
