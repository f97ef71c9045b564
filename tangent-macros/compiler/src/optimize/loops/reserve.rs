//! Makes room on a stack before a loop of the forward sweep that pushes to it in every iteration.

use crate::ir::{Block, Expr, Kind, Op, Stmt, Var, each_block};
use crate::optimize::facts::detach;

pub fn run(forward: &mut Block) {
    let mut reserved = Vec::new();
    each_block(forward, &mut |block| {
        for mut stmt in std::mem::take(block) {
            for stack in filled(&stmt) {
                let reservation = reserve(stack, &mut stmt);
                reserved.extend(reservation.is_some().then_some(stack));
                block.extend(reservation);
            }
            block.push(stmt);
        }
    });
    for stmt in forward {
        if let Kind::Let(stack, Some(value)) = &mut stmt.kind
            && reserved.contains(stack)
        {
            value.expr = Expr::op(Op::NewReservedStack, []);
        }
    }
}

/// The stacks that get one record from each step of a loop.
fn filled(looping: &Stmt) -> Vec<Var> {
    let (Kind::For { body, .. } | Kind::Each { body, .. }) = &looping.kind else { return Vec::new() };
    // A loop that may stop early can have any bound, `usize::MAX` included.
    if body.iter().any(Stmt::escapes) || looping.may_return() {
        return Vec::new();
    }
    body.iter()
        .filter_map(|stmt| if let Kind::Push(stack, _) = stmt.kind { Some(stack) } else { None })
        .collect()
}

/// An iterator's length is only a hint, so it makes room without a statement, and its stack can still grow.
fn reserve(stack: Var, looping: &mut Stmt) -> Option<Stmt> {
    let span = looping.span;
    match &mut looping.kind {
        Kind::For { start, end, .. } if start.is_pure() && end.is_pure() => {
            Some(Kind::Do(Expr::op(Op::ReserveFor, [stack.into(), start.clone(), end.clone()])).at(span))
        }
        Kind::Each { iterator, .. } => {
            *iterator = Expr::op(Op::Reserving, [stack.into(), detach(iterator)]);
            None
        }
        _ => None,
    }
}

/// Lets the stacks deeper inside an outermost loop reserve by what its first step recorded.
pub fn keep_pace(looping: &mut Stmt) {
    let (Some(&outer), span) = (filled(looping).last(), looping.span) else { return };
    let (own, mut inner) = (filled(looping), Vec::new());
    looping.visit(&mut |stmt| match stmt.kind {
        Kind::Push(stack, _) if !own.contains(&stack) => inner.push(stack),
        _ => {}
    });
    for body in looping.blocks_mut() {
        body.extend(inner.iter().map(|&stack| {
            Kind::Do(Expr::op(Op::KeepPace, [stack.into(), Expr::borrow(false, outer)])).at(span)
        }));
    }
}
