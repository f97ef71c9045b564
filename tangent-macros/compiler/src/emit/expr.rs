//! Expressions. The tree's grouping is kept exactly, since float arithmetic is not associative.

use super::Emitter;
use super::names::identifier;
use super::precedence::{Precedence, Printed, is_untyped};
use crate::ir::{BinOp, Effect, Expr, FloatKind, Op, Spelling};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use std::borrow::Cow;

fn operator(op: BinOp, span: Span) -> (TokenStream, Precedence) {
    match op {
        BinOp::Add => (quote_spanned!(span=> +), Precedence::Sum),
        BinOp::Sub => (quote_spanned!(span=> -), Precedence::Sum),
        BinOp::Mul => (quote_spanned!(span=> *), Precedence::Product),
        BinOp::Div => (quote_spanned!(span=> /), Precedence::Product),
        BinOp::Rem => (quote_spanned!(span=> %), Precedence::Product),
        BinOp::Eq => (quote_spanned!(span=> ==), Precedence::Compare),
        BinOp::Ne => (quote_spanned!(span=> !=), Precedence::Compare),
        BinOp::Lt => (quote_spanned!(span=> <), Precedence::Compare),
        BinOp::Le => (quote_spanned!(span=> <=), Precedence::Compare),
        BinOp::Gt => (quote_spanned!(span=> >), Precedence::Compare),
        BinOp::Ge => (quote_spanned!(span=> >=), Precedence::Compare),
        BinOp::And => (quote_spanned!(span=> &&), Precedence::And),
        BinOp::Or => (quote_spanned!(span=> ||), Precedence::Or),
    }
}

