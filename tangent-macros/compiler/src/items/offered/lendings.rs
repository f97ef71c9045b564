//! Works out which functions can take the sources of their borrowed slices, and which sources their callers lend.
//!
//! Every such function is first taken to accept any. Lowering then shows which slices must share a source, and which need
//! derivatives of their own. Either may change what its callers can do.

use super::closure;
use crate::index::FunctionId;
use crate::ir::{Function, Role, SeqKind, Ty};
use crate::items::constant_marks::hold_parameters;
use crate::items::function::Enclosure;
use crate::items::result_conversion::Conversion;
use crate::items::{from_file, kinds, normalize};
use crate::lower::addresses::{self, Outcome};
use crate::pipeline;
use crate::signature::Signature;
use crate::types::{Called, Lending, Lendings, Site};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// A function may have a set of derivatives for each way of calling it. Further ones are refused.
const MAX_LENDINGS: usize = 6;

/// For each function, its lowerings, of which the first is untuned.
type Bodies = BTreeMap<FunctionId, Vec<Function>>;

/// The rest of the plan is complete.
pub fn add(site: &mut Site) {
    let ids = || site.index().function_ids();
    let takers: BTreeSet<FunctionId> = ids().filter(|&id| site.called(id).may_take_sources()).collect();
    if takers.is_empty() {
        return;
    }
    let (mut bodies, mut closures) = (Bodies::new(), Vec::new());
    for called in ids().map(|id| site.called(id)).filter(|it| it.order() > 0 || it.may_lift_closure()) {
        if takers.contains(&called.id) || called.findings().calls.iter().any(|it| takers.contains(it)) {
            bodies.extend(of_function(called).map(|it| (called.id, it)));
            let lifted =
                (0..called.findings().closures.len()).filter_map(|at| closure::for_planning(called, at));
            closures.extend(
                lifted.filter_map(|(item, enclosure, order)| lowered(item, &enclosure, order)).flatten(),
            );
        }
    }
    let apart = |id: &FunctionId| {
        let groups = (0..site.called(*id).borrowed_slices().len()).map(Some).collect();
        (*id, Lendings { groups, ..Lendings::default() })
    };
    let lendings = takers.iter().filter(|it| bodies.contains_key(it)).map(apart).collect();
    let plan = Arc::make_mut(&mut site.plan);
    (plan.lendings, plan.is_unfinished) = (lendings, true);
    while regroup(site, &bodies, joined) {}
    while regroup(site, &bodies, followed) {}
    while !use_all(site, &bodies, &closures) {}
    Arc::make_mut(&mut site.plan).is_unfinished = false;
}

fn of_function(called: Called) -> Option<Vec<Function>> {
    let (mut item, enclosure) =
        from_file::parsed(&called.site(), called.id).filter(|_| called.order() > 0)?;
    hold_parameters(&mut item.sig, called);
    lowered(item, &enclosure, called.order())
}

fn lowered(mut item: syn::ItemFn, enclosure: &Enclosure, order: usize) -> Option<Vec<Function>> {
    let conversion = normalize::run(&mut item.sig, Some(&mut item.block), enclosure, &enclosure.scope.site);
    let signature = Signature { order, ..Signature::new(&item.sig, &enclosure.scope, &Default::default()) };
    let is_fit = conversion == Conversion::Unchanged
        && kinds::obstacle(&item.sig, &signature, enclosure.scope.place).is_none()
        && !kinds::is_idle(&signature, &item.block);
    // The expansion reports a panic.
    let lower = AssertUnwindSafe(|| pipeline::before_addresses(&item.sig, &item.block, &signature));
    is_fit.then(|| catch_unwind(lower).ok().flatten()).flatten()
}

fn outcome(site: &Site, body: &Function, lending: &Lending) -> Outcome {
    let mut function = body.clone();
    for _ in 0..lending.source_count() {
        let (ty, span) =
            (Ty::reference(false, Ty::seq(SeqKind::Slice, Ty::Unknown)), body.vars[body.result].span);
        let source = function.vars.add("source", Role::Parameter, ty, span);
        function.vars[source].varying = true;
        function.parameters.push(source);
    }
    catch_unwind(AssertUnwindSafe(|| addresses::run(&mut function, site, lending))).unwrap_or_default()
}

/// Whether that has changed any function's groups.
fn regroup(
    site: &mut Site,
    bodies: &Bodies,
    rule: fn(Called, &Lending, &Outcome) -> Vec<Option<usize>>,
) -> bool {
    let mut has_changed = false;
    for id in site.plan.lendings.keys().copied().collect::<Vec<_>>() {
        let lending = Lending(site.plan.lendings[&id].groups.clone());
        let groups = rule(site.called(id), &lending, &outcome(&site.at(id), &bodies[&id][0], &lending));
        has_changed |= groups != lending.0;
        Arc::make_mut(&mut site.plan).lendings.entry(id).or_default().groups = groups;
    }
    has_changed
}

/// Slices of one class get one source.
fn joined(_: Called, lending: &Lending, outcome: &Outcome) -> Vec<Option<usize>> {
    let mut groups = lending.0.clone();
    for (at, (class, _)) in outcome.classes.iter().enumerate() {
        let first = outcome.classes.iter().position(|it| it.0 == *class).unwrap_or(at);
        let (kept, gone) = (groups[first].min(groups[at]), groups[first].max(groups[at]));
        groups.iter_mut().filter(|it| **it == gone).for_each(|it| *it = kept);
    }
    groups
}

/// Leaves the groups that are located, and that some parameter brings in.
fn followed(called: Called, lending: &Lending, outcome: &Outcome) -> Vec<Option<usize>> {
    let slices = called.borrowed_slices();
    let is_followed = |group: &usize| {
        let mut members = (0..slices.len()).filter(|&at| lending.0[at] == Some(*group));
        members.clone().any(|at| slices[at].parameter.is_some())
            && members.all(|at| outcome.classes.get(at).is_some_and(|it| it.1))
    };
    lending.0.iter().map(|group| group.filter(is_followed)).collect()
}

/// Notes each lending that a call asks for. False if one had to be refused, so that its callers must choose again.
fn use_all(site: &mut Site, bodies: &Bodies, closures: &[Function]) -> bool {
    let mut used = BTreeMap::<FunctionId, BTreeSet<Lending>>::new();
    let mut pending: Vec<(FunctionId, Lending)> = bodies.keys().map(|&id| (id, Lending::default())).collect();
    let mut demands: Vec<_> =
        closures.iter().flat_map(|it| outcome(site, it, &Lending::default()).demands).collect();
    loop {
        pending.extend(demands.drain(..).filter(|(id, it)| used.entry(*id).or_default().insert(it.clone())));
        let Some((id, lending)) = pending.pop() else { break };
        let outcomes: Vec<Outcome> =
            bodies[&id].iter().map(|it| outcome(&site.at(id), it, &lending)).collect();
        let is_one_too_many =
            used.get(&id).is_some_and(|it| it.len() > MAX_LENDINGS && it.contains(&lending));
        if !outcomes[0].honours(&lending) || is_one_too_many {
            Arc::make_mut(&mut site.plan).lendings.entry(id).or_default().refused.insert(lending);
            return false;
        }
        demands.extend(outcomes.into_iter().filter(|it| it.honours(&lending)).flat_map(|it| it.demands));
    }
    for (id, used) in used {
        Arc::make_mut(&mut site.plan).lendings.entry(id).or_default().used = used;
    }
    true
}
