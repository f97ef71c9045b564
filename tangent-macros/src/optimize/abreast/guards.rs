//! Gives an inner loop a second version without its guards, for when no lane's adjoint is zero.

use crate::ir::{BinOp, Block, Expr, Kind, Step, Stmt, Var, declared_in};
use crate::optimize::facts::{detach, each_block, each_statement};
use quote::quote;
use std::collections::BTreeSet;

/// For a body that is already widened, and whose lanes `lane` counts.
pub fn unmask(body: &mut Block, lane: Var) {
    each_block(body, &mut |block| {
        for stmt in block {
            let seeds = steady_seeds(stmt, lane);
            let test = |&seed: &Var| Expr::pure(quote!(rt::none_is_zero(__0)), vec![seed.into()], stmt.span);
            let Some(condition) = seeds.iter().map(test).reduce(|a, b| Expr::binary(BinOp::And, a, b)) else {
                continue;
            };
            let mut bare = stmt.clone();
            bare.visit_mut(&mut |inner| {
                for expr in inner.exprs_mut() {
                    expr.rewrite(&mut |part| {
                        if seed(part, lane).is_some_and(|seed| seeds.contains(&seed)) {
                            *part = detach(part.operands_mut().remove(1));
                        }
                    });
                }
            });
            *stmt = Kind::If { result: None, condition, then: vec![bare], otherwise: vec![stmt.clone()] }
                .at(stmt.span);
        }
    });
}

/// The array `d` in `masked(d[lane], ..)`.
fn seed(expr: &Expr, lane: Var) -> Option<Var> {
    let Expr::Runtime("masked", operands) = expr else { return None };
    let Expr::Read(place) = operands.first()? else { return None };
    place.root_var().filter(|_| place.path == [Step::Index(lane.into())])
}

/// The seeds of the guards in an innermost loop that the loop does not change.
fn steady_seeds(stmt: &Stmt, lane: Var) -> BTreeSet<Var> {
    let (mut seeds, mut is_innermost) = (BTreeSet::new(), true);
    let Kind::For { index, body, .. } = &stmt.kind else { return seeds };
    let mut changing = declared_in(body);
    each_statement(body, &mut |inner| {
        is_innermost &= !matches!(inner.kind, Kind::For { index, .. } if index != lane);
        changing.extend(inner.writes());
        inner.exprs().into_iter().for_each(|expr| expr.visit(&mut |part| seeds.extend(seed(part, lane))));
    });
    if is_innermost && *index != lane { &seeds - &changing } else { BTreeSet::new() }
}
