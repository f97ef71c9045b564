//! Hands a callee the sources of its arguments' slices.

use super::{Rewriting, borrowed, within};
use crate::index::FunctionId;
use crate::ir::{Argument, Call, Callee, Expr, Place, Step};
use crate::lower::addresses::classes::{Class, Source, is_idle};
use crate::lower::addresses::survey::Uses;
use crate::syntax::marks;
use crate::types::{BorrowedSlice, Lending};

/// The sources of one call, each with a class that needs it.
struct Lent {
    callee: FunctionId,
    lending: Lending,
    sources: Vec<(Class, Source)>,
}

impl Rewriting<'_> {
    pub(super) fn redirect_arguments(&mut self, call: &mut Call, uses: &Uses) {
        let mut passed: Vec<bool> = uses.arguments.iter().map(|&it| self.is_located(it)).collect();
        let lent =
            uses.callee.as_ref().and_then(|(id, classes)| self.lending(call, *id, classes, &mut passed));
        for (argument, is_passed) in call.arguments.iter_mut().zip(passed) {
            if is_passed {
                argument.place.take_if(|_| !argument.written);
            } else if let Some((class, slice, rest)) = argument.place.as_ref().and_then(|it| self.unsent(it))
            {
                let is_spelled = argument.expr.place() == argument.place.as_ref();
                self.failed.extend((!is_spelled).then_some(class));
                let Some(named) = self.name(class, &slice) else { continue };
                let place = within(named, rest);
                match argument.expr.place_mut().filter(|_| !place.path.is_empty()) {
                    Some(read) => *read = place.clone(),
                    None => argument.expr = named.into(),
                }
                argument.place = Some(place);
            }
        }
        let Some(Lent { callee, lending, sources }) = lent else { return };
        let is_apart = |other: &Place, source: &Source| {
            let (other, is_field) = (self.vars.resolve(other), |it: &&Step| matches!(it, Step::Field(_)));
            let fields = |it: &Place| -> Vec<Step> {
                it.path.iter().filter(|it| !is_idle(it)).take_while(is_field).cloned().collect()
            };
            let source = self.vars.resolve(&source.place);
            other.root != source.root || fields(&other).iter().zip(&fields(&source)).any(|(a, b)| a != b)
        };
        for (class, source) in &sources {
            // Two loans of one derivative cost its length, which may be far more than the slices have.
            let is_own = source.place.as_var().is_some_and(|it| self.survey.lent.contains(&it));
            let is_alone =
                call.arguments.iter().filter_map(|it| it.place.as_ref()).all(|it| is_apart(it, source));
            self.failed.extend((!is_own && !is_alone).then_some(*class));
        }
        call.arguments.extend(sources.iter().map(|(_, source)| Argument {
            expr: if source.is_reference && !self.vars.type_of(&source.place).is_mut_ref() {
                Expr::Read(source.place.clone())
            } else {
                borrowed(source)
            },
            place: Some(source.place.clone()),
            written: false,
            shared: true,
            closure: None,
        }));
        let role = lending.role();
        (call.may_be_plain, call.target.takes_seed) = (false, false);
        let renamed = |name: &mut syn::Ident| {
            *name = quote::format_ident!("{}_{role}", marks::unmarked(name), span = name.span());
        };
        match &mut call.callee {
            Callee::Method(name, _) => renamed(name),
            Callee::Associated(path) => {
                path.path.segments.last_mut().into_iter().for_each(|it| renamed(&mut it.ident))
            }
            _ => call.target.prefix = format!("{role}_"),
        }
        self.demands.push((callee, lending));
    }

    /// The sources that a call passes. `passed` says which arguments then need no derivative.
    fn lending(
        &mut self,
        call: &Call,
        id: FunctionId,
        classes: &[Option<Class>],
        passed: &mut [bool],
    ) -> Option<Lent> {
        let (survey, plan) = (self.survey, &self.survey.site.plan);
        let (slices, lendings) = (survey.site.called(id).borrowed_slices(), &plan.lendings[&id]);
        let located = || {
            slices
                .iter()
                .zip(classes)
                .map(|(slice, it)| Some((slice, it.filter(|&it| survey.classes.source(it).is_some())?)))
        };
        let mut sources: Vec<(Class, Source, &BorrowedSlice)> = Vec::new();
        for (slice, class) in located().flatten().filter(|(it, _)| !it.is_direct) {
            let source = self.source(class)?;
            if !sources.iter().any(|it| it.1 == source) {
                sources.push((class, source, slice));
            }
        }
        let mut lending = Lending::default();
        for found in located() {
            let number = found.and_then(|(slice, class)| {
                let number = sources.iter().position(|it| Some(&it.1) == survey.classes.source(class));
                self.failed
                    .extend(number.is_some_and(|at| sources[at].2.element != slice.element).then_some(class));
                // It is an ordinary argument.
                slice.parameter.filter(|_| number.is_none()).into_iter().for_each(|at| passed[at] = false);
                number
            });
            lending.0.push(number);
        }
        let is_known = if plan.is_unfinished {
            !lendings.refused.contains(&lending)
        } else {
            lendings.used.contains(&lending)
        };
        let is_possible = is_known && call.arguments.iter().all(|it| it.closure.is_none());
        self.unplanned.extend(sources.iter().filter(|_| !is_possible).map(|it| it.0));
        (!sources.is_empty()).then(|| Lent {
            callee: id,
            lending,
            sources: sources.into_iter().map(|it| (it.0, it.1)).collect(),
        })
    }
}
