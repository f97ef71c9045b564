//! Gathers what a tuned function may take from the items that it calls.

mod generics;
mod indexing;
mod portable;
mod respelling;
pub mod traits;

use crate::index::{FunctionId, Head, ModuleId, Owner, Type};
use crate::ir::Ty;
use crate::lower::{Context, Helper};
use crate::pipeline::Effort;
use crate::signature::{Mode, Parameter, Scope, Signature, Types};
use crate::syntax::options::Options;
use crate::syntax::tokens::{fingerprint, respanned};
use crate::syntax::written_types::{any_ident, last_segment, mentions};
use crate::syntax::{desugar, marks};
use crate::types::{Called, Derivative, Findings, Instance, Site, record_key};
use proc_macro2::Span;
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use respelling::Respelling;
use std::collections::BTreeSet;
use std::sync::Arc;
use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{Block, Ident};

/// A longer helper has enough work of its own to pay for a call.
const MAX_NAMES: usize = 200;
const TINY: usize = 24;
const MAX_HELPERS: usize = 32;
/// No function has this many locals, so each helper's can be numbered from a multiple of it.
const LOCALS: usize = 1 << 24;
/// What a method's body calls its receiver, once it stands in another function.
const THIS: &str = "this";
/// The macros that mean the same wherever they are written.
const MACROS: [&str; 9] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "matches",
    "panic",
    "unreachable",
    "vec",
];

/// `written` is the function before any change, if it is to be tuned.
pub fn effort(
    written: Option<&(syn::Signature, Block)>,
    signature: &Signature,
    scope: &Scope,
    options: &Options,
) -> Effort {
    match written {
        _ if !options.optimize || options.check_finite => Effort::None,
        Some((sig, body)) => Effort::Tuned(Box::new(context(sig, body, signature, scope, options.order))),
        None => Effort::Usual,
    }
}

fn context(
    sig: &syn::Signature,
    body: &Block,
    signature: &Signature,
    scope: &Scope,
    order: usize,
) -> Context {
    let site = &signature.types.site;
    // An item inside the function could hide one that a helper means.
    let Some(items) = constants_and_imports(body)
        .filter(|names| !names.iter().any(|it| site.records().contains_key(&it.to_string())))
    else {
        return Context::default();
    };
    let fields = signature.parameters.iter().map(|parameter| match parameter.mode {
        Mode::Constant => site.number_fields(&parameter.written),
        _ => Vec::new(),
    });
    let mut context =
        Context { fields: fields.collect(), records: Arc::new(site.records()), ..Context::default() };
    let generics = [&scope.generics, &sig.generics];
    let hiding = generics.into_iter().flat_map(super::bounds::arguments).cloned().chain(items).collect();
    let caller = Caller { types: &signature.types, generics, hiding, span: sig.ident.span() };
    let mut pending: BTreeSet<Callee> =
        site.function.into_iter().flat_map(|it| callees(site, site.called(it).findings())).collect();
    let is_other =
        |it: &Called| Some(it.id) != site.function && (!it.is_made_by_macro || has_faithful_text(*it));
    let mut tried = BTreeSet::new();
    while let Some((id, instance)) = pending.pop_first().filter(|_| tried.len() < MAX_HELPERS) {
        let (called, key) = (site.called(id), (id, instance.key()));
        let is_fit = is_other(&called)
            && (has_plain_derivative(called, order) || computes_an_index(called))
            && tried.insert(key);
        if let Some((helper, findings)) =
            is_fit.then(|| prepared(called, &instance, &caller, &context)).flatten()
        {
            pending.extend(callees(site, &findings));
            context.learn(&findings);
            context.learn_locals(&findings, signature.types.coarsening());
            context.helpers.insert(key, helper);
        }
    }
    // So could an item inside a helper, in the closures and the helpers that it calls.
    let hides = |(id, helper): (&(FunctionId, u64), &Helper)| {
        let others = || context.helpers.iter().filter(|it| it.0 != id).map(|it| &it.1.item);
        let is_meant = |name: &Ident| mentions(body, name) || others().any(|it| mentions(it, name));
        constants_and_imports(&helper.item.block)?.iter().any(is_meant).then_some(*id)
    };
    let hiding: Vec<_> = context.helpers.iter().filter_map(hides).collect();
    context.helpers.retain(|id, _| !hiding.contains(id));
    context
}

