//! `#[grad]` on a trait: each method gets a sibling, whose boxed pullback keeps the trait usable as `dyn`.

use super::function::{Enclosure, Function, Source};
use super::members::parsed;
use super::names::{self, rt};
use super::views::Views;
use super::{entry, inherited, objects, sweep, tangent, trial};
use crate::signature::{Place, Scope};
use crate::syntax::dyn_compatibility::{has_fit_items, is_harmless};
use crate::syntax::options::Options;
use crate::syntax::written_types::{last_segment, traits};
use crate::types::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, ItemTrait, TraitItem, TraitItemFn, Visibility, WherePredicate, parse_quote};

pub fn expand(
    definition: &mut ItemTrait,
    options: &Options,
    site: &Site,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (name, (_, arguments, _)) = (&definition.ident, definition.generics.split_for_impl());
    let enclosure = Enclosure {
        scope: Scope {
            generics: definition.generics.clone(),
            this: None,
            place: Place::Trait,
            site: site.clone(),
        },
        of_trait: Some(parse_quote!(#name #arguments)),
        ..Enclosure::default()
    };
    // Without it, an impl that overrides a method would silently inherit the default body's derivative.
    let required = names::required(options.order);
    let mut siblings = quote!(#(#[doc(hidden)] #[allow(dead_code)] fn #required(&self);)*);
    let (reflection, gradients) = objects::gradients(definition, site);
    siblings.extend(reflection);
    let (own_trait, hosted) = (site.own_trait(&name.clone().into()), site.hosted_trait(&name.clone().into()));
    let mut of_host = hosted.map(|_| std::mem::take(&mut siblings));
    let views = hosted.and_then(|id| Views::of(id, site));
    let (mut varying, mut fingerprints) = (Vec::new(), TokenStream::new());
    for item in &mut definition.items {
        let TraitItem::Fn(method) = item else { continue };
        let TraitItemFn { attrs, sig, default, .. } = method;
        let own = options.inside(attrs, errors);
        own.check_on_function(errors);
        own.check_in_trait(options, errors);
        let located = site.of_function(sig, default.as_ref(), &enclosure.scope.generics, None);
        fingerprints
            .extend(default.as_ref().and_then(|it| super::inlinable::traits::declaration(&located, sig, it)));
        let called = located.function.map(|it| site.called(it));
        let source =
            Source { attributes: attrs, visibility: &Visibility::Inherited, sig, body: default.as_mut() };
        let function = Function::new(source, &enclosure, &own, errors);
        let tried = trial::of_trait((attrs, sig), called, &enclosure, function.as_ref(), errors)
            .filter(|_| !own.skip);
        let tried = tried.map(trial::or_untried).into_token_stream();
        match &mut of_host {
            Some(of_host) if views.is_none() => {
                let (own, members) = super::hosted::forwarded_trial(method, tried);
                siblings.extend(own);
                of_host.extend(members);
            }
            // An impl without the attribute may have a method of its own, which no view offers.
            Some(_) => siblings.extend(
                parsed(tried)
                    .into_iter()
                    .map(|it| trial::or_untried(TraitItemFn { default: None, ..it }).into_token_stream()),
            ),
            None => siblings.extend(tried),
        }
        match function {
            Some(function) => {
                varying
                    .extend(function.bounds.iter().filter_map(|bound| own_associated_type(&bound.predicate)));
                let mut own = TokenStream::from_iter([
                    sweep::expand(&function, errors),
                    tangent::expand(&function, errors).items,
                ]);
                if let Some(of_host) = &mut of_host {
                    let members;
                    (own, members) = super::hosted::forwarded(method, own, views.as_ref());
                    of_host.extend(members);
                }
                siblings.extend([own, entry::of_trait(function, errors)]);
            }
            None => {
                siblings.extend(own.skip.then(|| skip_marker(&method.attrs, &method.sig)));
                of_host
                    .iter_mut()
                    .for_each(|it| it.extend(super::hosted::forwarded(method, TokenStream::new(), None).1));
            }
        }
    }
    if options.skip {
        return TokenStream::new();
    }
    // Generic code holds values of these types where its signature does not show it.
    for item in &mut definition.items {
        if let TraitItem::Type(alias) = item
            && varying.contains(&alias.ident)
        {
            let rt = rt();
            alias.bounds.push(parse_quote!(#rt::Varying));
        }
    }
    let has_plain_supertraits =
        traits(&definition.supertraits).into_iter().all(|it| is_harmless(&last_segment(it).0));
    let is_compatible = has_fit_items(definition)
        && (has_plain_supertraits || own_trait.is_some_and(|id| site.is_dyn_compatible(id)));
    // Without views, an object would have to name the host's associated types.
    let is_nameable = hosted.is_none_or(|id| site.index()[id].associated.is_empty() || views.is_some());
    let adjoints = ((options.object || is_compatible) && is_nameable).then(|| objects::adjoints(definition));
    definition.items.push(TraitItem::Verbatim(siblings));
    let host = of_host.map(|members| super::hosted::host(definition, members, views.as_ref(), errors));
    quote!(#adjoints #gradients #host #fingerprints)
}

/// `State`, for a bound on `Self::State`.
fn own_associated_type(predicate: &WherePredicate) -> Option<syn::Ident> {
    let WherePredicate::Type(syn::PredicateType { bounded_ty: syn::Type::Path(bounded), .. }) = predicate
    else {
        return None;
    };
    let names: Vec<&syn::Ident> = bounded.path.segments.iter().map(|segment| &segment.ident).collect();
    if let [this, name] = names[..] { (this == "Self").then(|| name.clone()) } else { None }
}

/// An impl may skip a method only if the trait does, or it would inherit the default body's derivative.
pub fn skip_marker(attributes: &[syn::Attribute], sig: &syn::Signature) -> TokenStream {
    let (attributes, name) = (inherited(attributes), names::sibling(&sig.ident, "is_skipped"));
    quote!(#attributes #[doc(hidden)] fn #name(&self) {})
}
