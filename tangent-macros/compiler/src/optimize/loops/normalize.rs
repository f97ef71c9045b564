//! Brings a loop to the form that the other steps expect: from 0, with no invariants and no pops.

use super::Loop;
use crate::ir::{Block, Expr, Kind, Op, Place, Role, Step, Ty, Vars, is_scalar};

pub fn hoist_invariants(vars: &Vars, looping: &mut Loop, outside: &mut Block) {
    let mut changing = looping.changing();
    for stmt in std::mem::take(&mut looping.body) {
        match &stmt.kind {
            Kind::Let(var, Some(value))
                if !vars[*var].mutable
                    && value.expr.is_pure()
                    && !value.expr.mentions().iter().any(|var| changing.contains(var)) =>
            {
                changing.remove(var);
                outside.push(stmt);
            }
            _ => looping.body.push(stmt),
        }
    }
}

/// Makes the loop run over `0..count`, where `count` is a variable or a literal.
pub fn count_from_zero(vars: &mut Vars, looping: &mut Loop, before: &mut Block) {
    let span = looping.span;
    let start = std::mem::replace(&mut looping.start, Expr::Int(0));
    looping.end = looping.end.clone().minus(start.clone());
    if looping.end.as_int().is_none() && !looping.end.as_var().is_some_and(|var| is_scalar(vars, var)) {
        let count = vars.add("count", Role::Support, Ty::Int, span);
        before.push(Kind::define(count, std::mem::replace(&mut looping.end, count.into())).at(span));
    }
    if start.as_int() != Some(0) {
        let step = vars.add("k", Role::Support, Ty::Int, span);
        let index = std::mem::replace(&mut looping.index, step);
        looping.body.insert(0, Kind::define(index, start.plus(step.into())).at(span));
    }
}

/// Replaces each iteration's pop by a read from one slice of the loop's records.
pub fn read_records(vars: &mut Vars, looping: &mut Loop, before: &mut Block, after: &mut Block) {
    let (span, count) = (looping.span, looping.end.clone());
    // A loop that runs upward undoes one that ran downward, whose last record is its first.
    let position = match looping.reversed {
        true => looping.index.into(),
        false => count.clone().minus(Expr::Int(1)).minus(looping.index.into()),
    };
    for stmt in std::mem::take(&mut looping.body) {
        let Kind::Pop(stack, values) = &stmt.kind else {
            looping.body.push(stmt);
            continue;
        };
        if !values.iter().all(|&var| vars[var].ty.is_scalar()) {
            looping.body.push(stmt);
            continue;
        }
        let records = vars.add("records", Role::Support, Ty::reference(false, Ty::Unknown), span);
        let holes = vec![(*stack).into(), count.clone()];
        before.push(Kind::define(records, Expr::op(Op::LastRecords, holes.clone())).at(span));
        let discard = Expr::Op(Op::DiscardRecords, holes);
        after.push(Kind::Do(discard).at(span));
        for (field, &var) in values.iter().enumerate() {
            let mut place = Place::from(records).then(Step::Index(position.clone()));
            place.path.extend((values.len() > 1).then(|| Step::Field(field.into())));
            looping.body.push(Kind::define(var, Expr::Read(place)).at(stmt.span));
        }
    }
}
