//! Both sweeps in one function, which every entry point calls and `SOURCE` shows.
//!
//! It takes the arguments, the adjoints that are not floats, and the seed. It returns the value, and after it
//! the adjoints that are floats. In plain arithmetic a flag may follow, which says that it met a tie.

use super::function::{Body, Function};
use super::{bounds, names, sweep};
use crate::autodiff::reverse::Arithmetic;
use crate::emit;
use crate::pipeline::{Compiled, Sweeps};
use crate::signature::{Form, Mode, Place};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Error;

pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let Function { attributes, visibility, name, .. } = function;
    let both = (!function.is_outline).then(|| function.compiled(errors, Compiled::shown_sweeps)).flatten();
    let sweeps = both.as_ref().map(|(code, _)| code);
    let mut imports = names::imports();
    imports.extend(function.compiled(errors, Compiled::confirmations));
    let code = (!function.is_outline).then(|| dispatched(function, sweeps, imports));
    let code = code.map(|code| quote!(#attributes #[inline] #code));
    let source = both.filter(|_| !crate::verify::is_lean()).map(|(sweeps, shown)| {
        let shown = Sweeps { forward: shown, backward: TokenStream::new(), ..sweeps };
        emit::format(joint(function, Some(&shown), quote!()))
    });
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

        #code
    }
}

pub fn name(function: &Function) -> syn::Ident {
    function.item(&role(function.level))
}

pub fn role(level: crate::ir::Level) -> String {
    level.sweep().replace("sweep", "joint")
}

/// The function that the entry points call. Where `sweeps` are in plain arithmetic, it has a fallback.
pub fn dispatched(function: &Function, sweeps: Option<&Sweeps>, imports: TokenStream) -> TokenStream {
    let is_plain =
        matches!(&function.body, Body::Compiled(compiled) if compiled.arithmetic() == Arithmetic::Plain);
    let Some(sweeps) = sweeps.filter(|_| is_plain) else {
        return named(function, &name(function), sweeps, imports);
    };
    let (attributes, plain) = (&function.attributes, format_ident!("{}_plain", name(function)));
    let (checked, code) =
        (super::fallback::checked(function, sweeps, &plain), named(function, &plain, Some(sweeps), imports));
    quote!(#checked #attributes #[doc(hidden)] #[inline] #code)
}

/// Like [`joint`], and compiled for wide registers too if that pays.
pub fn named(
    function: &Function,
    name: &Ident,
    sweeps: Option<&Sweeps>,
    imports: TokenStream,
) -> TokenStream {
    if let Some(sweeps) = sweeps.filter(|sweeps| sweeps.is_wide.contains(&true)) {
        return widened(function, name, sweeps, imports);
    }
    let (head, body) = parts(function, sweeps, imports);
    quote!(fn #name #head #body)
}

/// Leaves the body in a function of its own, whose references still tell LLVM that they do not alias.
fn widened(function: &Function, name: &Ident, sweeps: &Sweeps, imports: TokenStream) -> TokenStream {
    let (head, body) = parts(function, Some(sweeps), imports);
    let attributes = &function.attributes;
    let inner = format_ident!("{name}_body");
    let parameters = function.signature.parameters.iter().zip(&sweeps.adjoints);
    let lent = parameters.filter(|(it, _)| matches!(it.mode, Mode::Varying(form) if form != Form::Local));
    let (lent, generics) = (lent.flat_map(|(_, adjoint)| adjoint), function.generics());
    let (rt, arguments, (_, rename)) =
        (names::rt(), bounds::arguments(&generics), function.receiver(&sweeps.parameters));
    let Sweeps { parameters, seed, .. } = sweeps;
    quote! {
        fn #name #head {
            #rename
            #rt::wide(#[inline(always)] move || Self::#inner::<#(#arguments),*>(#(#parameters,)* #(#lent,)* #seed))
        }

        #attributes
        #[doc(hidden)]
        #[inline(always)]
        fn #inner #head #body
    }
}

/// Without `sweeps` it is a stub.
pub fn joint(function: &Function, sweeps: Option<&Sweeps>, imports: TokenStream) -> TokenStream {
    let (name, (head, body)) = (name(function), parts(function, sweeps, imports));
    quote!(fn #name #head #body)
}

/// The signature after the name, and the body.
pub fn parts(
    function: &Function,
    sweeps: Option<&Sweeps>,
    imports: TokenStream,
) -> (TokenStream, TokenStream) {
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

    if let Some(flag) = sweeps.and_then(|sweeps| sweeps.gives_up.clone()) {
        returned.push(flag);
        returned_types.push(quote!(bool));
    }

    let (receiver, rename) = function.receiver(&names);
    let (seed, body) = match sweeps {
        Some(Sweeps { seed, result, forward, backward, changes_seed, .. }) => {
            let mutability = changes_seed.then(|| quote!(mut));
            let gate = [function.gates.pass(false, &names), function.gates.pass_seed(false, seed)];
            (
                quote!(#mutability #seed),
                quote!(#imports #rename #(#gate)* #forward #backward (#result, #(#returned),*)),
            )
        }
        None => (quote!(_), quote!(::core::unreachable!())),
    };
    let (generics, declarations) = (function.generics(), function.declarations(&names));
    let (result, seed_type, where_clause) = (function.result(), function.seed_type(), &generics.where_clause);
    let head = quote! {
        #generics(#receiver #(#declarations,)* #(#borrowed,)* #seed: #seed_type)
            -> (#result, #(#returned_types),*) #where_clause
    };
    (head, quote!({ #body }))
}
