//! The lengths, variants and map keys of a value, which its direction, seed or buffer must share.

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
    /// The name of the type of each trait object.
    pub(crate) objects: Vec<&'static str>,
}

/// It reads on from "has".
pub(crate) enum Difference {
    Length { found: usize, expected: usize },
    Keys,
    Objects,
}

impl Difference {
    pub(crate) fn of_lengths(found: &[usize], expected: &[usize]) -> Option<Difference> {
        // Lists that agree so far describe the same variants, so neither can end first.
        let (&found, &expected) = found.iter().zip(expected).find(|(found, expected)| found != expected)?;
        Some(Difference::Length { found, expected })
    }

    pub(crate) fn of_objects(found: &[&str], expected: &[&str]) -> Option<Difference> {
        found.iter().zip(expected).any(|(found, expected)| found != expected).then_some(Difference::Objects)
    }

    /// `other` names what has the expected shape.
    pub(crate) fn from(&self, other: impl fmt::Display) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Difference::Length { found, expected } => {
                write!(f, "a length or variant {found} where {other} has {expected}")
            }
            Difference::Keys => write!(f, "a map with other keys than {other} has"),
            Difference::Objects => write!(f, "a trait object of another type than {other} has"),
        })
    }
}

impl Shape<'_> {
    pub(crate) fn difference(&self, expected: &Shape) -> Option<Difference> {
        // Other keys put the values in another order, so that their lengths would mislead.
        let has_other_keys = self.keys.len() == expected.keys.len()
            && self.keys.iter().zip(&expected.keys).any(|(&ours, &theirs)| !ours.equals(theirs));
        Difference::of_objects(&self.objects, &expected.objects)
            .or(has_other_keys.then_some(Difference::Keys))
            .or(Difference::of_lengths(&self.lengths, &expected.lengths))
    }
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
