//! The code that a branch decides on: its two sides, each continued to where both meet again.

use super::survey::Survey;
use crate::ir::{Block, Expr, Kind, Label, Place, Step, Stmt, Ty, Var, Vars, declared_in, free_in};
use crate::optimize::each_statement;
use std::collections::{BTreeMap, BTreeSet};

/// One of the statements around a branch, or the branch itself.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub block: &'a [Stmt],
    pub at: usize,
}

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
    /// Reading what the sides read might not get past the borrow checker.
    pub is_lent: bool,
}

pub fn result_of(stmt: &Stmt) -> Option<Var> {
    stmt.declares().first().copied().filter(|_| !matches!(stmt.kind, Kind::Bind { .. }))
}

pub fn panics(stmt: &Stmt) -> bool {
    let (Kind::Do(Expr::Code(code)) | Kind::Yield(_, crate::ir::Value { expr: Expr::Code(code), .. })) =
        &stmt.kind
    else {
        return false;
    };
    let is_panic = |call: syn::ExprMacro| {
        ["panic", "unreachable", "unimplemented", "todo"]
            .contains(&&*super::syntax::last_name(&call.mac.path))
    };
    syn::parse2(code.text.clone()).is_ok_and(is_panic)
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
pub fn join(vars: &Vars, [taken, other]: [&Block; 2], levels: &[Level], follows_all: bool) -> Option<usize> {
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

fn continued(vars: &mut Vars, side: &Block, levels: &[Level]) -> Stmt {
    let mut enclose = |body: Block, stmt: &Stmt| {
        let label = stmt.label().unwrap_or_else(|| vars.label("side"));
        Kind::Scope { label, result: result_of(stmt), body }.at(stmt.span)
    };
    let mut body = side.clone();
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
    pub fn of(vars: &mut Vars, survey: &Survey, sides: [&Block; 2], levels: &[Level], join: usize) -> Region {
        let sides = Vec::from(sides.map(|side| continued(vars, side, &levels[join..])));
        let (extent, inner) = (survey.extent(levels[join].stmt()), declared_in(&sides));
        let enclosing_loop = levels[..join].iter().rfind(|it| it.stmt().repeats());
        let loop_start = enclosing_loop.map(|it| survey.extent(it.stmt()).start);
        let is_live = |var: Var| {
            let owner = vars.owner(&var.into()).unwrap_or(var);
            let is_local = vars[owner].mutable && !vars[owner].ty.lends_mutably();
            let declaration = survey
                .declaration(owner)
                .filter(|_| is_local && vars[owner].role != crate::ir::Role::Parameter);
            declaration.is_none_or(|at| loop_start.is_some_and(|start| at < start))
                || survey.is_used_from(owner, extent.end)
        };
        let (mut written, mut result) = (BTreeMap::new(), None);
        each_statement(&sides, &mut |stmt| {
            let outer = stmt.writes().into_iter().filter(|var| !inner.contains(var) && vars.may_change(*var));
            written.extend(outer.map(|var| (var, is_live(var))));
            if let Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) = stmt.kind {
                result = result.or(result_of(&sides[0]).filter(|&it| it == var));
            }
        });
        let earlier = levels[join + 1..].iter().flat_map(|level| &level.block[..level.at]);
        let references = earlier.filter_map(|stmt| match &stmt.kind {
            Kind::Let(var, Some(value)) if vars[*var].ty.is_mut_ref() => Some((*var, value.expr.clone())),
            _ => None,
        });
        let is_lent = is_lent(vars, survey, &sides, levels, extent.end);
        Region { result, written, references: references.collect(), start: extent.start, is_lent, sides }
    }

    /// The variables that hold what the sides leave.
    pub fn outputs(&self) -> impl Iterator<Item = Var> {
        self.written.iter().filter(|(_, is_live)| **is_live).map(|(var, _)| *var).chain(self.result)
    }
}

/// Whether one side may use a variable while the other still needs a mutable borrow of it.
fn is_lent(vars: &Vars, survey: &Survey, sides: &[Stmt], levels: &[Level], end: usize) -> bool {
    let (free, escapes) = (free_in(sides), sides.iter().any(Stmt::escapes));
    let is_needed = |var: &Var| free.contains(var) || escapes && survey.is_used_from(*var, end);
    let lends = |stmt: &Stmt, lender: Var| match &vars[lender].ty {
        ty if ty.lends_mutably() => free.iter().any(|&var| may_lend(vars, var, lender)),
        // A constant closure or iterator.
        Ty::Unknown if !vars[lender].varying => {
            stmt.expr_writes().iter().any(|var| vars.may_change(*var) && free.contains(var))
        }
        _ => false,
    };
    levels.iter().any(|level| {
        let earlier = level.block[..level.at].iter().map(|stmt| (stmt, stmt.declares()));
        let mut declarations = earlier.chain([(level.stmt(), level.stmt().bindings().concat())]);
        declarations.any(|(stmt, declared)| declared.into_iter().filter(is_needed).any(|it| lends(stmt, it)))
    })
}

/// Whether `reference` may have been borrowed from `var`.
fn may_lend(vars: &Vars, var: Var, reference: Var) -> bool {
    if vars[reference].target.is_none() {
        // Which place it refers to is chosen at run time.
        return vars.may_change(var) && var < reference;
    }
    let [lender, borrowed] = [var, reference].map(|it| vars.resolve(&Place::from(it)));
    let are_apart = lender.path.iter().zip(&borrowed.path).any(|steps| match steps {
        (Step::Field(a), Step::Field(b)) => a != b,
        (Step::Range(_, end), Step::Range(start, _) | Step::Index(start)) => end == start,
        _ => false,
    });
    var < reference && lender.root == borrowed.root && !are_apart
}
