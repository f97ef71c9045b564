//! Turns `(a, b[i]) = value` into `{ let (part1, part2) = value; a = part1; b[i] = part2; }`, as rustc does.

use super::fresh::Fresh;
use super::macro_arguments;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt, Token};

pub fn run(sig: &mut syn::Signature, body: &mut syn::Block) {
    Destructuring { fresh: Fresh::new("part", sig, body) }.visit_block_mut(body);
}

struct Destructuring {
    fresh: Fresh,
}

fn is_pattern(target: &Expr) -> bool {
    match target {
        Expr::Paren(inner) => is_rest(&inner.expr) || is_pattern(&inner.expr),
        Expr::Tuple(_) | Expr::Array(_) | Expr::Call(_) | Expr::Struct(_) | Expr::Infer(_) => true,
        _ => false,
    }
}

fn is_rest(target: &Expr) -> bool {
    matches!(target, Expr::Range(syn::ExprRange { start: None, end: None, .. }))
}

impl Destructuring {
    /// The pattern with the shape of `target`. Each place in it adds an assignment.
    fn pattern(&mut self, target: &Expr, assignments: &mut Vec<Stmt>, span: Span) -> TokenStream {
        let mut list = |targets: &Punctuated<Expr, Token![,]>| -> TokenStream {
            let pairs = targets
                .pairs()
                .map(|pair| (self.pattern(pair.value(), assignments, span), pair.punct().copied()));
            pairs.map(|(pattern, comma)| quote_spanned!(span=> #pattern #comma)).collect()
        };
        match target {
            Expr::Tuple(tuple) => {
                let parts = list(&tuple.elems);
                quote_spanned!(span=> (#parts))
            }
            Expr::Array(array) => {
                let parts = list(&array.elems);
                quote_spanned!(span=> [#parts])
            }
            Expr::Call(call) => {
                let (path, parts) = (&call.func, list(&call.args));
                quote_spanned!(span=> #path(#parts))
            }
            Expr::Struct(syn::ExprStruct { path, fields, dot2_token, .. }) => {
                let members = fields.iter().map(|field| &field.member);
                let parts = fields.iter().map(|field| self.pattern(&field.expr, assignments, span));
                quote_spanned!(span=> #path { #(#members: #parts,)* #dot2_token })
            }
            Expr::Paren(inner) if is_rest(&inner.expr) => target.to_token_stream(),
            Expr::Paren(inner) => self.pattern(&inner.expr, assignments, span),
            _ if is_rest(target) || matches!(target, Expr::Infer(_)) => target.to_token_stream(),
            place => {
                let name = self.fresh.ident(span);
                let value =
                    Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.clone().into() });
                let assign = syn::ExprAssign {
                    attrs: Vec::new(),
                    left: Box::new(place.clone()),
                    eq_token: Token![=](span),
                    right: Box::new(value),
                };
                assignments.push(Stmt::Expr(assign.into(), Some(Token![;](span))));
                name.into_token_stream()
            }
        }
    }
}

impl VisitMut for Destructuring {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if macro_arguments::is_lowered(call) {
            macro_arguments::visit(call, self);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let Expr::Assign(assign) = expr else { return };
        if !is_pattern(&assign.left) {
            return;
        }
        let span = assign.eq_token.span;
        let mut stmts = Vec::new();
        let pattern = self.pattern(&assign.left, &mut stmts, span);
        // rustc has the better message for a target that is no pattern.
        let Ok(pat) = syn::Pat::parse_single.parse2(pattern) else { return };
        let value = std::mem::replace(&mut *assign.right, Expr::PLACEHOLDER);
        let init = Some(syn::LocalInit { eq_token: assign.eq_token, expr: Box::new(value), diverge: None });
        let local = syn::Local {
            attrs: Vec::new(),
            let_token: Token![let](span),
            pat,
            init,
            semi_token: Token![;](span),
        };
        stmts.insert(0, Stmt::Local(local));
        let block = syn::Block { brace_token: syn::token::Brace(span), stmts };
        *expr = Expr::Block(syn::ExprBlock { attrs: std::mem::take(&mut assign.attrs), label: None, block });
    }
}
