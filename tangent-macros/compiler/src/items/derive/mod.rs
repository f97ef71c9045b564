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

/// A field of one of the `doubtful` types is constant unless that type carries a derivative.
/// One of the `erased` types has the adjoint of a trait object.
pub fn expand(
    input: syn::DeriveInput,
    doubtful: &[syn::Type],
    erased: &[syn::Type],
) -> syn::Result<TokenStream> {
    let mut model = model::Model::new(&input)?;
    model
        .variants
        .iter_mut()
        .flat_map(|it| &mut it.fields)
        .for_each(|it| (it.is_doubtful, it.is_erased) = (doubtful.contains(&it.ty), erased.contains(&it.ty)));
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
