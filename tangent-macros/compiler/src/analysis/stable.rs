//! The to-be-recorded analysis: which places still hold, when the backward sweep runs, what a statement read.

use super::dependence::Overwrites;
use super::effects::moved_by;
use crate::ir::{Expr, Function, Kind, Label, Place, Step, Stmt, Ty, Var, Vars, bindings};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Stability {
    /// Statements are numbered in order of appearance. This has the one that declares each variable.
    declared_at: BTreeMap<Var, usize>,
    /// The last statement that may overwrite or move a variable. One inside a loop counts as the loop's end.
    changed_at: BTreeMap<Var, usize>,
    /// The same for a struct, with the fields that lead to what is overwritten. A `&mut` counts where it is used.
    field_changed_at: BTreeMap<Var, Vec<(Vec<Step>, usize)>>,
    /// The variables that are in scope at the end of the function, and whose borrows may last until then.
    lasting: BTreeSet<Var>,
    /// Those that have moved into a variable that stands for them, and are gone from their old places.
    gone: BTreeSet<Var>,
    /// Those that some statement may move out of, or that start without a value.
    moved: BTreeSet<Var>,
    /// Every write is seen at the place that it goes to.
    follows_fields: bool,
    /// Those that a `&mut` variable refers to, which may still be in use when a fused loop's adjoint runs.
    lent: BTreeSet<Var>,
    /// The variables that the block itself declares.
    outermost: BTreeSet<Var>,
    /// The same facts for the body of each fused loop, innermost first.
    iterations: Vec<Stability>,
    /// `None` where loops are replayed or shared among threads, and in code for reading.
    overwrites: Option<Overwrites>,
    clock: usize,
}

impl Stability {
    pub fn of(function: &Function, fused: &BTreeSet<Label>) -> Stability {
        let (vars, mut stability) = (&function.vars, Stability::default());
        function.body.iter().for_each(|stmt| stability.number(vars, stmt, None));
        stability.lasting.extend(&function.parameters);
        stability.outermost.extend(function.body.iter().flat_map(Stmt::declares));
        for stmt in &function.body {
            let mut sources = Vec::new();
            stmt.visit(&mut |inner| sources.extend(inner.mentions()));
            for var in stmt.declares() {
                let info = &vars[var];
                let is_free = |source: &Var| {
                    vars[*source].ty.is_scalar()
                        || vars.owner(&(*source).into()).is_none_or(|owner| stability.lasts(owner, var))
                };
                // Otherwise it may be a borrow of something that is overwritten later.
                let may_last =
                    info.ty.is_owned() && !info.ty.is_named() || !info.mutable && sources.iter().all(is_free);
                if may_last && !matches!(stmt.kind, Kind::Let(_, None)) {
                    stability.lasting.insert(var);
                }
            }
        }
        stability.follows_fields =
            vars.marks.is_empty() && function.choices.is_empty() && !vars.are_for_reading;
        crate::ir::each_statement(&function.body, &mut |stmt| {
            let moved = moved_by(vars, stmt).into_iter().filter(|&it| !vars[it].ty.is_ref());
            stability.moved.extend(moved.filter_map(|it| vars.owner(&it.into())));
            stability.moved.extend(if let Kind::Let(var, None) = stmt.kind { Some(var) } else { None });
            if stmt.declares().iter().any(|&var| vars[var].target.is_some() && !vars[var].ty.is_ref()) {
                let owners = moved_by(vars, stmt).into_iter().filter_map(|moved| vars.owner(&moved.into()));
                stability.gone.extend(owners);
            }
            if stmt.label().is_some_and(|label| fused.contains(&label)) {
                stability.iterations.insert(0, Stability::of_iteration(vars, stmt));
            }
        });
        let references = vars.all().filter(|&var| vars[var].ty.lends_mutably());
        stability.lent.extend(references.filter_map(|var| vars[var].target.as_ref()?.root_var()));
        let is_filled = |var: &Var| vars[*var].varying && vars[*var].ty.is_seq() && vars[*var].ty.is_owned();
        stability.overwrites =
            (vars.marks.is_empty() && !vars.are_for_reading && stability.changed_at.keys().any(is_filled))
                .then(|| Overwrites::of(vars, &function.body));
        stability
    }

    fn of_iteration(vars: &Vars, looping: &Stmt) -> Stability {
        let mut iteration = Stability::default();
        let body = || looping.blocks().into_iter().flatten();
        body().for_each(|stmt| iteration.number(vars, stmt, None));
        let mut own = BTreeSet::new();
        looping.visit(&mut |stmt| own.extend(stmt.declares().into_iter().chain(bindings(stmt))));
        let defined = body().filter(|stmt| !matches!(stmt.kind, Kind::Let(_, None)));
        let in_scope: BTreeSet<Var> = defined.flat_map(Stmt::declares).collect();
        let lasts =
            |var: &Var| match (vars[*var].ty.is_owned() && !vars[*var].ty.is_named(), own.contains(var)) {
                (true, true) => in_scope.contains(var),
                (true, false) => true,
                // Whatever it borrows stays borrowed for the next iteration.
                (false, is_own) => !is_own && !iteration.changed_at.contains_key(var),
            };
        iteration.lasting = vars.all().filter(lasts).collect();
        iteration.outermost = in_scope;
        iteration
    }

