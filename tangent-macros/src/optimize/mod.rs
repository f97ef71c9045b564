//! The optimiser: the order of its passes.
//!
//! The user's function and the forward sweep keep every bit of every value. The backward sweep may regroup
//! sums, but not products, whose templates are ordered so that they do not overflow.

mod abreast;
mod ahead;
mod algebra;
mod batches;
mod carried;
mod comments;
mod common;
mod copies;
mod dead;
mod declare;
mod facts;
mod flatten;
mod hoist;
mod inline;
mod loops;
mod merge;
mod plain_first;
mod propagate;
mod rename;
mod share;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use crate::ir::{Block, Function, Vars};
use crate::verify;
use facts::Table;
use inline::Sweep;

pub use abreast::Plans as Abreast;
pub use ahead::run as ahead;
pub use algebra::is_float_type;
pub use batches::run as batches;
pub use carried::run as carried;
pub use copies::run as copies;
pub use declare::negative_zeros;
pub use facts::{
    bindings, declares_zero, each_block, each_statement, is_primal, is_untyped, statement_count,
};
pub use loops::{fused_loops, has_vector_loop, keep_pace, loops, loops_for_lanes, windows};
pub use plain_first::run as plain_first;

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
    crate::compile::check_function("uncopied", function);
    let Function { vars, body, .. } = function;
    run!(share::share(vars, body));
    run!(hoist::hoist(vars, body));
}

/// Simplifies a backward sweep that still has its `Restore` markers.
pub fn backward(vars: &mut Vars, block: &mut Block) {
    let mut size = usize::MAX;
    for round in 1.. {
        run!(propagate::run(vars, block));
        run!(dead::run(vars, block));
        run!(declare::run(vars, block));
        let before = std::mem::replace(&mut size, facts::statement_count(block));
        if round == MAX_ROUNDS || (round > 2 && size == before) {
            break;
        }
        run!(inline::run(vars, block, Sweep::Backward, &Table::new(vars, false)));
        run!(merge::run(vars, block));
    }
    run!(common::run(vars, block));
    comments::run(block);
}

/// Puts the forward sweep's temporaries back into the expressions that they came from.
pub fn tidy(vars: &mut Vars, forward: &mut Block, backward: &Block) {
    let captured = facts::free_variables(vars, backward);
    run!(dead::temporaries(vars, forward, Sweep::Forward, &captured));
    run!(inline::run(vars, forward, Sweep::Forward, &captured));
}

/// The same for a sweep that is to run in lanes, where a push takes whole variables and lengths are compared.
pub fn tidy_for_lanes(vars: &mut Vars, forward: &mut Block, backward: &mut Block) {
    let [mut kept, mut recorded] = [facts::free_variables(vars, backward), Table::new(vars, false)];
    each_statement(forward, &mut |stmt| {
        let pushed =
            if matches!(stmt.kind, crate::ir::Kind::Push(..)) { stmt.mentions() } else { Vec::new() };
        for var in pushed.into_iter().chain(abreast::length(vars, stmt)) {
            (kept[var], recorded[var]) = (true, true);
        }
    });
    for (block, sweep, kept) in [(&mut *backward, Sweep::Finished, recorded), (forward, Sweep::Forward, kept)]
    {
        run!(dead::temporaries(vars, block, sweep, &kept));
        run!(inline::run(vars, block, sweep, &kept));
    }
    verify::pass("branches", vars, backward, |_, block| dead::empty_branches(block));
    negative_zeros(vars, backward);
    comments::run(backward);
}

/// Does the same for the values that the finished backward sweep recomputes.
pub fn tidy_backward(vars: &mut Vars, backward: &mut Block) {
    let none = Table::new(vars, false);
    run!(dead::temporaries(vars, backward, Sweep::Finished, &none));
    run!(inline::run(vars, backward, Sweep::Finished, &none));
    verify::pass("branches", vars, backward, |_, block| dead::empty_branches(block));
    run!(declare::drop_needless_mut(vars, backward));
}

/// Drops the source lines that the passes have left with nothing to explain.
pub fn tidy_comments(backward: &mut Block) {
    comments::run(backward);
}
