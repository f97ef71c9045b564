//! What `closures/` finds. It holds no tokens, so it outlasts an expansion.

use crate::index::{FunctionId, ModuleId, Type, TypeId};
use std::collections::{BTreeMap, BTreeSet};

/// A place that may hold a closure.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// By the numbers of its variant and of itself.
    Field(TypeId, usize, usize),
    Parameter(FunctionId, usize),
    Result(FunctionId),
    Constant(String),
    /// In the body with this number.
    Local(usize, String),
    /// A closure or a function's name in that body, by its fingerprint.
    Written(usize, u64),
    Unknown,
}

#[derive(Default)]
pub struct Family {
    /// The bound `Fn(..) -> ..`.
    pub bound: Type,
    /// The other traits that its places ask for.
    pub markers: BTreeSet<String>,
    pub is_mutable: bool,
    /// One of its places is a function pointer.
    pub has_pointer: bool,
    /// The name of a field of its that is marked `#[constant]`.
    pub constant_field: Option<String>,
    /// Why it is not listed.
    pub unlisted: Option<String>,
    pub makers: BTreeSet<FunctionId>,
    pub callers: BTreeSet<FunctionId>,
}

#[derive(Default)]
pub struct Families {
    pub list: Vec<Family>,
    /// All the closures of the listed ones.
    pub listed: Vec<Member>,
    /// The family of each field, parameter and result that has one.
    pub holders: BTreeMap<Node, usize>,
    /// The families that each constant may hold a closure of.
    pub constants: BTreeMap<Node, Vec<usize>>,
}

/// One closure of a family, apart from the function that it is written in.
#[derive(Clone, PartialEq)]
pub struct Member {
    pub(super) family: usize,
    pub(super) fingerprint: u64,
    pub(super) module: ModuleId,
    pub(super) function: Option<FunctionId>,
    pub(super) whereabouts: String,
    /// The closure, in which `__capture0` and so on are the places that it owns.
    pub(super) text: String,
    pub(super) captures: Vec<Type>,
    /// The crate's functions that it calls.
    pub(super) calls: Vec<FunctionId>,
    /// It is a formula whose derivative follows from its values, and which may be run on any numbers.
    pub(super) is_harmless: bool,
    pub(super) has_effects: bool,
}

/// The plan's part.
#[derive(Clone, Default, PartialEq)]
pub struct Closures {
    /// The families that a varying value gets to. The others stay plain Rust.
    pub wanted: BTreeSet<usize>,
    /// The sealed closures that differentiated code makes, by their fingerprints.
    pub members: BTreeMap<u64, Member>,
    /// Those of their captures that vary.
    pub varying: BTreeSet<(u64, usize)>,
    /// The families with a closure that has been refused.
    pub faulty: BTreeSet<usize>,
}

impl Closures {
    /// Whether that is news.
    pub fn add(&mut self, other: &Closures) -> bool {
        let size = |it: &Closures| it.wanted.len() + it.members.len() + it.varying.len() + it.faulty.len();
        let before = size(self);
        self.wanted.extend(&other.wanted);
        self.members.extend(other.members.clone());
        self.varying.extend(&other.varying);
        self.faulty.extend(&other.faulty);
        size(self) > before
    }
}

/// How the derivatives take a parameter that holds a family's closures.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Constant,
    Sealed,
}
