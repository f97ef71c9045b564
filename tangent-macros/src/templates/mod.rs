//! The derivatives of the primitives: templates in `primitives.rs`, spliced with a call site's operands.

mod fold;
mod parse;
mod splice;
#[cfg(test)]
mod tests;

use crate::ir::{BinOp, Expr};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// It holds no tokens: the cache outlives a macro's invocation, and spans do not.
pub struct Template {
    arguments: Vec<Argument>,
}

struct Argument {
    is_integer: bool,
    /// What the template assigns to `d[argument]`.
    formula: Option<Term>,
}

/// A formula, with its `let`s substituted.
#[derive(Clone)]
enum Term {
    Result,
    Argument(usize),
    /// `d[y]`.
    Seed,
    Float(f64),
    Int(i64),
    Neg(Box<Term>),
    Not(Box<Term>),
    Binary(BinOp, Box<[Term; 2]>),
    Method(String, Vec<Term>),
    Select(Box<[Term; 3]>),
    FloatLike(Box<[Term; 2]>),
    IsLiteral(Box<Term>),
}

/// What one argument's derivative gains.
#[derive(Clone, Debug)]
pub struct Contribution {
    pub expr: Expr,
    /// It has a branch that is exactly 0, as where `max` chose the other operand.
    pub selective: bool,
    /// The partial derivative is a finite constant or a selection, so a zero `d_result` gives zero.
    pub finite: bool,
}

impl Template {
    /// The number of arguments, the receiver included.
    pub fn arity(&self) -> usize {
        self.arguments.len()
    }

    pub fn is_integer(&self, argument: usize) -> bool {
        self.arguments.get(argument).is_some_and(|argument| argument.is_integer)
    }
}

/// `contribution.along_(direction)`, by which a tangent's formula gives 0 where a zero direction meets a pole.
pub const GUARD: &str = "along_";
const GUARD_TEXT: &str = "fn along_(y: f64, contribution: f64, direction: f64) {
    d[contribution] = if direction == 0.0 && contribution.is_nan() { 0.0 } else { d[y] };
}";

struct Entry {
    name: &'static str,
    text: &'static str,
}

/// Cuts the file into templates without parsing any.
fn entries() -> impl Iterator<Item = Entry> {
    entries_of(include_str!("primitives.rs"))
}

fn entries_of(file: &'static str) -> impl Iterator<Item = Entry> {
    let pieces = file.split("#[adjoint(f64::").skip(1);
    pieces.filter_map(|piece| piece.split_once(")]")).map(|(name, text)| Entry { name, text })
}

thread_local! {
    static UNPARSED: BTreeMap<&'static str, &'static str> = entries().chain(entries_of(include_str!("shortcuts.rs"))).map(|entry| (entry.name, entry.text)).chain([(GUARD, GUARD_TEXT)]).collect();
    static PARSED: RefCell<BTreeMap<&'static str, Rc<Template>>> = RefCell::default();
}

/// The template of a method, or of an operator by its method's name.
pub fn lookup(name: &str) -> Option<Rc<Template>> {
    let (name, text) = UNPARSED.with(|all| all.get_key_value(name).map(|(name, text)| (*name, *text)))?;
    PARSED.with_borrow_mut(|parsed| {
        if !parsed.contains_key(name) {
            parsed.insert(name, Rc::new(parse::template(text).ok()?));
        }
        parsed.get(name).cloned()
    })
}

pub fn names() -> Vec<&'static str> {
    entries().map(|entry| entry.name).collect()
}
