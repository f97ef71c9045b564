//! Passes the locals that a format string captures as named arguments, where a scan of tokens can see them.

use super::scopes::Scopes;
use crate::syntax::tokens::{is_punct, starts_with};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote_spanned;
use std::collections::BTreeSet;
use syn::ext::IdentExt;

pub fn as_string(token: &TokenTree) -> Option<syn::LitStr> {
    match token {
        TokenTree::Literal(_) => syn::parse2(token.clone().into()).ok(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => syn::parse2(group.stream()).ok(),
        _ => None,
    }
}

/// How many arguments come before the format string, at least. An unknown macro may well format.
fn leading_arguments(macro_name: &str) -> Option<usize> {
    match macro_name.trim_start_matches("debug_") {
        "vec" | "matches" | "concat" | "stringify" | "dbg" | "cfg" | "env" | "option_env"
        | "compile_error" | "include_str" | "include_bytes" => None,
        "assert" | "write" | "writeln" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        _ => Some(0),
    }
}

/// The arguments, widths and precisions that `format` names. Some may be numbers or empty.
fn captures(format: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = format;
    while let Some((_, opened)) = rest.split_once('{') {
        if let Some(escaped) = opened.strip_prefix('{') {
            rest = escaped;
            continue;
        }
        let Some((placeholder, closed)) = opened.split_once('}') else { break };
        let (argument, spec) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        names.push(argument.trim());
        for count in spec.split_inclusive('$').filter_map(|piece| piece.strip_suffix('$')) {
            let word = count.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            names.push(word.trim_start_matches('0'));
        }
        rest = closed;
    }
    names
}

/// Appends `, x = <x's new name>` for each captured local `x`.
pub fn pass_captures(macro_name: &str, tokens: &mut TokenStream, scopes: &mut Scopes) {
    let Some(leading) = leading_arguments(macro_name) else { return };
    let all: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let mut arguments = all.split(|token| is_punct(Some(token), ',')).skip(leading);
    let format = arguments.find_map(|argument| if let [only] = argument { as_string(only) } else { None });
    let Some(format) = format else { return };
    let mut passed: BTreeSet<String> = arguments
        .filter_map(|argument| match argument {
            [TokenTree::Ident(name), rest @ ..] if starts_with(rest, '=') => Some(name.unraw().to_string()),
            _ => None,
        })
        .collect();

    let span = format.span();
    let mut needs_comma = !is_punct(all.last(), ',');
    for name in captures(&format.value()) {
        if passed.insert(name.to_owned())
            && let Some(local) = scopes.resolve(name, span)
        {
            // `name` is that of a local, so it is an identifier, if perhaps a raw one.
            let is_plain = name != "gen" && syn::parse_str::<Ident>(name).is_ok();
            let name = name.trim_start_matches("r#");
            let key = if is_plain { Ident::new(name, span) } else { Ident::new_raw(name, span) };
            let comma = std::mem::replace(&mut needs_comma, true).then(|| syn::Token![,](span));
            tokens.extend(quote_spanned!(span=> #comma #key = #local));
        }
    }
}
