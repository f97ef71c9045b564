//! Takes out the blocks and copies that lowering made only to be safe.

use super::mention_counts;
use crate::ir::{
    Block, Expr, Function, Kind, Role, Rule, Stmt, Var, Vars, each_block, each_statement, is_scalar,
};
use crate::optimize::Renaming;
use crate::syntax::tokens::is_punct;
use std::collections::{BTreeMap, BTreeSet};

/// Opens the blocks that only end the lives of temporaries. Expects a crate without a `Drop` of its own.
pub fn open_scopes(vars: &Vars, body: &mut Block) {
    each_block(body, &mut |block| {
        for stmt in std::mem::take(block) {
            match &stmt.kind {
                Kind::Scope { label, result, body }
                    if !stmt.breaks_to(*label)
                        && !stmt.escapes()
                        && body.iter().all(|inner| holds_no_guard(vars, inner))
                        && result.is_none_or(|_| {
                            matches!(body.last(), Some(Stmt { kind: Kind::Yield(..), .. }))
                        }) =>
                {
                    block.extend(opened(body.clone()));
                }
                _ => block.push(stmt),
            }
        }
    });
}

/// The statements of a block, with a `let` in place of its value.
pub fn opened(mut body: Block) -> Block {
    if let Some(Stmt { kind, .. }) = body.last_mut()
        && let Kind::Yield(result, value) = kind
    {
        *kind = Kind::Let(*result, Some(value.clone()));
    }
    body
}

/// A guard of std's, such as the borrow of a cell, comes from a method in opaque code.
fn holds_no_guard(vars: &Vars, stmt: &Stmt) -> bool {
    let mut calls_method = false;
    for expr in stmt.exprs() {
        expr.visit(&mut |part| {
            if let Expr::Code(code) = part {
                calls_method |= code.text.clone().into_iter().any(|token| is_punct(Some(&token), '.'));
            }
        });
    }
    let has_unseen_value = !stmt.blocks().is_empty() && !matches!(stmt.kind, Kind::Call(_));
    let declares_numbers = stmt.declares().into_iter().all(|var| is_scalar(vars, var));
    !matches!(stmt.kind, Kind::Item(_)) && (declares_numbers || !calls_method && !has_unseen_value)
}

/// Where a temporary ends up in another variable, gives it that variable's name and drops the copy.
pub fn merge(function: &mut Function) {
    let Function { vars, body, choices, result, .. } = function;
    if !choices.is_empty() {
        return;
    }
    let (counts, mut renaming) = (mention_counts(vars, body), Renaming::default());
    // These must keep their values: a reference leads there, or a derivative's formula may read the result.
    let mut needed: BTreeSet<Var> =
        vars.all().filter_map(|var| vars[var].target.as_ref()?.root_var()).collect();
    each_statement(body, &mut |stmt| match &stmt.kind {
        Kind::Let(var, Some(value)) | Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) => {
            needed.extend(matches!(value.rule, Rule::Primitive).then_some(*var));
        }
        _ => {}
    });
    each_block(body, &mut |block| {
        let mut last_use = BTreeMap::new();
        for (at, stmt) in block.iter().enumerate() {
            stmt.visit(&mut |inner| last_use.extend(inner.mentions().into_iter().map(|var| (var, at))));
        }
        // Those that a `let` of this block declares.
        let (mut own, mut at) = (BTreeSet::new(), 0);
        block.retain(|stmt| {
            at += 1;
            let copy = super::definition(stmt).and_then(|(var, value)| Some((var, value.as_var()?)));
            let Some((copy, source)) = copy.filter(|&(copy, source)| {
                let (to, from) = (&vars[copy], &vars[source]);
                let keeps_type = to.annotation.is_none() || to.ty.is_scalar() && to.ty == from.ty;
                let is_fixed = !to.mutable || counts[source.0 as usize] == 1 && !needed.contains(&source);
                from.role == Role::Temporary
                    && own.contains(&source)
                    && last_use[&source] + 1 == at
                    && copy != *result
                    && (to.varying, to.guessed, to.holds_error)
                        == (from.varying, from.guessed, from.holds_error)
                    && to.target == from.target
                    && (to.ty == from.ty && !to.pinned && keeps_type && is_fixed)
            }) else {
                let is_let = !matches!(stmt.kind, Kind::Bind { .. } | Kind::Let(_, None));
                own.extend(stmt.declares().into_iter().filter(|_| is_let));
                return true;
            };
            let (copied, kept) = (vars[copy].clone(), &mut vars[source]);
            (kept.name, kept.role) = (copied.name, copied.role);
            kept.mutable |= copied.mutable;
            kept.annotation = copied.annotation.or(kept.annotation.take());
            renaming.variables.insert(copy, source);
            false
        });
    });
    renaming.replace_variables(function);
}
