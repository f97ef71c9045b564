//! A `#[grad]` trait with impls that have no attribute, in files with `differentiable!`.
//!
//! The derivatives of a trait's methods are members of the trait, and that line cannot add to an impl. So such a trait gets a
//! hidden supertrait, its *host*, which the line implements. Each of the trait's derivatives calls the host's by default.

use super::members::{Associated, host_name, hosted, parsed};
use super::views::Views;
use super::{bounds, inherited};
use crate::index::TraitId;
use crate::syntax::tokens::map_leaves;
use crate::syntax::written_types::as_ident;
use crate::types::Site;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{FnArg, ItemImpl, ItemTrait, TraitItem, TraitItemFn, parse_quote};

/// The method that says whether an impl has a method of its own in place of the trait's default.
fn overrides(method: &Ident) -> Ident {
    format_ident!("__overrides_{}", method)
}

/// The panic of a derivative that another crate calls, though nothing in its own crate does.
pub fn missing(method: &Ident) -> String {
    format!(
        "tangent: `{method}` has no derivative for this type, since nothing in its crate needs one; put `#[grad]` on the impl"
    )
}

/// The declaration of [`overrides`], and its call.
pub fn override_test(sig: &syn::Signature) -> (TokenStream, TokenStream) {
    let name = overrides(&sig.ident);
    match sig.receiver().map(|it| it.self_token) {
        Some(this) => (quote!(fn #name(&self) -> bool), quote!(#this.#name())),
        None => (quote!(fn #name() -> bool where Self: ::core::marker::Sized), quote!(Self::#name())),
    }
}

/// Gives each of the `derivatives` of one method a default that calls the host. Returns them, and the host's members.
pub fn forwarded(
    method: &TraitItemFn,
    derivatives: TokenStream,
    views: Option<&Views>,
) -> (TokenStream, TokenStream) {
    let (attributes, declaration, missing) =
        (inherited(&method.attrs), override_test(&method.sig).0, missing(&method.sig.ident));
    let (members, of_host) = forward(method, derivatives, views, quote!(::core::panic!(#missing)));
    (members, quote!(#attributes #declaration { false } #of_host))
}

/// The same for its version for trials.
pub fn forwarded_trial(method: &TraitItemFn, version: TokenStream) -> (TokenStream, TokenStream) {
    forward(method, version, None, quote!(::core::option::Option::None))
}

/// The host's own members have the body `otherwise`.
fn forward(
    method: &TraitItemFn,
    derivatives: TokenStream,
    views: Option<&Views>,
    otherwise: TokenStream,
) -> (TokenStream, TokenStream) {
    let (attributes, test) = (inherited(&method.attrs), override_test(&method.sig).1);
    let (mut members, mut of_host) = (TokenStream::new(), TokenStream::new());
    for mut derivative in parsed::<TraitItemFn>(derivatives) {
        let is_by_value = derivative.sig.receiver().is_some_and(|it| as_ident(&it.ty).is_some());
        if is_by_value || derivative.sig.receiver().is_none() {
            bounds::add(&mut derivative.sig.generics, [parse_quote!(Self: ::core::marker::Sized)]);
        }
        let argument = |input: &FnArg| match input {
            FnArg::Receiver(it) => it.self_token.to_token_stream(),
            FnArg::Typed(it) => it.pat.to_token_stream(),
        };
        let sig = syn::Signature { ident: hosted(&derivative.sig.ident), ..derivative.sig.clone() };
        let (name, generics, arguments) =
            (&sig.ident, bounds::arguments(&sig.generics), sig.inputs.iter().map(argument));
        let (generics, mut arguments): (Vec<_>, Vec<_>) = (generics.collect(), arguments.collect());
        let owner = views.map_or(quote!(Self), |views| views.owner(&mut derivative.sig, &mut arguments));
        let call = quote!(#owner::#name::<#(#generics),*>(#(#arguments),*));
        of_host.extend(quote!(#attributes #sig { #otherwise }));
        derivative.default = Some(match (derivative.default.take(), derivative.sig.receiver()) {
            (Some(own), Some(receiver)) => {
                let test = map_leaves(test.clone(), &mut |token| match token {
                    TokenTree::Ident(it) if it == "self" => Ident::from(receiver.self_token).into(),
                    other => other,
                });
                parse_quote!({ if #test { return #call; } #own })
            }
            (Some(own), None) => parse_quote!({ if #test { return #call; } #own }),
            (None, _) => parse_quote!({ #call }),
        });
        derivative.semi_token = None;
        derivative.to_tokens(&mut members);
    }
    (members, of_host)
}

/// Makes the host a supertrait, and returns its definition.
pub fn host(
    definition: &mut ItemTrait,
    members: TokenStream,
    views: Option<&Views>,
    errors: &mut Vec<syn::Error>,
) -> TokenStream {
    let (members, beside) = match views {
        Some(views) => views.define(definition, members, errors),
        None => (members, TokenStream::new()),
    };
    let (own, name) = (definition.ident.clone(), host_name(&definition.ident.to_string()));
    let types = definition
        .items
        .iter()
        .filter_map(|item| if let TraitItem::Type(it) = item { Some(it.clone()) } else { None });
    let types: Vec<syn::TraitItemType> = types.filter(|_| views.is_none()).collect();
    let (written, renamed): (Vec<Ident>, Vec<Ident>) =
        types.iter().map(|it| (it.ident.clone(), hosted(&it.ident))).unzip();
    let attributes = inherited(&definition.attrs);
    let bounds: Vec<_> = types.iter().map(|it| &it.bounds).collect();
    let ItemTrait { vis, generics, supertraits, .. } = &*definition;
    let (where_clause, message) =
        (&generics.where_clause, format!("this impl of `{own}` has no derivatives"));
    let mut host: ItemTrait = parse_quote! {
        #attributes
        #[doc(hidden)]
        #[diagnostic::on_unimplemented(message = #message, note = "put `#[grad]` on it, or write `tangent::differentiable!();` in its file")]
        #vis trait #name #generics: #supertraits #where_clause {
            #(type #renamed: #bounds;)*
            #members
        }
    };
    Associated { names: &written, are_parameters: false }.visit_item_trait_mut(&mut host);
    let lifetimes = generics.lifetimes().map(|it| it.lifetime.to_token_stream());
    let arguments: Vec<TokenStream> =
        lifetimes.chain(bounds::arguments(generics).map(ToTokens::to_token_stream)).collect();
    definition.colon_token.get_or_insert_default();
    let this = quote!(<Self as #own<#(#arguments),*>>);
    definition.supertraits.push(parse_quote!(#name<#(#arguments,)* #(#renamed = #this::#written),*>));
    quote!(#host #beside)
}

/// The impl of the host for the type of `block`, with these members.
pub fn host_impl(block: &ItemImpl, id: TraitId, site: &Site, members: TokenStream) -> TokenStream {
    let (definition, Some((_, path, _))) = (&site.index()[id], &block.trait_) else {
        return TokenStream::new();
    };
    let name = host_name(&definition.name);
    let module =
        site.index().path_to(definition.module, site.module()).and_then(|it| it.parse::<TokenStream>().ok());
    // Without a way to the trait's module, a glob may have brought the host along with the trait.
    let prefix = path.segments.iter().take(path.segments.len() - 1);
    let prefix = module.map_or(quote!(#(#prefix::)*), |module| quote!(#module::));
    let views = Views::of(id, site);
    let (members, beside) = match &views {
        Some(views) => views.implement(block, &prefix, members, site),
        None => (members, TokenStream::new()),
    };
    let types = block
        .items
        .iter()
        .filter_map(|item| if let syn::ImplItem::Type(it) = item { Some(it) } else { None })
        .filter(|_| views.is_none());
    let (renamed, types): (Vec<Ident>, Vec<&syn::Type>) = types.map(|it| (hosted(&it.ident), &it.ty)).unzip();
    let (attributes, this, arguments) =
        (inherited(&block.attrs), &block.self_ty, path.segments.last().map(|it| &it.arguments));
    let (generics, _, where_clause) = block.generics.split_for_impl();
    let mut bare = path.clone();
    bare.segments.iter_mut().for_each(|it| it.arguments = Default::default());
    quote! {
        #attributes
        const _: () = {
            use #bare as _;
            impl #generics #prefix #name #arguments for #this #where_clause { #(type #renamed = #types;)* #members }
            #beside
        };
    }
}
