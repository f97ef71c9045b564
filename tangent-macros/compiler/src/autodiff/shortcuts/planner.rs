//! Decides for each branch on an exact test what to try, what to put back and what to doubt.

use super::condition::{Conditions, Equality, has_test, not};
use super::doubt::{Doubter, has_fixed_floats};
use super::edits::{self, Edits};
use super::outputs::Doubts;
use super::region::{self, MAX_REGION, Region};
use super::survey::{Level, Survey};
use super::{sources, syntax, trial};
use crate::ir::{BinOp, Block, Expr, Kind, Label, Place, Role, Stmt, Ty, Value, Var, Vars};
use crate::signature::Types;
use proc_macro2::Span;
use quote::quote;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The most in all the trials of a function. Those of a chain of tests repeat each other.
const MAX_TRIED: usize = 3000;

/// The number is that of the tests whose other side is not tried.
pub fn plan(
    vars: &mut Vars,
    types: &Types,
    conditions: &Conditions,
    survey: &Survey,
    flags: BTreeSet<Var>,
    body: &Block,
) -> (Edits, Doubts, usize) {
    let (edits, doubts) = Default::default();
    let mut planner = Planner { vars, types, conditions, survey, flags, edits, doubts, tried: 0, untried: 0 };
    planner.block(body, &mut Vec::new(), None);
    (planner.edits, planner.doubts, planner.untried)
}

struct Planner<'a> {
    vars: &'a mut Vars,
    types: &'a Types,
    conditions: &'a Conditions,
    survey: &'a Survey,
    flags: BTreeSet<Var>,
    edits: Edits,
    doubts: Doubts,
    tried: usize,
    untried: usize,
}

/// A branch that an equality can decide.
struct Site<'a> {
    levels: &'a [Level<'a>],
    /// The label of the passed closure that it is in.
    closure: Option<Label>,
    condition: Var,
    /// The value of the condition that an equality can cause.
    outcome: bool,
    equalities: Vec<Rc<Equality>>,
    /// The side taken at equality, and the other.
    sides: [&'a [Stmt]; 2],
    /// What the side taken does first for its effect alone. It runs whatever the verdict.
    reports: &'a [Stmt],
    number: usize,
    span: Span,
}

impl Site<'_> {
    fn is_taken(&self) -> Expr {
        if self.outcome { self.condition.into() } else { not(self.condition.into()) }
    }
}

