//! Speeds up the sums that a loop forms: keeps them out of memory, and adds their terms in lanes.

use super::{Loop, name_of};
use crate::analysis::dependence::Pattern;
use crate::ir::{BinOp, Block, Expr, Kind, Op, Place, Role, Step, Stmt, Ty, Value, Var, Vars, float_kind};

/// Sums what every iteration adds to one element in a local. Returns the statements that add it afterwards.
pub fn keep_elements_local(
    vars: &mut Vars,
    looping: &mut Loop,
    outside: &Block,
    before: &mut Block,
) -> Block {
    let dependences = looping.dependences(vars, outside);
    let mut sums: Vec<(Place, Var)> = Vec::new();
    for stmt in &mut looping.body {
        if let Kind::Update(place, _, value) = &mut stmt.kind
            && !place.path.is_empty()
            && let Some(root) = dependences.outer_root(place).filter(|&root| dependences.only_adds_to(root))
            && dependences.pattern(vars, place) == Pattern::Invariant
            && let Some(kind) = float_kind(vars, value)
        {
            let sum =
                sums.iter().find(|(known, _)| known == place).map(|(_, sum)| *sum).unwrap_or_else(|| {
                    let name = format!("{}_sum", name_of(vars, root));
                    let sum = vars.add(name, Role::Support, Ty::Float(kind.clone()), stmt.span);
                    vars[sum].mutable = true;
                    before.push(Kind::define(sum, Expr::Float(-0.0, kind)).at(stmt.span));
                    sums.push((place.clone(), sum));
                    sum
                });
            *place = sum.into();
        }
    }
    sums.into_iter()
        .map(|(place, sum)| Kind::Update(place, BinOp::Add, sum.into()).at(looping.span))
        .collect()
}

/// `d += rt::sum_in_lanes(count, term)`, for a loop over `0..count` that does nothing but add to `d`.
pub fn in_lanes(vars: &mut Vars, looping: &Loop) -> Option<Block> {
    let (locals, span) = (looping.locals(), looping.span);
    let position = looping.body.iter().rposition(|stmt| !matches!(stmt.kind, Kind::Comment(_)))?;
    let Kind::Update(place, op @ (BinOp::Add | BinOp::Sub), term) = &looping.body[position].kind else {
        return None;
    };
    let total = place
        .root_var()
        .filter(|_| !Expr::Read(place.clone()).mentions().iter().any(|var| locals.contains(var)))?;
    let kind = float_kind(vars, term)?;
    let body = looping.body[..position].to_vec();
    let mut alone = term.is_pure()
        && !term.mentions().contains(&total)
        && term.as_var().is_none_or(|var| !vars[var].guessed);
    for stmt in &body {
        stmt.visit(&mut |stmt| {
            alone &=
                stmt.writes().iter().all(|var| locals.contains(var)) && !stmt.mentions().contains(&total);
        });
    }
    if !alone {
        return None;
    }
    let (terms, lambda) = lambda(vars, looping, body, term.clone(), Ty::Float(kind));
    let sum = Expr::Op(Op::SumInLanes, vec![looping.end.clone(), terms.into()]);
    Some(vec![lambda, Kind::Update(place.clone(), *op, sum).at(span)])
}

/// `d += rt::sum_beside(run, terms)`, for a loop over `0..count` that adds to `d` and to a run that has been cut, and
/// does nothing else. The additions to the run fill the time that the sum spends waiting for itself.
pub fn beside_run(vars: &mut Vars, looping: &Loop, cuts: &Block) -> Option<Block> {
    let (locals, span) = (looping.locals(), looping.span);
    let is_local = |stmt: &Stmt| matches!(stmt.kind, Kind::Let(..) | Kind::Comment(_));
    let (body, effects): (Block, Block) = looping.body.iter().cloned().partition(is_local);
    let additions: Vec<(&Place, Expr)> = effects.iter().map(addition).collect::<Option<_>>()?;
    let is_run = |place: &Place| {
        place.path == [Step::Index(looping.index.into())]
            && cuts.iter().flat_map(Stmt::declares).any(|cut| place.root_var() == Some(cut))
    };
    let ((total, term), (element, addend)) = match &additions[..] {
        [first, second] if is_run(second.0) => (first, second),
        [first, second] if is_run(first.0) => (second, first),
        _ => return None,
    };
    let (sum, run) = (total.as_var().filter(|sum| !locals.contains(sum))?, element.root_var()?);
    let is_free = |expr: &Expr| {
        expr.is_pure()
            && !expr.mentions().iter().any(|var| [sum, run].contains(var))
            && expr.as_var().is_none_or(|var| !vars[var].guessed)
    };
    if !body.iter().flat_map(Stmt::exprs).chain([term, addend]).all(is_free) {
        return None;
    }
    let float = Ty::Float(float_kind(vars, term).and(float_kind(vars, addend))?);
    let pair = Expr::op(Op::Tuple, [term.clone(), addend.clone()]);
    let (terms, lambda) = lambda(vars, looping, body, pair, Ty::Tuple(vec![float.clone(), float]));
    let call = Expr::op(Op::SumBeside, [run.into(), terms.into()]);
    Some(vec![lambda, Kind::Update(sum.into(), BinOp::Add, call).at(span)])
}

/// What a statement adds, and where.
fn addition(stmt: &Stmt) -> Option<(&Place, Expr)> {
    match &stmt.kind {
        Kind::Update(place, BinOp::Add, value) => Some((place, value.clone())),
        Kind::Update(place, BinOp::Sub, value) => Some((place, Expr::Neg(Box::new(value.clone())))),
        _ => None,
    }
}

/// A closure that runs `body` for a value of the loop's index and gives `result`: its variable, and its definition.
fn lambda(vars: &mut Vars, looping: &Loop, mut body: Block, result: Expr, ty: Ty) -> (Var, Stmt) {
    let (span, name) = (looping.span, if ty.is_float() { "term" } else { "terms" });
    // The closure is made before the call that would tell rustc the type of its parameter.
    let index = vars.add(name_of(vars, looping.index), Role::Support, Ty::Int, span);
    vars[index].annotation = Some(syn::parse_quote!(usize));
    let value = vars.add("value", Role::Support, ty, span);
    body.push(Kind::Yield(value, Value::passive(result)).at(span));
    super::each_place(&mut body, &mut |place| {
        if place.as_var() == Some(looping.index) {
            *place = index.into();
        }
    });
    let result = vars.add(name, Role::Support, Ty::Unknown, span);
    (result, Kind::Lambda { result, parameters: vec![index], value: Some(value), body }.at(span))
}
