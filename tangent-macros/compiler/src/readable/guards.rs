//! Rewrites the exits of loops that have no derivative, so that reverse mode need not note whether control got past them.

use super::each_statement_mut;
use crate::ir::{BinOp, Block, Code, Expr, Kind, Label, Stmt, Vars, each_block};
use quote::quote;

/// The jump in `if condition { jump }`.
fn guard(stmt: &Stmt) -> Option<&Kind> {
    match &stmt.kind {
        Kind::If { result: None, then, otherwise, .. } if otherwise.is_empty() && then.len() == 1 => {
            Some(&then[0].kind)
        }
        _ => None,
    }
}

pub fn simplify_guards(vars: &Vars, body: &mut Block) {
    each_statement_mut(body, &mut |stmt| {
        let (Some(label), span) = (stmt.label().filter(|_| stmt.repeats()), stmt.span) else { return };
        let Some(body) = stmt.blocks_mut().pop() else { return };
        let leaves = hide_first_breaks(vars, label, body);
        nest_after_continues(label, body);
        // The backward sweep would run over the whole range.
        if let Kind::For { index, start, end, reversed, body, .. } = &mut stmt.kind
            && leaves
        {
            let range = if *reversed { quote!((__0..__1).rev()) } else { quote!(__0..__1) };
            stmt.kind = Kind::Each {
                label,
                pattern: Code::pattern(quote!(__0), &[*index], span),
                bindings: vec![*index],
                iterator: Expr::effect(range, vec![start.clone(), end.clone()], span),
                body: std::mem::take(body),
            };
        }
    });
}

/// An iteration that leaves before it has computed anything varying has no adjoint. Its `break` becomes opaque, and
/// [`count_after_guards`] sees that it does not count.
fn hide_first_breaks(vars: &Vars, label: Label, body: &mut Block) -> bool {
    let mut found = false;
    for stmt in body {
        if matches!(guard(stmt), Some(Kind::Break(to, None)) if *to == label) {
            let jump = Kind::Do(Expr::effect(quote!(break), Vec::new(), stmt.span)).at(stmt.span);
            *stmt.blocks_mut()[0] = vec![jump];
            found = true;
        } else if !matches!(stmt.kind, Kind::Let(..) | Kind::Assign(..) | Kind::Update(..))
            || stmt.declares().into_iter().chain(stmt.writes()).any(|var| vars.is_varying(&var.into()))
        {
            break;
        }
    }
    found
}

/// `if skip { continue } rest` becomes `if !skip { rest }`.
fn nest_after_continues(label: Label, body: &mut Block) {
    while let Some(at) =
        body.iter().rposition(|it| matches!(guard(it), Some(Kind::Continue(to)) if *to == label))
    {
        let rest = body.split_off(at + 1);
        if let Kind::If { condition, then, .. } = &mut body[at].kind {
            (*condition, *then) = (Expr::Not(Box::new(condition.clone())), rest);
        }
    }
}

/// Moves the count of a loop's trips past the `break`s that [`simplify_guards`] has hidden.
pub fn count_after_guards(vars: &Vars, forward: &mut Block) {
    each_block(forward, &mut |block| {
        let is_hidden =
            |it: &Stmt| matches!(&it.kind, Kind::Do(Expr::Code(code)) if code.is_spelled("break"));
        let leaves = |it: &Stmt| matches!(&it.kind, Kind::If { then, .. } if then.iter().any(is_hidden));
        let is_count = |it: &Stmt| {
            matches!(it.kind, Kind::Update(_, BinOp::Add, Expr::Int(1)))
                && it.mentions().iter().all(|&var| vars[var].name.starts_with("trips"))
        };
        if let Some(last) = block.iter().rposition(leaves).filter(|_| is_count(&block[0])) {
            block[..=last].rotate_left(1);
        }
    });
}
