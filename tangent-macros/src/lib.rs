//! The compiler behind `tangent-rs`. Depend on that crate, not on this one.

mod analysis;
mod compile;
mod crate_name;
mod derive;
mod desugar;
mod emit;
mod expand;
mod forward;
mod ir;
mod lower;
mod neighbours;
mod optimize;
mod partials;
mod reverse;
mod seen;
mod signature;
mod support;
mod templates;
mod verify;

use proc_macro::TokenStream;
use support::calls::{FunctionCall, MethodCall};
use syn::parse_macro_input;

/// Generates the derivatives of a function, or of every function in an `impl` block, a trait or an inline `mod`.
///
/// A free function `f` gets `f::grad`, `f::value_and_grad`, `f::grad_into`, `f::vjp` and `f::SOURCE`. A method
/// `m` gets `m_grad` and so on, and `M_SOURCE`.
///
/// | Option | Meaning |
/// |---|---|
/// | `wrt(a, b)` | The parameters to differentiate by. The default is all that can carry a derivative and are not marked `#[constant]`. |
/// | `out(r)` | `&mut` parameters that are outputs only. |
/// | `aux` | The function returns `(scalar, extras)`. The entry points differentiate the scalar, and hand the extras back with the value. |
/// | `order = 2`, `order = 3` | Adds `hvp` and `hessian`, and then `third`. Callees need the same order. |
/// | `name = other` | The name of the derivatives, for when the function's own is taken. |
/// | `optimize = false` | Leaves the optimiser out. |
/// | `stages` | Also generates `STAGES`, the result of each stage of the compiler, and `GRAPH`, the normal form for Graphviz. |
/// | `skip` | Leaves one item of a block out. |
/// | `foreign` | On the impl of a trait that has no `#[grad]`: makes the derivatives inherent methods. |
/// | `dyn` | On a trait with supertraits that the macro does not know: lets its objects carry derivatives. |
/// | `boxed` | For recursion that the macro does not see, which rustc reports as a recursive opaque type. |
#[proc_macro_attribute]
pub fn grad(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::grad(arguments.into(), item.into()).into()
}

/// Gives a function or a method its derivative, from a template: for code that `#[grad]` cannot see, or in place
/// of what it would generate.
///
/// The template's first parameter is the result and the others are the arguments. `d[x]` is the derivative that
/// belongs to `x`, and an assignment adds to it. An argument with no `d[..]` is a constant.
///
/// `#[adjoint(f)]` serves the calls that name `f` through this module. `#[adjoint(Type::method)]` serves those
/// that have the template's own name in scope. `#[adjoint(path::to::f, name = g)]` leaves `f` as it is, and
/// declares a function `g` that calls it and has the rule.
///
/// For a scalar result the template serves forward mode and higher orders too. If it calls another function on a
/// varying value, higher orders need `order = 2` or `order = 3`, and a derivative of that function.
#[proc_macro_attribute]
pub fn adjoint(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::custom::expand(expand::custom::Kind::Adjoint, arguments.into(), item.into()).into()
}

/// Gives forward mode a rule for a function whose result is not a scalar. It goes in the same module as the
/// function's [`macro@adjoint`] template and is written alike, but reads the arguments' derivatives and assigns the
/// result's. With `order = 2` or `order = 3` it serves higher orders too.
#[proc_macro_attribute]
pub fn tangent(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::custom::expand(expand::custom::Kind::Tangent, arguments.into(), item.into()).into()
}

/// Tests the derivatives of one call: `check!(loss(&w, &data))`, or `check!(model.energy(x))`.
///
/// It compares the plain function's value with that of each mode, and every entry of the Jacobian in reverse
/// mode, in forward mode and by finite differences. Choose a point that is not on a kink.
///
/// # Panics
///
/// On a mismatch. The message names the parameter, the element and the three values.
#[proc_macro]
pub fn check(call: TokenStream) -> TokenStream {
    support::check::expand(call.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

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
