//! The rules of a gradient for a caller of order 2, from the sweep of the second tangent function.
//!
//! That sweep takes the arguments `x` with their tangents `x1`, `x2` and `x12`, and its last output is
//! `y12 = x1' H x2 + G' x12`. From the seed 1 on `y12`, the adjoints of `x12`, `x2`, `x1` and `x` are the gradient `G`,
//! its tangents `H x1` and `H x2`, and its second tangent.

use super::grad::Rerun;
use super::{Call, Operand};
use crate::ir::Level;
use crate::items::entry::{Entry, tuple};
use crate::items::names::{local, rt};
use crate::signature::{Form, Mode};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

impl Entry<'_> {
    /// `first` is the entry point, as the rules of order 1 have it.
    pub(super) fn second_rules(&self, first: &Call, rerun: &Rerun, has_value: bool) -> TokenStream {
        let (Entry { names, .. }, count, call) = (self, self.names.len(), with_tangents(first));
        let Rerun { keep, recall, check, copies, flags, rereads: [rereads, copies_reread], adjoint_types } =
            rerun;
        let paired =
            |value: TokenStream, rest: TokenStream| if has_value { quote!((#value, #rest)) } else { rest };
        let [kept, along_1, along_2, along_12] = ["kept_direction", "along_1_", "along_2_", "along_12_"]
            .map(|role| -> Vec<Ident> { (0..self.inputs.len()).map(|at| local(role, at)).collect() });
        let lend = |all: &[Ident]| {
            self.spread(|number| {
                let one = &all[number];
                quote!(rt::lend(&mut #one))
            })
        };
        let slots = |from: usize| -> Vec<TokenStream> {
            call.operands[from..from + count].iter().map(|Operand { slot, .. }| quote!(#slot)).collect()
        };
        let given: Vec<TokenStream> =
            (0..count).map(|at| local("given", at)).map(|slot| quote!(#slot)).collect();
        let (zero, one) = (quote!(rt::Scalar::literal(0.0)), quote!(rt::Scalar::literal(1.0)));
        let third_sweep = |names: &[Ident], [x1, x2, x12]: [Vec<TokenStream>; 3]| {
            let added =
                [x1, vec![quote!(&mut y1)], x2, x12, vec![quote!(rt::whole(&mut y12)), quote!(&mut y2)]]
                    .concat();
            let sweep = self.sweep_at(Level(2), names, flags, &added);
            quote!(let (mut y1, mut y2, mut y12) = (#zero, #zero, #zero); let (second, pullback) = #sweep;)
        };
        let pull =
            |rereads: &[TokenStream], [x, x1, x2, x12]: [Vec<TokenStream>; 4], [y, y1]: [&TokenStream; 2]| {
                let unread = vec![quote!(::core::option::Option::None); 3 * count + 3];
                quote! {
                    pullback(
                        #(#rereads,)* #(#unread,)* #(#x,)* #(#x1,)* rt::whole(&mut { #y1 }),
                        #(#x2,)* #(#x12,)* rt::whole(&mut #one), rt::whole(&mut #zero), #y
                    );
                }
            };

        let (prepare, (_, gradient)) = (self.inputs.iter().map(|it| it.prepare_all()), self.gradient());
        let sweep = third_sweep(names, [given.clone(), slots(0), slots(count)]);
        let targets = [
            lend(&along_12),
            lend(&along_2),
            lend(&along_1),
            self.spread(|number| self.inputs[number].slot()),
        ];
        let (pullback, mixed) = (pull(rereads, targets, [&zero, &zero]), &call.operands[2 * count].slot);
        let [d_1, d_2, d_12] = [(quote!(y1), &along_1), (quote!(y2), &along_2), (quote!(y12), &along_12)]
            .map(|(of_value, all)| paired(of_value, tuple(all)));
        let value = paired(quote!(second), gradient);
        let of_tangent = quote! {
            #(#prepare)*
            #(let (mut #along_1, mut #along_2, mut #along_12) = <(#adjoint_types, #adjoint_types, #adjoint_types) as rt::Adjoint>::nothing();)*
            #sweep
            #pullback
            (*d_first, *d_result) = (#d_1, #d_2);
            #mixed.add(#d_12);
            #value
        };

        // The seeds of the gradient and of its tangent are the directions `x12` and `x2`.
        let tangents = self.varying().map(|(at, parameter)| match (&given[at], &names[at]) {
            (slot, name) if parameter.mode == Mode::Varying(Form::Slice) => {
                quote!(rt::Seq::copied(&#slot.view(#name.len())))
            }
            (slot, _) => quote!(#slot.value()),
        });
        let lent = lend(&kept);
        let both = self.invoke("value_and_grad_tangent", quote!(#(#names,)* #(#lent,)* &mut both));
        let (d_value, value) =
            (paired(quote!(both.0), quote!(both.1)), paired(quote!(first), quote!(gradient)));
        let forward = quote! {
            #keep
            #(let mut #kept: #adjoint_types = #tangents;)*
            let mut both = rt::nothing();
            let (first, gradient) = #both;
            *d_first = #d_value;
            let value = #value;
        };
        let pattern = |of_value, all: &[Ident]| paired(of_value, tuple(all.iter().map(|it| quote!(mut #it))));
        let (of_value, of_tangent_value) = (quote!(of_value), quote!(of_tangent));
        let (seed, tangent_seed) =
            (pattern(of_value.clone(), &along_12), pattern(of_tangent_value.clone(), &along_2));
        let (sweep, unlent) =
            (third_sweep(copies, [lent, lend(&along_2), lend(&along_12)]), vec![quote!(rt::unlent()); count]);
        let seeds = if has_value { [&of_value, &of_tangent_value] } else { [&zero, &zero] };
        let pullback = pull(copies_reread, [slots(0), slots(count), unlent.clone(), unlent], seeds);
        let backward = quote! {
            #recall
            let (#seed, #tangent_seed) = (seed, rt::take(#mixed.open(&mut rt::nothing())));
            #sweep
            #check
            #pullback
        };
        self.rules(&call, of_tangent, forward, backward)
    }
}

/// The entry point's tangent function, as one more entry point.
fn with_tangents(first: &Call) -> Call {
    let (rt, mut call, seed_type) = (rt(), Call { level: Level(1), ..first.clone() }, &first.seed_type);
    let mut slot_types = Vec::new();
    for (at, Operand { slot_type, .. }) in first.operands.iter().enumerate() {
        let given = local("given", at);
        call.declarations.push(quote!(#given: #slot_type));
        slot_types.push(slot_type.clone());
    }
    call.declarations.push(quote!(d_first: &mut #seed_type));
    for slot_type in slot_types.into_iter().chain([quote!(#rt::Slot<'_, #seed_type, #rt::Write>)]) {
        let at = call.operands.len();
        let (slot, reread) = (local("slot", at), local("handed", at));
        call.operands.push(Operand { slot, slot_type, reread, reread_type: quote!(#rt::Reread<'_>) });
    }
    call
}
