//! `f::tried`, by which the trial of a shortcut calls a helper. It gives `None` where `f` might do harm.

use super::function::{Body, Function};
use super::names;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// In statements. A longer function that its own crate does not call is taken for an objective, and not a helper.
const MAX_UNCALLED: usize = 50;

const SYMBOLS: [(&str, char); 6] =
    [("add", '+'), ("sub", '-'), ("mul", '*'), ("div", '/'), ("rem", '%'), ("neg", '-')];

/// The names of the parameters, and the body.
fn version(function: &Function, errors: &mut Vec<syn::Error>) -> Option<(Vec<Ident>, TokenStream)> {
    let parameters: Vec<_> =
        (0..function.signature.parameters.len()).map(|at| names::local("argument", at)).collect();
    let is_wanted = !function.is_converted
        && !crate::syntax::written_types::shows_lifetime(&function.result())
        && function.extras.is_none()
        && function.sig.receiver().is_none_or(|it| it.colon_token.is_none());
    let body = function.compiled(errors, |compiled| is_wanted.then(|| compiled.trial(&parameters))?);
    let (body, guard) = (body??, function.guards.pass(false, &parameters));
    Some((parameters, quote!(#guard #body)))
}

/// For an operator whose trait has the type arguments `right`, the runtime's trait and the items of its impl.
pub fn of_operator(
    function: &Function,
    right: &[&syn::Type],
    errors: &mut Vec<syn::Error>,
) -> Option<(TokenStream, TokenStream)> {
    let (_, symbol) = SYMBOLS.iter().find(|(name, _)| function.sig.ident == name)?;
    let (receiver, (parameters, body)) = (function.sig.receiver()?.self_token, version(function, errors)?);
    let (rt, imports, result, this) = (names::rt(), names::imports(), function.result(), &parameters[0]);
    let (right, declaration) = match &function.declarations(&parameters)[..] {
        [declaration] => (quote!(#(#right)*), declaration.clone()),
        _ => (quote!(()), quote!((): ())),
    };
    let items = quote! {
        type Output = #result;

        #[inline]
        fn tried_operator(
            #receiver,
            #declaration,
            __trial: &mut #rt::shortcuts::Trial,
        ) -> ::core::option::Option<#result> {
            #imports
            let #this = #receiver;
            __trial.call(|__trial| { #body })
        }
    };
    Some((quote!(#rt::shortcuts::TriedOperator<#symbol, #right>), items))
}

pub fn expand(function: &Function, errors: &mut Vec<syn::Error>) -> TokenStream {
    let is_short = matches!(&function.body, Body::Compiled(it) if it.statement_count() <= MAX_UNCALLED);
    let is_exported = !matches!(function.visibility, syn::Visibility::Inherited);
    let is_wanted = is_exported && is_short || function.site().has_differentiated_caller();
    let Some((parameters, body)) =
        (is_wanted && function.enclosure.of_trait.is_none()).then(|| version(function, errors)).flatten()
    else {
        return TokenStream::new();
    };
    let (rt, imports, visibility) = (names::rt(), names::imports(), &function.visibility);
    let (generics, declarations, result) =
        (function.generics(), function.declarations(&parameters), function.result());
    let (name, attributes) = (function.item(crate::autodiff::shortcuts::TRIAL_ROLE), &function.attributes);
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
