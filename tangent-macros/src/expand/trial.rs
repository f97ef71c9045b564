//! `f::tried`, by which the trial of a shortcut calls a helper. It gives `None` where `f` might do harm.

use super::function::Function;
use super::names;
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(function: &Function, errors: &mut Vec<syn::Error>) -> TokenStream {
    let parameters: Vec<_> =
        (0..function.signature.parameters.len()).map(|at| names::local("argument", at)).collect();
    let is_wanted = !function.is_outline
        && !function.is_recast
        && !crate::signature::syntax::shows_lifetime(&function.result())
        && function.extras.is_none()
        && function.host.of_trait.is_none()
        && function.sig.receiver().is_none_or(|it| it.colon_token.is_none());
    let body = function.compiled(errors, |compiled| is_wanted.then(|| compiled.trial(&parameters))?);
    let Some(body) = body.flatten() else {
        return TokenStream::new();
    };
    let (rt, imports, visibility) = (names::rt(), names::imports(), &function.visibility);
    let (generics, declarations, result) =
        (function.generics(), function.declarations(&parameters), function.result());
    let (name, attributes) = (function.item(crate::shortcuts::TRIAL_ROLE), &function.attributes);
    // A trial only ever lends the receiver.
    let (receiver, rename) = function.sig.receiver().map_or_else(
        Default::default,
        |syn::Receiver { reference, self_token, .. }| {
            let (this, lifetime) =
                (&parameters[0], reference.as_ref().and_then(|(_, lifetime)| lifetime.as_ref()));
            let value = if reference.is_some() {
                quote!(#self_token)
            } else {
                quote!((&&&&rt::shortcuts::Look(#self_token)).plain_copy_()?)
            };
            (quote!(&#lifetime #self_token,), quote!(let #this = #value;))
        },
    );
    let where_clause = &generics.where_clause;
    quote! {
        #attributes
        #[doc(hidden)]
        #[inline]
        #visibility fn #name #generics(
            #receiver
            #(#declarations,)*
            __trial: &mut #rt::shortcuts::Trial,
        ) -> ::core::option::Option<#result> #where_clause {
            #imports
            #rename
            __trial.call(|__trial| { #body })
        }
    }
}
