//! Works out what `differentiable!` must generate, for the whole crate at once.
//!
//! It starts from the functions with `#[grad]` and from each `differentiate!`, and lowers them as their expansions will.
//! Every offered function that gets a varying argument is lowered in its turn. A parameter starts constant, and varies once
//! a caller passes it a varying value or the function stores one through it.

use super::routes::{Routes, Unit, located, trail};
use super::{closure, derives, lendings};
use crate::index::{FunctionId, Owner, Type, TypeId};
use crate::items::constant_marks::hold_parameters;
use crate::items::function::Enclosure;
use crate::items::{kinds, normalize, result_conversion, variants};
use crate::lower::{Demand, Lowered};
use crate::pipeline;
use crate::signature::{Mode, Scope, Signature};
use crate::syntax::offline;
use crate::syntax::written_types::mentions;
use crate::types::{Called, Closures, Derivative, Findings, Plan, Site};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use syn::Error;

struct Planner {
    site: Site,
    pending: BTreeSet<Unit>,
    /// The units that call a function on varying values.
    callers: BTreeMap<FunctionId, BTreeSet<Unit>>,
    routes: Routes,
    /// The functions that were reached by more than a guess at a name.
    certain: BTreeSet<FunctionId>,
    /// For each function, those that it calls other than as one of several impls of a trait's method.
    callees: BTreeMap<FunctionId, BTreeSet<FunctionId>>,
    /// The names of the methods and traits that are called on values of unknown type, with the highest order.
    open: BTreeMap<String, (usize, Unit)>,
    errors: BTreeMap<FunctionId, Vec<String>>,
    warnings: BTreeMap<FunctionId, Vec<String>>,
    /// Types that have been seen as the error of a `Result`, and types that some function looks into.
    error_types: BTreeSet<TypeId>,
    opened: BTreeSet<TypeId>,
    units: BTreeSet<Unit>,
    /// With their orders.
    nested: Vec<(String, usize)>,
}

pub fn run(site: &Site) -> Plan {
    offline::run(|| {
        let (callers, routes, certain, open, errors, error_types, opened, units, nested) = Default::default();
        let mut planner = Planner {
            site: site.clone(),
            pending: roots(site),
            callers,
            routes,
            certain,
            callees: BTreeMap::new(),
            open,
            errors,
            warnings: BTreeMap::new(),
            error_types,
            opened,
            units,
            nested,
        };
        planner.plan().is_unfinished = true;
        let index = site.index();
        for id in (0..index.types.len()).map(TypeId).filter(|&it| index.is_derived(it)) {
            planner.derive(id, true);
        }
        planner.reach_from_entry_points();
        while !planner.pending.is_empty() {
            while let Some(unit) = planner.pending.pop_first() {
                planner.visit(unit);
            }
            planner.reach_by_name();
        }
        planner.pass_on_checks();
        planner.finish()
    })
}

fn roots(site: &Site) -> BTreeSet<Unit> {
    let (mut roots, has_offers) = (BTreeSet::new(), site.index().modules.iter().any(|it| it.offer.is_some()));
    for called in site.index().function_ids().map(|id| site.called(id)) {
        let has = |word: &str| called.source.as_ref().is_some_and(|it| it.text.contains(word));
        let matters = || {
            has_offers || called.touches_family() || has("grad") && called.findings().calls_partial_gradient
        };
        roots.extend(
            (called.marking.is_some() && !called.is_on_demand() && matters())
                .then_some(Unit::Function(called.id)),
        );
        if called.may_lift_closure() && matters() {
            roots.extend((0..called.findings().closures.len()).map(|at| Unit::Closure(called.id, at)));
        }
    }
    roots
}

impl Planner {
    fn plan(&mut self) -> &mut Plan {
        Arc::make_mut(&mut self.site.plan)
    }

    /// The function, as its expansion will have it, with its order.
    fn source(&self, unit: Unit) -> Option<(syn::ItemFn, Enclosure, usize)> {
        let id = match unit {
            Unit::Function(id) | Unit::InFull(id) => id,
            Unit::Closure(id, at) => return closure::for_planning(self.site.called(id), at),
            Unit::Nested(id, at) => {
                let ((text, order), site) =
                    (&self.nested[at], self.site.in_module(self.site.index()[id].module));
                let enclosure =
                    Enclosure { scope: Scope { site, ..Scope::default() }, ..Enclosure::default() };
                return Some((syn::parse_str(text).ok()?, enclosure, *order));
            }
        };
        let called = self.site.called(id);
        let (mut item, enclosure) = crate::items::from_file::parsed(&self.site, id)?;
        match unit {
            Unit::InFull(_) => variants::mark_in_full(&mut item.sig, called),
            _ => hold_parameters(&mut item.sig, called),
        }
        Some((item, enclosure, called.order()))
    }

