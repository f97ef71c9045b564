//! Where a loop's body can be cut, so that the first part runs for many iterations before the second runs for any.

use super::calls::without_lane_types;
use crate::analysis::dependence::{Dependences, mentioned};
use crate::analysis::effects::is_unobservable;
use crate::ir::{Cost, Expr, Kind, Stmt, Var, Vars, each_statement};
use std::collections::BTreeSet;

/// How a variable of one iteration gets across a cut.
#[derive(Clone)]
pub enum Passage {
    /// Its `let` runs again.
    Recomputed(Box<Stmt>),
    /// It is a float, and waits in a column.
    Stored,
}

pub fn written(block: &[Stmt]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    each_statement(block, &mut |stmt| found.extend(stmt.writes()));
    found
}

/// Whether the order of the statements matters only through their variables.
pub fn is_movable(vars: &Vars, body: &[Stmt]) -> bool {
    let mut holds = !body.iter().any(Stmt::escapes);
    each_statement(body, &mut |stmt| {
        holds &= !matches!(stmt.kind, Kind::Item(_))
            && is_unobservable(vars, without_lane_types(vars, stmt).as_ref().unwrap_or(stmt));
    });
    holds
}

/// The variables of `before` that are needed after it, in the order of their declarations. `None` if one cannot get
/// there, or if an iteration's `before` must follow an earlier one's `after`.
pub fn passages(
    vars: &Vars,
    (index, dependences): (Var, &Dependences),
    before: &[Stmt],
    after: &[Stmt],
) -> Option<Vec<(Var, Passage)>> {
    let mut needed = mentioned(after);
    if !dependences.may_distribute(before, after) {
        return None;
    }
    let (mut recomputed, mut all) = (BTreeSet::new(), Vec::new());
    for stmt in before {
        for var in stmt.declares() {
            let is_at_hand = |it: Var| it == index || dependences.is_steady(it) || recomputed.contains(&it);
            let is_float = vars[var].ty.is_float() && !vars[var].guessed;
            let is_cheap = |expr: &Expr| {
                expr.only_reads()
                    && expr.mentions().into_iter().all(is_at_hand)
                    && (!is_float || expr.cost() == Cost::Free)
            };
            let passage = match &stmt.kind {
                Kind::Let(_, None) => None,
                Kind::Let(_, Some(value))
                    if !vars[var].mutable && vars[var].ty.is_copy() && is_cheap(&value.expr) =>
                {
                    recomputed.insert(var);
                    Some(Passage::Recomputed(Box::new(stmt.clone())))
                }
                _ => is_float.then_some(Passage::Stored),
            };
            all.push((var, passage));
        }
    }
    let mut found = Vec::new();
    for (var, passage) in all.into_iter().rev() {
        if needed.contains(&var) {
            let passage = passage?;
            if let Passage::Recomputed(stmt) = &passage {
                needed.extend(stmt.mentions());
            }
            found.push((var, passage));
        }
    }
    found.reverse();
    Some(found)
}
