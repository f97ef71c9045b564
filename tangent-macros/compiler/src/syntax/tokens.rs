//! Small operations on tokens.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use std::hash::{DefaultHasher, Hash, Hasher};

pub fn is_punct(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

/// Whether `tokens` start with `symbol` as an operator of its own: `=`, but not `==` or `=>`.
pub fn starts_with(tokens: &[TokenTree], symbol: char) -> bool {
    let goes_on = matches!(tokens, [TokenTree::Punct(first), TokenTree::Punct(second), ..]
        if first.spacing() == Spacing::Joint && ":=>".contains(second.as_char()));
    is_punct(tokens.first(), symbol) && !goes_on
}

/// Whether invisible brackets hold several tokens together.
pub fn has_invisible_group(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| {
        let TokenTree::Group(group) = token else { return false };
        group.delimiter() == Delimiter::None && group.stream().into_iter().nth(1).is_some()
            || has_invisible_group(group.stream())
    })
}

/// Replaces each token that is no group.
pub fn map_leaves(tokens: TokenStream, replace: &mut impl FnMut(TokenTree) -> TokenTree) -> TokenStream {
    let map = |token| match token {
        TokenTree::Group(group) => {
            let mut copy = Group::new(group.delimiter(), map_leaves(group.stream(), replace));
            copy.set_span(group.span());
            copy.into()
        }
        leaf => replace(leaf),
    };
    tokens.into_iter().map(map).collect()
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

/// Equal for the same tokens, whether rustc gives them or they are read from a file.
pub fn fingerprint(tokens: TokenStream) -> u64 {
    fn feed(tokens: TokenStream, hasher: &mut DefaultHasher) {
        for token in tokens {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    feed(group.stream(), hasher)
                }
                TokenTree::Group(group) => {
                    (group.delimiter() as u8).hash(hasher);
                    feed(group.stream(), hasher);
                    "end".hash(hasher);
                }
                TokenTree::Punct(punct) => punct.as_char().hash(hasher),
                // A doc comment's text is quoted in more than one way.
                TokenTree::Literal(text) if let syn::Lit::Str(text) = syn::Lit::new(text.clone()) => {
                    text.value().hash(hasher)
                }
                other => other.to_string().trim_start_matches('$').hash(hasher),
            }
        }
    }
    let mut hasher = DefaultHasher::new();
    feed(tokens, &mut hasher);
    hasher.finish()
}

/// Whether a name is one of the words of `list`.
pub fn is_among(name: &str, list: &str) -> bool {
    list.as_bytes().split(u8::is_ascii_whitespace).any(|known| known == name.as_bytes())
}

pub fn count(tokens: TokenStream) -> usize {
    tokens
        .into_iter()
        .map(|token| if let TokenTree::Group(group) = token { 1 + count(group.stream()) } else { 1 })
        .sum()
}

/// Whether an attribute among the tokens has one of these words. A variable of the same name does not count.
pub fn has_attribute(tokens: TokenStream, words: &str) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.iter().enumerate().any(|(at, token)| {
        let TokenTree::Group(group) = token else { return false };
        let before = tokens[..at].iter().rfind(|it| !is_punct(Some(it), '!'));
        match is_punct(before, '#') {
            true => super::written_types::any_ident(group, &|name| is_among(&name.to_string(), words)),
            false => has_attribute(group.stream(), words),
        }
    })
}

pub fn has_cfg(tokens: TokenStream) -> bool {
    has_attribute(tokens, "cfg cfg_attr")
}