    fn visit(&mut self, unit: Unit) {
        self.units.insert(unit);
        let site = self.site.clone();
        self.see(site.called(unit.function()));
        // The trait may ask for an adjoint of each associated type.
        let impls = site.called(unit.function()).marked_trait().into_iter().flat_map(|it| site.impls_of(it));
        impls.flat_map(|it| site.index()[it].associated.values()).for_each(|ty| self.require(ty));
        let Some((mut item, enclosure, order)) = self.source(unit) else { return };
        let conversion =
            normalize::run(&mut item.sig, Some(&mut item.block), &enclosure, &enclosure.scope.site);
        let signature =
            Signature { order, ..Signature::new(&item.sig, &enclosure.scope, &Default::default()) };
        let obstacle = match conversion {
            result_conversion::Conversion::Impossible => {
                Some(Error::new_spanned(&item.sig.output, result_conversion::REFUSAL))
            }
            _ => kinds::obstacle(&item.sig, &signature, enclosure.scope.place),
        };
        let is_idle =
            conversion == result_conversion::Conversion::Unchanged && kinds::is_idle(&signature, &item.block);
        // The expansion reports a panic.
        let survey =
            || catch_unwind(AssertUnwindSafe(|| pipeline::survey(&item.sig, &item.block, &signature))).ok();
        let (lowered, mut refusal) = match obstacle.is_none().then(survey).flatten() {
            Some(Ok(lowered)) => (Some(lowered).filter(|_| !is_idle), None),
            other => (None, obstacle.or(other.and_then(Result::err))),
        };
        let varying: Vec<bool> = signature.parameters.iter().map(|it| it.mode != Mode::Constant).collect();
        let mut closures = lowered.as_ref().map(|it| it.0.demands.closures.clone()).unwrap_or_default();
        if let Unit::Function(id) = unit {
            let passed = (0..varying.len()).filter(|&at| signature.parameters[at].callable.is_some());
            closures.wanted.extend(passed.filter_map(|at| site.called(id).family_of(at)));
        }
        // Its copy of the plan would make the next change copy all of it.
        drop((signature, enclosure));
        if closures != Closures::default() && self.plan().closures.add(&closures) {
            self.pending.extend(&self.units);
        }
        if let Some((lowered, findings, warnings)) = lowered {
            if let Unit::Function(id) = unit {
                let warnings = warnings.iter().map(|it| located(it, site.called(id))).collect();
                self.warnings.insert(id, warnings);
            }
            self.follow(unit, order, &lowered, &findings);
            refusal = lowered.refusal;
        }
        if let Unit::Function(id) = unit {
            let called = site.called(id);
            let types = called.parameters.iter().zip(varying).filter(|it| it.1).map(|it| &it.0.ty);
            types.chain([&called.result]).for_each(|ty| self.require(ty));
            // rustc has yet to say which of its statements there are.
            let errors = refusal.filter(|_| !mentions(&item.block, "cfg")).into_iter().flatten();
            self.errors.insert(id, errors.map(|error| located(&error, called)).collect());
        }
    }

    /// Derives the types that a function makes or is given, before it is lowered.
    fn see(&mut self, function: Called) {
        let (findings, mut seen) = (function.findings(), BTreeSet::new());
        let signature = function.parameters.iter().map(|it| &it.ty).chain([&function.result]);
        for ty in signature.chain(findings.locals.values()).chain(&findings.values) {
            derives::own_types(&self.site, ty, false, &mut seen);
            derives::own_types(&self.site, ty, true, &mut self.error_types);
        }
        self.opened.extend(&findings.opened);
        // An error that nothing looks into stays constant, so that any Rust may make it.
        let errors: Vec<TypeId> = self.error_types.intersection(&self.opened).copied().collect();
        let context = self.site.index().context(function.id);
        for id in errors {
            if self.site.index().may_carry(&context, &crate::index::Head::Named(id).into())
                && self.derive(id, false)
            {
                self.pending.extend(&self.units);
            }
        }
        for id in seen.into_iter().filter(|it| !self.error_types.contains(it)).collect::<Vec<_>>() {
            self.derive(id, false);
        }
    }

    fn require(&mut self, ty: &Type) {
        let mut types = BTreeSet::new();
        derives::own_types(&self.site, ty, false, &mut types);
        for id in types.into_iter().filter(|it| !self.error_types.contains(it)).collect::<Vec<_>>() {
            self.derive(id, true);
        }
    }

