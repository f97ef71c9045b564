//! Gives every local binding, and each of its uses, a name of its own. `self` keeps its name.
//!
//! Later stages then find the locals in any code by scanning its tokens with `local_name`.
//!
//! Only rustc knows whether a capitalised name in a pattern is a constant. Such a name is renamed on trial,
//! and restored at the end of its scope if nothing used it.

use super::scopes::{Binds, Scopes, context};
use super::{format_string, macro_arguments, macro_tokens};
use proc_macro2::Ident;
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Pat, PatIdent, Stmt, Token};

pub fn run(sig: &mut syn::Signature, body: &mut syn::Block) {
    run_from(sig, body, 0);
}

/// Numbers the locals from `first`.
pub fn run_from(sig: &mut syn::Signature, body: &mut syn::Block, first: usize) {
    let mut renamer = Renamer::default();
    renamer.scopes.first = first;
    for input in &mut sig.inputs {
        if let syn::FnArg::Typed(parameter) = input {
            renamer.bind(&mut parameter.pat, Position::Irrefutable);
        }
    }
    renamer.visit_block_mut(body);
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Irrefutable,
    Refutable,
}

/// Calls a function on each identifier pattern, and expands the shorthand of fields on the way.
struct Bindings<F>(F);

impl<F: FnMut(&mut PatIdent)> VisitMut for Bindings<F> {
    fn visit_expr_mut(&mut self, _: &mut Expr) {}

    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        self.visit_pat_mut(&mut field.pat);
    }

    fn visit_pat_ident_mut(&mut self, binding: &mut PatIdent) {
        self.0(binding);
        visit_mut::visit_pat_ident_mut(self, binding);
    }
}

#[derive(Default)]
struct Renamer {
    scopes: Scopes,
}

impl Renamer {
    fn classify(&self, binding: &PatIdent, position: Position) -> Option<Binds> {
        let name = binding.ident.unraw().to_string();
        let is_bare = binding.by_ref.is_none() && binding.mutability.is_none() && binding.subpat.is_none();
        if name == "self" || (is_bare && (name == "None" || self.scopes.is_constant(&binding.ident))) {
            None
        } else if !is_bare || !name.starts_with(char::is_uppercase) {
            Some(Binds::Surely)
        } else if position == Position::Refutable {
            Some(Binds::Perhaps)
        } else {
            Some(if name.contains(char::is_lowercase) { Binds::IfUsed } else { Binds::Surely })
        }
    }

    fn bind(&mut self, pattern: &mut Pat, position: Position) {
        // The alternatives of an or-pattern bind the same variables.
        let mut bound: BTreeMap<(Ident, Option<u32>), Ident> = BTreeMap::new();
        let bind = |binding: &mut PatIdent| {
            let Some(binds) = self.classify(binding, position) else { return };
            let span = binding.ident.span();
            let renamed = bound.entry((binding.ident.unraw(), context(span)));
            binding.ident =
                renamed.or_insert_with(|| self.scopes.declare_local(&binding.ident, binds)).clone();
            binding.ident.set_span(span);
        };
        Bindings(bind).visit_pat_mut(pattern);
    }

    fn settle(&self, pattern: &mut Pat) {
        Bindings(|binding: &mut PatIdent| self.scopes.restore_if_unused(&mut binding.ident))
            .visit_pat_mut(pattern);
    }

    /// Visits a condition and what it guards. Guards and macro arguments may still hold a `let`.
    fn guarded(&mut self, condition: &mut Expr, visit_body: impl FnOnce(&mut Self)) {
        let scope = self.scopes.enter();
        self.visit_expr_mut(condition);
        visit_body(self);
        self.scopes.leave(scope);
        self.settle_condition(condition);
    }

    fn settle_condition(&self, condition: &mut Expr) {
        match condition {
            Expr::Let(test) => self.settle(&mut test.pat),
            Expr::Binary(chain) => {
                self.settle_condition(&mut chain.left);
                self.settle_condition(&mut chain.right);
            }
            _ => {}
        }
    }

