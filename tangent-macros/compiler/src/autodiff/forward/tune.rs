//! Speeds up a finished tangent function. It does not suit one that is differentiated again.

use crate::analysis::dependence::Dependences;
use crate::ir::{
    Arm, BinOp, Block, Code, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, each_block,
};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// Definitions that refer to each other could double the size of an index at every step.
const MAX_SIZE: usize = 40;

pub fn tune(vars: &mut Vars, body: &mut Block) {
    crate::optimize::detach_fields(vars, body, &BTreeSet::new());
    super::fitted::run(vars, body);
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
    let (dependences, span) = (Dependences::of_loop(vars, looping), looping.span);
    let mentions: Vec<Var> = body.iter().flat_map(Stmt::mentions).collect();
    let is_tangent = |var: &Var| vars[*var].tangent_of.is_some() && !dependences.is_local(*var);
    let tangents: BTreeSet<Var> = mentions.iter().copied().filter(is_tangent).collect();
    let integers = integers(vars, body);
    let (mut sliced, mut then, mut pair) = (looping.clone(), Block::new(), None);
    for tangent in tangents {
        let mut elements = Vec::new();
        each_element(&mut looping.clone(), tangent, &mut |row, at| {
            elements.push((row.clone(), expanded(at, &integers)));
            None
        });
        let is_steady = |var: Var| dependences.is_steady(var);
        let is_fit = |(row, at): &(Place, Expr)| {
            matches!(vars.type_of(row), Ty::Seq(SeqKind::Vec, element) if element.is_float())
                && row
                    .path
                    .iter()
                    .all(|step| matches!(step, Step::Index(it) if it.mentions().into_iter().all(is_steady)))
                && dependences.rises(vars, at)
                && at.mentions().into_iter().all(|var| var == *index || is_steady(var))
        };
        if elements.len() < mentions.iter().filter(|&&var| var == tangent).count()
            || !elements.iter().all(is_fit)
        {
            continue;
        }
        let (mut rows, mut last) = (Vec::new(), Vec::new());
        for (row, mut at) in elements {
            rows.extend((!rows.contains(&row)).then_some(row));
            at.rewrite(&mut |part| {
                if part.as_var() == Some(*index) {
                    *part = end.clone().minus(Expr::Int(1));
                }
            });
            last.extend((!last.contains(&at)).then_some(at));
        }
        let ty = Ty::reference(true, Ty::seq(SeqKind::Slice, vars.type_of(&rows[0]).element()));
        let slices: Vec<Var> =
            rows.iter().map(|_| vars.add("d", Role::Temporary, ty.clone(), span)).collect();
        slices.iter().for_each(|&slice| vars[slice].tangent_of = vars[tangent].tangent_of);
        match &rows[..] {
            [row] => {
                let holes = (1..=last.len()).map(Code::hole);
                let text = quote!(rt::reaching(__0, [#(#holes),*]));
                last.insert(0, Expr::borrow(true, row.clone()));
                then.push(Kind::define(slices[0], Expr::effect(text, last, span)).at(span));
            }
            [first, second]
                if pair.is_none()
                    && let Some(test) = two_rows(vars, first, second, last) =>
            {
                pair = Some((test, slices.clone()));
            }
            _ => continue,
        }
        each_element(&mut sliced, tangent, &mut |row, at| {
            Some(Place::from(slices[rows.iter().position(|it| it == row)?]).then(Step::Index(at.clone())))
        });
    }
    if then.is_empty() && pair.is_none() {
        return None;
    }
    then.push(sliced);
    if let Some((scrutinee, slices)) = pair {
        let arms = vec![
            Arm::new(quote!(Some([__0, __1])), slices, then, span),
            Arm::new(quote!(None), Vec::new(), vec![looping.clone()], span),
        ];
        then = vec![Kind::Match { result: None, scrutinee, arms }.at(span)];
    }
    Some(Kind::when(Expr::binary(BinOp::Lt, start.clone(), end.clone()), then).at(span))
}

/// The integers that a body computes, each in terms of none of the others.
fn integers(vars: &Vars, body: &[Stmt]) -> BTreeMap<Var, Expr> {
    let mut known = BTreeMap::new();
    for stmt in body {
        if let Kind::Let(var, Some(value)) = &stmt.kind
            && (vars[*var].ty == Ty::Int && !vars[*var].mutable)
            && (value.expr.as_var().is_some() || matches!(value.expr, Expr::Binary(..)))
            && let Some(value) = Some(expanded(&value.expr, &known)).filter(|it| it.size() <= MAX_SIZE)
        {
            known.insert(*var, value);
        }
    }
    known
}

fn expanded(expr: &Expr, integers: &BTreeMap<Var, Expr>) -> Expr {
    let mut expr = expr.clone();
    expr.rewrite(&mut |part| {
        part.as_var().and_then(|it| integers.get(&it)).into_iter().for_each(|it| *part = it.clone())
    });
    expr
}

/// Two rows of one sequence, up to the highest of the `last` elements.
fn two_rows(vars: &Vars, first: &Place, second: &Place, last: Vec<Expr>) -> Option<Expr> {
    let ([Step::Index(row)], [Step::Index(other)]) = (&first.path[..], &second.path[..]) else { return None };
    let count = last
        .into_iter()
        .reduce(|a, b| if a == b { a } else { Expr::op(Op::Longer, [a, b]) })?
        .plus(Expr::Int(1));
    let whole = Place::from(first.root_var()?);
    let whole =
        Expr::borrow(true, if vars.type_of(&whole).is_ref() { whole.then(Step::Deref) } else { whole });
    Some(Expr::op(Op::AreTwoRows, [whole, row.clone(), Expr::Int(0), other.clone(), Expr::Int(0), count]))
}

/// Visits the elements of sequences in `tangent` that a loop reaches, each as its sequence and its index. The visitor may give
/// another place for one.
fn each_element(looping: &mut Stmt, tangent: Var, visitor: &mut impl FnMut(&Place, &Expr) -> Option<Place>) {
    let mut visit = |place: &Place| {
        let (Step::Index(at), path) =
            place.path.split_last().filter(|_| place.root_var() == Some(tangent))?
        else {
            return None;
        };
        visitor(&Place { root: place.root.clone(), path: path.to_vec() }, at)
    };
    looping.visit_mut(&mut |stmt| {
        for expr in stmt.exprs_mut() {
            expr.rewrite(&mut |part| {
                let element = match part {
                    Expr::Op(Op::Entry, operands) => {
                        operands[0].place().map(|row| row.clone().then(Step::Index(operands[1].clone())))
                    }
                    Expr::Op(Op::Dereference, operands) => operands[0].place().cloned(),
                    _ => None,
                };
                if let Some(place) = element.and_then(|it| visit(&it)) {
                    *part = Expr::Read(place);
                }
            });
        }
        if let Some(place) = stmt.place_mut()
            && let Some(element) = visit(place)
        {
            *place = element;
        }
    });
}