    /// Whether that is news. A type that is not `required` is left out if its derive could fail.
    fn derive(&mut self, id: TypeId, is_required: bool) -> bool {
        let (site, is_offered) = (self.site.clone(), self.site.index().is_offered(id));
        if site.plan.types.contains_key(&id) || !is_offered && !site.index().is_derived(id) {
            return false;
        }
        let parts =
            derives::parts(&site, id).into_iter().map(|it| it.2).filter(|&it| site.index().is_offered(it));
        let (all, fault): (BTreeSet<TypeId>, _) =
            (parts.chain(is_offered.then_some(id)).collect(), derives::fault(&site, id));
        if !is_required && (fault.is_some() || all.iter().any(|&it| derives::may_fail(&site, it))) {
            return false;
        }
        // Each fault is reported once, at the type that has the field.
        let own_fault = |it: TypeId| {
            derives::fault(&site, it).filter(|text| text.starts_with(&format!("`{}`", site.index()[it].name)))
        };
        let all: Vec<_> = all.into_iter().map(|it| (it, own_fault(it))).collect();
        drop(site);
        self.plan().types.extend(all);
        is_offered
    }

    fn follow(&mut self, unit: Unit, order: usize, lowered: &Lowered, findings: &Findings) {
        let (site, demands) = (self.site.unplanned(), &lowered.demands);
        for Demand { function, is_certain, varying, .. } in &demands.calls {
            let called = site.called(*function);
            let namesakes = site.index().namesakes(&called.name).map(|it| site.called(it));
            let guessed = namesakes
                .filter(|it| !is_certain && it.parameters.len() == varying.len())
                .flat_map(|it| it.implementations());
            let (impls, direct) =
                (called.implementations(), self.callees.entry(unit.function()).or_default());
            let has_choice = impls.iter().filter(|it| it.id != called.id).count() > 1;
            direct.extend(impls.iter().filter(|it| !has_choice || it.id == called.id).map(|it| it.id));
            for meant in impls.into_iter().chain(guessed) {
                self.reach(meant.id, varying, order, unit, *is_certain);
            }
        }
        for called in findings.unnamed_calls.iter().map(|&it| site.called(it)) {
            if called.std_trait().is_some_and(|name| demands.traits.contains(name)) {
                self.callees.entry(unit.function()).or_default().insert(called.id);
                self.reach(called.id, &vec![Some(String::new()); called.parameters.len()], order, unit, true);
            }
        }
        for (id, added) in &demands.in_full {
            if !self.site.plan.in_full.get(id).is_some_and(|known| known.is_superset(added)) {
                self.plan().in_full.entry(*id).or_default().extend(added);
                self.pending.insert(Unit::InFull(*id));
                added.iter().for_each(|&at| self.require(&site.index()[*id].parameters[at].ty));
            }
        }
        for function in &demands.nested {
            if !self.nested.contains(function) {
                self.pending.insert(Unit::Nested(unit.function(), self.nested.len()));
                self.nested.push(function.clone());
            }
        }
        let open = demands.traits.iter().filter(|it| findings.open_operators.contains(it.as_str()));
        for name in open.chain(&demands.methods) {
            let known = self.open.entry(name.clone()).or_insert((order, unit));
            known.0 = known.0.max(order);
        }
        lowered.varying.iter().filter_map(|name| findings.locals.get(name)).for_each(|ty| self.require(ty));
        if let Unit::Function(id) = unit {
            let is_needed = |var| demands.parameters.contains(var).then(String::new);
            let needed: Vec<Option<String>> = lowered.function.parameters.iter().map(is_needed).collect();
            self.reach(id, &needed, order, unit, false);
        }
    }

    /// The entry points of a trait's method may run each impl of it.
    fn reach_from_entry_points(&mut self) {
        let site = self.site.unplanned();
        for called in site.index().function_ids().map(|id| site.called(id)) {
            if matches!(called.owner, Owner::Trait(_))
                && called.marking.is_some()
                && called.has_trait_entry_points()
            {
                let varying: Vec<_> =
                    (0..called.parameters.len()).map(|at| (!called.holds(at)).then(String::new)).collect();
                for meant in called.implementations() {
                    self.reach(meant.id, &varying, called.order(), Unit::Function(called.id), true);
                }
            }
        }
    }

