//! Gives a `Vec` of numbers one variable for all its life, where it moves out of a helper or into one.
//!
//! The backward sweep can then read what was there before the move, and one derivative serves.

use super::facts::mention_counts;
use super::rename::Renaming;
use crate::ir::{Function, Kind, Role, Rule, SeqKind, Ty, Var, Vars, each_block};
use std::collections::BTreeSet;

pub fn run(function: &mut Function) {
    let Function { vars, body, result, .. } = function;
    if !vars.marks.is_empty() {
        return;
    }
    let (mut left, mut renaming) = (mention_counts(vars, body), Renaming::default());
    let mut moves = BTreeSet::new();
    each_block(body, &mut |block| {
        let mut own = BTreeSet::new();
        for stmt in block {
            if let Kind::Let(new, Some(value)) = &stmt.kind {
                let is_plain = !matches!(value.rule, Rule::Passive) && new != result;
                moves.extend(
                    value.expr.as_var().filter(|old| is_plain && own.contains(old)).map(|old| (old, *new)),
                );
                own.insert(*new);
            }
        }
    });
    // A variable that is given another value after the move would overwrite this one.
    crate::ir::each_statement(body, &mut |stmt| {
        stmt.mentions().into_iter().for_each(|var| left[var] = left[var].saturating_sub(1));
        if let Kind::Let(new, Some(value)) = &stmt.kind
            && let Some(old) =
                value.expr.as_var().filter(|&old| left[old] == 0 && moves.contains(&(old, *new)))
            && [old, *new].into_iter().all(|it| is_own_vector(vars, it))
            && vars[old].ty == vars[*new].ty
        {
            let (kept, gone) = (renaming.var(old), vars[*new].clone());
            if vars[kept].role == Role::Temporary {
                (vars[kept].name, vars[kept].role) = (gone.name, gone.role);
            }
            vars[kept].mutable |= gone.mutable;
            vars[kept].annotation = vars[kept].annotation.take().or(gone.annotation);
            renaming.variables.insert(*new, kept);
        }
    });
    renaming.replace_variables(function);
}

fn is_own_vector(vars: &Vars, var: Var) -> bool {
    let info = &vars[var];
    matches!(info.ty, Ty::Seq(SeqKind::Vec, _))
        && info.ty.holds_numbers()
        && (info.varying && !info.guessed && !info.pinned && info.target.is_none())
        && matches!(info.role, Role::Named | Role::Temporary)
}
