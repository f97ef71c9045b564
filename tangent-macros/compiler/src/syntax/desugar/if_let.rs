//! Turns `if let`, `while let` and let chains into `match`.
//!
//! A chain can fail at each link, so one with an `else` becomes a labelled block that success breaks out of.
//! Rust refuses a plain `break` or `continue` inside such a block, so those get their loop's label.

use super::fresh::Fresh;
use super::macro_arguments;
use proc_macro2::Span;
use std::mem::replace;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Label, Lifetime, Pat, Stmt, Token, token};

pub fn run(sig: &mut syn::Signature, body: &mut Block) {
    IfLet { fresh: Fresh::new("exit", sig, body), loops: Vec::new() }.visit_block_mut(body);
}

struct IfLet {
    fresh: Fresh,
    loops: Vec<Loop>,
}

struct Loop {
    label: Option<Lifetime>,
    /// How many new labelled blocks lie between it and the expression being visited.
    blocks: usize,
}

impl IfLet {
    fn visit_loop_body(&mut self, label: &mut Option<Label>, body: &mut Block) {
        self.loops.push(Loop { label: label.as_ref().map(|label| label.name.clone()), blocks: 0 });
        self.visit_block_mut(body);
        *label = self.loops.pop().and_then(|done| done.label).map(declare);
    }

    fn visit_jump(&mut self, label: &mut Option<Lifetime>, span: Span) {
        if let (None, Some(target @ Loop { blocks: 1.., .. })) = (&label, self.loops.last_mut()) {
            *label = Some(target.label.get_or_insert_with(|| self.fresh.label(span)).clone());
        }
    }

    fn rewrite_if(&mut self, branch: syn::ExprIf) -> Expr {
        let span = branch.if_token.span;
        let is_labelled = needs_block(&branch);
        let then = block(None, branch.then_branch);
        let nothing = || block(None, braces(Vec::new(), span));
        let mut otherwise = branch.else_branch.map(|(_, otherwise)| *otherwise);
        let mut rewritten = if is_labelled {
            let label = self.fresh.label(span);
            let attempt =
                nest(*branch.cond, leave(Some(label.clone()), Some(then), span), &mut || None, span);
            let stmts = [attempt, otherwise.unwrap_or_else(nothing)].map(|expr| Stmt::Expr(expr, None));
            block(Some(declare(label)), braces(stmts.into(), span))
        } else {
            nest(*branch.cond, then, &mut || otherwise.take(), span)
        };
        if let Expr::Match(syn::ExprMatch { attrs, .. })
        | Expr::If(syn::ExprIf { attrs, .. })
        | Expr::Block(syn::ExprBlock { attrs, .. }) = &mut rewritten
        {
            *attrs = branch.attrs;
        }
        rewritten
    }
}

fn rewrite_while(repeat: syn::ExprWhile) -> Expr {
    let span = repeat.while_token.span;
    let step = nest(*repeat.cond, block(None, repeat.body), &mut || Some(leave(None, None, span)), span);
    let body = braces(vec![Stmt::Expr(step, None)], span);
    Expr::Loop(syn::ExprLoop {
        attrs: repeat.attrs,
        label: repeat.label,
        loop_token: Token![loop](span),
        body,
    })
}

impl VisitMut for IfLet {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if macro_arguments::is_lowered(call) || self.loops.last().is_some_and(|target| target.blocks > 0) {
            macro_arguments::visit(call, self);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        *expr = match replace(expr, Expr::PLACEHOLDER) {
            Expr::If(branch) if has_let(&branch.cond) => self.rewrite_if(branch),
            Expr::While(repeat) if has_let(&repeat.cond) => rewrite_while(repeat),
            other => other,
        };
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        let added = usize::from(needs_block(branch));
        self.loops.last_mut().into_iter().for_each(|target| target.blocks += added);
        visit_mut::visit_expr_if_mut(self, branch);
        self.loops.last_mut().into_iter().for_each(|target| target.blocks -= added);
        if let Some((_, otherwise)) = &mut branch.else_branch {
            **otherwise = after_else(replace(otherwise, Expr::PLACEHOLDER), branch.if_token.span);
        }
    }

