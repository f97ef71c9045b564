//! Trait objects: their adjoints, and the hidden methods through which a gradient holds one.

use super::inherited;
use super::names::rt;
use crate::syntax::dyn_compatibility::requires_sized;
use crate::syntax::written_types::mentions;
use crate::types::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{ItemImpl, ItemTrait, TraitItem, parse_quote};

/// What may follow the trait in `dyn`.
fn markers() -> [TokenStream; 4] {
    let (send, sync) = (quote!(+ ::core::marker::Send), quote!(+ ::core::marker::Sync));
    [quote!(), quote!(#send), quote!(#sync), quote!(#send #sync)]
}

/// Gives the trait's objects an adjoint.
pub fn adjoints(definition: &ItemTrait) -> TokenStream {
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
    let object = |markers| {
        quote! {
            #attributes
            impl #generics #rt::Varying for dyn #name<#(#arguments),*> #markers + '_ #where_clause {
                type Adjoint = #rt::Erased;
            }
        }
    };
    markers().map(object).into_iter().collect()
}

fn method(role: &str, of_trait: &str) -> Ident {
    format_ident!("__{role}_{of_trait}")
}

/// The hidden methods. `body` gets the name of the runtime's function, and whether its result is to be boxed.
fn methods(name: &str, path: &syn::Path, body: impl Fn(TokenStream, bool) -> TokenStream) -> TokenStream {
    let (rt, attributes) = (rt(), inherited(&[]));
    let (reflect, reflect_mut) = (method("reflect", name), method("reflect_mut", name));
    let (shared, mutable, zero) =
        (body(quote!(reflect), false), body(quote!(reflect_mut), false), body(quote!(zero_object), true));
    let zeros = markers().into_iter().enumerate().map(|(at, markers)| {
        let name = method(&format!("zero{at}"), name);
        // Under `for<..>`, a bound that fails is no error.
        quote!(fn #name<'__object>(&self) -> #rt::Box<dyn #path #markers + '__object> where for<'__any> Self: '__object #markers { #zero })
    });
    let all = zeros.chain([
        quote!(fn #reflect(&self) -> &dyn #rt::Reflection { #shared }),
        quote!(fn #reflect_mut(&mut self) -> &mut dyn #rt::Reflection { #mutable }),
    ]);
    quote!(#(#attributes #[doc(hidden)] #[inline] #all)*)
}

/// The trait's hidden methods, and the impls that call them. Both are empty unless the crate has its objects.
pub fn gradients(definition: &ItemTrait, site: &Site) -> (TokenStream, TokenStream) {
    let (rt, path, attributes) =
        (rt(), syn::Path::from(definition.ident.clone()), inherited(&definition.attrs));
    let Some(id) = site.own_trait(&path).filter(|&id| site.has_object_gradients(id)) else {
        return Default::default();
    };
    let name = &site.index()[id].name;
    let (reflect, reflect_mut) = (method("reflect", name), method("reflect_mut", name));
    let impls = markers().into_iter().enumerate().map(|(at, markers)| {
        let zero = method(&format!("zero{at}"), name);
        quote!(#attributes const _: () = { #rt::object_gradient!('__object, dyn #path #markers + '__object, #zero, #reflect, #reflect_mut); };)
    });
    (methods(name, &path, |_, _| quote!(#rt::no_reflection::<Self>())), impls.collect())
}

/// An impl's versions of them.
pub fn reflection(block: &ItemImpl, path: &syn::Path, site: &Site) -> TokenStream {
    let is_own = site.inside(&block.generics, None).type_named(&block.self_ty).is_some();
    let Some(id) = site.own_trait(path).filter(|&id| is_own && site.has_object_gradients(id)) else {
        return quote!();
    };
    let rt = rt();
    methods(&site.index()[id].name, path, |function, is_boxed| {
        let call = quote!(<#rt::Probe<Self>>::#function(self));
        let value = if is_boxed { quote!(#rt::Box::new(#call)) } else { call };
        quote!(use #rt::NoReflection as _; #value)
    })
}
