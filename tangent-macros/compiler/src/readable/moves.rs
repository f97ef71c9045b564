//! Shortens the statements that hand an adjoint from one place to another.

use super::{definition, mention_counts};
use crate::ir::{
    BinOp, Block, Expr, Kind, Op, Place, Role, Root, Step, Stmt, Value, Var, Vars, each_block, float_kind,
};
use std::collections::{BTreeMap, BTreeSet};

/// With `has_objects`, the crate has trait objects.
pub fn shorten(vars: &Vars, body: &mut Block, has_objects: bool) {
    let counts = mention_counts(vars, body);
    each_block(body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            while block.last().is_some_and(|last| absorb(vars, &counts, last, &mut stmt, has_objects)) {
                block.pop();
            }
            block.push(stmt);
        }
        without_takes(vars, block);
    });
}

fn is_float(vars: &Vars, place: &Place) -> bool {
    float_kind(vars, &Expr::Read(place.clone())).is_some()
}

/// Makes `stmt` do the work of the `let` before it too, if it can.
fn absorb(vars: &Vars, counts: &[usize], before: &Stmt, stmt: &mut Stmt, has_objects: bool) -> bool {
    let held = definition(before);
    let is_used_once = |var: Var| counts[var.0 as usize] == 1;
    let others = stmt.place().map(|it| Expr::Read(it.clone()).mentions()).unwrap_or_default();
    match (held, &mut stmt.kind) {
        // Reading a sequence that grows takes a `&mut`, so the sweep takes the element and puts it back.
        (Some((var, Expr::Take(from))), Kind::Assign(to, value))
            if from == to && value.expr.as_var() == Some(var) =>
        {
            stmt.kind = Kind::define(var, Expr::op(Op::Duplicate, [Expr::borrow(true, from.clone())]));
            true
        }
        (Some((var, taken @ Expr::Take(from))), Kind::Accumulate(_, value))
            if is_used_once(var)
                && (value.as_var() == Some(var) || *value == Expr::Take(var.into()))
                && from.root_var().is_some_and(|root| !others.contains(&root)) =>
        {
            *value = taken.clone();
            true
        }
        (Some((var, taken @ Expr::Take(_))), Kind::Let(_, Some(value)))
            if is_used_once(var) && value.expr == Expr::Take(var.into()) =>
        {
            value.expr = taken.clone();
            true
        }
        (_, Kind::Accumulate(to, Expr::Take(from))) if is_float(vars, to) && is_field(from) => {
            stmt.kind = Kind::Update(to.clone(), BinOp::Add, Expr::Take(from.clone()));
            absorb(vars, counts, before, stmt, has_objects)
        }
        (Some((var, Expr::Float(0.0, _))), Kind::Update(to, BinOp::Add, value @ Expr::Take(_)))
            if to.as_var() == Some(var) && !value.mentions().contains(&var) =>
        {
            stmt.kind = Kind::Let(var, Some(Value::passive(value.clone())));
            true
        }
        // Adding to a zero of the same type is a move.
        (Some((var, Expr::Op(Op::Zero, _))), Kind::Accumulate(to, value @ Expr::Take(_)))
            if to.as_var() == Some(var)
                && value.place().is_some_and(|it| keeps_type(vars, var, it, has_objects)) =>
        {
            stmt.kind = Kind::define(var, value.clone());
            true
        }
        _ => false,
    }
}

/// Whether the adjoint of a value has the type of that of the place where the value went. It does unless Rust has
/// coerced the value: an array to a slice, or a struct to a trait object.
fn keeps_type(vars: &Vars, adjoint: Var, went_to: &Place, has_objects: bool) -> bool {
    let Role::Adjoint(value) = vars[adjoint].role else { return false };
    let is_plain = |step: &Step| match step {
        Step::Accessor(name) => name != "as_Err",
        step => matches!(step, Step::Index(_) | Step::Field(_)),
    };
    let (ty, root) = (&vars[value].ty, went_to.root_var());
    let is_known = ty.record().is_some() && went_to.as_var().is_some_and(|it| vars[it].ty == *ty);
    root.is_some_and(|root| root != adjoint)
        && went_to.path.iter().all(is_plain)
        && (is_known || !has_objects && !ty.is_ref() && !vars[value].holds_error)
}

/// A field of a struct's adjoint has the type of the value that went there, which a part of an error's need not.
fn is_field(place: &Place) -> bool {
    matches!(place.root, Root::Var(_)) && place.path.iter().any(|step| matches!(step, Step::Accessor(_)))
}

/// `rt::take` leaves a zero behind, which matters only if something reads the place later.
fn without_takes(vars: &Vars, block: &mut Block) {
    let own: BTreeSet<Var> = block
        .iter()
        .flat_map(Stmt::declares)
        .filter(|&it| matches!(vars[it].role, Role::Adjoint(_)))
        .collect();
    // For each of those, the paths that later statements mention.
    let mut later: BTreeMap<Var, Vec<Vec<Step>>> = BTreeMap::new();
    for stmt in block.iter_mut().rev() {
        let mentions = stmt.mentions();
        let is_last_use = |place: &Place| {
            let Some(root) = place.root_var().filter(|root| own.contains(root)) else { return false };
            mentions.iter().filter(|&&it| it == root).count() == 1
                && later.get(&root).is_none_or(|paths| paths.iter().all(|it| are_apart(it, &place.path)))
        };
        let is_number = matches!(stmt.kind, Kind::Update(..))
            || definition(stmt).is_some_and(|(var, _)| vars[var].ty.is_float());
        let is_repeated = matches!(stmt.kind, Kind::Loop { .. });
        for expr in stmt.exprs_mut().into_iter().filter(|_| !is_repeated) {
            expr.rewrite(&mut |part| {
                let Expr::Take(place) = part else { return };
                let is_readable = place.path.is_empty()
                    || is_number && matches!(place.path.last(), Some(Step::Accessor(_)));
                if is_readable && is_last_use(place) {
                    *part = Expr::Read(place.clone());
                }
            });
        }
        let mut note = |place: &Place| {
            if let Some(root) = place.root_var().filter(|root| own.contains(root)) {
                later.entry(root).or_default().push(place.path.clone());
            }
        };
        stmt.visit(&mut |inner| {
            inner.place().into_iter().for_each(&mut note);
            for expr in inner.exprs() {
                expr.visit(&mut |part| part.place().into_iter().for_each(&mut note));
            }
        });
    }
}

pub fn are_apart(first: &[Step], second: &[Step]) -> bool {
    first.iter().zip(second).find(|(a, b)| a != b).is_some_and(|steps| match steps {
        // A struct answers to its own name as a variant.
        (Step::Accessor(a), Step::Accessor(b)) => !a.starts_with("as_") && !b.starts_with("as_"),
        (Step::Index(a), Step::Index(b)) => a.as_int().zip(b.as_int()).is_some_and(|(a, b)| a != b),
        _ => false,
    })
}
