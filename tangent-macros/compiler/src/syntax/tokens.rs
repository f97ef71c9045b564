//! Questions about single tokens.

use proc_macro2::{Spacing, TokenTree};

pub fn is_punct(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

/// Whether `tokens` start with `symbol` as an operator of its own: `=`, but not `==` or `=>`.
pub fn starts_with(tokens: &[TokenTree], symbol: char) -> bool {
    let goes_on = matches!(tokens, [TokenTree::Punct(first), TokenTree::Punct(second), ..]
        if first.spacing() == Spacing::Joint && ":=>".contains(second.as_char()));
    is_punct(tokens.first(), symbol) && !goes_on
}
