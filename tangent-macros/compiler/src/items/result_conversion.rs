//! Results that no derivative can pass through, converted to ones that it can. Only the derivatives see this.

use crate::syntax::written_types::{any_ident, item_of};
use syn::{Block, Expr, ReturnType, Stmt, parse_quote};

/// Names that suggest an iterator with no end, or one whose laziness could be noticed.
const LAZY: [&str; 9] =
    ["cycle", "repeat", "repeat_with", "successors", "from_fn", "scan", "return", "mut", "println"];

pub const REFUSAL: &str = "derivatives follow a returned iterator only if it is finite and has no effects, and a returned \
    `&mut Self` only if it is the last expression\nhelp: return a `Vec`, or nothing";

#[derive(PartialEq)]
pub enum Conversion {
    Unchanged,
    /// The function is differentiable as a callee only.
    Changed,
    Impossible,
}

pub fn run(sig: &mut syn::Signature, body: Option<&mut Block>, this: Option<&syn::Type>) -> Conversion {
    if is_chained(sig, this) {
        return body.map_or(Conversion::Impossible, |body| without_self(sig, body));
    }
    let ReturnType::Type(_, result) = &sig.output else { return Conversion::Unchanged };
    let Some(item) = item_of(result) else { return Conversion::Unchanged };
    match body {
        Some(body)
            if !any_ident(body, &|name| LAZY.iter().any(|word| name == word)) && !has_open_range(body) =>
        {
            let Some(Stmt::Expr(tail, None)) = body.stmts.last_mut() else { return Conversion::Impossible };
            let rt = super::names::rt();
            *tail = parse_quote!((#tail).into_iter().collect::<#rt::Vec<_>>());
            sig.output = parse_quote!(-> #rt::Vec<#item>);
            Conversion::Changed
        }
        _ => Conversion::Impossible,
    }
}

/// `fn set(&mut self, ..) -> &mut Self { ..; self }` gives nothing, and its caller goes on with the receiver.
fn without_self(sig: &mut syn::Signature, body: &mut Block) -> Conversion {
    let ends_in_self =
        matches!(body.stmts.last(), Some(Stmt::Expr(Expr::Path(tail), None)) if tail.path.is_ident("self"));
    if !ends_in_self || any_ident(body, &|name| name == "return") {
        return Conversion::Impossible;
    }
    body.stmts.pop();
    sig.output = ReturnType::Default;
    Conversion::Changed
}

fn has_open_range(body: &Block) -> bool {
    struct Search(bool);

    impl syn::visit::Visit<'_> for Search {
        fn visit_expr_index(&mut self, index: &syn::ExprIndex) {
            self.visit_expr(&index.expr);
        }

        fn visit_expr_range(&mut self, range: &syn::ExprRange) {
            self.0 |= range.end.is_none();
        }
    }

    let mut search = Search(false);
    syn::visit::Visit::visit_block(&mut search, body);
    search.0
}

/// Whether a method takes `&mut self` and returns `&mut Self`, by that name or its type's.
fn is_chained(sig: &syn::Signature, this: Option<&syn::Type>) -> bool {
    let is_this = |ty: &syn::Type| {
        crate::syntax::written_types::as_ident(ty).is_some_and(|it| it == "Self") || Some(ty) == this
    };
    let ReturnType::Type(_, result) = &sig.output else { return false };
    sig.receiver().is_some()
        && matches!(&**result, syn::Type::Reference(it) if it.mutability.is_some() && is_this(&it.elem))
}