    /// Reaches the impls that generic code may run, for the types that vary.
    fn reach_by_name(&mut self) {
        let site = self.site.clone();
        for (name, (order, unit)) in self.open.clone() {
            let by_name =
                site.index().namesakes(&name).map(|it| site.called(it)).filter(|it| it.has_receiver);
            for called in site.rules_of(&name).chain(by_name).collect::<Vec<_>>() {
                let mut types = BTreeSet::new();
                called.parameters.iter().for_each(|it| derives::own_types(&site, &it.ty, false, &mut types));
                if !types.is_empty() && types.into_iter().all(|it| site.has_derive(it)) {
                    let takes = |at: usize| {
                        site.index()
                            .may_carry(&site.index().context(called.id), &called.parameters[at].ty)
                            .then(String::new)
                    };
                    self.reach(
                        called.id,
                        &(0..called.parameters.len()).map(takes).collect::<Vec<_>>(),
                        order,
                        unit,
                        false,
                    );
                }
            }
        }
    }

    fn reach(
        &mut self,
        id: FunctionId,
        varying: &[Option<String>],
        order: usize,
        caller: Unit,
        is_certain: bool,
    ) {
        let called = self.site.called(id);
        if called.derivative() != Derivative::Offered && !called.is_on_demand() {
            return;
        }
        // A trait's methods all have its order.
        let order = called
            .marked_trait()
            .and_then(|it| self.site.index()[it].marking.as_ref())
            .map_or(order, |it| it.order);
        if caller != Unit::Function(id) {
            self.routes
                .entry(id)
                .or_insert((caller, varying.iter().flatten().next().cloned().unwrap_or_default()));
        }
        self.callers.entry(id).or_default().insert(caller);
        self.certain.extend(is_certain.then_some(id));
        let mut reached = self.site.plan.functions.get(&id).cloned().unwrap_or_default();
        reached.varying.extend(varying.iter().enumerate().filter(|it| it.1.is_some()).map(|it| it.0));
        reached.order = reached.order.max(order);
        let before = self.site.plan.functions.get(&id);
        if before != Some(&reached) {
            // How a caller passes a closure, an iterator or a `&mut` depends on whether the parameter varies.
            if before.is_none_or(|it| it.varying != reached.varying) {
                self.pending.extend(&self.callers[&id]);
            }
            self.pending.insert(Unit::Function(id));
            self.plan().functions.insert(id, reached);
        }
    }

    fn required(&self) -> BTreeSet<FunctionId> {
        let mut pending: Vec<FunctionId> = roots(&self.site).into_iter().map(Unit::function).collect();
        let mut required = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if required.insert(id) {
                pending.extend(self.callees.get(&id).into_iter().flatten());
            }
        }
        required
    }

    /// Gives the option `check_finite` to the offered functions that a function with that option leads to.
    fn pass_on_checks(&mut self) {
        let index = self.site.index();
        let mut pending: Vec<FunctionId> = index
            .function_ids()
            .filter(|&id| index[id].marking.as_ref().is_some_and(|it| it.checks_finite))
            .collect();
        while let Some(caller) = pending.pop() {
            let is_called = |units: &BTreeSet<Unit>| units.iter().any(|unit| unit.function() == caller);
            let callees: Vec<FunctionId> =
                self.callers.iter().filter(|it| is_called(it.1)).map(|it| *it.0).collect();
            for callee in callees {
                if let Some(reached) = self.plan().functions.get_mut(&callee).filter(|it| !it.checks_finite) {
                    reached.checks_finite = true;
                    pending.push(callee);
                }
            }
        }
    }

    fn finish(mut self) -> Plan {
        self.plan().warnings = std::mem::take(&mut self.warnings);
        let required: BTreeSet<FunctionId> = self.required().intersection(&self.certain).copied().collect();
        self.plan()
            .functions
            .iter_mut()
            .for_each(|(id, reached)| reached.is_required = required.contains(id));
        for (id, errors) in
            std::mem::take(&mut self.errors).into_iter().filter(|(_, errors)| !errors.is_empty())
        {
            let (trail, is_certain) = (trail(&self.site, &self.routes, id), self.certain.contains(&id));
            let is_in_trait = self.site.called(id).marked_trait().is_some();
            match self.plan().functions.get_mut(&id) {
                Some(reached) if is_certain || is_in_trait => {
                    reached.errors = errors.into_iter().map(|error| format!("{error}\n{trail}")).collect();
                }
                // If it is the one that is meant, rustc finds no derivative for it.
                _ => _ = self.plan().functions.remove(&id),
            }
        }
        self.plan().is_unfinished = false;
        lendings::add(&mut self.site);
        Arc::unwrap_or_clone(self.site.plan)
    }
}
