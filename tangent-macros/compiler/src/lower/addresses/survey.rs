//! Goes through a function once, and notes how each statement moves, reads or hides borrowed slices.

use super::classes::{Class, Classes, Source, is_idle, part_of};
use super::owners::Owners;
use super::spellings::{self, Moves, is_data, is_slice, wraps_slice};
use crate::index::{FunctionId, Head};
use crate::ir::{
    Argument, Call, Callee, Expr, Flow, Function, Kind, Place, SeqKind, Step, Stmt, Ty, Var, Vars, bindings,
    each_statement,
};
use crate::lower::borrows::{Write, is_failure, joined, writes};
use crate::types::{BorrowedSlice, Called, Lending, Part, Site};
use std::collections::{BTreeMap, BTreeSet};

/// What one statement does with borrows.
#[derive(Default)]
pub struct Uses {
    /// For each flow, and for each argument, the class that it brings a borrow to. The others read what they name.
    pub flows: Vec<Option<Class>>,
    pub arguments: Vec<Option<Class>>,
    /// A callee that can take sources, with the class of each of its borrowed slices.
    pub callee: Option<(FunctionId, Vec<Option<Class>>)>,
}

pub struct Survey<'a> {
    function: &'a Function,
    pub site: &'a Site,
    pub classes: Classes,
    /// For each statement, in order of appearance.
    pub uses: Vec<Uses>,
    /// Those of the borrowed slices in the function's own signature.
    pub own: Vec<Class>,
    /// The parameters that are sources.
    pub lent: &'a [Var],
    /// The slices in parameters that come with their own derivatives, and so can be sources.
    given: Vec<(Var, Vec<Part>)>,
    owners: Owners,
}

impl<'a> Survey<'a> {
    pub fn of(function: &'a Function, site: &'a Site, lending: &Lending) -> Self {
        let (written, lent) =
            function.parameters.split_at(function.parameters.len() - lending.source_count());
        let (classes, uses, own, given, owners) = Default::default();
        let mut this = Survey { function, site, classes, uses, own, lent, given, owners };
        this.signature(written, lending);
        // No flow tells what is written through a `&mut` that is chosen at run time.
        function.choices.values().flatten().for_each(|it| this.give_up(it));
        let mut moved = BTreeSet::new();
        each_statement(&function.body, &mut |stmt| {
            moved.extend(writes(stmt).iter().filter_map(|it| it.place.as_var()));
        });
        each_statement(&function.body, &mut |stmt| {
            let uses = this.statement(stmt, &moved);
            this.uses.push(uses);
        });
        this
    }

