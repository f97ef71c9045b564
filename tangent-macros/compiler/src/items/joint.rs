//! Both sweeps in one function, which every entry point calls and `EMITTED` shows.
//!
//! It takes the arguments, the adjoints that are not floats, and the seed. It returns the value, and after it
//! the adjoints that are floats. In plain arithmetic a flag may follow, which says that it met a tie.

use super::function::{Body, Function};
use super::{bounds, names, sweep};
use crate::pipeline::Sweeps;
use crate::signature::{Form, Mode, Parameter, Place};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub fn name(function: &Function) -> syn::Ident {
    function.item(&role(function.level))
}

pub fn role(level: crate::ir::Level) -> String {
    level.sweep().replace("sweep", "joint")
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
    // The call would take longer than the work on a few elements.
    let is_slice = |it: &Parameter| it.origin.is_none() && it.ty.is_ref() && it.ty.is_seq();
    let slices =
        function.signature.parameters.iter().zip(parameters).filter(|it| is_slice(it.0)).map(|it| it.1);
    let pays = match &function.body {
        Body::Compiled(compiled) if compiled.only_walks_slices() => {
            quote!(#rt::fills_lanes([#(#slices.len()),*]))
        }
        _ => quote!(true),
    };
    quote! {
        fn #name #head {
            #rename
            #rt::wide_if(#pays, #[inline(always)] move || Self::#inner::<#(#arguments),*>(#(#parameters,)* #(#lent,)* #seed))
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
            let guard = [function.guards.pass(false, &names), function.guards.pass_seed(false, seed)];
            (
                quote!(#mutability #seed),
                quote!(#imports #rename #(#guard)* #forward #backward (#result, #(#returned),*)),
            )
        }
        None => (names::local("result_seed", 0).into_token_stream(), quote!(::core::unreachable!())),
    };
    let (generics, declarations) = (function.generics(), function.declarations(&names));
    let (result, seed_type, where_clause) = (function.result(), function.seed_type(), &generics.where_clause);
    let head = quote! {
        #generics(#receiver #(#declarations,)* #(#borrowed,)* #seed: #seed_type)
            -> (#result, #(#returned_types),*) #where_clause
    };
    (head, quote!({ #body }))
}

/// That of a trait's method, which has only the sweep of each impl to go by.
pub fn through_trait(function: &Function) -> TokenStream {
    let (name, (head, _), parameters) =
        (name(function), parts(function, None, quote!()), function.parameter_names());
    let adjoints: Vec<_> = (0..parameters.len()).map(|at| Some(names::local("adjoint", at))).collect();
    let body = through_sweep(function, &parameters, &adjoints, &names::local("result_seed", 0));
    quote!(fn #name #head { #body })
}

/// A body that calls the sweep for differentiated callers, and then its pullback.
pub fn through_sweep(
    function: &Function,
    names: &[Ident],
    adjoints: &[Option<Ident>],
    seed: &Ident,
) -> TokenStream {
    let (rt, parameters) = (names::rt(), &function.signature.parameters);
    let slots = parameters.iter().zip(adjoints).map(|(parameter, adjoint)| match parameter.mode {
        Mode::Varying(Form::Local) => quote!(#rt::whole(&mut #adjoint)),
        Mode::Varying(_) => quote!(#rt::whole(#adjoint)),
        _ => quote!(#rt::absent()),
    });
    let floats = parameters.iter().zip(adjoints).filter(|(it, _)| it.mode == Mode::Varying(Form::Local));
    let returned: Vec<&Ident> = floats.flat_map(|(_, adjoint)| adjoint).collect();
    let value = sweep_and_pull(function, names, &slots.collect::<Vec<_>>(), seed);
    quote! {
        #(let mut #returned = #rt::nothing();)*
        ({ #value }, #(#returned),*)
    }
}

/// The same for given slots. It ends in the value.
pub fn sweep_and_pull(
    function: &Function,
    names: &[Ident],
    slots: &[TokenStream],
    seed: &Ident,
) -> TokenStream {
    let (sweep, rereads) =
        sweep_call(function, &function.generics(), names, names.iter().map(|name| quote!(#name)).collect());
    let (value, pullback) = (names::local("value", 0), names::local("pullback", 0));
    quote! {
        let (#value, #pullback) = #sweep;
        #pullback(#(#rereads,)* #(#slots,)* #seed);
        #value
    }
}

/// A call of the sweep on `arguments` that stay as they are, and what its pullback gets of them again. `names` are the parameters.
pub fn sweep_call(
    function: &Function,
    generics: &syn::Generics,
    names: &[Ident],
    mut arguments: Vec<TokenStream>,
) -> (TokenStream, Vec<TokenStream>) {
    let parameters = &function.signature.parameters;
    let flags = parameters.iter().map(|parameter| parameter.reread);
    arguments.insert(usize::from(function.place() != Place::Free).min(names.len()), quote!([#(#flags),*]));
    let rereads = parameters.iter().zip(names).map(|(parameter, name)| match parameter.reread {
        true => quote!(::core::option::Option::Some(#name)),
        false => quote!(::core::option::Option::None),
    });
    let (sweep, turbofish) = (function.item("sweep"), bounds::arguments(generics));
    (quote!(Self::#sweep::<#(#turbofish),*>(#(#arguments),*)), rereads.collect())
}
