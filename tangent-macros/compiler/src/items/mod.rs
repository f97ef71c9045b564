//! The `#[grad]` attribute: everything around the bodies that `pipeline` makes.
//!
//! The user's item always comes out, and so does the signature of every derivative, so that one error does
//! not cause others. `docs/architecture.md` describes the calling convention.

mod adjoints;
mod auxiliary;
mod bounds;
mod companion;
mod conditions;
mod constant_marks;
mod converted;
pub mod custom;
mod derive;
mod directions;
mod editions;
mod elision;
mod enclosure;
mod entry;
mod fallback;
mod from_file;
mod function;
mod gradient;
mod hosted;
mod impls;
mod inlinable;
mod joint;
mod kinds;
mod members;
mod methods;
mod modules;
mod names;
mod normalize;
mod objects;
pub mod offered;
mod preaccumulation;
mod real_fields;
mod result_conversion;
#[cfg(test)]
mod robustness;
mod seeded;
mod shadowing;
mod stages;
mod std_impls;
mod sweep;
mod tangent;
mod texts;
mod traits;
mod trial;
mod variants;
mod views;
mod warnings;

use crate::syntax::nesting;
use crate::syntax::options::Options;
use crate::types::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Item};

pub fn grad(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    if let Err(error) = nesting::check(tokens.clone()) {
        return tokens.into_iter().chain(error.into_compile_error()).collect();
    }
    // rustc has better words for a syntax error than syn.
    let Ok(mut item) = syn::parse2::<Item>(tokens.clone()) else { return tokens };
    let tangent = crate::syntax::crate_name::ident(proc_macro2::Span::call_site());
    if let Some(versions) = conditions::split(&quote!(::#tangent::grad(#arguments)), &mut item) {
        return versions;
    }
    let site = offered::planned(Site::of_item(&item, &arguments));
    let mut errors = Vec::new();
    let options = Options::default().with(arguments, &mut errors);
    let generated = expand(&mut item, &options, &site, &mut errors);
    let errors = errors.iter().map(Error::to_compile_error);
    crate::syntax::desugar::show_groups_in_item(&mut item);
    editions::for_user(quote!(#item #generated #(#errors)*), site.index())
}

/// Takes the marks off `item`, and returns the items that go beside it.
fn expand(item: &mut Item, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    options.check_target(item, errors);
    let generated = match &mut *item {
        Item::Fn(function) => companion::expand(function, options, site, errors),
        Item::Impl(block) => impls::expand(block, options, site, errors),
        Item::Trait(definition) => traits::expand(definition, options, site, errors),
        Item::Mod(module) => modules::expand(module, options, site, errors),
        other => {
            let problem = "`#[grad]` goes on a function with a body, an `impl` block, a trait or an inline `mod`; \
                           for a type, write `#[derive(Differentiable)]`";
            let first = other.to_token_stream().into_iter().next();
            errors.push(Error::new_spanned(first, problem));
            TokenStream::new()
        }
    };
    real_fields::disambiguated(generated, item, site)
}

/// The attributes that every generated item carries: the user's conditions and lints, and no warnings.
fn inherited(attributes: &[syn::Attribute]) -> TokenStream {
    let kept = attributes.iter().filter(|attribute| {
        matches!(attribute.style, syn::AttrStyle::Outer)
            && (attribute.path().is_ident("cfg") || attribute.path().is_ident("allow"))
    });
    quote! {
        #(#kept)*
        #[allow(warnings, unused, nonstandard_style, deprecated, missing_docs, missing_debug_implementations)]
        #[allow(missing_copy_implementations, private_bounds, private_interfaces, refining_impl_trait)]
        #[allow(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unreachable_pub, unused_lifetimes)]
        #[allow(unused_qualifications, unused_results, arithmetic_overflow, unconditional_panic)]
        #[allow(clippy::all, clippy::nursery, clippy::pedantic, clippy::restriction)]
    }
}

/// Keeps associated items out of the documentation.
fn hidden(items: TokenStream) -> TokenStream {
    members::parsed::<syn::ImplItem>(items).into_iter().map(|item| quote!(#[doc(hidden)] #item)).collect()
}
