//! Takes over a callee's doubt where it gives `None`, an `Err` or an empty `Vec`. Only forward mode needs this.
//!
//! The NaN is then in a tangent that belongs to no float, so that none of the caller's statements would read it.

use super::doubt::Doubter;
use super::outputs::Doubts;
use crate::ir::{Block, Expr, Function, Kind, Label, Role, Stmt, Ty, Vars};
use quote::quote;

fn calls_doubter(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, Kind::Call(call) if call.target.may_doubt)
}

pub fn take_over_doubts(function: &mut Function) {
    let mut doubts = Doubts::default();
    if !function.vars[function.result].ty.lends_mutably() {
        after_calls(&mut function.vars, &mut function.body, None, &mut doubts);
    }
    doubts.spread(function);
}

fn after_calls(vars: &mut Vars, block: &mut Block, closure: Option<Label>, doubts: &mut Doubts) {
    for mut stmt in std::mem::take(block) {
        let (span, result) = (stmt.span, stmt.declares().first().copied().filter(|_| calls_doubter(&stmt)));
        match &mut stmt.kind {
            Kind::Call(call) => (call.arguments.iter_mut().flat_map(|argument| &mut argument.closure))
                .for_each(|passed| after_calls(vars, &mut passed.body, Some(passed.label), doubts)),
            _ => stmt.blocks_mut().into_iter().for_each(|inner| after_calls(vars, inner, closure, doubts)),
        }
        block.push(stmt);
        let Some(result) = result.filter(|&it| vars[it].varying && !vars[it].ty.is_scalar()) else {
            continue;
        };
        let (doubt, is_vacant) =
            (doubts.of(vars, closure, span), vars.add("is_vacant", Role::Temporary, Ty::Bool, span));
        let test = Expr::pure(
            quote!((&&rt::shortcuts::Look(__0)).is_vacant_()),
            vec![Expr::borrow(false, result)],
            span,
        );
        block.push(Kind::define(is_vacant, test).at(span));
        block.push(Kind::when(is_vacant.into(), Doubter { vars, span }.take_over(doubt, result)).at(span));
    }
}
