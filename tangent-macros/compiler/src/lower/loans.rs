//! Which names may hide a `&mut` to one of the function's own variables.

use super::effects::{assigns, binds_mutably};
use super::method_names::lends_mutably;
use super::queries::{self, Survey, as_local, macro_arguments};
use crate::syntax::bare;
use proc_macro2::Ident;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};

/// The names that may hold a `&mut` to one of the function's own variables, or a closure that writes to one.
///
/// A value that is computed from such a borrow may well keep it, so the answer is generous.
pub fn loans<'a>(
    functions: impl IntoIterator<Item = (&'a syn::Signature, &'a syn::Block)>,
) -> BTreeSet<String> {
    let mut loans = Loans::default();
    for (sig, body) in functions {
        for input in &sig.inputs {
            loans.outer.extend(match input {
                syn::FnArg::Receiver(this) => this.reference.as_ref().map(|_| "self".to_owned()),
                syn::FnArg::Typed(typed) => match &*typed.pat {
                    syn::Pat::Ident(plain) if plain.mutability.is_none() => Some(plain.ident.to_string()),
                    _ => None,
                },
            });
        }
        // An assignment in a loop may reach an earlier statement.
        loop {
            let count = loans.names.len();
            loans.visit_block(body);
            if loans.names.len() == count {
                break;
            }
        }
    }
    loans.names
}

#[derive(Default)]
struct Loans {
    names: BTreeSet<String>,
    /// The parameters. What they borrow is followed if it varies, and is otherwise constant.
    outer: BTreeSet<String>,
    /// The syntax so far has a loan.
    found: bool,
}

impl Loans {
    fn holds(&mut self, visit: impl FnOnce(&mut Self)) -> bool {
        let before = std::mem::take(&mut self.found);
        visit(self);
        let holds = self.found;
        self.found |= before;
        holds
    }

    fn bind(&mut self, pattern: &syn::Pat, holds: bool) {
        if holds || binds_mutably(pattern) {
            self.names.extend(Survey::of_pattern(pattern).locals.iter().map(Ident::to_string));
        }
    }

    fn is_own(&self, place: &syn::Expr) -> bool {
        queries::root(place).is_none_or(|root| !self.outer.contains(&root.to_string()))
    }
}

impl Visit<'_> for Loans {
    fn visit_local(&mut self, local: &syn::Local) {
        let holds = self.holds(|this| visit::visit_local(this, local));
        self.bind(&local.pat, holds);
    }

    fn visit_expr(&mut self, expr: &syn::Expr) {
        let before = self.found;
        match expr {
            syn::Expr::Path(_) => {
                self.found |= as_local(expr).is_some_and(|it| self.names.contains(&it.to_string()))
            }
            syn::Expr::Assign(assign) => {
                let holds = self.holds(|this| this.visit_expr(&assign.right));
                self.names.extend(queries::root(&assign.left).filter(|_| holds).map(Ident::to_string));
            }
            syn::Expr::ForLoop(looping) => {
                let holds = self.holds(|this| this.visit_expr(&looping.expr));
                self.bind(&looping.pat, holds);
                self.visit_block(&looping.body);
            }
            syn::Expr::Match(branch) => {
                let holds = self.holds(|this| this.visit_expr(&branch.expr));
                for arm in &branch.arms {
                    self.bind(&arm.pat, holds);
                    self.visit_expr(&arm.body);
                }
            }
            syn::Expr::MethodCall(call) => {
                let mut holds = self.holds(|this| this.visit_expr(&call.receiver));
                holds |= (call.method.to_string().contains("_mut")
                    || call.method == "entry"
                    || lends_mutably(expr))
                    && self.is_own(&call.receiver);
                for argument in &call.args {
                    if let syn::Expr::Closure(closure) = bare(argument) {
                        closure.inputs.iter().for_each(|input| self.bind(input, holds));
                    }
                    holds |= self.holds(|this| this.visit_expr(argument));
                }
                self.found |= holds;
            }
            _ => visit::visit_expr(self, expr),
        }
        match expr {
            syn::Expr::Reference(it) if it.mutability.is_some() => self.found |= self.is_own(&it.expr),
            syn::Expr::Closure(_) => self.found |= assigns(expr),
            // No write can go through these values.
            syn::Expr::Assign(_) | syn::Expr::Binary(_) | syn::Expr::ForLoop(_) | syn::Expr::Reference(_) => {
                self.found = before
            }
            _ => {}
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        macro_arguments(call).iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}
