//! `jvp`: a thin wrapper around the tangent function.

use super::input::Input;
use super::{Entry, Head, Outcome, tuple};
use crate::ir::Level;
use crate::items::auxiliary::Extras;
use crate::items::names::{local, rt};
use crate::items::{bounds, tangent};
use crate::signature::Mode;
use crate::syntax::written_types::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

impl Entry<'_> {
    /// The parameters that take direction number `set`.
    pub(super) fn directions(&self, set: usize) -> Vec<TokenStream> {
        self.wrt().map(|input| input.direction(set).declaration).collect()
    }

    /// Statements that check direction number `set`, and the slot that lends it for each parameter.
    pub(super) fn direction_slots(&self, set: usize) -> (TokenStream, Vec<TokenStream>) {
        let (rt, mut inputs) = (rt(), self.inputs.iter());
        let slots = self.function.signature.parameters.iter().map(|parameter| {
            let input = (parameter.mode != Mode::Constant).then(|| inputs.next()).flatten();
            input.map_or(quote!(#rt::unlent()), |input| input.direction(set).slot)
        });
        (self.inputs.iter().map(|input| input.direction(set).prepare).collect(), slots.collect())
    }

    /// What `jvp` returns inside the result's wrapper: its type, and how it comes from the value and `of_value`.
    pub(super) fn jvp_result(&self) -> (Outcome, TokenStream, TokenStream) {
        let (rt, value, of_value) = (rt(), &self.value, local("of_value", 0));
        let is_unit = matches!(bare(&self.function.result()), Type::Tuple(unit) if unit.elems.is_empty());
        let outcome = self.outcome(false, is_unit);
        let (Outcome { value_type, adjoint_type, .. }, inner) = (&outcome, outcome.inner(&of_value));
        let result = match &outcome.through {
            None if is_unit => None,
            _ if let Some(Extras { scalar, .. }) = &self.function.extras => {
                Some((quote!(#scalar), quote!(#inner.0)))
            }
            None => Some((value_type.clone(), quote!(#of_value))),
            Some(through) => {
                let frame = quote!(<#value_type as #rt::Input<#adjoint_type>>::zeroed(&#value));
                Some((quote!(#through::Seed), quote!(#rt::filled(#frame, #inner))))
            }
        };
        let written = self.inputs.iter().filter(|input| input.is_mutable);
        let (types, tangents): (Vec<_>, Vec<_>) = result
            .into_iter()
            .chain(written.map(|it| (it.gradient_type(), Input::tangent_after(it))))
            .unzip();
        let (tangent_type, tangent) =
            (tuple(types), tuple(tangents.iter().map(|it| quote!(#rt::shown(#it)))));
        let output = quote!((#value_type, #tangent_type));
        (outcome, output, quote!(let #of_value = #tangent; (#value, #of_value)))
    }

    pub(super) fn jvp(&self) -> TokenStream {
        let (rt, Entry { names, value, .. }, of_value) = (rt(), self, local("of_value", 0));
        let ((outcome, output, tail), seed_type) = (self.jvp_result(), self.function.seed_type());
        let head = Head {
            role: "jvp",
            doc: "The value of `{}`, and the product of its Jacobian with a direction.\n\n# Panics\n\n\
                  If a direction's lengths or keys differ from its argument's.",
            extra: self.directions(0),
            output,
        };
        let ((prepare, slots), plain) = (self.direction_slots(0), tangent::plain(self.function));
        let call = |role: &str| {
            let (callee, arguments) = (self.function.item(role), bounds::arguments(&self.generics));
            quote!(Self::#callee::<#(#arguments),*>(#(#names,)* #(#slots,)* &mut #of_value))
        };
        let (wide, inlined) =
            (|call: TokenStream| quote!(#rt::wide(#[inline(always)] || #call)), call(tangent::INLINED_ROLE));
        let call = match &plain {
            Some(_) => {
                let first = wide(call(tangent::PLAIN_ROLE));
                quote!(match #first {
                    #value if #rt::is_finite(&#of_value) => #value,
                    _ => {
                        #prepare
                        #of_value = #rt::nothing();
                        #rt::rarely(|| #inlined)
                    }
                })
            }
            None if tangent::is_dispatched(self.function) => wide(inlined),
            None => call(&Level(1).tangent()),
        };
        let statements = quote! {
            #prepare
            let mut #of_value: #seed_type = #rt::nothing();
            let #value = #call;
        };
        [self.define(head, &outcome, statements, tail)].into_iter().chain(plain).collect()
    }
}
