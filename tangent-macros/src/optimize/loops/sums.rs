//! Speeds up the sums that a loop forms: keeps them out of memory, and adds their terms in lanes.

use super::access::{Pattern, Survey};
use super::{Loop, name_of};
use crate::ir::{BinOp, Block, Expr, Kind, Place, Role, Ty, Value, Var, Vars};
use crate::optimize::facts::float_kind;

/// Sums what every iteration adds to one element in a local. Returns the statements that add it afterwards.
pub fn keep_elements_local(
    vars: &mut Vars,
    looping: &mut Loop,
    outside: &Block,
    before: &mut Block,
) -> Block {
    let survey = Survey::of(vars, looping, outside);
    let mut sums: Vec<(Place, Var)> = Vec::new();
    for stmt in &mut looping.body {
        if let Kind::Update(place, _, value) = &mut stmt.kind
            && !place.path.is_empty()
            && let Some(root) = survey.outer_root(place).filter(|&root| survey.only_adds_to(root))
            && survey.pattern(vars, place) == Pattern::Invariant
            && let Some(kind) = float_kind(vars, value)
        {
            let sum =
                sums.iter().find(|(known, _)| known == place).map(|(_, sum)| *sum).unwrap_or_else(|| {
                    let name = format!("{}_sum", name_of(vars, root));
                    let sum = vars.add(name, Role::Support, Ty::Float(kind.clone()), stmt.span);
                    vars[sum].mutable = true;
                    before.push(Kind::define(sum, Expr::Float(0.0, kind)).at(stmt.span));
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
    let mut body = looping.body[..position].to_vec();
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
    // The closure is made before the call that would tell rustc the type of its parameter.
    let index = vars.add(name_of(vars, looping.index), Role::Support, Ty::Int, span);
    vars[index].annotation = Some(syn::parse_quote!(usize));
    let value = vars.add("value", Role::Support, Ty::Float(kind), span);
    body.push(Kind::Yield(value, Value::passive(term.clone())).at(span));
    super::access::each_place(&mut body, &mut |place| {
        if place.as_var() == Some(looping.index) {
            *place = index.into();
        }
    });
    let result = vars.add("term", Role::Support, Ty::Unknown, span);
    let sum = Expr::Runtime("sum_in_lanes", vec![looping.end.clone(), result.into()]);
    let lambda = Kind::Lambda { result, parameters: vec![index], value: Some(value), body };
    Some(vec![lambda.at(span), Kind::Update(place.clone(), *op, sum).at(span)])
}
