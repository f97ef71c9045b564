//! The methods of std that are differentiated as simpler Rust. `spellings.txt` has that Rust.

use crate::syntax::offline;
use crate::syntax::written_types::mentions;
use quote::ToTokens;
use std::sync::LazyLock;

/// Joins the names of a chain of calls, as in `entry__or_insert`.
pub const THEN: &str = "__";

pub struct Spelling {
    /// The kind of receiver, or the module of a function.
    pub owner: String,
    pub name: String,
    pub arity: usize,
    pub gives_items: bool,
    pub text: String,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    offline::run(|| {
        let file = syn::parse_file(include_str!("spellings.txt")).expect("the spellings are Rust");
        let blocks =
            file.items.iter().filter_map(|item| if let syn::Item::Impl(it) = item { Some(it) } else { None });
        let spelling = |(block, item): (&syn::ItemImpl, &syn::ImplItem)| {
            let syn::ImplItem::Fn(function) = item else { return None };
            Some(Spelling {
                owner: block.self_ty.to_token_stream().to_string(),
                name: function.sig.ident.to_string(),
                arity: function.sig.inputs.len() - usize::from(function.sig.receiver().is_some()),
                gives_items: mentions(&function.sig.output, "Items"),
                text: function.to_token_stream().to_string(),
            })
        };
        blocks
            .flat_map(|block| block.items.iter().map(move |item| (block, item)))
            .filter_map(spelling)
            .collect()
    })
});

pub fn find(owner: &str, name: &str, arity: usize) -> Option<&'static Spelling> {
    SPELLINGS.iter().find(|it| it.name == name && it.owner == owner && it.arity == arity)
}

/// Whether some spelling starts with a call of this name.
pub fn starts_with(name: &str) -> bool {
    SPELLINGS
        .iter()
        .any(|it| it.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(THEN)))
}

pub fn ends_with(name: &str) -> bool {
    SPELLINGS
        .iter()
        .any(|it| it.name.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with(THEN)))
}
