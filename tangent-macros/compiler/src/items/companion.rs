//! `#[grad]` on one function. A free one gets a companion: an empty type of its name, for its derivatives.

use super::constant_marks::strip_marks;
use super::function::{Enclosure, Function, Source};
use super::{entry, preaccumulation};
use crate::signature::{Place, Scope};
use crate::syntax::options::Options;
use crate::syntax::written_types::mentions;
use crate::types::Site;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{Error, FnArg, ItemFn, parse_quote};

pub fn expand(item: &mut ItemFn, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    let site = site.of_function(&item.sig, Some(&item.block), &Default::default(), None);
    let called = site.function.map(|it| site.called(it));
    let block = called
        .and_then(|it| site.index().impl_of(it.id))
        .filter(|it| it.of.is_none())
        .and_then(|it| syn::parse_str(&it.header).ok());
    let mut enclosure =
        Enclosure { scope: Scope { site: site.clone(), ..Scope::default() }, ..Enclosure::default() };
    if let Some(block) = block {
        enclosure = super::methods::enclosure(&block, Place::Inherent, &site);
    } else if item.sig.receiver().is_some() || mentions(&item.sig, "Self") || uses_self_type(&item.block) {
        enclosure.scope.place = Place::Inherent;
        if let Some(name) = undeclared_parameter(&item.sig).filter(|_| !options.skip) {
            let problem =
                format!("`#[grad]` cannot see the declaration of `{name}`; put it on the `impl` block");
            errors.push(Error::new(name.span(), problem));
            strip_marks(&mut item.sig);
            return TokenStream::new();
        }
    } else {
        enclosure.aliases = Some(Default::default());
    }
    let ItemFn { attrs, vis, sig, block } = item;
    let source = Source { attributes: attrs, visibility: vis, sig, body: Some(block) };
    let Some(mut function) = Function::new(source, &enclosure, options, errors) else {
        return TokenStream::new();
    };
    // The companion's block has them once, for all its items.
    let attributes = (function.place() == Place::Free).then(|| std::mem::take(&mut function.attributes));
    let (sweep, entries) = (preaccumulation::expand(&function, errors), entry::expand(&function, errors));
    let mut tried = super::trial::expand(&function, errors);
    tried.extend(super::seeded::expand(&function));
    tried.extend(super::variants::expand(&function, (&item.sig, &item.block), options, errors));
    let Some(attributes) = attributes else { return quote!(#sweep #tried #entries) };

    let aliases = enclosure.aliases.as_ref().map(|aliases| aliases.definitions());
    let (Function { visibility, name, .. }, span) = (&function, item.sig.ident.span());
    let other = called.and_then(|it| it.other_companion()).map(|it| syn::Ident::new(&it, span));
    let second = other
        .as_ref()
        .filter(|_| !options.is_offered)
        .map(|other| quote!(#attributes #[doc(hidden)] #visibility type #other = #name;));
    let is_renamed = *name != item.sig.ident;
    let name = function.companion();
    let doc = format!("The derivatives of the function `{}`.", item.sig.ident);
    let alias = is_renamed.then(|| alias(&function, &attributes, &item.sig));
    let rt = super::names::rt();
    quote! {
        #attributes
        #[doc = #doc]
        #visibility enum #name {}

        #attributes
        const _: () = {
            #aliases

            impl #name {
                #[doc(hidden)]
                #visibility const SIDE: #rt::Ruled = #rt::Ruled;
                #[doc(hidden)]
                #visibility const IS_BESIDE_FUNCTION: bool = true;
                #sweep
                #tried
                #entries
            }
        };

        #alias
        #second
    }
}

/// The function under its companion's name. A `use` would also import the module that took the name.
fn alias(function: &Function, attributes: &TokenStream, plain_sig: &syn::Signature) -> TokenStream {
    let Function { visibility, name, plain, .. } = function;
    let (mut sig, names) = (plain_sig.clone(), function.parameter_names());
    let doc = format!("`{}`, under the name by which differentiated code calls it.", sig.ident);
    sig.ident = name.clone();
    for (input, name) in sig.inputs.iter_mut().zip(&names) {
        if let FnArg::Typed(typed) = input {
            *typed.pat = parse_quote!(#name);
        }
    }
    quote!(#attributes #[doc = #doc] #[inline(always)] #visibility #sig { #plain(#(#names),*) })
}

fn uses_self_type(body: &syn::Block) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_ident(&mut self, ident: &syn::Ident) {
            self.0 |= ident == "Self";
        }

        fn visit_macro(&mut self, invocation: &syn::Macro) {
            self.0 |= mentions(&invocation.tokens, "Self");
        }

        // A nested impl has a `Self` of its own.
        fn visit_item(&mut self, _: &syn::Item) {}
    }

    let mut search = Search(false);
    visit::visit_block(&mut search, body);
    search.0
}

/// A `T` that the function does not declare, and that therefore belongs to its impl.
fn undeclared_parameter(sig: &syn::Signature) -> Option<syn::Ident> {
    fn search(tokens: TokenStream, declared: &[&syn::Ident]) -> Option<syn::Ident> {
        tokens.into_iter().find_map(|token| match token {
            TokenTree::Group(group) => search(group.stream(), declared),
            TokenTree::Ident(name) if name == "T" && !declared.contains(&&name) => Some(name),
            _ => None,
        })
    }
    search(sig.to_token_stream(), &super::bounds::arguments(&sig.generics).collect::<Vec<_>>())
}
