//! Finds the variables in which a solver remembers its earlier iterates.
//!
//! Brent's method asks whether `c` still equals the `a` that it was copied from. Such equal values are one value, and have
//! one derivative, so the test hides no slope. A loop over varying data has true ties, and is left out.

use crate::ir::{Block, Expr, Kind, Step, Stmt, Var, Vars, each_statement};
use std::collections::BTreeSet;

/// Pairs of variables, in both orders.
pub type Iterates = BTreeSet<(Var, Var)>;

/// Those of which one is copied to the other, and which a loop overwrites until it finds a reason to stop.
pub fn iterates(vars: &Vars, body: &Block) -> Iterates {
    let (mut copies, mut found) = (Vec::new(), Iterates::new());
    each_statement(body, &mut |stmt| {
        copies.extend(match &stmt.kind {
            Kind::Let(var, Some(value)) => Some(*var).zip(value.expr.as_var()),
            Kind::Assign(place, value) => place.as_var().zip(value.expr.as_var()),
            _ => None,
        })
    });
    each_statement(body, &mut |stmt| {
        if is_solver(vars, stmt) {
            let mut written = BTreeSet::new();
            stmt.visit(&mut |inner| {
                written.extend(if let Kind::Assign(place, _) | Kind::Update(place, ..) = &inner.kind {
                    place.as_var()
                } else {
                    None
                })
            });
            let pairs = copies.iter().filter(|(to, from)| written.contains(to) && written.contains(from));
            found.extend(pairs.flat_map(|&(to, from)| [(to, from), (from, to)]));
        }
    });
    found
}

fn is_solver(vars: &Vars, stmt: &Stmt) -> bool {
    let may_stop = match &stmt.kind {
        Kind::Loop { .. } => true,
        Kind::For { label, .. } => stmt.escapes() || stmt.breaks_to(*label),
        _ => false,
    };
    may_stop && {
        let mut reads_data = false;
        let mut check = |expr: &Expr| {
            let is_element = |step: &Step| matches!(step, Step::Index(_) | Step::Keyed { .. });
            reads_data |=
                expr.place().is_some_and(|it| vars.is_varying(it) && it.path.iter().any(is_element));
        };
        stmt.visit(&mut |inner| inner.exprs().into_iter().for_each(|it| it.visit(&mut check)));
        !reads_data
    }
}
