//! The structs that hold a type's adjoint. That of an enum holds one for each variant, side by side.

use super::generics::Plan;
use super::model::{Field, Model, Variant};
use super::types;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Member};

pub fn name(model: &Model) -> Ident {
    format_ident!("__{}Adjoint", model.name, span = Span::call_site())
}

pub fn field_accessor(field: &Field) -> Ident {
    match &field.member {
        Member::Named(name) => name.clone(),
        Member::Unnamed(index) => format_ident!("_{}", index.index),
    }
}

pub fn variant_accessor(variant: &Ident) -> Ident {
    format_ident!("as_{}", variant, span = Span::call_site())
}

struct Part {
    accessor: Ident,
    adjoint: TokenStream,
    is_lazy: bool,
    /// Where an error about the adjoint belongs.
    span: Span,
}

pub fn expand(model: &Model, plan: &Plan) -> TokenStream {
    let name = name(model);
    let (parameters, arguments, bounds) = plan.shadow.split_for_impl();
    let mut items = TokenStream::new();
    let mut parts = Vec::new();
    for variant in &model.variants {
        let fields = field_parts(variant, plan);
        if let Some(variant) = variant.name {
            let shadow = format_ident!("{}Of{}", name, variant);
            items.extend(define(&shadow, &fields, plan));
            let (accessor, adjoint) = (variant_accessor(variant), quote!(#shadow #arguments));
            parts.push(Part { accessor, adjoint, is_lazy: false, span: Span::call_site() });
        } else {
            items.extend(quote!(impl #parameters __rt::Structure for #name #arguments #bounds {}));
            parts = fields;
        }
    }
    items.extend(define(&name, &parts, plan));
    items
}

fn field_parts(variant: &Variant, plan: &Plan) -> Vec<Part> {
    let part = |field: &Field| Part {
        accessor: field_accessor(field),
        adjoint: if field.is_constant { quote!(__rt::Inert) } else { plan.adjoint_of(field) },
        is_lazy: !field.is_constant && types::may_recur_inline(&field.ty),
        span: field.ty.span(),
    };
    variant.fields.iter().map(part).collect()
}

fn define(name: &Ident, parts: &[Part], plan: &Plan) -> TokenStream {
    let generics = &plan.shadow;
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (marker, mut copies) = (plan.marker(), Vec::new());
    let (mut fields, mut zeros, mut merges, mut accessors) = (vec![], vec![], vec![], vec![]);
    let (mut scales, mut finites, mut sizes) = (vec![], vec![], vec![]);
    for (index, Part { accessor, adjoint, is_lazy, span }) in parts.iter().enumerate() {
        let field = format_ident!("part{index}");
        let (stored, place) = if *is_lazy {
            (quote_spanned!(*span=> __rt::Lazy<#adjoint>), quote!(self.#field.force()))
        } else {
            (adjoint.clone(), quote!(&mut self.#field))
        };
        copies.push(quote!(#field: ::core::clone::Clone::clone(&self.#field)));
        fields.push(quote!(#field: #stored));
        zeros.push(quote!(#field: <#stored as __rt::Adjoint>::nothing()));
        merges.push(quote!(<#stored as __rt::Adjoint>::merge(&mut self.#field, __other.#field);));
        scales.push(quote!(<#stored as __rt::Adjoint>::scale(&mut self.#field, __factor);));
        finites.push(quote!(<#stored as __rt::Adjoint>::all_finite(&self.#field)));
        sizes.push(quote!(<#stored as __rt::Adjoint>::measure(&self.#field, __size);));
        accessors.push(quote! {
            #[inline(always)]
            pub fn #accessor(&mut self) -> &mut #adjoint {
                #place
            }
        });
    }
    quote! {
        #[doc(hidden)]
        pub struct #name #generics #bounds {
            #(#fields,)*
            marker: #marker,
        }

        #[allow(dead_code, missing_docs, non_snake_case, private_bounds, private_interfaces, clippy::all)]
        impl #parameters #name #arguments #bounds {
            #(#accessors)*
        }

        #[automatically_derived]
        impl #parameters __rt::Adjoint for #name #arguments #bounds {
            #[inline(always)]
            fn nothing() -> Self {
                Self { #(#zeros,)* marker: ::core::marker::PhantomData }
            }

            #[inline(always)]
            fn merge(&mut self, __other: Self) {
                #(#merges)*
            }

            #[inline(always)]
            fn scale(&mut self, __factor: ::core::primitive::f64) {
                #(#scales)*
            }

            #[inline]
            fn all_finite(&self) -> ::core::primitive::bool {
                true #(&& #finites)*
            }

            #[inline]
            fn measure(&self, __size: &mut __rt::Size) {
                #(#sizes)*
            }
        }

        #[automatically_derived]
        impl #parameters ::core::clone::Clone for #name #arguments #bounds {
            #[inline(always)]
            fn clone(&self) -> Self {
                Self { #(#copies,)* marker: ::core::marker::PhantomData }
            }
        }

        impl #parameters __rt::Carrier for #name #arguments #bounds {}
        impl #parameters __rt::Concrete for #name #arguments #bounds {}
    }
}
