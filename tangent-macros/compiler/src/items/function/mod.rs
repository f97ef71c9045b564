//! One function on its way to derivatives: checked, compiled, and ready to be written out.

mod error_guards;
mod wanted;

use super::adjoints::Adjoints;
use super::auxiliary::{self, Extras};
use super::bounds::{self, Bound};
use super::constant_marks::strip_marks;
pub use super::enclosure::Enclosure;
use super::kinds::{holds_generic_constant, is_idle, is_small, obstacle};
use super::result_conversion::{self, Conversion};
use super::{inherited, names, normalize};
use crate::ir::Level;
use crate::pipeline::{self, Compiled};
use crate::readable::Listing;
use crate::signature::{Mode, Parameter, Place, Scope, Signature};
use crate::syntax::offline;
use crate::syntax::options::Options;
use crate::syntax::written_types::{
    is_mutable_view, last_segment, mentions, peeled, result_of, shows_lifetime,
};
use crate::types::Site;
use error_guards::ErrorGuards;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::panic::{AssertUnwindSafe, catch_unwind};
use syn::{Attribute, Block, Error, Generics, Ident, Type, parse_quote};
pub use wanted::{EXPLAIN, SOURCES, Wanted};

/// The parts that functions have in common, wherever they stand.
pub struct Source<'a> {
    pub attributes: &'a mut Vec<Attribute>,
    pub visibility: &'a syn::Visibility,
    pub sig: &'a mut syn::Signature,
    pub body: Option<&'a mut Block>,
}

pub enum Body {
    Compiled(Box<Compiled>),
    /// No derivative can pass through, so the sweep calls the plain function.
    Idle,
    /// An error has been reported.
    Failed,
    /// A required method of a trait.
    Declared,
}

pub struct Function<'a> {
    pub enclosure: &'a Enclosure,
    /// The user's, after [`super::normalize`].
    pub sig: syn::Signature,
    pub signature: Signature,
    pub body: Body,
    /// What the derivatives are named after.
    pub name: Ident,
    pub visibility: syn::Visibility,
    pub attributes: TokenStream,
    /// The path of the user's function.
    pub plain: TokenStream,
    /// What the derivatives need beyond the user's bounds.
    pub bounds: Vec<Bound>,
    /// With the option `stages`.
    pub stages: Option<Vec<pipeline::Stage>>,
    /// Of the function as it is written, if a caller could inline it.
    pub fingerprint: Option<u64>,
    pub is_boxed: bool,
    /// `sig` has another result than the user's function.
    pub is_converted: bool,
    pub is_small: bool,
    /// With the option `aux`.
    pub extras: Option<Extras>,
    /// The highest derivative that was asked for.
    pub order: usize,
    pub level: Level,
    /// It has order 2 or more, and plainly has side effects.
    pub has_effects: bool,
    /// A second run cannot leave them all out.
    pub repeats_effects: bool,
    pub guards: ErrorGuards,
    /// See [`Options::is_minimal`].
    pub is_minimal: bool,
    /// See [`Options::is_offered`].
    pub is_offered: bool,
    pub wanted: Wanted,
    /// The names of the texts that it gets, such as `SOURCE`.
    pub texts: Vec<&'static str>,
    /// It is on its way to one of those.
    is_for_reading: bool,
    /// Starts the names of a companion's items, where a function has a second set.
    pub prefix: String,
    constants: Vec<Ident>,
}

