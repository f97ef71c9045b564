//! Finds out whether a loop uses a variable as scratch space: no iteration sees what an earlier one wrote there.

use super::dependence::Dependences;
use crate::ir::{Call, Callee, Expr, Kind, Place, Step, Stmt, Var, Vars};
use crate::primitives::std_methods::{self, Access};
use std::collections::BTreeSet;

/// Whether a statement only gives a name to a borrow. What is done through that name counts for its target.
pub fn is_view(vars: &Vars, stmt: &Stmt) -> bool {
    matches!(&stmt.kind, Kind::Let(var, Some(value)) if vars[*var].target.is_some()
        && vars[*var].ty.is_ref()
        && matches!(value.expr, Expr::Borrow { .. } | Expr::Read(_))
        && value.expr.operands().iter().all(|index| index.writes().is_empty()))
}

pub fn is_scratch(vars: &Vars, var: Var, looping: &Stmt) -> bool {
    is_reset_first(vars, var, looping, false)
}

/// Like [`is_scratch`], where a method of std may empty or fill the sequence.
pub fn carries_nothing(vars: &Vars, var: Var, looping: &Stmt) -> bool {
    is_reset_first(vars, var, looping, true)
}

fn is_reset_first(vars: &Vars, var: Var, looping: &Stmt, methods_reset: bool) -> bool {
    let Some(body) = looping.blocks().pop() else { return false };
    let dependences = Dependences::of_loop(vars, looping);
    let repeated = repeated_integers(vars, looping, &dependences);
    let scratch = Scratch { vars, var, dependences, repeated, methods_reset };
    scratch.is_filled_first(body)
}

/// The integers that a loop declares, and that have the same value each time.
fn repeated_integers(vars: &Vars, looping: &Stmt, dependences: &Dependences) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    looping.visit(&mut |stmt| {
        let Kind::Let(var, Some(value)) = &stmt.kind else { return };
        let is_fixed = |var: &Var| found.contains(var) || dependences.is_steady(*var);
        let is_same = match &value.expr {
            Expr::Len(place) => match vars.resolve(place).length() {
                Expr::Len(whole) => whole.as_var().is_some_and(|it| dependences.keeps_shape(it)),
                length => length.mentions().iter().all(is_fixed),
            },
            expr => expr.is_pure() && expr.mentions().iter().all(is_fixed),
        };
        if is_same && vars[*var].ty == crate::ir::Ty::Int && !vars[*var].mutable {
            found.insert(*var);
        }
    });
    found
}

struct Scratch<'a> {
    vars: &'a Vars,
    var: Var,
    dependences: Dependences,
    repeated: BTreeSet<Var>,
    /// A method that overwrites all of it counts as a fill.
    methods_reset: bool,
}

impl Scratch<'_> {
    fn owns(&self, place: &Place) -> bool {
        self.vars.owner(place) == Some(self.var)
    }

    /// Whether a statement may read the contents, even if only to compare them.
    fn reads(&self, stmt: &Stmt) -> bool {
        let mut reads = false;
        stmt.visit(&mut |inner| {
            let named = if is_view(self.vars, inner) { inner.exprs().pop() } else { None };
            for expr in inner.exprs() {
                expr.visit(&mut |part| {
                    let is_content =
                        !matches!(part, Expr::Len(_)) && named.is_none_or(|it| !std::ptr::eq(it, part));
                    reads |= is_content && part.place().is_some_and(|place| self.owns(place));
                });
            }
            reads |= !matches!(inner.kind, Kind::Assign(..))
                && inner.place().is_some_and(|place| self.owns(place));
        });
        reads
    }

    fn writes(&self, stmt: &Stmt) -> bool {
        let mut writes = false;
        stmt.visit(&mut |inner| {
            writes |=
                !is_view(self.vars, inner) && inner.writes().into_iter().any(|it| self.owns(&it.into()));
            writes |=
                matches!(&inner.kind, Kind::Moved(moves) if moves.iter().any(|(place, _)| self.owns(place)));
        });
        writes
    }

    fn uses(&self, stmt: &Stmt) -> bool {
        self.reads(stmt) || self.writes(stmt)
    }

    /// Whether every use in a block comes after a fill that no other iteration's writes survive.
    fn is_filled_first(&self, block: &[Stmt]) -> bool {
        let users: Vec<&Stmt> = block.iter().filter(|stmt| self.uses(stmt)).collect();
        let Some((first, rest)) = users.split_first() else { return true };
        let overwrites_all =
            matches!(&first.kind, Kind::Assign(place, _) if place.as_var() == Some(self.var));
        if !self.reads(first) && overwrites_all || self.is_reset(first) {
            return true;
        }
        if !self.reads(first) && self.fills(first) {
            return rest.iter().all(|stmt| !self.writes(stmt));
        }
        let is_nesting = matches!(first.kind, Kind::For { .. } | Kind::If { .. } | Kind::Scope { .. });
        let is_in_head =
            first.exprs().into_iter().any(|expr| self.reads(&Kind::Do(expr.clone()).at(first.span)));
        let inner: Vec<_> =
            first.blocks().into_iter().filter(|it| it.iter().any(|stmt| self.uses(stmt))).collect();
        is_nesting
            && !is_in_head
            && rest.is_empty()
            && matches!(inner[..], [only] if self.is_filled_first(only))
    }

    fn is_reset(&self, stmt: &Stmt) -> bool {
        let Kind::Call(Call { callee: Callee::Method(name, _), arguments, .. }) = &stmt.kind else {
            return false;
        };
        self.methods_reset
            && std_methods::access(&name.to_string()) == Some(Access::Overwrites)
            && self.vars[self.var].ty.is_seq()
            && arguments[0].expr.as_var() == Some(self.var)
            && !arguments[1..].iter().any(|it| self.reads(&Kind::Do(it.expr.clone()).at(stmt.span)))
    }

    /// Whether a statement is `for j in a..b { var[j] = ..; }`, which writes the same elements each time it runs.
    fn fills(&self, stmt: &Stmt) -> bool {
        let Kind::For { index, start, end, body, .. } = &stmt.kind else { return false };
        let is_fixed = |expr: &Expr| {
            let is_steady = |it: &Var| {
                it == index
                    || self.repeated.contains(it)
                    || !self.vars[*it].mutable && self.dependences.is_steady(*it)
            };
            expr.is_pure() && expr.mentions().iter().all(is_steady)
        };
        let assigns_element = |inner: &Stmt| match &inner.kind {
            Kind::Assign(place, _) => {
                self.owns(place)
                    && matches!(&self.vars.resolve(place).path[..], [Step::Index(at)] if is_fixed(at))
            }
            _ => false,
        };
        is_fixed(start)
            && is_fixed(end)
            && body.iter().all(|inner| !inner.escapes() && (assigns_element(inner) || !self.uses(inner)))
    }
}
