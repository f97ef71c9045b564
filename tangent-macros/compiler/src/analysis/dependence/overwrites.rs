//! Whether an element that a loop reads keeps its value, though the loop goes on to write others.

use super::apart::{When, are_apart};
use super::nesting::{LoopId, Nesting};
use crate::analysis::effects::moved_by;
use crate::ir::{Expr, Kind, Op, Place, SeqKind, Stmt, Ty, Var, Vars};
use std::collections::BTreeMap;

/// Bounds the proofs for one read, which keeps the analysis linear.
const MAX_CHANGES: usize = 16;

/// A statement that may write to a variable, or move it.
struct Change {
    /// Statements are numbered in order of appearance.
    at: usize,
    home: Option<LoopId>,
    /// `None` unless it is a plain assignment.
    place: Option<Place>,
}

#[derive(Default)]
pub struct Overwrites {
    nesting: Nesting,
    declared_at: BTreeMap<Var, usize>,
    /// By the owner of what they change.
    changes: BTreeMap<Var, Vec<Change>>,
}

impl Overwrites {
    pub fn of(vars: &Vars, body: &[Stmt]) -> Overwrites {
        let (mut all, mut at) = (Overwrites::default(), 0);
        all.nesting = Nesting::of(vars, body, |stmt, home| {
            at += 1;
            all.declared_at.extend(stmt.declares().into_iter().map(|var| (var, at)));
            let mut note = |var: Var, place, at| {
                if let Some(owner) = vars.owner(&var.into()) {
                    all.changes.entry(owner).or_default().push(Change { at, home, place });
                }
            };
            if keeps_elements(vars, stmt) {
                return;
            }
            match &stmt.kind {
                Kind::Assign(place, _) | Kind::Update(place, ..) => {
                    place.root_var().into_iter().for_each(|var| note(var, Some(vars.resolve(place)), at));
                    stmt.exprs().into_iter().flat_map(Expr::writes).for_each(|var| note(var, None, at));
                }
                _ => stmt.writes().into_iter().for_each(|var| note(var, None, at)),
            }
            // What one side of a branch moves is gone at the end, even for a later side that reads it.
            for var in moved_by(vars, stmt) {
                note(var, None, if vars[var].ty.is_ref() { at } else { usize::MAX });
            }
        });
        all
    }

    /// Whether nothing overwrites what `reader` has read at a place, while the place's owner lives.
    pub fn never_reach(&self, vars: &Vars, place: &Place, reader: Var) -> bool {
        let place = vars.resolve(place);
        let depth = place.root_var().map_or(0, |owner| self.nesting.depth(self.nesting.home(owner)));
        self.miss(vars, &place, reader, depth, |_| true)
    }

    /// The same until the end of the loop with this index.
    pub fn miss_during(&self, vars: &Vars, place: &Place, reader: Var, index: Var) -> bool {
        let looping = self.nesting.home(index);
        let is_inside = |change: &Change| self.nesting.around(change.home).any(|it| Some(it) == looping);
        self.miss(
            vars,
            &vars.resolve(place),
            reader,
            self.nesting.depth(looping).saturating_sub(1),
            is_inside,
        )
    }

    /// The loops down to `depth` stay in their iterations.
    fn miss(
        &self,
        vars: &Vars,
        place: &Place,
        reader: Var,
        depth: usize,
        counts: impl Fn(&Change) -> bool,
    ) -> bool {
        let (Some(owner), Some(&read_at)) = (place.root_var(), self.declared_at.get(&reader)) else {
            return false;
        };
        let (nesting, changes) = (&self.nesting, self.changes.get(&owner).map_or(&[][..], |it| it));
        let misses = |change: &Change| {
            let is_common = |id: &LoopId| nesting.around(change.home).any(|it| it == *id);
            let innermost = nesting.around(nesting.home(reader)).find(is_common);
            let is_apart =
                |when| change.place.as_ref().is_some_and(|it| are_apart(vars, nesting, [place, it], when));
            // Going outward: whether it misses in the rest of one iteration.
            let mut misses = change.at < read_at || is_apart(When::Within(innermost));
            for id in nesting.around(innermost).take_while(|&id| nesting.depth(Some(id)) > depth) {
                misses = misses && is_apart(When::After(id))
                    || is_apart(When::Within(nesting.around(Some(id)).nth(1)));
            }
            misses
        };
        changes.len() <= MAX_CHANGES && changes.iter().filter(|it| counts(it)).all(misses)
    }
}

/// Whether a statement only lengthens a `Vec`, or makes a reference whose own writes will show.
fn keeps_elements(vars: &Vars, stmt: &Stmt) -> bool {
    match &stmt.kind {
        Kind::Let(var, Some(value)) => {
            matches!(value.expr, Expr::Borrow { .. }) && vars[*var].target.is_some() && !vars[*var].mutable
        }
        Kind::Do(Expr::Op(Op::Append | Op::Extend | Op::Lengthen | Op::MakeRoom, operands)) => {
            operands[0]
                .place()
                .is_some_and(|it| matches!(vars.type_of(it).peeled(), Ty::Seq(SeqKind::Vec, _)))
                && operands[1..]
                    .iter()
                    .all(|it| it.as_var().map_or(it.mentions().is_empty(), |it| vars[it].ty.is_copy()))
        }
        _ => false,
    }
}
