//! The `#[constant]` on a parameter.

use crate::signature::is_constant_mark;
use crate::types::Called;
use syn::{FnArg, parse_quote};

/// Marks the parameters that the index says a function holds constant.
pub fn hold_parameters(sig: &mut syn::Signature, called: Called) {
    for (at, input) in sig.inputs.iter_mut().enumerate() {
        let (FnArg::Receiver(syn::Receiver { attrs, .. }) | FnArg::Typed(syn::PatType { attrs, .. })) = input;
        attrs.extend((at < called.parameters.len() && called.holds(at)).then(|| parse_quote!(#[constant])));
    }
}

pub fn strip_marks(sig: &mut syn::Signature) {
    for input in &mut sig.inputs {
        let (FnArg::Receiver(syn::Receiver { attrs, .. }) | FnArg::Typed(syn::PatType { attrs, .. })) = input;
        attrs.retain(|attribute| !is_constant_mark(attribute));
    }
}
