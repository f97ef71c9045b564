//! Finds the calls whose seeds are known before they are made.
//!
//! A variable's *weight* is its adjoint, as a formula of the function's seed and of values that are at hand. It has one if the
//! result is linear in it, along the same single path whichever way control goes. The search runs backward, as the adjoints do.

use super::arithmetic::prone_to_underflow;
use super::{Motion, exits};
use crate::analysis::{Uses, effects};
use crate::ir::{
    BinOp, Call, Callee, Cost, Expr, Flow, Function, Kind, Label, Op, Rule, Step, Stmt, Value, Var, Vars,
    bindings, each_statement, is_scalar, is_untyped,
};
use crate::primitives;
use crate::signature::Form;
use std::collections::{BTreeMap, BTreeSet};

/// Past these a weight counts as unknown, which keeps the search linear.
const MAX_SIZE: usize = 64;
const MAX_KNOWN: usize = 64;

pub type Seeded = BTreeMap<Var, SeededCall>;

#[derive(Clone)]
pub struct SeededCall {
    /// [`Op::Seed`] stands for the function's seed in it.
    pub weight: Expr,
    /// The variables behind its arguments whose adjoints do not exist yet. Each has the depth of the statement, around the
    /// call, during which it needs one.
    pub locals: Vec<(Var, usize)>,
}

/// What is known at one point about the code that follows.
#[derive(Clone)]
enum Weights {
    /// It discards all derivatives.
    Discarded,
    Lost,
    /// A variable that is in neither does not reach the result.
    Some {
        known: BTreeMap<Var, Expr>,
        unknown: BTreeSet<Var>,
    },
}

impl Weights {
    fn of_result(result: Var) -> Weights {
        Weights::Some { known: [(result, Expr::op(Op::Seed, []))].into(), unknown: BTreeSet::new() }
    }

    fn get(&self, var: Var) -> Option<Expr> {
        if let Weights::Some { known, .. } = self { known.get(&var).cloned() } else { None }
    }

    /// Notes a path from `var` to the result.
    fn add(&mut self, var: Var, weight: Option<Expr>) {
        let Weights::Some { known, unknown } = self else { return };
        let is_first = known.remove(&var).is_none() && !unknown.contains(&var);
        match weight.filter(|it| is_first && it.size() <= MAX_SIZE && known.len() < MAX_KNOWN) {
            Some(weight) => _ = known.insert(var, weight),
            None => _ = unknown.insert(var),
        }
    }

    /// Drops the weights that fail a test, which may also change them.
    fn retain(&mut self, mut keeps: impl FnMut(&mut Expr) -> bool) {
        let Weights::Some { known, unknown } = self else { return };
        unknown.extend(known.extract_if(.., |_, weight| !keeps(weight)).map(|it| it.0));
    }

    /// Passes the declaration of a variable, for which a `formula` may stand from here on.
    fn forget(&mut self, var: Var, formula: Option<&Expr>) {
        if let Weights::Some { known, unknown } = self {
            known.remove(&var);
            unknown.remove(&var);
        }
        self.retain(|weight| {
            if let Some(formula) = formula {
                weight.rewrite(&mut |part| {
                    if part.as_var() == Some(var) {
                        *part = formula.clone();
                    }
                });
            }
            weight.size() <= MAX_SIZE && !weight.mentions().contains(&var)
        });
    }

    /// What holds on both of two ways.
    fn meet(self, other: Weights) -> Weights {
        match (self, other) {
            (Weights::Discarded, only) | (only, Weights::Discarded) => only,
            (
                Weights::Some { mut known, mut unknown },
                Weights::Some { known: mut theirs, unknown: more },
            ) => {
                let differing =
                    known.extract_if(.., |var, weight| theirs.remove(var).as_ref() != Some(weight));
                unknown.extend(differing.map(|it| it.0));
                unknown.extend(more.into_iter().chain(theirs.into_keys()));
                Weights::Some { known, unknown }
            }
            _ => Weights::Lost,
        }
    }
}

struct Search<'a> {
    function: &'a Function,
    vars: &'a Vars,
    motion: Motion,
    prone_to_underflow: BTreeSet<Var>,
    /// The variables that may change other than by an assignment to their names.
    lent: BTreeSet<Var>,
    /// What holds where a jump to each label leads.
    targets: BTreeMap<Label, Weights>,
    /// The statements around the current one and itself, outermost first, each with its block.
    path: Vec<(&'a [Stmt], &'a Stmt)>,
    found: Seeded,
}

