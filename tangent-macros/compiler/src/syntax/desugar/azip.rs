//! ndarray's `azip!` becomes the `Zip` that it stands for, since its patterns bind names.

use crate::syntax::written_types::last_segment;
use proc_macro2::Ident;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt, Token, parse_quote_spanned};

pub fn run(_: &mut syn::Signature, body: &mut syn::Block) {
    Azips.visit_block_mut(body);
}

struct Azips;

impl VisitMut for Azips {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
        if let Stmt::Macro(call) = stmt
            && let Some(zip) = without_azip(&call.mac)
        {
            *stmt = Stmt::Expr(zip, Some(Default::default()));
        }
        visit_mut::visit_stmt_mut(self, stmt);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Macro(call) = expr
            && let Some(zip) = without_azip(&call.mac)
        {
            *expr = zip;
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

/// The call that `azip!((a in p, ..) body)` stands for.
fn without_azip(call: &syn::Macro) -> Option<Expr> {
    let parts = |input: ParseStream| {
        let inner;
        syn::parenthesized!(inner in input);
        let is_indexed =
            inner.fork().parse::<Ident>().is_ok_and(|word| word == "index") && !inner.peek2(Token![in]);
        let mut patterns = Vec::new();
        if is_indexed {
            inner.parse::<Ident>()?;
            patterns.push(syn::Pat::parse_single(&inner)?);
            inner.parse::<Token![,]>()?;
        }
        let mut producers = Vec::new();
        while !inner.is_empty() {
            patterns.push(syn::Pat::parse_single(&inner)?);
            inner.parse::<Token![in]>()?;
            producers.push(inner.parse::<Expr>()?);
            inner.parse::<Option<Token![,]>>()?;
        }
        Ok((is_indexed, patterns, producers, input.parse::<Expr>()?))
    };
    (cfg!(feature = "libraries") && last_segment(&call.path).0 == "azip").then_some(())?;
    let (is_indexed, patterns, producers, body) = parts.parse2(call.tokens.clone()).ok()?;
    let (span, (first, rest)) = (call.bang_token.span, producers.split_first()?);
    let start = Ident::new(if is_indexed { "indexed" } else { "from" }, span);
    Some(
        parse_quote_spanned!(span=> ndarray::Zip::#start(#first) #(.and(#rest))* .for_each(|#(#patterns),*| #body)),
    )
}
