//! What became of each loop in the code that runs: what it records, and whether it is fused and vectorised.

use super::records::{self, Record, Recorder, Value};
use super::{entry, heading, list};
use crate::analysis::{self, Unfused};
use crate::autodiff::reverse::{Arithmetic, Motion, Sweeps};
use crate::ir::{Expr, Function, Kind, Label, Mark, Precision, Role, Stmt, Vars, each_statement};
use crate::optimize::{LaneObstacle, Obstacle, VectorizedLoops, Verdict};
use crate::readable::Listing;
use std::collections::{BTreeMap, BTreeSet};

/// What the passes did, as they report it.
#[derive(Default)]
pub struct Observed {
    vars: Vars,
    records: BTreeMap<Label, Vec<Record>>,
    fused: BTreeSet<Label>,
    lanes: BTreeMap<Label, Option<LaneObstacle>>,
    verdicts: Vec<Verdict>,
}

impl Observed {
    /// Expects pushes, and temporaries that are not yet put back.
    pub fn tape(&mut self, sweeps: &Sweeps, precision: Precision) {
        let recorder = Recorder::new(&sweeps.vars, &sweeps.forward, precision);
        each_statement(&sweeps.forward, &mut |stmt| {
            if let (Some(label), [body]) = (loop_label(stmt), &stmt.blocks()[..]) {
                self.records.insert(label, recorder.records(body, false));
            }
        });
        self.fused.extend(sweeps.fused_loops());
        self.vars = sweeps.vars.clone();
    }

    pub fn vectors(&mut self, lanes: Option<&VectorizedLoops>, verdicts: Vec<Verdict>) {
        self.lanes.extend(lanes.into_iter().flat_map(VectorizedLoops::outcomes));
        self.verdicts.extend(verdicts);
    }
}

fn loop_label(stmt: &Stmt) -> Option<Label> {
    stmt.label().filter(|_| stmt.repeats())
}

pub struct Loops<'a> {
    /// The function that runs, with its inlined helpers.
    pub function: &'a Function,
    pub observed: &'a Observed,
    pub motion: Motion,
    pub arithmetic: Arithmetic,
    pub is_optimized: bool,
}

