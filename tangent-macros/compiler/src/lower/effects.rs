//! What an expression may write, judged by its syntax. The rest of lowering asks here.
//!
//! Code that stays as tokens must neither overwrite a varying value nor store one. Code that may well do either is
//! lowered. Where only rustc can tell, the variable is *guarded*: it appears as `(*&x)`, so that no write compiles.

use super::method_names::{is_getter, is_interior, is_mutator, is_query, is_std_query, lends_mutably};
use super::queries::{self, Survey, as_local, each_ident, is_local, macro_arguments};
use super::{Lower, Val, infer, macros};
use crate::ir::{Ty, Var};
use crate::syntax::bare;
use proc_macro2::Ident;
use syn::visit::{self, Visit};

#[derive(Default)]
pub struct Effects {
    /// It assigns to a varying variable, or lends one mutably.
    pub overwrites: bool,
    /// One of its calls may well overwrite a varying value, or store one.
    writes: bool,
    /// It calls a method that may or may not write to its varying receiver. Every varying variable is then guarded.
    pub guards_varying: bool,
    /// Further variables to guard.
    pub guarded: Vec<Ident>,
    /// Some of those could be given a value to keep.
    may_keep: bool,
}

/// Whether an expression has an assignment or a `&mut` anywhere.
pub fn assigns(expr: &syn::Expr) -> bool {
    Survey::of(expr).has_assignment
}

/// Whether a pattern has a `ref mut`.
pub fn binds_mutably(pattern: &syn::Pat) -> bool {
    Survey::of_pattern(pattern).has_assignment
}

/// Whether a chain of fields, indices and methods takes a `&mut` on its way, by the look of it.
fn borrows_mutably(expr: &syn::Expr) -> bool {
    match bare(expr) {
        syn::Expr::Reference(reference) => reference.mutability.is_some(),
        syn::Expr::MethodCall(call) => {
            call.method.to_string().contains("_mut")
                || lends_mutably(expr)
                || call.method == "entry"
                || borrows_mutably(&call.receiver)
        }
        syn::Expr::Field(syn::ExprField { base: inner, .. })
        | syn::Expr::Try(syn::ExprTry { expr: inner, .. }) => borrows_mutably(inner),
        _ => false,
    }
}

