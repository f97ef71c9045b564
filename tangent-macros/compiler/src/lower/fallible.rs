//! `?` and the combinators of `Option` and `Result`, each spelled as the `match` that it stands for.
//!
//! Lowering often cannot tell the two types apart, so the spellings go through the runtime's `branch`.

use super::{Lower, Term, Val};
use crate::ir::Ty;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// Whether a path names the runtime, as the spellings below do.
pub fn is_ours(path: &syn::Path) -> bool {
    path.segments.len() == 2 && path.segments[0].ident == "rt"
}

fn runtime(span: Span) -> Ident {
    Ident::new("rt", Span::mixed_site().located_at(span))
}

impl Lower<'_> {
    /// A function of the runtime that a spelling calls. Each keeps the adjoint, or handles only a failure.
    pub(super) fn own_function(
        &mut self,
        function: &syn::ExprPath,
        inner: &syn::Expr,
        expected: &Ty,
    ) -> Term {
        let name = super::queries::segments(&function.path).pop().unwrap_or_default();
        let is_wrapping = name == "Continue";
        let wanted = if is_wrapping { expected.payload() } else { expected.clone() };
        let inner = self.lent(inner, &wanted);
        let inner = self.term(inner);
        let ty = match name.as_str() {
            "Continue" => Ty::maybe(inner.ty.clone()),
            "as_tangent" => inner.ty.clone(),
            "branch" | "rewrap" => Ty::maybe(inner.ty.payload()),
            _ => return self.code(quote!(#function(__0)), vec![inner.expr], Ty::Unknown),
        };
        self.wrapped(quote!(#function(__0)), inner, ty)
    }

    /// `match value { present => .., absent => .. }`. `arms` gets the names of the payload and of the residual.
    pub(super) fn on_branch(
        &mut self,
        value: Val,
        expected: Option<&Ty>,
        arms: impl FnOnce(&mut Self, &Ident, &Ident) -> (TokenStream, TokenStream),
    ) -> Val {
        self.scoped(|this| {
            let (rt, value) = (runtime(this.span), this.quoted(value));
            let (payload, residual) = (this.fresh_name("value"), this.fresh_name("failure"));
            let (present, absent) = arms(this, &payload, &residual);
            let branch = syn::parse_quote_spanned! {this.span=>
                match #rt::branch(#value) {
                    #rt::Continue(#payload) => #present,
                    #rt::Break(#residual) => #absent,
                }
            };
            this.match_expr(&branch, expected)
        })
    }

    pub(super) fn question_mark(&mut self, attempt: &syn::ExprTry, expected: &Ty) -> Val {
        let wanted = if expected.is_discrete() { Ty::Unknown } else { Ty::maybe(expected.clone()) };
        let value = self.lent(&attempt.expr, &wanted);
        let (rt, span) = (runtime(self.span), self.span);
        self.on_branch(value, Some(&Ty::Unknown), |_, payload, residual| {
            (quote!(#payload), quote_spanned!(span=> return #rt::from_residual(#residual)))
        })
    }

    pub(super) fn combinator(
        &mut self,
        call: &syn::ExprMethodCall,
        receiver: &Ty,
        expected: &Ty,
    ) -> Option<Val> {
        let name = call.method.to_string();
        let is_known = matches!(receiver.peeled(), Ty::Maybe(_))
            || matches!(expected, Ty::Maybe(_)) && *receiver == Ty::Unknown;
        let is_users =
            crate::index::expanded::exists(&name, call.args.len() + 1) && !(name == "map" && is_known);
        // For each argument, whether it is called.
        let called: &[bool] = match name.as_str() {
            _ if !matches!(receiver.peeled(), Ty::Maybe(_) | Ty::Bool) && is_users => return None,
            "map" | "filter" | "zip" | "or" | "then" if receiver.peeled().is_named() => return None,
            "unwrap_or" | "or" | "then_some" => &[false],
            "unwrap_or_else" | "and_then" | "or_else" | "then" => &[true],
            "map" if is_known => &[true],
            "filter" if !receiver.is_seq() => &[true],
            "zip" if !receiver.is_seq() => &[false],
            "map_or" => &[false, true],
            "map_or_else" => &[true, true],
            _ => return None,
        };
        if called.len() != call.args.len() {
            return None;
        }
        let wanted = match name.as_str() {
            "unwrap_or" | "unwrap_or_else" if !expected.is_discrete() => Ty::maybe(expected.clone()),
            "then" | "then_some" => Ty::Bool,
            _ => Ty::maybe(Ty::Unknown),
        };
        let values = self.operands(called.len() + 1, |this, at| match at.checked_sub(1) {
            None if wanted == Ty::Bool => this.discrete(&call.receiver, Ty::Bool).into(),
            None => this.lent(&call.receiver, &wanted),
            Some(at) if called[at] => this.callable(&call.args[at]),
            Some(at) => this.expr(
                &call.args[at],
                if name.starts_with("unwrap") || name == "map_or" { expected } else { &Ty::Unknown },
            ),
        });
        // An argument is evaluated whether or not it is used.
        let values: Vec<Val> = match called.contains(&false) {
            true => values.into_iter().map(|value| self.settle(value)).collect(),
            false => values,
        };
        Some(self.scoped(|this| this.spell(&name, values, expected)))
    }

    fn spell(&mut self, name: &str, mut values: Vec<Val>, expected: &Ty) -> Val {
        let (rt, span, receiver) = (runtime(self.span), self.span, values.remove(0));
        let takes_error =
            matches!(&values[0], Val::Closure(closure) if closure.is_literal() && closure.arity == 1);
        let names: Vec<Ident> = values.into_iter().map(|value| self.quoted(value)).collect();
        let (first, last) = (&names[0], &names[names.len() - 1]);
        if name.starts_with("then") {
            let (condition, value) =
                (self.quoted(receiver), if name == "then" { quote!(#first()) } else { quote!(#first) });
            let branch = syn::parse_quote_spanned!(span=> if #condition { Some(#value) } else { None });
            return self.if_expr(&branch, Some(expected));
        }
        let other = self.fresh_name("other");
        let inner = if ["map", "or", "or_else"].contains(&name) {
            Ty::maybe(expected.payload())
        } else {
            expected.clone()
        };
        let value = self.on_branch(receiver, Some(&inner), |_, value, failure| {
            let fallback = if takes_error { quote!(#first(#rt::error(#failure))) } else { quote!(#first()) };
            let failed = quote_spanned!(span=> #rt::rewrap(#rt::Break(#failure)));
            match name {
                "unwrap_or" => (quote!(#value), quote!(#first)),
                "unwrap_or_else" => (quote!(#value), fallback),
                "map" => (quote_spanned!(span=> #rt::Continue(#first(#value))), quote_spanned!(span=> #rt::Break(#failure))),
                "map_or" => (quote!(#last(#value)), quote!(#first)),
                "map_or_else" => (quote!(#last(#value)), fallback),
                "and_then" => (quote!(#first(#value)), failed),
                "or" => (quote_spanned!(span=> #rt::Continue(#value)), quote_spanned!(span=> #rt::branch(#first))),
                "or_else" => (quote_spanned!(span=> #rt::Continue(#value)), quote_spanned!(span=> #rt::branch(#fallback))),
                "filter" => (quote_spanned!(span=> if #first(&#value) { Some(#value) } else { None }), quote!(None)),
                _ => (quote_spanned!(span=> match #first { Some(#other) => Some((#value, #other)), None => None }), quote!(None)),
            }
        });
        if ["map", "or", "or_else"].contains(&name) { self.rewrapped(value) } else { value }
    }

    /// The `Option` or `Result` that a `ControlFlow` stands for.
    pub(super) fn rewrapped(&mut self, flow: Val) -> Val {
        let flow = self.term(flow);
        let ty = Ty::maybe(flow.ty.payload());
        self.wrapped(quote!(rt::rewrap(__0)), flow, ty).into()
    }
}
