//! Leaves it to `rt::back!` to lend one adjoint to a pullback twice.
//!
//! The sweep declares a stand-in for the second loan and adds it to its place afterwards. The macro does the same for
//! arguments that start with the same variable.

use super::{definition, each_statement_mut, remove};
use crate::ir::{Block, Expr, Kind, Op, Place, Role, Stmt, Var, Vars, each_statement};
use std::collections::{BTreeMap, BTreeSet};

/// A stand-in and its place, from the statement that adds it there.
fn repayment(vars: &Vars, stmt: &Stmt) -> Option<(Var, Place)> {
    let (loan, place) = match &stmt.kind {
        Kind::Accumulate(place, loan) => (loan.as_var()?, place),
        Kind::Do(Expr::Op(Op::Flush, operands)) => (operands[1].place()?.as_var()?, operands[0].place()?),
        _ => return None,
    };
    (vars[loan].is_loan && place.root_var().is_some()).then(|| (loan, place.clone()))
}

pub fn without_stand_ins(vars: &Vars, body: &mut Block) {
    let mut places = BTreeMap::new();
    each_statement(body, &mut |stmt| places.extend(repayment(vars, stmt)));
    let (counts, mut replaced) = (super::mention_counts(vars, body), BTreeSet::new());
    each_statement_mut(body, &mut |stmt| {
        let Kind::Do(Expr::Op(Op::ShownPullBack, operands)) = &mut stmt.kind else { return };
        // The macro cannot tell which adjoint a call leads into.
        if operands.iter().filter_map(Expr::place).any(|place| place.root_var().is_none()) {
            return;
        }
        let lent: Vec<Place> = operands.iter().filter_map(Expr::place).cloned().collect();
        // A callee that overwrites an argument must not also get what is added for a copy of its part.
        let is_safe = |home: &Place| {
            let may_change = |root: Var| matches!(vars[root].role, Role::Adjoint(of) if vars.may_change(of));
            !home.root_var().is_some_and(may_change)
                || lent.iter().all(|it| it.root != home.root || super::moves::are_apart(&it.path, &home.path))
        };
        for operand in operands {
            if let Expr::Borrow { place, .. } = operand
                && let Some(loan) = place.as_var().filter(|it| counts[it.0 as usize] == 2)
                && let Some(home) = places.get(&loan).filter(|it| is_safe(it))
            {
                *place = home.clone();
                replaced.insert(loan);
            }
        }
    });
    remove(body, |stmt| {
        let loan = repayment(vars, stmt).map(|it| it.0).or(definition(stmt).map(|it| it.0));
        loan.is_some_and(|it| replaced.contains(&it))
    });
}
