//! Grows the tangent of a `Vec` before a loop that leaves its length alone, so that the loop indexes a plain slice.

use crate::analysis::effects::moved_by;
use crate::ir::{Block, Expr, Kind, Op, Place, Role, Root, SeqKind, Step, Stmt, Ty, Var, Vars, declared_in};
use crate::optimize::each_place;
use quote::quote;
use std::collections::BTreeSet;

pub fn run(vars: &mut Vars, block: &mut Block) {
    for mut stmt in std::mem::take(block) {
        if stmt.is_loop() {
            for (tangent, vector) in steady_vectors(vars, &stmt) {
                let ty = Ty::reference(true, Ty::seq(SeqKind::Slice, vars[tangent].ty.element()));
                let slice = vars.add("d", Role::Temporary, ty, stmt.span);
                vars[slice].tangent_of = Some(vector);
                let holes = vec![tangent.into(), Expr::Len(vector.into())];
                let fit = crate::ir::Code {
                    text: quote!(__0.fit(__1)),
                    holes,
                    writes: vec![tangent],
                    pure: false,
                    span: stmt.span,
                };
                block.push(Kind::define(slice, Expr::Code(fit)).at(stmt.span));
                redirect(&mut stmt, tangent, slice);
            }
        }
        stmt.blocks_mut().into_iter().for_each(|inner| run(vars, inner));
        block.push(stmt);
    }
}

fn is_element(place: &Place) -> bool {
    matches!(place.path.first(), Some(Step::Index(_) | Step::Range(..)))
}

/// The tangents of which a loop only reaches elements, each with its `Vec`.
fn steady_vectors(vars: &Vars, looping: &Stmt) -> Vec<(Var, Var)> {
    let (own, mut mentions, mut whole) =
        (declared_in(std::slice::from_ref(looping)), BTreeSet::new(), BTreeSet::new());
    looping.visit(&mut |stmt| {
        mentions.extend(stmt.mentions());
        let mut elements = Vec::from_iter(stmt.place().filter(|it| is_element(it)).and_then(Place::root_var));
        let mut written =
            Vec::from_iter(stmt.place().filter(|it| is_element(&vars.resolve(it))).and_then(Place::root_var));
        for expr in stmt.exprs() {
            expr.visit(&mut |part| match part {
                Expr::Op(Op::Entry, operands) => elements.extend(operands[0].place().and_then(Place::as_var)),
                other => {
                    elements.extend(other.place().filter(|it| is_element(it)).and_then(Place::root_var));
                    if let Expr::Borrow { mutable: true, place } = other
                        && is_element(&vars.resolve(place))
                    {
                        written.extend(place.root_var());
                    }
                }
            });
        }
        let count = |all: &[Var], var: Var| all.iter().filter(|&&it| it == var).count();
        let (all, writes) = (stmt.mentions(), stmt.writes());
        whole.extend(
            all.iter().filter(|&&it| vars[it].tangent_of.is_some() && count(&all, it) > count(&elements, it)),
        );
        let resized = writes
            .iter()
            .filter(|&&it| vars[it].tangent_of.is_none() && count(&writes, it) > count(&written, it));
        whole.extend(resized.copied().chain(moved_by(vars, stmt)).filter_map(|it| vars.owner(&it.into())));
    });
    let is_vector = |var: Var| {
        matches!(vars[var].ty, Ty::Seq(SeqKind::Vec, _))
            && !vars[var].guessed
            && !own.contains(&var)
            && !whole.contains(&var)
    };
    let pair = |&tangent: &Var| {
        let vector =
            vars[tangent].tangent_of.filter(|it| mentions.contains(it) && vars[*it].target.is_none())?;
        // A derivative has no length of its own.
        let is_value = !matches!(vars[vector].role, Role::Adjoint(_)) && vars[vector].tangent_of.is_none();
        (is_vector(tangent) && is_vector(vector) && is_value && vars[tangent].role != Role::Temporary)
            .then_some((tangent, vector))
    };
    mentions.iter().filter_map(pair).collect()
}

fn redirect(looping: &mut Stmt, tangent: Var, slice: Var) {
    each_place(std::slice::from_mut(looping), &mut |place| {
        if place.root_var() == Some(tangent) {
            place.root = Root::Var(slice);
        }
    });
    looping.visit_mut(&mut |stmt| {
        for expr in stmt.exprs_mut() {
            expr.rewrite(&mut |part| {
                if let Expr::Op(Op::Entry, operands) = part
                    && operands[0].place().and_then(Place::as_var) == Some(slice)
                {
                    *part = Expr::Read(Place::from(slice).then(Step::Index(operands[1].clone())));
                }
            });
        }
    });
}