fn signed(is_negative: bool, mut magnitude: Literal, span: Span) -> Printed {
    magnitude.set_span(span);
    if is_negative {
        Printed::new(quote_spanned!(span=> -#magnitude), Precedence::Prefix)
    } else {
        Printed::postfix(magnitude.into_token_stream())
    }
}

/// A float that fits both `f64` and `f32`, as `f64::INFINITY` would not.
fn float(value: f64, span: Span) -> Printed {
    let printed = if value.is_finite() {
        // `Debug` has exponents, where `Literal` would spell out 300 zeros.
        let magnitude =
            format!("{:?}", value.abs()).parse().unwrap_or_else(|_| Literal::f64_unsuffixed(value.abs()));
        signed(value.is_sign_negative(), magnitude, span)
    } else {
        let numerator = float(if value.is_nan() { 0.0 } else { value.signum() }, span).tokens;
        Printed::new(quote_spanned!(span=> #numerator / 0.0), Precedence::Product)
    };
    Printed { is_untyped: true, ..printed }
}

impl Emitter<'_> {
    pub(super) fn printed(&mut self, expr: &Expr) -> Printed {
        let span = self.span;
        match expr {
            Expr::Read(place) => self.place(place),
            Expr::Lit(literal) => {
                let tokens = literal.to_token_stream();
                let precedence = if tokens.to_string().starts_with('-') {
                    Precedence::Prefix
                } else {
                    Precedence::Postfix
                };
                Printed { is_untyped: is_untyped(literal), ..Printed::new(tokens, precedence) }
            }
            Expr::Int(value) => signed(*value < 0, Literal::u64_unsuffixed(value.unsigned_abs()), span),
            Expr::Float(value, FloatKind::Concrete) => float(*value, span),
            Expr::Float(value, FloatKind::Generic(name)) => {
                let ty = name.split("::").map(|segment| identifier(segment.trim(), span));
                let value = float(*value, span).tokens;
                Printed::postfix(quote_spanned!(span=> #(#ty::)*literal(#value)))
            }
            Expr::Neg(inner) => {
                let printed = self.printed(inner);
                let is_untyped = printed.is_untyped;
                // `--x` is legal, but rustc warns of it.
                let least =
                    if matches!(**inner, Expr::Read(_)) { Precedence::Prefix } else { Precedence::Postfix };
                let inner = printed.operand(least, span);
                Printed { is_untyped, ..Printed::new(quote_spanned!(span=> -#inner), Precedence::Prefix) }
            }
            Expr::Not(inner) => {
                let inner = self.printed(inner).operand(Precedence::Prefix, span);
                Printed::new(quote_spanned!(span=> !#inner), Precedence::Prefix)
            }
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
            Expr::Op(op, operands) => self.operation(*op, operands),
            // `as` does not take a generic float.
            Expr::Cast(inner, ty) if let syn::Type::Paren(target) = &**ty => {
                let (target, inner) = (&target.elem, self.expr(inner));
                Printed::postfix(quote_spanned!(span=> rt::convert::<#target>(#inner)))
            }
            Expr::Cast(inner, ty) => {
                let inner = self.printed(inner).operand(Precedence::Cast, span);
                Printed {
                    ends_with_type: true,
                    ..Printed::new(quote_spanned!(span=> #inner as #ty), Precedence::Cast)
                }
            }
            Expr::Select(parts) => self.select(parts),
            Expr::Len(place) => {
                let receiver = self.receiver(place);
                Printed::postfix(quote_spanned!(span=> #receiver.len()))
            }
            Expr::Borrow { mutable, place } => self.borrow(*mutable, place),
            Expr::Take(place) => {
                let borrow = self.borrow(true, place).tokens;
                Printed::postfix(quote_spanned!(span=> rt::take(#borrow)))
            }
            Expr::Code(code) => self.code(code),
        }
    }

    fn operation(&mut self, op: Op, operands: &[Expr]) -> Printed {
        let (span, mut operands) = (self.span, Cow::Borrowed(operands));
        if let Some(Cow::Owned(first)) =
            operands.first().map(|it| self.operand(it, op.effect() == Effect::Updates))
        {
            operands.to_mut()[0] = first;
        }
        let operands = &*operands;
        let (callee, arguments) = match (op.spelling(), operands) {
            (Spelling::Method(name), _) => return self.method(name, operands),
            (Spelling::Text(text), _) => return self.text_with_holes(&text(span), operands),
            (Spelling::Tuple, [only]) => return self.printed(only),
            (Spelling::Call, [arguments @ .., callee]) => (self.expr(callee), arguments),
            (Spelling::Back, [slots @ .., seed, callee]) => {
                let (callee, arguments) =
                    (self.expr(callee), self.list(&[std::slice::from_ref(seed), slots].concat()));
                return Printed::postfix(quote_spanned!(span=> rt::back!(#callee(#arguments))));
            }
            (Spelling::Tuple | Spelling::Call | Spelling::Back, _) => (TokenStream::new(), operands),
            (Spelling::Runtime(path), _) => {
                let path = path.split("::").map(|segment| identifier(segment, span));
                (quote_spanned!(span=> rt #(::#path)*), operands)
            }
            (Spelling::Leaning(name), _) => {
                let name = identifier(&format!("leaning_{name}"), span);
                (quote_spanned!(span=> rt::#name), operands)
            }
        };
        let arguments = self.list(arguments);
        Printed::postfix(quote_spanned!(span=> #callee(#arguments)))
    }

    /// The same expression, for a use that may write to it. That changes only how a private field is reached.
    pub(super) fn operand<'e>(&mut self, expr: &'e Expr, is_written: bool) -> Cow<'e, Expr> {
        match expr {
            Expr::Read(place) if is_written && place.is_private() => {
                Cow::Owned(Expr::effect(self.written_place(place).tokens, Vec::new(), self.span))
            }
            other => Cow::Borrowed(other),
        }
    }

    /// Separated by commas.
    pub(super) fn list(&mut self, exprs: &[Expr]) -> TokenStream {
        let span = self.span;
        let exprs = exprs.iter().map(|expr| self.expr(expr));
        quote_spanned!(span=> #(#exprs),*)
    }

    pub(super) fn range(&mut self, start: &Expr, end: &Expr) -> TokenStream {
        let span = self.span;
        let [start, end] = [start, end].map(|bound| self.printed(bound).operand(Precedence::Or, span));
        quote_spanned!(span=> #start..#end)
    }

    fn binary(&mut self, op: BinOp, left: &Expr, right: &Expr) -> Printed {
        let span = self.span;
        let (symbol, precedence) = operator(op, span);
        let (left, right) = (self.printed(left), self.printed(right));
        let wrap_left = left.precedence < precedence
            || left.has_braces
            || (left.precedence == Precedence::Compare && precedence == Precedence::Compare)
            || (left.ends_with_type && op == BinOp::Lt);
        let wrap_right = right.precedence <= precedence || right.has_braces;
        let ends_with_type = right.ends_with_type && !wrap_right;
        let is_untyped = left.is_untyped && right.is_untyped && precedence >= Precedence::Sum;
        let mut tokens = left.parenthesised_if(wrap_left, span);
        tokens.extend([symbol, right.parenthesised_if(wrap_right, span)]);
        Printed { ends_with_type, is_untyped, ..Printed::new(tokens, precedence) }
    }

    fn method(&mut self, name: &str, operands: &[Expr]) -> Printed {
        let span = self.span;
        let method = identifier(name, span);
        let Some((receiver, rest)) = operands.split_first() else {
            return Printed {
                is_untyped: true,
                ..Printed::postfix(quote_spanned!(span=> rt::Float::#method()))
            };
        };
        let (receiver, rest) = (self.printed(receiver), self.list(rest));
        if receiver.is_untyped {
            let all = [receiver.tokens, rest].into_iter().filter(|tokens| !tokens.is_empty());
            let tokens = quote_spanned!(span=> rt::Float::#method(#(#all),*));
            return Printed { is_untyped: !name.starts_with("is_"), ..Printed::postfix(tokens) };
        }
        let receiver = receiver.operand(Precedence::Postfix, span);
        Printed::postfix(quote_spanned!(span=> #receiver.#method(#rest)))
    }

    fn select(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Printed {
        let span = self.span;
        let is_chain = matches!(otherwise, Expr::Select(_));
        let condition = self.printed(condition).condition(span);
        let (then, otherwise) = (self.printed(then), self.printed(otherwise));
        let is_untyped = then.is_untyped && otherwise.is_untyped;
        let (then, otherwise) = (then.statement(span), otherwise.statement(span));
        let otherwise = if is_chain { otherwise } else { quote_spanned!(span=> { #otherwise }) };
        let tokens = quote_spanned!(span=> if #condition { #then } else #otherwise);
        Printed { has_braces: true, is_untyped, ..Printed::new(tokens, Precedence::Loosest) }
    }
}
