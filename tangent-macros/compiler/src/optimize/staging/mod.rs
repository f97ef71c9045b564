//! Runs the loops of a joint function in stages, so that calls such as `exp` follow each other and none waits for another.
//!
//! With the option `fast_math` they become vector calls, and sums are regrouped. Only that changes the value's last bits.

mod calls;
mod cuts;
mod stages;

use crate::analysis::dependence::{Carried, Dependences};
use crate::ir::{Block, Kind, Label, Stmt, Var, Vars, each_statement};
pub use calls::Math;
use std::collections::BTreeSet;

/// Expects a joined sweep. True if it has changed a loop.
pub fn run(vars: &mut Vars, forward: &mut Block, math: Math) -> bool {
    let mut columns = Block::new();
    let has_changed = in_block(vars, forward, math, false, &mut columns);
    forward.splice(0..0, columns);
    has_changed
}

/// Whether one of these loops would run in stages. That gains more than running four of its iterations in lanes, which
/// would give each call only four arguments.
pub fn stages_any(vars: &Vars, forward: &Block, loops: &BTreeSet<Label>) -> bool {
    let mut found = false;
    each_statement(forward, &mut |stmt| {
        found |= stmt.label().is_some_and(|label| loops.contains(&label))
            && stages::staged(&mut vars.clone(), stmt, Math::Fast, &mut Block::new()).is_some();
    });
    found
}

/// `columns` gets the declarations that go at the top of the function.
fn in_block(vars: &mut Vars, block: &mut Block, math: Math, is_in_loop: bool, columns: &mut Block) -> bool {
    let mut has_changed = false;
    for mut stmt in std::mem::take(block) {
        // A closure may not be able to change a column.
        if !matches!(stmt.kind, Kind::Lambda { .. } | Kind::Call(_)) {
            let is_in_loop = is_in_loop || stmt.is_loop();
            for inner in stmt.blocks_mut() {
                has_changed |= in_block(vars, inner, math, is_in_loop, columns);
            }
        }
        let faster = match math {
            Math::Fast => stages::staged(vars, &stmt, math, columns).or_else(|| regrouped(vars, &stmt)),
            // The gain is smaller, and one short loop would not pay for its columns.
            Math::Exact => is_in_loop.then(|| stages::staged(vars, &stmt, math, columns)).flatten(),
        };
        has_changed |= faster.is_some();
        block.extend(faster.unwrap_or_else(|| vec![stmt]));
    }
    has_changed
}

/// A loop that does nothing but form one sum, reshaped as a sum of the backward sweep is.
fn regrouped(vars: &mut Vars, looping: &Stmt) -> Option<Block> {
    let Kind::For { index, body, .. } = &looping.kind else { return None };
    let (last, rest) = body.split_last().filter(|_| !vars[*index].is_bound_by_op)?;
    let is_local = |stmt: &Stmt| {
        matches!(stmt.kind, Kind::Let(_, Some(_)) | Kind::Comment(_)) && stmt.writes().is_empty()
    };
    if !rest.iter().all(is_local) || summand_of(vars, last, &Dependences::of_loop(vars, looping)).is_none() {
        return None;
    }
    let mut block = vec![looping.clone()];
    super::loops(vars, &mut Block::new(), &mut block, None);
    let mut has_loop = false;
    each_statement(&block, &mut |stmt| has_loop |= matches!(stmt.kind, Kind::For { .. }));
    (!has_loop).then_some(block)
}

/// The float from outside a loop that a statement adds to, if the loop does nothing else with it.
fn summand_of(vars: &Vars, stmt: &Stmt, looping: &Dependences) -> Option<Var> {
    let total = stmt.place()?.as_var().filter(|&total| vars[total].ty.is_float() && !vars[total].guessed)?;
    (looping.carries(total) == Carried::Sums).then_some(total)
}
