//! Finds the parameters whose derivative is zero on every path, for a warning.
//!
//! It ignores the order of statements and the parts of values, so it errs only towards silence.

use crate::ir::{Call, Flow, Function, Kind, Place, Rule, Stmt, Value, Var};
use std::collections::{BTreeMap, BTreeSet};

/// The variables from which a derivative may pass to the result or to one of `outputs`.
pub fn influences(function: &Function, outputs: impl IntoIterator<Item = Var>) -> BTreeSet<Var> {
    let mut graph = Graph::default();
    for var in function.vars.all() {
        graph.join([var].into_iter().chain(function.vars[var].target.iter().filter_map(Place::root_var)));
    }
    for (&choice, places) in &function.choices {
        graph.join([choice].into_iter().chain(places.iter().filter_map(Place::root_var)));
    }
    function.body.iter().for_each(|stmt| stmt.visit(&mut |inner| graph.statement(inner)));

    let mut pending: Vec<Var> = outputs.into_iter().chain([function.result]).collect();
    let mut found = BTreeSet::new();
    while let Some(var) = pending.pop() {
        found.insert(var);
        pending.extend(graph.sources.remove(&var).unwrap_or_default());
    }
    found
}

/// The variables whose derivatives a caller or a callee may see, beside the result's.
pub fn observed(function: &Function) -> Vec<Var> {
    let mut found = function.parameters.clone();
    crate::ir::each_statement(&function.body, &mut |stmt| {
        let Kind::Call(call) = &stmt.kind else { return };
        for argument in &call.arguments {
            found.extend(argument.place.as_ref().and_then(Place::root_var));
            found.extend(argument.closure.iter().flat_map(|it| it.parameters.iter().chain([&it.result])));
        }
    });
    found
}

#[derive(Default)]
struct Graph {
    sources: BTreeMap<Var, Vec<Var>>,
}

fn roots(flows: &[Flow]) -> Vec<Var> {
    flows.iter().filter_map(|flow| flow.source.root_var()).collect()
}

fn inputs(value: &Value) -> Vec<Var> {
    match &value.rule {
        Rule::Passive => Vec::new(),
        Rule::Primitive => value.expr.mentions(),
        Rule::Flows(flows) => roots(flows),
    }
}

impl Graph {
    fn add(&mut self, target: Option<Var>, sources: Vec<Var>) {
        if let Some(target) = target {
            self.sources.entry(target).or_default().extend(sources);
        }
    }

    /// Lets a derivative pass from each of these to every other.
    fn join(&mut self, vars: impl Iterator<Item = Var>) {
        let vars: Vec<Var> = vars.collect();
        vars.iter().for_each(|&var| self.add(Some(var), vars.clone()));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            Kind::Let(var, Some(value)) | Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) => {
                self.add(Some(*var), inputs(value))
            }
            Kind::Assign(place, value) => self.add(place.root_var(), inputs(value)),
            Kind::Update(place, _, value) => self.add(place.root_var(), value.mentions()),
            Kind::Moved(moves) => moves.iter().for_each(|(to, flows)| self.add(to.root_var(), roots(flows))),
            Kind::Call(call) => self.call(call),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) {
        for argument in &call.arguments {
            let root = argument.place.as_ref().and_then(Place::root_var);
            self.add(Some(call.result), root.into_iter().collect());
            self.add(root.filter(|_| argument.written), vec![call.result]);
            if let Some(closure) = &argument.closure {
                self.join(
                    [call.result, closure.result].into_iter().chain(closure.parameters.iter().copied()),
                );
            }
        }
        if let crate::ir::Callee::Closure(closure) = call.callee {
            self.join([call.result, closure].into_iter());
        }
    }
}
