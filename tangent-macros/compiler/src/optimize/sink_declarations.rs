//! Moves each adjoint's declaration down to its first use, so that the first contribution defines it, and
//! takes `mut` off the floats that are then never written.

use super::facts::{Footprint, Table, declares_zero, each_block_with_footprints};
use crate::ir::{Block, Expr, Kind, Role, Stmt, Value, Vars, each_block, each_statement, is_scalar};

pub fn run(vars: &mut Vars, block: &mut Block) {
    let mut waiting = Table::new(vars, None);
    let adjoints = |stmt: &Stmt| {
        let mut found = stmt.mentions();
        found.retain(|&var| matches!(vars[var].role, Role::Adjoint(_)));
        found
    };
    each_block_with_footprints(block, &adjoints, &mut |block, uses| sink(vars, block, uses, &mut waiting));
    drop_needless_mut(vars, block);
}

pub fn drop_needless_mut(vars: &mut Vars, block: &Block) {
    let mut written = Table::new(vars, false);
    let mut declared = Vec::new();
    each_statement(block, &mut |stmt| {
        stmt.writes().into_iter().for_each(|var| written[var] = true);
        if let Kind::Let(var, Some(_)) = stmt.kind {
            declared.push(var);
        }
    });
    for var in declared {
        if !written[var] && is_scalar(vars, var) && matches!(vars[var].role, Role::Adjoint(_)) {
            vars[var].mutable = false;
        }
    }
}

/// A declaration that nothing in its block mentions is dropped.
fn sink(vars: &Vars, block: &mut Block, uses: Vec<Footprint>, waiting: &mut Table<Option<Box<Stmt>>>) {
    let mut held = Vec::new();
    for (mut stmt, uses) in std::mem::take(block).into_iter().zip(uses) {
        match stmt.kind {
            Kind::Let(var, Some(ref value)) if declares_zero(vars, var, &value.expr) => {
                held.push(var);
                waiting[var] = Some(Box::new(stmt));
                continue;
            }
            Kind::Assign(ref place, ref value) => {
                if let Some(var) = place.as_var()
                    && is_scalar(vars, var)
                    && !value.expr.mentions().contains(&var)
                    && waiting[var].take().is_some()
                {
                    stmt.kind = Kind::Let(var, Some(value.clone()));
                }
            }
            _ => {}
        }
        if !held.is_empty() {
            for var in uses.vars {
                if let Some(declaration) = waiting[var].take() {
                    block.push(*declaration);
                }
            }
        }
        block.push(stmt);
    }
    held.into_iter().for_each(|var| waiting[var] = None);
}

/// Starts the floats that the runtime adds to at -0.0, since LLVM folds `-0.0 + x` and not `0.0 + x`.
pub fn negative_zeros(vars: &Vars, block: &mut Block) {
    let mut lent = Table::new(vars, false);
    each_statement(block, &mut |stmt| {
        let target = if let Kind::Accumulate(place, _) = &stmt.kind { place.as_var() } else { None };
        stmt.exprs().into_iter().flat_map(Expr::writes).chain(target).for_each(|var| lent[var] = true);
    });
    each_block(block, &mut |block| {
        for stmt in block {
            if let Kind::Let(var, Some(Value { expr: Expr::Float(zero @ 0.0, _), .. })) = &mut stmt.kind
                && matches!(vars[*var].role, Role::Adjoint(_))
                && lent[*var]
            {
                *zero = -0.0;
            }
        }
    });
}
