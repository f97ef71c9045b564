//! Decides which cells are followed, and the shape of the places that each of those borrows.

use super::cells::{CellId, Cells, Lies, holds_borrow, is_idle};
use super::{Write, is_failure, joined, writes};
use crate::ir::{
    Expr, Flow, Function, Kind, Place, SeqKind, Step, Stmt, Ty, Var, Vars, bindings, each_statement,
};
use crate::lower::call::stores_last_argument;
use std::collections::{BTreeMap, BTreeSet};

/// Each round follows a borrow around one more loop, or gives up the cells that depend on those of the round before.
const MAX_ROUNDS: usize = 32;

pub struct Sources {
    pub cells: Cells,
    /// The cells that keep derivatives of their own.
    given_up: BTreeSet<CellId>,
    /// What each of the others borrows, with zeros for indices.
    pub shapes: BTreeMap<CellId, Place>,
    /// The order in which the variables are declared. Parameters have none.
    order: BTreeMap<Var, usize>,
    result: Var,
}

/// Where a write takes a cell's new value from.
pub struct Arrival {
    pub cell: CellId,
    /// The position of the flow, and the place that the cell's part of it comes from.
    pub source: Option<(usize, Place)>,
    /// The flow brings nothing else.
    pub is_whole: bool,
}

impl Sources {
    pub fn of(function: &Function, cells: Cells) -> Sources {
        let (vars, mut order) = (&function.vars, BTreeMap::new());
        each_statement(&function.body, &mut |stmt| {
            let at = order.len();
            order.extend(stmt.declares().into_iter().chain(bindings(stmt)).map(|var| (var, at)));
        });
        let mut this = Sources {
            cells,
            given_up: BTreeSet::new(),
            shapes: BTreeMap::new(),
            order,
            result: function.result,
        };
        for _ in 0..MAX_ROUNDS {
            let (known, mut unfit) = (this.shapes.len(), Vec::new());
            each_statement(&function.body, &mut |stmt| this.check(vars, stmt, &mut unfit));
            if unfit.is_empty() && this.shapes.len() == known {
                unfit.extend(
                    (0..this.cells.all.len())
                        .filter(|id| this.is_followed(*id) && !this.shapes.contains_key(id)),
                );
                if unfit.is_empty() {
                    return this;
                }
            }
            if !unfit.is_empty() {
                this.given_up.extend(unfit);
                this.shapes.clear();
            }
        }
        this.given_up.extend(0..this.cells.all.len());
        this.shapes.clear();
        this
    }

    pub fn is_followed(&self, cell: CellId) -> bool {
        !self.given_up.contains(&cell)
    }

    /// The followed cell that a place lies in, and the steps from there.
    pub fn inside(&self, vars: &Vars, place: &Place) -> Option<(CellId, Vec<Step>)> {
        let Lies::Inside(cell, rest) = self.cells.locate(vars, place) else { return None };
        self.is_followed(cell).then_some((cell, rest))
    }

    /// The followed cells that a place holds, with the steps to each. `Err` has those that it may overlap in another way.
    fn within(&self, vars: &Vars, place: &Place) -> Result<Vec<(CellId, Vec<Step>)>, Vec<CellId>> {
        let mut found = match self.cells.locate(vars, place) {
            Lies::Inside(cell, rest) if rest.iter().all(is_idle) => vec![(cell, Vec::new())],
            Lies::Inside(cell, _) => return Err(vec![cell]),
            Lies::Around(cells) => cells,
            Lies::Unclear(cells) => return Err(cells),
        };
        found.retain(|(cell, _)| self.is_followed(*cell));
        Ok(found)
    }

