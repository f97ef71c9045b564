//! Finds the loops that can run each iteration's adjoint right after the iteration, and so need no tape.
//!
//! Such a loop passes derivatives on only by adding to one total. Any other varying variable that it writes is
//! scratch space, which an iteration fills before it reads. Nothing that it reads is overwritten later.

use super::scratch;
use super::uses::Uses;
use crate::ir::{BinOp, Cost, Expr, Function, Kind, Label, Op, Stmt, Var, Vars};
use std::collections::BTreeSet;

type Set = BTreeSet<Var>;

/// How many iterations a loop is taken to have, and how many operations a call.
const MANY: u64 = 8;

/// Loops at the top of a function that add to the same total, and those inside them that do.
pub struct Fusion {
    pub total: Var,
    pub outermost: BTreeSet<Label>,
    pub labels: BTreeSet<Label>,
    weight: u64,
}

/// The choices, best first. Only one can be taken, since its derivatives are scaled as a whole.
pub fn fusions(function: &Function) -> Vec<Fusion> {
    let (vars, body) = (&function.vars, &function.body);
    let mut found: Vec<(usize, Fusion)> = Vec::new();
    if !function.choices.is_empty() || vars[function.result].target.is_some() {
        return Vec::new();
    }
    for (at, stmt) in body.iter().enumerate().filter(|(_, stmt)| records(vars, stmt)) {
        let (Ok(total), Some(label)) = (total_of(vars, stmt, &body[at + 1..]), stmt.label()) else {
            continue;
        };
        let shares_seed = |(from, earlier): &(usize, Fusion)| {
            earlier.total == total && Uses::of(vars, &body[*from..at]).only_adds_to(total)
        };
        let position = found.iter().position(shares_seed).unwrap_or_else(|| {
            found
                .push((at, Fusion { total, outermost: BTreeSet::new(), labels: BTreeSet::new(), weight: 0 }));
            found.len() - 1
        });
        let fusion = &mut found[position].1;
        fusion.outermost.insert(label);
        fusion.weight = fusion.weight.saturating_add(weight(stmt));
        fusion.add(vars, stmt);
    }
    found.sort_by_key(|(_, fusion)| std::cmp::Reverse(fusion.weight));
    found.into_iter().map(|(_, fusion)| fusion).collect()
}

impl Fusion {
    /// The function with the numbers that do not depend on the loops computed before them, so that the derivative by
    /// the total may be known there.
    pub fn with_constants_first(&self, function: &Function) -> Function {
        let mut function = function.clone();
        let Function { vars, body, parameters, .. } = &mut function;
        let is_fused = |stmt: &Stmt| stmt.label().is_some_and(|label| self.outermost.contains(&label));
        let first = body.iter().position(is_fused).unwrap_or(body.len());
        let mut known: Set =
            body[..first].iter().flat_map(Stmt::declares).chain(parameters.clone()).collect();
        known.retain(|&var| !vars.may_change(var));
        let constants: Vec<Stmt> = body
            .extract_if(first.., |stmt| {
                let Kind::Let(var, Some(value)) = &stmt.kind else { return false };
                let moves = vars[*var].ty.is_scalar()
                    && !vars[*var].mutable
                    && !vars[*var].varying
                    && stmt.mentions().iter().all(|var| known.contains(var))
                    && super::effects::is_formula(vars, &value.expr);
                known.extend(moves.then_some(*var));
                moves
            })
            .collect();
        body.splice(first..first, constants);
        function
    }

    fn add(&mut self, vars: &Vars, looping: &Stmt) {
        self.labels.extend(looping.label());
        for body in looping.blocks() {
            for (at, inner) in body.iter().enumerate() {
                if records(vars, inner) && total_of(vars, inner, &body[at + 1..]) == Ok(self.total) {
                    self.add(vars, inner);
                }
            }
        }
    }
}

