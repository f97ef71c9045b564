//! The rows of a function's Jacobian, from running its adjoint template once for each scalar of the result.
//!
//! They give forward mode where the result is no float, and reverse mode where an argument cannot be kept for later.

use super::body::derivative;
use super::template::Template;
use crate::items::function::Function;
use crate::items::names::local;
use crate::signature::Mode;
use crate::syntax::written_types::bare;
use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

/// A closure from `d[y]` to the scalars of the arguments' derivatives. It reads `value`, the borrowed arguments, and the
/// `kept` copies of the others.
pub fn row(template: &Template, function: &Function) -> TokenStream {
    let (mut bindings, mut derivatives) = (Vec::new(), Vec::new());
    for (at, (parameter, name)) in function.signature.parameters.iter().zip(template.arguments()).enumerate()
    {
        let (kept, mutability) = (local("kept", at), template.mutability(at + 1));
        if parameter.mode != Mode::Constant || template.body.mentions(name) {
            bindings.push(match bare(&parameter.written) {
                Type::Reference(_) => quote!(let #mutability #name = #name;),
                _ => quote!(let #mutability #name = rt::keep_owned(&#kept);),
            });
        }
        if parameter.mode != Mode::Constant {
            let derivative = derivative(name);
            bindings.push(quote!(let mut #derivative = rt::Parameter::zero_gradient(&#name);));
            derivatives.push(derivative);
        }
    }
    let (result, value, declared, mutability) =
        (&template.names[0], local("value", 0), &template.types[0], template.mutability(0));
    let seen = if template.borrows_result() { quote!(&#value) } else { quote!(rt::keep_owned(&#value)) };
    let (seed, block, ty) = (derivative(result), template.body.contributing(), template.result());
    quote!(|#seed: rt::GradientOf<#ty>| {
        let #mutability #result: #declared = #seen;
        #(#bindings)*
        rt::run(|| #block);
        rt::concatenated([#(rt::Differentiable::to_scalars(&#derivatives)),*])
    })
}
