//! The derivatives of the primitives: templates in `templates.rs`, spliced with a call site's operands.

mod careful;
mod fold;
mod kinks;
mod parse;
mod splice;
#[cfg(test)]
mod tests;

use crate::ir::{BinOp, Expr};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub use careful::{CAREFUL, in_lanes};
pub use kinks::{is_norm, kinks, leaning};

/// It holds no tokens: the cache outlives a macro's invocation, and spans do not.
pub struct Template {
    arguments: Vec<Argument>,
}

struct Argument {
    is_integer: bool,
    /// What the template assigns to `d[argument]`.
    formula: Option<Term>,
    pole: Option<Term>,
    underflow: Option<Term>,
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
    Lean(usize),
}

/// What one argument's derivative gains.
#[derive(Clone, Debug)]
pub struct Contribution {
    pub expr: Expr,
    /// The partial derivative is a finite constant or a selection, so a zero `d_result` gives zero.
    pub finite: bool,
    /// Where the slope is infinite, and not by overflow.
    pub pole: Option<Expr>,
    /// The operand and the result, if that can underflow to 0 where the slope does not.
    pub underflow: Option<[Expr; 2]>,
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

struct Entry {
    name: &'static str,
    text: &'static str,
}

/// Cuts a file into templates without parsing any.
fn entries_of(file: &'static str) -> impl Iterator<Item = Entry> {
    let pieces = file.split("#[adjoint(f64::").skip(1);
    pieces.filter_map(|piece| piece.split_once(")]")).map(|(name, text)| Entry { name, text })
}

fn entries() -> impl Iterator<Item = Entry> {
    entries_of(include_str!("templates.rs"))
}

/// Those that users cannot call.
fn internal_entries() -> impl Iterator<Item = Entry> {
    [include_str!("tangents.rs"), include_str!("shortcuts.rs")].into_iter().flat_map(entries_of)
}

thread_local! {
    static UNPARSED: BTreeMap<&'static str, &'static str> = entries().chain(internal_entries()).map(|entry| (entry.name, entry.text)).collect();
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

/// The name of the template of an operation.
pub fn name_of(expr: &Expr) -> &str {
    match expr {
        Expr::Binary(BinOp::Add, ..) => "add",
        Expr::Binary(BinOp::Sub, ..) => "sub",
        Expr::Binary(BinOp::Mul, ..) => "mul",
        Expr::Binary(BinOp::Div, ..) => "div",
        Expr::Binary(..) => "rem",
        Expr::Method(name, _) => name,
        Expr::Runtime(name, _) => name.trim_start_matches("leaning_"),
        _ => "neg",
    }
}

pub fn names() -> Vec<&'static str> {
    entries().map(|entry| entry.name).collect()
}

/// `num_traits::Float` lacks these.
pub const INHERENT: [&str; 6] =
    ["div_euclid", "midpoint", "next_down", "next_up", "rem_euclid", "round_ties_even"];
