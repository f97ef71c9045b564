//! Sends each kind of expression to its lowering. No kind falls through: it is lowered, constant or refused.

use super::queries::{self, span_of};
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Expr, Ty};

/// Far beyond real code, and well within the stack of a compiler thread.
const MAX_DEPTH: usize = 400;
/// Closures that call closures are inlined, which can double the work at each level.
const MAX_WORK: usize = 200_000;

impl Lower<'_> {
    pub(super) fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    /// `expected` is what the context says about the type, or about the type behind a reference.
    pub(super) fn expr(&mut self, expr: &syn::Expr, expected: &Ty) -> Val {
        self.at(expr, |this| {
            if let Some(helper) = this.index_arithmetic(expr) {
                this.inlined_index_arithmetic(helper, expr)
            } else if has_structure(expr) {
                this.structure(expr, expected)
            } else if this.is_passive(expr) || expected.is_discrete() && this.only_reads(expr, false) {
                this.opaque_operand(expr).into()
            } else {
                this.structure(expr, expected)
            }
        })
    }

    /// Lowers an expression at its own span, within the limits.
    pub(super) fn at(&mut self, expr: &syn::Expr, lower: impl FnOnce(&mut Self) -> Val) -> Val {
        let span = span_of(expr);
        self.work += 1;
        if self.depth >= MAX_DEPTH || self.is_exhausted() {
            self.work = MAX_WORK + 1;
            return self.refused(span, Refusal::TooLarge).into();
        }
        let outer = std::mem::replace(&mut self.span, span);
        self.depth += 1;
        let value = self.checkpointed(expr, lower);
        self.depth -= 1;
        self.span = outer;
        value
    }

    pub(super) fn expr_term(&mut self, expr: &syn::Expr, expected: &Ty) -> Term {
        let value = self.expr(expr, expected);
        let outer = std::mem::replace(&mut self.span, span_of(expr));
        let term = self.term(value);
        self.span = outer;
        term
    }

    /// A condition, an index or a bound: it has no derivative, and needs none from what it calls.
    pub(super) fn discrete(&mut self, expr: &syn::Expr, ty: Ty) -> Term {
        let is_arithmetic = ty == Ty::Int && has_structure(expr) || self.index_arithmetic(expr).is_some();
        let term = if !is_arithmetic && self.only_reads(expr, true) {
            self.opaque(expr)
        } else {
            self.expr_term(expr, &ty)
        };
        if let Some(var) = queries::as_local(expr).and_then(|name| self.env.var(name)) {
            self.learn(var, &ty);
        }
        Term::constant(term.expr, ty)
    }

    /// An integer that the backward sweep can use.
    pub(super) fn integer(&mut self, expr: &syn::Expr) -> Expr {
        let term = self.discrete(expr, Ty::Int);
        self.settled_integer(term.expr)
    }

    pub(super) fn settled_integer(&mut self, expr: Expr) -> Expr {
        self.settled(Term::constant(expr, Ty::Int))
    }

    /// Looks into an expression even if it is constant.
    pub(super) fn structure(&mut self, expr: &syn::Expr, expected: &Ty) -> Val {
        if let Some(value) = self.library_form(expr, expected) {
            return value;
        }
        match expr {
            syn::Expr::Array(array) => self.array(array, expected).into(),
            syn::Expr::Assign(assign) => self.assign(assign),
            syn::Expr::Binary(binary) => self.binary(expr, binary, expected),
            syn::Expr::Block(it) if let Some(value) = self.lifted_call(&it.block, expected) => value,
            syn::Expr::Block(block) => self.block_expr(block, Some(expected)),
            syn::Expr::Break(jump) => self.break_expr(jump),
            syn::Expr::Call(call) => self.call(expr, call, expected),
            syn::Expr::Cast(cast) => self.cast(expr, cast).into(),
            syn::Expr::Closure(closure) => self.closure(closure),
            syn::Expr::Continue(jump) => self.continue_expr(jump),
            syn::Expr::Field(field) => self.field(field),
            syn::Expr::ForLoop(looping) => self.for_loop(looping),
            syn::Expr::Group(group) => self.expr(&group.expr, expected),
            syn::Expr::If(branch) => self.if_expr(branch, Some(expected)),
            syn::Expr::Index(index) => self.index(expr, index).into(),
            syn::Expr::Lit(literal) => {
                Term::constant(Expr::Lit(literal.lit.clone()), self.type_of(expr)).into()
            }
            syn::Expr::Loop(looping) => self.endless_loop(looping, Some(expected)),
            syn::Expr::Macro(call) => self.macro_call(expr, &call.mac, expected),
            syn::Expr::Match(branch) => self.match_expr(branch, Some(expected)),
            syn::Expr::MethodCall(call) if let Some(filter) = self.retain_as_filter(call) => {
                self.expr(&filter, expected)
            }
            syn::Expr::MethodCall(call) => self.method_call(expr, call, expected),
            syn::Expr::Paren(paren) => self.expr(&paren.expr, expected),
            syn::Expr::Path(path) => self.path(expr, path),
            syn::Expr::Range(range) => self.range_value(expr, range).into(),
            syn::Expr::Reference(reference) => self.reference(reference, expected),
            syn::Expr::Repeat(repeat) => self.repeat(repeat, expected).into(),
            syn::Expr::Return(jump) => self.return_expr(jump),
            syn::Expr::Struct(literal) => self.struct_literal(expr, literal).into(),
            syn::Expr::Try(attempt) => self.question_mark(attempt, expected),
            syn::Expr::Tuple(tuple) => self.tuple(tuple, expected),
            syn::Expr::Unary(unary) => self.unary(expr, unary, expected),
            syn::Expr::While(looping) => self.while_loop(looping),
            syn::Expr::Const(_) | syn::Expr::Infer(_) => self.opaque(expr).into(),
            syn::Expr::Unsafe(_) => self.refused(self.span, Refusal::Unsafe).into(),
            syn::Expr::RawAddr(_) => self.refused(self.span, Refusal::RawPointer).into(),
            syn::Expr::Async(_) | syn::Expr::Await(_) => self.refused(self.span, Refusal::Async).into(),
            // `Let` stands only in a guard here, and the others are unstable or unknown to syn.
            _ => self.refused(self.span, Refusal::Syntax).into(),
        }
    }
}

/// Whether the analyses want to see inside an expression even if it is constant.
fn has_structure(expr: &syn::Expr) -> bool {
    use syn::BinOp::*;
    match expr {
        syn::Expr::Binary(binary) => matches!(binary.op, Add(_) | Sub(_) | Mul(_) | Div(_) | Rem(_)),
        syn::Expr::Unary(unary) => !matches!(unary.op, syn::UnOp::Not(_)),
        syn::Expr::Reference(syn::ExprReference { expr: inner, .. })
        | syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: inner, .. }) => super::method_names::is_place(inner),
        syn::Expr::Tuple(tuple) => !tuple.elems.is_empty(),
        syn::Expr::Call(it) => {
            matches!(&*it.func, syn::Expr::Path(it) if crate::syntax::marks::closure_marker(&it.path).is_some())
        }
        syn::Expr::MethodCall(_) => super::method_names::is_len(expr),
        syn::Expr::Cast(_) | syn::Expr::Lit(_) | syn::Expr::Paren(_) | syn::Expr::Path(_) => true,
        _ => false,
    }
}
