//! The optimiser: the order of its passes.
//!
//! The user's function and the forward sweep keep every bit of every value. The backward sweep may regroup
//! sums, but not products, whose templates are ordered so that they do not overflow.

mod algebra;
mod comments;
mod common_subexpressions;
mod copies;
mod dead_code;
mod detach_fields;
mod facts;
mod flatten;
mod hoist_invariants;
mod loop_exits;
mod loops;
mod merge;
mod merge_guards;
mod moves;
mod nests;
mod pin_stacks;
mod preallocate;
mod propagate;
mod reductions;
mod rename;
mod scalar_replacement;
mod searches;
mod share_loads;
mod short_vectors;
mod sink_declarations;
pub mod staging;
mod strip_mining;
mod substitute;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod unroll_and_jam;
mod vectorize_outer;

use crate::ir::{Block, Expr, Function, Role, Ty, Var, Vars, each_statement};
use crate::verify;
use facts::Table;
use substitute::Sweep;

pub use copies::run as copies;
pub use detach_fields::run as detach_fields;
pub use facts::declares_zero;
pub use flatten::backward as flatten_backward;
pub use loops::{
    Obstacle, Verdict, borrowed_reads, each_place, fused_loops, has_vector_loop, keep_pace, loops,
    loops_for_lanes, ordered_sums, repeated_reads, stencils,
};
pub use merge_guards::run as merge_guards;
pub use nests::run as nests;
pub use pin_stacks::run as pin_stacks;
pub use reductions::{additions, run as reductions};
pub use rename::Renaming;
pub use searches::run as searches;
pub use sink_declarations::negative_zeros;
pub use strip_mining::run as strip_mining;
pub use unroll_and_jam::run as unroll_and_jam;
pub use vectorize_outer::{Obstacle as LaneObstacle, Plans as VectorizedLoops};

/// Each round uncovers a little more for the next. The bound keeps the time linear.
const MAX_ROUNDS: usize = 4;

/// Calls a pass on `vars` and a block, under the verifier.
macro_rules! run {
    ($module:ident::$pass:ident($vars:ident, $block:ident $(, $more:expr)*)) => {
        verify::pass(stringify!($module), $vars, $block, |$vars, $block| $module::$pass($vars, $block $(, $more)*))
    };
}

/// Simplifies the user's function, for every mode.
pub fn function(function: &mut Function) {
    let Function { vars, body, .. } = function;
    run!(flatten::run(vars, body));
    copies::run(function);
    crate::verify::check_function("uncopied", function);
    if !function.vars.are_for_reading {
        let Function { vars, body, .. } = function;
        run!(loop_exits::run(vars, body));
        run!(preallocate::run(vars, body));
        copies::run(function);
        short_vectors::run(function);
        verify::check_function("short vectors", function);
        moves::run(function);
        verify::check_function("moves", function);
        scalar_replacement::run(function);
        verify::check_function("scalars", function);
        copies::drop_named_copies(function);
        verify::check_function("named copies", function);
    }
    share_loads::share(function);
    verify::check_function("shared loads", function);
    let Function { vars, body, .. } = function;
    run!(hoist_invariants::hoist(vars, body));
    if !vars.are_for_reading {
        share_loads::share(function);
        verify::check_function("shared invariants", function);
    }
}

/// Simplifies a backward sweep that still has its `Restore` markers.
pub fn backward(vars: &mut Vars, block: &mut Block) {
    let mut size = usize::MAX;
    for round in 1.. {
        run!(propagate::run(vars, block));
        run!(dead_code::run(vars, block));
        run!(sink_declarations::run(vars, block));
        let before = std::mem::replace(&mut size, crate::ir::statement_count(block));
        if round == MAX_ROUNDS || (round > 2 && size == before) {
            break;
        }
        run!(substitute::run(vars, block, Sweep::Backward, &Table::new(vars, false)));
        run!(merge::run(vars, block));
    }
    run!(common_subexpressions::run(vars, block));
    comments::run(block);
}

/// Puts the forward sweep's temporaries back into the expressions that they came from.
pub fn tidy(vars: &mut Vars, forward: &mut Block, backward: &Block) {
    let captured = facts::free_variables(vars, backward);
    run!(dead_code::temporaries(vars, forward, Sweep::Forward, &captured));
    run!(substitute::run(vars, forward, Sweep::Forward, &captured));
}

/// The same for a sweep that is to run in lanes, where a push takes whole variables and lengths are compared.
pub fn tidy_for_lanes(vars: &mut Vars, forward: &mut Block, backward: &mut Block) {
    let [mut kept, mut recorded] = [facts::free_variables(vars, backward), Table::new(vars, false)];
    each_statement(forward, &mut |stmt| {
        let pushed =
            if matches!(stmt.kind, crate::ir::Kind::Push(..)) { stmt.mentions() } else { Vec::new() };
        for var in pushed.into_iter().chain(vectorize_outer::length(vars, stmt)) {
            (kept[var], recorded[var]) = (true, true);
        }
    });
    each_statement(backward, &mut |stmt| {
        let is_records = |root: Var| {
            vars[root].role == Role::Support && vars[root].ty == Ty::reference(false, Ty::Unknown)
        };
        if let [Expr::Read(place)] = stmt.exprs()[..]
            && place.root_var().is_some_and(is_records)
        {
            stmt.declares().into_iter().for_each(|var| (kept[var], recorded[var]) = (true, true));
        }
    });
    for (block, sweep, kept) in [(&mut *backward, Sweep::Finished, recorded), (forward, Sweep::Forward, kept)]
    {
        run!(dead_code::temporaries(vars, block, sweep, &kept));
        run!(substitute::run(vars, block, sweep, &kept));
    }
    verify::pass("branches", vars, backward, |_, block| dead_code::empty_branches(block));
    negative_zeros(vars, backward);
    comments::run(backward);
}

/// Does the same for the values that the finished backward sweep recomputes.
pub fn tidy_backward(vars: &mut Vars, backward: &mut Block) {
    let none = Table::new(vars, false);
    run!(dead_code::temporaries(vars, backward, Sweep::Finished, &none));
    run!(substitute::run(vars, backward, Sweep::Finished, &none));
    verify::pass("branches", vars, backward, |_, block| dead_code::empty_branches(block));
    run!(sink_declarations::drop_needless_mut(vars, backward));
}

/// Drops the source lines that the passes have left with nothing to explain.
pub fn tidy_comments(backward: &mut Block) {
    comments::run(backward);
}
