//! Defines the methods of [`crate::syntax::accessors`], for a struct that has a field which some module cannot see.

use super::model::Model;
use crate::syntax::accessors;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

pub fn expand(input: &syn::DeriveInput, model: &Model) -> TokenStream {
    let syn::Data::Struct(data) = &input.data else { return TokenStream::new() };
    let is_private = |field: &syn::Field| match &field.vis {
        syn::Visibility::Public(_) => false,
        syn::Visibility::Restricted(within) => !within.path.is_ident("crate"),
        syn::Visibility::Inherited => true,
    };
    let private = data.fields.iter().zip(model.fields()).filter(|(written, _)| is_private(written));
    let methods = private.map(|(_, field)| {
        let (member, ty) = (&field.member, &field.ty);
        let [read, write] = [false, true].map(|is_mutable| accessors::name(member, is_mutable));
        quote! {
            #[doc(hidden)]
            #[inline(always)]
            pub(crate) fn #read(&self) -> &[#ty; 1] {
                ::core::array::from_ref(&self.#member)
            }

            #[doc(hidden)]
            #[inline(always)]
            pub(crate) fn #write(&mut self) -> &mut [#ty; 1] {
                ::core::array::from_mut(&mut self.#member)
            }
        }
    });
    let methods: TokenStream = methods.collect();
    if methods.is_empty() {
        return methods;
    }
    let (name, constructor, splitter) = (model.name, accessors::constructor(), accessors::splitter());
    let (parameters, arguments, bounds) = model.generics.split_for_impl();
    let (members, types): (Vec<_>, Vec<_>) = model.fields().map(|it| (&it.member, &it.ty)).unzip();
    let values: Vec<_> = (0..data.fields.len()).map(|at| format_ident!("__field{at}")).collect();
    quote! {
        #[allow(dead_code, deprecated, non_snake_case, private_interfaces, clippy::all, clippy::pedantic, clippy::nursery)]
        impl #parameters #name #arguments #bounds {
            #methods

            #[doc(hidden)]
            #[inline(always)]
            pub(crate) fn #splitter(&mut self) -> (#(&mut #types,)*) {
                (#(&mut self.#members,)*)
            }

            #[doc(hidden)]
            #[inline(always)]
            pub(crate) fn #constructor(#(#values: #types),*) -> Self {
                Self { #(#members: #values),* }
            }
        }
    }
}
