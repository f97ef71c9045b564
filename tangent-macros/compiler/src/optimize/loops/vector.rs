//! Loops that LLVM can vectorise: which they are, and the form of their guards.

use super::Loop;
use crate::ir::{Block, Cost, Expr, Kind, Op, Role, Step, Stmt, Vars, each_statement};

/// Makes the guards select, where elsewhere they branch.
pub fn mask_guards(looping: &mut Loop) {
    let changing = looping.changing();
    for expr in looping.body.iter_mut().flat_map(Stmt::exprs_mut) {
        expr.rewrite(&mut |part| match part {
            Expr::Op(op @ Op::Times, operands)
                if !operands[0].mentions().iter().any(|var| changing.contains(var)) =>
            {
                *op = Op::TimesSteady;
            }
            Expr::Op(op, _) => *op = op.in_lanes(),
            _ => {}
        });
    }
}

/// Whether a sweep would gain from wider vector registers.
pub fn has_vector_loop(vars: &Vars, block: &Block) -> bool {
    let mut found = false;
    each_statement(block, &mut |stmt| {
        found = found
            || matches!(stmt.exprs()[..], [Expr::Op(Op::SumBeside | Op::SumInLanes | Op::SumInOrder, _), ..]);
        if !found && matches!(stmt.kind, Kind::For { .. }) {
            let mut plain = stmt.clone();
            plain
                .blocks_mut()
                .into_iter()
                .for_each(|body| body.retain(|it| !matches!(it.kind, Kind::Push(..))));
            found |= Loop::of(vars, &plain).is_some_and(|looping| is_vector_loop(vars, &looping));
        }
    });
    found
}

/// It stores elements, calls nothing, and carries no sum whose order is fixed.
fn is_vector_loop(vars: &Vars, looping: &Loop) -> bool {
    let (locals, mut stores, mut is_free) = (looping.locals(), false, !looping.reversed);
    each_statement(&looping.body, &mut |stmt| {
        if let Some(place) = stmt.place() {
            stores |= matches!(place.path.last(), Some(Step::Index(_)));
            is_free &=
                place.as_var().is_none_or(|var| locals.contains(&var) || vars[var].role == Role::Support);
        }
        for expr in stmt.exprs() {
            expr.visit(&mut |part| is_free &= part.cost() != Cost::Call);
        }
    });
    stores && is_free
}