impl Lower<'_> {
    pub(super) fn effects(&self, expr: &syn::Expr) -> Effects {
        let mut search = Search { lower: self, found: Effects::default() };
        search.visit_expr(expr);
        search.found
    }

    /// Whether an expression can run as it is written, and has no derivative.
    pub(super) fn is_passive(&self, expr: &syn::Expr) -> bool {
        let survey = Survey::of(expr);
        let is_chosen =
            |name: &Ident| self.env.var(name).is_some_and(|var| self.selectors.contains_key(&var));
        !(self.needs_lowering(&survey)
            || self.survey_varies(&survey)
            || survey.has_assignment && survey.locals.iter().any(is_chosen))
    }

    /// A closure that is called where it is written does not get the types of its parameters from the call.
    fn needs_lowering(&self, survey: &Survey) -> bool {
        let is_inlined = |name: &Ident| matches!(self.env.get(name), Some(Val::Closure(_)));
        survey.escapes || survey.called.iter().any(is_inlined)
    }

    /// Whether an expression whose value has no derivative can run as it is written. If `trusting`, methods
    /// that may or may not write to a varying receiver are left for rustc to refuse.
    pub(super) fn only_reads(&self, expr: &syn::Expr, trusting: bool) -> bool {
        let survey = Survey::of(expr);
        let is_plain = |name: &Ident| match self.env.get(name) {
            Some(Val::Closure(closure)) => !closure.varies,
            Some(Val::Tuple(_) | Val::Parameter(..) | Val::Iter(_)) => false,
            Some(Val::Term(_) | Val::Nothing) | None => true,
        };
        if self.needs_lowering(&survey) || !survey.locals.iter().all(is_plain) {
            return false;
        }
        if !self.survey_varies(&survey) {
            return true;
        }
        let is_writer =
            |name: &Ident| matches!(self.env.get(name), Some(Val::Closure(closure)) if closure.writes);
        let effects = self.effects(expr);
        !survey.has_assignment
            && !survey.locals.iter().any(is_writer)
            && !effects.writes
            && (trusting || !effects.guards_varying)
    }

    /// Whether a closure may change a variable that it captures, or move out of it.
    pub(super) fn may_change_capture(&self, closure: &syn::Expr, var: Var) -> bool {
        self.vars.may_change(var)
            && (!self.vars[var].ty.is_copy() || assigns(closure) || self.effects(closure).writes)
    }

    /// Whether a closure, or the name of one, may keep the varying values that it is called on in what it captures.
    pub(super) fn may_keep_arguments(&self, closure: &syn::Expr) -> bool {
        let survey = Survey::of(closure);
        let is_keeper = |name: &Ident| match self.env.get(name) {
            Some(Val::Closure(named)) => named.is_literal() && self.may_keep_arguments(&named.syntax),
            _ => self
                .env
                .var(name)
                .is_some_and(|var| self.writers.contains(&var) && self.closures.contains(&var)),
        };
        let mut captured = survey.locals.iter().filter_map(|name| self.env.var(name));
        survey.locals.iter().any(is_keeper)
            || (survey.has_assignment || self.effects(closure).writes)
                && captured.any(|var| self.may_hold(var))
    }

    /// Whether a constant that a `let` keeps as tokens could later store a varying value somewhere: it is a closure that
    /// writes to what it captures, or is plainly a `&mut`.
    pub(super) fn may_store(&self, value: &syn::Expr) -> bool {
        let survey = Survey::of(value);
        let mentioned = || survey.locals.iter().filter_map(|name| self.env.var(name));
        match bare(value) {
            syn::Expr::Closure(_) => {
                self.may_keep_arguments(value)
                    || self.effects(value).may_keep
                    || mentioned().any(|var| self.writers.contains(&var) || self.cells.contains(&var))
            }
            _ if borrows_mutably(value) => mentioned().any(|var| self.may_hold(var)),
            other => self.lends(other),
        }
    }

    /// Whether a float could be stored in a variable, or through it.
    fn may_hold(&self, var: Var) -> bool {
        self.vars.may_change(var) && !self.vars[var].ty.is_discrete()
    }

    /// Whether a constant may hide a `&mut` to one of the function's own variables, which cannot be followed.
    pub(super) fn may_hide_loan(&self, var: Var) -> bool {
        let info = &self.vars[var];
        let is_plain = info.ty.holds_numbers() || info.ty.is_copy() || info.ty.is_discrete();
        !info.varying && !is_plain && self.keys.get(&var).is_some_and(|key| self.loans.contains(key))
    }

    /// Whether a guard on a variable could stop a write.
    pub(super) fn is_worth_guarding(&self, var: Var) -> bool {
        self.may_hide_loan(var)
            || self.vars.may_change(var) && !matches!(self.vars[var].ty, Ty::Int | Ty::Bool)
    }

    fn may_write_through(&self, name: &Ident) -> bool {
        self.env.var(name).is_some_and(|var| self.vars.may_change(var) && !self.vars[var].ty.is_scalar())
    }

    /// Whether a callee could store a float through an argument.
    pub(super) fn is_lent(&self, argument: &syn::Expr) -> bool {
        let is_borrow = matches!(bare(argument), syn::Expr::Reference(it) if it.mutability.is_some());
        self.lends(argument) || is_borrow && !self.type_of(argument).is_discrete()
    }

    /// The same, for an argument that is not written with `&mut`.
    fn lends(&self, argument: &syn::Expr) -> bool {
        self.lends_if(argument, &|var| {
            let info = &self.vars[var];
            info.mutable && info.ty == Ty::Unknown && info.varying || self.writers.contains(&var)
        })
    }

    /// `is_suspect` says which variables count beside those that are known to be `&mut`s.
    fn lends_if(&self, argument: &syn::Expr, is_suspect: &dyn Fn(Var) -> bool) -> bool {
        let lends = |part: &syn::Expr| self.lends_if(part, is_suspect);
        let tail = |block: &syn::Block| matches!(block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if lends(tail));
        match bare(argument) {
            syn::Expr::If(it) => {
                tail(&it.then_branch) || it.else_branch.iter().any(|(_, other)| lends(other))
            }
            syn::Expr::Match(it) => it.arms.iter().any(|arm| lends(&arm.body)),
            syn::Expr::Block(it) => tail(&it.block),
            syn::Expr::Cast(it) => !self.type_of(argument).is_scalar() && lends(&it.expr),
            syn::Expr::Tuple(syn::ExprTuple { elems, .. })
            | syn::Expr::Array(syn::ExprArray { elems, .. }) => elems.iter().any(lends),
            syn::Expr::Struct(it) => it.fields.iter().any(|field| lends(&field.expr)),
            syn::Expr::MethodCall(call) => {
                let (root, ty) =
                    (queries::root(argument).and_then(|root| self.env.var(root)), self.type_of(argument));
                let holds_floats = root.is_some_and(|var| !self.vars[var].ty.is_discrete());
                holds_floats
                    && !ty.is_scalar()
                    && (ty.lends_mutably() || borrows_mutably(argument) || is_getter(call))
            }
            other => match as_local(other).and_then(|name| self.env.var(name)) {
                Some(var) => self.vars[var].ty.lends_mutably() || is_suspect(var),
                None => !matches!(other, syn::Expr::Reference(_)) && self.type_of(other).lends_mutably(),
            },
        }
    }

    /// Whether a `let` gives its variable a cell that is not plainly for integers, or a reference to one.
    pub(super) fn is_float_cell(&self, annotation: Option<&syn::Type>, expr: &syn::Expr) -> bool {
        match (annotation, bare(expr)) {
            (Some(ty), _) => queries::shows_float_cell(ty),
            (None, syn::Expr::Call(call))
                if let (syn::Expr::Path(function), Some(content)) = (&*call.func, call.args.first()) =>
            {
                match function.path.segments.iter().any(|segment| queries::is_cell(&segment.ident)) {
                    true => !self.type_of(content).is_discrete(),
                    false => self.is_float_cell(None, content),
                }
            }
            (None, other) => self.is_cell(other),
        }
    }

    /// Whether an expression is one of [`Lower::cells`], or a borrow or a clone of one.
    fn is_cell(&self, expr: &syn::Expr) -> bool {
        match bare(expr) {
            _ if self.cells.is_empty() => false,
            syn::Expr::Reference(syn::ExprReference { expr: inner, .. })
            | syn::Expr::Index(syn::ExprIndex { expr: inner, .. }) => self.is_cell(inner),
            syn::Expr::MethodCall(call) => call.method == "clone" && self.is_cell(&call.receiver),
            other => as_local(other)
                .and_then(|name| self.env.var(name))
                .is_some_and(|var| self.cells.contains(&var)),
        }
    }
}

