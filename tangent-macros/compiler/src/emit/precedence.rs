//! Where parentheses are needed.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote_spanned;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// Jumps, closures, assignments, ranges, and whatever has a block.
    Loosest,
    Or,
    And,
    Compare,
    Bits,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

/// An expression's tokens, and what its surroundings need to know of them.
pub(super) struct Printed {
    pub tokens: TokenStream,
    pub precedence: Precedence,
    /// It has braces outside any other delimiter, which the block of an `if` could be confused with.
    pub has_braces: bool,
    /// It begins with a block, where a statement would end, and goes on.
    pub starts_with_block: bool,
    /// It may end in a type, after which `<` would open generic arguments.
    pub ends_with_type: bool,
    /// It is made of unsuffixed float literals, so rustc cannot look up a method on it.
    pub is_untyped: bool,
}

impl Printed {
    pub fn new(tokens: TokenStream, precedence: Precedence) -> Printed {
        Printed {
            tokens,
            precedence,
            has_braces: false,
            starts_with_block: false,
            ends_with_type: false,
            is_untyped: false,
        }
    }

    pub fn postfix(tokens: TokenStream) -> Printed {
        Printed::new(tokens, Precedence::Postfix)
    }

    /// `tokens` is `text` with its holes filled in a way that keeps its shape.
    pub fn like(text: &TokenStream, tokens: TokenStream) -> Printed {
        let mut printed = Printed::new(tokens, Precedence::Loosest);
        // Most code is a path, a call or a chain of methods, and parsing is slow.
        let (mut is_postfix, mut follows_dot) = (true, false);
        for (at, token) in text.clone().into_iter().enumerate() {
            let is_dot = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '.');
            is_postfix &= match token {
                TokenTree::Group(group) => {
                    printed.has_braces |= group.delimiter() == Delimiter::Brace;
                    at > 0 && group.delimiter() == Delimiter::Parenthesis
                }
                TokenTree::Ident(ident) => {
                    let name = ident.to_string();
                    printed.ends_with_type |= name == "as";
                    !crate::syntax::is_keyword(&name)
                }
                TokenTree::Punct(punct) => punct.as_char() == ':' || is_dot && !follows_dot,
                TokenTree::Literal(_) => false,
            };
            follows_dot = is_dot;
        }
        if is_postfix {
            return Printed::postfix(printed.tokens);
        }
        if let Ok(parsed) = syn::parse2::<syn::Expr>(text.clone()) {
            printed.precedence = precedence(&parsed);
            printed.starts_with_block = starts_with_block(&parsed);
            printed.is_untyped = matches!(&parsed, syn::Expr::Lit(literal) if is_untyped(&literal.lit));
        }
        printed
    }

    pub fn parenthesised_if(self, needed: bool, span: Span) -> TokenStream {
        let tokens = self.tokens;
        if needed { quote_spanned!(span=> (#tokens)) } else { tokens }
    }

    /// For a position that takes `least` and anything tighter.
    pub fn operand(self, least: Precedence, span: Span) -> TokenStream {
        let needed = self.precedence < least || self.has_braces;
        self.parenthesised_if(needed, span)
    }

    /// For a position that a block follows.
    pub fn condition(self, span: Span) -> TokenStream {
        self.operand(Precedence::Loosest, span)
    }

    /// For the start of a statement or of an arm's body.
    pub fn statement(self, span: Span) -> TokenStream {
        let needed = self.starts_with_block;
        self.parenthesised_if(needed, span)
    }
}

pub(super) fn is_untyped(literal: &syn::Lit) -> bool {
    matches!(literal, syn::Lit::Float(float) if float.suffix().is_empty())
}

fn precedence(expr: &syn::Expr) -> Precedence {
    use syn::{BinOp as B, Expr as E};
    match expr {
        E::Binary(binary) => match binary.op {
            B::Or(_) => Precedence::Or,
            B::And(_) => Precedence::And,
            B::Eq(_) | B::Ne(_) | B::Lt(_) | B::Le(_) | B::Gt(_) | B::Ge(_) => Precedence::Compare,
            B::BitAnd(_) | B::BitOr(_) | B::BitXor(_) | B::Shl(_) | B::Shr(_) => Precedence::Bits,
            B::Add(_) | B::Sub(_) => Precedence::Sum,
            B::Mul(_) | B::Div(_) | B::Rem(_) => Precedence::Product,
            _ => Precedence::Loosest,
        },
        E::Cast(_) => Precedence::Cast,
        E::Unary(_) | E::Reference(_) | E::RawAddr(_) => Precedence::Prefix,
        // rustc does not honour invisible groups in a macro's output.
        E::Group(group) => precedence(&group.expr),
        E::Array(_)
        | E::Await(_)
        | E::Call(_)
        | E::Field(_)
        | E::Index(_)
        | E::Infer(_)
        | E::Lit(_)
        | E::Macro(_)
        | E::MethodCall(_)
        | E::Paren(_)
        | E::Path(_)
        | E::Repeat(_)
        | E::Struct(_)
        | E::Try(_)
        | E::Tuple(_) => Precedence::Postfix,
        _ => Precedence::Loosest,
    }
}

fn starts_with_block(expr: &syn::Expr) -> bool {
    use syn::Expr as E;
    let first = match expr {
        E::Assign(assign) => &assign.left,
        E::Binary(binary) => &binary.left,
        E::Call(call) => &call.func,
        E::Cast(cast) => &cast.expr,
        E::Field(field) => &field.base,
        E::Index(index) => &index.expr,
        E::MethodCall(call) => &call.receiver,
        E::Range(syn::ExprRange { start: Some(start), .. }) => start,
        E::Try(attempt) => &attempt.expr,
        _ => return false,
    };
    match &**first {
        E::Block(_)
        | E::Const(_)
        | E::ForLoop(_)
        | E::If(_)
        | E::Loop(_)
        | E::Match(_)
        | E::Unsafe(_)
        | E::While(_) => true,
        E::Macro(call) => matches!(call.mac.delimiter, syn::MacroDelimiter::Brace(_)),
        other => starts_with_block(other),
    }
}
