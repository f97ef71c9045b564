//! An impl of a `#[grad]` trait that has no attribute. Its derivatives go in an impl of the trait's host.

use super::routes::in_function;
use crate::index::{Head, ImplId};
use crate::items::function::Enclosure;
use crate::items::hosted::{host_impl, override_test};
use crate::items::members::{hosted, parsed};
use crate::items::views::Views;
use crate::items::{impls, inherited, methods, names, objects, sweep, tangent, trial};
use crate::signature::Place;
use crate::types::Site;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Error;

/// `item` has just the methods that are reached.
pub fn expand(item: syn::Item, id: ImplId, site: &Site) -> TokenStream {
    let (entry, syn::Item::Impl(mut block)) = (&site.index()[id], item) else { return TokenStream::new() };
    let Some(&Head::Trait(definition)) = entry.of.as_ref().map(|it| &it.head) else {
        return TokenStream::new();
    };
    let order = site.index()[definition].marking.as_ref().map_or(1, |it| it.order);
    let (required, mut errors) = (names::required(order), Vec::new());
    let mut members = quote!(#(fn #required(&self) {})*);
    members.extend(block.trait_.as_ref().map(|it| objects::reflection(&block, &it.1, site)));
    let erased = if let Head::Named(this) = entry.this.head {
        site.erased_parameters(this)
    } else {
        Default::default()
    };
    let is_erased = |name: &syn::Ident| {
        site.forwarded_parameter(id).is_some_and(|it| name == it)
            || erased.iter().any(|&at| entry.this.arguments[at].head == Head::Parameter(name.to_string()))
    };
    let enclosure: Enclosure = methods::enclosure(
        &block,
        Place::TraitImpl,
        &entry.functions.first().map_or(site.clone(), |&it| site.at(it)),
    );
    let (has_views, mut tried) = (Views::of(definition, site).is_some(), Vec::new());
    for called in entry.functions.iter().map(|&it| site.called(it)) {
        let Some(Ok(syn::ItemFn { attrs, sig, .. })) =
            called.source.as_ref().map(|it| syn::parse_str(&format!("{} {}", it.lead, it.text)))
        else {
            continue;
        };
        let (attributes, (declaration, _)) = (inherited(&attrs), override_test(&sig));
        members.extend(quote!(#attributes #declaration { true }));
        if !site.plan.functions.contains_key(&called.id) {
            tried.extend(trial::of_trait((&attrs, &sig), Some(called), &enclosure, None, &mut errors));
        }
    }
    let (path, mut texts) = (block.trait_.clone().map(|it| it.1), TokenStream::new());
    for method in methods::methods(&mut block.items) {
        let Some(id) = entry.functions.iter().copied().find(|&it| method.sig.ident == site.index()[it].name)
        else {
            continue;
        };
        let (options, mut faults) = (crate::items::from_file::options(&mut method.sig, site, id), Vec::new());
        let Some(mut function) = methods::function(method, &enclosure, &options, &mut faults).1 else {
            continue;
        };
        function.bounds.retain(|it| !is_erased(&it.subject));
        if let Some(bound) = function
            .bounds
            .iter()
            .find(|it| path.as_ref().is_some_and(|path| impls::is_beyond_trait(&it.subject, &function, path)))
        {
            let problem = format!(
                "the derivatives of this impl need a bound on `{}`, which only an attribute can add\nhelp: put `#[grad]` on the impl",
                bound.subject
            );
            let is_required = site.plan.functions.get(&id).is_some_and(|it| it.is_required);
            errors.extend(
                is_required.then(|| in_function(&Error::new(Span::call_site(), problem), site.called(id))),
            );
            continue;
        }
        let (written, called) = ((&method.attrs[..], &method.sig), Some(site.called(id)));
        tried.extend(trial::of_trait(written, called, &enclosure, Some(&function), &mut faults));
        let derivatives =
            [sweep::expand(&function, &mut faults), tangent::expand(&function, &mut faults).items];
        texts.extend(crate::items::texts::of_trait_impl(&mut function, &mut faults));
        for mut derivative in derivatives.into_iter().flat_map(parsed::<syn::ImplItemFn>) {
            derivative.sig.ident = hosted(&derivative.sig.ident);
            derivative.to_tokens(&mut members);
        }
        errors.extend(
            faults.iter().filter(|_| !options.is_faulty).map(|error| in_function(error, site.called(id))),
        );
    }
    for mut version in tried.into_iter().filter(|it| it.default.is_some() && !has_views) {
        (version.sig.ident, version.semi_token) = (hosted(&version.sig.ident), None);
        version.to_tokens(&mut members);
    }
    host_impl(&block, definition, site, members)
        .into_iter()
        .chain(texts)
        .chain(errors.iter().flat_map(Error::to_compile_error))
        .collect()
}
