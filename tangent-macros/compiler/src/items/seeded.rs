//! The function for callers that know its seed beforehand: `seeded(arguments.., slots.., seed)` gives the value.
//!
//! It does what the sweep and its pullback do, in one go. So its loops can be fused, and a recursion keeps no pullbacks.

use super::function::Function;
use super::names::{self, local};
use super::{bounds, inlinable, joint, sweep};
use crate::autodiff::reverse::{Motion, SEEDED_ROLE};
use crate::pipeline::Sweeps;
use crate::signature::{Form, Mode, Parameter};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub fn expand(function: &Function) -> TokenStream {
    let (site, Function { attributes, visibility, signature, .. }) = (function.site(), function);
    let Some(called) = site
        .function
        .map(|it| site.called(it))
        .filter(|it| it.takes_seed() && site.has_differentiated_caller())
    else {
        return TokenStream::new();
    };
    let (names, generics, seed) = (function.parameter_names(), function.generics(), local("seed", 0));
    let slots: Vec<Ident> = (0..names.len()).map(|at| local("slot", at)).collect();
    let lent: Vec<TokenStream> = slots.iter().map(|slot| quote!(#slot)).collect();
    let mut body = joint::sweep_and_pull(function, &names, &lent, &seed);

    // A helper that its callers inline needs no second body, nor does one whose sweep has no tape.
    let is_called = called.calls_itself() || !(inlinable::is_inlinable(called) || called.is_preaccumulated());
    let is_plain = |it: &Parameter| it.callable.is_none() && !it.is_unvaried;
    let has_body = is_called && !function.is_converted && signature.parameters.iter().all(is_plain);
    // The sweep reports the errors.
    let sweeps =
        has_body.then(|| function.compiled(&mut Vec::new(), |it| it.sweeps(Motion::Seeded))).flatten();
    let own = sweeps.map(|sweeps| {
        let name = function.item("seeded_joint");
        body = with_open_slots(function, &name, &slots, &seed, &body);
        // Each call of a recursion would test for wide registers.
        let sweeps = Sweeps { is_wide: sweeps.is_wide.map(|it| it && !function.is_boxed), ..sweeps };
        let code = joint::named(function, &name, Some(&sweeps), names::imports());
        quote!(#attributes #[doc(hidden)] #[inline] #code)
    });

    let (name, (receiver, _), declarations) =
        (function.item(SEEDED_ROLE), function.receiver(&names), function.declarations(&names));
    let slot_types = signature.parameters.iter().map(|it| sweep::slot_type(function, it));
    let (result, seed_type, where_clause) = (function.result(), function.seed_type(), &generics.where_clause);
    quote! {
        #attributes
        #[doc(hidden)]
        #[inline(always)]
        #visibility fn #name #generics(#receiver #(#declarations,)* #(#slots: #slot_types,)* #seed: #seed_type) -> #result #where_clause {
            #body
        }

        #own
    }
}

/// Calls the function `joint` on the adjoints in the slots. It has no tests for slices that lack one, so those get `otherwise`.
fn with_open_slots(
    function: &Function,
    joint: &Ident,
    slots: &[Ident],
    seed: &Ident,
    otherwise: &TokenStream,
) -> TokenStream {
    let (rt, names, generics, value) =
        (names::rt(), function.parameter_names(), function.generics(), local("value", 0));
    let (mut needed, mut opened, mut lent, mut returned, mut added) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (at, (parameter, slot)) in function.signature.parameters.iter().zip(slots).enumerate() {
        let Mode::Varying(form) = parameter.mode else { continue };
        let (name, adjoint, spare) = (&names[at], local("adjoint", at), local("spare", at));
        match form {
            Form::Local => added.push(quote!(#slot.add(#adjoint);)),
            Form::Slice => {
                needed.push(slot);
                opened.push(quote!(let #adjoint = #slot.open_slice(#name.len());));
            }
            Form::Reference => {
                opened.push(quote!(let mut #spare = #rt::nothing(); let #adjoint = #slot.open(&mut #spare);))
            }
        }
        if form == Form::Local { &mut returned } else { &mut lent }.push(adjoint);
    }
    let arguments = bounds::arguments(&generics);
    quote! {
        if false #(|| #needed.is_absent())* {
            return { #otherwise };
        }
        #(#opened)*
        let (#value, #(#returned),*) = Self::#joint::<#(#arguments),*>(#(#names,)* #(#lent,)* #seed);
        #(#added)*
        #value
    }
}
