//! `#[grad]` on an `impl` block.

use super::function::{Body, Function, strip_marks};
use super::methods::{function, host, methods};
use super::options::Options;
use super::std_impls::{self, StdTrait};
use super::{bounds, entry, inherited, names, sweep, tangent};
use crate::index::expanded;
use crate::signature::Place;
use crate::syntax::written_types::{as_ident, last_segment, mentions};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident, ImplItem, ItemImpl, Visibility, parse_quote};

pub fn expand(block: &mut ItemImpl, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    let path = block.trait_.as_ref().map(|(_, path, _)| path.clone());
    let std_trait = path.as_ref().and_then(StdTrait::of).filter(|_| !options.foreign);
    match (path, std_trait) {
        (Some(_), Some(_)) if !options.skip && expanded::total_name(block).is_some() => {
            inherent(block, options, errors)
        }
        (Some(_), Some(StdTrait::NeedsNothing)) => pass_over(block, options, errors),
        (Some(_), _) if options.skip => pass_over(block, options, errors),
        (Some(path), Some(std_trait)) => std_impls::expand(block, &path, &std_trait, options, errors),
        (Some(path), None) if !options.foreign => of_trait(block, &path, options, errors),
        _ => inherent(block, options, errors),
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
fn inherent(block: &mut ItemImpl, options: &Options, errors: &mut Vec<Error>) -> TokenStream {
    let (mut host, total) = (host(block, Place::Inherent), expanded::total_name(block));
    // The types in a method's signature may exist only under its condition.
    let is_conditional =
        methods(&mut block.items).flat_map(|method| &method.attrs).any(|it| it.path().is_ident("cfg"));
    host.aliases = (!is_conditional).then(Default::default);
    let mut siblings = TokenStream::new();
    for method in methods(&mut block.items) {
        let Some(mut function) = function(method, &host, options, errors).1 else { continue };
        function.name = total.clone().unwrap_or(function.name);
        if host.of_trait.is_some() {
            function.visibility = Visibility::Public(Default::default());
        }
        siblings.extend([sweep::expand(&function, errors), entry::expand(&function, errors)]);
        siblings.extend(super::trial::expand(&function, errors));
    }
    let (attributes, this) = (inherited(&block.attrs), &block.self_ty);
    let (generics, _, where_clause) = block.generics.split_for_impl();
    let aliases = host.aliases.map(|aliases| aliases.definitions());
    quote!(#attributes const _: () = { #aliases impl #generics #this #where_clause { #siblings } };)
}

/// The siblings of a `#[grad]` trait's methods are members of the trait, so they go inside the block.
fn of_trait(
    block: &mut ItemImpl,
    path: &syn::Path,
    options: &Options,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (host, required) = (host(block, Place::TraitImpl), names::required_method());
    let required = [required].into_iter().chain(names::required_for_order(options.order));
    let mut siblings = quote!(#(fn #required(&self) {})*);
    let mut differentiated = Vec::new();
    for method in methods(&mut block.items) {
        match function(method, &host, options, errors) {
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
                let (hoisted, kept): (Vec<_>, _) = std::mem::take(&mut function.bounds)
                    .into_iter()
                    .partition(|bound| is_beyond_trait(&bound.subject, &function, path));
                function.bounds = kept;
                bounds::add(&mut block.generics, hoisted.into_iter().map(|bound| bound.predicate));
                siblings.extend([sweep::expand(&function, errors), tangent::expand(&function, errors).items]);
            }
            (options, None) if options.skip => {
                siblings.extend(super::traits::skip_marker(&method.attrs, &method.sig))
            }
            (_, None) => {}
        }
    }
    block.items.push(ImplItem::Verbatim(siblings));
    super::shadowing::check(block, &differentiated)
}

/// Whether the trait's sibling cannot state a bound on this parameter, so that the whole impl has to.
fn is_beyond_trait(parameter: &Ident, function: &Function, path: &syn::Path) -> bool {
    let scope = &function.host.scope;
    let is_argument = last_segment(path).1.into_iter().any(|argument| as_ident(argument) == Some(parameter));
    let is_float = function.signature.types.of(&parse_quote!(#parameter)).is_float();
    scope.generics.type_params().any(|param| param.ident == *parameter)
        && !(is_argument && (is_float || !mentions(&scope.this, parameter)))
}