impl Planner<'_> {
    fn block<'b>(&mut self, block: &'b [Stmt], levels: &mut Vec<Level<'b>>, closure: Option<Label>) {
        for (at, stmt) in block.iter().enumerate() {
            levels.push(Level { block, at });
            self.branch(levels, closure);
            match &stmt.kind {
                Kind::Call(call) => (call.arguments.iter().flat_map(|argument| &argument.closure))
                    .for_each(|passed| self.block(&passed.body, levels, Some(passed.label))),
                _ => stmt.blocks().into_iter().for_each(|inner| self.block(inner, levels, closure)),
            }
            levels.pop();
        }
    }

    fn branch(&mut self, levels: &[Level], closure: Option<Label>) {
        let stmt = levels[levels.len() - 1].stmt();
        let Kind::If { condition, then, otherwise, .. } = &stmt.kind else { return };
        let Some((&condition, known)) = condition.as_var().and_then(|it| self.conditions.get_key_value(&it))
        else {
            return;
        };
        let can_cause = |outcome: &bool| {
            known.tree.mostly(*outcome) != Some(true) && !known.tree.equalities(*outcome).is_empty()
        };
        let outcomes: Vec<bool> = [true, false].into_iter().filter(can_cause).collect();
        for &outcome in &outcomes {
            let [taken, other] = if outcome { [then, otherwise] } else { [otherwise, then] };
            if taken.iter().any(region::panics) {
                continue;
            }
            let (reports, taken) =
                taken.split_at(taken.iter().take_while(|it| region::only_reports(self.vars, it)).count());
            let sides = [taken, other];
            let (equalities, number) = (known.tree.equalities(outcome), self.survey.extent(stmt).start);
            let site = Site {
                levels,
                closure,
                condition,
                outcome,
                equalities,
                sides,
                reports,
                number,
                span: stmt.span,
            };
            self.site(&site, outcomes.len() == 1);
        }
    }

    fn site(&mut self, site: &Site, may_try: bool) {
        let Site { levels, sides, .. } = *site;

        // A test in the other side must not jump past the place where this one puts its values back.
        let join = region::join(self.vars, sides, levels, has_test(sides[1], self.conditions));
        if join.is_none() && !region::leaves_with_constant(self.vars, sides[0]) {
            return;
        }
        let size = join.map_or(0, |join| self.survey.extent(levels[join].stmt()).end - site.number);
        let region = join
            .filter(|_| size <= MAX_REGION)
            .map(|join| Region::of(self.vars, self.survey, sides, levels, join));
        let sets_flag = region.as_ref().is_some_and(|it| it.outputs().any(|var| self.flags.contains(&var)));
        let region = region.filter(|_| !sets_flag);
        let matters = |var: Var| {
            self.vars[var].varying || matches!(self.vars[var].ty.peeled(), Ty::Seq(..) | Ty::Maybe(..))
        };
        if region.as_ref().is_some_and(|it| !it.outputs().any(matters) && !it.sides.iter().any(Stmt::escapes))
        {
            return;
        }
        self.split(site.condition);
        let mut is_unknown = self.shortcut(site);
        if let Some(region) = region.as_ref().filter(|_| may_try && self.tried + size <= MAX_TRIED)
            && let Some(trial) = trial::write(syntax::Reader::new(self.vars, self.types), self.survey, region)
        {
            self.tried += size;
            is_unknown = self.follow_verdict(site, region, trial, is_unknown);
        } else {
            self.untried += 1;
        }
        let doubt = region
            .and_then(|it| self.local_doubt(site, &it))
            .unwrap_or_else(|| self.doubts.of(self.vars, site.closure, site.span));
        let mut then = Block::new();
        for equality in &site.equalities {
            let sources = self.sources(site, equality);
            let gather = Doubter { vars: self.vars, span: site.span }.gather(doubt, &sources, self.survey);
            match site.equalities.len() {
                1 => then = gather,
                _ => then.push(Kind::when(equality.hit.into(), gather).at(site.span)),
            }
        }
        self.edit(site.number).before.push(Kind::when(is_unknown.into(), then).at(site.span));
    }

    fn edit(&mut self, number: usize) -> &mut edits::Edit {
        self.edits.entry(number).or_default()
    }

    /// Declares a `bool` just before the branch.
    fn define(&mut self, site: &Site, name: &str, value: Expr) -> Var {
        let var = self.vars.add(name, Role::Temporary, Ty::Bool, site.span);
        self.edit(site.number).before.push(Kind::define(var, value).at(site.span));
        var
    }

    /// Makes a condition show which of its tests found equality.
    fn split(&mut self, var: Var) {
        let (condition, Some(number)) = (&self.conditions[&var], self.survey.declaration(var)) else {
            return;
        };
        if self.edit(number).instead.is_none() {
            self.edit(number).instead = Some(condition.statements.clone());
            condition.parts.iter().for_each(|&part| self.split(part));
        }
    }

    /// Whether the branch goes another way than at the points nearby.
    fn shortcut(&mut self, site: &Site) -> Var {
        let tree = &self.conditions[&site.condition].tree;
        if tree.is_single() {
            return site.equalities[0].hit;
        }
        let hits = site.equalities.iter().map(|it| Expr::from(it.hit));

        let parts = hits
            .reduce(|a, b| Expr::binary(BinOp::Or, a, b))
            .into_iter()
            .chain([not(tree.nearby(site.outcome))]);
        self.define(site, "is_shortcut", parts.fold(site.is_taken(), |a, b| Expr::binary(BinOp::And, a, b)))
    }

    /// Sends control to the other side if that gives the same values. The result says whether the verdict is unknown.
    fn follow_verdict(
        &mut self,
        site: &Site,
        region: &Region,
        trial: trial::Written,
        is_shortcut: Var,
    ) -> Var {
        let span = site.span;
        let verdict = self.vars.add("verdict", Role::Temporary, Ty::Discrete, span);
        self.vars[verdict].mutable = true;
        let different = Expr::pure(quote!(rt::shortcuts::Verdict::Different), Vec::new(), span);
        let join = self.edits.entry(region.start).or_default();
        let held = region.result.map(|result| join.hold(self.vars, result));
        join.before.push(Kind::define(verdict, different).at(span));
        join.after.insert(0, Kind::Do(trial.put_back(verdict, region.result.zip(held), span)).at(span));

        if !site.reports.is_empty() {
            site.reports
                .iter()
                .for_each(|report| self.edit(self.survey.extent(report).start).instead = Some(Block::new()));
            let is_taken = self.define(site, "taken", site.is_taken());
            self.edit(site.number).before.push(Kind::when(is_taken.into(), site.reports.to_vec()).at(span));
        }
        let run = Kind::Assign(verdict.into(), Value::passive(trial.run(span))).at(span);
        self.edit(site.number).before.push(Kind::when(is_shortcut.into(), vec![run]).at(span));
        let ask = |question| Expr::pure(quote!(__0.#question()), vec![verdict.into()], span);
        let is_same = ask(quote!(is_same));
        let condition = match site.outcome {
            true => Expr::binary(BinOp::And, site.condition, not(is_same)),
            false => Expr::binary(BinOp::Or, site.condition, is_same),
        };
        self.edit(site.number).condition = Some(self.define(site, "taken", condition));
        self.define(site, "is_unknown", ask(quote!(is_unknown)))
    }

    /// A doubt on just the floats that the sides leave. Unlike that of the function, it lets a loop be fused.
    fn local_doubt(&mut self, site: &Site, region: &Region) -> Option<Var> {
        let is_local = |var: Var| match &self.vars[var].ty {
            ty if Some(var) == region.result => ty.is_scalar() || has_fixed_floats(ty),
            ty => ty.is_scalar() && !self.survey.deferred.contains(&var),
        };
        if !region.outputs().all(is_local) || region.sides.iter().any(Stmt::escapes) {
            return None;
        }
        let join = self.edits.entry(region.start).or_default();
        let varying: Vec<Var> = region.outputs().filter(|&var| self.vars[var].varying).collect();
        let outputs = varying
            .into_iter()
            .map(|var| if Some(var) == region.result { join.hold(self.vars, var) } else { var });
        let outputs = outputs.map(Place::from).collect();
        let mut doubter = Doubter { vars: self.vars, span: site.span };
        let doubt = doubter.declare(&mut join.before);
        join.after.extend(doubter.spread(doubt, outputs));
        Some(doubt)
    }

    /// The sources of a test, as the branch can reach them.
    fn sources(&mut self, site: &Site, equality: &Equality) -> Vec<Place> {
        let declaration = self.survey.declaration(equality.owner).unwrap_or(site.number);
        let is_adjacent = declaration + 1 == site.number;

        let mut places = Vec::new();
        for sources::Source { place, may_be_moved } in &equality.sources {
            let (Some(root), ty) = (place.root_var(), self.vars.type_of(place)) else { continue };
            let is_fixed =
                Expr::Read(place.clone()).mentions().into_iter().all(|it| !self.vars.may_change(it));
            // What a side goes on to use has not been moved.
            let is_used = self.survey.is_used_from(root, site.number);
            if is_adjacent && (!may_be_moved || is_used)
                || is_fixed && (self.vars[root].ty.is_copy() || is_used)
            {
                places.push(place.clone());
            } else if ty.float_kind().is_some() {
                let after = &mut self.edits.entry(declaration).or_default().after;
                let mut doubter = Doubter { vars: self.vars, span: site.span };
                places.push(doubter.keep(place, equality.hit, self.survey, after).into());
            } else if is_used && !self.vars[root].ty.lends_mutably() {
                // It may have changed, which spreads the doubt to more than the tested value.
                places.push(root.into());
            }
        }
        places
    }
}
