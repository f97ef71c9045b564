//! Builds the Rust that stands around checkpointed and parallel loops.

use crate::ir::{Code, Expr, Kind, Stmt, Var};
use proc_macro2::{Ident, Span, TokenStream};

/// Rust with holes, which are numbered as they are added.
pub struct Text {
    holes: Vec<Expr>,
    span: Span,
}

impl Text {
    pub fn new(span: Span) -> Text {
        Text { holes: Vec::new(), span }
    }

    pub fn hole(&mut self, expr: impl Into<Expr>) -> Ident {
        self.holes.push(expr.into());
        Code::hole(self.holes.len() - 1)
    }

    /// It uses up the holes so far.
    pub fn expr(&mut self, text: TokenStream) -> Expr {
        Expr::effect(text, std::mem::take(&mut self.holes), self.span)
    }

    pub fn statement(&mut self, text: TokenStream) -> Stmt {
        Kind::Do(self.expr(text)).at(self.span)
    }

    /// Its holes are `bindings`.
    pub fn pattern(&self, text: TokenStream, bindings: &[Var]) -> Code {
        let holes = bindings.iter().map(|&var| var.into()).collect();
        Code { text, holes, writes: Vec::new(), pure: false, span: self.span }
    }

    /// `let pattern = value;`
    pub fn bind(&self, pattern: TokenStream, bindings: Vec<Var>, value: Expr) -> Stmt {
        Kind::Bind { pattern: self.pattern(pattern, &bindings), bindings, value, otherwise: None }
            .at(self.span)
    }
}
