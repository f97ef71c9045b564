//! The loops around each variable of a function, and what its integers follow from.

use crate::ir::{Expr, Gives, Kind, Stmt, Ty, Var, Vars, bindings, each_statement};
use std::collections::{BTreeMap, BTreeSet};

pub struct Counted {
    pub index: Var,
    pub start: Expr,
    pub end: Expr,
    pub reversed: bool,
}

struct Loop {
    parent: Option<LoopId>,
    /// The outermost have 1.
    depth: usize,
    counted: Option<Counted>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LoopId(usize);

#[derive(Default)]
pub struct Nesting {
    loops: Vec<Loop>,
    /// The innermost loop that declares each variable, or has it as its index.
    homes: BTreeMap<Var, LoopId>,
    definitions: BTreeMap<Var, Expr>,
    written: BTreeSet<Var>,
    /// Then one name may stand for several constants.
    has_inner_items: bool,
}

impl Nesting {
    /// `visit` gets each statement in order, with the innermost loop around it. A loop's header counts as inside.
    pub fn of(vars: &Vars, body: &[Stmt], mut visit: impl FnMut(&Stmt, Option<LoopId>)) -> Nesting {
        let mut nesting = Nesting::default();
        each_statement(body, &mut |stmt| nesting.written.extend(stmt.writes()));
        for block in body.iter().flat_map(Stmt::blocks) {
            each_statement(block, &mut |stmt| nesting.has_inner_items |= matches!(stmt.kind, Kind::Item(_)));
        }
        body.iter().for_each(|stmt| nesting.note(vars, stmt, None, &mut visit));
        nesting
    }

    fn note(
        &mut self,
        vars: &Vars,
        stmt: &Stmt,
        mut home: Option<LoopId>,
        visit: &mut impl FnMut(&Stmt, Option<LoopId>),
    ) {
        self.homes.extend(stmt.declares().into_iter().filter_map(|var| Some((var, home?))));
        if let Kind::Let(var, Some(value)) = &stmt.kind
            && vars[*var].ty == Ty::Int
            && self.is_integer(vars, &value.expr)
            && self.is_fixed(vars, &(*var).into())
            && self.is_fixed(vars, &value.expr)
        {
            self.definitions.insert(*var, value.expr.clone());
        }
        if stmt.repeats() && !stmt.blocks().is_empty() {
            let counted = match &stmt.kind {
                Kind::For { index, start, end, reversed, .. } => Some(Counted {
                    index: *index,
                    start: start.clone(),
                    end: end.clone(),
                    reversed: *reversed,
                }),
                _ => None,
            };
            self.loops.push(Loop { parent: home, depth: self.depth(home) + 1, counted });
            home = Some(LoopId(self.loops.len() - 1));
        }
        visit(stmt, home);
        self.homes.extend(bindings(stmt).into_iter().filter_map(|var| Some((var, home?))));
        stmt.blocks().into_iter().flatten().for_each(|inner| self.note(vars, inner, home, visit));
    }

    /// Whether it gives the same wherever its variables are in scope.
    pub(super) fn is_fixed(&self, vars: &Vars, expr: &Expr) -> bool {
        // What has no known type may be a `&mut`, through which any call could write.
        let is_fixed = |var: Var| {
            !vars.may_change(var)
                && (vars[var].ty.is_scalar() || !self.written.contains(&var))
                && (vars[var].ty != Ty::Unknown || expr.as_var() == Some(var))
        };
        expr.is_pure() && expr.mentions().into_iter().all(is_fixed)
    }

    /// An operator on any other type may mean anything.
    pub(super) fn is_integer(&self, vars: &Vars, expr: &Expr) -> bool {
        match expr {
            Expr::Read(place) if place.root_var().is_some() => *vars.type_of(place).peeled() == Ty::Int,
            Expr::Read(item) => vars.integer_items.contains(item) && !self.has_inner_items,
            Expr::Binary(_, left, right) => self.is_integer(vars, left) && self.is_integer(vars, right),
            Expr::Op(op, _) => op.gives() == Gives::Int,
            _ => matches!(expr, Expr::Len(_) | Expr::Cast(..)) || expr.as_int().is_some(),
        }
    }

    pub fn home(&self, var: Var) -> Option<LoopId> {
        self.homes.get(&var).copied()
    }

    pub fn depth(&self, id: Option<LoopId>) -> usize {
        id.map_or(0, |id| self.loops[id.0].depth)
    }

    /// A loop and those around it, innermost first.
    pub fn around(&self, id: Option<LoopId>) -> impl Iterator<Item = LoopId> {
        std::iter::successors(id, |id| self.loops[id.0].parent)
    }

    pub(super) fn counted(&self, id: LoopId) -> Option<&Counted> {
        self.loops[id.0].counted.as_ref()
    }

    pub(super) fn definition(&self, var: Var) -> Option<&Expr> {
        self.definitions.get(&var)
    }
}
