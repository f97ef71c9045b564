//! Which names the crate's text has, wherever they stand, from which it follows which entry points are wanted.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Mentions {
    pub words: BTreeSet<String>,
    /// For each name after a `::`, the tokens before one. A macro's variable is `$`.
    pub paths: BTreeMap<String, BTreeSet<String>>,
    /// For each name in the arguments of a macro, the macros.
    pub in_macros: BTreeMap<String, BTreeSet<String>>,
    /// The names that an import changes.
    pub renamed: BTreeSet<String>,
    /// The names that an import gives instead.
    pub renamed_to: BTreeSet<String>,
    /// The last name of each path that follows a `dyn`.
    pub objects: BTreeSet<String>,
    /// Some of the crate's text could not be read.
    pub is_partial: bool,
}

impl Mentions {
    /// `inside` is the innermost macro around the tokens.
    pub(super) fn add(&mut self, tokens: TokenStream, inside: Option<&str>) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let is =
            |token: &TokenTree, symbol: char| matches!(token, TokenTree::Punct(it) if it.as_char() == symbol);
        for (at, token) in tokens.iter().enumerate() {
            match (&tokens[..at], token) {
                ([.., TokenTree::Ident(name), bang], TokenTree::Group(group)) if is(bang, '!') => {
                    self.add(group.stream(), Some(&name.to_string()));
                }
                (_, TokenTree::Group(group)) => self.add(group.stream(), inside),
                (before, TokenTree::Ident(name)) => {
                    let name = name.to_string().trim_start_matches("r#").to_owned();
                    match before {
                        [earlier @ .., first, TokenTree::Punct(colon), last]
                            if colon.spacing() == Spacing::Joint && is(last, ':') =>
                        {
                            let is_named = matches!(first, TokenTree::Ident(_))
                                && !earlier.last().is_some_and(|it| is(it, '$'));
                            let first = if is_named {
                                first.to_string().trim_start_matches("r#").to_owned()
                            } else {
                                "$".to_owned()
                            };
                            self.paths.entry(name.clone()).or_default().insert(first);
                        }
                        [.., TokenTree::Ident(word)] if word == "as" => {
                            _ = self.renamed_to.insert(name.clone())
                        }
                        [.., TokenTree::Ident(old)] if name == "as" => {
                            _ = self.renamed.insert(old.to_string())
                        }
                        _ => {}
                    }
                    // `f::grad` says which entry point it wants.
                    if let Some(inside) =
                        inside.filter(|_| !tokens.get(at + 1).is_some_and(|next| is(next, ':')))
                    {
                        self.in_macros.entry(name.clone()).or_default().insert(inside.to_owned());
                    }
                    if name == "dyn" {
                        let follows_colon = |pair: &&[TokenTree]| pair.iter().any(|it| is(it, ':'));
                        let length = tokens[at + 1..].windows(2).take_while(follows_colon).count();
                        self.objects.extend(tokens.get(at + 1 + length).map(ToString::to_string));
                    }
                    self.words.insert(name);
                }
                _ => {}
            }
        }
    }

    /// Whether a path starts with this name, or leads through it. One that asks for a function's text does not count.
    pub fn starts_path(&self, name: &str) -> bool {
        let is_text = |last: &str| last == "explain" || last.ends_with("SOURCE");
        self.paths.iter().any(|(last, firsts)| firsts.contains(name) && !is_text(last))
    }
}
