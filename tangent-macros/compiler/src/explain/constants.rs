//! Which of the user's variables vary, and why each of the others does not.

use super::{entry, list};
use crate::analysis;
use crate::ir::{Function, Kind, Role, Var, Vars, each_statement};
use crate::signature::{Mode, Signature};
use crate::types::Derivative;
use std::collections::{BTreeMap, BTreeSet};

pub fn describe(function: &Function, signature: &Signature) -> String {
    let (vars, site) = (&function.vars, &signature.types.site);
    let is_offered = site.function.is_some_and(|it| site.called(it).derivative() == Derivative::Offered);
    let (mut locals, mut inputs) = (Vec::new(), BTreeMap::<Var, Vec<Var>>::new());
    each_statement(&function.body, &mut |stmt| {
        let declared = [stmt.declares(), crate::ir::bindings(stmt)].concat();
        let yielded = match stmt.kind {
            Kind::Yield(var, _) | Kind::Break(_, Some((var, _))) => Some(var),
            _ => None,
        };
        for var in declared.iter().copied().chain(stmt.writes()).chain(yielded) {
            inputs.entry(var).or_default().extend(stmt.mentions());
        }
        locals.extend(
            declared.into_iter().filter(|&var| vars[var].role == Role::Named && var != function.result),
        );
    });
    let parameters = || function.parameters.iter().copied().zip(&signature.parameters);
    let outputs = parameters().filter(|(_, it)| it.ty.lends_mutably() || it.callable.is_some());
    let reaching = analysis::influences(function, outputs.map(|it| it.0));

    let mut groups: Vec<(&str, String, Vec<&str>)> = Vec::new();
    let mut add = |label, reason: String, var: Var| {
        let name = vars[var].name.as_str();
        match groups.iter_mut().find(|group| group.0 == label && group.1 == reason) {
            Some(group) => group.2.push(name),
            None => groups.push((label, reason, vec![name])),
        }
    };
    let modes: BTreeMap<Var, _> = parameters().collect();
    for var in function.parameters.iter().copied().chain(locals) {
        let varies =
            modes.get(&var).map_or_else(|| vars.is_varying(&var.into()), |it| it.mode != Mode::Constant);
        let reason = match modes.get(&var) {
            _ if varies && reaching.contains(&var) => {
                add("varying", String::new(), var);
                continue;
            }
            _ if varies => {
                add("unused", ": varying, but no derivative passes from there to the result".to_owned(), var);
                continue;
            }
            _ if vars[var].ty.is_discrete() => "the type has no derivative".to_owned(),
            Some(_) if is_offered => "no caller passes a varying value".to_owned(),
            Some(_) => "not in `wrt`, or marked `#[constant]`".to_owned(),
            None => local_reason(vars, &inputs, var),
        };
        add("constant", format!(": {reason}"), var);
    }
    groups.sort_by_key(|group| ["varying", "unused", "constant"].iter().position(|it| *it == group.0));
    groups.into_iter().map(|(label, reason, names)| entry(label, &(list(names) + &reason))).collect()
}

fn local_reason(vars: &Vars, inputs: &BTreeMap<Var, Vec<Var>>, var: Var) -> String {
    let (mut pending, mut seen, mut sources) = (vec![var], BTreeSet::from([var]), Vec::new());
    while let Some(next) = pending.pop() {
        for &input in inputs.get(&next).into_iter().flatten().filter(|it| seen.insert(**it)) {
            match vars[input].role {
                Role::Parameter | Role::Named => sources.push(input),
                _ => pending.push(input),
            }
        }
    }
    let (varying, constant): (Vec<Var>, Vec<Var>) =
        sources.into_iter().partition(|&it| vars.is_varying(&it.into()));
    let names = |all: &[Var]| list(all.iter().map(|&it| vars[it].name.as_str()));
    match (&varying[..], &constant[..]) {
        ([], []) => "computed from literals and constant items".to_owned(),
        ([], _) => format!("computed only from the constant {}", names(&constant)),
        _ => format!(
            "takes no derivative from {}, as it is read through `constant`, a test, a length, an integer or a constant field",
            names(&varying)
        ),
    }
}
