//! Finds the heap memory that a pullback takes over from its forward sweep, so that a tape knows its size.

use crate::ir::{Block, SeqKind, Ty, Var, Vars};

/// The stacks and `Vec`s that are in scope at the end of `forward`, and that `backward` uses.
pub fn handed_over(vars: &Vars, parameters: &[Var], forward: &Block, backward: &Block) -> Vec<Var> {
    // A replay declares its own copies of some.
    let used = crate::ir::free_in(backward);
    let is_vec = |var: &Var| matches!(vars[*var].ty, Ty::Seq(SeqKind::Vec, _)) && !vars[*var].guessed;
    let mut owned: Vec<Var> = parameters.iter().copied().filter(is_vec).collect();
    for stmt in forward {
        owned.extend(stmt.declared_stack().into_iter().chain(stmt.declares().into_iter().filter(is_vec)));
    }
    owned.retain(|var| used.contains(var));
    owned
}