type Callee = (FunctionId, Instance);

fn callees(site: &Site, findings: &Findings) -> Vec<Callee> {
    let without_generics = |&id: &FunctionId| Some((id, site.instance(id, |_| Type::UNKNOWN)?));
    findings.calls.iter().filter_map(without_generics).chain(findings.instances.iter().cloned()).collect()
}

/// The function in which a helper's body is to stand.
struct Caller<'a> {
    types: &'a Types,
    /// Those of the block around it, and its own.
    generics: [&'a syn::Generics; 2],
    /// The names that mean something of its own in it.
    hiding: Vec<Ident>,
    span: Span,
}

/// Whether a tuned caller beside it could inline it.
pub fn is_inlinable(called: Called) -> bool {
    let (site, none, instance) = (called.site(), syn::Generics::default(), Instance::default());
    let context = Context { records: Arc::new(site.records()), ..Context::default() };
    let types = Types::new([&none; 2], None, false, &site);
    let caller = Caller { types: &types, generics: [&none; 2], hiding: Vec::new(), span: Span::call_site() };
    site.instance(called.id, |_| Type::UNKNOWN).is_some()
        && has_plain_derivative(called, 1)
        && prepared(called, &instance, &caller, &context).is_some()
}

/// Whether the text of a function that a macro has made means what its tokens do. `$crate` is written as `crate` there.
fn has_faithful_text(called: Called) -> bool {
    called.is_copyable
        && called.source.as_ref().is_some_and(|it| !it.hides_groups && !it.text.contains("crate"))
}

/// Whether it only does arithmetic on integers, as `fn at(&self, i, j) -> usize` does. The analyses of loops want to see that.
fn computes_an_index(called: Called) -> bool {
    let is_inherent = match called.site().index().impl_of(called.id) {
        Some(block) => block.of.is_none() && !block.header.contains("cfg"),
        None => called.owner == Owner::Module,
    };
    let is_fit = |(at, it): (usize, &crate::index::Parameter)| {
        it.ty.is_integer() || at == 0 && called.has_receiver && !it.ty.is_mutable_reference()
    };
    let is_straight = |findings: &Findings| !findings.has_loop && !findings.tests_exactly;
    called.result.is_integer()
        && is_inherent
        && called.parameters.iter().enumerate().all(is_fit)
        && called.is_copyable
        && may_inline(called)
        && is_straight(called.findings())
        && called.is_pure()
        && !called.calls_itself()
}

fn may_inline(called: Called) -> bool {
    let is_marked = |lead: &str| ["checkpoint", "never"].iter().any(|word| lead.contains(word));
    called.source.as_ref().is_some_and(|it| !it.is_conditional && !is_marked(&it.lead))
}

/// Whether a function's own derivatives are those of its body, to this order.
fn has_plain_derivative(called: Called, order: usize) -> bool {
    let is_ordinary = match called.derivative() {
        Derivative::Offered => {
            called.site().plan.functions.get(&called.id).is_some_and(|it| it.errors.is_empty())
        }
        _ => {
            called.marking.as_ref().is_some_and(|it| it.is_ordinary)
                && !called.has_template
                && !called.may_be_changed
        }
    };
    let block =
        called.site().index().impl_of(called.id).map(|it| (!it.header.contains("cfg"), it.of.is_some()));
    let is_fit = match block {
        Some((is_plain, is_of_trait)) => {
            let is_operator = called.is_operator() && !called.name.starts_with("rem");
            is_plain
                && (!is_of_trait
                    || is_operator
                    || indexing::is_index(called)
                    || traits::has_fingerprint(called))
        }
        None => !matches!(called.owner, Owner::Trait(_)) || traits::has_fingerprint(called),
    };
    is_ordinary
        && is_fit
        && !called.handles_closures()
        && !called.makes_sealed()
        && may_inline(called)
        // Its own derivatives mute its effects in a second run.
        && (order == 1 || !called.findings().has_effects)
        && !(order == 1 && called.is_preaccumulated())
        && (called.order() >= order || indexing::is_index(called))
}

