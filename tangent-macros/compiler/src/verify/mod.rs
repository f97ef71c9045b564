//! Checks the IR after each stage, and after each pass of the optimiser. It runs in this project's tests, through the `verify` feature.
//!
//! - A variable is mentioned only where it is in scope, and a jump only inside the statement that it leaves.
//! - A stack has one push and one pop, of the same width, and a `Record` has one `Restore`.
//! - The two stand in equally many loops, and the pop is in a branch if some path avoids the push.
//!
//! That both sweeps take the *same* branch depends on values. [`empty_stacks`] checks it at run time.

mod pairs;
mod scopes;
#[cfg(test)]
mod tests;

use crate::ir::{Block, Function, Kind, Var, Vars};
pub use pairs::empty_stacks;
use std::fmt;

pub const IS_ON: bool = cfg!(any(test, feature = "verify"));

#[derive(Debug)]
pub struct Fault(String);

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub struct Sweeps<'a> {
    pub vars: &'a Vars,
    /// What the code around the sweeps declares.
    pub given: Vec<Var>,
    pub forward: &'a Block,
    pub backward: &'a Block,
}

impl Sweeps<'_> {
    /// Whether pushes and pops have replaced the markers.
    fn is_taped(&self) -> bool {
        !self.forward.iter().any(|stmt| matches!(stmt.kind, Kind::Record(_)))
    }
}

pub fn function(function: &Function) -> Result<(), Fault> {
    scopes::Scopes::new(&function.vars, &function.parameters).statements(&function.body)
}

pub fn sweeps(sweeps: &Sweeps) -> Result<(), Fault> {
    names(sweeps)?;
    pairs::check(sweeps)
}

/// Runs a pass that sees one block. It must take no more variables from further out, and move no push or pop.
pub fn pass(name: &str, vars: &mut Vars, block: &mut Block, run: impl FnOnce(&mut Vars, &mut Block)) {
    if !IS_ON {
        return run(vars, block);
    }
    let (free, depths) = (scopes::Scopes::free(vars, block), pairs::depths(vars, block));
    run(vars, block);
    let checked = free.and_then(|free| scopes::Scopes::new(vars, &free).statements(block));
    if let Err(fault) = checked {
        panic!("after the pass `{name}`, {fault}");
    }
    // One that has gone shows when the two sweeps are compared.
    let have_stayed = pairs::depths(vars, block).iter().all(|(stack, now)| depths.get(stack) == Some(now));
    assert!(have_stayed, "the pass `{name}` has moved a push or a pop");
}

/// For sweeps in which lanes and batches have stacks of their own kinds.
pub fn names(sweeps: &Sweeps) -> Result<(), Fault> {
    let mut scopes = scopes::Scopes::new(sweeps.vars, &sweeps.given);
    scopes.statements(sweeps.forward)?;
    scopes.statements(sweeps.backward)
}

pub fn check_function(stage: &str, function: &Function) {
    check(stage, || self::function(function));
}

/// The attribute reports the panic as a bug in this crate.
pub fn check(stage: &str, verify: impl FnOnce() -> Result<(), Fault>) {
    if IS_ON && let Err(fault) = verify() {
        panic!("in the {stage} IR, {fault}");
    }
}