    fn vars(&self) -> &'a Vars {
        &self.function.vars
    }

    fn class(&mut self, place: &Place) -> Class {
        self.classes.of(&self.function.vars, place)
    }

    fn give_up(&mut self, place: &Place) {
        let class = self.class(place);
        self.classes.give_up(class);
    }

    fn signature(&mut self, parameters: &[Var], lending: &Lending) {
        let called = self.site.function.map(|it| self.site.called(it));
        let is_same = |it: &Called| it.parameters.len() == parameters.len();
        let slices = called.filter(is_same).map(|it| it.borrowed_slices()).unwrap_or_default();
        let mut open = BTreeMap::<Var, Vec<Vec<Part>>>::new();
        for (at, slice) in slices.into_iter().enumerate() {
            let holder = slice.parameter.map_or(self.function.result, |it| parameters[it]);
            let whole = self.class(&holder.into());
            let class = self.classes.part(whole, slice.path.clone());
            self.classes.facts(class).is_slice = true;
            self.own.push(class);
            match lending.0.get(at).copied().flatten() {
                Some(source) => {
                    self.classes
                        .add_source(class, Source { place: self.lent[source].into(), is_reference: true });
                    open.entry(holder).or_default().push(slice.path);
                }
                None => self.given.extend(slice.is_fixed.then_some((holder, slice.path))),
            }
        }
        for &var in parameters.iter().chain([&self.function.result]) {
            let class = self.class(&var.into());
            if var != self.function.result && is_slice(&self.vars()[var].ty) && !open.contains_key(&var) {
                self.given.push((var, Vec::new()));
            }
            let is_opaque = self.vars()[var].target.is_some();
            self.classes.fence(class, open.remove(&var).filter(|_| !is_opaque).unwrap_or_default());
        }
    }

    /// `moved` are the variables whose values come by flows.
    fn statement(&mut self, stmt: &Stmt, moved: &BTreeSet<Var>) -> Uses {
        let (vars, mut uses) = (self.vars(), Uses::default());
        let is_call = matches!(stmt.kind, Kind::Call(_));
        let results = if is_call { Vec::new() } else { stmt.declares() };
        for var in results.into_iter().chain(bindings(stmt)) {
            let ty = vars.type_of(&var.into());
            vars[var].target.iter().for_each(|_| self.owners.note(vars, var, stmt));
            match &vars[var].target {
                Some(target) if !matches!(target.path.last(), Some(Step::Range(..))) => {
                    let class = self.class(target);
                    self.classes.describe(class, &ty);
                }
                Some(target) => _ = self.class(target),
                None if is_call || !moved.contains(&var) => self.give_up(&var.into()),
                None => {}
            }
        }
        for write in writes(stmt) {
            match write.place.as_var().is_some_and(|var| vars[var].target.is_some()) {
                true => uses.flows.extend(write.flows.iter().map(|_| None)),
                false => uses.flows.extend(self.write(&write)),
            }
        }
        if let Kind::Call(call) = &stmt.kind {
            self.call(call, &mut uses);
        }
        uses
    }

    fn write(&mut self, write: &Write) -> Vec<Option<Class>> {
        let (class, value) = (self.class(&write.place), write.value.map(|it| &it.expr));
        let mut open: Vec<Vec<Part>> = Vec::new();
        for flow in write.flows.iter().filter(|it| fills_all_elements(it, write)) {
            open.push(flow.into.iter().filter_map(part_of).collect());
        }
        let is_collection = value.is_some_and(spellings::is_empty_collection);
        self.classes.facts(class).is_other |= is_collection;
        if !is_collection && !value.is_some_and(is_failure) {
            self.classes.fence(class, open);
        }
        let arrive = |flow: &Flow| {
            let target = joined(&write.place, &flow.into);
            let resolved = self.vars().resolve(&target);
            // What is written to is no shared slice.
            for len in (0..resolved.path.len()).filter(|&at| !is_idle(&resolved.path[at])) {
                let holder =
                    self.class(&Place { root: resolved.root.clone(), path: resolved.path[..len].to_vec() });
                self.classes.facts(holder).is_other = true;
            }
            let mut class = self.class(&target);
            if flow.repeated {
                self.classes.facts(class).is_other = true;
                class = self.classes.part(class, [Part::Element]);
            }
            let ty = self.vars().type_of(&target);
            self.arrive(class, &if flow.repeated { ty.element() } else { ty }, &flow.source, value)
        };
        write.flows.iter().map(arrive).collect()
    }

    /// Notes that `from` gets into a member of `class`, as part of `value`. Gives the class, unless no borrow passes.
    fn arrive(&mut self, class: Class, ty: &Ty, from: &Place, value: Option<&Expr>) -> Option<Class> {
        let (from_ty, from_class) = (self.vars().type_of(from), self.class(from));
        let is_kept = wraps_slice(ty) || value.is_none_or(|it| spellings::keeps_borrows(it, from.root_var()));
        if is_data(ty) {
            self.classes.give_up(class);
            self.read(from, false);
            return None;
        }
        if let Some(source) = self.storage(from) {
            let is_sliced = matches!(from_ty.peeled(), Ty::Seq(SeqKind::Slice, _)) && !from_ty.is_mut_ref();
            let is_lent = wraps_slice(ty)
                || is_sliced
                || from_ty == Ty::Unknown
                || from_ty.is_ref()
                || lends(value, from);
            let facts = self.classes.facts(class);
            facts.hides_parts = true;
            facts.is_slice |= is_kept && is_sliced;
            facts.is_other |= !is_kept || !is_lent;
            match source {
                Some(source) => self.classes.add_source(class, source),
                None => self.classes.give_up(class),
            }
            return Some(class);
        }
        if is_data(&from_ty) {
            self.classes.give_up(class);
            return None;
        }
        self.classes.join(class, from_class);
        self.classes.facts(class).is_given_up |= !is_kept;
        Some(class)
    }

    /// Notes that a derivative passes through all of a place. With `is_indexable`, it is no `Option` of a slice.
    fn read(&mut self, place: &Place, is_indexable: bool) {
        let (class, resolved) = (self.class(place), self.vars().resolve(place));
        let is_indexable = is_indexable
            || self.vars().type_of(place).is_seq()
            || matches!(resolved.path.last(), Some(Step::Range(..)));
        let facts = self.classes.facts(class);
        facts.hides_parts = true;
        facts.is_given_up |= !is_indexable;
    }

    /// Answers if a place is all or a range of a sequence that has its own derivatives: with that as a source, if it can be one.
    fn storage(&self, place: &Place) -> Option<Option<Source>> {
        let (vars, mut base) = (self.vars(), self.vars().resolve(place));
        while base.path.pop_if(|it| matches!(it, Step::Deref | Step::Range(..))).is_some() {}
        let base = self.owners.owned(vars, base);
        let (root, ty) = (base.root_var()?, vars.type_of(&base));
        let is_plain = base.path.iter().all(|it| matches!(it, Step::Field(_) | Step::Deref));
        let is_given =
            is_plain && self.given.contains(&(root, base.path.iter().filter_map(part_of).collect()));
        if is_given {
            return Some(Some(Source { place: base, is_reference: true }));
        }
        let Ty::Seq(kind, element) = ty.peeled() else { return None };
        if !element.is_owned() || wraps_slice(&ty) {
            return None;
        }
        // A copy of an array may stand for the original, at another address. A local reference may differ between iterations.
        let is_one = match self.function.parameters.contains(&root) {
            true => vars.stays_borrowed(&base.clone().then(Step::Deref)),
            false => vars[root].ty.is_owned() && !vars[root].guessed,
        };
        let is_fit = is_plain && is_one && !matches!(kind, SeqKind::Array(_)) && vars.is_varying(&base);
        let readable = self.owners.readable(vars, base, place).filter(|_| is_fit);
        Some(readable.map(|place| Source { is_reference: vars.type_of(&place).is_ref(), place }))
    }

    fn call(&mut self, call: &Call, uses: &mut Uses) {
        uses.arguments = vec![None; call.arguments.len()];
        let (result, called) =
            (self.class(&call.result.into()), self.site.target(call).filter(|it| it.is_certain));
        if let Some(called) = called.filter(|it| it.parameters.len() == call.arguments.len())
            && let Some(lendings) = self.site.plan.lendings.get(&called.id)
            && (call.target.companion.is_some() || !matches!(call.callee, Callee::Function(_)))
        {
            return self.lending_call(call, called, &lendings.groups, uses);
        }
        let moves = spellings::moves(self.vars(), call);
        if let Some(receiver) = call.arguments.first().and_then(|it| it.place.as_ref())
            && moves != Moves::Unknown
        {
            let collection = self.class(receiver);
            let element = self.classes.part(collection, [Part::Element]);
            self.classes.facts(collection).is_other |= moves != Moves::Lends;
            self.classes.join(result, element);
            if let Moves::In(at) = moves {
                uses.arguments[at] =
                    self.pass(element, &self.vars().type_of(receiver).element(), &call.arguments[at]);
            }
            return;
        }
        self.classes.give_up(result);
        for (at, argument) in call.arguments.iter().enumerate() {
            let takes_slice = match called.and_then(|it| it.entry().parameters.get(at)) {
                Some(parameter) => {
                    parameter.ty.is_reference() && parameter.ty.argument(0).head == Head::Slice
                }
                None => call.target.function.is_none() && matches!(call.callee, Callee::Method(..)),
            };
            match &argument.place {
                Some(place) if takes_slice && !argument.written => self.read(place, called.is_some()),
                Some(place) => self.give_up(place),
                None => {}
            }
        }
    }

    /// Notes that an argument is handed to a member of `class`.
    fn pass(&mut self, class: Class, ty: &Ty, argument: &Argument) -> Option<Class> {
        match argument.place.as_ref().filter(|it| self.vars().is_varying(it)) {
            Some(place) => self.arrive(class, ty, place, Some(&argument.expr)),
            None => {
                self.classes.facts(class).is_given_up |= !is_failure(&argument.expr);
                None
            }
        }
    }

    fn lending_call(&mut self, call: &Call, called: Called, groups: &[Option<usize>], uses: &mut Uses) {
        let slices = called.borrowed_slices();
        let of_group: BTreeMap<usize, Class> =
            groups.iter().flatten().map(|&it| (it, self.classes.fresh())).collect();
        let classes: Vec<Option<Class>> = groups.iter().map(|group| group.map(|it| of_group[&it])).collect();
        let any_slice = Ty::reference(false, Ty::seq(SeqKind::Slice, Ty::FLOAT));
        for position in (0..call.arguments.len()).map(Some).chain([None]) {
            let inside = || slices.iter().zip(&classes).filter(|(it, _)| it.parameter == position);
            let (whole, mut open) = (self.classes.fresh(), Vec::new());
            for (slice, &class) in inside() {
                let Some(class) = class else { continue };
                let member = self.classes.part(whole, slice.path.clone());
                self.classes.join(class, member);
                self.classes.facts(class).is_slice = true;
                open.push(slice.path.clone());
            }
            let is_direct = inside().any(|(it, _): (&BorrowedSlice, _)| it.is_direct);
            match position.map(|at| (at, &call.arguments[at])) {
                Some((_, Argument { place: Some(place), .. })) if is_direct && open.is_empty() => {
                    self.read(place, true)
                }
                Some((at, argument)) => {
                    let passed =
                        self.pass(whole, if is_direct { &any_slice } else { &Ty::Unknown }, argument);
                    uses.arguments[at] = passed;
                }
                None => {
                    let result = self.class(&call.result.into());
                    self.classes.join(whole, result);
                }
            }
            self.classes.fence(whole, open);
        }
        uses.callee = Some((called.id, classes));
    }
}

/// Whether a value borrows the place. A statement that has moved it does not tell.
fn lends(value: Option<&Expr>, from: &Place) -> bool {
    let mut found = false;
    value.into_iter().for_each(|value| {
        value.visit(&mut |it| found |= matches!(it, Expr::Borrow { mutable: false, place } if place == from));
    });
    found
}

/// The elements of a list are one class, so a flow into one counts only if each of the others has the same.
fn fills_all_elements(flow: &Flow, write: &Write) -> bool {
    let Some(at) = flow.into.iter().rposition(|it| part_of(it) == Some(Part::Element)) else { return true };
    let Some(Expr::Code(list)) = write.value.map(|it| &it.expr).filter(|_| at == 0) else { return false };
    let is_alike =
        |other: &&Flow| other.into.get(1..) == flow.into.get(1..) && other.repeated == flow.repeated;
    write.flows.iter().filter(is_alike).count() == list.holes.len()
}
