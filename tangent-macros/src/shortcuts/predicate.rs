//! Recognises the closures and functions that do nothing but test floats for equality.

use super::syntax::bare;
use crate::ir::Expr;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;

pub fn has_float_literal(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_float_literal(group.stream()),
        TokenTree::Literal(literal) => Expr::Lit(syn::Lit::new(literal)).as_float().is_some(),
        _ => false,
    })
}

/// Whether some code has `==`, `!=` or a method that stands for one.
pub fn has_equality(tokens: TokenStream) -> bool {
    let mut follows_start = false;
    tokens.into_iter().any(|token| {
        let starts = matches!(&token, TokenTree::Punct(it)
            if "=!".contains(it.as_char()) && it.spacing() == Spacing::Joint);
        match (std::mem::replace(&mut follows_start, starts), token) {
            (_, TokenTree::Group(group)) => has_equality(group.stream()),
            (_, TokenTree::Ident(name)) => name == "is_zero" || name == "is_one",
            (follows, TokenTree::Punct(punct)) => follows && punct.as_char() == '=',
            (_, TokenTree::Literal(_)) => false,
        }
    })
}

pub fn is_infinity(expr: &syn::Expr) -> bool {
    crate::signature::syntax::any_ident(expr, &|name| name.to_string().to_lowercase().ends_with("infinity"))
}

/// If `body` is made of exact tests, its value where none finds equality.
///
/// Without `takes_floats`, only a literal shows that a test is one of floats.
pub fn usual_outcome(body: &syn::Expr, takes_floats: bool) -> Option<bool> {
    match bare(body) {
        syn::Expr::Block(block) => usual_outcome_of_block(&block.block, takes_floats),
        syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Not(_), expr, .. }) => {
            usual_outcome(expr, takes_floats).map(|it| !it)
        }
        syn::Expr::MethodCall(call) => (call.method == "is_zero" || call.method == "is_one").then_some(false),
        syn::Expr::Binary(binary) => match binary.op {
            syn::BinOp::Eq(_) | syn::BinOp::Ne(_) => {
                let is_step =
                    crate::signature::syntax::any_ident(body, &|it| super::sources::is_step(&it.to_string()));
                let is_exact = (takes_floats || has_float_literal(body.to_token_stream()))
                    && !is_infinity(body)
                    && !is_step;
                is_exact.then_some(matches!(binary.op, syn::BinOp::Ne(_)))
            }
            syn::BinOp::And(_) | syn::BinOp::Or(_) => {
                let [left, right] = [&binary.left, &binary.right].map(|it| usual_outcome(it, takes_floats));
                left.filter(|_| left == right)
            }
            _ => None,
        },
        _ => None,
    }
}

pub fn usual_outcome_of_block(body: &syn::Block, takes_floats: bool) -> Option<bool> {
    let [syn::Stmt::Expr(value, None)] = &body.stmts[..] else { return None };
    usual_outcome(value, takes_floats)
}
