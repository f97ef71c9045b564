//! Sets apart the start of an iteration that calls functions. It runs whole for one lane after the other, so that
//! effects keep their order, and only the arithmetic after it runs in vector lanes.

use super::statements::{fits_lanes, witnessed};
use crate::analysis::dependence::Dependences;
use crate::analysis::effects::can_panic;
use crate::ir::{Block, Expr, Kind, Op, Stmt, Var, Vars, each_statement};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Opening {
    pub block: Block,
    /// What it declares for the rest of the iteration.
    pub results: Vec<Var>,
    pub pullbacks: BTreeSet<Var>,
}

impl Opening {
    /// Takes it out of `body`, whose first `forward` statements are the user's. It is empty if those have no effects.
    pub fn take(vars: &Vars, index: Var, body: &mut Block, forward: usize) -> Option<Opening> {
        let any = |stmt: &Stmt, test: &dyn Fn(&Stmt) -> bool| {
            let mut found = false;
            stmt.visit(&mut |inner| found |= test(inner));
            found
        };
        let users = body.get(..forward)?;
        if !users.iter().any(|stmt| any(stmt, &|inner| !fits_lanes(vars, inner))) {
            return Some(Opening::default());
        }
        // After a panic, no later iteration may have had its effects.
        let is_bound = |stmt: &Stmt| {
            !fits_lanes(vars, stmt)
                || witnessed(stmt).is_some()
// What it converts may be a reference, which cannot leave.
|| matches!(stmt.exprs()[..], [Expr::Op(Op::AsFloat, _)])
                || stmt.exprs().into_iter().any(|expr| can_panic(vars, expr))
                || stmt.place().is_some_and(|place| place.as_var().is_none_or(|var| !vars[var].ty.is_float()))
        };
        let last = users.iter().rposition(|stmt| any(stmt, &is_bound))?;
        let block: Block = body.drain(..=last).collect();
        let (mut pullbacks, mut is_plain) = (BTreeSet::new(), !block.iter().any(Stmt::escapes));
        each_statement(&block, &mut |stmt| match &stmt.kind {
            Kind::Call(call) if stmt.blocks().is_empty() => pullbacks.extend(call.pullback),
            Kind::Let(_, Some(_)) | Kind::Assign(..) | Kind::Update(..) | Kind::Do(_) | Kind::Moved(_) => {}
            Kind::If { .. } | Kind::Yield(..) => {}
            _ => is_plain = false,
        });
        let own: BTreeSet<Var> = block.iter().flat_map(Stmt::declares).collect();
        let mut results = BTreeSet::new();
        each_statement(body, &mut |stmt| {
            results.extend(stmt.mentions().into_iter().filter(|it| own.contains(it)))
        });
        let can_leave = |var: &Var| {
            pullbacks.contains(var)
                || vars[*var].ty.is_copy() && vars[*var].ty.holds_numbers() && !vars[*var].guessed
        };
        let dependences = Dependences::of(vars, Some(index), &[&block[..], body].concat(), &[]);
        let writes_constants = Dependences::of(vars, Some(index), &block, &[])
            .accesses
            .iter()
            .all(|it| !it.writes() || !vars[it.root].varying);
        (is_plain
            && writes_constants
            && dependences.may_distribute(&block, body)
            && results.iter().all(can_leave))
        .then(|| Opening { block, results: results.into_iter().collect(), pullbacks })
    }

    /// Whether a statement runs the pullback of one of its calls.
    pub fn is_pulled_back_by(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, Kind::Do(Expr::Op(Op::PullBack, operands)) if operands.last().and_then(Expr::as_pullback).is_some_and(|var| self.pullbacks.contains(&var)))
    }
}
