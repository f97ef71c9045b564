//! A tangent function's added parameters have lifetimes too, so a result can no longer leave its own unsaid.

use super::names;
use super::normalize::with_lifetimes;
use crate::signature::{Callable, Signature};
use syn::{Lifetime, Type, parse_quote};

pub fn name_result_lifetime(sig: &mut syn::Signature, signature: &mut Signature) {
    let parameters = signature.parameters.iter_mut().filter(|it| !it.is_receiver && it.callable.is_none());
    name_in(sig, parameters.map(|parameter| &mut parameter.written));
}

/// The same in the signature alone.
pub fn name_written_result_lifetime(sig: &mut syn::Signature) {
    let mut inputs = sig.inputs.clone();
    let types = inputs.iter_mut().filter_map(|input| match input {
        syn::FnArg::Typed(typed) => Some(&mut *typed.ty),
        syn::FnArg::Receiver(_) => None,
    });
    name_in(sig, types);
    sig.inputs = inputs;
}

fn name_in<'a>(sig: &mut syn::Signature, inputs: impl Iterator<Item = &'a mut Type>) {
    let borrows_self = sig.receiver().is_some_and(|receiver| matches!(*receiver.ty, Type::Reference(_)));
    let (syn::ReturnType::Type(_, result), false) = (&mut sig.output, borrows_self) else { return };
    let fresh = names::lifetime("result", 0);
    if name(inputs, result, &fresh) {
        sig.generics.params.insert(0, parse_quote!(#fresh));
    }
}

pub fn name_closure_lifetime(Callable { inputs, output, .. }: &mut Callable) {
    name(inputs.iter_mut(), output, &names::closure_lifetime());
}

/// Gives an elided lifetime of `output` the name of the one in `inputs`. Returns whether that took `fresh`.
fn name<'a>(inputs: impl Iterator<Item = &'a mut Type>, output: &mut Type, fresh: &Lifetime) -> bool {
    let mut is_elided = false;
    with_lifetimes(output, |lifetime| {
        is_elided |= lifetime.ident == "_";
        lifetime.clone()
    });
    if !is_elided {
        return false;
    }
    let or =
        |lifetime: &Lifetime, name: &Lifetime| if lifetime.ident == "_" { name } else { lifetime }.clone();
    let mut name: Lifetime = parse_quote!('static);
    for input in inputs {
        *input = with_lifetimes(input, |lifetime| {
            name = or(lifetime, fresh);
            name.clone()
        });
    }
    *output = with_lifetimes(output, |lifetime| or(lifetime, &name));
    name == *fresh
}
