//! Removes statements whose values nothing reads, and branches and loops with nothing left in them.
//!
//! Only what the block itself declares can be dead. An `Accumulate` is also a type check, so it goes only
//! when its source is zero.

use super::facts::{
    Footprint, Table, declares_zero, detach, each_block_with_footprints, is_marker, mention_counts,
};
use super::substitute::Sweep;
use crate::analysis::effects::can_panic;
use crate::ir::{Block, Expr, Kind, Place, Role, Stmt, Var, Vars, each_block, each_statement, is_scalar};

pub fn run(vars: &Vars, block: &mut Block) {
    let local = local_adjoints(vars, block);
    untouched_sources(vars, block);
    let mut overwritten = Table::new(vars, 0);
    let mut stamp = 0;
    let mut stored = Table::new(vars, false);
    each_statement(block, &mut |stmt| {
        if let Some(var) = stmt.place().and_then(Place::as_var) {
            stored[var] = true;
        }
    });
    let reads = |stmt: &Stmt| {
        let mut found = stmt.mentions();
        found.retain(|&var| stored[var]);
        found
    };
    each_block_with_footprints(block, &reads, &mut |block, reads| {
        dead_stores(vars, block, reads, &local, &mut overwritten, &mut stamp)
    });
    let live = live_variables(vars, block, &local);
    each_block(block, &mut |block| {
        block.retain_mut(|stmt| match target(stmt) {
            Some(var) if local[var] && !live[var] => keep_effect(stmt),
            _ => !is_idle(stmt),
        });
    });
}

/// The variables whose writes matter only if the block reads them.
fn local_adjoints(vars: &Vars, block: &Block) -> Table<bool> {
    let mut local = Table::new(vars, false);
    each_statement(block, &mut |stmt| {
        if let Kind::Let(var, Some(value)) = &stmt.kind {
            let scalar =
                is_scalar(vars, *var) && matches!(vars[*var].role, Role::Adjoint(_) | Role::Temporary);
            local[*var] = scalar || declares_zero(vars, *var, &value.expr);
        }
    });
    local
}

/// Drops `accumulate(place, d)` where that is the only mention of an adjoint that starts at zero.
fn untouched_sources(vars: &Vars, block: &mut Block) {
    let mut counts = mention_counts(vars, block);
    let mut zero = Table::new(vars, false);
    let mut sweep = |block: &mut Block| {
        block.retain(|stmt| {
            match &stmt.kind {
                Kind::Let(var, Some(value)) => zero[*var] = declares_zero(vars, *var, &value.expr),
                Kind::Accumulate(_, Expr::Read(source) | Expr::Take(source))
                    if source.as_var().is_some_and(|var| zero[var] && counts[var] == 1) =>
                {
                    stmt.mentions().into_iter().for_each(|var| counts[var] -= 1);
                    return false;
                }
                _ => {}
            }
            true
        });
    };
    each_block(block, &mut sweep);
}

/// The variable that a statement is there to set.
fn target(stmt: &Stmt) -> Option<Var> {
    match &stmt.kind {
        Kind::Let(var, _) => Some(*var),
        Kind::Assign(place, _) | Kind::Update(place, ..) => place.root_var(),
        _ => None,
    }
}

fn has_effect(stmt: &Stmt) -> bool {
    !stmt.exprs().into_iter().all(Expr::is_pure)
}

/// Whether all the effect of a statement is to clear one adjoint.
fn only_takes(stmt: &Stmt) -> bool {
    matches!(stmt.exprs()[..], [Expr::Take(_)])
}

/// Reduces a statement with a dead target to its effect, and returns whether it has one.
fn keep_effect(stmt: &mut Stmt) -> bool {
    if only_takes(stmt)
        && let Some(take) = stmt.exprs_mut().pop().map(detach)
    {
        stmt.kind = Kind::Do(take);
    }
    has_effect(stmt)
}