/// What stands in the way, and the rewrite if there is one.
type Advice = (String, Option<&'static str>);

impl Loops<'_> {
    pub(super) fn describe(&self, written: &Function, listing: &Listing) -> String {
        let mut own = BTreeSet::new();
        each_statement(&written.body, &mut |stmt| own.extend(loop_label(stmt).map(|_| stmt.span.start())));
        let records = self.observed.records.values().flatten().flat_map(|record| &record.values);
        let exprs: Vec<&Expr> =
            records.filter_map(|it| if let Value::Computed(expr) = it { Some(expr) } else { None }).collect();
        let texts = records::printed(&self.observed.vars, &exprs);
        let text_of =
            |expr: &Expr| exprs.iter().position(|it| std::ptr::eq(*it, expr)).and_then(|at| texts.get(at));

        // Each rewrite is given once.
        let (vars, mut text, mut given) = (&self.function.vars, String::new(), BTreeSet::new());
        each_statement(&self.function.body, &mut |stmt| {
            let Some(label) = loop_label(stmt).filter(|_| has_derivative(vars, stmt)) else { return };
            let statement = listing.find(stmt.span).map(|at| &listing.statements[at]);
            text += &statement.map_or("a loop\n".to_owned(), |it| heading(it.line, &it.text));
            if !own.contains(&stmt.span.start()) {
                let bindings =
                    crate::ir::bindings(stmt).into_iter().filter(|&it| vars[it].role == Role::Named);
                let names = list(bindings.map(|it| vars[it].name.as_str()));
                let over = if names.is_empty() { names } else { format!(" over {names}") };
                text += &entry("which", &format!("a loop{over} in a helper that is inlined here"));
            }
            if let Some(Mark::Checkpoint(_)) = vars.marks.get(&label) {
                text += &entry("records", "some of its states: it is checkpointed, and runs again in parts");
            } else {
                text += &entry("records", &self.records(label, &text_of));
                for (label, advice) in
                    [("fused", self.fusion(label, stmt)), ("vectorised", self.vectors(label, stmt))]
                {
                    let Some((answer, rewrite)) = advice else { continue };
                    text += &entry(label, &answer);
                    text.extend(
                        rewrite.filter(|&it| given.insert(it)).map(|it| entry("", &format!("help: {it}"))),
                    );
                }
            }
            text.push('\n');
        });
        if self.motion == Motion::Split && !text.is_empty() {
            text += &entry(
                "note",
                "this holds for a call from another function; one that inlines it explains the loops itself",
            );
        }
        text
    }

    fn records<'t>(&self, label: Label, text_of: &dyn Fn(&Expr) -> Option<&'t String>) -> String {
        let records = self.observed.records.get(&label).map_or(&[][..], Vec::as_slice);
        if self.observed.fused.contains(&label) {
            return "nothing that outlasts an iteration".to_owned();
        } else if records.is_empty() {
            return "nothing".to_owned();
        }
        let values = records.iter().flat_map(|record| &record.values).map(|value| match value {
            Value::Computed(expr) => text_of(expr).map_or("a value".to_owned(), |it| format!("`{it}`")),
            Value::Pullback(name) => format!("what the call of `{name}` records"),
            Value::Note(note) => (*note).to_owned(),
        });
        let bytes: usize = records.iter().map(|record| record.bytes).sum();
        let bound = if records.iter().any(|record| record.is_conditional) { "up to " } else { "" };
        let unit = if bytes == 1 { "byte" } else { "bytes" };
        let size = match records.iter().any(|record| record.is_larger) {
            true if bytes == 0 => "for each iteration".to_owned(),
            true => format!("{bound}{bytes} {unit} of numbers for each iteration, and more"),
            false => format!("{bound}{bytes} {unit} for each iteration"),
        };
        format!("{size}: {}", values.collect::<Vec<_>>().join(", "))
    }

    fn fusion(&self, label: Label, looping: &Stmt) -> Option<Advice> {
        let (fused, mut records) = (&self.observed.fused, false);
        looping.visit(&mut |inner| {
            records |=
                inner.label().and_then(|it| self.observed.records.get(&it)).is_some_and(|it| !it.is_empty());
        });
        if fused.contains(&label) {
            return Some(("yes: each iteration is followed by its derivative".to_owned(), None));
        } else if !records {
            return None;
        } else if !self.is_optimized {
            return Some((
                "no: the optimiser is off".to_owned(),
                Some("take off `optimize = false` or `check_finite`"),
            ));
        }
        let name = |var| match &self.function.vars[var] {
            info if info.role == Role::Temporary => "a running value".to_owned(),
            info => format!("`{}`", info.name),
        };
        let (reason, rewrite) = match analysis::why_unfused(self.function, label, fused)? {
            Unfused::Carries(var) => (
                format!("{} passes from one iteration to the next", name(var)),
                "if it is only a sum, write `+=` and read it after the loop; a true recurrence needs its tape, which \
                 `#[checkpoint]` on the loop bounds",
            ),
            Unfused::Fills(var) if self.function.vars[var].ty.is_float() => (
                format!("it overwrites {}, which is used afterwards", name(var)),
                "for a running maximum or minimum write `max` or `min`, which records only the winner",
            ),
            Unfused::Fills(var) => (
                format!("it fills {}, which is used afterwards", name(var)),
                "if those values only go into a sum, add each to the total here instead of storing it",
            ),
            Unfused::TwoTotals(first, second) => (
                format!("it adds to both {} and {}", name(first), name(second)),
                "add both terms to one total, or write a loop for each",
            ),
            Unfused::Exits => (
                "an iteration may leave after it has computed something varying".to_owned(),
                "test first and `continue` or `break` there, or put the addition in an `if`",
            ),
            Unfused::Overwritten(var) => (
                format!("it reads {}, which is overwritten later", name(var)),
                "put the later values in a new variable",
            ),
            _ if self.motion == Motion::Split => (
                "the function runs as a callee".to_owned(),
                "write the loop in the function whose gradient you ask for, or in a small helper in its module",
            ),
            Unfused::Enclosed => (
                "it stands in a branch, in a loop that is not fused, or in a function that may return a running value early"
                    .to_owned(),
                "move it to the top level of a function that has no such `return`",
            ),
            Unfused::OtherTotal(var) => (
                format!("a function fuses the loops of one total, and that is {}", name(var)),
                "add to that total here too",
            ),
            Unfused::LateSeed(var) if self.arithmetic == Arithmetic::Careful => (
                format!(
                    "the derivative by {} is not known before the loop, and the function cannot be run twice",
                    name(var)
                ),
                "differentiate a function that returns the total, and apply the rest of the formula outside it",
            ),
            Unfused::LateSeed(var) => (
                format!("what follows the loop mixes {} with the loop's own inputs", name(var)),
                "differentiate a function that returns the total, and apply the rest of the formula outside it",
            ),
        };
        Some((format!("no: {reason}"), Some(rewrite)))
    }

    fn carries_a_number(&self, label: Label) -> bool {
        let obstacle = analysis::why_unfused(self.function, label, &self.observed.fused);
        matches!(obstacle, Some(Unfused::Carries(var) | Unfused::Fills(var)) if self.function.vars[var].ty.is_float())
    }

    fn vectors(&self, label: Label, looping: &Stmt) -> Option<Advice> {
        let no = |reason: &str, rewrite| Some((format!("no: {reason}"), rewrite));
        if self.observed.fused.contains(&label) {
            return match self.observed.lanes.get(&label) {
                Some(None) => Some(("yes: four iterations run together".to_owned(), None)),
                Some(Some(LaneObstacle::Effects)) => no(
                    "its calls or side effects are mixed with its arithmetic",
                    Some(
                        "make the calls first, or move a small helper into this module so that it is inlined",
                    ),
                ),
                Some(Some(LaneObstacle::Shape)) => no(
                    "it is no counted loop, may leave early, or its iterations differ in shape",
                    Some(
                        "loop over a range or a slice, without `break`, and give inner loops the same bounds",
                    ),
                ),
                Some(Some(LaneObstacle::NoGain)) => {
                    no("running iterations together is not expected to pay here", None)
                }
                None => no("the function is not tuned, has a parallel loop, or runs a loop in stages", None),
            };
        }
        let verdicts = || self.observed.verdicts.iter();
        let by_index =
            verdicts().find(|it| matches!(looping.kind, Kind::For { index, .. } if index == it.index));
        // The loops of an inlined helper all have the span of its call.
        let by_place: Vec<_> = verdicts().filter(|it| it.span.start() == looping.span.start()).collect();
        let verdict = by_index.or(by_place.first().copied().filter(|_| by_place.len() == 1))?;
        match verdict.obstacle {
            None => Some((
                "yes: its derivative runs over slices, in a form that LLVM vectorises".to_owned(),
                None,
            )),
            Some(Obstacle::InnerLoop) => None,
            Some(Obstacle::Short) => no("it is short enough for LLVM to unroll", None),
            Some(Obstacle::Pullback) => no(
                "each iteration calls a derivative that is not inlined",
                Some(
                    "move a small helper into this module, and write `: f64` where a number's type is not plain to see",
                ),
            ),
            Some(Obstacle::NotArithmetic) => no(
                "it moves more than numbers, or is very long",
                Some(
                    "read the fields of structs into `f64` variables before the loop, and keep numbers in slices",
                ),
            ),
            Some(Obstacle::Branch) => no(
                "a branch records values",
                Some("compute the value before the `if`, and only choose inside it"),
            ),
            Some(Obstacle::Dependence) if self.carries_a_number(label) => {
                no("each iteration needs the one before", None)
            }
            Some(Obstacle::Dependence) => no(
                "an iteration may depend on what another one writes",
                Some("if none does, write to another slice than the one that you read"),
            ),
            Some(Obstacle::MathsCall(name)) => no(&format!("its derivative calls `{name}`"), None),
            Some(Obstacle::NoRun) => no(
                "it does not walk over neighbouring elements",
                Some("index a slice of floats by the loop's counter, in the last index"),
            ),
        }
    }
}

fn has_derivative(vars: &Vars, looping: &Stmt) -> bool {
    let mut found = false;
    looping.visit(&mut |stmt| found |= stmt.writes().into_iter().any(|var| vars.is_varying(&var.into())));
    found
}
