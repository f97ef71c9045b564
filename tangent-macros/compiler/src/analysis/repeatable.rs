//! Finds the code that can run twice, or earlier, without anyone noticing. What it does not know may have an effect.

use super::opaque::{Opaque, is_sequence_method};
use crate::ir::{BinOp, Call, Callee, Expr, Function, Kind, Step, Vars, each_statement};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Whether the function has no effect, and leaves its arguments to its caller.
pub fn is_repeatable(function: &Function) -> bool {
    let vars = &function.vars;
    let (opaque, mut holds) =
        (Opaque::of(vars), function.parameters.iter().all(|&var| vars[var].ty.is_copy()));
    each_statement(&function.body, &mut |stmt| {
        holds &= match &stmt.kind {
            Kind::Item(_) => return,
            Kind::Call(call) => only_moves_numbers(vars, call),
            _ => true,
        };
        holds = holds && !stmt.exprs().into_iter().any(|expr| opaque.has_unknown_call(expr));
    });
    holds
}

/// The rules of std's sequences do no arithmetic, so they serve the plain kind too.
fn only_moves_numbers(vars: &Vars, call: &Call) -> bool {
    let receiver = call.arguments.first().and_then(|it| it.place.as_ref()).map(|it| vars.type_of(it));
    matches!(&call.callee, Callee::Method(name, _) if is_sequence_method(&name.to_string()))
        && receiver.is_some_and(|ty| ty.is_seq() && ty.peeled().holds_numbers())
        && call.arguments.iter().all(|argument| argument.closure.is_none())
}

/// Whether an expression only reads fields and lengths, and computes with them.
pub fn is_arithmetic(opaque: &Opaque, expr: &Expr) -> bool {
    fn is_plain(text: TokenStream) -> bool {
        text.into_iter().all(|token| match token {
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Parenthesis && is_plain(group.stream())
            }
            TokenTree::Ident(name) => name != "expect" && name != "unwrap",
            TokenTree::Punct(punct) => !"!%".contains(punct.as_char()),
            TokenTree::Literal(_) => true,
        })
    }
    let mut holds = true;
    expr.visit(&mut |part| {
        holds &= match part {
            Expr::Code(code) => is_plain(code.text.clone()),
            Expr::Binary(op, ..) => *op != BinOp::Rem,
            other => other
                .place()
                .is_none_or(|it| it.path.iter().all(|it| matches!(it, Step::Field(_) | Step::Deref))),
        };
    });
    holds && !opaque.has_unknown_call(expr)
}
