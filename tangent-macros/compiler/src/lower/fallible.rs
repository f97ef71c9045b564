//! `?` and the combinators of `Option` and `Result`, each spelled as the `match` that it stands for.
//!
//! Lowering often cannot tell the two types apart. The spellings then go through the runtime's `branch`, and a key
//! tells rustc which adjoint the value has.

use super::position::Position;
use super::queries::{Survey, segments};
use super::value::whole;
use super::variants::Sides;
use super::{Lower, Term, Val};
use crate::ir::{Expr, Failure, Flow, Kind, Step, Ty};
use crate::syntax::bare;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

/// Whether a path names the runtime, as the spellings below do.
pub fn is_ours(path: &syn::Path) -> bool {
    path.segments.len() == 2 && path.segments[0].ident == "rt"
}

pub fn runtime(span: Span) -> Ident {
    Ident::new("rt", Span::mixed_site().located_at(span))
}

impl Lower<'_> {
    /// A variable whose type tells rustc the way into an adjoint.
    pub(super) fn key(&mut self, text: TokenStream, holes: Vec<Expr>) -> Expr {
        let key = self.temporary("key", Ty::Key);
        self.emit(Kind::define(key, Expr::effect(text, holes, self.span)));
        key.into()
    }

    /// The same value, with one source if it varies, and the ways into it.
    pub(super) fn sides_of(&mut self, mut term: Term) -> (Term, Sides) {
        let (failure, varies) = (term.ty.failure(), self.varies(&term));
        if varies && (term.source().is_none() || failure == Failure::Unknown && term.expr.place().is_none()) {
            let var = self.variable(term);
            term = self.read(var.into());
        }
        let sides = match (failure, term.expr.place()) {
            (Failure::Error(error), _) => {
                Sides { payload: Step::ok(), failure: (!error.is_discrete()).then(Step::err) }
            }
            (Failure::Unknown, Some(place)) if varies => {
                Sides::by(self.key(quote!(rt::key_of(__0)), vec![Expr::borrow(false, place.clone())]))
            }
            _ => Sides { payload: Step::transparent(), failure: None },
        };
        (term, sides)
    }

    /// The same value, and the flows of its payload.
    pub(super) fn payload_of(&mut self, term: Term) -> (Term, Vec<Flow>) {
        let is_built = |flow: &Flow| [Step::ok(), Step::err()].iter().any(|it| flow.into.first() == Some(it));
        if term.ty.failure() == Failure::None {
            let flows = term.flows.clone();
            return (term, flows);
        }
        if term.flows.iter().all(is_built) {
            let payload = term.flows.iter().filter(|flow| flow.into[0] == Step::ok());
            let flows = payload.map(|flow| Flow { into: flow.into[1..].to_vec(), ..flow.clone() }).collect();
            return (term, flows);
        }
        let (term, sides) = self.sides_of(term);
        let flows = term.source().map(|source| whole(source.clone().then(sides.payload)));
        (term, flows.unwrap_or_default())
    }

    /// Rust that puts `payload` in an `Ok`.
    pub(super) fn succeeded(&self, text: TokenStream, payload: Term) -> Term {
        if payload.ty.lends_mutably() {
            let ty = Ty::option(payload.ty.clone());
            return self.wrapped(text, payload, ty);
        }
        let (flows, ty) = (payload.flows_into(&[Step::ok()]).collect(), Ty::result(payload.ty, Ty::Unknown));
        Term { flows, ..self.code(text, vec![payload.expr], ty) }
    }

    /// `rt::Break(residual)`.
    pub(super) fn stopped(&self, residual: Term) -> Term {
        let flows = residual.flows_into(&[Step::err()]).collect();
        let (text, ty) = (quote!(rt::Break(__0)), Ty::result(Ty::Unknown, Ty::Unknown));
        Term { flows, ..self.code(text, vec![residual.expr], ty) }
    }

    /// A function of the runtime that a spelling calls.
    pub(super) fn own_function(
        &mut self,
        function: &syn::ExprPath,
        written: &syn::Expr,
        expected: &Ty,
    ) -> Term {
        let name = segments(&function.path).pop().unwrap_or_default();
        let wanted = match name.as_str() {
            "Continue" => expected.payload(),
            "as_tangent" | "branch" => expected.clone(),
            _ => Ty::Unknown,
        };
        let inner = self.lent(written, &wanted);
        let (inner, text) = (self.term(inner), quote!(#function(__0)));
        // A residual refers to the failure in the value that it came from.
        let source = inner.source().filter(|_| self.varies(&inner)).cloned();
        let step = source.as_ref().map(|source| self.vars.resolve(source).path);
        let step = step.and_then(|path| path.into_iter().rfind(|step| *step != Step::transparent()));
        match (name.as_str(), source.zip(step)) {
            ("as_tangent", _) => Term { ty: inner.ty.clone(), ..self.wrapped(text, inner, Ty::Unknown) },
            ("Continue", _) => self.succeeded(text, inner),
            ("Break", _) => self.stopped(inner),
            ("branch", _) if inner.ty.lends_mutably() => {
                let ty = Ty::option(inner.ty.payload());
                self.wrapped(text, inner, ty)
            }
            ("branch", _) => {
                let (inner, sides) = self.sides_of(inner);
                let flows = inner.source().map(|source| Sides::of_result().copied(source, sides));
                let ty = Ty::result(inner.ty.payload(), Ty::Unknown);
                Term { flows: flows.unwrap_or_default(), ..self.code(text, vec![inner.expr], ty) }
            }
            ("fail", Some((_, step))) => {
                let (flows, ty) =
                    (inner.flows_into(&[step]).collect(), Ty::fallible(Ty::Unknown, inner.ty.failure()));
                Term { flows, ..self.code(text, vec![inner.expr], ty) }
            }
            ("error", Some((source, _))) => {
                let flows = whole(source.then(self.step_to_error_in(&inner.expr)));
                Term { flows, ..self.code(text, vec![inner.expr], inner.ty.error()) }
            }
            ("from_residual", Some((_, step))) => self.returned_error(written, inner, step),
            _ => self.code(text, vec![inner.expr], Ty::Unknown),
        }
    }

    /// `match value { present => .., absent => .. }`. `arms` gets the names of the payload and of the residual.
    fn on_branch(
        &mut self,
        value: Val,
        expected: Option<&Ty>,
        arms: impl FnOnce(&Ident, &Ident) -> (TokenStream, TokenStream),
    ) -> Val {
        let (rt, term) = (runtime(self.span), self.term(value));
        let (term, sides) = self.sides_of(term);
        let (payload, residual) = (self.fresh_name("value"), self.fresh_name("failure"));
        let (present, absent) = arms(&payload, &residual);
        let arms = [
            syn::parse_quote_spanned!(self.span=> #rt::Continue(#payload) => #present,),
            syn::parse_quote_spanned!(self.span=> #rt::Break(#residual) => #absent,),
        ];
        let place = term.source().map(|source| source.clone().then(Step::transparent()));
        let position = Position::new(place, Ty::fallible(term.ty.payload(), term.ty.failure()));
        let scrutinee = Expr::effect(quote!(#rt::branch(__0)), vec![term.expr], self.span);
        self.match_arms(scrutinee, Position { sides: Some(sides), ..position }, &arms, expected)
    }

    pub(super) fn question_mark(&mut self, attempt: &syn::ExprTry, expected: &Ty) -> Val {
        let wanted = if expected.is_discrete() { Ty::Unknown } else { Ty::maybe(expected.clone()) };
        let value = self.lent(&attempt.expr, &wanted);
        let (rt, span) = (runtime(self.span), self.span);
        self.on_branch(value, Some(&Ty::Unknown), |payload, residual| {
            (quote!(#payload), quote_spanned!(span=> return #rt::from_residual(#residual)))
        })
    }

    /// `map_err`, `ok_or` and `ok_or_else`, whose argument makes a new error.
    fn with_new_error(&mut self, call: &syn::ExprMethodCall, argument: &syn::Expr) -> Val {
        let (span, rt, method, generics) = (self.span, runtime(self.span), &call.method, &call.turbofish);
        let (value, old) = (self.fresh_name("value"), self.fresh_name("error"));
        let receiver = self.lent(&call.receiver, &Ty::maybe(Ty::Unknown));
        let mut receiver = self.term(receiver);
        let mut error_type = super::infer::turbofish(call).cloned();
        let (pattern, error): (syn::Pat, syn::Expr) = match bare(argument) {
            _ if method == "ok_or" => (syn::parse_quote!(_), argument.clone()),
            syn::Expr::Closure(closure)
                if !Survey::of(&closure.body).escapes
                    && (closure.capture.is_none() || !super::effects::assigns(argument)) =>
            {
                if let syn::ReturnType::Type(_, ty) = &closure.output {
                    error_type = Some((**ty).clone());
                }
                let pattern = match closure.inputs.first() {
                    Some(syn::Pat::Type(typed)) => (*typed.pat).clone(),
                    other => other.cloned().unwrap_or_else(|| syn::parse_quote!(_)),
                };
                (pattern, (*closure.body).clone())
            }
            function => {
                let function =
                    if let syn::Expr::Path(_) = function { quote!(#function) } else { quote!((#function)) };
                let input = (method == "map_err").then_some(&old);
                (syn::parse_quote!(#old), syn::parse_quote_spanned!(span=> #function(#input)))
            }
        };
        let is_constant = self.is_constant_error(&error) && self.only_reads(argument, true);
        if receiver.ty.lends_mutably() || method != "map_err" && is_constant {
            let (mut receiver, flows) = match method == "map_err" {
                true => self.payload_of(receiver),
                false => (receiver.clone(), receiver.flows),
            };
            if receiver.ty.is_opaque() {
                receiver.expr = Expr::effect(quote!(rt::fallible(__0)), vec![receiver.expr], span);
            }
            let holes = vec![receiver.expr, self.constant(argument).expr];
            let payload =
                Term { flows, ..self.code(quote!(__0.#method #generics(__1)), holes, receiver.ty.payload()) };
            let text = match is_constant {
                true => quote!(__0),
                false => quote_spanned!(span=> #rt::constant_error!(result: __0)),
            };
            return self.succeeded(text, payload).into();
        }
        // Unlike a `match`, the method copies its receiver out from behind a reference.
        if !matches!(receiver.ty, Ty::Maybe(..)) {
            let same = if method == "map_err" { quote!(__0.map_err(|it| it)) } else { quote!(__0.or(None)) };
            let ty = receiver.ty.peeled().clone();
            receiver = self.wrapped(same, receiver, if ty.is_opaque() { Ty::Unknown } else { ty });
        }
        let (result, option) = (quote!(::core::result::Result), quote!(::core::option::Option));
        let error_type = error_type.map(|ty| quote!(::<_, #ty>));
        let mut failed: syn::Expr = syn::parse_quote_spanned!(span=> #result::Err #error_type(#error));
        self.scoped(|this| {
            let mut receiver = receiver.into();
            // The argument of `ok_or` is evaluated whether or not it is used.
            if method == "ok_or" {
                receiver = this.settle(receiver);
                let evaluated = this.expr(&failed, &Ty::Unknown);
                let evaluated = this.settle(evaluated);
                let name = this.quoted(evaluated);
                failed = syn::parse_quote!(#name);
            }
            let (present, absent) = match method == "map_err" {
                true => (quote!(#result::Ok), quote!(#result::Err(#pattern))),
                false => (quote!(#option::Some), quote!(#option::None)),
            };
            let receiver = this.quoted(receiver);
            let branch = syn::parse_quote_spanned! {span=>
                match #receiver { #present(#value) => #result::Ok(#value), #absent => #failed }
            };
            this.match_expr(&branch, Some(&Ty::Unknown))
        })
    }

    /// anyhow's `context` and its like, which put an error without a derivative in place of the failure.
    fn with_context(&mut self, call: &syn::ExprMethodCall, message: &syn::Expr) -> Term {
        let receiver = self.lent(&call.receiver, &Ty::maybe(Ty::Unknown));
        let receiver = self.term(receiver);
        let ((receiver, flows), method) = (self.payload_of(receiver), &call.method);
        let holes = vec![receiver.expr, self.constant(message).expr];
        let payload = self.code(quote!(rt::fallible(__0).#method(__1)), holes, receiver.ty.payload());
        self.succeeded(quote!(__0), Term { flows, ..payload })
    }

    pub(super) fn combinator(
        &mut self,
        call: &syn::ExprMethodCall,
        receiver: &Ty,
        expected: &Ty,
    ) -> Option<Val> {
        let name = call.method.to_string();
        let is_known = matches!(receiver.peeled(), Ty::Maybe(..))
            || matches!(expected, Ty::Maybe(..)) && *receiver == Ty::Unknown;
        if let ("map_err" | "ok_or" | "ok_or_else", [argument]) =
            (&*name, &call.args.iter().collect::<Vec<_>>()[..])
        {
            return Some(self.with_new_error(call, argument));
        }
        if let ("context" | "with_context" | "wrap_err" | "wrap_err_with", [message]) =
            (&*name, &call.args.iter().collect::<Vec<_>>()[..])
        {
            return Some(self.with_context(call, message).into());
        }
        // For each argument, whether it is called.
        let called: &[bool] = match name.as_str() {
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
        let failure = receiver.ty().failure();
        let takes_error = matches!(&values[0], Val::Closure(closure)
            if if closure.is_literal() { closure.arity == 1 } else { matches!(failure, Failure::Error(_)) });
        let names: Vec<Ident> = values.into_iter().map(|value| self.quoted(value)).collect();
        let (first, last) = (&names[0], &names[names.len() - 1]);
        if name.starts_with("then") {
            let (condition, value) =
                (self.quoted(receiver), if name == "then" { quote!(#first()) } else { quote!(#first) });
            let branch = syn::parse_quote_spanned!(span=> if #condition { Some(#value) } else { None });
            return self.if_expr(&branch, Some(expected));
        }
        let other = self.fresh_name("other");
        // An `Option` is built directly, so that the optimiser sees the float in it.
        let is_option = failure == Failure::None && !receiver.lends_mutably();
        let rewraps = !is_option && ["map", "or", "or_else"].contains(&name);
        let inner = if rewraps { Ty::maybe(expected.payload()) } else { expected.clone() };
        let value = self.on_branch(receiver, Some(&inner), |value, failure| {
            let fallback = if takes_error { quote!(#first(#rt::error(#failure))) } else { quote!(#first()) };
            let failed = quote_spanned!(span=> #rt::fail(#failure));
            match name {
                "map" if is_option => (quote_spanned!(span=> Some(#first(#value))), quote!(None)),
                "or" if is_option => (quote_spanned!(span=> Some(#value)), quote!(#first)),
                "or_else" if is_option => (quote_spanned!(span=> Some(#value)), fallback),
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
        match failure {
            _ if !rewraps => value,
            Failure::Error(_) if name == "map" => self.rewrapped(value, failure),
            Failure::Error(_) => self.rewrapped(value, Failure::error(Ty::Unknown)),
            _ => self.rewrapped(value, Failure::Unknown),
        }
    }

    /// The `Option` or `Result` that a `ControlFlow` stands for.
    pub(super) fn rewrapped(&mut self, flow: Val, failure: Failure) -> Val {
        let (flow, text) = (self.term(flow), quote!(rt::rewrap(__0)));
        let failure = if flow.ty.lends_mutably() { Failure::None } else { failure };
        let ty = Ty::fallible(flow.ty.payload(), failure.clone());
        match failure {
            Failure::None => {
                let (flow, flows) = self.payload_of(flow);
                Term { flows, ..self.code(text, vec![flow.expr], ty) }.into()
            }
            Failure::Unknown if self.varies(&flow) => {
                let flow = self.variable(flow);
                let key = self.key(quote!(rt::key_after_rewrap(__0)), vec![Expr::borrow(false, flow)]);
                let flows = Sides::by(key).copied(&flow.into(), Sides::of_result());
                // In a variable of its own: the user's may be known to be an `Option`, whose adjoint has no sides.
                let whole = self.variable(Term { flows, ..self.code(text, vec![flow.into()], ty.clone()) });
                self.wrapped(quote!(__0), self.read(whole.into()), ty).into()
            }
            _ => self.wrapped(text, flow, ty).into(),
        }
    }
}
