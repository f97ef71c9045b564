//! Finds the names whose values may go on into the function's result.
//!
//! An error that is only reported or compared stays constant. Any Rust may then do that, whatever its type.

use super::method_names::is_query;
use super::queries::{as_local, is_constant_call, is_local, macro_arguments};
use super::{infer, macros};
use crate::syntax::bare;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Stmt};

/// The names with a use that may pass a number on.
pub fn used_names<'a>(bodies: impl IntoIterator<Item = &'a syn::Block>) -> BTreeSet<String> {
    let mut uses = Uses::default();
    bodies.into_iter().for_each(|body| uses.visit_block(body));
    uses.0
}

/// Whether evaluating an expression plainly stores nothing.
fn stores_nothing(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Reference(it) => it.mutability.is_none() && stores_nothing(&it.expr),
        Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => stores_nothing(inner),
        Expr::Index(it) => stores_nothing(&it.expr) && stores_nothing(&it.index),
        Expr::Binary(it) => {
            !super::queries::is_assigning(&it.op) && stores_nothing(&it.left) && stores_nothing(&it.right)
        }
        Expr::MethodCall(call) => {
            let name = call.method.to_string();
            (call.args.is_empty() || is_query(&name) || infer::is_float_method(&name))
                && call.args.iter().chain([&*call.receiver]).all(stores_nothing)
        }
        // One argument has no other to be stored in.
        Expr::Call(call) => {
            let may_lend = |argument: &&Expr| !matches!(bare(argument), Expr::Lit(_) | Expr::Reference(_));
            let count = call.args.iter().filter(may_lend).count();
            matches!(&*call.func, Expr::Path(_))
                && as_local(&call.func).is_none()
                && (count == 0 || count == 1 && call.args.iter().all(|it| may_lend(&it) || is_literal(it)))
                && call.args.iter().all(stores_nothing)
        }
        _ => false,
    }
}

fn is_literal(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Lit(_))
}

#[derive(Default)]
struct Uses(BTreeSet<String>);

impl Uses {
    /// An expression whose value is dropped, or has no derivative.
    fn unwanted(&mut self, expr: &Expr) {
        match bare(expr) {
            Expr::Block(block) if block.label.is_none() => self.unwanted_block(&block.block),
            Expr::If(branch) => {
                self.unwanted(&branch.cond);
                self.unwanted_block(&branch.then_branch);
                branch.else_branch.iter().for_each(|(_, otherwise)| self.unwanted(otherwise));
            }
            Expr::Match(branch) => self.arms(branch, Self::unwanted),
            other if stores_nothing(other) => {}
            other => self.visit_expr(other),
        }
    }

    fn unwanted_block(&mut self, block: &syn::Block) {
        for stmt in &block.stmts {
            match stmt {
                Stmt::Expr(expr, _) => self.unwanted(expr),
                other => self.visit_stmt(other),
            }
        }
    }

    fn arms(&mut self, branch: &syn::ExprMatch, body: fn(&mut Self, &Expr)) {
        let binds = |arm: &syn::Arm| !super::queries::Survey::of_pattern(&arm.pat).locals.is_empty();
        if branch.arms.iter().any(binds) {
            self.visit_expr(&branch.expr);
        } else {
            self.unwanted(&branch.expr);
        }
        for arm in &branch.arms {
            arm.guard.iter().for_each(|(_, guard)| self.unwanted(guard));
            body(self, &arm.body);
        }
    }
}

impl Visit<'_> for Uses {
    fn visit_block(&mut self, block: &syn::Block) {
        for (at, stmt) in block.stmts.iter().enumerate() {
            match stmt {
                Stmt::Expr(expr, end) if end.is_some() || at + 1 < block.stmts.len() => self.unwanted(expr),
                other => self.visit_stmt(other),
            }
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        match expr {
            Expr::Binary(it) if matches!(it.op, Eq(_) | Ge(_) | Gt(_) | Le(_) | Lt(_) | Ne(_)) => {
                self.unwanted(&it.left);
                self.unwanted(&it.right);
            }
            Expr::Call(call) if is_constant_call(call) => {}
            Expr::Cast(cast) if crate::signature::Types::default().of(&cast.ty).is_discrete() => {
                self.unwanted(&cast.expr)
            }
            Expr::ForLoop(looping) => {
                self.visit_expr(&looping.expr);
                self.unwanted_block(&looping.body);
            }
            Expr::Loop(looping) => self.unwanted_block(&looping.body),
            Expr::While(looping) => {
                self.unwanted(&looping.cond);
                self.unwanted_block(&looping.body);
            }
            Expr::If(branch) if branch.else_branch.is_none() => self.unwanted(expr),
            Expr::If(branch) => {
                self.unwanted(&branch.cond);
                self.visit_block(&branch.then_branch);
                branch.else_branch.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
            }
            Expr::Match(branch) => self.arms(branch, |this, body| this.visit_expr(body)),
            Expr::MethodCall(call) if call.method == "to_string" => self.unwanted(&call.receiver),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.0.extend(is_local(name).then(|| name.to_string()));
    }

    fn visit_pat(&mut self, _: &syn::Pat) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        match macro_arguments(call) {
            Some(arguments) if macros::makes_message(call) => {
                arguments.iter().for_each(|argument| match argument {
                    Expr::Assign(named) if as_local(&named.left).is_none() => self.unwanted(&named.right),
                    other => self.unwanted(other),
                })
            }
            _ => super::queries::each_ident(call.tokens.clone(), &mut |name| self.visit_ident(name)),
        }
    }
}
