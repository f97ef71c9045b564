//! `#[derive(Differentiable)]`: gives a type a shadow struct as its adjoint, and makes it its own gradient.
//!
//! Differentiated code cannot see a type's definition, so it reaches the parts of a shadow only through
//! accessors named after the fields and variants.

mod accessors;
mod generics;
mod impls;
mod model;
mod shadow;
mod types;

use proc_macro2::TokenStream;
use quote::quote;

/// A field of one of the `doubtful` types is constant unless that type carries a derivative.
/// One of the `erased` types has the adjoint of a trait object, and one of the `sealed` types has no gradient.
pub fn expand(
    input: syn::DeriveInput,
    doubtful: &[syn::Type],
    erased: &[syn::Type],
    sealed: &[syn::Type],
) -> syn::Result<TokenStream> {
    let mut model = model::Model::new(&input)?;
    for field in model.variants.iter_mut().flat_map(|it| &mut it.fields) {
        [field.is_doubtful, field.is_erased, field.is_sealed] =
            [doubtful, erased, sealed].map(|it| it.contains(&field.ty));
    }
    let generics = generics::Plan::new(&model);
    let shadows = shadow::expand(&model, &generics);
    let impls = impls::expand(&model, &generics);
    let accessors = accessors::expand(&input, &model);
    let tangent = crate::syntax::crate_name::ident(proc_macro2::Span::call_site());
    Ok(quote! {
        #[allow(unused_qualifications)]
        const _: () = {
            use ::#tangent::__private as __rt;
            #shadows
            #impls
            #accessors
        };
    })
}
