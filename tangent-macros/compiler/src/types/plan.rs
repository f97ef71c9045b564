//! What is generated because of other functions' calls. `items/offered/` works it out.

use crate::index::{FunctionId, TypeId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Plan {
    /// The planner is still at work.
    pub is_unfinished: bool,
    pub closures: super::kept::Closures,
    pub warnings: BTreeMap<FunctionId, Vec<String>>,
    /// The offered functions that a varying value gets to.
    pub functions: BTreeMap<FunctionId, Reached>,
    /// The offered types that need the derive, with the reason if one cannot have it.
    pub types: BTreeMap<TypeId, Option<String>>,
    /// The functions whose partial gradients are differentiated, with the constant parameters that vary for a caller.
    pub in_full: BTreeMap<FunctionId, BTreeSet<usize>>,
    /// The functions that can take the sources of the slices in their signatures.
    pub lendings: BTreeMap<FunctionId, super::Lendings>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Reached {
    /// The positions of the parameters that vary at some call.
    pub varying: BTreeSet<usize>,
    pub order: usize,
    /// Why it cannot be differentiated, each with its place in the source.
    pub errors: Vec<String>,
    /// Otherwise only one of several impls of a trait leads to it, and its errors wait until that impl is used.
    pub is_required: bool,
    /// A function with the option `check_finite` leads to it.
    pub checks_finite: bool,
}
