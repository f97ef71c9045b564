//! The sweep that an adjoint template stands for: it calls the plain function, and its pullback runs the template.

use super::body::derivative;
use super::template::Template;
use crate::items::function::Function;
use crate::items::names::{self, local};
use crate::items::sweep;
use crate::signature::{Form, Mode};
use crate::syntax::written_types::bare;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

/// The block of the sweep.
pub fn body(template: &Template, function: &Function) -> TokenStream {
    let (flags, seed, is_all_reached) = (local("reread", 0), local("seed", 0), local("is_all_reached", 0));
    let (mut keep, mut recall, mut deliver) = (Vec::new(), Vec::new(), Vec::new());
    let (mut rereads, mut slots) = (Vec::new(), Vec::new());
    // For the constants that may not be `Clone`.
    let (mut lost, mut late, mut derivatives) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (parameter, name)) in function.signature.parameters.iter().zip(template.arguments()).enumerate()
    {
        let (reread, slot, kept) = (local("handed", at), local("slot", at), local("kept", at));
        let (mutability, span) = (template.mutability(at + 1), template.types[at + 1].span());
        if parameter.mode != Mode::Constant || template.body.mentions(name) {
            if parameter.mode == Mode::Constant && parameter.ty.is_ref() && parameter.ty.peeled().is_opaque()
            {
                keep.push(quote_spanned!(span=> let #kept = (&&rt::Consulted(#name)).copied_(#flags[#at]);));
                lost.push(quote!(!#flags[#at] && #kept.is_none()));
                late.push(quote_spanned!(span=> let #mutability #name = rt::recall_copy(#reread, &#kept);));
            } else if matches!(bare(&parameter.written), Type::Reference(_)) {
                let copy = if parameter.mode == Mode::Varying(Form::Slice) {
                    quote!(keep_slice)
                } else {
                    quote!(keep)
                };
                keep.push(quote_spanned!(span=> let #kept = rt::#copy(#flags[#at], #name);));
                recall.push(quote_spanned!(span=> let #mutability #name = rt::recall(#reread, &#kept);));
            } else {
                keep.push(quote_spanned!(span=> let #kept = rt::keep_owned(&#name);));
                recall.push(quote!(let #mutability #name = #kept;));
            }
        }
        if let Mode::Varying(form) = parameter.mode {
            let (derivative, subject) = (derivative(name), format!("`{name}`"));
            recall.push(match form {
                Form::Slice => quote_spanned!(span=> let mut #derivative = rt::zero_each(#name);),
                _ => quote_spanned!(span=> let mut #derivative = rt::Parameter::zero_gradient(&#name);),
            });
            derivatives.push(derivative.clone());
            deliver.push(quote!(let #derivative = rt::returned(#derivative, #is_all_reached);));
            deliver.push(match form {
                Form::Slice => {
                    let len = local("len", at);
                    recall.push(quote!(let #len = #name.len();));
                    quote!(rt::deliver_each(#slot, #derivative, #subject, #len);)
                }
                Form::Local | Form::Reference => quote!(#slot.add(rt::Parameter::to_adjoint(&#derivative));),
            });
        }
        rereads.push(reread);
        slots.push(slot);
    }

    let (name, result, call) = (&template.names[0], template.result(), template.call());
    let (value, kept, d_result) = (local("value", 0), local("result", 0), derivative(name));
    let (borrow, mutability) = (template.borrows_result().then(|| quote!(&)), template.mutability(0));
    let (patterns, types) =
        (rereads.iter().chain(&slots).chain([&seed]), sweep::pullback_parameters(function));
    let (block, declared) = (template.body.contributing(), &template.types[0]);
    let closure = quote_spanned!(Span::mixed_site()=> move |#(#patterns: #types),*|);
    let (rt, (_, rename)) = (names::rt(), function.receiver(template.arguments()));
    let keep_result = quote_spanned!(result.span()=> let #kept = rt::keep_owned(&#value););
    let (rows, run) = (local("rows", 0), quote!(#(#late)* rt::run(|| #block);));
    // Without a copy, the template runs now for every seed.
    let (early, run) = if lost.is_empty() {
        (None, run)
    } else {
        let row = super::rows::row(template, function);
        let replay = quote!(let scalars = &mut rt::through_rows(rows, &#d_result); #(rt::read_scalars(&mut #derivatives, scalars);)*);
        (
            Some(quote!(let #rows = (#(#lost)||*).then(|| rt::all_rows(&#value, #row));)),
            quote!(match &#rows { ::core::option::Option::Some(rows) => { #replay } _ => { #run } }),
        )
    };
    quote!({
        use #rt as rt;
        use rt::{Copied as _, Uncopied as _};
        #rename
        #(#keep)*
        let #value: #result = #call;
        #keep_result
        #early
        (#value, #closure {
            let ::core::option::Option::Some((#d_result, #is_all_reached)) = rt::received(&#kept, #seed) else { return };
            let #mutability #name: #declared = #borrow #kept;
            #(#recall)*
            #run
            #(#deliver)*
        })
    })
}
