//! The compiler behind `tangent-rs`. Depend on that crate, not on this one.

mod compile;
mod derive;
mod desugar;
mod emit;
mod ir;
mod optimize;
mod signature;
mod support;
mod templates;

use proc_macro::TokenStream;
use support::calls::{FunctionCall, MethodCall};
use syn::parse_macro_input;

/// Lets a struct or enum carry derivatives.
#[proc_macro_derive(Differentiable, attributes(constant))]
pub fn derive_differentiable(input: TokenStream) -> TokenStream {
    syn::parse(input).and_then(derive::expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __sweep(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as FunctionCall).sweep().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __sweep_only(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as FunctionCall).sweep_only().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __method(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as MethodCall).expand().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __float_rules(_: TokenStream) -> TokenStream {
    support::float_rules::expand().into()
}