pub fn of(function: &Function, motion: Motion) -> Seeded {
    let (vars, mut lent, mut has_candidate, mut has_cast) = (&function.vars, BTreeSet::new(), false, false);
    each_statement(&function.body, &mut |stmt| {
        has_candidate |= matches!(&stmt.kind, Kind::Call(call) if is_candidate(call));
        has_cast |= matches!(stmt.value(), Some(Value { expr: Expr::Cast(..), rule: Rule::Primitive }));
        lent.extend(match &stmt.kind {
            // Without a reference or a closure, opaque code is done with what it writes.
            Kind::Do(Expr::Code(code))
                if !code.text.to_string().contains(['&', '|', '!'])
                    && code.holes.iter().all(Expr::only_reads) =>
            {
                Vec::new()
            }
            Kind::Assign(..) | Kind::Update(..) => stmt.expr_writes(),
            _ => stmt.writes(),
        });
    });
    // What a seeded call adds would bypass a long sum.
    let may_need_long_sums = function.precision.has_single || has_cast;
    let is_serial = vars.marks.is_empty() && function.choices.is_empty() && function.level.0 == 0;
    let result = &vars[function.result];
    let is_float = result.target.is_none() && (result.ty.is_float() || result.ty.payload().is_float());
    if !has_candidate || may_need_long_sums || !is_serial || !is_float {
        return Seeded::new();
    }
    let mut search = Search {
        function,
        vars,
        motion,
        prone_to_underflow: prone_to_underflow(function),
        lent,
        targets: BTreeMap::new(),
        path: Vec::new(),
        found: Seeded::new(),
    };
    search.block(&function.body, Weights::of_result(function.result));
    search.found
}

fn is_candidate(call: &Call) -> bool {
    let is_named = match call.callee {
        Callee::Method(..) => !call.may_be_plain,
        Callee::Associated(_) => true,
        _ => call.target.companion.is_some(),
    };
    call.target.takes_seed && is_named && call.arguments.iter().all(|it| it.closure.is_none())
}

impl<'a> Search<'a> {
    fn block(&mut self, block: &'a [Stmt], mut weights: Weights) -> Weights {
        for stmt in block.iter().rev() {
            self.path.push((block, stmt));
            weights = self.statement(stmt, weights);
            self.path.pop();
        }
        // A name in a weight may mean something else further out.
        if block.iter().any(|it| matches!(it.kind, Kind::Item(_))) {
            weights.retain(|_| false);
        }
        weights
    }

    /// From what holds after a statement, what holds before it.
    fn statement(&mut self, stmt: &'a Stmt, mut weights: Weights) -> Weights {
        if let Some((body, value)) = exits::parts(stmt) {
            self.block(body, Weights::of_result(value));
            return if self.motion == Motion::Joint { Weights::Discarded } else { Weights::Lost };
        }
        match &stmt.kind {
            Kind::Let(var, Some(value)) | Kind::Yield(var, value) => {
                self.define(stmt, *var, value, &mut weights)
            }
            Kind::Break(label, None) | Kind::Continue(label) => weights = self.targets[label].clone(),
            Kind::Break(label, Some((var, value))) => {
                weights = self.targets[label].clone();
                self.define(stmt, *var, value, &mut weights);
            }
            Kind::Update(place, op @ (BinOp::Add | BinOp::Sub), term)
                if let Some(total) = place.as_var().filter(|&it| self.is_number(it)) =>
            {
                let signed =
                    |weight| if *op == BinOp::Sub { Expr::op(Op::Opposite, [weight]) } else { weight };
                let weight = weights.get(total).map(signed);
                self.pass(term.as_var(), weight, stmt, &mut weights);
            }
            Kind::If { then, otherwise, .. } => {
                weights = self.block(then, weights.clone()).meet(self.block(otherwise, weights));
            }
            Kind::Match { arms, .. } => {
                let arms = arms.iter().map(|arm| self.block(&arm.body, weights.clone()));
                weights = arms.fold(Weights::Discarded, Weights::meet);
            }
            Kind::Bind { otherwise: Some(otherwise), .. } => {
                stmt.declares().into_iter().for_each(|var| weights.forget(var, None));
                weights = self.block(otherwise, weights.clone()).meet(weights);
            }
            Kind::Scope { label, body, .. } => {
                self.targets.insert(*label, weights.clone());
                weights = self.block(body, weights);
            }
            Kind::For { label, body, .. }
            | Kind::Each { label, body, .. }
            | Kind::Loop { label, body, .. } => {
                if stmt.escapes() || stmt.may_return() && self.motion != Motion::Joint {
                    weights = Weights::Lost;
                }
                self.pass_unknown(stmt, &mut weights);
                stmt.visit(&mut |inner| self.pass_writes(inner, &mut weights));
                self.targets.insert(*label, weights.clone());
                self.block(body, weights.clone());
            }
            kind => {
                stmt.visit(&mut |inner| self.pass_writes(inner, &mut weights));
                if let Kind::Call(call) = kind
                    && let Some(seeded) = self.seeded(call, &weights)
                {
                    self.found.insert(call.result, seeded);
                }
                self.pass_unknown(stmt, &mut weights);
                Uses::of(self.vars, std::slice::from_ref(stmt))
                    .added
                    .into_iter()
                    .for_each(|it| weights.add(it, None));
            }
        }
        stmt.declares().into_iter().chain(bindings(stmt)).for_each(|var| weights.forget(var, None));
        self.pass_writes(stmt, &mut weights);
        weights
    }

