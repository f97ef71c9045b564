//! Where a loop's body can be cut, so that the first part runs for many iterations before the second runs for any.

use super::calls::without_lane_types;
use crate::analysis::effects::is_unobservable;
use crate::ir::{BinOp, Cost, Expr, Kind, Place, Step, Stmt, Var, Vars, declared_in, each_statement};
use std::collections::{BTreeMap, BTreeSet};

/// How a variable of one iteration gets across a cut.
#[derive(Clone)]
pub enum Passage {
    /// Its `let` runs again.
    Recomputed(Box<Stmt>),
    /// It is a float, and waits in a column.
    Stored,
}

/// What a loop's body does with the variables outside it.
pub struct Footprint {
    index: Var,
    locals: BTreeSet<Var>,
    /// The outer variables that it may change.
    changing: BTreeSet<Var>,
    /// Those of them of which each iteration touches only an element of its own.
    pointwise: BTreeSet<Var>,
}

pub fn mentioned(block: &[Stmt]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    each_statement(block, &mut |stmt| found.extend(stmt.mentions().into_iter().chain(stmt.writes())));
    found
}

pub fn written(block: &[Stmt]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    each_statement(block, &mut |stmt| found.extend(stmt.writes()));
    found
}

impl Footprint {
    /// `None` if the order of the statements matters beyond their variables.
    pub fn of(vars: &Vars, index: Var, body: &[Stmt]) -> Option<Footprint> {
        let mut is_movable = !body.iter().any(Stmt::escapes);
        // For each variable, the indices of its elements that are touched, and `None` for any other use.
        let mut uses: BTreeMap<Var, Vec<Option<&Expr>>> = BTreeMap::new();
        each_statement(body, &mut |stmt| {
            is_movable &= !matches!(stmt.kind, Kind::Item(_))
                && is_unobservable(vars, without_lane_types(vars, stmt).as_ref().unwrap_or(stmt));
            let (mut places, mut whole): (Vec<&Place>, Vec<Var>) =
                (stmt.place().into_iter().collect(), Vec::new());
            whole.extend(if let Kind::Push(stack, _) | Kind::Pop(stack, _) = stmt.kind {
                Some(stack)
            } else {
                None
            });
            for expr in stmt.exprs() {
                expr.visit(&mut |part| match part {
                    Expr::Code(code) => whole.extend(&code.writes),
                    _ => places.extend(part.place()),
                });
            }
            whole.into_iter().for_each(|var| uses.entry(var).or_default().push(None));
            for place in places {
                let element = if let Some(Step::Index(at)) = place.path.first() { Some(at) } else { None };
                place.root_var().into_iter().for_each(|var| uses.entry(var).or_default().push(element));
            }
        });
        let locals = declared_in(body);
        // A `&mut` may be written through another name.
        let is_lent = |var: &Var| vars[*var].ty.lends_mutably() && uses[var].contains(&None);
        let changing = written(body).into_iter().chain(uses.keys().copied().filter(is_lent));
        let changing = changing.filter(|var| !locals.contains(var)).collect();
        let mut this = Footprint { index, locals, changing, pointwise: BTreeSet::new() };
        let is_pointwise = |all: &[Option<&Expr>]| {
            all.iter().all(|it| *it == all[0]) && all[0].is_some_and(|at| this.moves_with_index(at))
        };
        this.pointwise = uses.iter().filter(|(_, all)| is_pointwise(all)).map(|(&var, _)| var).collect();
        is_movable.then_some(this)
    }

    fn is_steady(&self, var: Var) -> bool {
        !self.locals.contains(&var) && !self.changing.contains(&var)
    }

    /// Whether it is the index, give or take something that stays the same.
    fn moves_with_index(&self, expr: &Expr) -> bool {
        let is_fixed =
            |it: &Expr| it.mentions().into_iter().all(|var| var != self.index && self.is_steady(var));
        match expr {
            Expr::Binary(BinOp::Add, left, right) if is_fixed(left) => self.moves_with_index(right),
            Expr::Binary(BinOp::Add | BinOp::Sub, left, right) => {
                is_fixed(right) && self.moves_with_index(left)
            }
            other => other.as_var() == Some(self.index),
        }
    }

    /// The variables of `before` that are needed after it, in the order of their declarations. `None` if one cannot get
    /// there, or if an iteration's `before` must follow an earlier one's `after`.
    pub fn passages(&self, vars: &Vars, before: &[Stmt], after: &[Stmt]) -> Option<Vec<(Var, Passage)>> {
        let mut needed = mentioned(after);
        let is_shared = |var: &Var| self.changing.contains(var) && !self.pointwise.contains(var);
        if mentioned(before).intersection(&needed).any(is_shared) {
            return None;
        }
        let (mut recomputed, mut all) = (BTreeSet::new(), Vec::new());
        for stmt in before {
            for var in stmt.declares() {
                let is_at_hand = |it: Var| self.is_steady(it) || recomputed.contains(&it);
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
}
