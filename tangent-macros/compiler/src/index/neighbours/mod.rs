//! What a function's own file says about the items beside it: the bodies of helpers, and the fields of structs.
//!
//! An attribute gets the tokens of one item, so the others are read from the file. rustc confirms what is taken
//! from there: a helper by its [`fingerprint`], and a field by its type.

mod file;
mod operators;
mod scope;
mod structs;
#[cfg(test)]
mod tests;

use crate::ir::{Record, Ty};
use crate::signature::Types;
use crate::syntax::written_types::{as_ident, peeled};
pub use operators::operator_key;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// The items of one module or block.
#[derive(Clone, Default)]
pub struct Neighbours(Arc<scope::Scope>);

/// A function or method with the attribute, or in a block that has it.
pub struct Helper {
    /// With `span` on every token.
    pub item: syn::ItemFn,
    /// The `#[grad]` of the module around it, and that of its `impl` block.
    pub outer: [Vec<syn::Attribute>; 2],
    /// Of an operator: the names of its operands' types, and the fingerprint of its method as written.
    pub operator: Option<(Vec<String>, u64)>,
}

impl Neighbours {
    /// Empty unless the function stands exactly once in its file, as it is written here.
    pub fn of(sig: &syn::Signature, body: &syn::Block) -> Neighbours {
        let scope =
            sig.fn_token.span.local_file().and_then(|path| file::scope(&path, fingerprint(sig, body)));
        Neighbours(scope.unwrap_or_default())
    }

    /// The keys of the helpers with this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &String> {
        self.0.helpers.keys().filter(move |key| key.rsplit("::").next() == Some(name))
    }

    /// The keys of the operators on the struct with this name.
    pub fn operators_on(&self, name: &str) -> impl Iterator<Item = &String> {
        let all = self.0.operators.iter();
        all.filter(move |(_, (operands, _))| operands.iter().any(|it| it == name)).map(|(key, _)| key)
    }

    pub fn helper(&self, key: &str, span: Span) -> Option<Helper> {
        let parse = |input: syn::parse::ParseStream| {
            let marks = || {
                input
                    .call(syn::Attribute::parse_outer)
                    .and_then(|it| input.parse::<syn::Token![;]>().map(|_| it))
            };
            Ok(Helper {
                outer: [marks()?, marks()?],
                item: input.parse()?,
                operator: self.0.operators.get(key).cloned(),
            })
        };
        syn::parse::Parser::parse2(parse, respanned(self.0.helpers.get(key)?.parse().ok()?, span)).ok()
    }

    pub fn records(&self) -> Arc<BTreeMap<String, Arc<Record>>> {
        self.0.records.clone()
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