    /// One for each followed cell that is written.
    pub fn arrivals(&self, vars: &Vars, write: &Write) -> Result<Vec<Arrival>, Vec<CellId>> {
        if write.place.as_var().is_some_and(|var| vars[var].target.is_some()) {
            return Ok(Vec::new());
        }
        let written = self.within(vars, &write.place)?;
        let mut arrivals: Vec<Arrival> =
            written.iter().map(|&(cell, _)| Arrival { cell, source: None, is_whole: false }).collect();
        let mut flows: Vec<(usize, &Flow)> =
            write.flows.iter().enumerate().filter(|_| !written.is_empty()).collect();
        // The fields that a literal sets hide those of its base.
        flows.sort_by_key(|(_, flow)| flow.into.len());
        for (at, flow) in flows {
            for (cell, steps) in self.within(vars, &joined(&write.place, &flow.into))? {
                let arrival =
                    arrivals.iter_mut().find(|it| it.cell == cell && !flow.repeated).ok_or(vec![cell])?;
                (arrival.source, arrival.is_whole) =
                    (Some((at, joined(&flow.source, &steps))), steps.is_empty());
            }
        }
        Ok(arrivals)
    }

    fn check(&mut self, vars: &Vars, stmt: &Stmt, unfit: &mut Vec<CellId>) {
        let before = unfit.len();
        for write in writes(stmt) {
            let arrivals = self.arrivals(vars, &write).unwrap_or_else(|cells| {
                unfit.extend(cells);
                Vec::new()
            });
            for arrival in &arrivals {
                if !self.admit(vars, &write, arrival) {
                    unfit.push(arrival.cell);
                }
            }
            for flow in write.flows {
                let target = joined(&write.place, &flow.into);
                let is_passed_on = |steps: &[Step]| {
                    let part = self.inside(vars, &joined(&target, steps));
                    part.is_some_and(|(cell, _)| arrivals.iter().any(|it| it.cell == cell))
                };
                unfit.extend(self.lost_in(vars, &flow.source, vars.type_of(&target).is_ref(), is_passed_on));
            }
        }
        if let Kind::Call(call) = &stmt.kind {
            for (argument, place) in call.arguments.iter().filter_map(|it| Some((it, it.place.as_ref()?))) {
                unfit.extend(self.lost_in(vars, place, vars.type_of(place).is_ref(), |_| false));
                let inside = self.inside(vars, place).map(|it| it.0);
                let is_spelled = argument.expr.place() == Some(place) && place.is_spelled();
                let is_stored =
                    stores_last_argument(&call.callee, &call.target) && vars.type_of(place).is_ref();
                unfit.extend(inside.filter(|_| argument.written || !is_spelled || is_stored));
            }
        }
        for var in stmt.declares().into_iter().chain(bindings(stmt)) {
            unfit.extend(self.outlived_by(vars, var));
        }
        let new = unfit.split_off(before);
        unfit.extend(new.into_iter().filter(|&cell| self.is_followed(cell)));
    }

    /// The cells whose derivatives are needed as parts of that of a place, given the steps to those that go to another cell.
    /// With `is_there` the place holds no `None`.
    fn lost_in(
        &self,
        vars: &Vars,
        place: &Place,
        is_there: bool,
        is_passed_on: impl Fn(&[Step]) -> bool,
    ) -> Vec<CellId> {
        match self.cells.locate(vars, place) {
            Lies::Inside(cell, rest) => {
                let may_be_absent =
                    self.cells.all[cell].may_be_absent && !is_there && rest.iter().all(is_idle);
                if may_be_absent && !is_passed_on(&[]) { vec![cell] } else { Vec::new() }
            }
            Lies::Around(cells) => {
                cells.into_iter().filter(|it| !is_passed_on(&it.1)).map(|it| it.0).collect()
            }
            Lies::Unclear(cells) => cells,
        }
    }

    /// A copy that stands for part of a cell may last until its source is overwritten. A result is read as a whole.
    fn outlived_by(&self, vars: &Vars, var: Var) -> Vec<CellId> {
        let Some(target) = &vars[var].target else { return Vec::new() };
        if var == self.result {
            return self.lost_in(vars, target, vars[var].ty.is_ref(), |_| false);
        }
        let is_outlived =
            |(cell, _): &(CellId, _)| self.shapes.get(cell).is_some_and(|it| !vars.is_fixed(it));
        let cell = self.inside(vars, target).filter(|_| !holds_borrow(&vars[var].ty)).filter(is_outlived);
        cell.into_iter().map(|it| it.0).collect()
    }

