//! Fills the holes of Rust that the compiler does not look into. Its own tokens keep their spans.

use super::Emitter;
use super::precedence::{Precedence, Printed};
use crate::ir::{Code, Expr, Step};
use crate::syntax::tokens::is_punct;
use crate::syntax::{accessors, marks};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;

fn hole<'c>(token: &TokenTree, holes: &'c [Expr]) -> Option<&'c Expr> {
    let TokenTree::Ident(ident) = token else { return None };
    holes.get(ident.to_string().strip_prefix("__")?.parse::<usize>().ok()?)
}

fn is_boundary(token: Option<&TokenTree>) -> bool {
    token.is_none_or(|token| matches!(token, TokenTree::Punct(punct) if ",:;".contains(punct.as_char())))
}

/// Whether some tokens are just `|parameter|`.
fn is_closure_body(before: &[TokenTree]) -> bool {
    matches!(before, [TokenTree::Punct(open), _, TokenTree::Punct(close)] if open.as_char() == '|' && close.as_char() == '|')
}

fn private_field(token: &TokenTree) -> Option<syn::Member> {
    let TokenTree::Ident(name) = token else { return None };
    Some(name.clone().into()).filter(marks::is_private_field)
}

/// What follows the struct's name, if `group` has the fields of a literal and one of them is private.
fn constructor_call(group: &Group, filled: &TokenStream) -> Option<TokenStream> {
    let tokens = Vec::from_iter(Some(group).filter(|it| it.delimiter() == Delimiter::Brace)?.stream());
    (0..tokens.len())
        .find(|&at| !is_punct(tokens[..at].last(), '.') && private_field(&tokens[at]).is_some())?;
    let fields =
        Punctuated::<syn::FieldValue, syn::Token![,]>::parse_terminated.parse2(filled.clone()).ok()?;
    let (constructor, values) = (accessors::constructor(), fields.iter().map(|it| &it.expr));
    Some(quote::quote_spanned!(group.span()=> ::#constructor(#(#values),*)))
}

impl Emitter<'_> {
    pub(super) fn code(&mut self, code: &Code) -> Printed {
        let mut tokens = code.text.clone().into_iter();
        if let (Some(only), None) = (tokens.next(), tokens.next())
            && let Some(expr) = hole(&only, &code.holes)
        {
            return self.printed(expr);
        }
        let outer = self.span;
        self.span = outer.located_at(code.span);
        let filled = self.filled(code);
        self.span = outer;
        Printed::like(&code.text, filled)
    }

    pub(super) fn text_with_holes(&mut self, text: &TokenStream, holes: &[Expr]) -> Printed {
        Printed::like(text, self.fill(text.clone(), holes, true))
    }

    /// Also for patterns and items.
    pub(super) fn filled(&mut self, code: &Code) -> TokenStream {
        self.fill(code.text.clone(), &code.holes, true)
    }

    fn fill(&mut self, text: TokenStream, holes: &[Expr], is_delimited: bool) -> TokenStream {
        let tokens: Vec<TokenTree> = text.into_iter().collect();
        let mut filled = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                let inside = self.fill(group.stream(), holes, group.delimiter() != Delimiter::None);
                if let Some(arguments) = constructor_call(group, &inside) {
                    filled.extend(arguments);
                    continue;
                }
                let mut copy = Group::new(group.delimiter(), inside);
                copy.set_span(group.span());
                filled.push(copy.into());
            } else if let Some(expr) = hole(token, holes) {
                let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
                // `a.f(..)` would call a method, not the field.
                let is_called_field = matches!(after, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
                    && matches!(expr, Expr::Read(place) if matches!(place.path.last(), Some(Step::Field(_))));
                let printed = self.printed(expr);
                filled.extend(if is_called_field {
                    printed.parenthesised_if(true, self.span)
                } else if is_delimited
                    && is_boundary(after)
                    && (is_boundary(before) || is_closure_body(&tokens[..at]))
                {
                    printed.statement(self.span)
                } else {
                    printed.operand(Precedence::Postfix, self.span)
                });
            } else if let Some(member) = private_field(token).filter(|_| is_punct(tokens[..at].last(), '.')) {
                filled.extend(accessors::field(&member, false, token.span()));
            } else if let TokenTree::Ident(name) = token {
                filled.push(marks::erased_name(name.clone()));
            } else {
                filled.push(token.clone());
            }
        }
        filled.into_iter().collect()
    }
}
