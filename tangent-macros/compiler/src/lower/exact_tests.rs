//! Spells the exact tests of varying floats in a `match` or a `retain` as `if`s, where a shortcut can be followed.

use super::queries::{Survey, as_local, has_call, is_capitalised, is_local, segments};
use super::{Lower, infer};
use crate::ir::{SeqKind, Ty};
use crate::syntax::bare;
use crate::syntax::exact_tests::{has_equality, has_exact_float};
use crate::types::Site;
use quote::{ToTokens, quote};
use syn::parse_quote_spanned;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};

/// Each nests the rest one level deeper.
const MAX_TESTS: usize = 32;
/// Each arm with a guard after a pattern that binds doubles the arms after it.
const MAX_DOUBLINGS: usize = 3;

fn binds(arm: &syn::Arm) -> bool {
    !Survey::of_pattern(&arm.pat).locals.is_empty()
}

fn is_catch_all(pattern: &syn::Pat) -> bool {
    matches!(pattern, syn::Pat::Wild(_))
        || matches!(pattern, syn::Pat::Ident(it) if it.subpat.is_none() && is_local(&it.ident))
}

fn without_bindings(pattern: &syn::Pat) -> syn::Pat {
    struct Unbind;

    impl VisitMut for Unbind {
        fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
            if let syn::Pat::Ident(binding) = pattern
                && is_local(&binding.ident)
            {
                *pattern = binding.subpat.take().map_or(syn::parse_quote!(_), |(_, inner)| *inner);
            }
            visit_mut::visit_pat_mut(self, pattern);
        }

        fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
            field.colon_token.get_or_insert_default();
            visit_mut::visit_field_pat_mut(self, field);
        }
    }

    let mut pattern = pattern.clone();
    Unbind.visit_pat_mut(&mut pattern);
    pattern
}

/// Whether all that an expression calls is known to have a derivative.
fn is_differentiable(expr: &syn::Expr, site: &Site) -> bool {
    struct Search<'a>(bool, &'a Site);

    impl Visit<'_> for Search<'_> {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            self.0 &= match expr {
                syn::Expr::Call(call) => {
                    let is_known = |name: String| {
                        is_capitalised(&name)
                            || self.1.callee(&name).is_some_and(|it| it.may_have_derivative())
                            || self.1.templates_named(&name).next().is_some()
                    };
                    matches!(&*call.func, syn::Expr::Path(it) if segments(&it.path).pop().is_some_and(is_known))
                }
                syn::Expr::MethodCall(call) => {
                    let name = call.method.to_string();
                    infer::is_float_method(&name)
                        || name == "len"
                        || self.1.callee(&name).is_some_and(|it| it.may_have_derivative())
                }
                _ => !matches!(expr, syn::Expr::Macro(_)),
            };
            visit::visit_expr(self, expr);
        }
    }

    let mut search = Search(true, site);
    search.visit_expr(expr);
    search.0
}

/// Whether all that an arm binds is one variable, which its guard shows to be a float.
fn compares_binding(arm: &syn::Arm) -> bool {
    let Some(syn::Expr::Binary(test)) = arm.guard.as_ref().map(|(_, guard)| bare(guard)) else {
        return false;
    };
    let tested = match bare(&test.left) {
        syn::Expr::Unary(unary) => as_local(&unary.expr),
        other => as_local(other),
    };
    matches!(bare(&test.right), syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(_), .. }))
        && matches!(&Survey::of_pattern(&arm.pat).locals[..], [only] if Some(only) == tested)
}

