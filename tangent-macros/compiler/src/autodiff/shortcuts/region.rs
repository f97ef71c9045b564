//! The code that a branch decides on: its two sides, each continued to where both meet again.

use super::loans::Loans;
use super::survey::{Level, Survey};
use super::syntax::{calls, prints};
use crate::analysis::carries_nothing;
use crate::ir::{Block, Expr, Kind, Label, Place, Stmt, Value, Var, Vars, declared_in, each_statement};
use crate::syntax::exact_tests::has_float_literal;
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Level<'a> {
    pub fn stmt(&self) -> &'a Stmt {
        &self.block[self.at]
    }
}

#[derive(Default)]
pub struct Region {
    /// The side taken at equality and the other. Each is a `Scope` that stands for the statement where they meet.
    pub sides: Vec<Stmt>,
    pub result: Option<Var>,
    /// The variables from further out that a side may write, and whether anything may read each afterwards.
    pub written: BTreeMap<Var, bool>,
    /// The references that are declared before the branch and end where the sides meet, and their values.
    pub references: BTreeMap<Var, Expr>,
    /// The number of the statement where the sides meet.
    pub start: usize,
    pub loans: Loans,
}

pub fn result_of(stmt: &Stmt) -> Option<Var> {
    stmt.declares().first().copied().filter(|_| !matches!(stmt.kind, Kind::Bind { .. }))
}

pub fn panics(stmt: &Stmt) -> bool {
    calls(stmt, "panic unreachable unimplemented todo")
}

/// The most statements from a branch to where its sides meet for which there is a trial.
pub const MAX_REGION: usize = 500;

/// Whether a statement is there for an effect that changes no variable of the function.
pub fn only_reports(vars: &Vars, stmt: &Stmt) -> bool {
    matches!(stmt.kind, Kind::Do(_))
        && (prints(stmt) || !stmt.writes().into_iter().any(|var| vars.may_change(var)))
}

/// Whether control never gets to the end of a block.
pub fn diverges(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| match &stmt.kind {
        Kind::Break(..) | Kind::Continue(_) => true,
        Kind::If { .. } | Kind::Match { .. } => stmt.blocks().into_iter().all(|inner| diverges(inner)),
        Kind::Scope { label, body, .. } => diverges(body) && !stmt.breaks_to(*label),
        _ => false,
    })
}

/// Whether a block jumps away with a constant in place of a varying number, as a product does at a factor of 0.
///
/// Such a jump out of a loop is a shortcut, where an ordinary exit keeps what the loop has computed.
pub fn leaves_with_constant(vars: &Vars, block: &[Stmt]) -> bool {
    let replaces = |place: &Place, value: &Value| {
        let has_literal = matches!(&value.expr, Expr::Code(code) if has_float_literal(code.text.clone()));
        vars.is_varying(place)
            && !value.expr.mentions().into_iter().any(|var| vars[var].varying)
            && (has_literal || value.expr.as_float().is_some() || vars.type_of(place).is_float())
    };
    diverges(block)
        && block.iter().any(|stmt| match &stmt.kind {
            Kind::Break(_, Some((result, value))) => replaces(&(*result).into(), value),
            Kind::Assign(place, value) => replaces(place, value),
            _ => false,
        })
}

/// For each jump out of a block, the level that it leaves, or `None` if it leaves a loop.
fn jumps(vars: &Vars, block: &[Stmt], levels: &[Level]) -> Vec<Option<usize>> {
    let mut labels: BTreeSet<Label> = BTreeSet::new();
    each_statement(block, &mut |stmt| {
        if let Kind::Break(label, _) | Kind::Continue(label) = stmt.kind {
            labels.insert(label);
        }
    });
    let is_loop = |stmt: &Stmt| stmt.repeats() || stmt.label().is_some_and(|it| vars.marks.contains_key(&it));
    let targets =
        levels.iter().enumerate().filter(|(_, it)| it.stmt().label().is_some_and(|it| labels.contains(&it)));
    targets.map(|(at, _)| (!levels[at..].iter().any(|it| is_loop(it.stmt()))).then_some(at)).collect()
}

