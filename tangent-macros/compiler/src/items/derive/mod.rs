//! `#[derive(Differentiable)]`: gives a type a shadow struct as its adjoint, and makes it its own gradient.
//!
//! Differentiated code cannot see a type's definition, so it reaches the parts of a shadow only through
//! accessors named after the fields and variants.

mod generics;
mod impls;
mod model;
mod shadow;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(input: syn::DeriveInput) -> syn::Result<TokenStream> {
    crate::index::expanded::note_fields(&input);
    let model = model::Model::new(&input)?;
    let generics = generics::Plan::new(&model);
    let shadows = shadow::expand(&model, &generics);
    let impls = impls::expand(&model, &generics);
    let tangent = crate::syntax::crate_name::ident(proc_macro2::Span::call_site());
    Ok(quote! {
        #[allow(unused_qualifications)]
        const _: () = {
            use ::#tangent::__private as __rt;
            #shadows
            #impls
        };
    })
}