    /// Whether a variable is a float with an adjoint of its own.
    fn is_number(&self, var: Var) -> bool {
        self.vars[var].ty.is_float() && self.vars[var].target.is_none()
    }

    fn define(&self, stmt: &Stmt, var: Var, value: &Value, weights: &mut Weights) {
        let weight = weights.get(var);
        // An `Option` or an `Ok` has the weight of the float in it.
        let is_whole = |flow: &Flow| {
            !flow.repeated && flow.into.iter().all(|it| [Step::ok(), Step::transparent()].contains(it))
        };
        match (
            &value.rule,
            weight,
            primitives::template_in(self.vars, &value.expr),
            self.vars[var].ty.float_kind(),
        ) {
            (Rule::Flows(flows), weight, ..)
                if let [flow] = &flows[..]
                    && is_whole(flow) =>
            {
                self.pass(flow.source.as_var(), weight, stmt, weights);
            }
            (Rule::Primitive, Some(weight), Some(template), Some(kind)) => {
                let operands: Vec<Expr> = value.expr.operands().into_iter().cloned().collect();
                for (operand, contribution) in
                    operands.iter().zip(template.splice(kind, var.into(), &operands, weight))
                {
                    if let Some(mut contribution) = contribution {
                        contribution.underflow.take_if(|_| !self.prone_to_underflow.contains(&var));
                        if let Some(operand) = operand.as_var().filter(|&it| self.vars[it].varying) {
                            self.pass(Some(operand), Some(contribution.careful()), stmt, weights);
                        }
                    }
                }
            }
            _ => self.pass_unknown(stmt, weights),
        }
        let is_let = matches!(stmt.kind, Kind::Let(..));
        weights.forget(var, Some(&value.expr).filter(|it| is_let && self.can_run_earlier(var, it)));
    }

    /// Hands a weight to one source of a statement.
    fn pass(&self, source: Option<Var>, weight: Option<Expr>, stmt: &Stmt, weights: &mut Weights) {
        match source.filter(|&it| self.vars[it].target.is_none()) {
            Some(source) => weights.add(source, weight),
            None => self.pass_unknown(stmt, weights),
        }
    }

    /// The variables from further out that a statement reads or overwrites have no weights before it.
    fn pass_unknown(&self, stmt: &Stmt, weights: &mut Weights) {
        let Uses { sources, overwritten, declared, .. } = Uses::of(self.vars, std::slice::from_ref(stmt));
        (&sources | &overwritten).difference(&declared).for_each(|&var| weights.add(var, None));
    }

    /// A weight cannot mention a variable that is yet to be written.
    fn pass_writes(&self, stmt: &Stmt, weights: &mut Weights) {
        for var in stmt.writes() {
            weights.retain(|weight| !weight.mentions().contains(&var));
        }
    }

    /// Whether the definition of `var` can stand in its place in a weight.
    fn can_run_earlier(&self, var: Var, formula: &Expr) -> bool {
        let (vars, info) = (self.vars, &self.vars[var]);
        let is_watched = |&it: &Var| match vars[it].target {
            Some(_) => vars.is_fixed(&vars.resolve(&it.into())),
            None => !vars.may_change(it) || is_scalar(vars, it) && !self.lent.contains(&it),
        };
        is_scalar(vars, var)
            && (info.annotation.is_none() || info.ty.is_float())
            && !is_untyped(formula)
            && formula.highest_cost() != Cost::Call
            && effects::is_formula(vars, formula)
            && formula.mentions().iter().all(is_watched)
    }

    fn seeded(&self, call: &Call, weights: &Weights) -> Option<SeededCall> {
        let weight = weights.get(call.result).filter(|_| is_candidate(call))?;
        let is_at_hand =
            |&var: &Var| var != call.result && !(self.vars.may_change(var) && self.lent.contains(&var));
        weight.mentions().iter().all(is_at_hand).then_some(())?;
        let places = call.arguments.iter().filter_map(|it| it.place.as_ref());
        let owners: BTreeSet<Var> =
            places.filter_map(|it| self.vars.owner(it)).filter(|&it| self.vars[it].varying).collect();
        // An exit has the adjoints of the parameters anew.
        let outermost = self.path.iter().rposition(|it| exits::parts(it.1).is_some()).map_or(0, |at| at + 1);
        let mut locals = Vec::new();
        for owner in owners {
            let is_parameter = self.function.parameters.contains(&owner);
            if is_parameter && self.vars.may_change(owner) {
                return None;
            } else if is_parameter && Form::of(&self.vars[owner].ty) != Form::Local {
                continue;
            }
            let declares = |&depth: &usize| {
                self.path[depth].0.iter().any(|it| it.declares().contains(&owner))
                    || depth > 0 && bindings(self.path[depth - 1].1).contains(&owner)
            };
            let depth = (outermost..self.path.len()).find(declares).unwrap_or(outermost);
            let around = self.path[depth].1;
            if around.escapes() || Uses::of(self.vars, std::slice::from_ref(around)).writes(owner) {
                return None;
            }
            locals.push((owner, depth));
        }
        Some(SeededCall { weight, locals })
    }
}
