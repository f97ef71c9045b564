//! Refuses a trait's method that an inherent one with no derivative hides.
//!
//! For `a.m()` rustc would pick the inherent `m`, and for `a.m_sweep()` the trait's. In a module with no trait in
//! scope, the two paths show which of them the type has of its own. That module cannot repeat an impl's generics.

use super::names::{rt, sibling};
use crate::ir::Ty;
use crate::signature::Types;
use crate::syntax::written_types::{bare, last_segment};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Ident, ItemImpl, Type};

/// `methods` are those of the impl that have a derivative.
pub fn check(block: &ItemImpl, methods: &[Ident]) -> TokenStream {
    let this = &block.self_ty;
    // Another crate's type, such as `Vec<f64>`, may have rules for its inherent methods that this cannot see.
    let is_own = matches!(bare(this), Type::Path(it) if it.path.segments.iter().all(|it| it.arguments.is_none())
        && last_segment(&it.path).0 != "String");
    if !is_own
        || !matches!(Types::default().of(this), Ty::Named(_))
        || !block.generics.params.is_empty()
        || methods.is_empty()
    {
        return TokenStream::new();
    }
    let (rt, attributes) = (rt(), super::inherited(&block.attrs));
    let sweeps: Vec<Ident> = methods.iter().map(|method| sibling(method, "sweep")).collect();
    let checks = methods.iter().zip(&sweeps).map(|(method, sweep)| {
        quote_spanned!(method.span()=> rt::unhidden::<This>((This::#method.presence(), This::#sweep.presence()));)
    });
    quote! {
        #attributes
        const _: () = {
            impl #rt::Subject for __inherent::Key {
                type Type = #this;
            }

            #[no_implicit_prelude]
            mod __inherent {
                use #rt::{self as rt, Presence as _};

                pub(super) struct Key;
                type This = <Key as rt::Subject>::Type;

                trait Otherwise {
                    #(const #methods: rt::NoMethod = rt::NoMethod;)*
                    #(const #sweeps: rt::NoMethod = rt::NoMethod;)*
                }
                impl Otherwise for This {}

                fn check() {
                    #(#checks)*
                }
            }
        };
    }
}
