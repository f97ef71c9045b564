//! The hidden methods through which an inlined helper reaches the private fields of a derived struct from another module.
//!
//! An accessor gives an array of one element, so that `.accessor()[0]` can take the place of `.field` in any expression. Unlike a
//! field it borrows all of the struct; `lower/privacy.rs` makes sure that this does no harm.

use super::marks;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote_spanned};

pub fn name(member: &syn::Member, is_mutable: bool) -> Ident {
    let access = if is_mutable { "write" } else { "read" };
    format_ident!("__{access}_{}", marks::field_name(member))
}

/// It takes all the fields, in the order of their declaration.
pub fn constructor() -> Ident {
    format_ident!("__from_fields")
}

/// It gives a tuple with a `&mut` to each field, in the same order. That serves a statement which needs several at once.
pub fn splitter() -> Ident {
    format_ident!("__split")
}

/// What follows the dot.
pub fn field(member: &syn::Member, is_mutable: bool, span: Span) -> TokenStream {
    let name = name(member, is_mutable);
    quote_spanned!(span=> #name()[0])
}
