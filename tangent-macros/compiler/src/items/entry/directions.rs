//! The parts of `jacobian` that carry several directions through one sweep.

use super::input::Input;
use super::repeat::Repeated;
use super::{Entry, Outcome};
use crate::autodiff::forward::SEVERAL_ROLE;
use crate::items::bounds;
use crate::items::directions::WIDE_ROLE;
use crate::items::names::{local, rt};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Entry<'_> {
    /// The call. It gives an `Option` of the value.
    fn directions_call(
        &self,
        arguments: &[TokenStream],
        slot: impl Fn(&Input) -> TokenStream,
    ) -> TokenStream {
        let (rt, of_value, generics) = (rt(), local("of_value", 0), bounds::arguments(&self.generics));
        let (directions, slots) = (
            self.function.item(SEVERAL_ROLE),
            self.each_parameter(slot, quote!(#rt::per_direction(|_| #rt::unlent()))),
        );
        quote!(Self::#directions::<#(#generics),*>(#(#arguments,)* #(#slots,)* &mut #of_value))
    }

    /// A statement that returns the whole Jacobian through `sink`, if one sweep can carry it. With `is_wide` that
    /// is the sweep of [`crate::items::directions::with_wide_floats`].
    pub(super) fn narrow(&self, outcome: &Outcome, sink: &Ident, is_wide: bool) -> TokenStream {
        let (rt, value, seed_type) = (rt(), &self.value, self.function.seed_type());
        let [cols, units, rows, entries, of_value, frame] =
            ["cols", "units", "rows", "entries", "of_value", "result_frame"].map(|role| local(role, 0));
        let counts = self.wrt().map(Input::count);
        let starts = self.inputs.iter().map(|it| it.unit_directions(&units, is_wide));
        let written = || self.inputs.iter().filter(|input| input.is_mutable);
        let (heights, writes) =
            (written().map(Input::count), written().map(|it| it.write_rows(&rows, is_wide)));
        let (Outcome { value_type, adjoint_type, .. }, directions) =
            (outcome, outcome.inner_directions(&of_value));
        let ok = self.function.signature.result.is_result().then(|| quote!(.ok));
        let write = if is_wide {
            quote!(write_wide(#frame, &mut #of_value #ok))
        } else {
            quote!(write(#frame, #directions))
        };
        let tail = outcome.wrap(value, quote! {
            let #frame = <#value_type as #rt::Input<#adjoint_type>>::zeroed(&#value);
            #sink.fill(#rt::Differentiable::scalar_count(&#frame) #(+ #heights)*, #cols, #[inline(always)] |#entries| {
                let mut #rows = #rt::rows(#entries, #cols);
                #rows.#write;
                #(#writes)*
            })
        });
        let sweep = if is_wide {
            let (callee, generics, names) =
                (self.function.item(WIDE_ROLE), bounds::arguments(&self.generics), &self.names);
            let slots = self.each_parameter(Input::wide_slot, quote!(#rt::unlent()));
            quote! {
                let mut #of_value = #rt::nothing();
                let #value = Self::#callee::<#(#generics),*>(#(#names,)* #(#slots,)* &mut #of_value);
                return { #tail };
            }
        } else {
            let Repeated { save, restore, arguments } = self.repeated(|_| None);
            let call = self.directions_call(&arguments, Input::narrow_slots);
            quote! {
                #save
                let mut #of_value = #rt::splat(#rt::nothing::<#seed_type>());
                if let ::core::option::Option::Some(#value) = #call {
                    return { #tail };
                }
                #restore
            }
        };
        quote! {
            let #cols = 0 #(+ #counts)*;
            if #rt::fits_one_sweep(#cols) {
                let mut #units = <#rt::Units as ::core::default::Default>::default();
                #(#starts)*
                #sweep
            }
        }
    }

    /// The branch of `linearized` that calls it. `frame` is the result's, and `finish` sees the value.
    pub(super) fn sweep_directions(
        &self,
        outcome: &Outcome,
        arguments: &[TokenStream],
        [run, frame]: [&Ident; 2],
        finish: &TokenStream,
    ) -> TokenStream {
        let (rt, value, of_value) = (rt(), &self.value, local("of_value", 0));
        let (takes, gives): (Vec<_>, Vec<_>) = self.inputs.iter().map(|input| input.directions(run)).unzip();
        let (call, directions) =
            (self.directions_call(arguments, Input::direction_slots), outcome.inner_directions(&of_value));
        quote! {
            if #run.has_directions {
                #(#takes)*
                let mut #of_value = #rt::splat(#rt::nothing());
                let ::core::option::Option::Some(#value) = #call else {
                    #run.has_directions = false;
                    return;
                };
                #frame.give_directions(#run, #directions);
                #(#gives)*
                let _ = { #finish };
                return;
            }
        }
    }
}
