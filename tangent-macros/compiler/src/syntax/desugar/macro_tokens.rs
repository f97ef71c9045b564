//! Renames locals in tokens that do not parse, judging each identifier by its neighbours.

use super::format_string;
use super::scopes::{Binds, Scopes, local_name};
use crate::syntax::tokens::{is_punct, map_leaves, starts_with};
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use std::collections::BTreeMap;

fn refilled(group: &Group, tokens: TokenStream) -> TokenTree {
    let mut copy = Group::new(group.delimiter(), tokens);
    copy.set_span(group.span());
    copy.into()
}

/// The rules of a `macro_rules`. Their matchers stay as they are.
pub fn rename_rules(rules: TokenStream, scopes: &mut Scopes) -> TokenStream {
    let tokens: Vec<TokenTree> = rules.into_iter().collect();
    let renamed = tokens.iter().enumerate().map(|(at, token)| match token {
        TokenTree::Group(body) if is_punct(tokens[..at].last(), '>') => {
            refilled(body, rename(body.stream(), scopes))
        }
        other => other.clone(),
    });
    renamed.collect()
}

/// Gives some of the variables in a macro's rules other names, so that they cannot be taken for its caller's.
pub fn rename_in_rules(rules: TokenStream, renamed: &BTreeMap<String, String>) -> TokenStream {
    let mut scopes = Scopes::default();
    for name in renamed.keys() {
        scopes.declare_local(&crate::syntax::identifier(name, Span::call_site()), Binds::Surely);
    }
    map_leaves(rename_rules(rules, &mut scopes), &mut |token| match &token {
        TokenTree::Ident(ident)
            if let Some(new) = local_name(ident).and_then(|(name, _)| renamed.get(&name)) =>
        {
            Ident::new(new, ident.span()).into()
        }
        _ => token,
    })
}

pub fn rename(tokens: TokenStream, scopes: &mut Scopes) -> TokenStream {
    rename_list(tokens, false, scopes)
}

/// With `are_fields`, the tokens are the inside of a struct literal.
fn rename_list(tokens: TokenStream, are_fields: bool, scopes: &mut Scopes) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut renamed = Vec::new();
    let (mut in_condition, mut follows_format) = (false, false);
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        match token {
            TokenTree::Group(group) => {
                let is_brace = group.delimiter() == Delimiter::Brace;
                let follows_type = matches!(before, [.., TokenTree::Ident(name)] if name.to_string().starts_with(char::is_uppercase));
                let mut inside =
                    rename_list(group.stream(), is_brace && follows_type && !in_condition, scopes);
                in_condition &= !is_brace;
                if let [.., TokenTree::Ident(name), bang] = before
                    && is_punct(Some(bang), '!')
                {
                    format_string::pass_captures(&name.to_string(), &mut inside, scopes);
                }
                renamed.push(refilled(group, inside));
            }
            TokenTree::Ident(ident) => {
                in_condition |= ["if", "while", "match", "for"].iter().any(|keyword| ident == keyword);
                let starts_entry = before.is_empty() || is_punct(before.last(), ',');
                let is_key = starts_entry
                    && ((are_fields && starts_with(after, ':'))
                        || (follows_format && starts_with(after, '=')));
                let local = (!is_key && may_be_local(before, after))
                    .then(|| scopes.resolve(&ident.to_string(), ident.span()))
                    .flatten();
                let is_shorthand =
                    are_fields && starts_entry && (after.is_empty() || is_punct(after.first(), ','));
                if is_shorthand && local.is_some() {
                    renamed.extend([token.clone(), Punct::new(':', Spacing::Alone).into()]);
                }
                renamed.push(local.map_or_else(|| token.clone(), TokenTree::Ident));
            }
            TokenTree::Literal(_) | TokenTree::Punct(_) => {
                follows_format |= format_string::as_string(token).is_some();
                renamed.push(token.clone());
            }
        }
    }
    renamed.into_iter().collect()
}

/// Rules out members, path segments, metavariables, labels and the names of macros.
fn may_be_local(before: &[TokenTree], after: &[TokenTree]) -> bool {
    let back = |distance: usize, symbol| is_punct(before.iter().rev().nth(distance), symbol);
    let is_member = back(0, '.') && !back(1, '.');
    let is_in_path =
        (back(0, ':') && back(1, ':')) || (is_punct(after.first(), ':') && is_punct(after.get(1), ':'));
    !(is_member || is_in_path || back(0, '$') || back(0, '\'') || starts_with(after, '!'))
}
