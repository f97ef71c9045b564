//! Which variables a statement or an expression may move out of.

use crate::ir::{Callee, Code, Expr, Kind, Op, Place, Step, Stmt, Ty, Var, Vars};
use crate::primitives::std_methods;
use crate::syntax::written_types::mentions;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The variables that a statement may move out of.
pub fn moved_by(vars: &Vars, stmt: &Stmt) -> Vec<Var> {
    fn walk(vars: &Vars, expr: &Expr, found: &mut Vec<Var>) {
        match expr {
            Expr::Read(place) if may_move(vars, place) => found.extend(place.root_var()),
            Expr::Op(Op::AsFloat | Op::AsInteger, operands) if matches!(operands[..], [Expr::Read(_)]) => {}
            _ => expr.operands().into_iter().for_each(|operand| walk(vars, operand, found)),
        }
    }
    let mut found = Vec::new();
    let borrows_receiver = |receiver: &Place| vars.type_of(receiver).is_seq();
    let skipped = match &stmt.kind {
        Kind::Let(var, _) if vars[*var].ty.is_scalar() && matches!(stmt.exprs()[..], [Expr::Read(_)]) => 1,
        Kind::Call(call) if matches!(&call.callee, Callee::Method(name, _) if !std_methods::consumes_receiver(&name.to_string())) => {
            call.arguments[0].place.as_ref().is_some_and(borrows_receiver).into()
        }
        _ => 0,
    };
    stmt.exprs().into_iter().skip(skipped).for_each(|expr| walk(vars, expr, &mut found));
    found
}

fn may_move(vars: &Vars, place: &Place) -> bool {
    let is_behind_reference =
        place.root_var().is_some_and(|root| matches!(vars[root].ty, Ty::Ref { mutable: false, .. }));
    let is_element =
        place.path.iter().any(|step| matches!(step, Step::Index(_) | Step::Range(..) | Step::Keyed { .. }));
    !is_behind_reference && !is_element && !vars.type_of(place).is_copy()
}

/// Whether evaluating the header of a `for` loop may move `var`, if that is not `Copy`.
pub fn consumes(iterator: &Expr, var: Var) -> bool {
    let Expr::Code(code) = iterator else { return iterator.as_var() == Some(var) };
    let is_var = |token: &TokenTree| {
        let mut holes = code.holes.iter().enumerate();
        matches!(token, TokenTree::Ident(name) if holes.any(|(at, it)| *name == Code::hole(at) && consumes(it, var)))
    };
    // `into_iter` may stand at the end of any chain.
    mentions(&code.text, "into_iter") || has_use_by_value(code.text.clone(), &is_var)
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
            std_methods::consumes_receiver(&name.to_string())
        }
        [TokenTree::Group(index), ..] if index.delimiter() == Delimiter::Bracket => false,
        _ => !before.last().is_some_and(|token| ["&", "*", "mut"].contains(&token.to_string().as_str())),
    }
}
