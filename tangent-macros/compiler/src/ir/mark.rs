//! How reverse mode should run a loop. A mark never changes what the loop computes, so a pass may ignore it.

use super::{Block, Expr, Kind, Stmt, Var};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mark {
    /// Untaped, and replayed in segments. The variable holds the most snapshots that it may keep.
    Checkpoint(Option<Var>),
    /// Its steps are independent, and may run on several threads.
    Parallel,
}

/// The variables that some statements declare, for their own blocks too.
pub fn declared_in(block: &[Stmt]) -> BTreeSet<Var> {
    let mut declared = BTreeSet::new();
    for stmt in block {
        stmt.visit(&mut |inner| {
            declared.extend(inner.declares().into_iter().chain(inner.bindings().concat()))
        });
    }
    declared
}

/// The variables that some statements mention and do not declare.
pub fn free_in(block: &[Stmt]) -> BTreeSet<Var> {
    let mut mentioned = BTreeSet::new();
    block.iter().for_each(|stmt| stmt.visit(&mut |inner| mentioned.extend(inner.mentions())));
    &mentioned - &declared_in(block)
}

impl Stmt {
    /// The body of a loop, into which the test of a `while` is moved.
    pub fn whole_step(&mut self) -> Option<&mut Block> {
        match &mut self.kind {
            Kind::For { body, .. } | Kind::Each { body, .. } => Some(body),
            Kind::Loop { label, condition, body, .. } => {
                let then = vec![Kind::Break(*label, None).at(self.span)];
                let test = condition.take().map(|holds| Expr::Not(Box::new(holds)));
                let test = test.map(|condition| Kind::when(condition, then));
                body.splice(0..0, test.map(|test| test.at(self.span)));
                Some(body)
            }
            _ => None,
        }
    }
}
