//! Lowers a helper's body in place of a call to it, so that the optimiser sees the loops of both.

use super::control::Frame;
use super::queries::{borrows_no_temporary, names_a_place};
use super::{Lower, Term, Val, type_hints};
use crate::index::FunctionId;
use crate::ir::{Callee, Expr, Kind, Place, Step, Stmt, Ty};
use crate::signature::{Callable, Mode};
use crate::types::Called;
use quote::ToTokens;
use std::collections::BTreeMap;
use std::sync::Arc;
use syn::ext::IdentExt;

/// Where a function may have grown to, in lowered expressions, and still take in a helper.
const MAX_WORK: usize = 1500;

/// A desugared function whose locals have names of their own. A method's `self` is one of them.
#[derive(Clone)]
pub struct Helper {
    /// `name`, or `Type::name`.
    pub key: String,
    pub item: syn::ItemFn,
    /// The types of the operands, if it is an operator.
    pub operands: Vec<Ty>,
    pub parameters: Vec<(Ty, Mode)>,
    pub result: Ty,
    /// It is the `index` of the type's only `Index` impl, and `index_mut` names the same place.
    pub is_index: bool,
    /// It has a checkpointed loop, and takes a closure.
    pub is_stepper: bool,
    /// It is the type's only `sum`, or its only `product`.
    pub is_total: bool,
    /// It is the type's only `from` for values that lowering cannot tell from its argument.
    pub is_conversion: bool,
    /// It is a method of a trait, and so may be for any type.
    pub is_of_trait: bool,
    /// It is hardly longer than a call to it, which would keep its caller from being repeatable.
    pub is_tiny: bool,
    /// It gives an integer, and is inlined even where nothing varies.
    pub computes_an_index: bool,
    /// It uses a field or a function that the caller cannot see. See `privacy.rs`.
    pub is_private: bool,
    /// The functions that it calls and the caller cannot, so that they must be inlined too.
    pub uncallable: std::collections::BTreeSet<FunctionId>,
    /// Its pullback is on the heap, perhaps so that it does not hold itself.
    pub is_boxed: bool,
    /// For each parameter that is a closure, what its bound says.
    pub callables: Vec<Option<Callable>>,
    /// A constant expression that holds if the helper is the function that its name means. One that is itself
    /// generated from the file needs none.
    pub confirmation: Option<proc_macro2::TokenStream>,
}

/// What the macro has read beside a function.
#[derive(Clone, Default)]
pub struct Context {
    /// Each with the key of its instance.
    pub helpers: BTreeMap<(FunctionId, u64), Helper>,
    pub records: Arc<BTreeMap<String, Ty>>,
    /// For each constant parameter, the fields whose types are known.
    pub fields: Vec<Vec<(String, Ty)>>,
    /// See [`crate::types::Findings::overloaded_targets`].
    pub overloaded_targets: std::collections::BTreeSet<String>,
    /// See [`crate::types::Findings::overloaded_numbers`].
    pub overloaded_numbers: std::collections::BTreeSet<String>,
    /// See [`crate::types::Findings::receivers`].
    pub receivers: BTreeMap<String, crate::types::Receiver>,
    pub lengths: crate::types::Lengths,
    /// The types of locals, by their unique names. See [`Context::learn_locals`].
    pub locals: BTreeMap<String, Ty>,
    /// The integer fields of the locals that are structs without a record, by the same names.
    pub sizes: BTreeMap<String, Vec<(String, Ty)>>,
    /// The same for [`crate::types::Findings::results`].
    pub results: BTreeMap<String, Ty>,
    /// See [`crate::types::Findings::floats`]. Only a tuned function has any.
    pub floats: crate::types::Floats,
}

impl Context {
    /// Adds what inference has found in the function, or in a helper.
    pub fn learn(&mut self, findings: &crate::types::Findings) {
        self.overloaded_targets.extend(findings.overloaded_targets.iter().cloned());
        self.overloaded_numbers.extend(findings.overloaded_numbers.iter().cloned());
        self.receivers.extend(findings.receivers.clone());
        for (function, &len) in &findings.lengths {
            crate::types::add_length(&mut self.lengths, function.clone(), len);
        }
    }

