//! Splits a loop with independent iterations into one loop for each thing that it writes.
//!
//! Each part can then borrow its own run of an adjoint that the loop updates at several offsets, and is
//! skipped as a whole when that adjoint is absent. The parts repeat the arithmetic that they share, so a loop
//! that would have to repeat a division or a call stays whole.

use super::{Loop, gather};
use crate::analysis::dependence::{Access, Dependences, Mode, Pattern};
use crate::ir::{BinOp, Cost, Expr, Kind, Place, Role, Stmt, Var, Vars, each_statement, is_scalar};
use crate::optimize::rename::Renaming;
use std::collections::BTreeMap;

const MAX_PARTS: usize = 6;

/// The loops to run in place of one, each with the condition under which it is needed.
pub fn by_target(
    vars: &mut Vars,
    looping: Loop,
    dependences: &Dependences,
    may_split: bool,
) -> Vec<(Option<Expr>, Loop)> {
    let Some(lines) = lines(vars, &looping, dependences) else { return vec![(None, looping)] };
    let mut targets: Vec<Target> = Vec::new();
    for target in lines.iter().filter_map(|line| line.target) {
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    // The adjoints that the other parts read are cleared last.
    targets.sort_by_key(|target| target.lane == Lane::InPlace);

    let strided = |access: &Access| matches!(access.pattern, Pattern::Strided { .. }) && !access.is_run();
    let scatters = dependences.accesses.iter().any(|access| access.mode == Mode::Add && strided(access));
    if may_split
        && !scatters
        && (2..=MAX_PARTS).contains(&targets.len())
        && can_read_ahead(vars, &looping, dependences)
    {
        let parts: Vec<Loop> =
            targets.iter().map(|&target| part(&looping, &lines, |other| other == target)).collect();
        if parts.iter().map(cost).sum::<usize>() <= cost(&looping) {
            let guards = targets.iter().map(|target| target.guard.map(Expr::is_present));
            return guards.zip(parts).map(|(guard, part)| (guard, renamed(vars, part))).collect();
        }
    }
    match targets.first().and_then(|first| first.guard) {
        Some(guard) if targets.iter().all(|target| target.guard == Some(guard)) => {
            vec![(Some(Expr::is_present(guard)), part(&looping, &lines, |_| true))]
        }
        _ => vec![(None, looping)],
    }
}

/// Effects with the same target can share a loop.
#[derive(Clone, Copy, PartialEq)]
struct Target {
    guard: Option<Var>,
    lane: Lane,
}

#[derive(Clone, Copy, PartialEq)]
enum Lane {
    /// Additions at the Nth distinct offset into their adjoint.
    Offset(usize),
    /// The Nth sum into one number.
    Sum(usize),
    /// Whatever touches an adjoint that the loop also reads or overwrites.
    InPlace,
}

struct Line<'a> {
    stmt: &'a Stmt,
    /// None if it has no effect outside the iteration.
    target: Option<Target>,
}

