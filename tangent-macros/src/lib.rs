//! The compiler behind `tangent-rs`. Depend on that crate, which also documents these macros.

mod analysis;
mod compile;
mod crate_name;
mod derive;
mod desugar;
mod emit;
mod expand;
mod finite;
mod forward;
mod ir;
mod lower;
mod neighbours;
mod optimize;
mod partials;
mod reverse;
mod seen;
mod shortcuts;
mod signature;
mod support;
mod templates;
mod verify;

use proc_macro::TokenStream;
use support::calls::{FunctionCall, MethodCall};
use syn::parse_macro_input;

#[proc_macro_attribute]
pub fn grad(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::grad(arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn adjoint(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::custom::expand(expand::custom::Kind::Adjoint, arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tangent(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::custom::expand(expand::custom::Kind::Tangent, arguments.into(), item.into()).into()
}

#[proc_macro]
pub fn check(call: TokenStream) -> TokenStream {
    support::check::expand(call.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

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
pub fn __tangent(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as FunctionCall).tangent(true).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __tangent_only(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as FunctionCall).tangent(false).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __tangent_lanes(input: TokenStream) -> TokenStream {
    parse_macro_input!(input with support::calls::lanes).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __method_tangent(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as MethodCall).tangent().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __tangent_rules(family: TokenStream) -> TokenStream {
    support::rules::family(&parse_macro_input!(family as syn::Ident)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __linear_rules(input: TokenStream) -> TokenStream {
    support::rules::linear::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __float_rules(_: TokenStream) -> TokenStream {
    support::float_rules::expand().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __component_rules(input: TokenStream) -> TokenStream {
    support::rules::components::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __partials(input: TokenStream) -> TokenStream {
    partials::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __rules(options: TokenStream, block: TokenStream) -> TokenStream {
    support::rules::libraries::expand(options.into(), block.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
