//! The kinds of statement that lanes treat differently.

use crate::analysis::effects::is_unobservable;
use crate::ir::{Expr, Kind, Op, Stmt, Var, Vars};

/// The variable that a statement sets to an empty stack or a witness, and that value.
pub fn support(stmt: &Stmt) -> Option<(Var, Expr)> {
    let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
    let is_empty =
        value.expr.as_op().is_some_and(|op| op.is_new_stack() || matches!(op, Op::NewOnce | Op::NewWitness));
    is_empty.then(|| (*var, value.expr.clone()))
}

pub fn is_stack(support: &Expr) -> bool {
    support.as_op() != Some(Op::NewWitness)
}

/// The variable that a statement ties a witness to.
pub fn witnessed(stmt: &Stmt) -> Option<Var> {
    match &stmt.kind {
        Kind::Do(Expr::Op(Op::TieWitness, operands)) => operands[1].as_var(),
        _ => None,
    }
}

/// Whether a statement, its blocks aside, is of a kind that lanes can run, and in any order.
pub fn fits_lanes(vars: &Vars, stmt: &Stmt) -> bool {
    let is_simple = match &stmt.kind {
        Kind::Let(_, value) => value.is_some(),
        Kind::Bind { otherwise, .. } => otherwise.is_none(),
        Kind::Item(_) | Kind::Lambda { .. } | Kind::Loop { .. } | Kind::Match { .. } => false,
        _ => true,
    };
    is_simple && is_unobservable(vars, stmt)
}
