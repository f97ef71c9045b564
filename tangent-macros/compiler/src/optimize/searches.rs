//! Keeps a loop from recording the iterations that have no adjoint, such as all but the last of a search.
//!
//! Expects pushes and pops. The loop must count its trips, and do all that has a derivative under one `if`.

use crate::ir::{Block, Kind, Stmt, Var, Vars, each_block, each_statement};
use std::collections::BTreeMap;

pub fn run(vars: &Vars, forward: &mut Block, backward: &Block) {
    let mut conditions = BTreeMap::new();
    each_statement(backward, &mut |stmt| conditions.extend(sole_branch(vars, stmt)));
    if conditions.is_empty() {
        return;
    }
    each_block(forward, &mut |block| {
        for stmt in block
            .iter_mut()
            .filter(|stmt| stmt.repeats() && stmt.label().is_some_and(|it| !vars.marks.contains_key(&it)))
        {
            stmt.blocks_mut().into_iter().for_each(|body| _ = record_in_branch(body, &conditions));
        }
    });
}

/// The stack that a repetition pops, and the recorded condition without which it does nothing.
fn sole_branch(vars: &Vars, stmt: &Stmt) -> Option<(Var, Var)> {
    let Kind::For { index, body, .. } = &stmt.kind else { return None };
    let mut effects = body.iter().filter(|inner| match &inner.kind {
        Kind::Let(_, Some(value)) => !value.expr.only_reads(),
        kind => !matches!(kind, Kind::Comment(_)),
    });
    let (Kind::Pop(stack, recorded), Kind::If { condition, otherwise, .. }, None) =
        (&effects.next()?.kind, &effects.next()?.kind, effects.next())
    else {
        return None;
    };
    let condition = condition.as_var().filter(|var| recorded.contains(var) && otherwise.is_empty())?;
    vars[*index].counts_trips.then_some((*stack, condition))
}

fn record_in_branch(body: &mut Block, conditions: &BTreeMap<Var, Var>) -> Option<()> {
    let (at, taken) = body.iter().enumerate().find_map(|(at, stmt)| match &stmt.kind {
        Kind::Push(stack, _) => Some((at, *conditions.get(stack)?)),
        _ => None,
    })?;
    let is_branch =
        matches!(&body.get(at + 1)?.kind, Kind::If { condition, .. } if condition.as_var() == Some(taken));
    // The count comes first, so a jump between it and the push would have had a record of its own.
    if !is_branch || !matches!(body[0].kind, Kind::Update(..)) || body[..at].iter().any(Stmt::escapes) {
        return None;
    }
    let moved = [body.remove(at), body.remove(0)];
    let Kind::If { then, .. } = &mut body[at - 1].kind else { return None };
    then.splice(0..0, moved);
    Some(())
}
