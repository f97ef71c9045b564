//! The impls on the user's type. Each method matches on the variant and then goes through its fields.

use super::generics::Plan;
use super::model::{Field, Model, Variant};
use super::shadow;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

pub fn expand(model: &Model, plan: &Plan) -> TokenStream {
    let (name, shadow) = (model.name, shadow::name(model));
    let (_, arguments, _) = model.generics.split_for_impl();
    let (_, shadow_arguments, _) = plan.shadow.split_for_impl();
    let (parameters, _, varying_bounds) = plan.varying.split_for_impl();
    let gradient_bounds = &plan.gradient.where_clause;

    let zero_gradient = match_self(model, |_, variant| zero_gradient(variant));
    let to_adjoint = each_varying(model, |ty, value, part| quote!(*#part = #ty::to_adjoint(#value);));
    let assign = each_varying(model, |ty, value, part| quote!(#ty::assign(#value, __rt::take(#part));));
    let walk =
        |method: TokenStream| each_varying(model, |ty, value, _| quote!(#ty::#method(#value, __with);));
    let [shape, visit, update] = [quote!(add_shape), quote!(visit_scalars), quote!(update_scalars)].map(walk);
    let variant = model.is_enum.then(|| {
        let index = match_self(model, |index, _| quote!(#index));
        quote!(__with.lengths.push(#index);)
    });
    let (inspected_parameters, _, inspected_bounds) = plan.inspected.split_for_impl();
    let inspect = match_self(model, |index, variant| {
        let (index, values) = (model.is_enum.then_some(index).into_iter(), bindings(variant).map(|it| it.1));
        quote!(__rt::inspect!(__with #(, &#index)* #(, #values)*))
    });

    quote! {
        #[allow(unused_imports)]
        use __rt::NoGradient as _;

        #[automatically_derived]
        impl #parameters __rt::Varying for #name #arguments #varying_bounds {
            type Adjoint = #shadow #shadow_arguments;
        }

        #[automatically_derived]
        impl #parameters __rt::Outcome for #name #arguments #varying_bounds {
            type Value = Self;
            type With<__G> = __G;

            #[inline(always)]
            fn map_value<__G>(self, __f: impl ::core::ops::FnOnce(Self) -> __G) -> __G {
                __f(self)
            }
        }

        #[automatically_derived]
        #[allow(unreachable_code)]
        impl #parameters __rt::Parameter for #name #arguments #gradient_bounds {
            type Gradient = Self;

            #[inline]
            fn zero_gradient(&self) -> Self {
                #zero_gradient
            }

            #[inline]
            fn to_adjoint(&self) -> #shadow #shadow_arguments {
                let mut __adjoint: #shadow #shadow_arguments = __rt::Adjoint::nothing();
                #to_adjoint
                __adjoint
            }

            #[inline]
            fn add_shape<'__keys>(&'__keys self, __with: &mut __rt::Shape<'__keys>) {
                #variant
                #shape
            }
        }

        #[automatically_derived]
        impl #parameters __rt::Differentiable for #name #arguments #gradient_bounds {
            #[inline]
            fn assign(&mut self, mut __adjoint: #shadow #shadow_arguments) {
                #assign
            }

            #[inline]
            fn visit_scalars(&self, __with: &mut impl ::core::ops::FnMut(f64)) {
                #visit
            }

            #[inline]
            fn update_scalars(&mut self, __with: &mut impl ::core::ops::FnMut(f64) -> f64) {
                #update
            }
        }

        #[automatically_derived]
        impl #inspected_parameters __rt::Inspect for #name #arguments #inspected_bounds {
            #[inline]
            fn inspect_with(&self, __with: &mut impl __rt::Inspector) {
                #inspect
            }
        }
    }
}

fn bindings<'a>(variant: &'a Variant) -> impl Iterator<Item = (&'a Field, Ident)> {
    variant.fields.iter().enumerate().map(|(index, field)| (field, format_ident!("__field{index}")))
}

fn path(variant: &Variant) -> TokenStream {
    variant.name.map_or_else(|| quote!(Self), |name| quote!(Self::#name))
}

fn match_self(model: &Model, body: impl Fn(usize, &Variant) -> TokenStream) -> TokenStream {
    if model.variants.is_empty() {
        return quote!(match *self {});
    }
    let arms = model.variants.iter().enumerate().map(|(index, variant)| {
        let (path, body) = (path(variant), body(index, variant));
        let fields = bindings(variant).map(|(Field { member, .. }, value)| quote!(#member: #value));
        quote!(#path { #(#fields),* } => { #body })
    });
    quote!(match self { #(#arms)* })
}

/// One `statement` for each varying field, from the type that works on it, its value and its part of `__adjoint`.
fn each_varying(
    model: &Model,
    statement: impl Fn(TokenStream, Ident, TokenStream) -> TokenStream,
) -> TokenStream {
    match_self(model, |_, variant| {
        let variant_accessor = variant.name.map(shadow::variant_accessor).map(|name| quote!(.#name()));
        let varying = bindings(variant).filter(|(field, _)| !field.is_constant);
        varying
            .map(|(field, value)| {
                let accessor = shadow::field_accessor(field);
                // Without the `&mut`, a field named `into` would resolve to the method of that name.
                statement(field.operations(), value, quote!((&mut __adjoint) #variant_accessor.#accessor()))
            })
            .collect()
    })
}

fn zero_gradient(variant: &Variant) -> TokenStream {
    let path = path(variant);
    let fields = bindings(variant).map(|(field @ Field { member, ty, is_constant, .. }, value)| {
        let operations = field.operations();
        if *is_constant {
            quote!(#member: <#ty as ::core::clone::Clone>::clone(#value))
        } else {
            quote!(#member: #operations::zero_gradient(#value))
        }
    });
    quote!(#path { #(#fields),* })
}