    /// Adds the variables that are slices. One of unknown type would be split by rules, whose results have derivatives of their own.
    pub fn learn_slices(&mut self, findings: &crate::types::Findings, types: crate::types::Coarsening) {
        self.locals.extend(
            findings.locals.iter().filter_map(|(name, ty)| Some((name.clone(), types.of_slice(ty)?))),
        );
    }

    /// Adds the types that only a tuned function takes from inference.
    pub fn learn_locals(&mut self, findings: &crate::types::Findings, types: crate::types::Coarsening) {
        self.learn_slices(findings, types);
        self.locals.extend(
            findings.locals.iter().filter_map(|(name, ty)| Some((name.clone(), types.of_floats(ty)?))),
        );
        self.sizes
            .extend(findings.locals.iter().filter_map(|(name, ty)| Some((name.clone(), types.sizes(ty)?))));
        for (text, ty) in &findings.results {
            let ty = Some(types.of(ty)).filter(Ty::is_known).unwrap_or(Ty::Unknown);
            let known = self.results.entry(text.clone()).or_insert_with(|| ty.clone());
            (*known != ty).then(|| *known = Ty::Unknown);
        }
        for (text, &is_float) in &findings.floats {
            crate::types::add_float(&mut self.floats, text.clone(), is_float);
        }
    }

    /// Whether lowering with it could give another function than lowering without.
    pub fn tells_more(&self, signature: &crate::signature::Signature, body: &syn::Block) -> bool {
        let mut types = signature
            .parameters
            .iter()
            .map(|it| &it.written)
            .chain([&signature.result_type])
            .chain(signature.types.this());
        let is_record = |name: &syn::Ident| self.records.contains_key(&name.to_string());
        let any_ident = crate::syntax::written_types::any_ident;
        !self.helpers.is_empty()
            || self.fields.iter().any(|fields| !fields.is_empty())
            || types.any(|ty| any_ident(ty, &is_record))
            || crate::syntax::written_types::any_ident(body, &is_record)
    }
}

