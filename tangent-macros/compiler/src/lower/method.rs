//! Method calls: which of them lowering knows by name, and the rest, which call a sibling.

use super::method_names::{is_getter, is_interior, is_len, is_query, is_std_query, lends_mutably};
use super::queries::{as_local, span_of};
use super::{Lower, Refusal, Term, Val, infer};
use crate::ir::{Callee, Expr, Place, Role, Step, Ty};
use crate::primitives;
use crate::syntax::bare;
use crate::types::Receiver;
use quote::quote;

impl Lower<'_> {
    pub(super) fn method_call(
        &mut self,
        whole: &syn::Expr,
        call: &syn::ExprMethodCall,
        expected: &Ty,
    ) -> Val {
        let name = call.method.to_string();
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        if let Some(value) = self.iterator_call(whole, call, expected) {
            return value;
        }
        let (known, called) = (self.type_of(&call.receiver), self.site().callee(&name));
        if name == "len" && known.is_seq() {
            let place = self.base_of(&call.receiver);
            self.check_subslice(&place);
            return Term::constant(place.length(), Ty::Int).into();
        }
        if let Some(closure) = self.partial_call(whole) {
            return closure;
        }
        if self.is_passive(whole) && !lends_mutably(whole) {
            return self.opaque(whole).into();
        }
        if let Some(term) = called.and_then(|called| self.own_query(whole, called)) {
            return term.into();
        }
        if let Some(spelled) = self.spelled(whole) {
            return self.spell_call(whole, spelled, expected);
        }
        if name.starts_with("to_") && name.ends_with("_bytes") || name == "to_bits" {
            let receiver = self.expr_term(&call.receiver, &Ty::Unknown);
            if self.varies(&receiver) {
                return self.refused(self.span, Refusal::Bits).into();
            }
            let method = &call.method;
            return self.code(quote!(__0.#method()), vec![receiver.expr], Ty::Discrete).into();
        }
        if ["as_ptr", "as_mut_ptr"].contains(&&*name) {
            return self.refused(self.span, Refusal::RawPointer).into();
        }
        if is_interior(&name) {
            return self.refused(self.span, Refusal::InteriorMutability).into();
        }
        if name == "parse"
            && self.mentions_varying(&call.receiver)
            && !known.is_named()
            && !super::method_names::is_place(&call.receiver)
        {
            return self.refused(self.span, Refusal::Text).into();
        }
        let is_keeper =
            |argument: &&&syn::Expr| self.is_function(argument) && self.may_keep_arguments(argument);
        if self.is_discrete_method(call, &known, expected) {
            match (arguments.iter().find(is_keeper).filter(|_| !self.only_reads(whole, true)), name.as_str())
            {
                (Some(test), "is_some_and" | "is_ok_and" | "is_none_or") => {
                    let (receiver, otherwise) = (&call.receiver, name == "is_none_or");
                    let spelled = syn::parse_quote_spanned!(self.span=> #receiver.map_or(#otherwise, #test));
                    return self.expr(&spelled, &Ty::Bool);
                }
                (Some(test), _) => return self.refused(span_of(test), Refusal::Comparator(name)).into(),
                // A method that is lent a place may store in it, and so needs a derivative.
                _ if !is_std_query(&name) && arguments.iter().any(|argument| self.is_lent(argument)) => {}
                _ => return self.query(whole, call, known).into(),
            }
        }
        if let Some(value) = self.operator_method(call, &known, expected) {
            return value;
        }
        if let Some(value) = self.combinator(call, &known, expected) {
            return value;
        }

        // Only arithmetic is taken for a float on the word of its context: anything else may be the user's type.
        let template = primitives::lookup(&name).filter(|template| template.arity() == arguments.len() + 1);
        let is_float_method = template.is_some() && infer::is_float_method(&name) || name == "sin_cos";
        let is_arithmetic = matches!(
            bare(&call.receiver),
            syn::Expr::Binary(_) | syn::Expr::Unary(_) | syn::Expr::MethodCall(_)
        );
        let passes_on =
            is_float_method && is_arithmetic && name != "abs" || ["unwrap", "expect"].contains(&&*name);
        let wanted = match expected.peeled() {
            float @ Ty::Float(_) if passes_on && is_float_method => float.clone(),
            other if passes_on && !is_float_method && *other != Ty::Unknown && !other.is_discrete() => {
                Ty::maybe(expected.clone())
            }
            _ => Ty::Unknown,
        };
        let receiver = self.lent(&call.receiver, &wanted);
        let receiver = self.term(receiver);
        let is_guessed =
            receiver.expr.as_var().is_some_and(|var| self.vars[var].guessed) && wanted.is_float();
        let written = [&[&*call.receiver], &arguments[..]].concat();
        let is_tested =
            *receiver.ty.peeled() == Ty::Unknown && self.sides.shows_float(&name, &written, expected);
        let kind = receiver.ty.float_kind().or(wanted.float_kind().filter(|_| is_guessed)).cloned();
        let kind = kind
            .or(is_tested.then(|| expected.float_kind().cloned().unwrap_or(crate::ir::FloatKind::Concrete)));
        if let Some(kind) = kind.filter(|_| is_float_method) {
            let receiver = self.float_value(receiver.into(), &kind);
            return self.float_method(&name, &kind, receiver, &written);
        }
        // The borrow may be given a name, which would outlive a temporary.
        let is_borrowed = name.starts_with("as_") && matches!(receiver.expr, Expr::Code(_));
        let receiver = match is_borrowed
            && !receiver.ty.is_ref()
            && (receiver.ty.is_seq() || name == "as_slice")
            && !name.contains("mut")
        {
            true => {
                let owner = self.variable(receiver);
                self.read(owner.into())
            }
            false => receiver,
        };
        if let Some(term) = self.conversion(call, &receiver, expected) {
            return term.into();
        }
        let was_mutable = receiver.expr.as_var().is_some_and(|var| self.vars[var].mutable);
        let place = self.receiver_place(receiver);
        if let ("start" | "end", Some(Receiver::FloatRange)) = (&*name, self.receiver_kind(&call.receiver)) {
            let (method, end) = (&call.method, place.clone().then(Step::Field(call.method.clone().into())));
            let term =
                self.code(quote!(__0.#method()), vec![Expr::Read(place)], Ty::reference(false, Ty::Unknown));
            return Term { flows: super::value::whole(end), ..term }.into();
        }
        if let ("map", [function]) = (&*name, &arguments[..])
            && let Some(array) = self.short_map(&place, function, expected)
        {
            return array.into();
        }
        if let Some(value) = self.sequence_method(call, &place) {
            return value;
        }
        let is_std = self.vars.type_of(&place).is_seq() && called.is_none();
        if is_getter(call) && (!is_std || name.ends_with("_mut")) {
            return match called.and_then(|it| self.helper(it)).filter(|it| self.fits_as_getter(it, &place)) {
                Some(helper) => {
                    let (place, values) = self.receiver_and_arguments(place, &name, &arguments);
                    self.inline_helper(helper, [vec![self.receiver_for(helper, place)], values].concat())
                }
                None => self.getter(whole, call, place).into(),
            };
        }
        let ty = called.map_or_else(|| self.sequence_result(&name, &place), |called| self.result_of(called));
        // The closures of these only compare.
        let compares = name.starts_with("sort") || name == "retain";
        let (place, values) = match &arguments[..] {
            [compare] if compares && self.vars.is_varying(&place) && self.may_keep_arguments(compare) => {
                return self.refused(span_of(compare), Refusal::Comparator(name)).into();
            }
            [compare] if compares && self.only_reads(compare, true) => {
                (place, vec![self.opaque(compare).into()])
            }
            _ => self.receiver_and_arguments(place, &name, &arguments),
        };
        if let Some(helper) = called.and_then(|it| self.helper(it)).filter(|it| self.can_receive(it, &place))
        {
            let values = [vec![self.receiver_for(helper, place.clone())], values.clone()].concat();
            if self.fits(helper, &[&[&*call.receiver], &arguments[..]].concat(), &values) {
                if let Some(var) = place.as_var().filter(|&var| {
                    self.vars[var].role == Role::Temporary
                        && !was_mutable
                        && !helper.parameters[0].0.is_mut_ref()
                }) {
                    self.vars[var].mutable = false;
                }
                return self.inline_helper(helper, values);
            }
        }
        let operands = [self.read(place.clone()).into()].into_iter().chain(values).collect();
        let result = self.call_of_type(
            Callee::Method(call.method.clone(), call.turbofish.clone()),
            operands,
            ty,
            expected,
        );
        if !called.is_some_and(|it| it.is_chained()) || matches!(result.expr, Expr::Code(_)) {
            return result.into();
        }
        self.run_code(quote!(rt::unit(__0)), vec![result.expr]);
        let is_reference = self.vars.type_of(&place).is_ref();
        self.borrow(true, if is_reference { place.then(Step::Deref) } else { place }).into()
    }

    /// Whether an argument is a closure, or the name of one.
    fn is_function(&self, argument: &syn::Expr) -> bool {
        match bare(argument) {
            syn::Expr::Closure(_) => true,
            syn::Expr::Reference(reference) => self.is_function(&reference.expr),
            other => as_local(other).is_some_and(|name| {
                matches!(self.env.get(name), Some(Val::Closure(_)))
                    || self.env.var(name).is_some_and(|var| self.closures.contains(&var))
            }),
        }
    }

    /// Whether a method gives an integer or a `bool` by the look of it.
    fn is_discrete_method(&self, call: &syn::ExprMethodCall, receiver: &Ty, expected: &Ty) -> bool {
        let name = call.method.to_string();
        let is_integer = |argument: &syn::Expr| self.type_of(argument) == Ty::Int || is_len(argument);
        match name.as_str() {
            "then" | "then_some" | "into" => false,
            _ if let Some(called) = self.site().callee(&name) => {
                !called.is_certain && !called.may_give_floats() && !called.mutates_receiver()
            }
            _ if receiver.peeled().is_scalar() && receiver.is_discrete() => true,
            "min" | "max" | "clamp" => *receiver == Ty::Unknown && call.args.iter().any(is_integer),
            _ => is_query(&name) && !expected.is_float(),
        }
    }

    /// `a.add(b)` for `a + b`.
    fn operator_method(&mut self, call: &syn::ExprMethodCall, receiver: &Ty, expected: &Ty) -> Option<Val> {
        let (name, left) = (crate::syntax::marks::written(&call.method.to_string()), &call.receiver);
        let is_of_matrix =
            super::method_names::is_of_library(&name, "add_assign sub_assign mul_assign div_assign");
        if !self
            .site()
            .callee(&call.method)
            .map_or(receiver.float_kind().is_some() || is_of_matrix, |it| it.is_operator())
        {
            return None;
        }
        let symbol = match name.trim_end_matches("_assign") {
            "add" => "+",
            "sub" | "neg" => "-",
            "mul" => "*",
            "div" => "/",
            "rem" => "%",
            _ => return None,
        };
        let assigns = name.ends_with("_assign");
        let op: proc_macro2::TokenStream =
            format!("{symbol}{}", if assigns { "=" } else { "" }).parse().ok()?;
        let star = (assigns && receiver.is_ref()).then(|| quote!(*));
        let text = match call.args.first() {
            // Unlike the operator on floats, the method finds its place first.
            Some(right) if assigns && star.is_none() && super::queries::has_call(quote!(#left)) => {
                let place = self.target_place(left);
                let place = self.quoted(self.read(place).into());
                quote::quote_spanned!(self.span=> #place #op (#right))
            }
            Some(right) => quote::quote_spanned!(self.span=> #star (#left) #op (#right)),
            None => quote::quote_spanned!(self.span=> -(#left)),
        };
        Some(self.expr(&syn::parse2(text).ok()?, expected))
    }

    /// A method may take a temporary by `&mut`.
    fn receiver_place(&mut self, receiver: Term) -> Place {
        let place = self.base(receiver.into());
        if let Some(var) = place.as_var()
            && let info = &mut self.vars[var]
            && info.role == Role::Temporary
            && info.target.is_none()
            && !info.ty.peeled().is_scalar()
            && !info.ty.is_ref()
            && self.block.last().is_some_and(|stmt| stmt.declares().contains(&var))
        {
            info.mutable = true;
        }
        place
    }

    fn query(&mut self, whole: &syn::Expr, call: &syn::ExprMethodCall, receiver: Ty) -> Term {
        let term = if self.only_reads(whole, true) {
            self.opaque(whole)
        } else {
            let operands: Vec<&syn::Expr> = [&*call.receiver].into_iter().chain(&call.args).collect();
            let values = self.operands(operands.len(), |this, at| this.expr(operands[at], &Ty::Unknown));
            let holes: Vec<Expr> = values.into_iter().map(|value| self.term(value).expr).collect();
            let (method, rest) = (&call.method, (1..holes.len()).map(crate::ir::Code::hole));
            let is_guarded = !is_std_query(&method.to_string())
                && holes[0].place().and_then(Place::root_var).is_some_and(|var| self.is_worth_guarding(var));
            let receiver = if is_guarded { quote!((*&__0)) } else { quote!(__0) };
            self.code(quote!(#receiver.#method(#(#rest),*)), holes, Ty::Unknown)
        };
        // rustc confirms that these are not floats.
        if call.method == "keys" {
            return self.wrapped(quote!(rt::keys(__0)), term, Ty::Discrete);
        }
        // An extension trait can give an integer any method, and a float one of an integer's.
        let name = call.method.to_string();
        let may_be_users = match receiver.is_discrete() {
            true => call.args.iter().any(|it| !self.type_of(it).is_discrete() && self.mentions_varying(it)),
            false => {
                ["abs_diff", "div_ceil", "saturating_", "wrapping_"].iter().any(|it| name.starts_with(it))
            }
        };
        match receiver.is_opaque() || may_be_users {
            true => self.wrapped(quote!(rt::discrete(__0)), term, Ty::Unknown),
            false => term,
        }
    }

    /// A method of the user's that returns `&mut`. Its sibling says which part of the receiver that is.
    fn getter(&mut self, whole: &syn::Expr, call: &syn::ExprMethodCall, receiver: Place) -> Term {
        let mut holes = vec![Expr::Read(receiver.clone())];
        for argument in &call.args {
            let term = self.discrete(argument, self.type_of(argument));
            holes.push(self.settled(term));
        }
        let rest: Vec<_> = (1..holes.len()).map(crate::ir::Code::hole).collect();
        let (method, lens) = (&call.method, quote::format_ident!("{}_lens", call.method));
        let mut place = receiver.clone();
        if self.vars.is_varying(&receiver) {
            let operands = [self.read(receiver.clone()).into()];
            match self.site().callee(method) {
                Some(called) => _ = self.needs_derivative(called, &operands),
                None => self.require_rule(method, true, &operands),
            }
            let key = self.code(quote!(__0.#lens(#(#rest),*)), holes.clone(), Ty::Discrete);
            let key = self.variable(key);
            place = place.then(Step::Keyed { index: Step::NO_INDEX, key: self.cloned_key(key) });
        } else if as_local(&call.receiver).is_none()
            && !super::method_names::is_place(&call.receiver)
            && !self.is_passive(whole)
        {
            return self.refused(self.span, Refusal::HiddenReference);
        }
        holes[0] = Expr::borrow(true, receiver.clone());
        let is_reference = self.vars.type_of(&receiver).is_ref();
        if is_reference {
            holes[0] = Expr::borrow(true, receiver.then(Step::Deref));
        }
        let ty = Ty::reference(true, Ty::Unknown);
        let ty = if method == "optional_value_mut" { Ty::option(ty) } else { ty };
        let term = self.code(quote!(__0.#method(#(#rest),*)), holes, ty);
        Term { flows: super::value::whole(place), ..term }
    }
}
