//! `#[grad]` on a trait: each method gets a sibling, whose boxed pullback keeps the trait usable as `dyn`.

use super::function::{Function, Host, Source};
use super::names::{self, rt};
use super::{inherited, sweep, tangent};
use crate::signature::{Place, Scope};
use crate::syntax::options::Options;
use crate::syntax::written_types::{as_ident, last_segment, mentions, traits};
use crate::types::Site;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::visit::{self, Visit};
use syn::{Error, FnArg, ItemTrait, TraitItem, TraitItemFn, Visibility, WherePredicate, parse_quote};

pub fn expand(
    definition: &mut ItemTrait,
    options: &Options,
    site: &Site,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (name, (_, arguments, _)) = (&definition.ident, definition.generics.split_for_impl());
    let host = Host {
        scope: Scope {
            generics: definition.generics.clone(),
            this: None,
            place: Place::Trait,
            site: site.clone(),
        },
        of_trait: Some(parse_quote!(#name #arguments)),
        ..Host::default()
    };
    // Without it, an impl that overrides a method would silently inherit the default body's derivative.
    let required = names::required(options.order);
    let mut siblings = quote!(#(#[doc(hidden)] #[allow(dead_code)] fn #required(&self);)*);
    let mut of_host = site.hosted_trait(&name.clone().into()).map(|_| std::mem::take(&mut siblings));
    let mut varying = Vec::new();
    for item in &mut definition.items {
        let TraitItem::Fn(method) = item else { continue };
        let TraitItemFn { attrs, sig, default, .. } = method;
        let own = options.inside(attrs, errors);
        own.check_on_function(errors);
        own.check_in_trait(options, errors);
        let source =
            Source { attributes: attrs, visibility: &Visibility::Inherited, sig, body: default.as_mut() };
        match Function::new(source, &host, &own, errors) {
            Some(function) => {
                varying
                    .extend(function.bounds.iter().filter_map(|bound| own_associated_type(&bound.predicate)));
                let mut own = TokenStream::from_iter([
                    sweep::expand(&function, errors),
                    tangent::expand(&function, errors).items,
                ]);
                if let Some(of_host) = &mut of_host {
                    let members;
                    (own, members) = super::hosted::forwarded(method, own);
                    of_host.extend(members);
                }
                siblings.extend(own);
            }
            None => {
                siblings.extend(own.skip.then(|| skip_marker(attrs, sig)));
                of_host
                    .iter_mut()
                    .for_each(|it| it.extend(super::hosted::forwarded(method, TokenStream::new()).1));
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
    let objects = (options.object || is_dyn_compatible(definition)).then(|| objects(definition));
    definition.items.push(TraitItem::Verbatim(siblings));
    objects
        .into_iter()
        .chain(of_host.map(|members| super::hosted::host(definition, members)))
        .flatten()
        .collect()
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

/// Gives the trait's objects an adjoint.
fn objects(definition: &ItemTrait) -> TokenStream {
    let (rt, name, attributes) = (rt(), &definition.ident, inherited(&definition.attrs));
    let mut generics = definition.generics.clone();
    let lifetimes = generics.lifetimes().map(|param| &param.lifetime).map(|lifetime| quote!(#lifetime));
    let mut arguments: Vec<_> =
        lifetimes.chain(super::bounds::arguments(&generics).map(|it| quote!(#it))).collect();
    for item in &definition.items {
        if let TraitItem::Type(syn::TraitItemType { ident, bounds, generics: own, .. }) = item
            && !requires_sized(own)
        {
            let parameter = format_ident!("__{ident}");
            let bounds = bounds.iter().filter(|bound| !mentions(bound, "Self"));
            generics.params.push(parse_quote!(#parameter: #(#bounds)+*));
            arguments.push(quote!(#ident = #parameter));
        }
    }
    let (generics, _, where_clause) = generics.split_for_impl();
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    let markers = [quote!(), quote!(#send), quote!(#sync), quote!(#send #sync)];
    let object = |markers| {
        quote! {
            #attributes
            impl #generics #rt::Varying for dyn #name<#(#arguments),*> #markers + '_ #where_clause {
                type Adjoint = #rt::Erased;
            }
        }
    };
    markers.map(object).into_iter().collect()
}

/// True only where it is certain. For a supertrait that it does not know, there is `#[grad(dyn)]`.
fn is_dyn_compatible(definition: &ItemTrait) -> bool {
    const HARMLESS: [&str; 8] =
        ["Any", "Debug", "Display", "RefUnwindSafe", "Send", "Sync", "Unpin", "UnwindSafe"];
    let is_harmless = |path: &syn::Path| HARMLESS.contains(&last_segment(path).0.as_str());
    traits(&definition.supertraits).into_iter().all(is_harmless)
        && !mentions(&definition.generics, "Self")
        && !mentions(&definition.generics.where_clause, "Self")
        && definition.items.iter().all(|item| match item {
            TraitItem::Fn(method) => requires_sized(&method.sig.generics) || is_dispatchable(&method.sig),
            TraitItem::Type(alias) => {
                requires_sized(&alias.generics)
                    || (alias.generics.params.is_empty() && !mentions(&alias.bounds, "Self"))
            }
            _ => false,
        })
}

fn requires_sized(generics: &syn::Generics) -> bool {
    generics.where_clause.iter().flat_map(|clause| &clause.predicates).any(|predicate| {
        matches!(predicate, WherePredicate::Type(predicate)
            if as_ident(&predicate.bounded_ty).is_some_and(|name| name == "Self")
                && mentions(&predicate.bounds, "Sized"))
    })
}

fn is_dispatchable(sig: &syn::Signature) -> bool {
    /// Finds `impl Trait`, and `Self` other than in `Self::Name`.
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_type(&mut self, ty: &syn::Type) {
            self.0 |=
                matches!(ty, syn::Type::ImplTrait(_)) || as_ident(ty).is_some_and(|name| name == "Self");
            visit::visit_type(self, ty);
        }
    }

    let mut search = Search(false);
    sig.inputs.iter().filter(|input| matches!(input, FnArg::Typed(_))).for_each(|it| search.visit_fn_arg(it));
    search.visit_return_type(&sig.output);
    search.visit_generics(&sig.generics);
    let is_generic = super::bounds::arguments(&sig.generics).next().is_some();
    sig.receiver().is_some() && sig.asyncness.is_none() && !is_generic && !search.0
}