impl<'a> Lower<'a> {
    pub(super) fn helper(&self, called: Called) -> Option<&'a Helper> {
        self.context
            .helpers
            .get(&(called.id, called.instance))
            .filter(|it| called.is_certain && it.operands.is_empty() && !it.is_index)
    }

    /// The helper that an expression calls, if that computes an index and can be inlined here.
    pub(super) fn index_arithmetic(&self, expr: &syn::Expr) -> Option<&'a Helper> {
        let (called, arguments) = match crate::syntax::bare(expr) {
            _ if self.context.helpers.is_empty() => return None,
            syn::Expr::Call(call) if let syn::Expr::Path(function) = &*call.func => {
                (self.site().callee_at(&function.path).filter(|it| !it.has_receiver)?, &call.args)
            }
            syn::Expr::MethodCall(call) => {
                let called = self.site().callee(&call.method)?;
                let (this, given) =
                    (&self.helper(called)?.parameters.first()?.0, self.type_of(&call.receiver));
                // Any other receiver would need a coercion, or be moved.
                let is_fit = super::method_names::is_place(&call.receiver)
                    && match this.record() {
                        Some(it) => this.record() == given.record() && (this.is_ref() || it.is_copy),
                        None => !self.mentions_varying(&call.receiver),
                    };
                is_fit.then_some((called, &call.args))?
            }
            _ => return None,
        };
        let is_plain = arguments.iter().all(|it| self.only_reads(it, false));
        self.helper(called).filter(|it| it.computes_an_index && is_plain && self.has_room_for(it))
    }

    pub(super) fn inlined_index_arithmetic(&mut self, helper: &Helper, expr: &syn::Expr) -> Val {
        let (receiver, arguments) = match crate::syntax::bare(expr) {
            syn::Expr::MethodCall(call) => (Some(self.base_of(&call.receiver)), &call.args),
            syn::Expr::Call(call) => (None, &call.args),
            _ => return Val::Nothing,
        };
        let values = self.operands(arguments.len(), |this, at| this.discrete(&arguments[at], Ty::Int).into());
        let receiver = receiver.map(|place| self.receiver_for(helper, place));
        self.inline_helper(helper, receiver.into_iter().chain(values).collect())
    }

    /// An operator on operands that are not floats: its impl's body, or a call.
    pub(super) fn overloaded(&mut self, name: &'static str, operands: Vec<Val>, expected: &Ty) -> Term {
        let types = operands.iter().map(Val::ty).collect::<Vec<_>>();
        match self.operator_helper(name, &types, &operands) {
            Some(helper) => {
                let value = self.inline_helper(helper, operands);
                self.term(value)
            }
            None => self.differentiated(Callee::Operator(name), operands, expected),
        }
    }

    /// The impl for these types, if its body can take the operator's place.
    pub(super) fn operator_helper(&self, name: &str, types: &[Ty], operands: &[Val]) -> Option<&'a Helper> {
        let mut helpers =
            self.context.helpers.values().filter(|it| it.item.sig.ident == name && it.operands == types);
        // Two impls for the same types differ in their floats.
        let helper = helpers.next().filter(|_| helpers.next().is_none());
        // Of an argument it only matters whether it names a place, which a variable does.
        let argument = |operand: &Val| -> syn::Expr {
            let is_variable = matches!(operand, Val::Term(term) if term.expr.as_var().is_some());
            if is_variable { syn::parse_quote!(variable) } else { syn::parse_quote!(()) }
        };
        let arguments: Vec<syn::Expr> = operands.iter().map(argument).collect();
        helper.filter(|helper| self.fits(helper, &arguments.iter().collect::<Vec<_>>(), operands))
    }

    /// The body of the impl of `Sum` or `Product` for `ty`, in place of the call.
    pub(super) fn inlined_total(&mut self, items: &Val, method: &str, ty: &Ty) -> Option<Term> {
        let is_it = |it: &&Helper| {
            it.is_total && it.item.sig.ident == method && ty.record().is_some() && it.result == *ty
        };
        let fits = |it: &&Helper| self.fits(it, &[&syn::parse_quote!(())], std::slice::from_ref(items));
        let helper = self.context.helpers.values().find(is_it).filter(fits)?;
        let total = self.inline_helper(helper, vec![items.clone()]);
        Some(self.term(total))
    }

    /// The body of an impl of `From`, in place of `.into()` to this type.
    pub(super) fn inlined_conversion(&mut self, value: &Term, ty: &Ty) -> Option<Term> {
        let values = vec![value.clone().into()];
        let is_it = |it: &&Helper| {
            it.is_conversion
                && ty.is_named()
                && ty.record().is_some()
                && it.result == *ty
                && it.parameters[0].0 == value.ty
        };
        let fits = |it: &&Helper| self.fits(it, &[&syn::parse_quote!(())], &values);
        let helper = self.context.helpers.values().find(is_it).filter(fits)?;
        let converted = self.inline_helper(helper, values);
        Some(self.term(converted))
    }

    /// Whether a helper can take the value at a place as its receiver. A constant one may be coerced.
    pub(super) fn can_receive(&self, helper: &Helper, place: &Place) -> bool {
        let (ty, this) = (self.vars.type_of(place), helper.parameters.first().map(|it| &it.0));
        let is_constant =
            !self.vars.is_varying(place) && this.is_some_and(|it| it.peeled().is_named() && !it.is_mut_ref());
        is_constant && !helper.is_of_trait
            || ty.record().is_some()
            || helper.is_of_trait && ty.peeled().is_known()
    }

    /// The receiver as a method takes it.
    pub(super) fn receiver_for(&self, helper: &Helper, mut place: Place) -> Val {
        while self.vars.type_of(&place).is_ref() {
            place = place.then(Step::Deref);
        }
        let is_known = self.vars.type_of(&place).is_known();
        match helper.parameters.first().map(|it| &it.0).zip(helper.item.sig.inputs.first()) {
            Some((Ty::Ref { mutable, .. }, _)) => self.borrow(*mutable, place).into(),
            // It may lie behind references that only rustc sees.
            Some((ty, syn::FnArg::Typed(this))) if !is_known => {
                let (written, borrow) = (&this.ty, Expr::borrow(false, place));
                Term::constant(
                    Expr::pure(
                        quote::quote!(*::core::convert::identity::<&#written>(__0)),
                        vec![borrow],
                        self.span,
                    ),
                    ty.clone(),
                )
                .into()
            }
            _ => self.read(place).into(),
        }
    }

    /// Whether a call can give way to the helper's body.
    pub(super) fn fits(&self, helper: &Helper, arguments: &[&syn::Expr], values: &[Val]) -> bool {
        let lasts = |argument: &syn::Expr, term: &Term| {
            names_a_place(argument)
                || borrows_no_temporary(argument) && term.ty.is_ref()
                || matches!(term.expr, Expr::Borrow { .. })
        };
        let fits = |((argument, value), (ty, mode)): ((&&syn::Expr, &Val), &(Ty, Mode))| match value {
            Val::Term(term) if self.is_view(term) => false,
            // rustc refuses a varying value for a constant parameter.
            Val::Term(term) if *mode == Mode::Constant && self.varies(term) => false,
            // A struct that is coerced would need an adjoint of its own for each call.
            Val::Term(term) if ty.peeled().is_named() && (self.varies(term) || ty.is_mut_ref()) => {
                ty.record().is_some()
                    && ty.record() == term.ty.record()
                    && (!ty.is_ref() || lasts(argument, term))
            }
            // A `let` would drop the temporary that any other argument may borrow.
            Val::Term(_) if matches!(mode, Mode::Closure { .. } | Mode::Iterator { .. }) => false,
            Val::Term(term) => {
                let is_constant_call =
                    !self.varies(term) && !ty.is_mut_ref() && borrows_no_temporary(argument);
                !ty.is_ref()
                    || lasts(argument, term)
                    || is_constant_call
                    || matches!(argument, syn::Expr::Lit(_))
            }
            // What another closure captures might be dropped at another time.
            Val::Closure(closure) => {
                helper.is_stepper || matches!(mode, Mode::Closure { .. }) && !closure.writes
            }
            Val::Tuple(parts) => {
                ty.holds_numbers()
                    && parts.iter().all(|it| it.ty().is_scalar())
                    && (*mode != Mode::Constant || self.is_constant(value))
            }
            Val::Iter(_) => matches!(mode, Mode::Iterator { .. }),
            Val::Parameter(..) => !helper.is_stepper && matches!(mode, Mode::Closure { .. }),
            _ => false,
        };
        values.iter().any(|value| !self.is_constant(value))
            && self.has_room_for(helper)
            && helper.parameters.len() == values.len()
            && arguments.iter().zip(values).zip(&helper.parameters).all(fits)
    }

    /// The same for a method that returns a `&mut`. It has no sweep to fall back on once its arguments are lowered.
    pub(super) fn fits_as_getter(&self, helper: &Helper, receiver: &Place) -> bool {
        let (Some(((this, _), others)), ty) = (helper.parameters.split_first(), self.vars.type_of(receiver))
        else {
            return false;
        };
        ty.record().is_some()
            && ty.record() == this.record()
            && self.vars.is_varying(receiver)
            && others.iter().all(|(ty, _)| *ty == Ty::Int)
            && self.has_room_for(helper)
    }

    fn has_room_for(&self, helper: &Helper) -> bool {
        (self.work < if helper.is_tiny { 2 * MAX_WORK } else { MAX_WORK } || helper.is_stepper)
            && !self.facts.called.contains(&helper.key)
            && !self.inlining.contains(&helper.key)
    }

    pub(super) fn inline_helper(&mut self, helper: &Helper, values: Vec<Val>) -> Val {
        let at_call = crate::syntax::tokens::respanned(helper.item.to_token_stream(), self.span);
        let syn::ItemFn { sig, mut block, .. } = syn::parse2(at_call).unwrap_or_else(|_| helper.item.clone());
        let (name, annotation) = (helper.key.clone(), crate::syntax::written_types::result_of(&sig.output));
        let (label, ty) =
            (self.vars.label(&sig.ident.unraw().to_string()), self.signature.types.of(&annotation));
        let result = self.temporary("t", ty.clone());
        self.vars[result].annotation = Some(annotation.clone());
        type_hints::spell_tail(&mut block, &annotation);

        let values =
            values.into_iter().zip(&helper.callables).map(|(it, bound)| typed(it, bound.as_ref())).collect();
        self.inlining.push(name.clone());
        self.frames.push(Frame::function(label, result));
        let (mut body, value) = self.nested(|this| {
            this.scoped(|this| {
                this.bind_parameters(&sig, values);
                let value = this.statements(&block, Some(&ty).filter(|&ty| *ty != Ty::Discrete));
                this.typed_result(value, &annotation)
            })
        });
        self.frames.pop();
        self.inlining.pop();
        // Of functions that call each other one has a boxed pullback, which inlining could bypass.
        if helper.is_boxed && !helper.is_stepper && body.iter().any(|stmt| self.calls_a_function(stmt))
            || helper.is_private && !self.fit_to_accessors(&mut body, &value)
        {
            self.facts.called.insert(name);
        }
        self.enclose(label, Some(result), body, value)
    }

    fn bind_parameters(&mut self, sig: &syn::Signature, values: Vec<Val>) {
        let mut pairs: Vec<_> = sig.inputs.iter().zip(values).collect();
        // In `f(out, out.len())` and `a.set(a.get())` the mutable borrow comes into force last.
        pairs.sort_by_key(|(_, value)| {
            value.lends_mutably() && matches!(value, Val::Term(it) if it.expr.place().is_some())
        });
        for (input, value) in pairs {
            if let syn::FnArg::Typed(typed) = input {
                self.bind(&syn::Pat::Type(typed.clone()), value);
            }
        }
    }

    /// The value in a variable of the written type, as returning it would leave it.
    fn typed_result(&mut self, value: Val, annotation: &syn::Type) -> Val {
        if value.is_nothing() {
            return value;
        }
        let (term, typed) = (self.term(value), self.temporary("t", self.signature.types.of(annotation)));
        self.vars[typed].annotation = Some(annotation.clone());
        let typed = self.initialise(typed, term);
        self.read(typed.into()).into()
    }

    fn calls_a_function(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        stmt.visit(&mut |inner| {
            let Kind::Call(call) = &inner.kind else { return };
            let receiver = || call.arguments.first()?.place.as_ref().map(|place| self.vars.type_of(place));
            found |= match call.callee {
                Callee::Operator(_) | Callee::Runtime(_) => false,
                Callee::Method(..) => receiver().is_none_or(|ty| ty.is_opaque()),
                _ => true,
            };
        });
        found
    }
}

/// A closure with the types that rustc would take from the bound of the parameter that it is passed to.
fn typed(value: Val, bound: Option<&Callable>) -> Val {
    let (Val::Closure(closure), Some(Callable { inputs, output, .. })) = (&value, bound) else {
        return value;
    };
    let mut closure = super::value::ClosureDef::clone(closure);
    let syn::Expr::Closure(syntax) = &mut closure.syntax else { return value };
    for (pattern, ty) in
        syntax.inputs.iter_mut().zip(inputs).filter(|(it, _)| !matches!(it, syn::Pat::Type(_)))
    {
        let (pat, ty) = (Box::new(pattern.clone()), Box::new(ty.clone()));
        *pattern = syn::PatType { attrs: Vec::new(), pat, colon_token: Default::default(), ty }.into();
    }
    if syntax.output == syn::ReturnType::Default
        && !matches!(output, syn::Type::Tuple(it) if it.elems.is_empty())
    {
        let body = &syntax.body;
        (syntax.output, *syntax.body) = (syn::parse_quote!(-> #output), syn::parse_quote!({ #body }));
    }
    Val::Closure(closure.into())
}
