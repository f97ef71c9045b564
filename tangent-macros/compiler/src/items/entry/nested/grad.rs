//! The derivative of a gradient, in either mode, is a product with the Hessian.

use super::{Call, Operand};
use crate::autodiff::reverse::Arithmetic;
use crate::ir::Level;
use crate::items::entry::{Entry, Input, tuple};
use crate::items::function::Body;
use crate::items::names::{local, rt};
use crate::items::{bounds, joint};
use crate::signature::Parameter;
use crate::syntax::written_types::{bare, element, shows_lifetime};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::{Type, parse_quote};

impl Entry<'_> {
    pub(super) fn nested_grad(&self, has_value: bool) -> TokenStream {
        let (rt, Entry { names, function, .. }, operands) = (rt(), self, self.operands());
        let (result, (gradient_type, gradient)) = (function.result(), self.gradient());
        let paired =
            |value: TokenStream, rest: TokenStream| if has_value { quote!((#value, #rest)) } else { rest };
        let directions: Vec<Ident> = (0..self.inputs.len()).map(|at| local("direction", at)).collect();
        let adjoint_types: Vec<_> =
            self.varying().map(|(_, it)| function.adjoints().of(&it.written)).collect();
        let mut call = Call {
            level: Level(0),
            role: if has_value { "value_and_grad" } else { "grad" },
            generics: self.generics.clone(),
            declarations: self.declarations.clone(),
            output: paired(quote!(#result), gradient_type),
            seed_type: paired(quote!(#result), tuple(&adjoint_types)),
            operands,
        };
        let slots: Vec<TokenStream> =
            call.operands.iter().map(|Operand { slot, .. }| quote!(#slot)).collect();
        let flags: Vec<TokenStream> =
            self.parameters().map(|(_, Parameter { reread, .. })| quote!(#reread)).collect();
        let rereads = |names: &[Ident]| -> Vec<TokenStream> {
            let reread = |(at, parameter): (usize, &Parameter)| match (&names[at], parameter.reread) {
                (name, true) => quote!(::core::option::Option::Some(#name)),
                _ => quote!(::core::option::Option::None),
            };
            self.parameters().map(reread).collect()
        };
        let (zero, one) = (quote!(rt::Scalar::literal(0.0)), quote!(rt::Scalar::literal(1.0)));
        let lend_directions = self.spread(|number| {
            let direction = &directions[number];
            quote!(rt::lend(&mut #direction))
        });

        // One pullback gives the gradient, as the adjoint of the direction, and its tangent.
        let (prepare, sweep) =
            (self.inputs.iter().map(|it| it.prepare_all()), self.second_sweep(names, &flags, &slots));
        let targets = [lend_directions.clone(), self.spread(|number| self.inputs[number].slot())].concat();
        let pullback = Self::second_pullback(&rereads(names), &targets, [zero.clone(), one.clone()]);
        let (tangent, value) = (paired(quote!(d_value), tuple(&directions)), paired(quote!(value), gradient));
        let copies = self.copied(names);
        let mute = function.has_effects.then(|| quote!(let _rerun = rt::Rerun::begin();));
        let (first_order, value) = match self.may_meet_kink() {
            true => {
                let call = self.invoke(call.role, quote!(#(#copies),*));
                (quote!(let first_order = #call; #mute), quote!(first_order))
            }
            false => (quote!(), value),
        };
        let fused = self.fused_tangent(&call, has_value);
        let of_tangent = quote! {
            #fused
            #first_order
            #(#prepare)*
            #(let mut #directions: #adjoint_types = rt::nothing();)*
            let mut d_value = rt::nothing();
            let (value, pullback) = #sweep;
            #pullback
            *d_result = #tangent;
            #value
        };

        // The seed is the direction, and is known only later. So the function runs again, on copies.
        let (mut keep, mut recall) = (Vec::new(), Vec::new());
        let copies: Vec<Ident> = (0..names.len()).map(|at| local("argument", at)).collect();
        for (at, parameter) in self.parameters() {
            let (name, copy, kept, reread) =
                (&names[at], &copies[at], local("kept", at), &call.operands[at].reread);
            // A `&'static` is kept as it is, since no copy lives as long.
            let is_lent = parameter.reread && shows_lifetime(&parameter.written);
            let ty = match bare(&parameter.written) {
                Type::Reference(syn::TypeReference { elem, .. })
                    if is_lent && function.site().is_copied_by_derive(elem) =>
                {
                    let (one, copy_of) = element(elem)
                        .filter(|_| matches!(bare(elem), Type::Slice(_)))
                        .map_or((&**elem, quote!(copy_of)), |it| (it, quote!(copy_each)));
                    let adjoint = function.adjoints().of(one);
                    keep.push(
                        quote!(let #kept = (!flags[#at]).then(|| rt::#copy_of::<#one, #adjoint>(#name));),
                    );
                    recall.push(quote!(let #copy: &#elem = match (&#kept, #reread) {
                        (::core::option::Option::Some(kept), _) => kept,
                        (_, handed) => handed.unwrap(),
                    };));
                    parse_quote!(for<'__any> #one: #rt::Input<#adjoint, Gradient = #one>)
                }
                Type::Reference(reference) if is_lent && let Type::Slice(slice) = bare(&reference.elem) => {
                    keep.push(quote!(let #kept = rt::keep_slice(flags[#at], #name);));
                    recall.push(quote!(let #copy = rt::recall(#reread, &#kept);));
                    let ty = &slice.elem;
                    parse_quote!(for<'__any> #ty: ::core::clone::Clone + 'static)
                }
                Type::Reference(reference) if is_lent => {
                    keep.push(quote!(let #kept = rt::keep(flags[#at], #name);));
                    recall.push(quote!(let #copy = rt::recall(#reread, &#kept);));
                    let ty = &reference.elem;
                    parse_quote!(for<'__any> #ty: #rt::ToOwned<Owned: 'static>)
                }
                ty => {
                    keep.push(quote!(let #copy = rt::keep_owned(&#name);));
                    parse_quote!(for<'__any> #ty: ::core::clone::Clone + 'static)
                }
            };
            bounds::add(&mut call.generics, [ty]);
        }
        let seed = paired(quote!(of_value), tuple(directions.iter().map(|it| quote!(mut #it))));
        let sweep = self.second_sweep(&copies, &flags, &lend_directions);
        let targets = [slots, vec![quote!(rt::unlent()); names.len()]].concat();
        let pullback = Self::second_pullback(
            &rereads(&copies),
            &targets,
            [if has_value { quote!(of_value) } else { zero }, one],
        );
        let is_muted = if function.repeats_effects { quote!(false) } else { quote!({ #rt::CAN_MUTE }) };
        let effects = parse_quote!(for<'__any> #rt::Holds<#is_muted>: #rt::HasNoEffects);
        bounds::add(&mut call.generics, function.has_effects.then_some(effects));
        let name = function.name.to_string();
        let rerun = Rerun {
            keep: quote!(#(#keep)*),
            recall: quote!(#(#recall)* #mute),
            check: quote!(rt::check_rerun(#name, first, second);),
            flags,
            rereads: [rereads(names), rereads(&copies)],
            copies,
            adjoint_types,
        };
        let Rerun { keep, recall, check, .. } = &rerun;
        let (both, value) =
            (self.invoke("value_and_grad", quote!(#(#names),*)), paired(quote!(first), quote!(gradient)));
        let forward = quote!(#keep let (first, gradient) = #both; let value = #value;);
        let product = (!function.follows_trait()).then(|| {
            let additions = self
                .varying()
                .zip(&self.inputs)
                .map(|((at, _), it)| it.add_fresh_to(&call.operands[at].slot));
            let product =
                self.joint_product(&rerun.copies, &lend_directions, quote!(#check #(#additions)* return;));
            if has_value {
                quote!(if of_value == <#result as rt::Scalar>::literal(0.0) { #product })
            } else {
                product
            }
        });
        let backward = quote! {
            #recall
            let (#seed, mut d_value) = (seed, rt::nothing());
            #product
            let (second, pullback) = #sweep;
            #check
            #pullback
        };
        let second = (function.order > 2).then(|| self.second_rules(&call, &rerun, has_value));
        self.rules(&call, of_tangent, forward, backward)
            .into_iter()
            .chain(second.into_iter().flatten())
            .collect()
    }

    /// Ends the tangent function of a repeatable function, whose runs no one can count. The gradient keeps the bits of its own.
    fn fused_tangent(&self, call: &Call, has_value: bool) -> Option<TokenStream> {
        let Entry { names, function, .. } = self;
        let is_repeatable =
            matches!(&function.body, Body::Compiled(it) if it.arithmetic() == Arithmetic::Plain);
        (is_repeatable && !function.follows_trait()).then_some(())?;
        let slots: Vec<&Ident> = call.operands.iter().map(|it| &it.slot).collect();
        let (lent, arguments) =
            (Vec::from_iter(slots.iter().map(|it| quote!(#it.reread()))), self.copied(names));
        let (product, value) = (
            tuple(self.inputs.iter().map(Input::fresh_adjoint)),
            self.invoke(call.role, quote!(#(#arguments),*)),
        );
        let slope = self.invoke(&Level(1).tangent(), quote!(#(#arguments,)* #(#lent,)* &mut d_result.0));
        let store =
            if has_value { quote!(#slope; d_result.1 = #product;) } else { quote!(*d_result = #product;) };
        let run = self.joint_product(names, &lent, quote!(#store return value;));
        Some(quote!(#(let mut #slots = #slots;)* let value = #value; #run))
    }

    /// Runs the joint function of `hvp`, whose loops are fused, and then `finish`. It gives a NaN value where it is unsure.
    fn joint_product(
        &self,
        arguments: &[Ident],
        directions: &[TokenStream],
        finish: TokenStream,
    ) -> TokenStream {
        let (declarations, lent): (Vec<_>, Vec<_>) =
            self.varying().zip(&self.inputs).map(|((at, _), input)| input.fresh(&arguments[at])).unzip();
        let (arguments, lent) = (self.copied(arguments), lent.into_iter().flatten());
        let run = self.invoke(
            &joint::role(Level(1)),
            quote!(#(#arguments,)* #(#directions,)* #(#lent,)* rt::Scalar::literal(1.0)),
        );
        let returned = self.inputs.iter().filter_map(Input::returned);
        quote! {
            #(#declarations)*
            let (second, #(#returned),*) = #run;
            if !rt::shortcuts::has_nan(&second) {
                #finish
            }
        }
    }

    /// Arguments that leave these variables as they are.
    fn copied(&self, names: &[Ident]) -> Vec<TokenStream> {
        let copy = |(at, parameter): (usize, &Parameter)| match (&names[at], bare(&parameter.written)) {
            (name, Type::Reference(_)) => quote!(#name),
            (name, _) => quote!(rt::keep_owned(&#name)),
        };
        self.parameters().map(copy).collect()
    }
}

/// How a pullback runs the function again.
pub(super) struct Rerun {
    pub keep: TokenStream,
    /// It declares `copies`, and mutes the function.
    pub recall: TokenStream,
    /// It compares the values `first` and `second`.
    pub check: TokenStream,
    pub copies: Vec<Ident>,
    pub flags: Vec<TokenStream>,
    /// What a pullback is handed again: of the arguments, and of the copies.
    pub rereads: [Vec<TokenStream>; 2],
    /// Those of the varying parameters.
    pub adjoint_types: Vec<TokenStream>,
}
