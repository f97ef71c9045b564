//! Calls of the crate's own functions, whose signatures the index has.

use super::queries::{Survey, as_local};
use super::{Lower, Refusal, Term, Val};
use crate::index::{ModuleId, Owner};
use crate::ir::{Callee, Role, Target, Ty, Var};
use crate::syntax::bare;
use crate::syntax::marks::{self, Mark};
use crate::syntax::written_types::mentions;
use crate::types::{Called, Derivative, Site, Takes};
use quote::quote;
use std::collections::BTreeSet;

/// What a function asks of others, from which `differentiable!` learns what to generate.
#[derive(Default)]
pub struct Demands {
    pub calls: Vec<Demand>,
    /// The names of std's traits whose impls it may run on varying values.
    pub traits: BTreeSet<String>,
    /// The names of the methods that it calls on varying values of a type that the index cannot tell.
    pub methods: BTreeSet<String>,
    /// The functions whose partial gradients it calls, with the constant parameters for which it has varying values.
    pub in_full: Vec<(crate::index::FunctionId, BTreeSet<usize>)>,
    /// The text of each function inside it that gets derivatives, with their order.
    pub nested: Vec<(String, usize)>,
    /// Its constant parameters that would have to vary.
    pub parameters: BTreeSet<Var>,
    pub closures: crate::types::Closures,
}

pub struct Demand {
    pub function: crate::index::FunctionId,
    pub is_certain: bool,
    /// For each argument, the variable that makes it vary, if it does.
    pub varying: Vec<Option<String>>,
}

