//! When a constant iterator is made. It waits for its loop, which keeps its temporaries alive, unless that would show.

use super::super::Lower;
use super::super::queries::Survey;
use super::{Iter, is_among};
use crate::ir::Ty;
use crate::lower::method_names::{is_place, is_unknown_call};
use crate::syntax::bare;
use syn::visit::{self, Visit};

impl Lower<'_> {
    /// The iterator `expr`, beside `others` that Rust evaluates before its first item.
    pub(in super::super) fn iterator_beside<'e>(
        &mut self,
        expr: &syn::Expr,
        others: impl IntoIterator<Item = &'e syn::Expr>,
    ) -> Iter {
        let mut others = others.into_iter().filter(|&other| !std::ptr::eq(other, expr));
        let interacts = |other| {
            !matches!(bare(other), syn::Expr::Closure(_))
                && (may_act(expr) && self.is_timely(other) || may_act(other) && self.is_timely(expr))
        };
        if others.any(interacts) { self.started(expr) } else { self.iterator(expr) }
    }

    /// The iterator `expr`, whose first item is asked for after any other code has run.
    pub(super) fn iterator_for_later(&mut self, expr: &syn::Expr) -> Iter {
        if self.is_timely(expr) { self.started(expr) } else { self.iterator(expr) }
    }

    fn is_timely(&self, expr: &syn::Expr) -> bool {
        let may_change = |name| self.env.var(name).is_some_and(|var| self.vars.may_change(var));
        may_act(expr) || Survey::of(expr).locals.iter().any(may_change)
    }

    pub(super) fn started(&mut self, expr: &syn::Expr) -> Iter {
        let mut expr = expr.clone();
        self.name_owner(&mut expr);
        let iter = self.iterator(&expr);
        self.kept(iter, false)
    }

    /// One side of a `zip`. A constant iterator there is kept in a variable.
    pub(super) fn side_of_zip(&mut self, expr: &syn::Expr) -> syn::Expr {
        let mut expr = expr.clone();
        if self.is_passive(&expr) && (matches!(expr, syn::Expr::Reference(_)) || !self.is_positional(&expr)) {
            self.name_owner(&mut expr);
        }
        expr
    }

    /// The temporary in `make().iter()` or `&make()` must outlive the statement that starts the iterator.
    fn name_owner(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::MethodCall(call)
                if self.borrows_from_receiver(call) && self.is_temporary(&call.receiver) =>
            {
                if matches!(&*call.receiver, syn::Expr::MethodCall(inner) if self.borrows_from_receiver(inner))
                {
                    self.name_owner(&mut call.receiver);
                }
                let owner = &call.receiver;
                *call.receiver = self.named(&syn::parse_quote_spanned!(self.span=> &(#owner)));
            }
            syn::Expr::MethodCall(call) => self.name_owner(&mut call.receiver),
            syn::Expr::Reference(borrow)
                if borrow.mutability.is_none() && self.is_temporary(&borrow.expr) =>
            {
                *expr = self.named(expr);
            }
            syn::Expr::Call(call) if call.args.len() == 1 => self.name_owner(&mut call.args[0]),
            _ => {}
        }
    }

    fn is_temporary(&self, owner: &syn::Expr) -> bool {
        !is_place(owner) && self.is_passive(owner) && !is_guard(owner)
    }

    /// Whether a method's result borrows from its receiver, as in `make().iter()` and `make().row(1)`.
    fn borrows_from_receiver(&self, call: &syn::ExprMethodCall) -> bool {
        let Some(called) = self.site().callee(&call.method) else { return call.method == "iter" };
        let is_shared = |ty: &crate::index::Type| ty.is_reference() && !ty.is_mutable_reference();
        (call.method == "iter" || called.result.is_reference())
            && called.parameters.first().is_some_and(|it| is_shared(&it.ty))
    }

    fn named(&mut self, borrow: &syn::Expr) -> syn::Expr {
        let borrow = self.expr(borrow, &Ty::Unknown);
        let borrow = self.settle(borrow);
        let name = self.quoted(borrow);
        syn::parse_quote!(#name)
    }
}

/// A name would keep it locked too long.
fn is_guard(expr: &syn::Expr) -> bool {
    matches!(bare(expr), syn::Expr::MethodCall(call)
        if is_among(&call.method.to_string(), "borrow borrow_mut lock read write") || is_guard(&call.receiver))
}

/// Whether evaluating an expression may have an effect, or see one.
fn may_act(expr: &syn::Expr) -> bool {
    let mut calls = UnknownCalls(false);
    calls.visit_expr(expr);
    calls.0
}

struct UnknownCalls(bool);

impl Visit<'_> for UnknownCalls {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        self.0 |= match expr {
            syn::Expr::Closure(_) => return,
            syn::Expr::Binary(binary) => super::super::queries::is_assigning(&binary.op),
            syn::Expr::Assign(_) => true,
            other => is_unknown_call(other),
        };
        visit::visit_expr(self, expr);
    }
}
