//! `#[grad]` on an `impl` block.

use super::constant_marks::strip_marks;
use super::function::{Body, Function};
use super::methods::{enclosure, function, methods};
use super::std_impls::{self, StdTrait};
use super::{bounds, entry, inherited, names, sweep, tangent, trial};
use crate::signature::Place;
use crate::syntax::options::Options;
use crate::syntax::written_types::{as_ident, last_segment, mentions};
use crate::types::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Ident, ImplItem, ItemImpl, Visibility, parse_quote};

pub fn expand(block: &mut ItemImpl, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    let fingerprint = |item: &ImplItem| {
        let (ImplItem::Fn(method), Some(_)) = (item, &block.trait_) else { return None };
        let site = site.of_function(&method.sig, Some(&method.block), &block.generics, Some(&block.self_ty));
        super::inlinable::traits::declaration(&site, &method.sig, &method.block)
    };
    let fingerprints: TokenStream = block.items.iter().filter_map(fingerprint).collect();
    [derivatives(block, options, site, errors), fingerprints].into_iter().collect()
}

fn derivatives(block: &mut ItemImpl, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    let path = block.trait_.as_ref().map(|(_, path, _)| path.clone());
    let std_trait = path.as_ref().and_then(StdTrait::of).filter(|_| !options.foreign);
    match (path, std_trait) {
        (Some(_), Some(_)) if !options.skip && total_name(block).is_some() => {
            inherent(block, options, site, errors)
        }
        (Some(_), Some(StdTrait::NeedsNothing)) => pass_over(block, options, errors),
        (Some(_), _) if options.skip => pass_over(block, options, errors),
        (Some(path), Some(StdTrait::Inherent)) => match is_worth_differentiating(block, &path, site) {
            true => inherent(block, options, site, errors),
            false => pass_over(block, options, errors),
        },
        (Some(path), Some(std_trait)) => std_impls::expand(block, &path, &std_trait, options, site, errors),
        (Some(path), None) if !options.foreign => of_trait(block, &path, options, site, errors),
        _ => inherent(block, options, site, errors),
    }
}

fn pass_over(block: &mut ItemImpl, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    for method in methods(&mut block.items) {
        options.inside(&mut method.attrs, errors);
        strip_marks(&mut method.sig);
    }
    TokenStream::new()
}

