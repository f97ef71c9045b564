//! Infers the types in a desugared body, and marks what its names mean. See [`crate::syntax::marks`].
//!
//! It goes forward and unifies, as rustc does. It reports nothing: the body is checked by rustc, so types that disagree
//! are a coercion, and what cannot be told is unknown.

mod calls;
mod collections;
mod conversions;
mod entry_points;
mod equations;
mod expressions;
mod macros;
mod methods;
mod operators;
mod paths;
mod patterns;
mod privacy;
mod purity;
mod receivers;
mod risks;
mod unify;

use super::findings::{Closure, Findings};
use super::site::Site;
use crate::index::{Context, Crate, Head, Type};
use crate::syntax::written_types::{any_ident, result_of};
use quote::ToTokens;
use unify::Variable;

struct Inference<'a> {
    site: &'a Site,
    /// Where the body is to be inlined, if that is in another module.
    caller: Option<&'a Site>,
    /// The variables that are declared `mut`.
    mutable: Vec<syn::Ident>,
    index: &'a Crate,
    context: Context,
    variables: Vec<Variable>,
    /// The result of the function, and of each closure around here.
    results: Vec<Type>,
    /// The names of items in blocks that the index does not have.
    hidden: Vec<String>,
    closures: Vec<entry_points::Written>,
    /// The closures that variables hold, in their order.
    held: Vec<equations::Held>,
    /// They go into the findings once their types are settled.
    receivers: Vec<(String, Type)>,
    risks: risks::Risks,
    purity: purity::Purity,
    /// The same for [`Findings::lengths`].
    arrays: Vec<(String, Type)>,
    /// And for [`Findings::results`].
    results_by_text: Vec<(String, Type)>,
    /// What each `into` takes and gives. Later code may tell the second.
    conversions: Vec<(Type, Type)>,
    found: Findings,
}

impl Site {
    /// Rewrites a function into the smaller Rust that inference and lowering take.
    pub fn desugar(&self, sig: &mut syn::Signature, body: &mut syn::Block) {
        self.expand_macros(sig, body);
        self.see_through_caches(sig, body);
        crate::syntax::desugar::run(sig, body);
        self.spell_out_peekables(body);
        self.spell_out_entries(body);
        syn::visit_mut::VisitMut::visit_block_mut(&mut super::method_paths::MethodPaths(self), body);
    }

    pub fn annotate(&self, sig: &syn::Signature, body: &mut syn::Block) -> Findings {
        self.annotate_for(None, sig, body)
    }

    /// The same for a helper whose body is to stand in `caller`.
    pub fn annotate_for(
        &self,
        caller: Option<&Site>,
        sig: &syn::Signature,
        body: &mut syn::Block,
    ) -> Findings {
        let (index, mut context) = (self.index(), Context::clone(&self.context));
        context.generics.extend(index.generics_of(&context, &sig.generics));
        let result = index.type_of(&context, &result_of(&sig.output));
        let takes_floats = sig.inputs.iter().all(|input| {
            matches!(input, syn::FnArg::Typed(it) if index.type_of(&context, &it.ty).peeled().is_float())
        });
        let has_effects = crate::syntax::effects::are_visible(body.to_token_stream());
        let found = Findings {
            usual_outcome: crate::syntax::exact_tests::usual_outcome_of_block(body, takes_floats),
            has_effects,
            repeats_effects: has_effects && crate::syntax::muting::leaves_effects(sig, body),
            uses_threads: crate::syntax::effects::uses_threads(body),
            has_loop: crate::syntax::effects::has_loop(body),
            has_open_loop: crate::syntax::effects::has_open_loop(body),
            decodes: [
                &["from_bits", "from_le_bytes", "from_be_bytes", "from_ne_bytes"][..],
                &["parse", "from_str"],
            ]
            .map(|names| any_ident(body, &|it| names.iter().any(|name| it == name))),
            ..Findings::default()
        };
        let (variables, results, hidden) = (Vec::new(), vec![result.clone()], Vec::new());
        let mut this = Inference {
            site: self,
            caller,
            mutable: Vec::new(),
            index,
            context,
            variables,
            results,
            hidden,
            closures: Vec::new(),
            held: Vec::new(),
            receivers: Vec::new(),
            risks: risks::Risks::of(body),
            purity: Default::default(),
            arrays: Vec::new(),
            results_by_text: Vec::new(),
            conversions: Vec::new(),
            found,
        };
        for input in &sig.inputs {
            match input {
                syn::FnArg::Receiver(it) => {
                    this.declare("self".to_owned(), index.type_of(&this.context, &it.ty))
                }
                syn::FnArg::Typed(it) => {
                    this.pattern(&mut (*it.pat).clone(), &index.type_of(&this.context, &it.ty), None)
                }
            }
        }
        let value = this.block(body, &result);
        this.coerce(&value, &result);
        let findings = this.finish();
        collections::annotate(self, &findings, body);
        findings
    }
}

impl Inference<'_> {
    fn declare(&mut self, name: String, ty: Type) {
        let ty = self.bounded(ty);
        self.found.locals.insert(name, ty);
    }

    fn finish(mut self) -> Findings {
        for (source, target) in std::mem::take(&mut self.conversions) {
            self.note_unnamed("From", &self.resolved(&target), Some(&self.resolved(&source)));
        }
        let mut found = std::mem::take(&mut self.found);
        found.is_safe = !self.has_risk();
        found.is_pure = self.is_pure() && !found.calls_unknown;
        let maps = found
            .locals
            .iter()
            .filter(|(_, ty)| matches!(self.as_receiver(ty), Some(super::Receiver::TextMap(_))));
        let receivers = self.receivers.iter().map(|(text, ty)| (text, ty)).chain(maps);
        found.receivers =
            receivers.filter_map(|(text, ty)| Some((text.clone(), self.as_receiver(ty)?))).collect();
        for (function, array) in &self.arrays {
            let array = self.resolved(array);
            let array = Some(array.peeled()).filter(|it| it.head == Head::Array);
            let len = array.and_then(|it| it.argument(1).number());
            super::add_length(&mut found.lengths, function.clone(), len);
        }
        for (text, ty) in &self.results_by_text {
            let is_struct =
                |it: &Type| matches!(it.head, Head::Named(_)) && self.index.std_name(it).is_none();
            let ty = Some(self.resolved(ty)).filter(|it| it.any(&mut { is_struct })).unwrap_or_default();
            // One text may stand for values of several types.
            let known = found.results.entry(text.clone()).or_insert_with(|| ty.clone());
            (*known != ty).then(|| *known = Type::UNKNOWN);
        }
        let captures = found
            .closures
            .iter_mut()
            .flat_map(|it| it.captures.iter_mut().map(|(_, ty)| ty).chain([&mut it.result]));
        found
            .locals
            .values_mut()
            .chain(&mut found.values)
            .chain(captures)
            .for_each(|ty| *ty = self.resolved(ty));
        found
    }

    fn may_hold_floats(&self, ty: &Type) -> bool {
        self.index.may_hold_floats(&self.context, &self.resolved(ty))
    }

    fn note_value(&mut self, ty: &Type) {
        self.found.values.push(ty.clone());
    }
}