impl<'a> Lower<'a> {
    pub(super) fn site(&self) -> &'a Site {
        &self.signature.types.site
    }

    pub(super) fn called(&self, callee: &Callee) -> Option<Called<'a>> {
        match callee {
            Callee::Function(function) | Callee::Associated(function) => {
                self.site().callee_at(&function.path)
            }
            Callee::Method(name, _) => self.site().callee(name),
            _ => None,
        }
    }

    /// The type of a call's value, as far as the passes can use it.
    pub(super) fn result_of(&self, called: Called) -> Ty {
        match self.site().coarse(&called.result) {
            ty if ty.holds_numbers() && called.is_certain => ty,
            _ if called.returns_owner()
                && !called.has_receiver
                && self.site().index().std_name(&called.result).is_none()
                && matches!(called.result.head, crate::index::Head::Named(_)) =>
            {
                Ty::Named(None)
            }
            _ => Ty::Unknown,
        }
    }

    /// The call as it is written, if no derivative can pass through it and its arguments write nothing.
    pub(super) fn own_query(&mut self, whole: &syn::Expr, called: Called) -> Option<Term> {
        let is_query = called.is_query()
            || called.is_query_with_pure_closures() && self.has_pure_closures(whole, called);
        (is_query && self.only_reads(whole, true)).then(|| {
            let term = self.opaque(whole);
            if called.result == crate::index::Type::UNIT { term } else { self.confirmed(term) }
        })
    }

    pub(super) fn note_held_closures(&mut self, sig: &syn::Signature, parameters: &[Var]) {
        let Some(this) = self.site().function.map(|it| self.site().called(it)) else { return };
        let is_held = |&at: &usize| this.takes_closure_at(at) && self.signature.parameters[at].is_held;
        self.held_closures = (0..parameters.len()).filter(is_held).map(|at| parameters[at]).collect();
        // Such a closure may keep what a callee calls it on.
        if mentions(sig, "FnMut") || mentions(sig, "FnOnce") {
            let is_held =
                |var: &Var| self.as_parameter(*var).is_some_and(|it| self.held_closures.contains(&it));
            let held: Vec<Var> = self.keys.keys().copied().filter(is_held).collect();
            self.writers.extend(held);
        }
    }

    /// The parameter that a variable is, or is the mutable copy of.
    pub(super) fn as_parameter(&self, var: Var) -> Option<Var> {
        let key = self.keys.get(&var)?;
        self.keys
            .iter()
            .find(|&(&it, other)| other == key && self.vars[it].role == Role::Parameter)
            .map(|it| *it.0)
    }

    /// Whether each closure that a call passes is written there, calls no other, and keeps nothing.
    fn has_pure_closures(&self, whole: &syn::Expr, called: Called) -> bool {
        let arguments: Vec<&syn::Expr> = match bare(whole) {
            syn::Expr::Call(call) => call.args.iter().collect(),
            syn::Expr::MethodCall(call) => [&*call.receiver].into_iter().chain(&call.args).collect(),
            _ => return false,
        };
        arguments.into_iter().enumerate().filter(|&(at, _)| called.takes_closure_at(at)).all(
            |(_, argument)| {
                let names_function =
                    matches!(bare(argument), syn::Expr::Path(_)) && as_local(argument).is_none();
                let calls_none = || {
                    Survey::of(argument)
                        .locals
                        .iter()
                        .all(|name| !matches!(self.env.get(name), Some(Val::Closure(_))))
                };
                names_function
                    || matches!(bare(argument), syn::Expr::Closure(_))
                        && calls_none()
                        && !self.may_store(argument)
            },
        )
    }

    /// rustc confirms that the index is right about a value that has no derivative.
    fn confirmed(&self, term: Term) -> Term {
        match term.ty.clone() {
            ty if ty.is_discrete() && ty != Ty::Bool => self.wrapped(quote!(rt::discrete(__0)), term, ty),
            _ => term,
        }
    }

    pub(super) fn call_own(
        &mut self,
        whole: &syn::Expr,
        function: &syn::ExprPath,
        called: Called,
        arguments: &[&syn::Expr],
        expected: &Ty,
    ) -> Val {
        if let Some(term) = self.own_query(whole, called) {
            return term.into();
        }
        if let Some(name) =
            function.path.get_ident().map(marks::unmarked).filter(|name| self.env.get(name).is_some())
        {
            self.facts.nested.insert(name.to_string());
        }
        let values =
            self.arguments(&function.path.segments[function.path.segments.len() - 1].ident, 0, arguments);
        if let Some(name) = super::arithmetic::operator_named(&called.name).filter(|_| called.is_operator()) {
            return self.overloaded(name, values, expected).into();
        }
        if let Some(helper) = self.helper(called).filter(|it| self.fits(it, arguments, &values)) {
            return self.inline_helper(helper, values);
        }
        let callee = if let Owner::Module | Owner::Function(_) = called.owner {
            Callee::Function
        } else {
            Callee::Associated
        };
        self.call_of_type(callee(function.clone()), values, self.type_of(whole), expected).into()
    }

    /// For each operand, what makes it vary, if it does and its parameter can hold a float.
    fn varying_operands(&self, called: Called, operands: &[Val]) -> Vec<Option<String>> {
        let origin = |(at, operand): (usize, &Val)| match operand {
            _ if self.is_constant(operand) || called.is_certain && !called.may_take_floats(at) => None,
            Val::Term(term) => Some(self.origin(term)),
            _ => Some(String::new()),
        };
        operands.iter().enumerate().map(origin).collect()
    }

    /// The name of a variable of the user's from which a value varies, or no name.
    fn origin(&self, term: &Term) -> String {
        let mut wanted: Vec<Var> = term.flows.iter().filter_map(|flow| flow.source.root_var()).collect();
        let is_named = |var: &Var| {
            self.vars[*var].varying && matches!(self.vars[*var].role, Role::Named | Role::Parameter)
        };
        for stmt in self.block.iter().rev().take(32) {
            if !wanted.iter().any(is_named) && stmt.declares().iter().any(|var| wanted.contains(var)) {
                wanted.extend(stmt.mentions());
            }
        }
        wanted.into_iter().find(is_named).map(|var| self.vars[var].name.clone()).unwrap_or_default()
    }

    /// Whether a call with varying operands needs a derivative. If it has none, or takes one as a constant, that is refused.
    pub(super) fn needs_derivative(&mut self, called: Called, operands: &[Val]) -> bool {
        let varying = self.varying_operands(called, operands);
        let is_static = operands.iter().any(|it| it.is_static() && !self.is_constant(it));
        if called.makes_sealed() {
            if called.derivative() == Derivative::Missing {
                self.refuse(self.span, Refusal::plain_maker(called));
            }
        } else if called.is_certain
            && !is_static
            && (varying.iter().all(Option::is_none) || called.is_query())
        {
            return false;
        }
        // A value whose type lacks the derive may only have been assumed to vary, which rustc can tell.
        let sure =
            varying.iter().enumerate().filter(|&(at, _)| called.is_certain && called.takes_floats_at(at));
        let mut sure = sure.filter_map(|(at, origin)| Some((at, origin.clone()?)));
        match called.derivative() {
            Derivative::Missing if called.module == ModuleId::STD => {
                self.refuse(self.span, Refusal::of_std(&called.name))
            }
            Derivative::Missing if called.gives_floats() || called.may_keep() => {
                sure.next()
                    .into_iter()
                    .for_each(|(_, origin)| self.refuse(self.span, Refusal::no_derivative(called, &origin)));
            }
            Derivative::Given if !called.has_template => {
                let held = sure.find(|&(at, _)| {
                    called.takes(at) == Takes::Constant
                        && called.parameters[at].ty.any(&mut |it| it.is_float())
                });
                held.into_iter().for_each(|(at, origin)| {
                    self.refuse(self.span, Refusal::held_constant(called, at, &origin))
                });
            }
            _ => {}
        }
        let order =
            called.marking.as_ref().filter(|_| called.is_certain && !called.has_template).map(|it| it.order);
        if order.is_some_and(|own| own < self.signature.order) {
            self.refuse(self.span, Refusal::lower_order(called, self.signature.order));
        }
        self.demands.calls.push(Demand { function: called.id, is_certain: called.is_certain, varying });
        true
    }

    /// Notes a call that names none of the crate's functions, and may still run one.
    pub(super) fn demand_unnamed(&mut self, callee: &Callee) {
        match callee {
            Callee::Operator(name) => _ = self.demands.traits.insert(crate::ir::operator_trait(name)),
            Callee::Method(name, _) => _ = self.demands.methods.insert(name.to_string()),
            _ => {}
        }
    }

    /// Refuses a call of another crate's function or method, if it surely has no derivative.
    pub(super) fn require_rule(&mut self, name: &syn::Ident, is_method: bool, operands: &[Val]) {
        if self.site().lacks_derivative(&name.to_string()) {
            let origin = operands.iter().find_map(|it| match it {
                Val::Term(term) if self.varies(term) => Some(self.origin(term)),
                _ => None,
            });
            self.refuse(
                name.span(),
                Refusal::no_rule(name, operands.len(), is_method, &origin.unwrap_or_default()),
            );
        }
    }

    /// What later stages need to know of the callee. Names the callee after its derivatives, where those have another name.
    pub(super) fn target_of(&self, called: Called, callee: &mut Callee) -> Target {
        let renamed = |name: &mut syn::Ident| {
            if let Some(other) = called.other_name().filter(|_| called.is_certain) {
                *name =
                    marks::marked(&syn::Ident::new(&other, name.span()), Mark::Callee(called.id.0), false);
            }
        };
        let companion = match callee {
            Callee::Method(name, _) => (renamed(name), None).1,
            Callee::Associated(function) => {
                (function.path.segments.last_mut().map(|last| renamed(&mut last.ident)), None).1
            }
            Callee::Function(function) => self.companion(called, &function.path),
            _ => None,
        };
        Target {
            function: Some((called.id.0, called.is_certain)),
            companion,
            prefix: String::new(),
            mutates_receiver: called.mutates_receiver(),
            has_plain_owner: called.has_plain_owner(),
            may_doubt: called.may_doubt(),
            takes_seed: called.takes_seed(),
        }
    }

    fn companion(&self, called: Called, function: &syn::Path) -> Option<syn::Path> {
        let mut path = called.has_companion().then(|| function.clone())?;
        let last = path.segments.last_mut()?;
        last.arguments = syn::PathArguments::None;
        let Some(other) = called.other_companion() else { return Some(path) };
        last.ident = syn::Ident::new(&other, last.ident.span());
        // Without a way to its module, a glob may have brought it along with the function.
        let direct = self.site().index().path_to(called.module, self.site().module());
        Some(direct.and_then(|module| syn::parse_str(&format!("{module}::{other}")).ok()).unwrap_or(path))
    }
}
