//! Drops each value when Rust does.
//!
//! Lowering names temporaries and opens blocks, so their values would last too long. Wherever one may have a `Drop`,
//! its statements go in a scope, and rustc sees to what has been moved. A scope hides values from the backward sweep,
//! so at the end those are opened again after which nothing could tell.

use super::queries::{is_local, segments};
use super::{Lower, Term, Val};
use crate::analysis::effects;
use crate::ir::{
    Block, Callee, Code, Expr, Kind, Label, Op, Role, Stmt, Ty, Var, Vars, each_block, each_statement,
};
use crate::syntax::bare;
use crate::syntax::tokens::is_punct;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};

#[derive(Default)]
pub struct Drops {
    /// The scopes that are there only to drop something.
    pub scopes: BTreeSet<Label>,
    /// The compiler's own variables that hold values with a `Drop`, though their types do not say so.
    pub holders: BTreeSet<Var>,
    /// The number of calls in the expression whose temporaries are being gathered.
    calls: usize,
    has_moved_parameter: bool,
}

impl Lower<'_> {
    /// Lowers an expression at whose end Rust drops its temporaries.
    pub(super) fn dropping_temporaries(
        &mut self,
        expr: &syn::Expr,
        lower: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let start = self.block.len();
        let value = self.keeping_temporaries(expr, lower);
        if self.must_stay(&value) || !self.leaves_drop(&self.block[start..], &value) {
            return value;
        }
        let body = self.block.split_off(start);
        let (label, result) = (self.vars.label("statement"), self.temporary("t", Ty::Unknown));
        self.enclose(label, Some(result), body, value)
    }

    /// Lowers an expression whose temporaries are dropped with the block around it.
    pub(super) fn keeping_temporaries(
        &mut self,
        expr: &syn::Expr,
        lower: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        // No scope can hold these, and a guard that lasts too long is worse than one that ends early.
        let is_open =
            self.is_chain(expr) || super::method_names::lends_mutably(expr) || extends_a_temporary(expr);
        let outer = std::mem::replace(&mut self.drops.calls, if is_open { 0 } else { count_calls(expr) });
        let value = lower(self);
        self.drops.calls = outer;
        value
    }

    pub(super) fn tested_condition(&mut self, condition: &syn::Expr) -> Term {
        let value = self.dropping_temporaries(condition, |this| this.discrete(condition, Ty::Bool).into());
        self.term(value)
    }

    /// A constant part of a larger expression. The temporary in `make().field` must outlast the calls beside it.
    pub(super) fn opaque_operand(&mut self, expr: &syn::Expr) -> Term {
        if self.drops.calls == 0 || self.drops.calls <= count_calls(expr) {
            return self.opaque(expr);
        }
        let mut expr = expr.clone();
        self.scoped(|this| {
            if let Some(owner) =
                first_temporary(&mut expr, false).filter(|it| this.type_of(it).may_run_drop())
            {
                let term = this.opaque(owner);
                let var = this.temporary("t", term.ty.clone());
                this.vars[var].mutable = true;
                this.emit(Kind::define(var, term.expr));
                let name = this.quoted(this.read(var.into()).into());
                *owner = syn::parse_quote!(#name);
            }
            this.opaque(&expr)
        })
    }

    /// A value that is about to be taken apart. What the pattern leaves of a temporary goes with the `let`.
    pub(super) fn given_up(&mut self, pattern: &syn::Pat, value: Val) -> Val {
        let mut search = PatternSearch::default();
        search.visit_pat(pattern);
        if !search.leaves_part || self.must_stay(&value) || !self.has_temporary(&value) {
            return value;
        }
        let term = self.term(value);
        let whole = self.variable(term);
        self.wrapped(quote!(({ __0 })), self.read(whole.into()), self.vars[whole].ty.clone()).into()
    }

    fn has_temporary(&self, value: &Val) -> bool {
        match value {
            Val::Term(Term { expr, ty, .. }) => {
                ty.may_run_drop() && expr.as_var().is_some_and(|var| self.vars[var].role == Role::Temporary)
            }
            Val::Tuple(parts) => parts.iter().any(|part| self.has_temporary(part)),
            Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) | Val::Nothing => false,
        }
    }

    /// Drops what is left of the sequences that the statements from `start` on have begun to consume.
    pub(super) fn drop_leftovers(&mut self, start: usize) {
        let declared: Vec<Var> = self.block[start..].iter().flat_map(Stmt::declares).collect();
        for var in declared {
            if self.drops.holders.remove(&var) {
                self.run_code(quote!(::core::mem::drop(__0)), vec![var.into()]);
            }
        }
    }

    /// Whether a parameter must move into a variable. A `mut` one does, and those after it must still be dropped first.
    pub(super) fn moves_parameter(&mut self, ty: &Ty, is_mut: bool) -> bool {
        self.drops.has_moved_parameter |= is_mut && ty.may_run_drop();
        is_mut || self.drops.has_moved_parameter && ty.may_run_drop()
    }

    /// Whether statements declare a variable that may still have something to drop once `value` is taken out.
    pub(super) fn leaves_drop(&self, body: &[Stmt], value: &Val) -> bool {
        let declared =
            body.iter().filter(|stmt| !gives_nothing_to_drop(stmt, self.site())).flat_map(Stmt::declares);
        let mut left: BTreeSet<Var> = declared.filter(|&var| self.may_run_drop(var)).collect();
        if left.is_empty() {
            return false;
        }
        each_number(body, &mut |var| _ = left.remove(&var));
        let moved = &mut |var| _ = left.remove(&var);
        for stmt in body {
            match &stmt.kind {
                Kind::Call(call) => {
                    let receivers = matches!(call.callee, Callee::Method(..)).into();
                    call.arguments
                        .iter()
                        .skip(receivers)
                        .for_each(|argument| each_move(&argument.expr, moved));
                }
                // A pattern may leave a variable where it is.
                Kind::Match { scrutinee: value, .. } | Kind::Bind { value, .. }
                    if value.as_var().is_some() => {}
                _ => stmt.exprs().into_iter().for_each(|expr| each_move(expr, moved)),
            }
        }
        each_move_into(value, moved);
        !left.is_empty()
    }

    fn may_run_drop(&self, var: Var) -> bool {
        self.vars[var].ty.may_run_drop() && !self.views.contains(&var) || self.drops.holders.contains(&var)
    }

    /// Opens the scopes after which their block does nothing that could see a drop, or be seen by one.
    pub(super) fn open_needless_scopes(&mut self) {
        if self.drops.scopes.is_empty() {
            return;
        }
        let (mut body, mut numbers) = (std::mem::take(&mut self.block), BTreeSet::new());
        each_number(&body, &mut |var| _ = numbers.insert(var));
        let may_drop = |var: Var| {
            let ty = &self.vars[var].ty;
            !numbers.contains(&var)
                && (self.may_run_drop(var) || ty.is_mut_ref() && ty.peeled().may_run_drop())
        };
        let observes = |stmt: &Stmt| {
            let mut found = false;
            stmt.visit(&mut |inner| {
                found = found
                    || effects::runs_unseen_code(&self.vars, inner)
                    || inner.declares().into_iter().chain(inner.writes()).any(may_drop);
            });
            found
        };
        each_block(&mut body, &mut |block| {
            let last_observer = block.iter().rposition(observes).unwrap_or(0);
            for stmt in block.split_off(last_observer) {
                match stmt.kind {
                    Kind::Scope { label, body, .. } if self.drops.scopes.contains(&label) => {
                        block.extend(opened(&self.vars, body))
                    }
                    _ => block.push(stmt),
                }
            }
        });
        self.block = body;
    }
}