    fn visit_expr_for_loop_mut(&mut self, repeat: &mut syn::ExprForLoop) {
        self.visit_expr_mut(&mut repeat.expr);
        self.visit_loop_body(&mut repeat.label, &mut repeat.body);
    }

    fn visit_expr_while_mut(&mut self, repeat: &mut syn::ExprWhile) {
        self.visit_expr_mut(&mut repeat.cond);
        self.visit_loop_body(&mut repeat.label, &mut repeat.body);
    }

    fn visit_expr_loop_mut(&mut self, repeat: &mut syn::ExprLoop) {
        self.visit_loop_body(&mut repeat.label, &mut repeat.body);
    }

    fn visit_expr_break_mut(&mut self, jump: &mut syn::ExprBreak) {
        self.visit_jump(&mut jump.label, jump.break_token.span);
        visit_mut::visit_expr_break_mut(self, jump);
    }

    fn visit_expr_continue_mut(&mut self, jump: &mut syn::ExprContinue) {
        self.visit_jump(&mut jump.label, jump.continue_token.span);
    }
}

fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Let(_) => true,
        Expr::Binary(chain) => {
            matches!(chain.op, BinOp::And(_)) && (has_let(&chain.right) || has_let(&chain.left))
        }
        _ => false,
    }
}

fn needs_block(branch: &syn::ExprIf) -> bool {
    branch.else_branch.is_some() && !matches!(*branch.cond, Expr::Let(_)) && has_let(&branch.cond)
}

/// Tests the links of `condition` in turn. `failure` gives what to do where one fails, if anything.
fn nest(condition: Expr, success: Expr, failure: &mut dyn FnMut() -> Option<Expr>, span: Span) -> Expr {
    let is_chain = has_let(&condition);
    match condition {
        Expr::Binary(chain) if is_chain => {
            let rest = nest(*chain.right, success, failure, span);
            nest(*chain.left, rest, failure, span)
        }
        Expr::Let(test) => {
            let wildcard = Pat::Wild(syn::PatWild { attrs: Vec::new(), underscore_token: Token![_](span) });
            let otherwise = failure().unwrap_or_else(|| block(None, braces(Vec::new(), span)));
            Expr::Match(syn::ExprMatch {
                attrs: Vec::new(),
                match_token: Token![match](span),
                expr: test.expr,
                brace_token: token::Brace(span),
                arms: vec![arm(*test.pat, success, span), arm(wildcard, otherwise, span)],
            })
        }
        test => Expr::If(syn::ExprIf {
            attrs: Vec::new(),
            if_token: Token![if](span),
            cond: Box::new(test),
            then_branch: into_block(success, span),
            else_branch: failure()
                .map(|otherwise| (Token![else](span), Box::new(after_else(otherwise, span)))),
        }),
    }
}

fn arm(pat: Pat, body: Expr, span: Span) -> syn::Arm {
    syn::Arm {
        attrs: Vec::new(),
        pat,
        guard: None,
        fat_arrow_token: Token![=>](span),
        body: Box::new(body),
        comma: Some(Token![,](span)),
    }
}

fn leave(label: Option<Lifetime>, value: Option<Expr>, span: Span) -> Expr {
    Expr::Break(syn::ExprBreak {
        attrs: Vec::new(),
        break_token: Token![break](span),
        label,
        expr: value.map(Box::new),
    })
}

fn declare(name: Lifetime) -> Label {
    Label { colon_token: Token![:](name.apostrophe), name }
}

fn braces(stmts: Vec<Stmt>, span: Span) -> Block {
    Block { brace_token: token::Brace(span), stmts }
}

fn block(label: Option<Label>, block: Block) -> Expr {
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label, block })
}

fn into_block(expr: Expr, span: Span) -> Block {
    match expr {
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => block,
        other => braces(vec![Stmt::Expr(other, None)], span),
    }
}

/// Only an `if` or a plain block may follow `else`.
fn after_else(expr: Expr, span: Span) -> Expr {
    if matches!(expr, Expr::If(_)) { expr } else { block(None, into_block(expr, span)) }
}
