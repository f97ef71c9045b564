//! Recognises the expressions, patterns and functions that test floats for equality.

use super::bare;
use super::written_types::any_ident;
use crate::syntax::tokens::is_among;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;

pub fn has_float_literal(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_float_literal(group.stream()),
        TokenTree::Literal(literal) => match syn::Lit::new(literal) {
            syn::Lit::Float(_) => true,
            syn::Lit::Int(literal) => literal.suffix().starts_with('f'),
            _ => false,
        },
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
    any_ident(expr, &|name| name.to_string().to_lowercase().ends_with("infinity"))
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
                let is_step = any_ident(body, &|it| is_step(&it.to_string()));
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

/// Whether a pattern has a float that is not the end of a range.
pub fn has_exact_float(pattern: &syn::Pat) -> bool {
    struct Search(bool);

    impl syn::visit::Visit<'_> for Search {
        fn visit_pat(&mut self, pattern: &syn::Pat) {
            self.0 |= matches!(pattern, syn::Pat::Lit(it) if has_float_literal(it.to_token_stream()));
            syn::visit::visit_pat(self, pattern);
        }
    }

    let mut search = Search(false);
    syn::visit::Visit::visit_pat(&mut search, pattern);
    search.0
}

/// The methods whose results do not change with small changes of their receivers.
const STEPS: &str = "len count floor ceil round round_ties_even trunc signum div_euclid classify to_bits";

pub fn is_step(method: &str) -> bool {
    is_among(method, STEPS)
}
