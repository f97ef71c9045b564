//! The crate's own code that runs without being named: `Deref`, `Clone`, `From` and `TryFrom`.

use super::Inference;
use crate::index::{Converted, Definition, Fit, FunctionId, Head, ModuleId, Substitution, Type};
use crate::syntax::crate_name;
use crate::syntax::desugar::numbered;
use crate::syntax::effects::only_copies;
use crate::syntax::marks::{self, Mark};
use crate::types::Derivative;
use quote::quote;
use std::collections::BTreeSet;
use syn::Expr;
use syn::spanned::Spanned;

impl Inference<'_> {
    /// Whether a `clone` of one of the crate's types may give something other than a copy.
    pub(super) fn has_own_clone(&self, id: FunctionId) -> bool {
        let is_own = self.index.impl_of(id).is_some_and(|it| {
            matches!(it.this.head, Head::Named(_)) && self.index.std_name(&it.this).is_none()
        });
        let item = self.index[id].source.as_ref().and_then(|it| syn::parse_str::<syn::ItemFn>(&it.text).ok());
        is_own && item.is_some_and(|syn::ItemFn { block, .. }| !only_copies(quote!(#block)))
    }

    /// Whether copying a value runs such a `clone` on a part that has derivatives.
    pub(super) fn holds_own_clone(&self, ty: &Type, seen: &mut BTreeSet<crate::index::TypeId>) -> bool {
        match (&ty.head, self.index.std_name(ty)) {
            (Head::Reference { .. }, _) | (_, Some("Rc" | "Arc")) => false,
            _ if ty.arguments.iter().any(|it| self.holds_own_clone(it, seen)) => true,
            (Head::Named(id), None) if seen.insert(*id) && self.index.may_carry(&self.context, ty) => {
                let impls = self.index.impls_for("Clone", ty);
                let mut clones = impls
                    .iter()
                    .flat_map(|it| &self.index[it.0].functions)
                    .filter(|&&it| self.index[it].name == "clone");
                let mut fields = self.index[*id].fields().filter(|it| !it.is_marked_constant);
                clones.any(|&it| self.has_own_clone(it))
                    || fields.any(|it| self.holds_own_clone(&it.ty, seen))
            }
            _ => false,
        }
    }

    /// Makes lowering refuse a call of std's on a varying value. The mark names the function of std that is the reason.
    pub(super) fn forbid(&self, name: &mut syn::Ident, reason: &str) {
        if let Some(id) = self.index.namesakes(reason).find(|&it| self.index[it].module == ModuleId::STD) {
            *name = marks::marked(name, Mark::Callee(id.0), false);
        }
    }

    /// The type of an iterator's items, if that is bounded by a trait of the crate's which only floats have, and by `operator`.
    fn own_float(&self, items: &Type, operator: &str) -> Option<syn::Type> {
        let item =
            Some(self.resolved(items).argument(0)).filter(|it| matches!(it.head, Head::Parameter(_)))?;
        let bounds = self.index.bounds_of(&self.context, &item);
        let is_of_floats = |bound: &Type| matches!(bound.head, Head::Trait(id) if self.site.impls_of(id).next().is_some() && self.site.impls_of(id).all(|it| self.index[it].this.is_float()));
        let is_own = !self.index.is_float(&self.context, &item)
            && bounds.iter().any(is_of_floats)
            && bounds.iter().any(|it| it.foreign_name() == Some(operator));
        self.site.as_syntax(&item).filter(|_| is_own)
    }

    /// Corrects the result of a method of std, and looks for the crate's code behind it.
    pub(super) fn std_method(&mut self, whole: &mut Expr, receiver: &Type, result: Type) -> Type {
        let Expr::MethodCall(call) = whole else { return result };
        match &*call.method.to_string() {
            name @ ("sum" | "product")
                if let Some(float) = self.own_float(receiver, if name == "sum" { "Add" } else { "Mul" }) =>
            {
                let (items, method, span) = (&call.receiver, &call.method, call.method.span());
                let (tangent, [total, item]) =
                    (crate_name::ident(span), [0, 1].map(|at| numbered("total", usize::MAX / 64 + at, span)));
                let (operator, symbol) =
                    if name == "sum" { ("Add", quote::quote!(+)) } else { ("Mul", quote::quote!(*)) };
                self.found.open_operators.insert(operator);
                let start = quote::quote_spanned!(span=> ::#tangent::constant(::core::iter::empty::<#float>().#method::<#float>()));
                *whole = syn::parse_quote_spanned!(span=> #items.fold(#start, |#total: #float, #item: #float| #total #symbol #item));
                return self.resolved(receiver).argument(0);
            }
            "clone" | "cloned" | "to_owned" | "to_vec"
                if self.holds_own_clone(&self.resolved(&result), &mut BTreeSet::new()) =>
            {
                self.forbid(&mut call.method, "clone");
            }
            "borrow" | "get" | "read" | "replace" | "send" | "set"
                if self.index.has_float_cell(&self.context, receiver) =>
            {
                self.forbid(&mut call.method, "borrow");
            }
            "get" | "get_mut"
                if matches!(call.args.first().map(crate::syntax::bare), Some(Expr::Range(_))) =>
            {
                return Type::UNKNOWN;
            }
            "into" if let Some(target) = self.index.converts_to(&self.context, receiver, "Into") => {
                self.unify(&result, &target);
                if target.is_float() && self.index.is_float(&self.context, receiver) {
                    let (span, float, value) =
                        (call.method.span(), self.site.as_syntax(&target), &call.receiver);
                    let cast = quote::format_ident!("to_{}", quote!(#float).to_string(), span = span);
                    *whole = syn::parse_quote_spanned!(span=> #value.#cast().unwrap());
                }
            }
            "into" => self.conversions.push((receiver.clone(), result.clone())),
            "try_into" => return self.try_into(whole, receiver, result),
            _ => {}
        }
        result
    }

    /// The functions of the crate's impls of one of std's traits that may be for `this` and `argument`.
    pub(super) fn own_impls(
        &self,
        name: &str,
        this: &Type,
        argument: Option<&Type>,
    ) -> Vec<(FunctionId, Substitution)> {
        let fitting = self.index.impls_for(name, this).into_iter().filter_map(|(id, mut found, _)| {
            let block = &self.index[id];
            let wanted = block.of.as_ref()?.arguments.first().unwrap_or(&block.this);
            found.retain(|_, ty| ty.head != Head::Unknown);
            let fits = argument.is_none_or(|argument| wanted.fit(argument, &mut found) != Fit::No);
            block.generics.iter().for_each(|it| _ = found.entry(it.name.clone()).or_default());
            (fits && block.module != ModuleId::STD).then_some((*block.functions.first()?, found))
        });
        fitting.collect()
    }

    /// Notes the impls that an operator or a conversion may run.
    pub(super) fn note_unnamed(&mut self, name: &'static str, this: &Type, argument: Option<&Type>) {
        let is_open = |ty: &Type| {
            ty.peeled().is_unknown()
                || matches!(ty.peeled().head, Head::Parameter(_))
                    && !self.index.is_float(&self.context, ty.peeled())
        };
        let (is_this_open, is_argument_open) = (is_open(this), argument.is_some_and(is_open));
        let any = |ty: &Type, is_open: bool| if is_open { Type::UNKNOWN } else { ty.clone() };
        let impls = self.own_impls(
            name,
            &any(this, is_this_open),
            argument.map(|it| any(it, is_argument_open)).as_ref(),
        );
        if is_this_open && (is_argument_open || argument.is_none_or(Type::is_float))
            || is_argument_open && this.is_float()
        {
            self.found.open_operators.insert(name);
        } else {
            self.found.unnamed_calls.extend(impls.iter().map(|it| it.0));
            self.found.calls.extend(impls.iter().map(|it| it.0));
            impls.iter().for_each(|(id, by)| _ = self.note_instance(*id, by));
        }
    }

    /// `value.try_into()` becomes a call of the crate's `try_from`, if one is meant.
    fn try_into(&mut self, whole: &mut Expr, source: &Type, result: Type) -> Type {
        let Expr::MethodCall(call) = whole else { return result };
        let target = self.resolved(&result).argument(0);
        let is_own =
            matches!(source.peeled().head, Head::Named(_)) && self.index.std_name(source.peeled()).is_none();
        let impls = self.own_impls("TryFrom", &target, Some(source));
        let Some((id, by)) = impls.first().filter(|_| is_own || !target.is_unknown()) else { return result };
        let this = self.index.impl_of(*id).map(|it| it.this.substituted(by)).unwrap_or_default();
        let spelled = self
            .site
            .spelled(&this)
            .filter(|_| impls.len() == 1 && self.site.called(*id).may_have_derivative());
        let Some(owner) = spelled.and_then(|text| syn::parse_str::<syn::Type>(&text).ok()) else {
            self.mark(&mut call.method, *id, true);
            return result;
        };
        let (span, receiver) = (call.method.span(), &call.receiver);
        let mut name = syn::Ident::new("try_from", span);
        self.mark(&mut name, *id, true);
        *whole = syn::parse_quote_spanned!(span=> <#owner>::#name(#receiver));
        self.index[*id].result.substituted(by)
    }

    /// Makes the crate's own `Deref`s explicit, on the way from `ty` to the first type that passes `is_end`.
    pub(super) fn spell_out_deref(&mut self, expr: &mut Expr, ty: &Type, is_end: impl Fn(&Type) -> bool) {
        let steps = self.index.dereferences(&self.context, ty);
        let mut stars = 0;
        for step in &steps[..steps.iter().position(is_end).unwrap_or(0)] {
            stars += 1;
            let Some((id, _)) = self.own_impls("Deref", step, None).pop().filter(|_| !step.is_reference())
            else {
                continue;
            };
            let text: String =
                self.index[id].source.iter().flat_map(|it| it.text.split_whitespace()).collect();
            let fields = self.index.fields_of(step, 0).into_iter().map(|(field, _)| field);
            let mut fields = fields.filter(|it| self.index.is_visible(it.visibility, self.context.module));
            let span = expr.span();
            if let Some(Ok(field)) = fields
                .find(|it| text.ends_with(&format!("{{&self.{}}}", it.name)))
                .map(|it| syn::parse_str::<syn::Member>(&it.name))
            {
                *expr = syn::parse_quote_spanned!(span=> (#expr).#field);
            } else if self.own_impls("DerefMut", step, None).is_empty() {
                let (mut name, derefs) = (syn::Ident::new("deref", span), vec![quote!(*); stars - 1]);
                self.mark(&mut name, id, true);
                *expr = syn::parse_quote_spanned!(span=> (*::core::ops::Deref::#name(&#(#derefs)*(#expr))));
            } else {
                return;
            }
            stars = 0;
        }
    }

    /// Converts an argument for a callee whose derivatives may take it converted. The plain callee takes that too.
    pub(super) fn convert_argument(&self, argument: &mut Expr, callee: FunctionId, at: usize) {
        let (called, span) = (self.site.called(callee), argument.span());
        let converted = self.index.converted(callee, at).filter(|_| match called.derivative() {
            Derivative::Given => !called.holds(at) && !called.has_template,
            other => other == Derivative::Offered,
        });
        let is_concrete = |ty: &Type| !ty.any(&mut |it| matches!(it.head, Head::Parameter(_)));
        match converted {
            Some(Converted::Into(target))
                if let Some(target) = self
                    .site
                    .in_module(self.context.module)
                    .as_syntax(&target)
                    .filter(|_| is_concrete(&target)) =>
            {
                *argument = syn::parse_quote_spanned!(span=> <#target>::from(#argument));
            }
            Some(Converted::Slice(_)) => {
                let whole = if let Expr::Reference(it) = &*argument { &*it.expr } else { &*argument };
                *argument = syn::parse_quote_spanned!(span=> &(#whole)[..]);
            }
            _ => {}
        }
    }

    /// The same for `&wrapper`, where a reference to its target is wanted.
    pub(super) fn coerce_through_deref(&mut self, argument: &mut Expr, given: &Type, wanted: &Type) {
        let (given, wanted) = (self.resolved(given), self.resolved(wanted));
        let is_end = |step: &Type| step.head == wanted.argument(0).head;
        let steps = self.index.dereferences(&self.context, &given);
        let is_own = |step: &Type| matches!(step.head, Head::Named(_)) && self.index.std_name(step).is_none();
        if !given.is_reference()
            || !wanted.is_reference()
            || !steps.iter().position(is_end).is_some_and(|end| steps[..end].iter().any(is_own))
        {
            return;
        }
        let (span, mutability) = (argument.span(), wanted.is_mutable_reference().then(|| quote!(mut)));
        let (mut place, ty) = match &*argument {
            Expr::Reference(it) => ((*it.expr).clone(), given.argument(0)),
            other => (other.clone(), given.clone()),
        };
        let before = place.clone();
        self.spell_out_deref(&mut place, &ty, is_end);
        if place != before {
            *argument = syn::parse_quote_spanned!(span=> &#mutability #place);
        }
    }

    /// A pointer that becomes one to a trait object gets a cast, since the object has an adjoint of another type.
    pub(super) fn spell_out_unsizing(&self, argument: &mut Expr, given: &Type, wanted: &Type) {
        let (given, wanted) = (self.resolved(given), self.resolved(wanted));
        let is_pointer =
            matches!(self.index.std_name(&wanted), Some("Arc" | "Box" | "Rc")) && given.head == wanted.head;
        let is_own_object = matches!(wanted.argument(0).argument(0).head, Head::Trait(_))
            && wanted.argument(0).head == Head::Object;
        if is_pointer
            && is_own_object
            && given.argument(0).head != Head::Object
            && let Some(target) = self.site.in_module(self.context.module).as_syntax(&wanted)
        {
            *argument = syn::parse_quote_spanned!(argument.span()=> (#argument) as #target);
        }
    }

    /// Calls a method of the crate's that is named like an operator's by its path. The rules of the operators are in
    /// scope in generated code, where the operators' own traits need not be in the user's.
    pub(super) fn spell_out_namesake_of_operator(&self, whole: &mut Expr, receiver: &Type, taken: &Type) {
        let Expr::MethodCall(call) = &*whole else { return };
        let Some(called) = self.site.callee(&call.method).filter(|it| it.is_certain && !it.is_operator())
        else {
            return;
        };
        if !["add", "div", "mul", "neg", "rem", "sub"].contains(&called.name.trim_end_matches("_assign")) {
            return;
        }
        let site = self.site.in_module(self.context.module);
        let owner = match (called.marked_trait(), self.index.impl_of(called.id).map(|it| &it.this.head)) {
            (Some(id), _) => {
                site.path_to(&Definition::Trait(id), &self.index[id].name, self.index[id].module)
            }
            (_, Some(&Head::Named(id))) => {
                site.path_to(&Definition::Type(id), &self.index[id].name, self.index[id].module)
            }
            _ => None,
        };
        let steps = self.index.dereferences(&self.context, receiver);
        let stars =
            steps.iter().position(|step| step == taken || taken.is_reference() && *step == taken.argument(0));
        let (Some(Ok(owner)), Some(stars)) = (owner.map(|it| syn::parse_str::<syn::Path>(&it)), stars) else {
            return;
        };
        // A `Deref` of the crate's has been spelled out already.
        if steps[..stars].iter().any(|it| !it.is_reference() && self.index.std_name(it).is_none()) {
            return;
        }
        let borrow = (steps[stars] != *taken)
            .then(|| if taken.is_mutable_reference() { quote!(&mut) } else { quote!(&) });
        let (syn::ExprMethodCall { receiver, method, turbofish, args, .. }, stars) =
            (call, vec![quote!(*); stars]);
        *whole = syn::parse_quote_spanned!(method.span()=> #owner::#method #turbofish(#borrow #(#stars)* (#receiver), #args));
    }
}
