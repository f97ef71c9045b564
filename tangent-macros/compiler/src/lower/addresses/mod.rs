//! Finds a borrowed slice in its source by its address, where no index can be kept beside it: in a collection, or across a call.
//!
//! The parts of values between which borrows move form a *class*. If every slice that enters a class is cut from one *source*,
//! and nothing reads the class unseen, it is *located*: its slices have no derivatives of their own, and each use sends its
//! derivative to the source. A callee gets the source as one more argument. Addresses alone could not tell two sources apart,
//! since two parameters may be one slice.

mod classes;
mod owners;
mod rewrite;
mod spellings;
mod survey;

use crate::index::FunctionId;
use crate::ir::{Call, Flow, Function, Kind, Rule, Ty, each_statement};
use crate::types::{Lending, Site};
use survey::Survey;

/// Each round gives up the classes that the one before could not rewrite.
const MAX_ROUNDS: usize = 8;

#[derive(Default)]
pub struct Outcome {
    /// For each borrowed slice of the function's signature, its class, and whether that is located.
    pub classes: Vec<(usize, bool)>,
    /// The calls that pass sources.
    pub demands: Vec<(FunctionId, Lending)>,
}

impl Outcome {
    /// Whether the function takes its sources as its callers lend them.
    pub fn honours(&self, lending: &Lending) -> bool {
        let is_located = |at: usize| self.classes.get(at).is_some_and(|it| it.1);
        lending.0.iter().enumerate().all(|(at, source)| source.is_none() || is_located(at))
    }
}

/// The last parameters of `function` are the sources of `lending`.
pub fn run(function: &mut Function, site: &Site, lending: &Lending) -> Outcome {
    // A replay works on copies, which have other addresses.
    let is_serial = function.vars.marks.is_empty();
    if !is_serial || lending.source_count() == 0 && !may_apply(function, site) {
        return Outcome::default();
    }
    let original = with_own_result(function.clone());
    let mut survey = Survey::of(&original, site, lending);
    for _ in 0..MAX_ROUNDS {
        survey.classes.settle();
        let classes =
            survey.own.iter().map(|&it| (survey.classes.find(it), survey.classes.source(it).is_some()));
        let classes = classes.collect();
        if !survey.classes.has_located() {
            return Outcome { classes, demands: Vec::new() };
        }
        match rewrite::run(&original, &survey) {
            Ok((rewritten, demands)) => {
                *function = rewritten;
                return Outcome { classes, demands };
            }
            Err(failed) => failed.into_iter().for_each(|it| survey.classes.give_up(it)),
        }
    }
    Outcome::default()
}

/// Whether a slice may get into a collection, or to a callee that can take its source.
fn may_apply(function: &Function, site: &Site) -> bool {
    let holds_slices = |ty: &Ty| ty.is_seq() && spellings::shows_slice(&ty.element());
    let mut found =
        function.vars.all().any(|var| function.vars[var].varying && holds_slices(&function.vars[var].ty));
    each_statement(&function.body, &mut |stmt| {
        let Kind::Call(call) = &stmt.kind else { return };
        found |= site.target(call).is_some_and(|it| site.plan.lendings.contains_key(&it.id))
            || stores_slice(function, call);
    });
    found
}

fn stores_slice(function: &Function, call: &Call) -> bool {
    let spellings::Moves::In(at) = spellings::moves(&function.vars, call) else { return false };
    call.arguments[at].place.as_ref().is_some_and(|it| !function.vars.type_of(it).is_owned())
}

/// A result that refers to a place would give the caller that place's derivative, located or not.
fn with_own_result(mut function: Function) -> Function {
    let Function { vars, body, result, .. } = &mut function;
    if let Some(Kind::Let(var, Some(value))) = body.last_mut().map(|it| &mut it.kind)
        && var == result
        && let Some(target) = vars[*result].target.take()
    {
        let is_same = |it: &&crate::ir::Place| classes::is_same(&vars.resolve(it), &target);
        let source = value.expr.place().filter(is_same).cloned().unwrap_or_else(|| target.clone());
        value.rule = Rule::Flows(vec![Flow { into: Vec::new(), source, repeated: false }]);
    }
    function
}
