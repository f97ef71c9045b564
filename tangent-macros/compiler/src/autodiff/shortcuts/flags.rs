//! Finds the `bool`s that are set in one place and decide a branch in another. A trial cannot follow a test through
//! one, so the test is doubted.

use super::region::{join, panics};
use super::survey::Level;
use super::syntax::may_test;
use crate::ir::{Block, Expr, Kind, Role, Stmt, Ty, Value, Var, Vars, each_block};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
struct Uses {
    branches: Vec<Var>,
    exits: Vec<Var>,
    /// What each `bool` is computed from.
    inputs: BTreeMap<Var, Vec<Var>>,
}

fn target(stmt: &Stmt) -> Option<Var> {
    match &stmt.kind {
        Kind::Let(var, _) | Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) => Some(*var),
        Kind::Assign(place, _) => place.as_var(),
        _ => None,
    }
}

impl Uses {
    fn add<'a>(&mut self, vars: &Vars, block: &'a [Stmt], levels: &mut Vec<Level<'a>>) {
        for (at, stmt) in block.iter().enumerate() {
            levels.push(Level { block, at });
            match &stmt.kind {
                Kind::Loop { .. } => self.exits.extend(stmt.mentions()),
                Kind::If { then, otherwise, .. }
                    if join(vars, [then, otherwise], levels, false).is_none() =>
                {
                    self.exits.extend(stmt.mentions())
                }
                Kind::If { then, .. } if !then.iter().any(panics) => self.branches.extend(stmt.mentions()),
                _ if let Some(var) = target(stmt).filter(|&var| vars[var].ty == Ty::Bool) => {
                    self.inputs.entry(var).or_default().extend(stmt.mentions())
                }
                _ => {}
            }
            stmt.blocks().into_iter().for_each(|inner| self.add(vars, inner, levels));
            levels.pop();
        }
    }

    fn feeding(&self, mut pending: Vec<Var>) -> BTreeSet<Var> {
        let mut found = BTreeSet::new();
        while let Some(var) = pending.pop() {
            pending.extend(self.inputs.get(&var).filter(|_| found.insert(var)).into_iter().flatten());
        }
        found
    }
}

/// The flags. One that also ends a loop is left out, since an exit takes its side.
///
/// An exact test whose outcome goes straight into a flag becomes a branch that sets it.
pub fn flags(vars: &mut Vars, body: &mut Block) -> BTreeSet<Var> {
    let mut uses = Uses::default();
    uses.add(vars, body, &mut Vec::new());
    let mut flags = &uses.feeding(uses.branches.clone()) - &uses.feeding(uses.exits.clone());
    each_block(body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            let is_held = matches!(stmt.kind, Kind::Let(var, _) if !vars[var].mutable);
            let (is_flag, span) =
                (!is_held && target(&stmt).is_some_and(|var| flags.contains(&var)), stmt.span);
            if let Some(test) = stmt.exprs_mut().into_iter().next().filter(|it| is_flag && may_test(vars, it))
            {
                let [condition, result] =
                    ["holds", "t"].map(|name| vars.add(name, Role::Temporary, Ty::Bool, span));
                let [then, otherwise] = [quote!(true), quote!(false)].map(|it| {
                    vec![Kind::Yield(result, Value::passive(Expr::pure(it, Vec::new(), span))).at(span)]
                });
                block.push(Kind::define(condition, std::mem::replace(test, result.into())).at(span));
                block.push(
                    Kind::If { result: Some(result), condition: condition.into(), then, otherwise }.at(span),
                );
                flags.insert(result);
            }
            block.push(stmt);
        }
    });
    flags
}
