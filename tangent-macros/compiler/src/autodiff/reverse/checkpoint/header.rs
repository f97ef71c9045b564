//! Which variables the header of a `for` loop uses up, so that a replay needs a new copy each time.

use crate::ir::{Code, Expr, Var};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The methods of `Iterator` that take it by value and give another.
const ADAPTORS: [&str; 21] = [
    "chain",
    "cloned",
    "copied",
    "cycle",
    "enumerate",
    "filter",
    "filter_map",
    "flat_map",
    "flatten",
    "fuse",
    "inspect",
    "map",
    "map_while",
    "rev",
    "scan",
    "skip",
    "skip_while",
    "step_by",
    "take",
    "take_while",
    "zip",
];

/// Whether evaluating `iterator` moves `var`, if that is not `Copy`.
pub fn moves(iterator: &Expr, var: Var) -> bool {
    let Expr::Code(code) = iterator else { return iterator.as_var() == Some(var) };
    let is_var = |token: &TokenTree| {
        let mut holes = code.holes.iter().enumerate();
        matches!(token, TokenTree::Ident(name) if holes.any(|(at, it)| *name == Code::hole(at) && moves(it, var)))
    };
    has_use_by_value(code.text.clone(), &is_var)
}

fn has_use_by_value(text: TokenStream, is_var: &impl Fn(&TokenTree) -> bool) -> bool {
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => has_use_by_value(group.stream(), is_var),
        _ => is_var(token) && is_by_value(&tokens[..at], &tokens[at + 1..]),
    })
}

fn is_by_value(before: &[TokenTree], after: &[TokenTree]) -> bool {
    match after {
        [TokenTree::Punct(dot), TokenTree::Ident(name), ..] if dot.as_char() == '.' => {
            let name = name.to_string();
            name.starts_with("into_") || ADAPTORS.contains(&name.as_str())
        }
        [TokenTree::Group(index), ..] if index.delimiter() == Delimiter::Bracket => false,
        _ => !before.last().is_some_and(|token| ["&", "*", "mut"].contains(&token.to_string().as_str())),
    }
}