/// The total of a loop that can be fused. `after` is the rest of its block.
fn total_of(vars: &Vars, looping: &Stmt, after: &[Stmt]) -> Result<Var, Unfused> {
    let (Kind::For { body, .. } | Kind::Each { body, .. } | Kind::Loop { body, result: None, .. }) =
        &looping.kind
    else {
        return Err(Unfused::Exits);
    };
    let (uses, later) = (Uses::of(vars, std::slice::from_ref(looping)), Uses::of(vars, after));
    let mut written = &(&uses.added | &uses.overwritten) - &uses.declared;
    let is_carried = |var: Var| uses.sources.contains(&var) && !scratch::is_scratch(vars, var, looping);
    let misuse = |var: Var| if is_carried(var) { Unfused::Carries(var) } else { Unfused::Fills(var) };
    let Some(total) = written.iter().copied().find(|&var| uses.only_adds_to(var)) else {
        return Err(written.first().map_or(Unfused::Exits, |&var| misuse(var)));
    };
    written.remove(&total);

    // An iteration that leaves before it has added anything has no derivatives, so it may skip its adjoint.
    let mut has_added = false;
    let exits_are_early = body.iter().all(|stmt| {
        let own = Uses::of(vars, std::slice::from_ref(stmt));
        has_added |= own.writes(total);
        // What a pattern binds gets its derivative from the next statement.
        let is_bound =
            |var: Var| matches!(&stmt.kind, Kind::Bind { bindings, .. } if bindings.contains(&var));
        let has_no_adjoint = |&var: &Var| {
            !vars[var].varying || is_bound(var) && (vars[var].target.is_some() || vars[var].ty.is_float())
        };
        !stmt.escapes() || !has_added && own.is_constant() && own.declared.iter().all(has_no_adjoint)
    });
    let is_kept = |&var: &Var| later.touches(var) || !scratch::is_scratch(vars, var, looping);
    if let Some(var) = written.iter().copied().find(is_kept) {
        return Err(if uses.only_adds_to(var) { Unfused::TwoTotals(total, var) } else { misuse(var) });
    } else if !exits_are_early || looping.escapes() {
        return Err(Unfused::Exits);
    }
    uses.sources
        .iter()
        .find(|&&source| later.writes(source))
        .map_or(Ok(total), |&var| Err(Unfused::Overwritten(var)))
}

/// What keeps a loop from being fused.
#[derive(Clone, Copy, PartialEq)]
pub enum Unfused {
    /// An iteration reads what an earlier one wrote to this variable.
    Carries(Var),
    /// It writes this variable, which is no total and no scratch space.
    Fills(Var),
    TwoTotals(Var, Var),
    Exits,
    /// It reads this variable, which changes after it.
    Overwritten(Var),
    /// It stands neither at the top of the function nor directly in a fused loop.
    Enclosed,
    /// The loops of this total were taken instead.
    OtherTotal(Var),
    /// The derivative by this total is not to be had in time.
    LateSeed(Var),
}

/// Why the loop `label` is not among the `fused` ones. `None` if it has no use for that.
pub fn why_unfused(function: &Function, label: Label, fused: &BTreeSet<Label>) -> Option<Unfused> {
    let vars = &function.vars;
    let is_fused = |stmt: &Stmt| stmt.label().is_some_and(|it| fused.contains(&it));
    let mut blocks = vec![(&function.body, true)];
    let (block, at, is_open) = loop {
        let (block, is_open) = blocks.pop()?;
        if let Some(at) = block.iter().position(|it| it.label() == Some(label)) {
            break (block, at, is_open);
        }
        blocks.extend(
            block.iter().flat_map(|stmt| stmt.blocks().into_iter().map(|inner| (inner, is_fused(stmt)))),
        );
    };
    let body = &function.body;
    let chosen =
        body.iter().position(is_fused).and_then(|at| total_of(vars, &body[at], &body[at + 1..]).ok());
    records(vars, &block[at]).then(|| match (total_of(vars, &block[at], &block[at + 1..]), chosen) {
        (Err(obstacle), _) => obstacle,
        _ if !is_open => Unfused::Enclosed,
        (Ok(total), Some(chosen)) if total != chosen => Unfused::OtherTotal(chosen),
        (Ok(total), _) => Unfused::LateSeed(total),
    })
}

/// Whether a statement is likely to need a tape. A loop that needs none is better off with a vectorised adjoint.
fn records(vars: &Vars, stmt: &Stmt) -> bool {
    let mut records = false;
    stmt.visit(&mut |inner| {
        records |= match &inner.kind {
            Kind::Let(var, Some(value)) => match &value.expr {
                // The winner of a comparison is noted.
                Expr::Op(Op::Max | Op::Min | Op::Clamp | Op::Leaning(_), _) => true,
                operation @ Expr::Op(..) => operation.cost() > Cost::Cheap,
                Expr::Binary(BinOp::Div | BinOp::Rem, ..) => vars[*var].varying,
                Expr::Read(place) => vars.owner(place).is_some_and(|owner| vars[owner].mutable),
                other => !other.is_pure(),
            },
            Kind::For { .. } | Kind::Update(..) | Kind::Assign(..) | Kind::Scope { .. } | Kind::Yield(..) => {
                false
            }
            _ => true,
        };
    });
    records
}

fn weight(stmt: &Stmt) -> u64 {
    let inside = stmt.blocks().into_iter().flatten().map(weight).fold(1, u64::saturating_add);
    if stmt.repeats() { inside.saturating_mul(MANY) } else { inside }
}
