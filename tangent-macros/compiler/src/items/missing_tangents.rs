//! Whether forward mode has a rule for all that a function reaches, as a constant that a bound can test.
//!
//! Only a function that is known to reach a template without a scalar result gets one. The others, such as one that
//! comes before its callee, are refused by `rt::no_tangent` when they are built.

use super::function::{Body, Function};
use super::names::rt;
use crate::index::expanded::rules::{self, Rules};
use crate::signature::Place;
use proc_macro2::TokenStream;
use quote::quote;

/// An expression, unless it is plainly true.
pub fn has_tangents(function: &Function) -> Option<TokenStream> {
    let (rt, Body::Compiled(compiled)) = (rt(), &function.body) else { return None };
    let mut callees = compiled.outer_callees();
    callees.retain(|path| {
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        function.name != name && rules::of(&name).may_lack_tangent
    });
    (!callees.is_empty()).then(|| {
        quote!(true #(&& {
        #[allow(dead_code, non_camel_case_types)]
        enum __callee {}
        {
            #[allow(unused_imports)]
            use {#callees as __callee, #rt::MayHaveTangent as _};
            __callee::HAS_TANGENT
        }
    })*)
    })
}

/// Tells later expansions about a function, and gives the constant that they may then read.
pub fn announce(function: &Function) -> Option<TokenStream> {
    let is_free = function.place() == Place::Free;
    let condition = has_tangents(function).filter(|_| is_free);
    let Function { name, order, has_effects, visibility, .. } = function;
    rules::note(
        name,
        Rules { is_free, order: *order, has_effects: *has_effects, may_lack_tangent: condition.is_some() },
    );
    condition.map(|condition| quote!(#[doc(hidden)] #[allow(dead_code)] #visibility const HAS_TANGENT: bool = #condition;))
}
