//! Code that is kept as tokens: what depends on no varying value, and what only reads varying values.

use super::method_names::{is_mutator, is_query};
use super::queries::{self, Survey, as_local, has_call, is_local};
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Code, Expr, Ty, Var};
use crate::syntax::desugar::local_name;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::visit::{self, Visit};

#[derive(Default)]
pub struct Holes {
    pub vars: Vec<Var>,
    /// Varying variables that could be written to appear as `(*&x)`, so that rustc refuses any write.
    guarded: bool,
    /// So do these, in which a method could store a varying argument.
    receivers: Vec<Ident>,
}

impl Lower<'_> {
    pub(super) fn name_varies(&self, name: &Ident) -> bool {
        match self.env.get(name) {
            None | Some(Val::Nothing) => false,
            Some(Val::Term(term)) => {
                term.expr.as_var().map_or(self.varies(term), |var| self.vars[var].varying)
            }
            Some(Val::Closure(closure)) => closure.varies,
            Some(Val::Tuple(_) | Val::Parameter(..) | Val::Iter(_)) => true,
        }
    }

    pub(super) fn mentions_varying(&self, expr: &syn::Expr) -> bool {
        Survey::of(expr).locals.iter().any(|name| self.name_varies(name))
    }

    /// Whether an expression can run as it is written, and has no derivative.
    pub(super) fn is_passive(&self, expr: &syn::Expr) -> bool {
        let survey = Survey::of(expr);
        let is_special = |name: &Ident| {
            self.name_varies(name)
                || survey.writes && self.env.var(name).is_some_and(|var| self.selectors.contains_key(&var))
        };
        !self.needs_lowering(&survey) && !survey.locals.iter().any(is_special)
    }

    /// A closure that is called where it is written does not get the types of its parameters from the call.
    fn needs_lowering(&self, survey: &Survey) -> bool {
        let is_inlined = |name: &Ident| matches!(self.env.get(name), Some(Val::Closure(_)));
        survey.escapes || survey.called.iter().any(is_inlined)
    }

    /// Whether an expression whose value has no derivative can run as it is written. If `trusting`, methods
    /// that may or may not write to a varying receiver are left for rustc to refuse.
    pub(super) fn only_reads(&self, expr: &syn::Expr, trusting: bool) -> bool {
        let survey = Survey::of(expr);
        let is_plain = |name: &Ident| match self.env.get(name) {
            Some(Val::Closure(closure)) => !closure.varies,
            Some(Val::Tuple(_) | Val::Parameter(..) | Val::Iter(_)) => false,
            Some(Val::Term(_) | Val::Nothing) | None => true,
        };
        if self.needs_lowering(&survey) || !survey.locals.iter().all(is_plain) {
            return false;
        }
        let calls = self.calls(expr);
        let is_writer =
            |name: &Ident| matches!(self.env.get(name), Some(Val::Closure(closure)) if closure.writes);
        !survey.locals.iter().any(|name| self.name_varies(name))
            || !survey.writes
                && !survey.locals.iter().any(is_writer)
                && !calls.writes
                && (trusting || !calls.may_write)
    }

    fn calls(&self, expr: &syn::Expr) -> Calls<'_, '_> {
        let mut calls = Calls { lower: self, writes: false, may_write: false, receivers: Vec::new() };
        calls.visit_expr(expr);
        calls
    }

    /// Whether a closure that is called on varying values may keep them in what it captures.
    pub(super) fn may_keep_arguments(&self, closure: &syn::Expr) -> bool {
        let survey = Survey::of(closure);
        let mut captured = survey.locals.iter().filter_map(|name| self.env.var(name));
        let may_hold = |var: Var| self.vars.may_change(var) && !self.vars[var].ty.is_discrete();
        (survey.writes || self.calls(closure).writes) && captured.any(may_hold)
    }

    /// Whether a constant that a `let` keeps as tokens could later store a varying value somewhere: it is a closure that
    /// writes to what it captures, or may hold a `&mut`.
    pub(super) fn may_store(&self, value: &syn::Expr) -> bool {
        let survey = Survey::of(value);
        let mentioned = || survey.locals.iter().filter_map(|name| self.env.var(name));
        let may_hold = |var: Var| self.vars.may_change(var) && !self.vars[var].ty.is_discrete();
        match crate::syntax::bare(value) {
            syn::Expr::Closure(_) => {
                self.may_keep_arguments(value)
                    || mentioned().any(|var| self.writers.contains(&var) || self.cells.contains(&var))
            }
            _ if queries::borrows_mutably(value) => mentioned().any(may_hold),
            other => self.calls(other).lends(other),
        }
    }

    fn may_write_through(&self, name: &Ident) -> bool {
        self.env.var(name).is_some_and(|var| self.vars.may_change(var) && !self.vars[var].ty.is_scalar())
    }

    /// The expression as it is written, with no derivative.
    pub(super) fn opaque(&mut self, expr: &syn::Expr) -> Term {
        let ty = self.type_of(expr);
        let Calls { may_write, receivers, .. } = self.calls(expr);
        let mut holes = Holes { guarded: may_write, receivers, ..Holes::default() };
        let tokens = match self.is_in_loop() {
            true => super::macros::without_jumps(expr),
            false => expr.to_token_stream(),
        };
        let text = self.punch(tokens, &mut holes);
        let survey = Survey::of(expr);
        let mut code = self.code_of(text, holes);
        if !survey.writes && !has_call(expr.to_token_stream()) {
            code.writes.retain(|&var| !self.vars[var].ty.is_copy() && !matches!(ty, Ty::Bool | Ty::Int));
        }
        Term::constant(Expr::Code(code), ty)
    }

    pub(super) fn code_of(&self, text: TokenStream, holes: Holes) -> Code {
        let may_write = |&var: &Var| self.vars.may_change(var) || !self.vars[var].ty.is_copy();
        let writes = holes.vars.iter().copied().filter(may_write).collect();
        let holes = holes.vars.into_iter().map(Expr::from).collect();
        Code { text, holes, writes, pure: false, span: self.span }
    }

    /// Replaces the variables of the function by holes, and gives the code's own their names back.
    pub(super) fn punch(&mut self, tokens: TokenStream, holes: &mut Holes) -> TokenStream {
        let mut punched = TokenStream::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let starts_path = matches!(tokens.peek(), Some(TokenTree::Punct(colon))
                if colon.as_char() == ':' && colon.spacing() == proc_macro2::Spacing::Joint);
            match token {
                _ if super::checkpoint::is_mark_at(&token, tokens.peek()) => _ = tokens.next(),
                TokenTree::Group(group) => {
                    let mut copy = Group::new(group.delimiter(), self.punch(group.stream(), holes));
                    copy.set_span(group.span());
                    punched.extend([TokenTree::Group(copy)]);
                }
                TokenTree::Ident(ident) if is_local(&ident) && !starts_path => {
                    punched.extend(self.hole(&ident, holes))
                }
                other => punched.extend([other]),
            }
        }
        punched
    }

    fn hole(&mut self, ident: &Ident, holes: &mut Holes) -> TokenStream {
        let span = ident.span();
        let var = match self.env.get(ident).cloned() {
            None => return original(ident).into_token_stream(),
            Some(Val::Closure(closure)) if !closure.varies => {
                let text = self.closure_text(&closure, holes);
                return quote_spanned!(span=> (#text));
            }
            Some(value) => {
                let outer = std::mem::replace(&mut self.span, span);
                let term = self.term(value);
                let var = term.expr.as_var().unwrap_or_else(|| self.variable(term));
                self.span = outer;
                var
            }
        };
        let at = holes.vars.iter().position(|&known| known == var).unwrap_or_else(|| {
            holes.vars.push(var);
            holes.vars.len() - 1
        });
        let hole = Code::hole(at);
        let is_guarded = holes.guarded && self.vars[var].varying || holes.receivers.contains(ident);
        if is_guarded
            && (self.may_write_through(ident) || self.vars[var].mutable && self.vars[var].ty.is_float())
        {
            quote_spanned!(span=> (*&#hole))
        } else {
            hole.into_token_stream()
        }
    }

    /// `tangent::constant(expr)`, and other code whose derivative the user means to drop.
    pub(super) fn constant(&mut self, expr: &syn::Expr) -> Term {
        let survey = Survey::of(expr);
        let mut writes = Writes { lower: self, found: false };
        writes.visit_expr(expr);
        if writes.found || survey.escapes {
            return self.refused(queries::span_of(expr), Refusal::WriteInConstant);
        }
        let is_static =
            |name: &Ident| self.name_varies(name) && self.env.get(name).is_some_and(Val::is_static);
        if survey.locals.iter().any(is_static) {
            let value = self.expr(expr, &Ty::Unknown);
            return Term { flows: Vec::new(), ..self.term(value) };
        }
        let term = self.opaque(expr);
        match term.ty {
            // An exact test in it must still show that it asks for the side taken.
            Ty::Bool => self.wrapped(quote::quote!(rt::same_as_constant(|it| it, __0)), term, Ty::Bool),
            _ => term,
        }
    }
}

fn original(ident: &Ident) -> Ident {
    let Some((name, _)) = local_name(ident) else { return ident.clone() };
    let is_keyword = syn::parse_str::<Ident>(&name).is_err() || name == "gen";
    if is_keyword { Ident::new_raw(&name, ident.span()) } else { Ident::new(&name, ident.span()) }
}

/// Looks for calls that write to a varying value, or store one.
struct Calls<'a, 'b> {
    lower: &'a Lower<'b>,
    writes: bool,
    may_write: bool,
    /// The constant variables on which a query is called with a varying argument.
    receivers: Vec<Ident>,
}

impl Calls<'_, '_> {
    /// Whether a callee could put one argument in another.
    fn fills_cell(&self, arguments: &syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>) -> bool {
        arguments.iter().any(|argument| self.lower.is_cell(argument))
            && arguments.iter().any(|argument| self.lower.mentions_varying(argument))
    }

    /// Whether a callee could write through an argument.
    fn lends(&self, argument: &syn::Expr) -> bool {
        let lower = self.lower;
        let tail = |block: &syn::Block| matches!(block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if self.lends(tail));
        match crate::syntax::bare(argument) {
            syn::Expr::If(it) => {
                tail(&it.then_branch) || it.else_branch.iter().any(|(_, other)| self.lends(other))
            }
            syn::Expr::Match(it) => it.arms.iter().any(|arm| self.lends(&arm.body)),
            syn::Expr::Block(it) => tail(&it.block),
            syn::Expr::Tuple(syn::ExprTuple { elems, .. })
            | syn::Expr::Array(syn::ExprArray { elems, .. }) => elems.iter().any(|part| self.lends(part)),
            syn::Expr::Struct(it) => it.fields.iter().any(|field| self.lends(&field.expr)),
            syn::Expr::MethodCall(_) => {
                let root = queries::root(argument).and_then(|root| lower.env.var(root));
                let holds_floats = root.is_some_and(|var| !lower.vars[var].ty.is_discrete());
                holds_floats && !lower.type_of(argument).is_scalar() && queries::borrows_mutably(argument)
            }
            other => as_local(other).and_then(|name| lower.env.var(name)).is_some_and(|var| {
                let info = &lower.vars[var];
                info.ty.lends_mutably()
                    || info.mutable && info.ty == Ty::Unknown && info.varying
                    || lower.writers.contains(&var)
            }),
        }
    }
}

impl Visit<'_> for Calls<'_, '_> {
    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let (lower, name) = (self.lower, call.method.to_string());
        // A variable that the expression itself declares may hold anything.
        let may_vary = |name: &Ident| lower.env.get(name).is_none() || lower.name_varies(name);
        let takes_varying =
            || call.args.iter().any(|argument| Survey::of(argument).locals.iter().any(may_vary));
        let (receiver, is_query) = (lower.type_of(&call.receiver), is_query(&name));
        // An extension trait may give a float a method that takes `&mut self`.
        if receiver.float_kind().is_some() && !is_query && !super::infer::is_float_method(&name) {
            let root = queries::root(&call.receiver)
                .filter(|root| lower.env.var(root).is_some_and(|it| lower.vars.may_change(it)));
            let mutates =
                crate::index::expanded::holds(&name, call.args.len() + 1, |shape| shape.mutates_receiver);
            self.writes |= root.is_some() && (mutates || takes_varying());
            self.may_write |= root.is_some_and(|root| lower.name_varies(root));
        }
        if !receiver.peeled().is_scalar() && (!is_query || receiver.is_opaque()) {
            let is_setter =
                ["set", "replace", "store"].contains(&&*name) || super::method_names::is_interior(&name);
            self.writes |= is_setter && takes_varying();
            if let Some(root) = queries::root(&call.receiver).filter(|root| lower.may_write_through(root)) {
                let varies = lower.name_varies(root);
                let mutates = is_mutator(&name)
                    || crate::index::expanded::holds(&name, call.args.len() + 1, |shape| {
                        shape.mutates_receiver
                    });
                self.writes |= if varies { mutates } else { (mutates || !is_query) && takes_varying() };
                self.may_write |= varies;
                let has_varying = || call.args.iter().any(|argument| lower.mentions_varying(argument));
                self.receivers.extend((!varies && is_query && has_varying()).then(|| root.clone()));
            }
        }
        self.writes |= call.args.iter().any(|argument| self.lends(argument)) || self.fills_cell(&call.args);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        self.writes |= call.args.iter().any(|argument| self.lends(argument)) || self.fills_cell(&call.args);
        // A closure may keep its arguments in what it captures.
        self.writes |= self.lends(&call.func)
            || as_local(&call.func).is_some_and(|name| self.lower.may_write_through(name))
                && call.args.iter().any(|argument| self.lower.mentions_varying(argument));
        visit::visit_expr_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        crate::lower::queries::macro_arguments(call)
            .iter()
            .flatten()
            .for_each(|argument| self.visit_expr(argument));
    }
}

/// Looks for assignments to a varying variable, and mutable borrows of one.
struct Writes<'a, 'b> {
    lower: &'a Lower<'b>,
    found: bool,
}

impl Visit<'_> for Writes<'_, '_> {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        let target = match expr {
            syn::Expr::Assign(assign) => Some(&*assign.left),
            syn::Expr::Binary(binary) if queries::is_assigning(&binary.op) => Some(&*binary.left),
            syn::Expr::Reference(reference) if reference.mutability.is_some() => Some(&*reference.expr),
            _ => None,
        };
        self.found |= target.and_then(queries::root).is_some_and(|root| self.lower.name_varies(root));
        let arguments = match expr {
            syn::Expr::Call(call) => Some(&call.args),
            syn::Expr::MethodCall(call) => Some(&call.args),
            _ => None,
        };
        let lent =
            arguments.into_iter().flatten().filter_map(as_local).filter_map(|name| self.lower.env.var(name));
        self.found |=
            lent.map(|var| &self.lower.vars[var]).any(|info| info.varying && info.ty.lends_mutably());
        visit::visit_expr(self, expr);
    }
}