impl<'a> Function<'a> {
    /// Takes the `#[constant]` marks off `source`. `None` if the function gets no derivatives.
    pub fn new(
        mut source: Source,
        enclosure: &'a Enclosure,
        options: &Options,
        errors: &mut Vec<Error>,
    ) -> Option<Self> {
        let (mut sig, mut block) = (source.sig.clone(), source.body.as_deref().cloned());
        let written = block.clone().filter(|_| options.tune).map(|block| (sig.clone(), block));
        let is_helper = matches!(enclosure.scope.place, Place::Free | Place::Inherent | Place::Operator);
        let fingerprint = block
            .as_ref()
            .filter(|_| is_helper && !options.is_offered)
            .map(|it| crate::syntax::tokens::fingerprint(quote!(#sig #it)));
        let Scope { generics, this, site, .. } = &enclosure.scope;
        let site = if enclosure.is_closure {
            site.clone()
        } else {
            site.of_function(&sig, block.as_ref(), generics, this.as_ref())
        };
        let scope = &Scope { site: site.clone(), ..enclosure.scope.clone() };
        strip_marks(source.sig);
        source.body.iter_mut().for_each(|body| crate::lower::strip_checkpoints(body, errors));
        let conversion = normalize::run(&mut sig, block.as_mut(), enclosure, &site);
        if options.lending.source_count() > 0 {
            super::elision::name_written_result_lifetime(&mut sig);
            normalize::add_sources(&mut sig, &site, &options.lending);
        }
        crate::lower::checkpoint_function(source.attributes, block.as_mut());
        let called = site.function.map(|it| site.called(it));
        if options.skip || called.is_some_and(|it| it.is_unreached()) {
            return None;
        }
        if conversion == Conversion::Impossible {
            errors.extend(
                options.is_direct.then(|| Error::new_spanned(&sig.output, result_conversion::REFUSAL)),
            );
            return None;
        }
        let mut signature = Signature {
            order: options.order,
            is_fast_math: options.fast_math,
            lending: options.lending.clone(),
            ..Signature::new(&sig, scope, &options.selection)
        };
        // The trait knows such a type only as its parameter, so the pullback cannot be handed the argument.
        let arguments = enclosure.of_trait.as_ref().map(|it| last_segment(it).1).unwrap_or_default();
        signature.parameters.iter_mut().for_each(|it| it.reread &= !arguments.contains(&&it.written));
        if let Some(error) = obstacle(&sig, &signature, enclosure.scope.place) {
            errors.extend(options.is_direct.then_some(error));
            return None;
        }

        let mut extras =
            options.aux.then(|| Extras::of(&sig).map_err(|error| errors.push(error)).ok()).flatten();
        if let (Some(extras), Some(block)) = (&mut extras, &mut block) {
            let adjoints = Adjoints {
                types: &signature.types,
                this: enclosure.scope.this.as_ref(),
                constants: &[],
                aliases: None,
            };
            extras.is_held = !adjoints.leaves(&extras.extras).is_empty();
            if extras.is_held {
                auxiliary::hold(block);
            }
        }
        let effort = super::inlinable::effort(written.as_ref(), &signature, &enclosure.scope, options);
        let misfits = options.selection.check(&signature);
        let wanted = match &options.entries[..] {
            _ if let Some(roles) = &enclosure.wanted => Wanted::Only(roles.clone()),
            [] if !options.is_offered => Wanted::ByCrate(site.clone()),
            entries => Wanted::Only(entries.iter().cloned().collect()),
        };
        let texts = wanted.texts(scope, options);
        let listing = |block| {
            let lines_before =
                called.and_then(|it| it.source.as_ref().map(|it| it.start.line.saturating_sub(1)));
            let is_here = !texts.is_empty() && (!options.is_offered || offline::is_on());
            is_here.then(|| Listing::of(block, lines_before.filter(|_| offline::is_on()).unwrap_or(0)))
        };
        let mut body = match &block {
            None => Body::Declared,
            Some(_) if options.is_faulty || !misfits.is_empty() => Body::Failed,
            Some(_) if called.is_some_and(|it| it.is_put_off()) => Body::Failed,
            Some(block) if conversion == Conversion::Unchanged && is_idle(&signature, block) => Body::Idle,
            Some(block) => guarded(&sig.ident, || {
                pipeline::function(&sig, block, &signature, &effort, source.body.as_deref().and_then(listing))
            })
            .flatten()
            .map_err(|error| errors.push(error))
            .map_or(Body::Failed, |compiled| Body::Compiled(Box::new(compiled))),
        };
        if let (Body::Compiled(compiled), true) = (&mut body, options.check_finite) {
            compiled.check_finite(&options.operation_places);
        }
        errors.extend(misfits);
        // It has been refused, and the entry points could not write to it.
        signature.parameters.iter_mut().for_each(|it| it.is_out &= it.ty.is_mut_ref());

        let is_boxed = match (enclosure.scope.place, &body, &block) {
            (Place::Trait | Place::TraitImpl, ..) => true,
            (place, Body::Compiled(compiled), _) => {
                // Where the index lacks the function or its callees, any call may lead back to it.
                let is_unseen = called.is_none() && !enclosure.is_closure || site.index().is_detached;
                called.is_some_and(|it| it.is_boxed() || place != Place::Operator && it.collects_references())
                    || options.boxed
                    || place != Place::Operator
                        && super::bounds::has_storage([&enclosure.scope.generics, &sig.generics], &site)
                    || place != Place::Operator
                        && (is_unseen && compiled.calls_out || holds_generic_constant(&sig, &signature))
            }
            (place, ..) => {
                options.boxed || place != Place::Operator && holds_generic_constant(&sig, &signature)
            }
        };
        let has_effects = options.order > 1
            && called.map_or_else(
                || crate::syntax::effects::are_visible(block.to_token_stream()),
                |it| it.has_effects(),
            );
        let lists = [&enclosure.scope.generics, &sig.generics];
        let mut function = Function {
            enclosure,
            name: options.name.clone().unwrap_or_else(|| sig.ident.clone()),
            visibility: source.visibility.clone(),
            attributes: inherited(source.attributes),
            plain: plain_path(source.sig, &sig, enclosure),
            bounds: Vec::new(),
            extras,
            order: options.order,
            level: Level::default(),
            has_effects,
            repeats_effects: has_effects && called.is_none_or(|it| it.repeats_effects()),
            wanted,
            texts,
            is_for_reading: false,
            prefix: String::new(),
            is_offered: options.is_offered,
            guards: ErrorGuards::default(),
            is_minimal: options.is_minimal,
            stages: options.stages.then(|| match (&body, &block) {
                (Body::Compiled(_), Some(block)) => {
                    pipeline::stages(&sig, block, &signature, &effort).unwrap_or_default()
                }
                _ => Vec::new(),
            }),
            fingerprint,
            is_boxed,
            is_converted: conversion == Conversion::Changed,
            is_small: !is_boxed && block.as_ref().is_some_and(is_small),
            constants: lists.iter().flat_map(|list| list.const_params()).map(|it| it.ident.clone()).collect(),
            sig,
            signature,
            body,
        };
        let is_entered = enclosure.is_closure || called.is_some_and(|it| it.has_named_entry_point());
        errors.extend(function.sealed_part().filter(|_| is_entered).map(|ty| {
            let problem = "an entry point cannot take or give this, since it holds a closure whose body only differentiated code can tell\n\
                           help: take its numbers as parameters, and make it inside the function";
            Error::new_spanned(ty, problem)
        }));
        let Function { sig, signature, .. } = &function;
        function.bounds = bounds::needed(
            sig,
            signature,
            &enclosure.scope,
            function.adjoints(),
            !function.ignores_parameters(),
            function.order,
        );
        if let Some(body) = source.body {
            // A copy may stand above the macros that it calls.
            if options.is_offered {
                function.site().expand_macros(source.sig, body);
            }
            function.guards = ErrorGuards::of(&function, source.sig, body);
            if let (Body::Compiled(compiled), true) = (&mut function.body, function.guards.has_any()) {
                compiled.rename_self();
            }
            if let Body::Compiled(compiled) = &function.body {
                super::warnings::add(compiled, &function.signature, &options.selection, body);
            }
        }
        // Callers may use only the derivatives, which do not call it.
        source.attributes.push(parse_quote!(#[allow(dead_code)]));
        Some(function)
    }

    /// Its tangent function, given what differs.
    pub fn at_next_level(&self, sig: syn::Signature, signature: Signature, body: Body) -> Self {
        Function {
            sig,
            signature,
            body,
            level: self.level.next(),
            name: self.name.clone(),
            visibility: self.visibility.clone(),
            attributes: self.attributes.clone(),
            plain: self.plain.clone(),
            bounds: self.bounds.clone(),
            stages: None,
            wanted: self.wanted.clone(),
            texts: Vec::new(),
            fingerprint: None,
            guards: self.guards.clone(),
            extras: self.extras.clone(),
            constants: self.constants.clone(),
            prefix: self.prefix.clone(),
            ..*self
        }
    }

    /// Itself with another body, for its texts.
    pub fn for_reading(&self, compiled: Compiled) -> Self {
        let twin =
            self.at_next_level(self.sig.clone(), self.signature.clone(), Body::Compiled(Box::new(compiled)));
        Function { level: self.level, is_for_reading: true, ..twin }
    }

    /// The parameter whose tangent this one lends, or else itself.
    pub fn origin<'p>(&'p self, parameter: &'p Parameter) -> &'p Parameter {
        parameter.origin.map_or(parameter, |at| &self.signature.parameters[at])
    }

    /// The call of the user's function. `names` are those of all parameters.
    pub fn plain_call(&self, names: &[Ident]) -> TokenStream {
        let (plain, written) = (&self.plain, &names[..self.level.written(names.len())]);
        quote!(#plain(#(#written),*))
    }

    /// The name of a free function's companion.
    pub fn companion(&self) -> Ident {
        let called = self.site().function.filter(|_| self.is_offered).map(|it| self.site().called(it));
        called
            .and_then(|it| it.other_companion())
            .map_or(self.name.clone(), |it| Ident::new(&it, self.sig.ident.span()))
    }

    /// What stands for the body of a function that could not be differentiated.
    pub fn failure(&self) -> TokenStream {
        let (site, rt) = (self.site(), names::rt());
        let reached = site.function.and_then(|it| site.plan.functions.get(&it)).filter(|it| !it.is_required);
        let Some(reason) = reached.and_then(|it| it.errors.first()) else {
            let missing = super::hosted::missing(&self.sig.ident);
            return quote!(::core::panic!(#missing));
        };
        // The table of a trait object has every derivative, whether or not anything calls it.
        if site.has_any_objects() {
            return quote!(::core::panic!("tangent: {}", #reason));
        }
        quote!({
            enum __Refusal {}
            impl #rt::Refusal for __Refusal {
                const REASON: &'static str = #reason;
            }
            #rt::refuse::<__Refusal, _>()
        })
    }

    pub fn site(&self) -> &Site {
        &self.signature.types.site
    }

    pub fn place(&self) -> Place {
        self.enclosure.scope.place
    }

    /// The signature is fixed by a trait, whose other impls may do what this one does not.
    pub fn follows_trait(&self) -> bool {
        !matches!(self.place(), Place::Free | Place::Inherent)
    }

    pub fn has_entry_points(&self) -> bool {
        // A mutable view has no gradient of its own.
        if self.signature.parameters.iter().any(|it| is_mutable_view(peeled(&it.written))) {
            return false;
        }
        !(self.is_callee_only()
            || self.is_offered
            || self.is_minimal && matches!(self.visibility, syn::Visibility::Inherited)
            || matches!(self.body, Body::Idle))
    }

    pub fn is_callee_only(&self) -> bool {
        let is_indirect = |parameter: &Parameter| {
            let is_object = matches!(peeled(&parameter.written), Type::TraitObject(_));
            parameter.callable.is_some() || (is_object && parameter.mode != Mode::Constant)
        };
        self.signature.parameters.iter().any(is_indirect)
            || self.sealed_part().is_some()
            || self.is_converted
            || shows_lifetime(&self.result())
    }

    /// A type in its signature that varies and holds sealed closures. Only differentiated code can make or use those.
    fn sealed_part(&self) -> Option<Type> {
        let site = Some(self.site()).filter(|it| it.has_sealed_closures())?;
        let context = site.context_with([&self.enclosure.scope.generics, &self.sig.generics]);
        let varying =
            self.signature.parameters.iter().filter(|it| it.mode != Mode::Constant && it.callable.is_none());
        varying.map(|it| it.written.clone()).chain([self.result()]).find(|written| {
            let ty = site.index().type_of(&context, written);
            site.holds_sealed(&ty) || site.index().closure_in(&context, &ty).is_some()
        })
    }

    pub fn ignores_parameters(&self) -> bool {
        matches!(self.body, Body::Idle) && !self.follows_trait()
    }

    pub fn adjoints(&self) -> Adjoints<'_> {
        Adjoints {
            types: &self.signature.types,
            this: self.enclosure.scope.this.as_ref(),
            constants: &self.constants,
            aliases: self.enclosure.aliases.as_ref().filter(|_| !self.is_for_reading),
        }
    }

    pub fn result(&self) -> Type {
        result_of(&self.sig.output)
    }

    pub fn seed_type(&self) -> TokenStream {
        match &self.extras {
            Some(Extras { scalar, is_held: true, .. }) if self.signature.result.is_result() => {
                self.adjoints().of(&parse_quote!(Result<(#scalar, ())>))
            }
            Some(Extras { scalar, is_held: true, .. }) => self.adjoints().of(&parse_quote!((#scalar, ()))),
            _ => self.adjoints().of(&self.result()),
        }
    }

    pub fn generics(&self) -> Generics {
        let mut generics = bounds::without_callables(&self.sig, &self.signature);
        bounds::add(&mut generics, self.bounds.iter().map(|bound| bound.predicate.clone()));
        generics
    }

    /// The name of one of the derivatives.
    pub fn item(&self, role: &str) -> Ident {
        match self.place() {
            place if place == Place::Free || self.enclosure.is_closure => {
                Ident::new(&format!("{}{role}", self.prefix), self.name.span())
            }
            _ => names::sibling(&self.name, role),
        }
    }

    /// The name of one of its constants.
    pub fn constant(&self, role: &str) -> Ident {
        match self.place() {
            Place::Free => self.item(role),
            _ => names::sibling_constant(&self.name, role),
        }
    }

    /// The user's names for the parameters, and made-up ones for patterns.
    pub fn parameter_names(&self) -> Vec<Ident> {
        let name = |(at, parameter): (usize, &Parameter)| {
            parameter.name.clone().unwrap_or_else(|| names::parameter(&format!("argument{at}")))
        };
        self.signature.parameters.iter().enumerate().map(name).collect()
    }

    /// The receiver's declaration with its comma, and a statement that gives it the first of `names`.
    pub fn receiver(&self, names: &[Ident]) -> (TokenStream, TokenStream) {
        let Some(mut receiver) = self.sig.receiver().cloned() else { return Default::default() };
        receiver.attrs.clear();
        if receiver.reference.is_none() {
            receiver.mutability = None;
        }
        let this = receiver.self_token;
        let rename = names.first().filter(|name| *name != "self").map(|name| quote!(let #name = #this;));
        (quote!(#receiver,), rename.unwrap_or_default())
    }

    /// The declarations of the parameters after the receiver.
    pub fn declarations(&self, names: &[Ident]) -> Vec<TokenStream> {
        let declare = |(parameter, name): (&Parameter, &Ident)| match &parameter.callable {
            Some(call) => {
                let (inputs, output) = (&call.inputs, &call.output);
                let lifetime = Some(names::closure_lifetime()).filter(|it| mentions(output, &it.ident));
                let binder = lifetime.map(|lifetime| quote!(for<#lifetime>));
                quote!(#name: &mut dyn #binder ::core::ops::FnMut(#(#inputs),*) -> #output)
            }
            None => {
                let ty = &parameter.written;
                quote!(#name: #ty)
            }
        };
        let parameters = self.signature.parameters.iter().zip(names);
        parameters.filter(|(parameter, _)| !parameter.is_receiver).map(declare).collect()
    }

    /// What `make` gives for the compiled body. `None` if there is no such body, or after reporting a panic.
    pub fn compiled<T>(&self, errors: &mut Vec<Error>, make: impl FnOnce(&Compiled) -> T) -> Option<T> {
        let Body::Compiled(compiled) = &self.body else { return None };
        guarded(&self.sig.ident, || make(compiled)).map_err(|error| errors.push(error)).ok()
    }
}

/// Turns a panic of the compiler's into an error, so that the user's item still comes out.
pub fn guarded<T>(function: &Ident, run: impl FnOnce() -> T) -> syn::Result<T> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let reason = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let problem = format!("`#[grad]` failed on `{function}`; this is a bug in tangent: {reason}");
        Error::new(function.span(), problem)
    })
}

fn plain_path(written: &syn::Signature, normalized: &syn::Signature, enclosure: &Enclosure) -> TokenStream {
    let is_kept = |name: &Ident| bounds::arguments(&normalized.generics).any(|it| it == name);
    let arguments =
        bounds::arguments(&written.generics).map(|it| if is_kept(it) { quote!(#it) } else { quote!(_) });
    let name = &written.ident;
    let prefix = match (&enclosure.of_trait, enclosure.scope.place) {
        (Some(path), _) => quote!(<Self as #path>::),
        (None, Place::Free) => quote!(),
        (None, _) => quote!(Self::),
    };
    quote!(#prefix #name::<#(#arguments),*>)
}
