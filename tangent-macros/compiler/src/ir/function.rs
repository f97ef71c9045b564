//! A whole function.

use super::{Block, Level, Parts, Place, Var, Vars};
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Function {
    pub vars: Vars,
    /// None is `mut`: the body copies those that the user declared so.
    pub parameters: Vec<Var>,
    /// It declares `result` last.
    pub body: Block,
    pub result: Var,
    /// The places that a `&mut` chosen at run time may refer to. See [`super::Step::Chosen`].
    ///
    /// The choice is an array: the position in this list, then the integers in that place's path.
    pub choices: BTreeMap<Var, Vec<Place>>,
    pub level: Level,
    pub parts: Parts,
    pub precision: Precision,
}

/// Which of `f32` and `f64` the source names.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    pub has_single: bool,
    pub has_double: bool,
}

/// The number of integers in a choice.
pub const CHOICE_LEN: usize = 6;
