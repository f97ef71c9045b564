//! The function that the entry points of reverse mode call, and its text for `EMITTED`.

use super::function::{Body, Function};
use super::joint::{joint, name, named};
use super::names;
use crate::autodiff::reverse::{Arithmetic, Motion};
use crate::pipeline::{Compiled, Sweeps};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Error;

pub fn expand(function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let attributes = &function.attributes;
    let is_shown = !function.is_minimal && function.wanted.names("EMITTED");
    let both = function.compiled(errors, |it| {
        if is_shown { it.shown_sweeps() } else { (it.sweeps(Motion::Joint), TokenStream::new()) }
    });
    let sweeps = both.as_ref().map(|(code, _)| code);
    let mut imports = names::imports();
    imports.extend(function.compiled(errors, Compiled::confirmations));
    let code = dispatched(function, &name(function), sweeps, imports);
    let emitted = both.filter(|_| is_shown).map(|(sweeps, shown)| {
        let shown = Sweeps { forward: shown, backward: TokenStream::new(), ..sweeps };
        super::stages::emitted(function, "EMITTED", joint(function, Some(&shown), quote!()))
    });
    let (stages, inline) = (super::stages::expand(function), inline(function));
    quote! {
        #stages
        #emitted

        #attributes
        #inline
        #code
    }
}

/// The function that the entry points call. Where `sweeps` are in plain arithmetic, it has a fallback.
pub fn dispatched(
    function: &Function,
    name: &Ident,
    sweeps: Option<&Sweeps>,
    imports: TokenStream,
) -> TokenStream {
    let is_plain =
        matches!(&function.body, Body::Compiled(compiled) if compiled.arithmetic() == Arithmetic::Plain);
    let Some(sweeps) = sweeps.filter(|_| is_plain) else {
        return named(function, name, sweeps, imports);
    };
    let (attributes, plain) = (&function.attributes, format_ident!("{name}_plain"));
    let (checked, code) = (
        super::fallback::checked(function, sweeps, name, &plain),
        named(function, &plain, Some(sweeps), imports),
    );
    let inline = inline(function);
    quote!(#checked #attributes #[doc(hidden)] #inline #code)
}

/// The attribute for the functions on the way to a joint body. A gradient that is nested in a loop may be of a few elements,
/// and the calls would then cost more than the work.
pub fn inline(function: &Function) -> TokenStream {
    const MAX_STATEMENTS: usize = 40;
    let is_short = |it: &Compiled| it.statement_count() <= MAX_STATEMENTS << (2 * function.level.0);
    match &function.body {
        Body::Compiled(it)
            if it.is_tuned()
                && it.has_loops()
                && is_short(it)
                && it.only_walks_slices()
                && function.order > 1 =>
        {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        }
        _ => quote!(#[inline]),
    }
}