    /// Notes what a cell borrows. False if it cannot be followed there.
    fn admit(&mut self, vars: &Vars, write: &Write, Arrival { cell, source, .. }: &Arrival) -> bool {
        let Some((at, source)) = source else {
            return self.cells.all[*cell].is_optional && write.value.is_some_and(|it| is_failure(&it.expr));
        };
        let shape = match self.inside(vars, source) {
            Some((from, rest)) => match self.shapes.get(&from) {
                Some(shape) => extended(shape.clone(), &rest),
                None => return true,
            },
            None if self.is_held(vars, write, &write.flows[*at].source, source) => vars.resolve(source),
            None => return false,
        };
        let is_older = |root: Var| self.order.get(&root) < self.order.get(&self.cells.all[*cell].holder);
        let shape =
            self.borrowed(vars, *cell, shape, source).filter(|it| it.root_var().is_some_and(is_older));
        let Some(shape) = shape.map(|it| it.with_numbers(&mut std::iter::empty())) else { return false };
        let steps =
            |place: &Place| place.path.iter().filter(|it| **it != Step::Deref).cloned().collect::<Vec<_>>();
        let known = self.shapes.entry(*cell).or_insert_with(|| shape.clone());
        known.root == shape.root && steps(known) == steps(&shape)
    }

    /// Whether nothing can overwrite `part` of a flow's source while the borrow lives.
    fn is_held(&self, vars: &Vars, write: &Write, source: &Place, part: &Place) -> bool {
        let (resolved, mut is_lent) = (vars.resolve(part), vars.type_of(part).is_ref());
        if let Some(value) = write.value {
            value
                .expr
                .visit(&mut |it| is_lent |= matches!(it, Expr::Borrow { place, .. } if place == source));
        }
        vars.is_varying(part)
            && (vars.is_fixed(&resolved) || is_lent && vars.stays_borrowed(&resolved.then(Step::Deref)))
    }

    /// What a cell points to if it gets `place`, for which the function has written `source`. A slice is always a range.
    pub fn borrowed(&self, vars: &Vars, cell: CellId, mut place: Place, source: &Place) -> Option<Place> {
        while place.path.pop_if(|step| *step == Step::Deref).is_some() {}
        let is_plain = |step: &Step| {
            matches!(step, Step::Field(_) | Step::Index(_) | Step::Range(..) | Step::Deref | Step::Variant(_))
        };
        place.path.iter().all(is_plain).then_some(())?;
        let (pointee, ty) = (&self.cells.all[cell].pointee, vars.type_of(&place));
        match (pointee, ty.peeled()) {
            (Ty::Seq(SeqKind::Slice, _), _) if matches!(place.path.last(), Some(Step::Range(..))) => {
                return Some(place);
            }
            (Ty::Seq(SeqKind::Slice, _), Ty::Seq(..))
                if source.is_spelled() && vars.type_of(source).is_seq() =>
            {
                return Some(place.then(Step::Range(Expr::Int(0), Expr::Len(source.clone()))));
            }
            (Ty::Seq(kind, _), Ty::Seq(other, _)) if kind == other && *kind != SeqKind::Slice => {}
            (Ty::Named(record), Ty::Named(other)) if record == other => {}
            (float, other) if float.is_float() && float == other => {}
            _ => return None,
        }
        while vars.type_of(&place).is_ref() {
            place = place.then(Step::Deref);
        }
        Some(place)
    }
}

/// The place that a cell's steps lead to, if it borrows `place`.
pub fn extended(place: Place, steps: &[Step]) -> Place {
    steps.iter().skip_while(|step| is_idle(step)).fold(place, |place, step| place.folded(step.clone()))
}
