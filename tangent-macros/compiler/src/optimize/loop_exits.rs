//! Turns the `match` of a `while let` into `let .. else`, so that the body is the loop's own and can be fused.

use crate::ir::{Arm, Block, Expr, Kind, Vars, each_block};

pub fn run(_: &mut Vars, body: &mut Block) {
    each_block(body, &mut |block| {
        for stmt in block {
            if let Kind::Loop { body, .. } = &mut stmt.kind {
                open_last_match(body);
            }
        }
    });
}

fn open_last_match(body: &mut Block) {
    let Some(Kind::Match { result: None, scrutinee, arms }) = body.last().map(|stmt| &stmt.kind) else {
        return;
    };
    let [Arm { guard: None, .. }, Arm { guard: None, bindings, body: exit, .. }] = &arms[..] else { return };
    // A `let` would drop the temporaries of any other value sooner.
    let is_place = matches!(scrutinee, Expr::Read(_) | Expr::Borrow { .. }) && scrutinee.is_pure();
    if !is_place
        || !bindings.is_empty()
        || !matches!(exit[..], [ref only] if matches!(only.kind, Kind::Break(_, None)))
    {
        return;
    }
    let Some(last) = body.pop() else { return };
    let Kind::Match { scrutinee: value, mut arms, .. } = last.kind else { return };
    let (otherwise, Arm { pattern, bindings, body: rest, .. }) =
        (arms.pop().map(|arm| arm.body), arms.remove(0));
    body.push(Kind::Bind { pattern, bindings, value, otherwise }.at(last.span));
    body.extend(rest);
}