/// Also serves `#[grad(foreign)]`, `Sum` and `Product`, whose derivatives are inherent too.
fn inherent(block: &mut ItemImpl, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    let (mut enclosure, total) = (enclosure(block, Place::Inherent, site), total_name(block));
    // The types in a method's signature may exist only under its condition.
    let is_conditional =
        methods(&mut block.items).flat_map(|method| &method.attrs).any(|it| it.path().is_ident("cfg"));
    enclosure.aliases = (!is_conditional).then(Default::default);
    let mut siblings = TokenStream::new();
    for method in methods(&mut block.items) {
        let (own, Some(mut function)) = function(method, &enclosure, options, errors) else { continue };
        let other = function.site().function.and_then(|it| function.site().called(it).other_name());
        function.name =
            total.clone().or(other.map(|it| Ident::new(&it, function.name.span()))).unwrap_or(function.name);
        if enclosure.of_trait.is_some() {
            function.visibility = Visibility::Public(Default::default());
        }
        siblings
            .extend([super::preaccumulation::expand(&function, errors), entry::expand(&function, errors)]);
        siblings.extend([trial::expand(&function, errors), super::seeded::expand(&function)]);
        siblings.extend(super::variants::expand(&function, (&method.sig, &method.block), &own, errors));
    }
    let (attributes, this) = (inherited(&block.attrs), &block.self_ty);
    let (generics, _, where_clause) = block.generics.split_for_impl();
    let aliases = enclosure.aliases.map(|aliases| aliases.definitions());
    quote!(#attributes const _: () = { #aliases impl #generics #this #where_clause { #siblings } };)
}

/// The siblings of a `#[grad]` trait's methods are members of the trait, so they go inside the block.
fn of_trait(
    block: &mut ItemImpl,
    path: &syn::Path,
    options: &Options,
    site: &Site,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (enclosure, required) = (enclosure(block, Place::TraitImpl, site), names::required(options.order));
    let mut siblings = quote!(#(fn #required(&self) {})*);
    siblings.extend(super::objects::reflection(block, path, site));
    // The markers belong to the host, if the trait has one.
    let hosted = site.hosted_trait(path).map(|id| (id, std::mem::take(&mut siblings)));
    let (mut differentiated, mut texts) = (Vec::new(), TokenStream::new());
    for method in methods(&mut block.items) {
        let called = site.of_function(
            &method.sig,
            Some(&method.block),
            &enclosure.scope.generics,
            enclosure.scope.this.as_ref(),
        );
        let (own, mut function) = function(method, &enclosure, options, errors);
        if let Some(function) = &mut function {
            let (hoisted, kept): (Vec<_>, _) = std::mem::take(&mut function.bounds)
                .into_iter()
                .partition(|bound| is_beyond_trait(&bound.subject, function, path));
            function.bounds = kept;
            bounds::add(&mut block.generics, hoisted.into_iter().map(|bound| bound.predicate));
        }
        let (written, called) = ((&method.attrs[..], &method.sig), called.function.map(|it| site.called(it)));
        let tried =
            trial::of_trait(written, called, &enclosure, function.as_ref(), errors).filter(|_| !own.skip);
        siblings.extend(tried.map(trial::or_untried).into_token_stream());
        match (own, function) {
            (own, Some(mut function)) => {
                own.check_in_trait(options, errors);
                // Naming a generic method would need its arguments.
                let is_nameable = bounds::arguments(&function.sig.generics).next().is_none();
                if is_nameable
                    && !differentiated.contains(&function.name)
                    && matches!(function.body, Body::Compiled(_))
                {
                    differentiated.push(function.name.clone());
                }
                siblings.extend([sweep::expand(&function, errors), tangent::expand(&function, errors).items]);
                texts.extend(super::texts::of_trait_impl(&mut function, errors));
            }
            (options, None) if options.skip => {
                siblings.extend(super::traits::skip_marker(&method.attrs, &method.sig))
            }
            (_, None) => {}
        }
    }
    block.items.push(ImplItem::Verbatim(siblings));
    let host_impl = hosted.map(|(id, markers)| super::hosted::host_impl(block, id, site, markers));
    super::shadowing::check(block, &differentiated)
        .into_iter()
        .chain(host_impl.into_iter().flatten())
        .chain(texts)
        .collect()
}

/// Whether the trait's sibling cannot state a bound on this parameter, so that the whole impl has to.
pub fn is_beyond_trait(parameter: &Ident, function: &Function, path: &syn::Path) -> bool {
    let scope = &function.enclosure.scope;
    let is_argument = last_segment(path).1.into_iter().any(|argument| as_ident(argument) == Some(parameter));
    let is_float = function.signature.types.of(&parse_quote!(#parameter)).is_float();
    scope.generics.type_params().any(|param| param.ident == *parameter)
        && !(is_argument && (is_float || !mentions(&scope.this, parameter)))
}

/// For an impl of `Sum` or `Product` on a struct, what its derivatives are named after.
fn total_name(block: &ItemImpl) -> Option<Ident> {
    let (name, items) = last_segment(&block.trait_.as_ref()?.1);
    let is_struct = crate::signature::Types::default().of(&block.self_ty).is_named();
    let by_reference = matches!(items.first(), Some(syn::Type::Reference(_)));
    (is_struct && (name == "Sum" || name == "Product"))
        .then(|| crate::ir::total_name(&name.to_lowercase(), by_reference))
}

/// Whether an impl of `Clone` or `TryFrom` is for a type of the crate's that varies, and does more than copy.
fn is_worth_differentiating(block: &ItemImpl, path: &syn::Path, site: &Site) -> bool {
    let site = site.inside(&block.generics, None);
    let computes = |item: &ImplItem| matches!(item, ImplItem::Fn(it) if !crate::syntax::effects::only_copies(quote::ToTokens::to_token_stream(&it.block)));
    site.type_named(&block.self_ty).is_some_and(|id| site.has_derive(id))
        && (last_segment(path).0 != "Clone" || block.items.iter().any(computes))
}
