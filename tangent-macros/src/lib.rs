//! The macros of `tangent-rs`, which hand their input to `tangent-compiler`. Depend on `tangent-rs`, which documents them.

use proc_macro::TokenStream;
use syn::parse_macro_input;
use tangent_compiler::runtime_macros::calls::{FunctionCall, MethodCall};
use tangent_compiler::{items, runtime_macros};

#[proc_macro_attribute]
pub fn grad(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::grad(arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn adjoint(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::custom::expand(items::custom::Kind::Adjoint, arguments.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn tangent(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::custom::expand(items::custom::Kind::Tangent, arguments.into(), item.into()).into()
}

#[proc_macro]
pub fn check(call: TokenStream) -> TokenStream {
    runtime_macros::check::expand(call.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro]
pub fn differentiable(input: TokenStream) -> TokenStream {
    items::offered::differentiable(input.into()).into()
}

#[proc_macro]
pub fn differentiate(closure: TokenStream) -> TokenStream {
    items::offered::differentiate(closure.into()).into()
}

#[proc_macro]
pub fn root(input: TokenStream) -> TokenStream {
    items::offered::root(input.into()).into()
}

#[proc_macro]
pub fn fixed_point(input: TokenStream) -> TokenStream {
    items::offered::fixed_point(input.into()).into()
}

#[proc_macro]
pub fn minimum(input: TokenStream) -> TokenStream {
    items::offered::minimum(input.into()).into()
}

#[proc_macro]
pub fn linear(input: TokenStream) -> TokenStream {
    items::offered::linear(input.into()).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __offered(arguments: TokenStream, item: TokenStream) -> TokenStream {
    items::offered::offered(arguments.into(), item.into()).into()
}

#[proc_macro_derive(Differentiable, attributes(constant))]
pub fn derive_differentiable(input: TokenStream) -> TokenStream {
    syn::parse(input).and_then(items::offered::derive).unwrap_or_else(syn::Error::into_compile_error).into()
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
pub fn __call(input: TokenStream) -> TokenStream {
    runtime_macros::readable::call(input.into(), false).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __any_call(input: TokenStream) -> TokenStream {
    runtime_macros::readable::call(input.into(), true).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __back(input: TokenStream) -> TokenStream {
    runtime_macros::readable::back(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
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
pub fn __tangent_directions(input: TokenStream) -> TokenStream {
    parse_macro_input!(input with runtime_macros::calls::directions).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __method_tangent(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as MethodCall).tangent().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __tangent_rules(family: TokenStream) -> TokenStream {
    runtime_macros::rules::family(&parse_macro_input!(family as syn::Ident)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __linear_rules(input: TokenStream) -> TokenStream {
    runtime_macros::rules::linear::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __float_rules(_: TokenStream) -> TokenStream {
    runtime_macros::float_rules::expand().into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __component_rules(input: TokenStream) -> TokenStream {
    runtime_macros::rules::components::expand(input.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __partials(input: TokenStream) -> TokenStream {
    runtime_macros::partials::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_attribute]
pub fn rules(options: TokenStream, block: TokenStream) -> TokenStream {
    runtime_macros::rules::libraries::expand(options.into(), block.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __with_array_ref(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __without_array_ref(options: TokenStream, item: TokenStream) -> TokenStream {
    runtime_macros::array_refs::remove(options.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
