//! The types of adjoints, as generated signatures write them.
//!
//! Those of std's types are spelled out, which reads better than `AdjointOf<..>` and leaves no lifetime or
//! error type behind. The rest are *leaves*, for rustc to look up.

use super::enclosure::Aliases;
use super::names::rt;
use super::normalize::{spell_out_self, with_lifetimes};
use crate::ir::Ty;
use crate::signature::Types;
use crate::syntax::written_types::{any_ident, bare, constructor, is_mutable_view, mentions, peeled};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Type, parse_quote};

#[derive(Clone, Copy)]
pub struct Adjoints<'a> {
    pub types: &'a Types,
    pub this: Option<&'a Type>,
    pub constants: &'a [Ident],
    pub aliases: Option<&'a Aliases>,
}

impl Adjoints<'_> {
    /// The adjoint of `ty`, or of what it borrows. A leaf that carries no derivative has the adjoint `Inert`.
    pub fn of(&self, ty: &Type) -> TokenStream {
        let rt = rt();
        let is_generic =
            |name: &Ident| name == "Self" || self.types.is_parameter(name) || self.constants.contains(name);
        self.spell(ty, &mut |leaf| match self.aliases {
            _ if any_ident(leaf, &is_generic) => strict(leaf),
            // An alias cannot leave out a lifetime, as a signature can.
            Some(aliases) if self.types.site.is_plain_type(leaf) => aliases.of(leaf).into_token_stream(),
            _ => quote!(#rt::adjoint_of!(#leaf)),
        })
    }

    /// Statements that fail, once and at the user's type, for each leaf that carries no derivative.
    pub fn require(&self, ty: &Type) -> TokenStream {
        let require = |leaf: &Type| quote_spanned!(leaf.span()=> rt::require_varying::<#leaf>(););
        self.leaves(ty).iter().map(require).collect()
    }

    pub fn leaves(&self, ty: &Type) -> Vec<Type> {
        let mut leaves = Vec::new();
        self.spell(ty, &mut |leaf| {
            leaves.push(leaf.clone());
            TokenStream::new()
        });
        leaves
    }

    fn spell(&self, ty: &Type, leaf: &mut dyn FnMut(&Type) -> TokenStream) -> TokenStream {
        self.part(peeled(&spell_out_self(ty, self.this)), leaf)
    }

    fn part(&self, ty: &Type, leaf: &mut dyn FnMut(&Type) -> TokenStream) -> TokenStream {
        let (rt, ty) = (rt(), bare(ty));
        let (name, arguments) = constructor(ty).unwrap_or_default();
        let name = if let Type::Path(it) = ty { self.types.std_name(&it.path, &name) } else { "" };
        match (ty, name, &arguments[..], self.types.of(ty)) {
            (.., Ty::Float(_)) => ty.to_token_stream(),
            (_, "Tangent", [tangent], _) if mentions(ty, "__private") => tangent.to_token_stream(),
            (.., Ty::Int | Ty::Bool)
            | (Type::Tuple(_), .., Ty::Discrete)
            | (_, "char" | "str" | "String", [], _) => {
                quote!(#rt::Inert)
            }
            (Type::Reference(reference), ..) if reference.mutability.is_none() => {
                self.part(&reference.elem, leaf)
            }
            (_, "Option", [content], whole) if whole.lends_mutably() => self.part(peeled(content), leaf),
            (_, "Option" | "Box" | "Rc" | "Arc", [content, ..], _) => self.part(content, leaf),
            (_, "Result", [content, ..], _) => {
                let content = self.part(content, leaf);
                quote!(#rt::ResultAdjoint<#content>)
            }
            (Type::Slice(slice), ..) => self.sequence(&slice.elem, leaf),
            (_, "Vec", [element], _) => self.sequence(element, leaf),
            (_, "VecDeque", [element], _) => {
                let element = self.part(element, leaf);
                quote!(#rt::Queue<#element>)
            }
            (Type::Array(syn::TypeArray { elem, len, .. }), ..) => {
                let element = self.part(elem, leaf);
                quote!([#element; #len])
            }
            (Type::Tuple(tuple), ..) => {
                let parts = tuple.elems.iter().map(|part| self.part(part, leaf));
                quote!((#(#parts,)*))
            }
            _ if is_mutable_view(ty) => {
                let view = with_lifetimes(ty, |_| parse_quote!('static));
                leaf(&parse_quote!(#rt::libraries::Viewed<#view>))
            }
            _ => leaf(&with_lifetimes(ty, |_| parse_quote!('static))),
        }
    }

    fn sequence(&self, element: &Type, leaf: &mut dyn FnMut(&Type) -> TokenStream) -> TokenStream {
        let (rt, element) = (rt(), self.part(element, leaf));
        quote!(#rt::Seq<#element>)
    }
}

/// Spanned so that an error points at the user's type.
fn strict(leaf: &Type) -> TokenStream {
    let tangent = crate::syntax::crate_name::ident(leaf.span());
    quote_spanned!(leaf.span()=> <#leaf as ::#tangent::__private::Varying>::Adjoint)
}
