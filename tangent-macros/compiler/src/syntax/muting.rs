//! Keeps the messages and counts of a function from happening again when a backward sweep repeats its arithmetic.

use super::desugar::local_name;
use super::effects::{are_visible, printer};
use super::tokens::is_punct;
use super::written_types::mentions;
use proc_macro2::{Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Signature, Stmt, parse_quote, parse_quote_spanned};

/// Guards each statement that only prints or counts, in a desugared body.
pub fn run(sig: &Signature, body: &mut Block) {
    replace_each(sig, body, &mut |stmt| {
        let rt = Ident::new("rt", Span::mixed_site().located_at(stmt.span()));
        parse_quote_spanned!(stmt.span()=> if !#rt::is_rerun() { #stmt })
    });
}

/// Whether a desugared body would still have a visible effect, or reads what it counts in.
pub fn leaves_effects(sig: &Signature, body: &Block) -> bool {
    let (mut rest, mut counters) = (body.clone(), Vec::new());
    replace_each(sig, &mut rest, &mut |stmt| {
        counters.extend(if let Stmt::Expr(expr, _) = stmt { written_to(expr) } else { None });
        parse_quote!({})
    });
    are_visible(rest.to_token_stream()) || counters.iter().any(|name| mentions(&rest, name))
}

fn replace_each(sig: &Signature, body: &mut Block, replacement: &mut dyn FnMut(&Stmt) -> Stmt) {
    struct Search<'a> {
        /// The parameters that the function cannot change.
        steady: BTreeSet<Ident>,
        replacement: &'a mut dyn FnMut(&Stmt) -> Stmt,
    }

    impl VisitMut for Search<'_> {
        fn visit_stmt_mut(&mut self, stmt: &mut Stmt) {
            let is_effect = match &*stmt {
                Stmt::Macro(it) => is_message(&it.mac),
                Stmt::Expr(Expr::Macro(it), _) => is_message(&it.mac),
                Stmt::Expr(Expr::Call(_) | Expr::MethodCall(_), Some(_)) => {
                    are_visible(stmt.to_token_stream())
                }
                _ => false,
            };
            if is_effect && leaves_locals_alone(stmt.to_token_stream(), &mut self.steady.clone()) {
                *stmt = (self.replacement)(stmt);
            } else if !matches!(stmt, Stmt::Item(_)) {
                visit_mut::visit_stmt_mut(self, stmt);
            }
        }
    }

    let steady = sig.inputs.iter().filter_map(|input| match input {
        syn::FnArg::Typed(syn::PatType { pat, ty, .. }) if !mentions(ty, "mut") => match &**pat {
            syn::Pat::Ident(binding) if binding.mutability.is_none() => Some(binding.ident.clone()),
            _ => None,
        },
        syn::FnArg::Receiver(it) if it.mutability.is_none() => Some(it.self_token.into()),
        _ => None,
    });
    Search { steady: steady.collect(), replacement }.visit_block_mut(body);
}

/// `dbg!` has a value.
fn is_message(call: &syn::Macro) -> bool {
    let name = syn::Macro { tokens: TokenStream::new(), ..call.clone() };
    printer(name.to_token_stream()).is_some() && !mentions(&call.path, "dbg")
}

/// Whether some code cannot jump, assign, lend mutably, or call a local or a method of one, unless that is `steady`.
fn leaves_locals_alone(code: TokenStream, steady: &mut BTreeSet<Ident>) -> bool {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    (0..tokens.len()).all(|at| match &tokens[at] {
        TokenTree::Group(group) => leaves_locals_alone(group.stream(), steady),
        TokenTree::Punct(it) if it.as_char() == '=' => {
            let is_comparison = it.spacing() == Spacing::Joint && is_punct(tokens.get(at + 1), '=')
                || "=!<>".chars().any(|mark| at > 0 && is_punct(tokens.get(at - 1), mark));
            // A format string has named arguments.
            is_comparison || at > 1 && is_punct(tokens.get(at - 2), ',') && at < tokens.len() - 1
        }
        TokenTree::Punct(it) => it.as_char() != '?',
        TokenTree::Ident(name)
            if at > 0 && [at - 1, at + 1].iter().all(|&it| is_punct(tokens.get(it), '|')) =>
        {
            steady.insert(name.clone());
            true
        }
        TokenTree::Ident(name) if local_name(name).is_some() || name == "self" => {
            steady.contains(name) || !is_called(&tokens[at + 1..])
        }
        TokenTree::Ident(name) => !["mut", "return", "break", "continue"].iter().any(|it| name == it),
        TokenTree::Literal(_) => true,
    })
}

/// Whether these tokens lead through fields and indices to a call.
fn is_called(after: &[TokenTree]) -> bool {
    match after {
        [TokenTree::Group(group), ..] if group.delimiter() != proc_macro2::Delimiter::Bracket => true,
        [TokenTree::Group(_), rest @ ..] => is_called(rest),
        [dot, _, rest @ ..] if is_punct(Some(dot), '.') => is_punct(rest.first(), ':') || is_called(rest),
        _ => false,
    }
}

/// The variable, static or field that a chain of methods starts from.
fn written_to(expr: &Expr) -> Option<Ident> {
    match expr {
        Expr::MethodCall(call) => written_to(&call.receiver),
        Expr::Index(index) => written_to(&index.expr),
        Expr::Field(syn::ExprField { member: syn::Member::Named(name), .. }) => Some(name.clone()),
        Expr::Field(field) => written_to(&field.base),
        Expr::Path(path) => path.path.segments.last().map(|last| last.ident.clone()),
        _ => None,
    }
}