/// `None` if its body cannot stand in the caller.
fn prepared(
    called: Called,
    instance: &Instance,
    caller: &Caller,
    context: &Context,
) -> Option<(Helper, Findings)> {
    let (site, Caller { types: Types { site: home, .. }, span, .. }) = (called.site(), caller);
    let tokens = respanned(called.source.as_ref()?.text.parse().ok()?, *span);
    crate::syntax::nesting::check(tokens.clone()).ok()?;
    let (fingerprint, item) = (fingerprint(tokens.clone()), syn::parse2::<syn::ItemFn>(tokens).ok()?);
    let is_hidden = |name: &Ident| !instance.0.contains_key(&name.to_string()) && mentions(&item, name);
    (!caller.hiding.iter().any(is_hidden)).then_some(())?;
    let (name, is_far) = (item.sig.ident.clone(), called.module != home.module());
    let is_in_impl_of_trait = site.index().impl_of(called.id).is_some_and(|it| it.of.is_some());
    let item =
        if is_in_impl_of_trait { traits::without_associated_types(item, called, instance)? } else { item };
    let mut item = generics::instantiated(item, called, instance, caller.types)?;
    let respelling = || Respelling::new(called, home);
    let spelled =
        |ty: &Type| respelling().of_type(generics::spelled(&site, &ty.substituted(&instance.0), *span)?);
    let (is_callable, computes_an_index) = (portable::is_callable(called, home), computes_an_index(called));
    let (mut constant, mut operands, is_index) =
        (quote!(#name::FINGERPRINT), Vec::new(), indexing::is_index(called));
    if let Some(this) = site.index().context(called.id).this {
        let (rt, owner) = (super::names::rt(), spelled(&this)?);
        let has_record =
            matches!(this.head, Head::Named(id) if context.records.contains_key(&record_key(id)));
        constant = if is_index {
            let position = respelling().of_type(indexing::position(called, &mut item)?)?;
            has_record.then(|| quote!(<#owner as #rt::Locate<#position>>::FINGERPRINT))?
        } else if called.is_operator() {
            let rule = quote::format_ident!("{}Rule", called.std_trait()?);
            operands = called.parameters[1..].iter().map(|it| spelled(&it.ty)).collect::<Option<_>>()?;
            let constant = quote!(<#owner as #rt::#rule<#(#operands)*>>::FINGERPRINT);
            operands.insert(0, owner.clone());
            constant
        } else if traits::has_fingerprint(called) {
            let is_meant =
                is_in_impl_of_trait || traits::takes_default(called, &this.substituted(&instance.0));
            traits::constant(called, home).filter(|_| is_meant && !this.is_reference())?
        } else {
            let mark = super::names::sibling(&name, "FINGERPRINT");
            let is_constant = matches!(this.head, Head::Named(id) if !site.has_derive(id));
            (has_record || is_constant && called.has_receiver || computes_an_index)
                .then(|| quote!(<#owner>::#mark))?
        };
        item = as_free_function(item, &owner)?;
    } else if is_far && is_callable {
        let path = home.path_to_function(called)?.parse::<TokenStream>().ok()?;
        constant = quote!(#path::FINGERPRINT);
    }
    respelling().of_signature(&mut item.sig)?;
    let confirmation = quote!(#constant == #fingerprint);
    super::constant_marks::hold_parameters(&mut item.sig, called);
    leave_lifetimes_to_inference(&mut item);
    let mut generics = caller.generics[0].clone();
    generics.params.extend(caller.generics[1].params.iter().cloned());
    super::bounds::add(
        &mut generics,
        caller.generics[1].where_clause.iter().flat_map(|it| it.predicates.clone()),
    );
    let scope =
        Scope { site: site.among(called.module, caller.types.generics()), generics, ..Scope::default() };
    let signature = Signature::new(&item.sig, &scope, &Default::default()).with_records(&context.records);
    let names = std::cell::Cell::new(0);
    // A replay could not call a closure of the caller's, so such a loop is checkpointed only in the caller.
    let is_closure = |it: &Parameter| matches!(it.mode, Mode::Closure { .. });
    let has_checkpoint = called.source.as_ref()?.has_checkpoint;
    let is_stepper = has_checkpoint && signature.parameters.iter().any(is_closure) && !called.calls_itself();
    let generics = super::bounds::without_callables(&item.sig, &signature);
    // Its bound must be able to stand in the closure, and calling it must not use it up.
    let is_plain_closure = |it: &Parameter| {
        let is_plain = |ty| {
            let known = signature.types.of(ty);
            !ToTokens::to_token_stream(ty).to_string().contains('\'')
                && (is_simple(&known) || known == Ty::Discrete)
        };
        is_closure(it)
            && !mentions(&item.sig, "FnOnce")
            && it.callable.as_ref().is_some_and(|call| call.inputs.iter().chain([&call.output]).all(is_plain))
    };
    let is_plain_constant = |it: &Parameter| {
        let is_fit = |id: crate::index::TypeId| {
            site.index()[id].derives.contains("Copy") && (it.mode == Mode::Constant || !site.has_derive(id))
        };
        it.ty == Ty::Named(None) && site.type_named(&it.written).is_some_and(is_fit)
    };
    let is_known_result = is_returnable(&signature.result) && !mentions(&item.sig.output, "static");
    let fits = generics.params.is_empty()
        && (item.sig.asyncness.is_none() && item.sig.unsafety.is_none())
        && signature.parameters.iter().all(|it| {
            (it.name.is_some() || is_index || it.ty.is_plain_data())
                && ((is_simple(&it.ty) || is_plain_constant(it)) && it.callable.is_none()
                    || is_stepper && is_closure(it)
                    || is_plain_closure(it)
                    || matches!(it.mode, Mode::Iterator { .. }) && !it.ty.is_ref())
        })
        && (is_known_result || item.sig.output == syn::ReturnType::Default)
        && constants_and_imports(&item.block)
            .is_some_and(|names| !names.iter().any(|it| mentions(&item.sig, it)))
        && has_only_macros(&item.block, |name| {
            MACROS.iter().any(|known| name.is_ident(known) && !site.index().macros.contains_key(*known))
                || is_stepper && !site.index().macros.contains_key(&last_segment(name).0)
        })
        && (is_stepper
            || !has_checkpoint && !any_ident(&item.block, &|_| names.replace(names.get() + 1) > MAX_NAMES));
    if !fits {
        return None;
    }
    super::constant_marks::strip_marks(&mut item.sig);
    desugar::run_from(&mut item.sig, &mut item.block, (context.helpers.len() + 1) * LOCALS);
    respelling().of_function(&mut item)?;
    let findings = scope.site.annotate_for(is_far.then_some(home), &item.sig, &mut item.block);
    if is_far && (is_stepper || !portable::is_portable(&mut item.block, &findings, home)) {
        return None;
    }
    let is_uncallable = |&id: &FunctionId| {
        is_far && !portable::is_callable(home.called(id), home)
            || traits::trait_of(home.called(id)).is_some_and(|it| !traits::is_in_scope(it, home))
    };
    let uncallable: BTreeSet<FunctionId> = findings.calls.iter().copied().filter(is_uncallable).collect();
    let is_private =
        !uncallable.is_empty() || any_ident(&item, &|it| marks::is_private_field(&it.clone().into()));
    let helper = Helper {
        key: format!("{} at {}", called.title(), called.place()),
        operands: operands.iter().map(|ty| signature.types.of(ty)).collect(),
        is_boxed: called.is_boxed() || called.collects_references(),
        callables: signature
            .parameters
            .iter()
            .map(|it| it.callable.clone().filter(|_| !is_stepper))
            .collect(),
        parameters: signature.parameters.into_iter().map(|it| (it.ty, it.mode)).collect(),
        item,
        result: signature.result,
        is_index,
        is_stepper,
        is_total: called.std_trait().is_some_and(|name| {
            let impls = |this: &Type| {
                site.index()
                    .impls_for(name, this)
                    .into_iter()
                    .filter(|it| site.index()[it.0].module != ModuleId::STD)
                    .count()
            };
            ["Product", "Sum"].contains(&name)
                && site.index().impl_of(called.id).is_some_and(|it| impls(&it.this) == 1)
        }),
        is_conversion: called.std_trait() == Some("From") && traits::is_only_conversion(called, home),
        is_of_trait: traits::has_fingerprint(called),
        is_tiny: names.get() <= TINY,
        computes_an_index,
        is_private,
        uncallable,
        // A private one is reached only through a helper of its own file.
        confirmation: (called.marking.is_some() && is_callable && !computes_an_index).then_some(confirmation),
    };
    Some((helper, findings))
}

fn as_free_function(mut item: syn::ItemFn, owner: &syn::Type) -> Option<syn::ItemFn> {
    fn spelled_out(tokens: TokenStream, owner: &syn::Type) -> TokenStream {
        let spell = |token| match token {
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), spelled_out(group.stream(), owner));
                copy.set_span(group.span());
                copy.into_token_stream()
            }
            TokenTree::Ident(name) if name == "self" => Ident::new(THIS, name.span()).into_token_stream(),
            TokenTree::Ident(name) if name == "Self" => owner.to_token_stream(),
            other => other.into(),
        };
        tokens.into_iter().map(spell).collect()
    }
    let text = item.block.to_token_stream().to_string();
    if mentions(&item, THIS) || text.replace(' ', "").contains("self::") || text.contains("{self") {
        return None;
    }
    if let Some(syn::Receiver { attrs, reference, mutability, ty, .. }) = item.sig.receiver() {
        let (mutability, this) =
            (mutability.filter(|_| reference.is_none()), Ident::new(THIS, item.sig.ident.span()));
        item.sig.inputs[0] = syn::parse_quote!(#(#attrs)* #mutability #this: #ty);
    }
    syn::parse2(spelled_out(item.to_token_stream(), owner)).ok()
}

/// The helper's own lifetimes mean nothing in its caller.
fn leave_lifetimes_to_inference(item: &mut syn::ItemFn) {
    struct Erase;

    impl VisitMut for Erase {
        fn visit_type_mut(&mut self, ty: &mut syn::Type) {
            if ty.to_token_stream().to_string().contains('\'') {
                *ty = super::normalize::with_lifetimes(ty, |_| syn::parse_quote!('_));
            }
        }
    }

    let generics = &mut item.sig.generics;
    generics.params = std::mem::take(&mut generics.params)
        .into_iter()
        .filter(|it| !matches!(it, syn::GenericParam::Lifetime(_)))
        .collect();
    Erase.visit_item_fn_mut(item);
}

/// Nothing happens when such a parameter is dropped, and a `let` can spell its type.
fn is_simple(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { mutable: false, to } if to.is_named() || to.is_discrete() => true,
        Ty::Ref { to, .. } => {
            to.is_known() || to.borrows() || to.is_ref() && !to.is_mut_ref() && is_simple(to)
        }
        other => {
            other.holds_numbers() || other.record().is_some_and(|record| record.is_copy || !record.may_drop)
        }
    }
}

/// Whether the caller can hold such a result. A reference in it refers to a place of the caller's, or is followed there.
fn is_returnable(ty: &Ty) -> bool {
    match ty {
        Ty::Ref { to, .. } => to.is_known(),
        Ty::Maybe(inner, _) => is_returnable(inner) && !inner.lends_mutably(),
        Ty::Tuple(parts) => parts.iter().all(|part| is_returnable(part) && !part.lends_mutably()),
        other => other.is_known() || other.borrows(),
    }
}

/// The names that the items in a body declare, unless one is no `const` or `use`, or is a glob.
fn constants_and_imports(body: &Block) -> Option<Vec<Ident>> {
    struct Search(Option<Vec<Ident>>);

    impl Visit<'_> for Search {
        fn visit_item(&mut self, item: &syn::Item) {
            match item {
                syn::Item::Const(it) => self.0.iter_mut().for_each(|names| names.push(it.ident.clone())),
                syn::Item::Use(it) => self.visit_item_use(it),
                _ => self.0 = None,
            }
        }

        fn visit_use_tree(&mut self, tree: &syn::UseTree) {
            match tree {
                // An imported trait could give a helper's method another meaning, and types are named alike.
                syn::UseTree::Name(syn::UseName { ident })
                    if !ident.to_string().contains(char::is_lowercase) =>
                {
                    self.0.iter_mut().for_each(|names| names.push(ident.clone()));
                }
                syn::UseTree::Path(_) | syn::UseTree::Group(_) => visit::visit_use_tree(self, tree),
                _ => self.0 = None,
            }
        }
    }

    let mut search = Search(Some(Vec::new()));
    search.visit_block(body);
    search.0
}

fn has_only_macros(body: &Block, allowed: impl Fn(&syn::Path) -> bool) -> bool {
    struct Search<F>(F, bool);

    impl<F: Fn(&syn::Path) -> bool> Visit<'_> for Search<F> {
        fn visit_macro(&mut self, call: &syn::Macro) {
            self.1 &= self.0(&call.path);
        }
    }

    let mut search = Search(allowed, true);
    visit::visit_block(&mut search, body);
    search.1
}
