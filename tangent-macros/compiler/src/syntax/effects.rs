//! What a function's tokens show of its effects.

use super::tokens::{is_among, is_punct};
use super::written_types::any_ident;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

const PRINTERS: &str = "print println eprint eprintln dbg trace debug info warn error stdout stderr";
/// Methods that write through a shared reference, beside those of atomics.
const WRITERS: [&str; 5] = ["borrow_mut", "lock", "send", "store", "with_borrow_mut"];

pub fn are_visible(body: TokenStream) -> bool {
    printer(body.clone()).is_some() || writes(body)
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
                is_method && (updates_cell || name.starts_with("fetch_") || WRITERS.contains(&name.as_str()))
                    || is_statement && group.stream().is_empty() && is(tokens.get(at + 1), ";")
            }
            _ => false,
        };
        is_write || writes(group.stream())
    })
}

/// A macro that prints or logs, or a call of `stdout` or `stderr`.
pub fn printer(text: TokenStream) -> Option<Span> {
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    (0..tokens.len()).find_map(|at| match &tokens[at..] {
        [TokenTree::Group(group), ..] => printer(group.stream()),
        [TokenTree::Ident(name), rest @ ..] if PRINTERS.split(' ').any(|printer| name == printer) => {
            match rest {
                [TokenTree::Punct(bang), TokenTree::Group(_), ..] if bang.as_char() == '!' => {
                    Some(name.span())
                }
                [TokenTree::Group(call), ..]
                    if name.to_string().starts_with("std") && call.stream().is_empty() =>
                {
                    Some(name.span())
                }
                _ => None,
            }
        }
        _ => None,
    })
}

/// Whether a body only takes values apart, clones them and puts them together.
pub fn only_copies(tokens: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    tokens.iter().enumerate().all(|(at, token)| {
        match (token, at.checked_sub(1).map(|before| &tokens[before])) {
            (TokenTree::Group(group), Some(TokenTree::Ident(name)))
                if group.delimiter() == Delimiter::Parenthesis =>
            {
                let name = name.to_string();
                (name.starts_with(char::is_uppercase) || ["clone", "to_owned", "to_vec"].contains(&&*name))
                    && only_copies(group.stream())
            }
            (TokenTree::Group(group), _) => only_copies(group.stream()),
            (TokenTree::Literal(_), before) => super::tokens::is_punct(before, '.'),
            (TokenTree::Punct(it), before) => match it.as_char() {
                '*' => {
                    !matches!(before, Some(TokenTree::Ident(name)) if name != "match")
                        && !matches!(before, Some(TokenTree::Group(_)))
                }
                other => !"+-/%!".contains(other),
            },
            (TokenTree::Ident(_), _) => true,
        }
    })
}

/// Whether a macro has the name of one that `log` or `tracing` has for a message.
pub fn is_logger(name: &str) -> bool {
    super::tokens::is_among(name, "trace debug info warn error log event")
}

/// Code in which the macros that print or log do nothing. With `keeps_types`, rustc still sees them.
pub fn without_messages(text: TokenStream, keeps_types: bool) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in text {
        let TokenTree::Group(group) = &token else {
            kept.push(token);
            continue;
        };
        let is_message = |name: String| {
            is_logger(&name) || super::tokens::is_among(&name, "print println eprint eprintln")
        };
        let (delimiter, span, content) = match &kept[..] {
            [.., TokenTree::Ident(name), bang]
                if is_punct(Some(bang), '!') && is_message(name.to_string()) =>
            {
                let mut start = kept.len() - 2;
                while start >= 2 && kept[start - 2..start].iter().all(|it| is_punct(Some(it), ':')) {
                    start -= 2 + usize::from(matches!(kept[..start - 2].last(), Some(TokenTree::Ident(_))));
                }
                let name = kept.split_off(start);
                (
                    Delimiter::Brace,
                    group.span(),
                    if keeps_types {
                        quote::quote!(if false { #(#name)* #group; })
                    } else {
                        TokenStream::new()
                    },
                )
            }
            _ => (group.delimiter(), group.span(), without_messages(group.stream(), keeps_types)),
        };
        let mut copy = proc_macro2::Group::new(delimiter, content);
        copy.set_span(span);
        kept.push(copy.into());
    }
    kept.into_iter().collect()
}

/// Whether some code has a loop or an iterator, going by its words.
pub fn has_loop(code: &syn::Block) -> bool {
    const WORDS: &str = "chunks chunks_exact fold for into_iter iter iter_mut loop product sum while windows";
    super::written_types::any_ident(code, &|name| super::tokens::is_among(&name.to_string(), WORDS))
}

pub fn has_open_loop(code: &syn::Block) -> bool {
    #[derive(Default)]
    struct Search {
        is_in_loop: bool,
        found: bool,
    }

    impl syn::visit::Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            use syn::Expr::{Break, ForLoop, Loop, Return, While};
            self.found |=
                matches!(expr, Loop(_) | While(_)) || self.is_in_loop && matches!(expr, Break(_) | Return(_));
            let outer = self.is_in_loop;
            self.is_in_loop |= matches!(expr, ForLoop(_));
            syn::visit::visit_expr(self, expr);
            self.is_in_loop = outer;
        }
    }

    let mut search = Search::default();
    syn::visit::Visit::visit_block(&mut search, code);
    search.found
}

/// The methods of rayon that lowering takes.
pub const PARALLEL_SOURCES: &str = "par_iter par_iter_mut into_par_iter par_windows par_chunks par_chunks_mut par_chunks_exact \
    par_chunks_exact_mut";

/// Whether it names one of those, or another of rayon's.
pub fn uses_threads(code: &syn::Block) -> bool {
    let others =
        ["par_bridge", "par_chunk_by", "par_drain", "par_extend", "par_rchunks", "par_sort", "par_split"];
    any_ident(code, &|name| {
        let name = name.to_string();
        is_among(&name, PARALLEL_SOURCES) || others.iter().any(|start| name.starts_with(start))
    })
}
