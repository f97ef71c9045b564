//! The numbers that travel in an `Err`: how they get in, how `?` converts them, and which variables hold them.
//!
//! An error's type need not carry a derivative, and any Rust may make such an error. So an error is followed if that
//! is sure to compile, or if its type is known to carry one. Otherwise rustc confirms that it carries none.

use super::method_names::is_query;
use super::queries::{is_capitalised, is_constant_call, segments};
use super::value::whole;
use super::{Lower, Refusal, Term, infer, macros};
use crate::ir::{
    Call, Callee, Expr, Failure, FloatKind, Flow, Kind, Place, Rule, Selection, Step, Stmt, Ty, Var,
    each_block, each_statement,
};
use crate::syntax::bare;
use crate::syntax::written_types::{any_ident, error_of, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

fn is_error_step(step: &Step) -> bool {
    matches!(step, Step::Selected(Selection::Error, _))
}

/// Whether an expression leaves its type to its context, as `x.into()` does.
fn is_conversion(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::MethodCall(call) => call.method == "into",
        syn::Expr::Call(call) if let syn::Expr::Path(function) = &*call.func => {
            matches!(&segments(&function.path)[..], [.., owner, _] if owner == "From" || owner == "Into")
        }
        _ => false,
    }
}

impl Lower<'_> {
    /// The step from a failure to its error. `reference` is Rust for a reference to that, and is not evaluated.
    pub(super) fn error_step(&mut self, reference: TokenStream, holes: Vec<Expr>) -> Step {
        Step::Selected(Selection::Error, self.key(quote!(rt::error_type!(tie_error, #reference)), holes))
    }

    /// The same, for the error that a `Result` or a residual may hold.
    pub(super) fn step_to_error_in(&mut self, fallible: &Expr) -> Step {
        self.error_step(quote!(rt::error_in(&__0)), vec![fallible.clone()])
    }

    /// Whether a place is an error, or a part of one.
    pub(super) fn is_in_error(&self, place: &Place) -> bool {
        let place = self.vars.resolve(place);
        place.path.iter().any(is_error_step)
            || place.root_var().is_some_and(|root| self.vars[root].holds_error)
    }

    /// Whether a variable that gets part of an error may pass a number on.
    pub(super) fn is_used(&self, name: &Ident) -> bool {
        let key = name.to_string();
        !super::names::is_users(&key) || self.used.contains(&key)
    }

    /// `Err(error)` or `ControlFlow::Break(error)`. `function` is the variant.
    pub(super) fn failed(&mut self, function: &syn::ExprPath, error: &syn::Expr, expected: &Ty) -> Term {
        let (text, ty) = (quote!(#function(__0)), Ty::result(Ty::Unknown, Ty::Unknown));
        if self.only_reads(error, true) {
            if self.is_constant_error(error) || expected.error().is_discrete() {
                let error = self.opaque(error);
                return self.code(text, vec![error.expr], ty);
            }
            let is_break = segments(&function.path).last().is_some_and(|name| name == "Break");
            if !is_break && !self.is_plain_data(error) && !self.may_carry(error, expected) {
                let error = self.confirmed_error(error);
                return Term { flows: self.lost_in_generic_error(), ..self.code(text, vec![error.expr], ty) };
            }
        }
        let first = self.vars.all().count();
        let error = self.expr(error, &expected.error());
        let error = self.stored(error);
        if !self.varies(&error) {
            return self.code(text, vec![error.expr], ty);
        }
        let (ty, holder) = (Ty::result(Ty::Unknown, error.ty.clone()), self.variable(error));
        self.vars.all().skip(first).for_each(|var| self.vars[var].holds_error = true);
        let into = vec![Step::err(), self.error_step(quote!(&__0), vec![holder.into()])];
        let flows = vec![Flow { into, source: holder.into(), repeated: false }];
        Term { flows, ..self.code(text, vec![holder.into()], ty) }
    }

    /// An error as it is written. rustc confirms that its type carries no derivative.
    pub(super) fn confirmed_error(&mut self, error: &syn::Expr) -> Term {
        let (term, span) = (self.constant(error), super::queries::span_of(error));
        let rt = super::fallible::runtime(span);
        let text = match is_conversion(error) {
            true => quote_spanned!(span=> #rt::converted_error(__0)),
            false => quote_spanned!(span=> #rt::constant_error!(value: __0)),
        };
        Term::constant(Expr::effect(text, vec![term.expr], span), Ty::Unknown)
    }

    /// A caller may choose an error type that does carry a derivative. To read it then panics.
    fn lost_in_generic_error(&mut self) -> Vec<Flow> {
        let is_generic =
            |error: &syn::Type| any_ident(error, &|name| self.signature.types.is_parameter(name));
        if !self.returned_type().as_ref().and_then(error_of).is_some_and(is_generic) {
            return Vec::new();
        }
        let lost = self.state("lost", Term::constant(Expr::Float(0.0, FloatKind::Concrete), Ty::FLOAT));
        vec![Flow { into: vec![Step::err()], source: lost.into(), repeated: false }]
    }

    /// Whether an error is constant or text, or is converted from either.
    pub(super) fn is_constant_error(&self, error: &syn::Expr) -> bool {
        match bare(error) {
            _ if !self.mentions_varying(error) || self.type_of(error).is_discrete() => true,
            syn::Expr::Call(call) => is_constant_call(call),
            syn::Expr::MethodCall(call) => {
                call.method == "to_string" || call.method == "into" && self.is_constant_error(&call.receiver)
            }
            _ => false,
        }
    }

    /// Whether an expression only puts variables and arithmetic together, and so calls nothing that may lack a rule.
    fn is_plain_data(&self, expr: &syn::Expr) -> bool {
        let is_plain = |part: &syn::Expr| self.is_plain_data(part);
        match bare(expr) {
            _ if self.is_constant_error(expr) && !is_conversion(expr) => true,
            syn::Expr::Path(_) => true,
            syn::Expr::Cast(syn::ExprCast { expr: inner, .. })
            | syn::Expr::Field(syn::ExprField { base: inner, .. })
            | syn::Expr::Index(syn::ExprIndex { expr: inner, .. })
            | syn::Expr::Reference(syn::ExprReference { expr: inner, .. })
            | syn::Expr::Unary(syn::ExprUnary { expr: inner, .. }) => is_plain(inner),
            syn::Expr::Binary(it) => is_plain(&it.left) && is_plain(&it.right),
            syn::Expr::Array(syn::ExprArray { elems, .. })
            | syn::Expr::Tuple(syn::ExprTuple { elems, .. }) => elems.iter().all(is_plain),
            syn::Expr::Struct(it) => {
                it.fields.iter().map(|it| &it.expr).chain(it.rest.as_deref()).all(is_plain)
            }
            syn::Expr::Call(call) if let syn::Expr::Path(function) = &*call.func => {
                segments(&function.path).last().is_some_and(|name| is_capitalised(name))
                    && call.args.iter().all(is_plain)
            }
            syn::Expr::MethodCall(call) => {
                let (name, receiver) = (call.method.to_string(), self.type_of(&call.receiver));
                let is_known = name == "clone"
                    || receiver.is_seq() && (name == "to_vec" || is_query(&name))
                    || receiver.float_kind().is_some() && infer::is_float_method(&name);
                is_known && call.args.iter().chain([&*call.receiver]).all(is_plain)
            }
            syn::Expr::Macro(call) => {
                macros::name(&call.mac) == "vec"
                    && super::queries::macro_arguments(&call.mac).is_some_and(|it| it.iter().all(is_plain))
            }
            _ => false,
        }
    }

    /// Whether an error's type carries a derivative, by what shows of it and of the function's result.
    fn may_carry(&self, error: &syn::Expr, expected: &Ty) -> bool {
        let names_derived =
            |path: &syn::Path| path.segments.iter().any(|it| self.site().names_derived(&it.ident));
        let is_derived = match bare(error) {
            syn::Expr::Struct(literal) => names_derived(&literal.path),
            syn::Expr::Call(call) => matches!(&*call.func, syn::Expr::Path(it) if names_derived(&it.path)),
            _ => false,
        };
        let carries = |ty: &syn::Type| {
            self.signature.types.of(ty).shows_float()
                || any_ident(ty, &|name| self.site().names_derived(name))
                || self.site().has_conversion(ty)
        };
        is_derived
            || expected.error().shows_float()
            || self.type_of(error).shows_float()
            || self.returned_type().as_ref().and_then(error_of).is_some_and(carries)
    }

    /// What `?` returns for a varying `residual`, which is named `written`. `step` leads to the failure.
    ///
    /// Without a `#[grad]` impl of `From`, the error's adjoint passes unchanged. That compiles only if both errors have
    /// the same type, or if one of them has no use for it.
    pub(super) fn returned_error(&mut self, written: &syn::Expr, residual: Term, step: Step) -> Term {
        let (returned, rt) = (self.returned_type(), super::fallible::runtime(self.span));
        if let Some(error) = returned.as_ref().and_then(error_of).filter(|it| self.site().has_conversion(it))
        {
            self.demands.traits.insert("From".to_owned());
            let converted = syn::parse_quote_spanned!(self.span=> ::core::result::Result::Err(<#error>::from(#rt::error(#written))));
            return self.expr_term(&converted, &Ty::Unknown);
        }
        let ty = returned.as_ref().map_or(Ty::Unknown, |returned| self.signature.types.of(returned));
        let term = self.code(quote!(#rt::from_residual(__0)), vec![residual.expr.clone()], Ty::Unknown);
        let is_constant = ty.failure() == Failure::None || ty.error().is_discrete();
        let Some(source) = residual.source().filter(|_| !is_constant) else { return term };
        let from =
            self.key(quote!(rt::error_type!(tie_error, rt::error_in(&__0))), vec![residual.expr.clone()]);
        let to = match returned.filter(|returned| !mentions(returned, "_")) {
            Some(returned) => {
                let target = quote!(rt::error_type!(tie_target, rt::error_in(&rt::any::<#returned>())));
                self.key(quote_spanned!(self.span=> #rt::conversion_target(__0, #target)), vec![from.clone()])
            }
            None => from.clone(),
        };
        let [from, to] = [from, to].map(|key| Step::Selected(Selection::Error, key));
        let flow = Flow { into: vec![step, to], source: source.clone().then(from), repeated: false };
        Term { flows: vec![flow], ..term }
    }

    /// The error of a `Result`, as `unwrap_err` gives it.
    pub(super) fn error_of_result(&mut self, result: Term) -> (Term, Vec<Flow>) {
        if !self.varies(&result) || result.ty.failure() == Failure::None || result.ty.error().is_discrete() {
            return (result, Vec::new());
        }
        let place = self.home(result);
        let step = self.step_to_error_in(&Expr::Read(place.clone()));
        (self.read(place.clone()), whole(place.then(Step::err()).then(step)))
    }

    /// Marks every variable that an error is copied to, so that no float is read from an error without the derive.
    pub(super) fn mark_error_holders(&mut self, result: Var) {
        let mut copies: Vec<(Place, Flow, proc_macro2::Span)> = Vec::new();
        each_statement(&self.block, &mut |stmt| {
            let mut add = |place: Place, flows: &[Flow]| {
                copies.extend(flows.iter().map(|flow| (place.clone(), flow.clone(), stmt.span)));
            };
            plain_method(stmt)
                .into_iter()
                .for_each(|(receiver, result)| add(result.into(), &whole(receiver.clone())));
            match (&stmt.kind, stmt.value().map(|value| &value.rule)) {
                (Kind::Moved(moves), _) => moves.iter().for_each(|(place, flows)| add(place.clone(), flows)),
                (Kind::Assign(place, _), Some(Rule::Flows(flows))) => add(place.clone(), flows),
                (
                    Kind::Let(var, _) | Kind::Yield(var, _) | Kind::Break(_, Some((var, _))),
                    Some(Rule::Flows(flows)),
                ) => add((*var).into(), flows),
                _ => {}
            }
        });
        let mut pending = Vec::new();
        for (place, flow, span) in copies {
            let place = self.vars.resolve(&place);
            let Some(owner) = place.root_var() else { continue };
            if flow.into.iter().any(is_error_step) && self.choices.contains_key(&owner) {
                self.refuse(span, Refusal::StoredReference);
            }
            let is_raised = place.path.iter().chain(&flow.into).any(is_error_step);
            if !is_raised && !self.vars[owner].ty.peeled().holds_numbers() {
                pending.push((owner, flow.source));
            }
        }
        while let Some(at) = pending.iter().position(|(_, source)| self.is_in_error(source)) {
            self.vars[pending.swap_remove(at).0].holds_error = true;
        }
        // A caller could read anything from a result without an adjoint.
        if self.vars[result].holds_error {
            let returned = &self.signature.result_type;
            let text =
                quote_spanned!(syn::spanned::Spanned::span(returned)=> rt::require_varying::<#returned>());
            self.block.insert(0, Kind::Do(Expr::effect(text, Vec::new(), self.span)).at(self.span));
        }
        let mut block = std::mem::take(&mut self.block);
        each_block(&mut block, &mut |block| {
            for stmt in std::mem::take(block) {
                let confirmation = self.confirmed_read(&stmt);
                block.extend([stmt].into_iter().chain(confirmation));
            }
        });
        self.block = block;
    }

    /// A method of an error without the derive needs no rule, but must not give a float.
    fn confirmed_read(&self, stmt: &Stmt) -> Option<Stmt> {
        let (receiver, result) = plain_method(stmt).filter(|(receiver, _)| self.is_in_error(receiver))?;
        let rt = super::fallible::runtime(stmt.span);
        let text = quote_spanned! {stmt.span=>
            #rt::read_from_error(#rt::error_type!(tie_error, __0), #rt::error_type!(tie_error, __1))
        };
        let holes = vec![Expr::borrow(false, receiver.clone()), Expr::borrow(false, result)];
        Some(Kind::Do(Expr::effect(text, holes, stmt.span)).at(stmt.span))
    }
}

/// The receiver and the result of a call of a method that may have no rule.
fn plain_method(stmt: &Stmt) -> Option<(&Place, Var)> {
    match &stmt.kind {
        Kind::Call(call @ Call { callee: Callee::Method(..), may_be_plain: true, .. }) => {
            Some((call.arguments.first()?.place.as_ref()?, call.result))
        }
        _ => None,
    }
}
