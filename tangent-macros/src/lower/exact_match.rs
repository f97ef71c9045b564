//! Spells the arms of a `match` that test a varying float for equality as `if`s, where a shortcut can be followed.

use super::scan::{Survey, bare};
use super::{Lower, opaque::has_call};
use crate::shortcuts::has_exact_float;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse_quote_spanned;

/// Each arm with a guard after a pattern that binds doubles the arms after it.
const MAX_DOUBLINGS: usize = 3;

fn has_equality(tokens: TokenStream) -> bool {
    let mut follows_start = false;
    tokens.into_iter().any(|token| {
        let starts = matches!(&token, TokenTree::Punct(it) if "=!".contains(it.as_char()) && it.spacing() == Spacing::Joint);
        match (std::mem::replace(&mut follows_start, starts), token) {
            (_, TokenTree::Group(group)) => has_equality(group.stream()),
            (_, TokenTree::Ident(name)) => name == "is_zero" || name == "is_one",
            (follows, TokenTree::Punct(punct)) => follows && punct.as_char() == '=',
            (_, TokenTree::Literal(_)) => false,
        }
    })
}

fn bindings(arm: &syn::Arm) -> usize {
    Survey::of_pattern(&arm.pat).locals.len()
}

fn is_catch_all(pattern: &syn::Pat) -> bool {
    matches!(pattern, syn::Pat::Wild(_))
        || matches!(pattern, syn::Pat::Ident(it) if it.subpat.is_none() && super::scan::is_local(&it.ident))
}

/// Whether evaluating it again gives the same value and has no effect.
fn is_repeatable(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Tuple(tuple) => tuple.elems.iter().all(is_repeatable),
        other => {
            super::place::is_place(other) && !has_call(other.to_token_stream()) && !Survey::of(other).writes
        }
    }
}

impl Lower<'_> {
    /// The same as an expression whose first exact test is the condition of an `if`. `None` if it has no such test.
    pub(super) fn with_exact_tests_as_ifs(&mut self, branch: &syn::ExprMatch) -> Option<syn::Expr> {
        let (value, arms, span) = (&branch.expr, &branch.arms, self.span);
        let varies = self.mentions_varying(value) && !self.type_of(value).is_discrete();
        let has_exact_guard = |arm: &syn::Arm| {
            arm.guard.as_ref().is_some_and(|(_, guard)| {
                has_equality(guard.to_token_stream())
                    && (self.mentions_varying(guard) || varies && bindings(arm) > 0)
                    && self.only_reads(guard, true)
                    && !crate::signature::syntax::mentions(guard, "let")
            })
        };
        let is_exact = |arm: &syn::Arm| {
            varies && has_exact_float(&arm.pat) && bindings(arm) == 0 || has_exact_guard(arm)
        };
        let at = arms.iter().position(is_exact)?;
        let is_plain = |ty: crate::ir::Ty| ty.is_copy() || ty.payload().is_copy() && !ty.lends_mutably();
        let has_float_pattern =
            |arm: &syn::Arm| matches!(arm.pat, syn::Pat::Lit(_)) && has_exact_float(&arm.pat);
        // An arm that is tried and left must not have moved anything.
        let is_copy = is_plain(self.type_of(value))
            || arms.iter().any(has_float_pattern)
            || arms.iter().filter(|it| is_exact(it)).all(|it| bindings(it) == 0 || compares_binding(it));
        let doublings =
            arms.iter().filter(|it| is_exact(it) && bindings(it) > 0 && !is_catch_all(&it.pat)).count();
        if !is_copy || doublings > MAX_DOUBLINGS || arms.iter().any(|arm| !arm.attrs.is_empty()) {
            return None;
        }
        let (syn::Arm { pat, guard, body, .. }, earlier, later) = (&arms[at], &arms[..at], &arms[at + 1..]);
        let is_one_test = at == 0
            && bindings(&arms[0]) == 0
            && matches!(later, [it] if matches!(it.pat, syn::Pat::Wild(_)));
        if !is_repeatable(value) && !(is_one_test && has_exact_float(pat)) {
            // The value is lowered in any case if an arm binds it.
            let is_lowered = arms.iter().any(|arm| bindings(arm) > 0)
                || self.type_of(value).is_float()
                || !has_call(quote!(#value));
            let name = (is_lowered && !super::method::lends_mutably(value) && !super::place::is_place(value))
                .then(|| self.fresh_name("matched"))?;
            return Some(parse_quote_spanned!(span=> { let #name = #value; match #name { #(#arms)* } }));
        }
        let rest = match later {
            [only] if matches!(only.pat, syn::Pat::Wild(_)) && only.guard.is_none() => {
                only.body.to_token_stream()
            }
            // The arms before this one may have covered the rest.
            _ => {
                let later = later.iter().map(|syn::Arm { pat, guard, body, .. }| {
                    let guard = guard.iter().map(|(_, guard)| guard);
                    quote!(#pat #(if #guard)* => #body,)
                });
                let is_covered = arms.last().is_some_and(|it| is_catch_all(&it.pat) && it.guard.is_none());
                let otherwise = (!is_covered).then(|| quote!(_ => ::core::unreachable!(),));
                quote!(match #value { #(#later)* #otherwise })
            }
        };
        let guard = guard.as_ref().map(|(_, guard)| guard);
        let tested: syn::Expr = match guard {
            Some(guard) if is_catch_all(pat) => {
                parse_quote_spanned!(span=> { let #pat = #value; if #guard { #body } else { #rest } })
            }
            Some(guard) if bindings(&arms[at]) > 0 => {
                parse_quote_spanned!(span=> match #value { #pat => if #guard { #body } else { #rest }, _ => #rest })
            }
            _ => {
                let cases = match pat {
                    syn::Pat::Or(alternatives) if is_repeatable(value) => alternatives.cases.iter().collect(),
                    other => vec![other],
                };
                let guard = guard.into_iter();
                parse_quote_spanned!(span=> if (#(::core::matches!(#value, #cases))||*) #(&& (#guard))* { #body } else { #rest })
            }
        };
        Some(if earlier.is_empty() {
            tested
        } else {
            parse_quote_spanned!(span=> match #value { #(#earlier)* _ => #tested })
        })
    }
}

/// Whether all that an arm binds is one variable, which its guard shows to be a float.
fn compares_binding(arm: &syn::Arm) -> bool {
    let Some((_, guard)) = &arm.guard else { return false };
    let syn::Expr::Binary(test) = bare(guard) else { return false };
    let tested = super::scan::as_local(&test.left).or(match bare(&test.left) {
        syn::Expr::Unary(unary) => super::scan::as_local(&unary.expr),
        _ => None,
    });
    matches!(bare(&test.right), syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(_), .. }))
        && matches!(&Survey::of_pattern(&arm.pat).locals[..], [only] if Some(only) == tested)
}
