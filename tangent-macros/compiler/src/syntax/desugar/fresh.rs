//! Names that appear nowhere in the function.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;
use syn::ext::IdentExt;

pub struct Fresh {
    stem: &'static str,
    taken: BTreeSet<String>,
    count: usize,
}

impl Fresh {
    pub fn new(stem: &'static str, sig: &syn::Signature, body: &syn::Block) -> Fresh {
        let mut fresh = Fresh { stem, taken: BTreeSet::new(), count: 0 };
        fresh.avoid(quote!(#sig #body));
        fresh
    }

    fn avoid(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.avoid(group.stream()),
                TokenTree::Ident(ident) => self
                    .taken
                    .extend(Some(ident.unraw().to_string()).filter(|name| name.starts_with(self.stem))),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }

    /// The stem and a number.
    pub fn ident(&mut self, span: Span) -> Ident {
        loop {
            self.count += 1;
            let name = format!("{}{}", self.stem, self.count);
            if !self.taken.contains(&name) {
                return Ident::new(&name, span);
            }
        }
    }

    pub fn label(&mut self, span: Span) -> syn::Lifetime {
        syn::Lifetime { apostrophe: span, ident: self.ident(span) }
    }
}