type Arguments = syn::punctuated::Punctuated<syn::Expr, syn::Token![,]>;

struct Search<'a, 'b> {
    lower: &'a Lower<'b>,
    found: Effects,
}

impl Search<'_, '_> {
    /// A variable that the expression itself declares may hold anything.
    fn may_vary(&self, expr: &syn::Expr) -> bool {
        Survey::of(expr)
            .locals
            .iter()
            .any(|name| self.lower.env.get(name).is_none() || self.lower.name_varies(name))
    }

    fn hides_loan(&self, name: &Ident) -> bool {
        self.lower.env.var(name).is_some_and(|var| self.lower.may_hide_loan(var))
    }

    /// Guards a variable in which a varying value could be stored.
    fn guard_keeper(&mut self, name: &Ident) {
        self.found.may_keep |= self.lower.env.var(name).is_some_and(|var| self.lower.is_worth_guarding(var));
        self.found.guarded.push(name.clone());
    }

    /// With `is_varying`, the callee gets a varying value beside them or among them.
    fn arguments(&mut self, arguments: &Arguments, is_varying: bool) {
        let lower = self.lower;
        for argument in arguments {
            self.found.writes |= lower.lends(argument) || is_varying && lower.is_cell(argument);
            let info = as_local(argument).and_then(|name| lower.env.var(name)).map(|var| &lower.vars[var]);
            self.found.overwrites |= info.is_some_and(|info| info.varying && info.ty.lends_mutably());
            let is_shared = matches!(bare(argument), syn::Expr::Reference(it) if it.mutability.is_none());
            if let Some(root) =
                queries::root(argument).filter(|it| is_varying && !is_shared && self.hides_loan(it))
            {
                self.guard_keeper(root);
            }
        }
    }

    /// The variables of a pattern are not known here, so one that gets a `&mut` could pass it on unseen.
    fn bound(&mut self, pattern: &syn::Pat, value: &syn::Expr) {
        if !Survey::of_pattern(pattern).locals.is_empty() {
            self.found.writes |= self.lower.lends_if(value, &|var| self.lower.may_hide_loan(var));
        }
    }

    fn own_call(&mut self, called: Option<crate::types::Called>, takes_varying: bool) {
        self.found.writes |= takes_varying && called.is_some_and(|it| it.is_certain && it.may_store());
    }

