//! Whether a loop is likely to be faster with its iterations in vector lanes.

use super::classes::{Class, Classes};
use crate::ir::{
    BinOp, Cost, Expr, Kind, Place, Stmt, Ty, Var, Vars, declared_in, each_statement, is_primal,
    statement_count,
};

/// Four times a longer body would take too long to compile.
const MAX_STATEMENTS: usize = 400;

pub fn is_likely(vars: &Vars, looping: &Stmt, classes: &Classes) -> bool {
    let Kind::For { start, end, body, .. } = &looping.kind else { return false };
    let is_short =
        start.as_int().zip(end.as_int()).is_some_and(|(start, end)| end - start < 2 * super::LANES);
    let (mut waits, mut divides, mut scatters) = (false, false, false);
    each_statement(body, &mut |stmt| {
        scatters |= scatters_rows(stmt, classes);
        waits |= carries_a_float(vars, stmt, classes);
        for expr in stmt.exprs() {
            expr.visit(&mut |part| divides |= is_division(part) && classes.differs(part));
        }
    });
    // Arrays and tuples would lie lane after lane, and a vector register takes one element of each.
    let is_flat = |&var: &Var| {
        classes.class(var) != Class::Laned || !matches!(vars[var].ty.peeled(), Ty::Seq(..) | Ty::Tuple(_))
    };
    divides &= classes.own.iter().all(is_flat);
    !is_short && !scatters && statement_count(body) <= MAX_STATEMENTS && (waits || divides)
}

/// Each step of such a loop waits for the one before, and LLVM may not regroup them.
fn carries_a_float(vars: &Vars, stmt: &Stmt, classes: &Classes) -> bool {
    let Kind::For { end, body, .. } = &stmt.kind else { return false };
    // A short sum of adjoints is unrolled, and nothing in the next iteration waits for it.
    let counts = |var| is_primal(vars, var) || end.as_int().is_none_or(|end| end > super::LANES);
    let (own, mut carries) = (declared_in(body), false);
    each_statement(body, &mut |inner| {
        carries |= inner.place().and_then(|place| place.as_var()).is_some_and(|var| {
            !own.contains(&var)
                && vars[var].ty.is_float()
                && classes.class(var) == Class::Laned
                && counts(var)
        });
    });
    carries
}

/// A loop that adds to a row of each iteration's own is better vectorised along that row.
fn scatters_rows(stmt: &Stmt, classes: &Classes) -> bool {
    let Kind::For { end, body, .. } = &stmt.kind else { return false };
    let scatters = |place: &Place| {
        place.root_var().is_some_and(|root| classes.class(root) == Class::Shared)
            && place.operands().into_iter().any(|index| classes.differs(index))
    };
    end.as_int().is_none_or(|end| end > super::LANES) && body.iter().filter_map(Stmt::place).any(scatters)
}

/// Vector registers have no remainder.
fn is_division(expr: &Expr) -> bool {
    expr.cost() == Cost::Slow && !matches!(expr, Expr::Binary(BinOp::Rem, ..))
}