/// The statements of a scope, the last of which now declares its result.
fn opened(vars: &Vars, mut body: Block) -> Block {
    let Some(Stmt { kind: Kind::Yield(result, value), span }) = body.last().cloned() else { return body };
    body.pop();
    // A call can give a number straight to its variable. Anything else may have to be coerced.
    let is_plain = !vars[result].mutable && vars[result].varying && vars[result].ty.is_scalar();
    match body.last_mut().map(|stmt| &mut stmt.kind) {
        Some(Kind::Call(call)) if is_plain && value.expr.as_var() == Some(call.result) => {
            call.result = result
        }
        _ => body.push(Kind::Let(result, Some(value)).at(span)),
    }
    body
}

/// Whether a statement gives a library's value, or a constant such as `Mode::Fast`, which Rust may keep for ever.
fn gives_nothing_to_drop(stmt: &Stmt, site: &crate::types::Site) -> bool {
    match &stmt.kind {
        Kind::Call(call) => match &call.callee {
            Callee::Method(..) => cfg!(feature = "libraries") && call.target.function.is_none(),
            Callee::Operator(name) => {
                cfg!(feature = "libraries")
                    && site.rules_of(&crate::ir::operator_trait(name)).next().is_none()
            }
            _ => false,
        },
        Kind::Let(_, Some(crate::ir::Value { expr: Expr::Code(code), .. })) if code.holes.is_empty() => {
            syn::parse2::<syn::Path>(code.text.clone()).is_ok_and(|path| path.segments.len() > 1)
        }
        _ => false,
    }
}

/// The variables that are used as numbers, whatever is known of their types.
fn each_number(body: &[Stmt], found: &mut impl FnMut(Var)) {
    each_statement(body, &mut |stmt| {
        if let Kind::Call(call) = &stmt.kind
            && let Callee::Method(name, _) = &call.callee
            && super::infer::is_float_method(&name.to_string())
        {
            call.arguments
                .first()
                .and_then(|receiver| receiver.expr.as_var())
                .into_iter()
                .for_each(&mut *found);
        }
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                if let Expr::Op(Op::AsFloat | Op::AsInteger, _) | Expr::Cast(..) = part {
                    part.operands().into_iter().filter_map(Expr::as_var).for_each(&mut *found);
                }
            });
        }
    });
}

