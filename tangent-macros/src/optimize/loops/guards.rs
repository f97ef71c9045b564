//! Tests once, before a loop, the adjoint that guards all of its contributions.

use super::Loop;
use crate::ir::{BinOp, Expr, Kind, Stmt, Vars};
use crate::optimize::algebra::{assume_reached, vanishes};
use std::collections::BTreeSet;

/// If the loop adds nothing when one invariant adjoint is zero, drops its guards and returns the test to make.
pub fn assume_nonzero(vars: &Vars, looping: &mut Loop) -> Option<Expr> {
    let (locals, changing) = (looping.locals(), looping.changing());
    let mut guards = BTreeSet::new();
    for expr in looping.body.iter().flat_map(Stmt::exprs) {
        expr.visit(&mut |part| {
            if let Expr::Runtime("reached", operands) = part {
                guards.extend(operands.first().and_then(Expr::as_var).filter(|var| !changing.contains(var)));
            }
        });
    }
    let adjoint = guards.into_iter().find(|&adjoint| {
        let mut nil = BTreeSet::from([adjoint]);
        looping.body.iter().all(|stmt| {
            let is_nil =
                |expr: &Expr| vanishes(expr, &|part| part.as_var().is_some_and(|var| nil.contains(&var)));
            stmt.exprs().into_iter().all(Expr::is_pure)
                && match &stmt.kind {
                    Kind::Let(var, Some(value)) => {
                        nil.extend(is_nil(&value.expr).then_some(*var));
                        true
                    }
                    Kind::Update(place, BinOp::Add | BinOp::Sub, value) => {
                        is_nil(value)
                            || place
                                .as_var()
                                .filter(|var| locals.contains(var))
                                .map(|var| nil.remove(&var))
                                .is_some()
                    }
                    kind => matches!(kind, Kind::Comment(_)),
                }
        })
    })?;
    let kind = vars[adjoint].ty.float_kind()?.clone();
    looping.body.iter_mut().flat_map(Stmt::exprs_mut).for_each(|expr| assume_reached(&adjoint.into(), expr));
    Some(Expr::binary(BinOp::Ne, adjoint, Expr::Float(0.0, kind)))
}
