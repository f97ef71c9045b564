//! Calls of functions, and the IR of every call that has a derivative of its own.

use super::method_names::lends_mutably;
use super::queries::{as_local, is_capitalised, is_constant_call, is_local, segments};
use super::{Lower, Refusal, Term, Val, infer};
use crate::ir::{Argument, Call, Callee, Code, Expr, Kind, Place, Role, SeqKind, Target, Ty};
use crate::syntax::bare;
use crate::syntax::marks;
use crate::types::{Derivative, Takes};
use quote::quote;

impl Lower<'_> {
    pub(super) fn call(&mut self, whole: &syn::Expr, call: &syn::ExprCall, expected: &Ty) -> Val {
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        if let Some(name) = as_local(&call.func) {
            let is_constant = |it: &&syn::Expr| {
                self.is_passive(it) || matches!(bare(it), syn::Expr::Call(call) if is_constant_call(call))
            };
            if self.is_passive(&call.func)
                && self.env.var(name).is_some()
                && arguments.iter().all(is_constant)
            {
                return self.constant(whole).into();
            }
            return self.call_local(name, &arguments, expected);
        }
        if let Some(value) = self.full_call(call, expected).or_else(|| self.partial_call(whole)) {
            return value;
        }
        let syn::Expr::Path(function) = bare(&call.func) else {
            let function = self.callable(&call.func);
            let values = self.operands(arguments.len(), |this, at| this.lent(arguments[at], &Ty::Unknown));
            return match &function {
                Val::Closure(closure) if closure.is_literal() => self.apply(&function, values, expected),
                _ => self.refused(self.span, Refusal::ConstantClosure).into(),
            };
        };
        if let Some(value) = self.marked_call(whole, function, &arguments, expected) {
            return value;
        }
        if let Some(called) = self.site().callee_at(&function.path) {
            return self.call_own(whole, function, called, &arguments, expected);
        }
        if let Some(spelled) = self.spelled(whole) {
            return self.spell_call(whole, spelled, expected);
        }
        if let Some(value) = self.known_function(whole, function, &arguments, expected) {
            return value;
        }
        if let Some(foreign) =
            self.site().foreign_function(&function.path).filter(|it| it.spelling.arity == arguments.len() + 1)
        {
            return self.foreign_call(whole, call, foreign, expected);
        }
        if let Some(term) = self.constructor(whole, function, &arguments, expected) {
            return term.into();
        }
        let names = segments(&function.path);
        let owner = names.iter().rev().nth(1);
        let is_associated = function.qself.is_some()
            || function
                .path
                .segments
                .last()
                .is_some_and(|last| self.site().behind_entry_point(&last.ident).is_some())
            || is_entry_point(&names)
            || owner.is_some_and(|owner| {
                is_capitalised(owner)
                    // An alias such as `c64`.
                    || names.last().is_some_and(|name| name == "new") && owner.ends_with(char::is_numeric)
                    || self.owner_of(&function.path) != Ty::Unknown
                        && !self.owner_of(&function.path).is_named()
            });
        if let Some(name) = function.path.get_ident().filter(|name| self.env.get(name).is_some()) {
            self.facts.nested.insert(name.to_string());
        }
        let callee = if is_associated { Callee::Associated } else { Callee::Function };
        let values = self.arguments(&names.last().cloned().unwrap_or_default(), 0, &arguments);
        self.call_of_type(callee(function.clone()), values, self.type_of(whole), expected).into()
    }

    /// An argument that may be a `&mut`, which must be followed even if what it borrows is constant so far.
    pub(super) fn lent(&mut self, argument: &syn::Expr, expected: &Ty) -> Val {
        let is_chosen =
            matches!(bare(argument), syn::Expr::If(_) | syn::Expr::Match(_)) && self.may_store(argument);
        let wraps_loan = matches!(bare(argument), syn::Expr::Call(call)
            if matches!(&*call.func, syn::Expr::Path(it) if it.path.is_ident("Some")) && call.args.iter().any(lends_mutably));
        if lends_mutably(argument) || is_chosen || wraps_loan {
            return self.at(argument, |this| this.structure(argument, expected));
        }
        self.expr(argument, expected)
    }

    /// The arguments of a differentiated call of `callee`. `first` is 1 after a receiver.
    pub(super) fn arguments(
        &mut self,
        callee: &impl ToString,
        first: usize,
        arguments: &[&syn::Expr],
    ) -> Vec<Val> {
        let (called, callee) = (self.site().callee(callee), &callee.to_string());
        self.operands(arguments.len(), |this, at| {
            let (argument, takes) = (arguments[at], called.map_or(Takes::Value, |it| it.takes(first + at)));
            let inner = match bare(argument) {
                syn::Expr::Reference(reference) => bare(&reference.expr),
                other => other,
            };
            let is_generator = called.is_none() && callee == "sample";
            if (takes == Takes::Constant || is_generator) && this.is_passive(argument) {
                // Nothing varying can be written to it.
                return this.expr(argument, &Ty::Unknown).without_flows();
            }
            let var = as_local(inner).and_then(|name| this.env.var(name));
            if let Some(var) = var.filter(|var| this.closures.contains(var) || this.writers.contains(var)) {
                this.facts.followed.extend(this.user_key(var));
            }
            match inner {
                _ if takes == Takes::Iterator => {
                    Val::Iter(this.iterator_beside(argument, arguments.iter().copied()))
                }
                syn::Expr::Closure(_) => match this.callable(argument) {
                    // In a generic function it is not known which float.
                    Val::Closure(closure)
                        if super::libraries::maps_floats(callee)
                            && !this.signature.types.has_parameters() =>
                    {
                        Val::Closure(closure.on_floats())
                    }
                    other => other,
                },
                syn::Expr::Path(path)
                    if is_function_name(path)
                        || matches!(takes, Takes::Closure(_))
                            && var.is_some_and(|var| this.as_parameter(var).is_some()) =>
                {
                    match (this.callable(argument), takes) {
                        (Val::Closure(closure), Takes::Closure(arity)) => {
                            Val::Closure(closure.with_arity(arity))
                        }
                        (other, _) => other,
                    }
                }
                syn::Expr::MethodCall(_) if this.is_chain(inner) && !this.has_discrete_items(inner) => {
                    Val::Iter(this.iterator_beside(inner, arguments.iter().copied()))
                }
                _ => this.lent(argument, &Ty::Unknown),
            }
        })
    }

    pub(super) fn differentiated(&mut self, callee: Callee, operands: Vec<Val>, expected: &Ty) -> Term {
        self.call_of_type(callee, operands, Ty::Unknown, expected)
    }

    /// A call whose result is known to have type `ty`. A method's receiver must be a place.
    pub(super) fn call_of_type(&mut self, callee: Callee, operands: Vec<Val>, ty: Ty, expected: &Ty) -> Term {
        let seals = self.called(&callee).is_some_and(|it| it.makes_sealed());
        if !matches!(callee, Callee::Closure(_))
            && !seals
            && operands.iter().all(|operand| self.is_constant(operand))
        {
            return self.plain_call(callee, operands, ty);
        }
        if let Some(term) = self.entry_point_call(&callee, &operands, &ty, expected) {
            return term;
        }
        let (called, mut callee) = (self.called(&callee), callee);
        let target = match (called, &mut callee) {
            (Some(called), _) if !self.needs_derivative(called, &operands) => {
                return self.plain_call(callee, operands, ty);
            }
            (Some(called), callee) => self.target_of(called, callee),
            (None, callee) => {
                self.demand_unnamed(callee);
                Default::default()
            }
        };
        if let Callee::Function(function) = &mut callee
            && let Some(alias) = self.site().template_for(&function.path)
            && let Some(syn::PathSegment { ident, arguments }) = function.path.segments.last()
        {
            let alias = syn::Ident::new(&alias, ident.span());
            *function = syn::parse_quote!(#alias #arguments);
        }
        let certain = called.filter(|it| it.is_certain);
        // A receiver stays a place, since the method may borrow it.
        let (receiver, rest) = operands.split_at(matches!(callee, Callee::Method(..)).into());
        let mut rest = self.placed_in_order(rest);
        if stores_last_argument(&callee, &target)
            && let Some(Val::Term(term)) = rest.last_mut()
            && term.ty.is_ref()
            && matches!(term.ty.peeled(), Ty::Seq(SeqKind::Slice, _))
            && self.varies(term)
        {
            let stored = self.state("t", term.clone());
            *term = self.read(stored.into());
        }
        let mut arguments: Vec<Argument> =
            receiver.iter().cloned().chain(rest).map(|operand| self.argument(operand)).collect();
        if let (Callee::Method(..), [Argument { place: Some(place), written, shared, .. }, rest @ ..]) =
            (&callee, &mut arguments[..])
        {
            *shared = true;
            let may_mutate = certain.is_none() && !self.vars.type_of(place).is_scalar();
            *written = self.is_writable(place)
                && (may_mutate || target.mutates_receiver)
                && !super::order::is_captured(place, rest);
        }
        let varies = |this: &Self, argument: &Argument| {
            argument.closure.is_some() || argument.place.as_ref().is_some_and(|place| this.carries(place))
        };
        // Only the plan can make a parameter of an offered function vary, and it learns that from here.
        let stores = match &callee {
            Callee::Method(name, _) => super::method_names::is_insertion(&name.to_string()),
            Callee::Operator(name) => name.ends_with("_assign"),
            _ => false,
        };
        let is_insertion = stores
            && self
                .site()
                .function
                .is_some_and(|it| self.site().called(it).derivative() == Derivative::Offered);
        if arguments.iter().any(|argument| varies(self, argument))
            || matches!(callee, Callee::Closure(_))
            || seals
        {
            for (at, argument) in arguments.iter().enumerate().filter(|(_, it)| it.written) {
                let Some(place) = &argument.place else { continue };
                let is_held = certain.is_some_and(|it| at < it.parameters.len() && it.holds(at));
                let is_wanted = certain.is_some_and(|it| it.writes_varying(at))
                    || at == 0 && is_insertion && !self.vars.is_in_constant_field(place);
                // Unless the callee surely writes a varying value there, a constant stays so, and rustc confirms that.
                let is_constant = self.vars.is_in_constant_field(place)
                    || self.vars.owner(place).is_some_and(|owner| self.vars[owner].role == Role::Parameter);
                if (!is_constant || is_wanted) && !is_held && !self.vars.type_of(place).is_discrete() {
                    self.promote(place);
                }
            }
        }
        let mut may_be_plain = match (&callee, &arguments[..]) {
            // Its rule gives a `Vec`, which the plain call would not.
            (Callee::Function(_), _) if called.is_some_and(|it| it.returns_iterator()) => false,
            _ if seals || called.is_some_and(|it| it.returns_closure() || it.gives_sealed()) => false,
            (Callee::Function(_), _) => !arguments.iter().any(|argument| {
                let is_cell = argument.expr.mentions().iter().any(|var| self.cells.contains(var))
                    && argument.expr.place().is_some();
                argument.closure.is_some() || is_cell || argument.written && varies(self, argument)
            }),
            (Callee::Method(name, None), [Argument { place: Some(receiver), .. }, rest @ ..]) => {
                !rest.iter().any(|argument| varies(self, argument))
                    && certain.is_none_or(|it| {
                        it.derivative() != crate::types::Derivative::Offered
                            && (it.marking.is_none() || !it.takes_floats_at(0))
                    })
                    && self.may_lack_rule(receiver, &name.to_string())
            }
            _ => false,
        };
        if let Callee::Function(_) = &callee {
            may_be_plain = may_be_plain
                && self.confirm_no_loans(called.is_some_and(|it| it.may_have_derivative()), &mut arguments);
        }
        match &callee {
            _ if called.is_some() || may_be_plain && !expected.is_float() => {}
            Callee::Method(name, _) if !may_be_plain => self.require_rule(name, true, &operands),
            Callee::Function(function) | Callee::Associated(function)
                if self.site().is_foreign(&function.path) =>
            {
                function
                    .path
                    .segments
                    .last()
                    .into_iter()
                    .for_each(|last| self.require_rule(&last.ident, false, &operands));
            }
            _ => {}
        }
        let is_guessed = ty == Ty::Unknown && expected.is_float();
        let result = self.temporary("t", if is_guessed { expected.clone() } else { ty });
        self.vars[result].varying = !self.vars[result].ty.is_discrete();
        // An operator gives its value, but anything else may give a reference to it.
        self.vars[result].guessed = is_guessed && !matches!(callee, Callee::Operator(_));
        self.emit(Kind::Call(Call { result, pullback: None, callee, arguments, may_be_plain, target }));
        self.read(result.into())
    }

    /// A function without a rule could store a varying argument through a hidden `&mut`. Has rustc confirm that it gets
    /// none, or answers that it must have a rule.
    fn confirm_no_loans(&mut self, has_rule: bool, arguments: &mut [Argument]) -> bool {
        for argument in arguments.iter_mut().filter(|it| !it.shared && !it.written) {
            if argument.expr.mentions().into_iter().any(|var| self.may_hide_loan(var)) {
                if has_rule {
                    return false;
                }
                let (rt, holes) = (super::fallible::runtime(self.span), vec![argument.expr.clone()]);
                let text = quote::quote_spanned!(self.span=> #rt::lends_nothing(__0));
                argument.expr = Expr::effect(text, holes, self.span);
            }
        }
        true
    }

    pub(super) fn is_constant(&self, operand: &Val) -> bool {
        match operand {
            Val::Term(term) => !self.varies(term),
            Val::Tuple(parts) => parts.iter().all(|part| self.is_constant(part)),
            Val::Closure(closure) => !closure.varies,
            Val::Parameter(..) | Val::Iter(_) => false,
            Val::Nothing => true,
        }
    }

    /// A call that only mentions varying values, as `f(x.len())` does.
    fn plain_call(&mut self, callee: Callee, operands: Vec<Val>, ty: Ty) -> Term {
        let holes: Vec<Expr> = operands.into_iter().map(|operand| self.term(operand).expr).collect();
        let mut all: Vec<_> = (0..holes.len()).map(Code::hole).collect();
        let curried =
            self.called(&callee).filter(|it| it.returns_closure() && it.parameters.len() <= all.len());
        let second = curried.map(|it| all.split_off(it.parameters.len())).map(|rest| quote!((#(#rest),*)));
        let text = match callee {
            Callee::Function(path) | Callee::Associated(path) => quote!(#path(#(#all),*) #second),
            Callee::Method(name, generics) => {
                let rest = &all[1..];
                quote!(__0.#name #generics(#(#rest),*) #second)
            }
            Callee::Operator("from") => quote!(Into::into(__0)),
            Callee::Operator(name) => {
                let (operator, method) = (crate::ir::operator_trait(name), quote::format_ident!("{name}"));
                let operator = quote::format_ident!("{operator}");
                quote!(::core::ops::#operator::#method(#(#all),*))
            }
            Callee::Runtime(_) | Callee::Closure(_) | Callee::Spelled { .. } => {
                quote!(::core::array::from_fn(__0))
            }
        };
        let writes = holes.iter().flat_map(Expr::mentions).filter(|&var| self.vars.may_change(var)).collect();
        Term::constant(Expr::Code(Code { text, holes, writes, pure: false, span: self.span }), ty)
    }

    fn carries(&self, place: &Place) -> bool {
        self.vars.is_varying(place) && !self.vars.type_of(place).is_discrete()
    }

    /// Whether a receiver may be a constant part of a varying value or an error without the derive, or was only assumed to vary.
    fn may_lack_rule(&self, receiver: &Place, method: &str) -> bool {
        let written = marks::written(method);
        let is_assumed = self.vars.owner(receiver).and_then(|owner| self.user_key(owner));
        let is_assumed = is_assumed.is_some_and(|key| self.facts.promoted.contains(&key));
        let is_field = receiver.path.iter().any(|step| matches!(step, crate::ir::Step::Field(_)));
        let is_error = self.is_in_error(receiver)
            && self.site().callee(&method).is_none_or(|it| !it.may_have_derivative());
        (is_assumed || is_field || is_error)
            && self.vars.type_of(receiver).is_opaque()
            && !written.starts_with("into")
            // Their rules give a `Vec`, which the plain call would not.
            && !super::method_names::gives_shared_views(&written)
            && !infer::is_float_method(method)
    }

    pub(super) fn placed_in_order(&mut self, operands: &[Val]) -> Vec<Val> {
        self.operands(operands.len(), |this, at| this.placed(operands[at].clone()))
    }

    /// An operand that needs an adjoint and is not a place gets a variable.
    fn placed(&mut self, operand: Val) -> Val {
        if matches!(operand, Val::Closure(_) | Val::Parameter(..) | Val::Iter(_)) {
            return operand;
        }
        let term = self.term(operand);
        if is_place(&term) || !self.varies(&term) && (term.flows.is_empty() || !term.ty.lends_mutably()) {
            return term.into();
        }
        let var = self.variable(term);
        self.read(var.into()).into()
    }

    fn argument(&mut self, operand: Val) -> Argument {
        let plain = |expr| Argument { expr, place: None, written: false, shared: false, closure: None };
        let term = match self.placed(operand) {
            Val::Term(term) if is_place(&term) => term,
            Val::Term(term) => return plain(term.expr),
            function => return Argument { closure: Some(self.passed(function)), ..plain(Expr::Int(0)) },
        };
        let place = term.source().cloned();
        let owner = place.as_ref().and_then(|place| self.vars.owner(place));
        let written = term.ty.lends_mutably()
            || self.is_view(&term)
            || term.ty == Ty::Unknown && owner.is_some_and(|owner| self.is_input(owner));
        Argument { shared: term.ty.is_ref() && !written, written, place, ..plain(term.expr) }
    }
}

/// Whether it may be a collection's method that keeps an element. A slice must then come with a derivative of its own.
pub fn stores_last_argument(callee: &Callee, target: &Target) -> bool {
    let is_insertion =
        |name: String| crate::syntax::tokens::is_among(&name, "insert push push_back push_front");
    target.function.is_none() && matches!(callee, Callee::Method(name, _) if is_insertion(name.to_string()))
}

fn is_place(term: &Term) -> bool {
    matches!(term.expr, Expr::Read(_) | Expr::Borrow { .. }) && term.source().is_some()
}

/// `f::grad`, where the index does not have `f`.
fn is_entry_point(path: &[String]) -> bool {
    matches!(path, [.., owner, name] if ["grad", "value_and_grad", "jvp"].contains(&name.as_str())
        && !["self", "super", "crate"].contains(&owner.as_str()))
}

pub fn is_function_name(path: &syn::ExprPath) -> bool {
    path.path
        .segments
        .last()
        .is_some_and(|last| !is_local(&last.ident) && !is_capitalised(&last.ident.to_string()))
}