fn each_move_into(value: &Val, found: &mut impl FnMut(Var)) {
    match value {
        Val::Term(term) => each_move(&term.expr, found),
        Val::Tuple(parts) => parts.iter().for_each(|part| each_move_into(part, found)),
        Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) | Val::Nothing => {}
    }
}

/// The variables that an expression is sure to move as a whole.
fn each_move(expr: &Expr, found: &mut impl FnMut(Var)) {
    let Expr::Code(code) = expr else { return expr.as_var().into_iter().for_each(found) };
    for (at, hole) in code.holes.iter().enumerate() {
        if hole.place().is_none() || is_passed(code.text.clone(), &Code::hole(at)) {
            each_move(hole, found);
        }
    }
}

/// Whether a name stands alone as an argument, an element or a field's value, or is unwrapped.
fn is_passed(text: TokenStream, name: &proc_macro2::Ident) -> bool {
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match (token, tokens[..at].last(), &tokens[at + 1..]) {
        (TokenTree::Group(group), before, _) => {
            let is_vec = matches!(&tokens[..at], [.., TokenTree::Ident(name), _] if name == "vec");
            (is_vec || !is_punct(before, '!')) && is_passed(group.stream(), name)
        }
        (TokenTree::Ident(ident), ..) if ident != name => false,
        (TokenTree::Ident(_), _, [_, TokenTree::Ident(method), ..])
            if method == "unwrap" || method == "expect" =>
        {
            true
        }
        (TokenTree::Ident(_), before, after) => {
            (before.is_none() || is_punct(before, ',') || is_punct(before, ':'))
                && (after.is_empty() || is_punct(after.first(), ','))
        }
        _ => false,
    })
}

/// Whether a `let` keeps a temporary of its initial value alive, as in `let r = Some(&make());`.
pub fn extends_a_temporary(expr: &syn::Expr) -> bool {
    let tail = |block: &syn::Block| matches!(block.stmts.last(), Some(syn::Stmt::Expr(it, None)) if extends_a_temporary(it));
    match bare(expr) {
        syn::Expr::Reference(borrow) => !super::queries::names_a_place(&borrow.expr),
        syn::Expr::Array(syn::ExprArray { elems, .. }) | syn::Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().any(extends_a_temporary)
        }
        syn::Expr::Block(block) => tail(&block.block),
        syn::Expr::Call(call) => is_constructor(call) && call.args.iter().any(extends_a_temporary),
        syn::Expr::Cast(cast) => extends_a_temporary(&cast.expr),
        syn::Expr::Struct(literal) => literal.fields.iter().any(|field| extends_a_temporary(&field.expr)),
        _ => false,
    }
}

fn is_constructor(call: &syn::ExprCall) -> bool {
    matches!(bare(&call.func), syn::Expr::Path(function)
        if segments(&function.path).last().is_some_and(|name| super::queries::is_capitalised(name)))
}

/// The call or struct that an expression starts by evaluating, if that is only borrowed or read from.
fn first_temporary(expr: &mut syn::Expr, is_base: bool) -> Option<&mut syn::Expr> {
    let is_unwrapped = |call: &syn::ExprMethodCall| call.method == "unwrap" || call.method == "expect";
    let makes_value = |expr: &syn::Expr| matches!(bare(expr), syn::Expr::Call(_) | syn::Expr::Struct(_));
    if is_base
        && (makes_value(expr)
            || matches!(expr, syn::Expr::MethodCall(it) if is_unwrapped(it) && makes_value(&it.receiver)))
    {
        return Some(expr);
    }
    match expr {
        syn::Expr::Field(syn::ExprField { base, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: base, .. })
        | syn::Expr::Reference(syn::ExprReference { expr: base, .. }) => first_temporary(base, true),
        syn::Expr::MethodCall(call) => {
            let is_base = !is_unwrapped(call);
            first_temporary(&mut call.receiver, is_base)
        }
        syn::Expr::Paren(paren) => first_temporary(&mut paren.expr, is_base),
        syn::Expr::Call(call) if matches!(&*call.func, syn::Expr::Path(it) if !it.path.get_ident().is_some_and(is_local)) => {
            first_temporary(call.args.first_mut()?, false)
        }
        _ => None,
    }
}

/// The calls in an expression that may have an effect. Those in its blocks count too.
fn count_calls(expr: &syn::Expr) -> usize {
    struct Calls(usize);

    impl Visit<'_> for Calls {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            self.0 += usize::from(super::method_names::is_unknown_call(expr));
            visit::visit_expr(self, expr);
        }
    }

    let mut calls = Calls(0);
    calls.visit_expr(expr);
    calls.0
}

#[derive(Default)]
pub struct PatternSearch {
    pub borrows: bool,
    leaves_part: bool,
}

impl Visit<'_> for PatternSearch {
    fn visit_pat(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Ident(binding) => self.borrows |= binding.by_ref.is_some(),
            syn::Pat::Wild(_) | syn::Pat::Rest(_) | syn::Pat::Struct(_) | syn::Pat::TupleStruct(_) => {
                self.leaves_part = true
            }
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }
}
