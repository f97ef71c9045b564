//! The tangent function that an adjoint template stands for. For a scalar result, its gradient serves.

use super::template::Template;
use crate::expand::function::Function;
use crate::expand::names::{self, local};
use crate::expand::{bounds, tangent};
use crate::forward::Outlet;
use crate::signature::{Form, Mode, Place};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

/// The signature and the block.
pub fn definition(
    template: &Template,
    function: &Function,
    errors: &mut Vec<Error>,
) -> (TokenStream, TokenStream) {
    let tangent = tangent::derived(function, &Outlet::Parameter, errors);
    let ((head, _), names, rt) =
        (tangent::definition(&tangent, errors), tangent.parameter_names(), names::rt());
    if !function.signature.result.is_float() {
        return (head, quote!({ #rt::no_tangent::<Self, _>() }));
    }
    let (count, out, value) = (template.arguments().len(), names.last(), local("value", 0));
    let (mut prepare, mut slots, mut terms) = (Vec::new(), Vec::new(), Vec::new());
    for (at, parameter) in function.signature.parameters.iter().enumerate() {
        let Mode::Varying(form) = parameter.mode else {
            slots.push(quote!(rt::unlent()));
            continue;
        };
        let (name, slot, frame, partials) =
            (&names[at], &names[count + at], local("frame", at), local("partials", at));
        prepare.push(quote! {
            let #frame = rt::Parameter::zero_gradient(&#name);
            let mut #partials = rt::Parameter::to_adjoint(&#frame);
        });
        slots.push(quote!(rt::lend(&mut #partials)));
        let direction = match form {
            Form::Slice => quote!(rt::Seq(#slot.view(#frame.len()).to_vec())),
            Form::Local | Form::Reference => quote!(#slot.value()),
        };
        terms.push(quote!(rt::contract(#direction, #partials, #frame)));
    }
    let (sweep, generics) = (function.item("sweep"), function.generics());
    let (turbofish, agains) =
        (bounds::arguments(&generics), vec![quote!(::core::option::Option::None); count]);
    let (leading, rest) = names[..count].split_at(usize::from(function.place() != Place::Free));
    let body = quote!({
        use #rt as rt;
        #(#prepare)*
        let (#value, pullback) = Self::#sweep::<#(#turbofish),*>(#(#leading,)* [false; #count], #(#rest),*);
        pullback(#(#agains,)* #(#slots,)* rt::Scalar::literal(1.0));
        *#out = rt::Scalar::literal(0.0 #(+ #terms)*);
        #value
    });
    (head, body)
}
