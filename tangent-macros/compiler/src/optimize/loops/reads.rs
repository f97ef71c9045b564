//! Turns `let d = take(&mut place); place = d;` into a read, where the place is sure to exist.
//!
//! The backward sweep reads an element that way because only a mutable borrow makes an adjoint grow.

use super::Loop;

use crate::ir::{Block, Expr, Kind, Value, Vars, is_scalar};

/// For a loop over `0..count` whose runs are yet to be cut.
pub fn restore(vars: &Vars, looping: &mut Loop, outside: &Block) {
    let dependences = looping.dependences(vars, outside);
    let mut at = 0;
    while let [first, second, ..] = &mut looping.body[at..] {
        if let Kind::Let(var, Some(value)) = &mut first.kind
            && let (Expr::Take(taken), Kind::Assign(place, Value { expr, .. })) = (&value.expr, &second.kind)
            && taken == place
            && expr.as_var() == Some(*var)
            && is_scalar(vars, *var)
            && let Some(root) = dependences.outer_root(place)
            && dependences.comes_with_its_run(vars, place)
            && let pattern = dependences.pattern(vars, place)
            && dependences
                .accesses
                .iter()
                .filter(|it| it.root == root)
                .all(|it| it.is_run() && it.pattern == pattern)
        {
            value.expr = Expr::Read(place.clone());
            looping.body.remove(at + 1);
        }
        at += 1;
    }
}