    fn declare_item(&mut self, item: &Item) {
        match item {
            Item::Fn(item) => self.scopes.declare_item(&item.sig.ident, false),
            Item::Static(item) => self.scopes.declare_item(&item.ident, false),
            Item::Const(item) => self.scopes.declare_item(&item.ident, true),
            Item::Struct(item) if !matches!(item.fields, syn::Fields::Named(_)) => {
                self.scopes.declare_item(&item.ident, true)
            }
            _ => {}
        }
    }

    fn visit_attributes(&mut self, attributes: &mut [syn::Attribute]) {
        attributes.iter_mut().for_each(|attribute| self.visit_attribute_mut(attribute));
    }
}

impl VisitMut for Renamer {
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}

    /// A `macro_rules` body sees the locals around its definition. No other item sees any.
    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(definition) = item {
            definition.mac.tokens =
                macro_tokens::rename_rules(definition.mac.tokens.clone(), &mut self.scopes);
        }
    }

    /// The options of `#[checkpoint(snapshots = n)]` are expressions.
    fn visit_attribute_mut(&mut self, attribute: &mut syn::Attribute) {
        if let syn::Meta::List(list) = &mut attribute.meta
            && list.path.is_ident("checkpoint")
            && let Ok(mut options) =
                list.parse_args_with(Punctuated::<syn::MetaNameValue, Token![,]>::parse_terminated)
        {
            options.iter_mut().for_each(|option| self.visit_expr_mut(&mut option.value));
            list.tokens = options.into_token_stream();
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if !macro_arguments::visit(call, self) {
            call.tokens = macro_tokens::rename(call.tokens.clone(), &mut self.scopes);
        }
        format_string::pass_captures(&macro_arguments::name(call), &mut call.tokens, &mut self.scopes);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let scope = self.scopes.enter();
        for stmt in &block.stmts {
            if let Stmt::Item(item) = stmt {
                self.declare_item(item);
            }
        }
        visit_mut::visit_block_mut(self, block);
        self.scopes.leave(scope);
        for stmt in &mut block.stmts {
            if let Stmt::Local(local) = stmt {
                self.settle(&mut local.pat);
            }
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        let has_else = local.init.as_ref().is_some_and(|init| init.diverge.is_some());
        self.bind(&mut local.pat, if has_else { Position::Refutable } else { Position::Irrefutable });
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        let scope = self.scopes.enter();
        self.bind(&mut arm.pat, Position::Refutable);
        match &mut arm.guard {
            Some((_, guard)) => self.guarded(guard, |this| this.visit_expr_mut(&mut arm.body)),
            None => self.visit_expr_mut(&mut arm.body),
        }
        self.scopes.leave(scope);
        self.settle(&mut arm.pat);
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        let scope = self.scopes.enter();
        closure.inputs.iter_mut().for_each(|input| self.bind(input, Position::Irrefutable));
        self.visit_expr_mut(&mut closure.body);
        self.scopes.leave(scope);
        closure.inputs.iter_mut().for_each(|input| self.settle(input));
    }

    fn visit_expr_for_loop_mut(&mut self, repeat: &mut syn::ExprForLoop) {
        self.visit_attributes(&mut repeat.attrs);
        self.visit_expr_mut(&mut repeat.expr);
        let scope = self.scopes.enter();
        self.bind(&mut repeat.pat, Position::Irrefutable);
        self.visit_block_mut(&mut repeat.body);
        self.scopes.leave(scope);
        self.settle(&mut repeat.pat);
    }

    fn visit_expr_while_mut(&mut self, repeat: &mut syn::ExprWhile) {
        self.visit_attributes(&mut repeat.attrs);
        self.guarded(&mut repeat.cond, |this| this.visit_block_mut(&mut repeat.body));
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.guarded(&mut branch.cond, |this| this.visit_block_mut(&mut branch.then_branch));
        branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
    }

    fn visit_expr_let_mut(&mut self, test: &mut syn::ExprLet) {
        self.visit_expr_mut(&mut test.expr);
        self.bind(&mut test.pat, Position::Refutable);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        self.visit_expr_mut(&mut field.expr);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(syn::ExprPath { qself: None, path, .. }) if path.get_ident().is_some() => {
                self.scopes.rename(&mut path.segments[0].ident)
            }
            Expr::Verbatim(tokens) => *tokens = macro_tokens::rename(tokens.clone(), &mut self.scopes),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
