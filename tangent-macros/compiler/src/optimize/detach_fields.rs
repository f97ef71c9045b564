//! Moves the fields of a struct's derivative into variables of their own for the time of a loop. For finished code.
//!
//! Each accessor borrows all of the derivative, so a loop could cut no two slices from it, and would take all its fields to depend
//! on each other. A move costs three words.

use super::loops::each_place;
use crate::ir::{
    Block, Expr, Kind, Label, Place, Role, SeqKind, Step, Stmt, Ty, Value, Var, Vars, declared_in, is_primal,
    type_at,
};
use std::collections::{BTreeMap, BTreeSet};

/// The loops in `fused` are still to be joined to those of the forward sweep, and stay as they are.
pub fn run(vars: &mut Vars, block: &mut Block, fused: &BTreeSet<Label>) {
    for mut stmt in std::mem::take(block) {
        let mut after = Block::new();
        if stmt.label().is_some_and(|it| fused.contains(&it)) {
            block.push(stmt);
            continue;
        }
        if stmt.is_loop() && !stmt.escapes() && !stmt.may_return() {
            for field in detachable(vars, &stmt) {
                let own = variable_for(vars, &field);
                block.push(Kind::define(own, Expr::Take(field.clone())).at(stmt.span));
                each_place(std::slice::from_mut(&mut stmt), &mut |place| {
                    if place.root == field.root && place.path.starts_with(&field.path) {
                        *place = Place { path: place.path.split_off(field.path.len()), ..own.into() };
                    }
                });
                after.push(Kind::Assign(field, Value::passive(own)).at(stmt.span));
            }
        }
        stmt.blocks_mut().into_iter().for_each(|inner| run(vars, inner, fused));
        block.extend([stmt].into_iter().chain(after));
    }
}

/// The floats and `Vec`s that a loop reaches in the derivatives which it uses for nothing else.
fn detachable(vars: &Vars, looping: &Stmt) -> Vec<Place> {
    let own = declared_in(std::slice::from_ref(looping));
    let is_derivative =
        |var: Var| !own.contains(&var) && (!is_primal(vars, var) || vars[var].tangent_of.is_some());
    let (mut fields, mut whole) = (BTreeMap::<Var, Vec<Place>>::new(), BTreeSet::new());
    looping.visit(&mut |stmt| {
        let mut places = Vec::from_iter(stmt.place());
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                places.extend(part.place());
                whole.extend(if let Expr::Code(code) = part { &code.writes[..] } else { &[] });
            });
        }
        for place in places {
            let Some(root) = place.root_var().filter(|&it| is_derivative(it)) else { continue };
            match field_of(vars, root, place) {
                Some(field) if fields.entry(root).or_default().contains(&field) => {}
                Some(field) => fields.entry(root).or_default().push(field),
                None => _ = whole.insert(root),
            }
        }
    });
    let gains = |(root, fields): &(Var, Vec<Place>)| {
        let has_vector = fields.iter().any(|it| type_at(vars, *root, &it.path).is_some_and(Ty::is_seq));
        // A run of one field of an adjoint can be cut where it is.
        !whole.contains(root) && has_vector && (fields.len() > 1 || vars[*root].tangent_of.is_some())
    };
    fields.into_iter().filter(gains).flat_map(|it| it.1).collect()
}

fn field_of(vars: &Vars, root: Var, place: &Place) -> Option<Place> {
    let len = place.path.iter().take_while(|it| matches!(it, Step::Accessor(_))).count();
    let path = Some(&place.path[..len]).filter(|it| !it.is_empty())?;
    matches!(type_at(vars, root, path)?, Ty::Float(_) | Ty::Seq(SeqKind::Vec, _))
        .then(|| Place { path: path.to_vec(), ..root.into() })
}

fn variable_for(vars: &mut Vars, field: &Place) -> Var {
    let (Some(root), Some(Step::Accessor(name))) = (field.root_var(), field.path.last()) else {
        unreachable!("a field is reached by an accessor")
    };
    let (ty, span) = (type_at(vars, root, &field.path).cloned().unwrap_or(Ty::Unknown), vars[root].span);
    // It is never declared, and only gives its name.
    let value = vars.add(name.clone(), Role::Named, ty.clone(), span);
    let is_tangent = vars[root].tangent_of.is_some() && is_primal(vars, root);
    let own = vars.add("d", if is_tangent { Role::Named } else { Role::Adjoint(value) }, ty, span);
    (vars[own].mutable, vars[own].tangent_of) = (true, is_tangent.then_some(value));
    own
}