/// The level where the sides of the last one meet. `None` if the branch is a loop's exit.
///
/// A jump that the other side makes only at times counts with `follows_all`. Otherwise it ends a trial.
pub fn join(vars: &Vars, [taken, other]: [&[Stmt]; 2], levels: &[Level], follows_all: bool) -> Option<usize> {
    let mut join = levels.len() - 1;
    for (side, is_followed) in [(taken, true), (other, follows_all)] {
        let (jumps, diverges) = (jumps(vars, side, levels), diverges(side));
        if diverges && jumps.iter().all(Option::is_none) {
            return None;
        }
        join = jumps.into_iter().flatten().filter(|_| is_followed || diverges).fold(join, usize::min);
    }
    Some(join)
}

fn continued(vars: &mut Vars, side: &[Stmt], levels: &[Level]) -> Stmt {
    let mut enclose = |body: Block, stmt: &Stmt| {
        let label = stmt.label().unwrap_or_else(|| vars.label("side"));
        Kind::Scope { label, result: result_of(stmt), body }.at(stmt.span)
    };
    let mut body = side.to_vec();
    for level in levels[1..].iter().rev() {
        let is_left = level.stmt().label().is_some_and(|label| body.iter().any(|it| it.breaks_to(label)));
        if is_left || !diverges(&body) {
            body = vec![enclose(body, level.stmt())];
            body.extend_from_slice(&level.block[level.at + 1..]);
        }
    }
    enclose(body, levels[0].stmt())
}

impl Region {
    pub fn of(
        vars: &mut Vars,
        survey: &Survey,
        sides: [&[Stmt]; 2],
        levels: &[Level],
        join: usize,
    ) -> Region {
        let sides = Vec::from(sides.map(|side| continued(vars, side, &levels[join..])));
        let (extent, inner) = (survey.extent(levels[join].stmt()), declared_in(&sides));
        let loops = || levels[..join].iter().map(Level::stmt).filter(|it| it.repeats());
        // The next step of a loop may read it, unless each step fills it first.
        let is_carried = |var: Var, declaration: usize| {
            loops().any(|it| declaration < survey.extent(it).start && !carries_nothing(vars, var, it))
        };
        let is_live = |var: Var| {
            let owner = vars.owner(&var.into()).unwrap_or(var);
            let is_local = vars[owner].mutable && !vars[owner].ty.lends_mutably();
            let declaration = survey
                .declaration(owner)
                .filter(|_| is_local && vars[owner].role != crate::ir::Role::Parameter);
            survey.is_used_from(owner, extent.end) || declaration.is_none_or(|at| is_carried(owner, at))
        };
        let (mut written, mut result) = (BTreeMap::new(), None);
        each_statement(&sides, &mut |stmt| {
            let writes = stmt.writes().into_iter().filter(|_| !prints(stmt));
            let outer = writes.filter(|var| !inner.contains(var) && vars.may_change(*var));
            let outer: Vec<Var> = outer.filter(|var| !written.contains_key(var)).collect();
            written.extend(outer.into_iter().map(|var| (var, is_live(var))));
            if let Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) = stmt.kind {
                result = result.or(result_of(&sides[0]).filter(|&it| it == var));
            }
        });
        let earlier = levels[join + 1..].iter().flat_map(|level| &level.block[..level.at]);
        let references = earlier.filter_map(|stmt| match &stmt.kind {
            Kind::Let(var, Some(value)) if vars[*var].ty.is_mut_ref() => Some((*var, value.expr.clone())),
            _ => None,
        });
        let loans = Loans::of(vars, survey, &sides, levels, extent.end);
        Region { result, written, references: references.collect(), start: extent.start, loans, sides }
    }

    /// The variables that hold what the sides leave.
    pub fn outputs(&self) -> impl Iterator<Item = Var> {
        self.written.iter().filter(|(_, is_live)| **is_live).map(|(var, _)| *var).chain(self.result)
    }
}
