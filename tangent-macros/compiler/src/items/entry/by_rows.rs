//! The part of `jacobian` that runs the forward sweep once, and its pullback for each row.

use super::input::Input;
use super::repeat::Repeated;
use super::{Entry, Outcome};
use crate::items::function::{Body, Function};
use crate::items::joint;
use crate::items::names::{local, rt};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Entry<'_> {
    /// A statement that returns the whole Jacobian through `sink`, if the function turns out to need no tape. `None` if it
    /// surely does.
    pub(super) fn by_rows(&self, outcome: &Outcome, sink: &Ident) -> Option<TokenStream> {
        let Function { signature, body, extras, is_boxed, .. } = self.function;
        let is_straight =
            matches!(body, Body::Compiled(compiled) if compiled.is_tuned() && !compiled.has_loops());
        let only_reads = signature.parameters.iter().all(|it| !it.ty.lends_mutably());
        (is_straight && only_reads && extras.is_none() && !is_boxed).then_some(())?;

        let (rt, value, Outcome { value_type, adjoint_type, .. }) = (rt(), &self.value, outcome);
        let [cols, row, entries, frame, pullback, seed] =
            ["cols", "row", "entries", "result_frame", "pullback", "of_value"].map(|role| local(role, 0));
        let Repeated { save, arguments, .. } = self.repeated(|_| None);
        let (counts, (sweep, rereads)) = (
            self.wrt().map(Input::count),
            joint::sweep_call(self.function, &self.generics, &self.names, arguments),
        );
        let (frames, rest): (Vec<_>, Vec<_>) = self.inputs.iter().map(|it| it.row_part(&entries)).unzip();
        let (adjoints, writes): (Vec<_>, Vec<_>) = rest.into_iter().unzip();
        let (slots, unit) = (
            self.each_parameter(Input::framed_slot, quote!(#rt::absent())),
            outcome.around(quote!(#rt::unit_seed(&mut #frame, #row))),
        );
        let tail = outcome.wrap(value, quote! {
            let mut #frame = <#value_type as #rt::Input<#adjoint_type>>::zeroed(&#value);
            #(#frames)*
            #sink.fill(#rt::Differentiable::scalar_count(&#frame), #cols, #[inline(always)] |mut #entries| {
                for #row in 0..#rt::Differentiable::scalar_count(&#frame) {
                    let #seed = #unit;
                    #(#adjoints)*
                    #pullback.next()(#(#rereads,)* #(#slots,)* #seed);
                    #(#writes)*
                }
            })
        });
        Some(quote! {
            #save
            let #cols = 0 #(+ #counts)*;
            if #rt::suits_rows(|| #sweep, #cols) {
                let (#value, #pullback) = #sweep;
                let #pullback = #rt::Pullbacks::of(#pullback);
                return { #tail };
            }
        })
    }
}
