//! Both sweeps in one function, which every entry point calls and `SOURCE` shows.
//!
//! It takes the arguments, the adjoints that are not floats, and the seed. It returns the value, and after it
//! the adjoints that are floats.

use super::function::Function;
use super::{names, sweep};
use crate::compile::{Motion, Sweeps};
use crate::emit;
use crate::signature::{Form, Mode, Place};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::Error;

pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let Function { attributes, visibility, name, .. } = function;
    let both =
        function.compiled(errors, |compiled| [false, true].map(|it| compiled.sweeps(Motion::Joint, it)));
    let code = joint(function, both.as_ref().map(|[code, _]| code), names::imports());
    let source = both.map(|[_, shown]| emit::format(abbreviate(joint(function, Some(&shown), quote!()))));
    let (source, doc) =
        (source.unwrap_or_default(), format!("The generated gradient of `{name}`, formatted."));
    let constant = match function.place() {
        Place::Free => function.item("SOURCE"),
        _ => names::sibling_constant(name, "SOURCE"),
    };
    let stages = super::stages::expand(function);
    quote! {
        #stages

        #attributes
        #[doc = #doc]
        #visibility const #constant: &'static str = #source;

        #attributes
        #[inline]
        #code
    }
}

pub fn name(function: &Function) -> syn::Ident {
    function.item(&function.level.sweep().replace("sweep", "joint"))
}

/// Without `sweeps` it is a stub.
pub fn joint(function: &Function, sweeps: Option<&Sweeps>, imports: TokenStream) -> TokenStream {
    let names = sweeps.map_or_else(|| function.parameter_names(), |sweeps| sweeps.parameters.clone());
    let (mut borrowed, mut returned, mut returned_types) = (Vec::new(), Vec::new(), Vec::new());
    for (at, parameter) in function.signature.parameters.iter().enumerate() {
        let Mode::Varying(form) = parameter.mode else { continue };
        let adjoint = sweeps.and_then(|sweeps| sweeps.adjoints[at].clone());
        let adjoint = adjoint.unwrap_or_else(|| names::local("adjoint", at));
        let ty = sweep::lent_type(function, parameter);
        if form == Form::Local {
            returned.push(adjoint);
            returned_types.push(ty);
        } else {
            borrowed.push(quote!(#adjoint: &mut #ty));
        }
    }

    let (receiver, rename) = function.receiver(&names);
    let (seed, body) = match sweeps {
        Some(Sweeps { seed, result, forward, backward, .. }) => {
            (quote!(mut #seed), quote!(#imports #rename #forward #backward (#result, #(#returned),*)))
        }
        None => (quote!(_), quote!(::core::unreachable!())),
    };
    let (name, generics, declarations) =
        (self::name(function), function.generics(), function.declarations(&names));
    let (result, seed_type, where_clause) = (function.result(), function.seed_type(), &generics.where_clause);
    quote! {
        fn #name #generics(#receiver #(#declarations,)* #(#borrowed,)* #seed: #seed_type)
            -> (#result, #(#returned_types),*) #where_clause
        {
            #body
        }
    }
}

/// Writes `rt` for the runtime's full path, as the body does.
pub fn abbreviate(tokens: TokenStream) -> TokenStream {
    let mut short: Vec<TokenTree> = Vec::new();
    for token in tokens {
        match (&token, &short[..]) {
            (TokenTree::Ident(last), [.., _, _, TokenTree::Ident(first), _, _])
                if first == "tangent" && last == "__private" =>
            {
                short.truncate(short.len() - 5);
                short.push(format_ident!("rt").into());
            }
            (TokenTree::Group(group), _) => {
                short.push(Group::new(group.delimiter(), abbreviate(group.stream())).into())
            }
            _ => short.push(token),
        }
    }
    short.into_iter().collect()
}
