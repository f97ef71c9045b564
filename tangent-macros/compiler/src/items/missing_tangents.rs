//! Whether forward mode has a rule for all that a function reaches, as a constant that a bound can test.
//!
//! Only a function that is known to reach a template without a scalar result gets one. The others, such as one whose
//! callee is in another crate, are refused by `rt::no_tangent` when they are built.

use super::function::{Body, Function};
use super::names::rt;
use crate::signature::Place;
use crate::syntax::marks;
use proc_macro2::TokenStream;
use quote::quote;

/// An expression, unless it is plainly true.
pub fn has_tangents(function: &Function) -> Option<TokenStream> {
    let (rt, Body::Compiled(compiled)) = (rt(), &function.body) else { return None };
    let (mut callees, site) = (compiled.outer_callees(), function.site());
    callees.retain(|path| {
        let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let is_template = site.templates_named(&marks::written(&name)).any(|it| !it.has_float_result);
        // A constant cannot depend on itself.
        let leads_back = |it: crate::types::Called| site.function.is_none_or(|own| it.calls(own));
        is_template || site.callee(&name).is_some_and(|it| it.may_lack_tangent() && !leads_back(it))
    });
    let callees: Vec<TokenStream> = callees.iter().map(|path| marks::erased(quote!(#path))).collect();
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

/// The constant that its callers may read.
pub fn announce(function: &Function) -> Option<TokenStream> {
    let is_free = function.place() == Place::Free && function.prefix.is_empty();
    let condition = has_tangents(function).filter(|_| is_free);
    let visibility = &function.visibility;
    condition.map(|condition| quote!(#[doc(hidden)] #[allow(dead_code)] #visibility const HAS_TANGENT: bool = #condition;))
}