fn live_variables(vars: &Vars, block: &Block, local: &Table<bool>) -> Table<bool> {
    let mut inputs = Table::new(vars, Vec::new());
    let mut pending = Vec::new();
    each_statement(block, &mut |stmt| match target(stmt).filter(|&var| local[var]) {
        Some(var) if !has_effect(stmt) => inputs[var].extend(stmt.mentions()),
        Some(_) if only_takes(stmt) => pending.extend(stmt.exprs().into_iter().flat_map(Expr::mentions)),
        kept => pending.extend(stmt.mentions().into_iter().chain(stmt.writes()).chain(kept)),
    });
    let mut live = Table::new(vars, false);
    while let Some(var) = pending.pop() {
        live[var] = true;
        pending.append(&mut inputs[var]);
    }
    live
}

/// Drops stores to a float that the same block overwrites, or lets go, before anything reads it.
///
/// Walking up the block, `overwritten[var] == *stamp` says that the variable's value is not needed.
fn dead_stores(
    vars: &Vars,
    block: &mut Block,
    mut reads: Vec<Footprint>,
    local: &Table<bool>,
    overwritten: &mut Table<u32>,
    stamp: &mut u32,
) {
    *stamp += 1;
    for var in block.iter().flat_map(Stmt::declares).filter(|&var| local[var]) {
        overwritten[var] = *stamp;
    }
    block.reverse();
    block.retain(|stmt| {
        let reads = reads.pop().unwrap_or_default();
        let stored = stmt.place().and_then(Place::as_var).filter(|&var| vars[var].ty.is_float());
        let stored = stored.filter(|_| !matches!(stmt.kind, Kind::Accumulate(..)));
        if stored.is_some_and(|var| overwritten[var] == *stamp) && !has_effect(stmt) {
            return false;
        }
        if let (Some(var), Kind::Assign(_, value)) = (stored, &stmt.kind) {
            overwritten[var] = *stamp;
            value.expr.mentions().into_iter().for_each(|var| overwritten[var] = 0);
            return true;
        }
        for var in reads.vars {
            overwritten[var] = 0;
        }
        *stamp += u32::from(reads.jumps);
        true
    });
    block.reverse();
}

fn is_idle(stmt: &Stmt) -> bool {
    matches!(
        stmt.kind,
        Kind::If { result: None, .. }
            | Kind::Match { result: None, .. }
            | Kind::Scope { result: None, .. }
            | Kind::For { .. }
    ) && !has_effect(stmt)
        && stmt.blocks().into_iter().flatten().all(is_marker)
}

/// In a finished backward sweep, drops idle statements and turns `if c {} else { .. }` round.
pub fn empty_branches(block: &mut Block) {
    each_block(block, &mut |block| {
        block.retain(|stmt| !is_idle(stmt));
        for stmt in block {
            if let Kind::If { result: None, condition, then, otherwise } = &mut stmt.kind
                && then.iter().all(is_marker)
            {
                *then = std::mem::take(otherwise);
                *condition = match detach(condition) {
                    Expr::Not(inner) => *inner,
                    other => Expr::Not(Box::new(other)),
                };
            }
        }
    });
}

/// Drops the scalar temporaries that nothing reads. The forward sweep keeps those that could panic.
pub fn temporaries(vars: &Vars, block: &mut Block, sweep: Sweep, captured: &Table<bool>) {
    fn walk(block: &mut Block, counts: &mut Table<u32>, droppable: &impl Fn(Var, &Expr) -> bool) {
        block.reverse();
        block.retain_mut(|stmt| {
            stmt.blocks_mut().into_iter().for_each(|inner| walk(inner, counts, droppable));
            let Kind::Let(var, Some(value)) = &stmt.kind else { return true };
            let dead = counts[*var] == 0 && droppable(*var, &value.expr);
            if counts[*var] == 0 && matches!(value.expr, Expr::Take(_)) {
                return keep_effect(stmt);
            }
            if dead {
                value.expr.mentions().into_iter().for_each(|var| counts[var] -= 1);
            }
            !dead
        });
        block.reverse();
    }
    walk(block, &mut mention_counts(vars, block), &|var, expr| {
        let info = &vars[var];
        let unneeded = match sweep {
            Sweep::Forward => {
                info.role == Role::Temporary && info.annotation.is_none() && !can_panic(vars, expr)
            }
            Sweep::Backward | Sweep::Finished => info.role != Role::Support,
        };
        unneeded && info.ty.is_scalar() && !captured[var] && expr.only_reads()
    });
}
