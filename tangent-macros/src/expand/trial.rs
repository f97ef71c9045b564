//! `f::tried`, by which the trial of a shortcut calls a helper. It gives `None` where `f` might do harm.

use super::function::{Body, Function};
use super::names;
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(function: &Function) -> TokenStream {
    let Body::Compiled(compiled) = &function.body else { return TokenStream::new() };
    let parameters: Vec<_> =
        (0..function.signature.parameters.len()).map(|at| names::local("argument", at)).collect();
    let is_wanted = !function.is_outline && !function.is_recast && function.extras.is_none();
    let Some(body) = is_wanted.then(|| compiled.trial(&parameters)).flatten() else {
        return TokenStream::new();
    };
    let (rt, imports, visibility) = (names::rt(), names::imports(), &function.visibility);
    let (generics, declarations, result) =
        (function.generics(), function.declarations(&parameters), function.result());
    let where_clause = &generics.where_clause;
    quote! {
        #[doc(hidden)]
        #[inline]
        #visibility fn tried #generics(
            __trial: &mut #rt::shortcuts::Trial,
            #(#declarations),*
        ) -> ::core::option::Option<#result> #where_clause {
            #imports
            __trial.call(|__trial| { #body })
        }
    }
}