impl Lower<'_> {
    /// The same, with its first exact test as the condition of an `if`. `None` if it has none, or must stay as it is.
    pub(super) fn match_as_ifs(&mut self, branch: &syn::ExprMatch) -> Option<syn::Expr> {
        let (value, arms, span) = (&branch.expr, &branch.arms, self.span);
        let is_exact = |arm: &&syn::Arm| self.is_exact_arm(value, arm);
        let (at, exact): (_, Vec<_>) =
            (arms.iter().position(|it| is_exact(&it))?, arms.iter().filter(is_exact).collect());
        let (ty, guarded) =
            (self.type_of(value), || exact.iter().filter(|arm| arm.guard.is_some() && binds(arm)));
        let has_float_pattern =
            |arm: &&syn::Arm| matches!(arm.pat, syn::Pat::Lit(_)) && has_exact_float(&arm.pat);
        // An arm that is tried and left must not have moved anything.
        let is_copy = ty.is_copy() || ty.payload().is_copy() || exact.iter().any(has_float_pattern);
        let lends =
            |it: &syn::Expr| super::method_names::lends_mutably(it) || self.type_of(it).lends_mutably();
        let fits = guarded().all(|arm| !lends(value) && (is_copy || compares_binding(arm)))
            && guarded().filter(|arm| !is_catch_all(&arm.pat)).count() <= MAX_DOUBLINGS
            && exact.len() <= MAX_TESTS
            && arms.iter().all(|arm| arm.attrs.is_empty());
        if !fits {
            return None;
        }
        let is_place = super::method_names::is_place(value);
        let is_repeatable = is_place && !has_call(quote!(#value)) && !super::effects::assigns(value);
        let is_matched_once = at == 0
            && !binds(&arms[0])
            && matches!(&arms[1..], [syn::Arm { pat: syn::Pat::Wild(_), guard: None, .. }]);
        if is_repeatable || is_matched_once && has_exact_float(&arms[0].pat) && self.only_reads(value, true) {
            return Some(self.first_test_as_if(value, arms, at, is_repeatable));
        }
        // A value that an arm binds is lowered in any case.
        let can_be_named =
            (arms.iter().any(binds) || is_differentiable(value, self.site()) || self.is_passive(value))
                && (!is_place || is_copy)
                && !matches!(bare(value), syn::Expr::Tuple(tuple) if tuple.elems.iter().any(lends))
                && !lends(value);
        let name = can_be_named.then(|| self.fresh_name("matched"))?;
        Some(parse_quote_spanned!(span=> { let #name = #value; match #name { #(#arms)* } }))
    }

    fn is_exact_arm(&self, value: &syn::Expr, arm: &syn::Arm) -> bool {
        let varies = || self.mentions_varying(value) && !self.type_of(value).is_discrete();
        let Some((_, guard)) = &arm.guard else { return has_exact_float(&arm.pat) && varies() };
        let is_exact =
            has_equality(guard.to_token_stream()) && (self.mentions_varying(guard) || binds(arm) && varies());
        (is_exact || has_exact_float(&arm.pat) && !binds(arm) && varies())
            && self.only_reads(guard, true)
            && !crate::syntax::written_types::mentions(guard, "let")
    }

    fn first_test_as_if(
        &self,
        value: &syn::Expr,
        arms: &[syn::Arm],
        at: usize,
        is_repeatable: bool,
    ) -> syn::Expr {
        let (syn::Arm { pat, guard, body, .. }, earlier, span) = (&arms[at], &arms[..at], self.span);
        let rest = match &arms[at + 1..] {
            [only] if matches!(only.pat, syn::Pat::Wild(_)) && only.guard.is_none() => {
                only.body.to_token_stream()
            }
            later => {
                let later = later.iter().map(|syn::Arm { pat, guard, body, .. }| {
                    let guard = guard.iter().map(|(_, guard)| guard);
                    quote!(#pat #(if #guard)* => #body,)
                });
                // The arms before may have been needed to cover every value.
                let is_covered = arms.last().is_some_and(|it| is_catch_all(&it.pat) && it.guard.is_none());
                let otherwise = (!is_covered).then(|| quote!(_ => ::core::unreachable!(),));
                quote!(match #value { #(#later)* #otherwise })
            }
        };
        let tested = match guard.as_ref().map(|(_, guard)| guard) {
            Some(guard) if is_catch_all(pat) => {
                quote!({ let #pat = #value; if #guard { #body } else { #rest } })
            }
            Some(guard) if binds(&arms[at]) => {
                quote!(match #value { #pat => if #guard { #body } else { #rest }, _ => #rest })
            }
            guard => {
                let cases = match without_bindings(pat) {
                    syn::Pat::Or(alternatives) if is_repeatable => alternatives.cases.into_iter().collect(),
                    other => vec![other],
                };
                let body = match binds(&arms[at]) {
                    // The attribute keeps this `match` from being spelled again.
                    true => {
                        quote!(match #value { #pat => #body, #[allow(unreachable_patterns)] _ => ::core::unreachable!() })
                    }
                    false => quote!(#body),
                };
                let guard = guard.into_iter();
                quote!(if (#(::core::matches!(#value, #cases))||*) #(&& (#guard))* { #body } else { #rest })
            }
        };
        match earlier {
            [] => parse_quote_spanned!(span=> #tested),
            _ => parse_quote_spanned!(span=> match #value { #(#earlier)* _ => #tested }),
        }
    }

    /// `floats.retain(test)` as a filter, if the test is exact.
    pub(super) fn retain_as_filter(&self, call: &syn::ExprMethodCall) -> Option<syn::Expr> {
        let (floats, Some(test @ syn::Expr::Closure(_))) = (&call.receiver, call.args.first()) else {
            return None;
        };
        if call.method != "retain" || !has_equality(test.to_token_stream()) || !self.only_reads(test, true) {
            return None;
        }
        let ty = self.type_of(floats);
        let is_plain = as_local(floats).is_some_and(|name| self.name_varies(name))
            && matches!(ty.peeled(), Ty::Seq(SeqKind::Vec, element) if element.is_float());
        let star = ty.is_ref().then(|| quote!(*));
        let kept = quote!(#floats.iter().copied().filter(#test).collect());
        is_plain.then(|| parse_quote_spanned!(self.span=> #star #floats = #kept))
    }
}
