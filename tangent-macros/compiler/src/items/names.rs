//! The one home of the names that `#[grad]` gives to items and to its own variables.
//!
//! A free function `f` has `f::sweep`, `f::joint`, `f::grad` and `f::SOURCE`. A method `m` has `m_sweep`,
//! `m_joint`, `m_tried`, `m_grad`, `M_SOURCE`, `m_lens`, and in a trait `m_is_skipped` and `__tried_m`.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

/// The runtime, as signatures name it.
pub fn rt() -> TokenStream {
    let tangent = crate::syntax::crate_name::ident(Span::call_site());
    quote!(::#tangent::__private)
}

/// What starts every generated body.
pub fn imports() -> TokenStream {
    let rt = rt();
    quote!(use #rt as rt; use rt::rules::*;)
}

pub fn sibling(method: &Ident, role: &str) -> Ident {
    format_ident!("{}_{role}", method.unraw(), span = method.span())
}

pub fn sibling_constant(method: &Ident, role: &str) -> Ident {
    format_ident!("{}_{role}", method.unraw().to_string().to_uppercase(), span = method.span())
}

/// The methods that every impl of a `#[grad]` trait of this order must have. rustc's error about one is our message.
pub fn required(order: usize) -> impl Iterator<Item = Ident> {
    let higher = (2..=order).map(|order| format_ident!("this_impl_needs_order_{order}"));
    [format_ident!("this_impl_needs_the_grad_attribute")].into_iter().chain(higher)
}

/// The lifetime of a borrow that a closure returns.
pub fn closure_lifetime() -> syn::Lifetime {
    lifetime("lent", 0)
}

/// A variable that no name of the user's or of the compiler's can hide.
pub fn local(role: &str, position: usize) -> Ident {
    format_ident!("__{role}{position}", span = Span::mixed_site())
}

/// A parameter that shows in the documentation.
pub fn parameter(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The type parameter for an `impl Trait` argument.
pub fn type_parameter(position: usize, span: Span) -> Ident {
    format_ident!("__Impl{position}", span = span)
}

pub fn lifetime(role: &str, position: usize) -> syn::Lifetime {
    syn::Lifetime::new(&format!("'__{role}{position}"), Span::call_site())
}
