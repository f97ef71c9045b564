//! Makes room on a stack before a loop of the forward sweep that pushes to it in every iteration.

use crate::ir::{Block, Code, Expr, Kind, Stmt};
use crate::optimize::facts::each_block;
use quote::quote;

pub fn run(forward: &mut Block) {
    each_block(forward, &mut |block| {
        for stmt in std::mem::take(block) {
            block.extend(reservations(&stmt));
            block.push(stmt);
        }
    });
}

fn reservations(stmt: &Stmt) -> Block {
    let Kind::For { start, end, body, .. } = &stmt.kind else { return Block::new() };
    // A loop that may stop early can have any bound, `usize::MAX` included.
    let (mut labels, mut completes) = (Vec::new(), start.is_pure() && end.is_pure());
    for inner in body {
        inner.visit(&mut |inner| {
            labels.extend(inner.label());
            if let Kind::Break(label, _) | Kind::Continue(label) = inner.kind {
                completes &= labels.contains(&label);
            }
        });
    }
    let reserve = |inner: &Stmt| {
        let Kind::Push(stack, _) = inner.kind else { return None };
        let holes = vec![stack.into(), start.clone(), end.clone()];
        let code = Code {
            text: quote!(__0.reserve_for(__1..__2)),
            holes,
            writes: vec![stack],
            pure: false,
            span: stmt.span,
        };
        Some(Kind::Do(Expr::Code(code)).at(stmt.span))
    };
    body.iter().filter(|_| completes).filter_map(reserve).collect()
}