    /// `loop_end` is the number at which the outermost loop around the statement ends.
    fn number(&mut self, vars: &Vars, stmt: &Stmt, mut loop_end: Option<usize>) {
        self.clock += 1;
        self.declared_at.extend(stmt.declares().into_iter().map(|var| (var, self.clock)));
        if stmt.repeats() && loop_end.is_none() {
            let mut end = self.clock - 1;
            stmt.visit(&mut |_| end += 1);
            loop_end = Some(end);
        }
        for var in stmt.writes().into_iter().chain(moved_by(vars, stmt)) {
            let owner = vars.owner(&var.into());
            self.changed_at.extend(owner.map(|owner| (owner, loop_end.unwrap_or(self.clock))));
        }
        for place in overwritten(vars, stmt) {
            let Some(root) = place.root_var().filter(|&it| vars[it].ty.record().is_some()) else { continue };
            let (changes, fields) = (self.field_changed_at.entry(root).or_default(), fields_of(&place));
            changes.retain(|it| it.0 != fields);
            changes.push((fields, loop_end.unwrap_or(self.clock)));
        }
        stmt.blocks().into_iter().flatten().for_each(|inner| self.number(vars, inner, loop_end));
        // What one side moves is gone at the end, even for a later side that reads it.
        if stmt.blocks().len() > 1 {
            let end = loop_end.unwrap_or(self.clock);
            stmt.visit(&mut |inner| {
                let owners = moved_by(vars, inner).into_iter().filter_map(|var| vars.owner(&var.into()));
                self.changed_at.extend(owners.map(|owner| (owner, end)));
            });
        }
    }

    /// Whether `root` stays as it was where `reader` was declared, until the adjoint of that statement runs.
    pub fn lasts(&self, root: Var, reader: Var) -> bool {
        !self.gone.contains(&root)
            && match self.iterations.iter().find(|iteration| iteration.declared_at.contains_key(&reader)) {
                Some(iteration) => !self.lent.contains(&root) && iteration.stays(root, reader),
                None => self.stays(root, reader),
            }
    }

    /// The same for a place in a field of a struct whose other fields change, where no loop is fused around the reader.
    pub fn field_lasts(&self, vars: &Vars, place: &Place, reader: Var) -> bool {
        let Some((root, changes)) =
            place.root_var().and_then(|it| Some((it, self.field_changed_at.get(&it)?)))
        else {
            return false;
        };
        let (fields, read_at) = (fields_of(place), self.declared_at.get(&reader).copied().unwrap_or(0));
        let is_apart = |changed: &[Step]| changed.iter().zip(&fields).any(|(a, b)| a != b);
        let is_owned = matches!(&vars[root].ty, Ty::Named(Some(record)) if !record.borrows);
        (self.lasting.contains(&root) || is_owned && self.outermost.contains(&root))
            && self.follows_fields
            && !self.moved.contains(&root)
            && !self.iterations.iter().any(|it| it.declared_at.contains_key(&reader))
            && changes.iter().all(|(changed, at)| *at < read_at || is_apart(changed))
    }

    /// The same for one float in a sequence, where others are still being written.
    pub fn is_settled(&self, vars: &Vars, place: &Place, reader: Var) -> bool {
        let Some((root, overwrites)) = place.root_var().zip(self.overwrites.as_ref()) else { return false };
        let is_in_scope = match self.iterations.iter().find(|it| it.declared_at.contains_key(&reader)) {
            Some(iteration) => iteration.outermost.contains(&root) && iteration.lasting.contains(&root),
            None => self.lasting.contains(&root),
        };
        is_in_scope
            && vars[root].ty.is_seq()
            && vars[root].ty.is_owned()
            && vars.type_of(place).is_float()
            && !self.gone.contains(&root)
            && overwrites.never_reach(vars, place, reader)
    }

    /// Whether, in joint motion, `var` is in scope where the adjoint of the statement that declares `reader` runs.
    pub fn is_in_view(&self, var: Var, reader: Var) -> bool {
        let enclosing =
            self.iterations.iter().filter(|iteration| iteration.declared_at.contains_key(&reader));
        enclosing.chain([self]).any(|block| block.outermost.contains(&var))
    }

    pub fn is_lent(&self, root: Var) -> bool {
        self.lent.contains(&root)
    }

    fn stays(&self, root: Var, reader: Var) -> bool {
        let read_at = self.declared_at.get(&reader).copied().unwrap_or(0);
        self.lasting.contains(&root)
            && self.changed_at.get(&root).is_none_or(|&changed_at| changed_at < read_at)
    }
}

/// The fields with which a resolved place starts.
fn fields_of(place: &Place) -> Vec<Step> {
    let steps = place.path.iter().filter(|it| **it != Step::Deref);
    steps.take_while(|it| matches!(it, Step::Field(_))).cloned().collect()
}

/// The resolved places that a statement may write to, or lend to code that does.
fn overwritten(vars: &Vars, stmt: &Stmt) -> Vec<Place> {
    if matches!(&stmt.kind, Kind::Let(var, Some(value))
        if vars[*var].target.is_some() && vars[*var].ty.is_ref() && value.expr.place().is_some())
    {
        return Vec::new();
    }
    let lends = |place: &Place| {
        let ty = vars.type_of(place);
        ty.lends_mutably() || ty == Ty::Unknown
    };
    let mut places: Vec<Place> =
        stmt.accesses().into_iter().filter(|it| it.1 || lends(it.0)).map(|it| it.0.clone()).collect();
    let named: Vec<Var> = places.iter().filter_map(Place::root_var).collect();
    let mut whole: Vec<Var> = stmt.writes().into_iter().filter(|it| !named.contains(it)).collect();
    for expr in stmt.exprs() {
        expr.visit(&mut |part| {
            let Expr::Code(code) = part else { return };
            let is_lent = |var: &Var| code.holes.iter().flat_map(Expr::writes).any(|it| it == *var);
            whole.extend(code.writes.iter().filter(|it| !is_lent(it)));
        });
    }
    places.extend(whole.into_iter().map(Place::from));
    places.iter().map(|it| vars.resolve(it)).collect()
}
