//! Whether the body of a helper from another module could stand in its caller.

use crate::index::{FunctionId, Head, ModuleId, Type};
use crate::primitives::std_methods::{self, Access};
use crate::syntax::desugar;
use crate::syntax::tokens::is_among;
use crate::types::{Called, Findings, Site};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};

/// The methods of std's traits that need an import, which the caller's module may lack.
pub const IMPORTED: &str = "add add_assign borrow borrow_mut deref deref_mut div div_assign index index_mut mul mul_assign neg not \
    rem rem_assign sub sub_assign type_id";

/// Whether the caller could call a function, by some path.
pub fn is_callable(called: Called, caller: &Site) -> bool {
    match caller.index().impl_of(called.id) {
        _ if called.marked_trait().is_some() || called.module == ModuleId::STD => true,
        Some(block) if block.of.is_some() => true,
        block => {
            caller.index().is_visible(called.visibility, caller.module())
                && (block.is_some() || caller.path_to_function(called).is_some())
        }
    }
}

/// Whether the caller can run all that `findings` has found in the body, once that has been respelled and annotated for it.
pub fn is_portable(body: &mut syn::Block, findings: &Findings, caller: &Site) -> bool {
    let has_private_fields = |ty: &Type| {
        ty.any(&mut |it| matches!(it.head, Head::Named(id) if caller.private_fields(id).next().is_some()))
    };
    // The caller may not have the trait in scope.
    let names_trait = |&id: &FunctionId| {
        caller.index().impl_of(id).is_some_and(|it| it.of.is_some())
            && caller.called(id).marked_trait().is_none()
            && !findings.unnamed_calls.contains(&id)
    };
    let (mut types, privacy) = (findings.locals.values().chain(&findings.values), &findings.privacy);
    let mut moves = Moves { movable: &privacy.movable, caller, is_found: false };
    moves.visit_block_mut(body);
    !(findings.calls_unknown
        || findings.calls.iter().any(names_trait)
        || privacy.is_in_the_way
        || moves.is_found
        || types.any(|ty| caller.has_private_type(ty) || privacy.misses_a_field && has_private_fields(ty)))
}

/// Looks for a move out of a struct with private fields. No accessor can make it, or be called after it.
struct Moves<'a> {
    movable: &'a BTreeSet<String>,
    caller: &'a Site,
    is_found: bool,
}

impl Moves<'_> {
    fn visit_place(&mut self, place: &mut syn::Expr) {
        match place {
            syn::Expr::Field(syn::ExprField { base: inner, .. })
            | syn::Expr::Paren(syn::ExprParen { expr: inner, .. }) => self.visit_place(inner),
            other => self.visit_expr_mut(other),
        }
    }

    fn borrows_receiver(&self, method: &syn::Ident) -> bool {
        match self.caller.callee(method) {
            Some(called) => called.parameters.first().is_some_and(|it| it.ty.is_reference()),
            None => {
                let name = method.to_string();
                is_among(&name, "clone is_empty iter iter_mut len to_vec")
                    || matches!(std_methods::access(&name), Some(Access::Writes | Access::Overwrites))
            }
        }
    }
}

impl VisitMut for Moves<'_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        match expr {
            syn::Expr::Field(field) => {
                self.is_found |= self.movable.contains(&field.to_token_stream().to_string());
                self.visit_place(&mut field.base);
            }
            syn::Expr::Reference(it) => self.visit_place(&mut it.expr),
            syn::Expr::Assign(syn::ExprAssign { left: place, right: value, .. })
            | syn::Expr::Index(syn::ExprIndex { expr: place, index: value, .. }) => {
                self.visit_place(place);
                self.visit_expr_mut(value);
            }
            syn::Expr::MethodCall(call) if self.borrows_receiver(&call.method) => {
                self.visit_place(&mut call.receiver);
                call.args.iter_mut().for_each(|it| self.visit_expr_mut(it));
            }
            other => visit_mut::visit_expr_mut(self, other),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        desugar::visit_macro_arguments(call, self);
    }
}
