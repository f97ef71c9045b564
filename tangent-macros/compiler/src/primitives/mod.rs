//! The operations that the compiler knows: the derivatives of floats' methods, and facts about other methods of std.
//!
//! A derivative is a template in `templates.rs`, which is spliced with a call site's operands.

mod careful;
mod fold;
pub mod foreign;
mod parse;
pub mod rule_names;
pub mod spellings;
mod splice;
pub mod std_methods;
#[cfg(test)]
mod tests;

use crate::ir::{BinOp, Expr, Op, Ty, Vars};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// It holds no tokens: the cache outlives a macro's invocation, and spans do not.
pub struct Template {
    arguments: Vec<Argument>,
    /// The pairs of operands at whose tie it has a kink. `None` stands for 0.
    pub kinks: Vec<(usize, Option<usize>)>,
    /// It has a cone's tip where its result is 0, which has no sides.
    pub is_norm: bool,
}

struct Argument {
    ty: Ty,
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
    Op(Op, Vec<Term>),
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
        self.discrete_type(argument) == Some(Ty::Int)
    }

    /// The type of an argument that is no float.
    pub fn discrete_type(&self, argument: usize) -> Option<Ty> {
        self.arguments.get(argument).map(|argument| argument.ty.clone()).filter(Ty::is_discrete)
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
    [include_str!("tangents.rs"), include_str!("shortcuts.rs"), include_str!("textbook.rs")]
        .into_iter()
        .flat_map(entries_of)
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

/// The template of an expression's outermost operation.
pub fn template_of(expr: &Expr) -> Option<Rc<Template>> {
    lookup(match expr {
        Expr::Binary(BinOp::Add, ..) => "add",
        Expr::Binary(BinOp::Sub, ..) => "sub",
        Expr::Binary(BinOp::Mul, ..) => "mul",
        Expr::Binary(BinOp::Div, ..) => "div",
        Expr::Binary(BinOp::Rem, ..) => "rem",
        Expr::Neg(_) => "neg",
        other => other.as_op()?.name(),
    })
}

/// The same, or its simpler form if the function is on its way to `SOURCE`.
pub fn template_in(vars: &Vars, expr: &Expr) -> Option<Rc<Template>> {
    let simpler = expr
        .as_op()
        .filter(|_| vars.are_for_reading)
        .and_then(|op| lookup(&format!("textbook_{}", op.name())));
    simpler.or_else(|| template_of(expr))
}

/// The operation for a method of floats that has a template, or that gives a `bool`.
pub fn method(name: &str) -> Option<Op> {
    let known = UNPARSED.with(|all| all.get_key_value(name).map(|(name, _)| *name));
    known.map(Op::float_method).or_else(|| Op::float_test(name))
}

pub fn names() -> Vec<&'static str> {
    entries().map(|entry| entry.name).collect()
}

/// `num_traits::Float` lacks these.
pub const INHERENT: [&str; 6] =
    ["div_euclid", "midpoint", "next_down", "next_up", "rem_euclid", "round_ties_even"];
