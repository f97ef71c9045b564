//! Which constants may differ between two runs from the same arguments, since they come from calls that the macro cannot
//! see into: a global generator, a clock, a cell.

use super::effects::has_unknown_call;
use crate::ir::{Callee, Kind, Stmt, Var, Vars, each_statement};
use std::collections::BTreeSet;

pub struct Draws<'a> {
    vars: &'a Vars,
    drawn: BTreeSet<Var>,
}

/// Whether a statement calls a differentiated function, which may draw constants of its own.
pub fn calls_out(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, Kind::Call(call) if !matches!(call.callee, Callee::Operator(_) | Callee::Runtime(_)))
}

impl<'a> Draws<'a> {
    pub fn of(vars: &'a Vars, block: &[Stmt]) -> Self {
        let mut this = Draws { vars, drawn: BTreeSet::new() };
        loop {
            let count = this.drawn.len();
            each_statement(block, &mut |stmt| {
                if !calls_out(stmt) && !this.reach(stmt) {
                    return;
                }
                let mut changed = Vec::new();
                stmt.visit(&mut |inner| {
                    changed.extend(inner.writes().into_iter().filter(|&it| vars.may_change(it)))
                });
                // The index of a loop follows from its bounds.
                let bindings =
                    stmt.bindings().concat().into_iter().filter(|_| !matches!(stmt.kind, Kind::For { .. }));
                let given = this.targets(stmt).into_iter().chain(changed).chain(bindings);
                let owned = given.flat_map(|var| [var].into_iter().chain(vars.owner(&var.into())));
                this.drawn.extend(owned.filter(|&var| !vars[var].varying).collect::<Vec<Var>>());
            });
            if this.drawn.len() == count {
                return this;
            }
        }
    }

    pub fn includes(&self, var: Var) -> bool {
        self.drawn.contains(&var)
    }

    /// Whether a statement itself, outside its blocks, may read hidden state.
    pub fn start_at(&self, stmt: &Stmt) -> bool {
        stmt.exprs().into_iter().any(|expr| has_unknown_call(self.vars, expr))
    }

    /// Whether a statement, outside its blocks, draws a constant or uses a drawn one.
    pub fn reach(&self, stmt: &Stmt) -> bool {
        stmt.mentions().iter().any(|&var| self.includes(var)) || self.start_at(stmt)
    }

    /// The variables that a statement gives a value, outside its blocks.
    fn targets(&self, stmt: &Stmt) -> Vec<Var> {
        let mut targets = stmt.declares();
        targets.extend(stmt.place().and_then(|place| place.root_var()));
        if let Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) = stmt.kind {
            targets.push(var);
        }
        targets
    }

    /// Whether a statement or one inside it may bear on a derivative.
    pub fn matters(&self, stmt: &Stmt) -> bool {
        let mut found = stmt.escapes();
        stmt.visit(&mut |inner| {
            found |= matches!(inner.kind, Kind::Call(_) | Kind::Moved(_))
                || self.targets(inner).into_iter().any(|var| self.vars.is_varying(&var.into()));
        });
        found
    }

    /// Whether two runs of these statements may give different derivatives.
    pub fn may_change_derivatives(&self, block: &[Stmt]) -> bool {
        let mut found = false;
        each_statement(block, &mut |stmt| found |= calls_out(stmt) || self.reach(stmt) && self.matters(stmt));
        found
    }
}
