//! What a function's own file says about the items beside it: the bodies of helpers, and the fields of structs.
//!
//! An attribute gets the tokens of one item, so the others are read from the file. rustc confirms what is taken
//! from there: a helper by its [`fingerprint`], and a field by its type.

mod file;
#[cfg(test)]
mod tests;

use crate::ir::Ty;
use crate::signature::Types;
use crate::signature::syntax::{as_ident, peeled};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::quote;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The items of one module or block.
#[derive(Clone, Default)]
pub struct Neighbours(Arc<file::Scope>);

/// A function with the attribute, or in a module that has it.
pub struct Helper {
    /// With `span` on every token.
    pub item: syn::ItemFn,
    /// The attributes of the module around it.
    pub outer: Vec<syn::Attribute>,
}

impl Neighbours {
    /// Empty unless the function stands exactly once in its file, as it is written here.
    pub fn of(sig: &syn::Signature, body: &syn::Block) -> Neighbours {
        let scope =
            sig.fn_token.span.local_file().and_then(|path| file::scope(&path, fingerprint(sig, body)));
        Neighbours(scope.unwrap_or_default())
    }

    pub fn has_helper(&self, name: &syn::Ident) -> bool {
        self.0.helpers.contains_key(&name.to_string())
    }

    pub fn helper(&self, name: &syn::Ident, span: Span) -> Option<Helper> {
        use syn::parse::Parser;
        let text = self.0.helpers.get(&name.to_string())?;
        let outer = syn::Attribute::parse_outer.parse_str(&self.0.attributes).ok()?;
        Some(Helper { item: syn::parse2(respanned(text.parse().ok()?, span)).ok()?, outer })
    }

    /// The fields of the struct that a type names or borrows.
    pub fn fields(&self, ty: &syn::Type, types: &Types) -> Vec<(String, Ty)> {
        let name = as_ident(peeled(ty)).filter(|name| !types.is_parameter(name));
        let fields = name.and_then(|name| self.0.structs.get(&name.to_string()));
        fields.cloned().unwrap_or_default()
    }
}

/// Equal for functions that are written with the same tokens.
pub fn fingerprint(sig: &syn::Signature, body: &syn::Block) -> u64 {
    fn feed(tokens: TokenStream, hasher: &mut DefaultHasher) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => {
                    (group.delimiter() as u8).hash(hasher);
                    feed(group.stream(), hasher);
                    "end".hash(hasher);
                }
                TokenTree::Punct(punct) => punct.as_char().hash(hasher),
                // A doc comment's text is quoted in more than one way.
                TokenTree::Literal(text) if text.to_string().contains('"') => {
                    syn::parse2::<syn::LitStr>(quote!(#text)).map(|text| text.value()).ok().hash(hasher);
                }
                other => other.to_string().hash(hasher),
            }
        }
    }
    let mut hasher = DefaultHasher::new();
    feed(quote!(#sig #body), &mut hasher);
    hasher.finish()
}

pub fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let respan = |mut token| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), respanned(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(respan).collect()
}
