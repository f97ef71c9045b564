//! Turns the IR into tokens, and tokens into text. It cannot fail.
//!
//! Variables and labels get names that are unique as text, not only by hygiene, so that the formatted
//! source means what the tokens do.

mod code;
mod expr;
mod format;
mod graph;
mod names;
mod notes;
mod place;
mod precedence;
mod stmt;
#[cfg(test)]
mod tests;

pub use format::{SELF, format, statements};
pub use graph::graph;

use crate::ir::{Expr, Kind, Label, Stmt, Var, Vars};
use names::Names;
use proc_macro2::{Ident, Span, TokenStream};
use std::collections::BTreeSet;

pub struct Emitter<'a> {
    vars: &'a Vars,
    names: Names<'a>,
    pub comments: bool,
    /// Also show what the analyses know, for [`print()`].
    notes: bool,
    /// The span for generated tokens: at the statement being emitted.
    span: Span,
    /// The loops and labelled blocks around that statement, innermost last.
    enclosing: Vec<stmt::Target>,
    /// The labels that some jump in the current block names.
    jumped_to: BTreeSet<Label>,
    /// The structs whose fields the statement takes from their splitters.
    split: Vec<Var>,
    has_private_fields: bool,
}

impl<'a> Emitter<'a> {
    /// No variable gets a name in `reserved`. With `comments`, the tokens are fit only for [`format`].
    pub fn new(vars: &'a Vars, reserved: &BTreeSet<String>, comments: bool) -> Emitter<'a> {
        Emitter {
            vars,
            names: Names::new(vars, reserved),
            comments,
            notes: false,
            span: Span::mixed_site(),
            enclosing: Vec::new(),
            jumped_to: BTreeSet::new(),
            split: Vec::new(),
            has_private_fields: vars
                .all()
                .filter_map(|it| vars[it].ty.record())
                .any(|it| it.declared.iter().any(|it| !it.1)),
        }
    }

    pub fn name(&mut self, var: Var) -> Ident {
        self.names.var(var)
    }

    /// An expression, without parentheses around it.
    pub fn expr(&mut self, expr: &Expr) -> TokenStream {
        self.printed(expr).tokens
    }

    /// Statements without braces. A final `Yield` is the tail expression.
    pub fn block(&mut self, block: &[Stmt]) -> TokenStream {
        self.jumped_to.clear();
        for stmt in block {
            stmt.visit(&mut |stmt| {
                if let Kind::Break(label, _) = stmt.kind {
                    self.jumped_to.insert(label);
                }
            });
        }
        self.body(block, None).tokens
    }
}

/// Any IR as text, with what emits nothing shown in comments. For snapshot tests and debugging.
pub fn print(vars: &Vars, block: &[Stmt]) -> String {
    let mut emitter = Emitter::new(vars, &BTreeSet::new(), true);
    emitter.notes = true;
    format::statements(emitter.block(block))
}

/// Like [`print()`], with one name for a variable in both sweeps.
pub fn print_sweeps(vars: &Vars, forward: &[Stmt], backward: &[Stmt]) -> String {
    let mut emitter = Emitter::new(vars, &BTreeSet::new(), true);
    emitter.notes = true;
    let [forward, backward] = [forward, backward].map(|sweep| format::statements(emitter.block(sweep)));
    format!("// FORWARD\n{forward}// BACKWARD\n{backward}")
}
