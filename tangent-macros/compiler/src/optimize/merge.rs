//! Joins the contributions that one source line makes to one place: `d += a; d += b` becomes `d += a + b`.
//!
//! The earlier one moves down to the later. It may pass additions to other elements of the same adjoint,
//! since additions commute, but nothing else that mentions it.

use super::algebra::{binary, negated};
use crate::ir::{BinOp, Block, Expr, Kind, Place, Stmt, Value, Var, Vars, each_block, is_scalar};

/// How many earlier contributions are remembered.
const WINDOW: usize = 16;
/// Longer sums are easier to read a term at a time.
const MAX_SIZE: usize = 40;

pub fn run(vars: &Vars, block: &mut Block) {
    join_guards(block);
    each_block(block, &mut |block| join_updates(vars, block));
}

/// Joins neighbouring `if !d_x.is_empty()` statements.
fn join_guards(block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        if let Some((var, more)) = guarded(&mut stmt)
            && let Some((earlier, body)) = block.last_mut().and_then(guarded)
            && var == earlier
        {
            body.append(more);
        } else {
            block.push(stmt);
        }
    }
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(join_guards);
}

fn guarded(stmt: &mut Stmt) -> Option<(Var, &mut Block)> {
    match &mut stmt.kind {
        Kind::If { result: None, condition, then, otherwise } if otherwise.is_empty() => {
            Some((condition.presence_guard()?, then))
        }
        _ => None,
    }
}

/// A contribution that can still move down.
struct Open {
    position: usize,
    place: Place,
    inputs: Vec<Var>,
    adds: bool,
}

fn join_updates(vars: &Vars, block: &mut Block) {
    let mut done: Vec<Option<Stmt>> = Vec::with_capacity(block.len());
    let mut open: Vec<Open> = Vec::new();
    for mut stmt in std::mem::take(block) {
        let Some((place, adds)) = contribution(vars, &stmt) else {
            if !matches!(stmt.kind, Kind::Restore(_)) {
                open.clear();
            }
            done.push(Some(stmt));
            continue;
        };
        let root = place.root_var();
        let read: Vec<Var> = stmt.exprs().into_iter().flat_map(Expr::mentions).collect();
        open.retain(|earlier| !read.iter().any(|&var| earlier.place.root_var() == Some(var)));
        if adds
            && let Some(found) = open.iter().position(|earlier| earlier.place == place)
            && let Some(earlier) = done[open.remove(found).position].take()
        {
            stmt.kind = joined(vars, earlier.kind, stmt.kind);
        }
        let adds = matches!(stmt.kind, Kind::Update(..));
        open.retain(|earlier| {
            let commutes = earlier.place.root_var() != root || (adds && earlier.adds);
            commutes && !root.is_some_and(|root| earlier.inputs.contains(&root))
        });
        if open.len() == WINDOW {
            open.remove(0);
        }
        if stmt.exprs().first().is_some_and(|value| value.size() < MAX_SIZE) {
            let inputs = stmt.exprs().into_iter().flat_map(Expr::mentions).collect();
            open.push(Open { position: done.len(), place, inputs, adds });
        }
        done.push(Some(stmt));
    }
    block.extend(done.into_iter().flatten());
}

/// The float that a statement with no other effect sets, and whether it only adds to it.
fn contribution(vars: &Vars, stmt: &Stmt) -> Option<(Place, bool)> {
    let (place, adds) = match &stmt.kind {
        Kind::Let(var, Some(_)) if is_scalar(vars, *var) => ((*var).into(), false),
        Kind::Assign(place, _) if place.as_var().is_some_and(|var| is_scalar(vars, var)) => {
            (place.clone(), false)
        }
        Kind::Update(place, BinOp::Add | BinOp::Sub, _) if place.root_var().is_some() => {
            (place.clone(), true)
        }
        _ => return None,
    };
    let counts = place.root_var().is_some_and(|var| vars[var].ty.is_discrete());
    let only_reads = stmt.exprs().into_iter().all(|expr| expr.only_reads());
    (only_reads && !counts).then_some((place, adds))
}

fn joined(vars: &Vars, earlier: Kind, later: Kind) -> Kind {
    let Kind::Update(place, op, term) = later else { return later };
    match earlier {
        Kind::Let(var, Some(value)) => Kind::define(var, binary(vars, op, value.expr, term)),
        Kind::Assign(_, value) => Kind::Assign(place, Value::passive(binary(vars, op, value.expr, term))),
        Kind::Update(_, first, value) if first == op => {
            Kind::Update(place, op, binary(vars, BinOp::Add, value, term))
        }
        Kind::Update(_, first, value) => {
            let value = if first == BinOp::Sub { negated(value) } else { value };
            Kind::Update(place, BinOp::Add, binary(vars, op, value, term))
        }
        _ => Kind::Update(place, op, term),
    }
}
