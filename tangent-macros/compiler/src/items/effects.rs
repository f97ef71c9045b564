//! Finds the side effects that show in a function's tokens, for the entry points that could only repeat them.

use crate::index::expanded;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Methods that write through a shared reference, beside those of atomics.
const WRITERS: [&str; 5] = ["borrow_mut", "lock", "send", "store", "with_borrow_mut"];

pub fn are_visible(body: TokenStream) -> bool {
    crate::lower::printer(body.clone()).is_some() || writes(body)
}

fn writes(tokens: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let is = |token: Option<&TokenTree>, marks: &str| matches!(token, Some(TokenTree::Punct(it)) if marks.contains(it.as_char()));
    tokens.iter().enumerate().any(|(at, token)| {
        let TokenTree::Group(group) = token else { return false };
        let is_write = match &tokens[..at] {
            [before @ .., TokenTree::Ident(name)] if group.delimiter() == Delimiter::Parenthesis => {
                let (name, is_method) = (name.to_string(), is(before.last(), "."));
                let updates_cell =
                    name == "set" && crate::syntax::written_types::mentions(&group.stream(), "get");
                // `tick();` can be there only for its effect.
                let is_statement = before
                    .last()
                    .is_none_or(|last| is(Some(last), ";") || matches!(last, TokenTree::Group(_)));
                expanded::rules::of(&name).has_effects
                    || is_method
                        && (updates_cell || name.starts_with("fetch_") || WRITERS.contains(&name.as_str()))
                    || is_statement && group.stream().is_empty() && is(tokens.get(at + 1), ";")
            }
            _ => false,
        };
        is_write || writes(group.stream())
    })
}