/// The body with its presence guards opened. None if it has other branches, or still pops.
fn lines<'a>(vars: &Vars, looping: &'a Loop, dependences: &Dependences) -> Option<Vec<Line<'a>>> {
    let mut offsets: BTreeMap<Var, Vec<Pattern>> = BTreeMap::new();
    let mut sums: Vec<&Place> = Vec::new();
    let mut lines = Vec::new();
    for outer in &looping.body {
        let (guard, stmts) = match outer.presence_guard() {
            Some((adjoint, then)) => (Some(adjoint), &then[..]),
            None => (None, std::slice::from_ref(outer)),
        };
        if guard.is_some_and(|adjoint| dependences.outer_root(&adjoint.into()).is_none()) {
            return None;
        }
        for stmt in stmts {
            let pure = stmt.exprs().into_iter().all(Expr::is_pure);
            let place = stmt.place().and_then(|place| Some((place, dependences.outer_root(place)?)));
            let lane = match (&stmt.kind, place) {
                (Kind::Comment(_), _) => None,
                (Kind::Let(..), _) if pure => None,
                (Kind::Assign(..) | Kind::Update(..), None) if pure && guard.is_none() => None,
                (Kind::Update(..), Some((place, root))) if pure && dependences.only_adds_to(root) => {
                    Some(match dependences.pattern(vars, place) {
                        Pattern::Invariant => Lane::Sum(position_in(&mut sums, place)),
                        pattern => {
                            // Neighbouring elements share a loop, which gathers them.
                            let seen = offsets.entry(root).or_default();
                            let near =
                                seen.iter().position(|other| gather::distance(other, &pattern).is_some());
                            Lane::Offset(near.unwrap_or_else(|| position_in(seen, pattern)))
                        }
                    })
                }
                (Kind::Assign(..) | Kind::Update(..), Some(_)) if pure && guard.is_none() => {
                    Some(Lane::InPlace)
                }
                (Kind::Let(..) | Kind::Do(_), _) if guard.is_none() && taken(stmt).is_some() => {
                    Some(Lane::InPlace)
                }
                _ => return None,
            };
            lines.push(Line { stmt, target: lane.map(|lane| Target { guard, lane }) });
        }
    }
    Some(lines)
}

fn position_in<T: PartialEq>(seen: &mut Vec<T>, item: T) -> usize {
    seen.iter().position(|known| *known == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    })
}

fn taken(stmt: &Stmt) -> Option<&Place> {
    match stmt.exprs()[..] {
        [Expr::Take(place)] => Some(place),
        _ => None,
    }
}

/// Whether the earlier parts can read what the last part takes: each such adjoint is a run that is taken
/// once, before anything else touches it, and is then only added to.
fn can_read_ahead(vars: &Vars, looping: &Loop, dependences: &Dependences) -> bool {
    let whole_numbers = looping.body.iter().filter(|stmt| taken(stmt).is_some()).all(|stmt| {
        stmt.declares().into_iter().all(|var| is_scalar(vars, var))
            && taken(stmt).is_some_and(|it| {
                dependences.outer_root(it).is_some() && dependences.comes_with_its_run(vars, it)
            })
    });
    let assigns = |stmt: &Stmt| {
        !matches!(stmt.kind, Kind::Update(_, BinOp::Add | BinOp::Sub, _))
            && stmt.place().and_then(|place| dependences.outer_root(place)).is_some()
    };
    whole_numbers
        && !looping.body.iter().any(assigns)
        && dependences.accesses.iter().filter(|access| access.writes()).all(|write| {
            let mut accesses = dependences.to(write.root);
            let first = accesses.next().is_some_and(|first| match first.mode {
                Mode::Overwrite => first.is_run() && matches!(vars[first.root].role, Role::Adjoint(_)),
                mode => mode == Mode::Add,
            });
            first && accesses.all(|later| later.mode == Mode::Add)
        })
}

fn part(looping: &Loop, lines: &[Line], keeps: impl Fn(Target) -> bool) -> Loop {
    let body = lines.iter().filter_map(|line| match (&line.stmt.kind, taken(line.stmt)) {
        _ if line.target.is_none_or(&keeps) => Some(line.stmt.clone()),
        (Kind::Let(var, _), Some(place)) => {
            Some(Kind::define(*var, Expr::Read(place.clone())).at(line.stmt.span))
        }
        _ => None,
    });
    let mut part =
        Loop { body: body.collect(), start: looping.start.clone(), end: looping.end.clone(), ..*looping };
    part.prune();
    part
}

/// The number of operations that are too slow to repeat.
fn cost(looping: &Loop) -> usize {
    let mut cost = 0;
    each_statement(&looping.body, &mut |stmt| {
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                cost += usize::from(part.cost() > Cost::Cheap || matches!(part, Expr::Select(_)))
            });
        }
    });
    cost
}

/// Gives a part variables of its own, so that each is still declared once.
fn renamed(vars: &mut Vars, mut part: Loop) -> Loop {
    part.body = Renaming::default().copy(vars, &part.body);
    part
}