    fn receiver(&mut self, call: &syn::ExprMethodCall, takes_varying: bool) {
        let (lower, name, ty) = (self.lower, call.method.to_string(), self.lower.type_of(&call.receiver));
        let is_float = ty.float_kind().is_some();
        let called = lower.site().callee(&name);
        self.own_call(called, takes_varying || self.may_vary(&call.receiver));
        let is_known = match () {
            () if let Some(called) = called.filter(|it| it.is_certain) => {
                !called.mutates_receiver() || !called.may_keep()
            }
            () if is_float => is_std_query(&name) || infer::is_float_method(&name),
            () => ty.peeled().is_scalar() || is_std_query(&name) && !ty.is_opaque(),
        };
        if is_known {
            return;
        }
        let is_setter = ["set", "replace", "store"].contains(&&*name) || is_interior(&name);
        self.found.writes |= is_setter && !is_float && takes_varying;
        let Some(root) = queries::root(&call.receiver) else {
            self.found.writes |= lower.lends(&call.receiver);
            return;
        };
        if self.hides_loan(root) && takes_varying && !is_std_query(&name) && !infer::is_float_method(&name) {
            // An iterator may hand its `&mut`s to the closure.
            self.found.writes |= call.args.iter().any(|it| matches!(bare(it), syn::Expr::Closure(_)));
            self.guard_keeper(root);
        }
        let may_change = lower.env.var(root).is_some_and(|var| lower.vars.may_change(var));
        if !(lower.may_write_through(root) || is_float && may_change) {
            return;
        }
        let (varies, is_query) = (lower.name_varies(root), is_query(&name));
        let mutates = is_mutator(&name) && !is_float || called.is_some_and(|it| it.mutates_receiver());
        self.found.writes |= match varies {
            true => mutates || is_float && !is_query && takes_varying,
            false => (mutates || !is_query) && takes_varying,
        };
        match (varies, is_query) {
            (true, _) if ty.is_opaque() || !is_query => self.found.guards_varying = true,
            (true, _) => self.found.guarded.push(root.clone()),
            (false, true) if takes_varying && is_std_query(&name) => self.found.guarded.push(root.clone()),
            (false, true) if takes_varying => self.guard_keeper(root),
            (false, _) => {}
        }
    }
}

impl Visit<'_> for Search<'_, '_> {
    fn visit_expr(&mut self, expr: &syn::Expr) {
        let target = match expr {
            syn::Expr::Assign(assign) => Some(&*assign.left),
            syn::Expr::Binary(binary) if queries::is_assigning(&binary.op) => Some(&*binary.left),
            syn::Expr::Reference(reference) if reference.mutability.is_some() => Some(&*reference.expr),
            _ => None,
        };
        self.found.overwrites |=
            target.and_then(queries::root).is_some_and(|root| self.lower.name_varies(root));
        match expr {
            syn::Expr::ForLoop(looping) => self.bound(&looping.pat, &looping.expr),
            syn::Expr::Let(binding) => self.bound(&binding.pat, &binding.expr),
            syn::Expr::Match(branch) => branch.arms.iter().for_each(|arm| self.bound(&arm.pat, &branch.expr)),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.bound(&local.pat, &init.expr));
        visit::visit_local(self, local);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let takes_varying = call.args.iter().any(|argument| self.may_vary(argument));
        self.receiver(call, takes_varying);
        let is_varying = !call.args.is_empty() && (takes_varying || self.may_vary(&call.receiver));
        self.arguments(&call.args, is_varying && !infer::is_float_method(&call.method.to_string()));
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        let takes_varying = call.args.iter().any(|argument| self.may_vary(argument));
        self.arguments(&call.args, takes_varying);
        if let syn::Expr::Path(function) = &*call.func {
            self.own_call(self.lower.site().callee_at(&function.path), takes_varying);
        }
        // A closure may keep its arguments in what it captures.
        let callee = queries::root(&call.func).filter(|_| takes_varying);
        self.found.writes |=
            self.lower.lends(&call.func) || callee.is_some_and(|it| self.lower.may_write_through(it));
        visit::visit_expr_call(self, call);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = macro_arguments(call);
        for argument in arguments.iter().flatten() {
            match argument {
                syn::Expr::Assign(named) if as_local(&named.left).is_none() => self.visit_expr(&named.right),
                other => self.visit_expr(other),
            }
        }
        // Any other macro may write to whatever it is given.
        if arguments.is_none() || !macros::is_known(call) {
            let mut names = Vec::new();
            each_ident(call.tokens.clone(), &mut |name| names.extend(is_local(name).then(|| name.clone())));
            if names.iter().any(|name| self.lower.env.get(name).is_none() || self.lower.name_varies(name)) {
                names.iter().for_each(|name| self.guard_keeper(name));
            }
        }
    }
}
