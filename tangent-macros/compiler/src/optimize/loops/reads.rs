//! Turns `let d = take(&mut place); place = d;` into a read, where the place is sure to exist.
//!
//! The backward sweep reads an element that way because only a mutable borrow makes an adjoint grow.

use super::Loop;

use crate::ir::{Block, Expr, Kind, Op, Place, Stmt, Value, Vars, each_block, is_scalar};

/// Anywhere else it takes a mutable borrow, but no write. For a finished sweep.
pub fn borrow(vars: &Vars, backward: &mut Block) {
    each_block(backward, &mut |block| {
        for stmt in std::mem::take(block) {
            match block.last_mut().and_then(|first| put_back(vars, first, &stmt)) {
                Some((value, place)) => *value = Expr::op(Op::Dereference, [Expr::borrow(true, place)]),
                None => block.push(stmt),
            }
        }
    });
}

/// The `take` of the first statement, if the second undoes it, and its place.
fn put_back<'a>(vars: &Vars, first: &'a mut Stmt, second: &Stmt) -> Option<(&'a mut Expr, Place)> {
    let (Kind::Let(var, Some(value)), Kind::Assign(place, Value { expr, .. })) =
        (&mut first.kind, &second.kind)
    else {
        return None;
    };
    let is_undone = matches!(&value.expr, Expr::Take(taken) if taken == place) && expr.as_var() == Some(*var);
    (is_undone && is_scalar(vars, *var)).then(|| (&mut value.expr, place.clone()))
}

/// For a loop over `0..count` whose runs are yet to be cut.
pub fn restore(vars: &Vars, looping: &mut Loop, outside: &Block) {
    let dependences = looping.dependences(vars, outside);
    let mut at = 0;
    while let [first, second, ..] = &mut looping.body[at..] {
        if let Some((value, place)) = put_back(vars, first, second)
            && let Some(root) = dependences.outer_root(&place)
            && dependences.comes_with_its_run(vars, &place)
            && let pattern = dependences.pattern(vars, &place)
            && dependences
                .accesses
                .iter()
                .filter(|it| it.root == root)
                .all(|it| it.is_run() && it.pattern == pattern)
        {
            *value = Expr::Read(place);
            looping.body.remove(at + 1);
        }
        at += 1;
    }
}
