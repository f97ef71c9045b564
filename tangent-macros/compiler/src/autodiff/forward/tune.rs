//! Speeds up a finished tangent function. It does not suit one that is differentiated again.

use crate::analysis::dependence::Dependences;
use crate::ir::{BinOp, Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, each_block};
use quote::quote;
use std::collections::BTreeSet;

pub fn tune(vars: &mut Vars, body: &mut Block) {
    each_block(body, &mut |block| {
        for stmt in block {
            if let Some(sliced) = with_slices(vars, stmt) {
                *stmt = sliced;
            }
        }
    });
}

/// A loop of plain statements, which finds the tangents of its `Vec`s grown beforehand and so can be vectorised.
fn with_slices(vars: &mut Vars, looping: &Stmt) -> Option<Stmt> {
    let Kind::For { index, start, end, body, .. } = &looping.kind else { return None };
    let is_plain =
        |stmt: &Stmt| matches!(stmt.kind, Kind::Let(_, Some(_)) | Kind::Assign(..) | Kind::Update(..));
    if !(start.is_pure() && end.is_pure() && body.iter().all(is_plain)) {
        return None;
    }
    let dependences = Dependences::of_loop(vars, looping);
    let mentions: Vec<Var> = body.iter().flat_map(Stmt::mentions).collect();
    let is_vec = |var: &&Var| {
        let info = &vars[**var];
        let is_outer = body.iter().all(|stmt| !stmt.declares().contains(var));
        is_outer
            && info.tangent_of.is_some()
            && matches!(&info.ty, Ty::Seq(SeqKind::Vec, element) if element.is_float())
    };
    let (mut sliced, mut then, span) = (looping.clone(), Block::new(), looping.span);
    for tangent in mentions.iter().filter(is_vec).copied().collect::<BTreeSet<Var>>() {
        let (mut trial, mut indexes) = (sliced.clone(), Vec::new());
        let slice = vars.add(
            "d",
            Role::Temporary,
            Ty::reference(true, Ty::seq(SeqKind::Slice, vars[tangent].ty.element())),
            span,
        );
        vars[slice].tangent_of = vars[tangent].tangent_of;
        trial.visit_mut(&mut |stmt| redirect(stmt, tangent, slice, &mut indexes));
        if indexes.len() < mentions.iter().filter(|&&var| var == tangent).count()
            || !indexes.iter().all(|it| {
                dependences.rises(vars, it)
                    && it.mentions().into_iter().all(|var| var == *index || dependences.is_steady(var))
            })
        {
            continue;
        }
        let last = end.clone().minus(Expr::Int(1));
        indexes.iter_mut().for_each(|it| {
            it.rewrite(&mut |part| {
                if part.as_var() == Some(*index) {
                    *part = last.clone()
                }
            })
        });
        let holes = (1..=indexes.len()).map(crate::ir::Code::hole);
        let text = quote!(rt::reaching(__0, [#(#holes),*]));
        indexes.insert(0, Expr::borrow(true, tangent));
        then.push(Kind::define(slice, Expr::effect(text, indexes, span)).at(span));
        sliced = trial;
    }
    let condition = Expr::binary(BinOp::Lt, start.clone(), end.clone());
    (!then.is_empty()).then(|| {
        then.push(sliced);
        Kind::when(condition, then).at(span)
    })
}

/// Makes a statement reach the elements of `tangent` through `slice`, and lists their indexes.
fn redirect(stmt: &mut Stmt, tangent: Var, slice: Var, indexes: &mut Vec<Expr>) {
    let mut element = |index: &Expr| {
        indexes.push(index.clone());
        Place::from(slice).then(Step::Index(index.clone()))
    };
    for expr in stmt.exprs_mut() {
        expr.rewrite(&mut |part| {
            if let Expr::Op(Op::Entry, operands) = part
                && operands[0].place().and_then(Place::as_var) == Some(tangent)
            {
                *part = Expr::Read(element(&operands[1]));
            }
        });
    }
    if let Some(place) = stmt.place_mut().filter(|place| place.root_var() == Some(tangent))
        && let [Step::Index(index)] = &place.path[..]
    {
        *place = element(index);
    }
}
