//! The rules of `jvp` are those of the tangent function, with the direction as one more argument.

use super::{Call, Operand};
use crate::autodiff::reverse::Arithmetic;
use crate::ir::Level;
use crate::items::bounds;
use crate::items::entry::Entry;
use crate::items::function::Body;
use crate::items::names::{local, rt};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};

impl Entry<'_> {
    pub(super) fn nested_jvp(&self) -> TokenStream {
        let (Entry { names, value, .. }, count, of_value) = (self, self.names.len(), local("of_value", 0));
        let (outcome, output, tail) = self.jvp_result();
        let (mut operands, seed_type) = (self.operands(), self.function.seed_type());
        for ((at, parameter), input) in self.varying().zip(&self.inputs) {
            let (rt, ty, number) = (rt(), input.direction_type(), operands.len());
            let reread_type =
                if parameter.reread { quote!(::core::option::Option<#ty>) } else { quote!(#rt::Reread<'_>) };
            let slot_type = operands[at].slot_type.clone();
            operands.push(Operand {
                slot: local("slot", number),
                slot_type,
                reread: local("handed", number),
                reread_type,
            });
        }
        // The `jvp` of a function that may fail has one `Result` around its pair.
        let (pair, [before, after], split) = match self.ok_adjoint() {
            Some(value) => (
                {
                    let rt = rt();
                    quote!(#rt::ResultAdjoint<(#value, #value)>)
                },
                [
                    quote!(let (of_outcome, mut d_result): (_, (#seed_type, #seed_type)) = (d_result, rt::nothing());),
                    quote!(*of_outcome = rt::ResultAdjoint { ok: (d_result.0.ok, d_result.1.ok), error: d_result.0.error };),
                ],
                quote!((
                    rt::ResultAdjoint { ok: seed.ok.0, error: seed.error },
                    rt::ResultAdjoint::from_ok(seed.ok.1)
                )),
            ),
            None => (quote!((#seed_type, #seed_type)), Default::default(), quote!(seed)),
        };
        let mut call = Call {
            level: Level(0),
            role: "jvp",
            generics: self.generics.clone(),
            declarations: [self.declarations.clone(), self.directions(0)].concat(),
            operands,
            output: outcome.wrap_type(output),
            seed_type: pair,
        };
        bounds::add(&mut call.generics, outcome.predicate.clone());
        let slot = |at: usize| call.operands[at].slot.to_token_stream();
        let slots = [(0..count).map(slot).collect(), self.spread(|number| slot(count + number))].concat();
        let ((prepare, directions), tail) = (self.direction_slots(0), outcome.wrap(value, tail));
        let is_repeatable =
            matches!(&self.function.body, Body::Compiled(it) if it.arithmetic() == Arithmetic::Plain);
        let given = self.wrt().map(|input| &input.buffer);
        let first_order = (is_repeatable && self.may_meet_kink())
            .then(|| self.invoke("jvp", quote!(#(#names,)* #(#given),*)));
        let tail = first_order.unwrap_or(tail);
        let around = |call: TokenStream| quote!(#prepare let mut d_value = rt::nothing(); #call let #of_value = d_value;);

        let arguments = quote! {
            #(#names,)* #(#directions,)* &mut d_value, #(#slots,)* rt::whole(&mut d_result.1), &mut d_result.0
        };
        let second = self.invoke(&Level(2).tangent(), arguments);
        let of_tangent = around(quote!(#before let #value = #second; #after));

        let flags: Vec<TokenStream> = (0..count).map(|at| quote!(flags[#at])).collect();
        let rereads: Vec<TokenStream> =
            call.operands[..count].iter().map(|it| it.reread.to_token_stream()).collect();
        let sweep = self.second_sweep(names, &flags, &directions);
        let forward = around(quote!(let (#value, pullback) = #sweep;));
        let pullback = Self::second_pullback(&rereads, &slots, [quote!(of_value), quote!(of_tangent)]);
        let backward = quote!(let (of_value, mut of_tangent) = #split; #pullback);
        self.rules(&call, quote!(#of_tangent #tail), quote!(#forward let value = { #tail };), backward)
    }
}
