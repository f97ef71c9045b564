//! Passes that make a derivative read as if a person had written it. Their result is `SOURCE`, and never runs.
//!
//! It must still compile and give the same numbers away from the edges, which `tests/packaging/tests/sources.rs` checks.
//! What the passes write instead of the calling convention is in the runtime's `readable.rs`.

mod calls;
mod copies;
mod guards;
mod iterators;
mod listing;
mod loans;
mod moves;
mod names;
mod operations;
mod returns;
mod tangents;
mod temporaries;
mod zeros;

use crate::ir::{Block, Expr, Function, Kind, Stmt, Var, Vars, each_block, each_statement};
pub use calls::Calls;
pub use guards::count_after_guards;
pub use listing::{Line, Listing, Sweep, mark_backward, without_separators};
pub use returns::Returns;
use std::collections::BTreeSet;
pub use tangents::{Opened, open_slots, without_edge_rules};

/// Readies the user's function for either mode. With `may_drop`, the crate has a `Drop` of its own.
pub fn function(function: &mut Function, may_drop: bool) {
    if !may_drop {
        copies::open_scopes(&function.vars, &mut function.body);
    }
    iterators::without_limits(&function.vars, &mut function.body);
    copies::merge(function);
    names::describe(&mut function.vars, &function.body);
}

/// Readies it for reverse mode. Tells whether it now has a `return`, which no fused loop may come before.
pub fn exits(function: &mut Function, returns: Option<Returns>) -> bool {
    // Checkpointed and parallel loops need the exits that lowering gave them.
    if !function.vars.marks.is_empty() {
        return false;
    }
    let has_return = returns.is_some_and(|returns| returns::return_early(function, returns));
    guards::simplify_guards(&function.vars, &mut function.body);
    has_return
}

/// Finishes a whole derivative, which ends in its result. Its parameters include the adjoints that it is given.
pub fn finish(function: &mut Function, listing: &Listing, reserved: &BTreeSet<String>, has_objects: bool) {
    let Function { vars, body, parameters: given, .. } = function;
    operations::respell(vars, body);
    // The code around checkpointed and parallel loops declares variables where no pass can see it.
    if !vars.marks.is_empty() {
        return listing.annotate(vars, body);
    }
    loans::without_stand_ins(vars, body);
    moves::shorten(vars, body, has_objects);
    let witnesses = zeros::without_witnesses(vars, body, function.precision);
    temporaries::inline(vars, body);
    listing.annotate(vars, body);
    zeros::gather(vars, body);
    names::assign(vars, body, given, &witnesses, reserved);
}

fn each_statement_mut(block: &mut Block, visitor: &mut impl FnMut(&mut Stmt)) {
    block.iter_mut().for_each(|stmt| stmt.visit_mut(visitor));
}

/// Rewrites every expression, innermost first.
fn rewrite(block: &mut Block, rewriter: &mut impl FnMut(&mut Expr)) {
    each_statement_mut(block, &mut |stmt| stmt.exprs_mut().into_iter().for_each(|it| it.rewrite(rewriter)));
}

fn remove(block: &mut Block, is_needless: impl Fn(&Stmt) -> bool) {
    each_block(block, &mut |block| block.retain(|stmt| !is_needless(stmt)));
}

/// How often each variable is mentioned, by its number.
fn mention_counts(vars: &Vars, block: &[Stmt]) -> Vec<usize> {
    let mut counts = vec![0; vars.all().count()];
    each_statement(block, &mut |stmt| stmt.mentions().iter().for_each(|var| counts[var.0 as usize] += 1));
    counts
}

/// The variable and the value of a `let`.
fn definition(stmt: &Stmt) -> Option<(Var, &Expr)> {
    match &stmt.kind {
        Kind::Let(var, Some(value)) => Some((*var, &value.expr)),
        _ => None,
    }
}
