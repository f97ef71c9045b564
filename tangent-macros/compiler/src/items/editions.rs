//! Keeps code in its own edition. rustc reads a token by the edition of its span: the user's, or this crate's.

use crate::index::{Crate, ModuleId};
use crate::syntax::crate_name;
use crate::syntax::tokens::is_punct;
use proc_macro2::{Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

/// Lets `change` edit each token with those before it, in every group.
fn edited(tokens: TokenStream, change: &impl Fn(&mut Vec<TokenTree>)) -> TokenStream {
    let mut done = Vec::new();
    for token in tokens {
        done.push(match token {
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), edited(group.stream(), change));
                copy.set_span(group.span());
                copy.into()
            }
            other => other,
        });
        change(&mut done);
    }
    done.into_iter().collect()
}

/// Whether the last token is the first name of a path that starts with `::`.
fn starts_absolute_path(tokens: &[TokenTree]) -> bool {
    let [before @ .., first, second, TokenTree::Ident(_)] = tokens else { return false };
    let continues = match before {
        [.., TokenTree::Ident(name)] => !crate::syntax::is_keyword(&name.to_string()),
        [.., arrow, last] if is_punct(Some(last), '>') => {
            !is_punct(Some(arrow), '-') && !is_punct(Some(arrow), '=')
        }
        _ => false,
    };
    is_punct(Some(first), ':') && is_punct(Some(second), ':') && !continues
}

fn starts_import(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [.., TokenTree::Ident(keyword), TokenTree::Ident(_)] if keyword == "use")
}

/// In edition 2015 `::core` is a module of the crate. So generated paths that have the user's spans get ours.
pub fn for_user(generated: TokenStream, index: &Crate) -> TokenStream {
    if index.edition > 2015 {
        return generated;
    }
    edited(generated, &|tokens| {
        let Some(TokenTree::Ident(name)) = tokens.last() else { return };
        let is_ours = name == "core" || name == "rt" || crate_name::is(&name.to_string());
        let count = if starts_absolute_path(tokens) { 3 } else { usize::from(starts_import(tokens)) };
        for token in tokens.iter_mut().rev().take(count).filter(|_| is_ours) {
            token.set_span(token.span().resolved_at(Span::call_site()));
        }
    })
}

/// The text of an item has no spans of the user's, so what the newest edition reads otherwise is respelled.
pub fn of_copy(item: TokenStream, index: &Crate) -> TokenStream {
    if index.edition >= 2024 {
        return item;
    }
    edited(item, &|tokens| {
        let is_from_root = index.edition == 2015 && (starts_absolute_path(tokens) || starts_import(tokens));
        let is_import = starts_import(tokens);
        match &mut tokens[..] {
            [.., TokenTree::Ident(name)] if name == "gen" => {
                *name = Ident::new_raw(&name.to_string(), name.span())
            }
            [.., TokenTree::Ident(name)]
                if is_from_root && index[ModuleId::ROOT].names.contains_key(&name.to_string()) =>
            {
                let at = tokens.len() - if is_import { 1 } else { 3 };
                tokens.splice(at..at, if is_import { quote::quote!(crate::) } else { quote::quote!(crate) });
            }
            [.., first, second, third]
                if [&*first, second, third].iter().all(|it| is_punct(Some(it), '.')) =>
            {
                *third = Punct::new('=', Spacing::Alone).into();
            }
            _ => {}
        }
    })
}
