//! Changes to statements, which are collected while the function is read and then made all at once.

use super::doubt::copy_of;
use super::region::result_of;
use crate::ir::{Block, Kind, Role, Rule, Stmt, Value, Var, Vars};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Edit {
    pub before: Block,
    pub instead: Option<Block>,
    pub after: Block,
    /// The new condition of an `If`.
    pub condition: Option<Var>,
    /// It holds the statement's result until `after` has run.
    held: Option<Var>,
}

/// By the numbers of [`super::survey::Survey`].
pub type Edits = BTreeMap<usize, Edit>;

/// A variable that can change, for a value on its way to `var`.
pub fn holder(vars: &mut Vars, var: Var) -> Var {
    let info = vars[var].clone();
    let held = vars.add("held", Role::Temporary, info.ty, info.span);
    (vars[held].mutable, vars[held].varying, vars[held].annotation) = (true, info.varying, info.annotation);
    held
}

pub fn value_of(vars: &Vars, var: Var) -> Value {
    let copy = copy_of(var.into());
    if vars[var].varying { copy } else { Value { rule: Rule::Passive, ..copy } }
}

impl Edit {
    pub fn hold(&mut self, vars: &mut Vars, result: Var) -> Var {
        *self.held.get_or_insert_with(|| holder(vars, result))
    }
}

/// `number` is that of the first statement of the block.
pub fn apply(vars: &Vars, block: &mut Block, edits: &mut Edits, number: &mut usize) {
    for mut stmt in std::mem::take(block) {
        let Edit { before, instead, mut after, condition, held } = edits.remove(number).unwrap_or_default();
        *number += 1;
        stmt.blocks_mut().into_iter().for_each(|inner| apply(vars, inner, edits, number));
        if let (Kind::If { condition, .. }, Some(new)) = (&mut stmt.kind, condition) {
            *condition = new.into();
        }
        if let Some((held, result)) = held.zip(result_of(&stmt)) {
            redirect(&mut stmt, result, held);
            after.push(Kind::Let(result, Some(value_of(vars, held))).at(stmt.span));
        }
        block.extend(before.into_iter().chain(instead.unwrap_or(vec![stmt])).chain(after));
    }
}

fn redirect(stmt: &mut Stmt, result: Var, held: Var) {
    stmt.visit_mut(&mut |inner| match &mut inner.kind {
        Kind::If { result: Some(var), .. }
        | Kind::Scope { result: Some(var), .. }
        | Kind::Yield(var, _)
        | Kind::Break(_, Some((var, _)))
            if *var == result =>
        {
            *var = held
        }
        _ => {}
    });
}
