//! What forward mode must know about a function before it starts.

use crate::analysis;
use crate::ir::{Flow, Function, Kind, Place, Rule, Step, Stmt, Var, each_statement};
use std::collections::BTreeSet;

pub struct Usage {
    /// The variables whose tangents an output or a call may read.
    pub needed: BTreeSet<Var>,
    /// The immutable variables whose sources a later `Moved` gives.
    pub bound_later: BTreeSet<Var>,
    /// The variables that are reached by a key or a choice, which takes mutable access to the tangent.
    pub keyed: BTreeSet<Var>,
}

impl Usage {
    pub fn of(function: &Function) -> Usage {
        let vars = &function.vars;
        let mut bound_later = BTreeSet::new();
        let mut keyed: BTreeSet<Var> =
            function.choices.values().flatten().filter_map(Place::root_var).collect();
        each_statement(&function.body, &mut |stmt| {
            let resolved = places(stmt).into_iter().map(|place| vars.resolve(&place));
            let has_key = |place: &Place| {
                place.path.iter().any(|step| matches!(step, Step::Keyed { .. } | Step::Selected(..)))
            };
            keyed.extend(resolved.filter(has_key).filter_map(|place| place.root_var()));
            if let Kind::Moved(moves) = &stmt.kind {
                let whole = moves.iter().filter_map(|(place, _)| place.as_var());
                bound_later.extend(whole.filter(|&var| !vars[var].mutable && vars[var].target.is_none()));
            }
        });
        Usage { needed: analysis::influences(function, analysis::observed(function)), bound_later, keyed }
    }
}

/// The places whose tangents a statement reads or writes, outside its blocks.
pub fn places(stmt: &Stmt) -> Vec<Place> {
    let sources = |flows: &[Flow]| flows.iter().map(|flow| flow.source.clone()).collect::<Vec<Place>>();
    let mut found: Vec<Place> = stmt.place().cloned().into_iter().collect();
    match &stmt.kind {
        _ if let Some(value) = stmt.value() => match &value.rule {
            Rule::Passive => {}
            Rule::Primitive => found.extend(value.expr.mentions().into_iter().map(Place::from)),
            Rule::Flows(flows) => found.extend(sources(flows)),
        },
        Kind::Update(_, _, value) => found.extend(value.as_var().map(Place::from)),
        Kind::Moved(moves) => {
            for (place, flows) in moves {
                found.push(place.clone());
                found.extend(sources(flows));
            }
        }
        Kind::Call(call) => found.extend(call.arguments.iter().filter_map(|argument| argument.place.clone())),
        _ => {}
    }
    found
}
