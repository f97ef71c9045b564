//! A trial reads for both sides at once. The borrow checker would refuse that where one side uses a variable and the
//! other still needs a mutable borrow of it.

use super::survey::{Level, Survey, fields_only};
use crate::ir::{Place, Stmt, Ty, Var, Vars, free_in};
use std::collections::BTreeSet;

/// For each variable that a trial must not use, the storage that is lent, if the macro can tell.
#[derive(Default)]
pub struct Loans(Vec<(Var, Option<Place>)>);

impl Loans {
    /// `end` is the number of the first statement after the sides.
    pub fn of(vars: &Vars, survey: &Survey, sides: &[Stmt], levels: &[Level], end: usize) -> Loans {
        let (free, escapes) = (free_in(sides), sides.iter().any(Stmt::escapes));
        let (mut needed, mut loans) = (free.clone(), Vec::new());
        let declarations = levels.iter().rev().flat_map(|level| {
            let earlier = level.block[..level.at].iter().rev().map(|stmt| (stmt, stmt.declares()));
            [(level.stmt(), level.stmt().bindings().concat())].into_iter().chain(earlier)
        });
        for (stmt, declared) in declarations {
            for reference in declared {
                let info = &vars[reference];
                // A constant closure or iterator may hold a `&mut` too.
                let may_borrow = info.ty.lends_mutably() || info.ty == Ty::Unknown && !info.varying;
                let is_needed = needed.contains(&reference) || escapes && survey.is_used_from(reference, end);
                if !may_borrow || !is_needed {
                    continue;
                }
                let lenders: BTreeSet<Var> = match info.ty.lends_mutably() && info.target.is_none() {
                    // What it refers to is chosen at run time.
                    true => free.iter().copied().filter(|&var| var != reference).collect(),
                    false if info.ty.lends_mutably() => stmt.mentions().into_iter().collect(),
                    false => stmt.expr_writes().into_iter().collect(),
                };
                let may_lend = |var: &Var| {
                    let owners = [*var, reference].map(|it| vars.owner(&it.into()));
                    vars.may_change(*var) && (info.target.is_none() || owners[0] == owners[1])
                };
                for lender in lenders.into_iter().filter(may_lend) {
                    needed.insert(lender);
                    loans.push((lender, info.target.as_ref().map(fields_only)));
                }
            }
        }
        Loans(loans)
    }

    pub fn cover(&self, vars: &Vars, place: &Place) -> bool {
        let used = fields_only(&vars.resolve(place));
        let overlaps = |lent: &Place| lent.path.iter().zip(&used.path).all(|(a, b)| a == b);
        self.0.iter().any(|(var, lent)| place.root_var() == Some(*var) && lent.as_ref().is_none_or(overlaps))
    }
}
