//! Casts a doubt on all that a function or a closure gives to its caller.

use super::doubt::Doubter;
use super::edits::{holder, value_of};
use crate::ir::{Block, Closure, Function, Kind, Label, Place, Role, Var, Vars, declared_in, each_statement};
use proc_macro2::Span;
use std::collections::{BTreeMap, BTreeSet};

/// The doubt of the function, and of each passed closure by its label, and the statements that declare it.
#[derive(Default)]
pub struct Doubts(BTreeMap<Option<Label>, (Var, Block)>);

impl Doubts {
    pub fn of(&mut self, vars: &mut Vars, closure: Option<Label>, span: Span) -> Var {
        let declare = || {
            let mut block = Block::new();
            (Doubter { vars, span }.declare(&mut block), block)
        };
        self.0.entry(closure).or_insert_with(declare).0
    }

    pub fn spread(mut self, function: &mut Function) {
        for stmt in &mut function.body {
            stmt.visit_mut(&mut |inner| {
                let Kind::Call(call) = &mut inner.kind else { return };
                for closure in call.arguments.iter_mut().flat_map(|argument| &mut argument.closure) {
                    let Some((doubt, declaration)) = self.0.remove(&Some(closure.label)) else { continue };
                    closure.body.splice(0..0, declaration);
                    of_closure(&mut function.vars, closure, doubt);
                }
            });
        }
        if let Some((doubt, declaration)) = self.0.remove(&None) {
            function.body.splice(0..0, declaration);
            of_function(function, doubt);
        }
    }
}

fn takes_doubt(vars: &Vars, result: Var) -> bool {
    vars[result].varying && vars[result].target.is_none() && !vars[result].ty.lends_mutably()
}

/// The `&mut`s that are moved to another variable or into a pattern.
fn moved(body: &Block) -> BTreeSet<Var> {
    let mut moved = BTreeSet::new();
    each_statement(body, &mut |stmt| match &stmt.kind {
        Kind::Bind { value, .. } | Kind::Match { scrutinee: value, .. } => moved.extend(value.as_var()),
        _ => moved.extend(stmt.value().and_then(|value| value.expr.as_var())),
    });
    moved
}

fn of_function(function: &mut Function, doubt: Var) {
    let Function { vars, parameters, body, result, .. } = function;
    let (span, moved) = (vars[*result].span, moved(body));
    // A result that borrows would keep a parameter from being written.
    let may_borrow = vars[*result]
        .annotation
        .as_ref()
        .is_some_and(|it| quote::quote!(#it).to_string().contains(['&', '\'']));
    let is_output = |var: &&Var| {
        vars[**var].varying && vars[**var].ty.is_mut_ref() && !moved.contains(var) && !may_borrow
    };
    let mut outputs: Vec<Place> = parameters.iter().filter(is_output).map(|&var| var.into()).collect();
    let held = takes_doubt(vars, *result).then(|| holder(vars, *result));
    if let Some(held) = held {
        body.push(Kind::Let(held, Some(value_of(vars, *result))).at(span));
        outputs.push(held.into());
    }
    body.extend(Doubter { vars, span }.spread(doubt, outputs));
    if let Some(held) = held {
        *result = holder(vars, held);
        (vars[*result].name, vars[*result].role, vars[*result].mutable) =
            ("result".to_owned(), Role::Named, false);
        body.push(Kind::Let(*result, Some(value_of(vars, held))).at(span));
    }
}

fn of_closure(vars: &mut Vars, closure: &mut Closure, doubt: Var) {
    let (span, inner, mut written) = (vars[doubt].span, declared_in(&closure.body), BTreeSet::new());
    each_statement(&closure.body, &mut |stmt| written.extend(stmt.place().and_then(Place::root_var)));
    // Of a struct, the closure may capture only some fields.
    let is_output = |var: &Var| {
        !inner.contains(var)
            && vars[*var].varying
            && (vars[*var].ty.peeled().is_float() || vars[*var].ty.is_seq())
    };
    let mut outputs: Vec<Place> = written.into_iter().filter(is_output).map(Place::from).collect();
    let mut last = closure.body.pop_if(|stmt| matches!(stmt.kind, Kind::Yield(..)));
    if let Some(Kind::Yield(result, value)) = last.as_mut().map(|stmt| &mut stmt.kind) {
        let held = holder(vars, *result);
        let value = std::mem::replace(value, value_of(vars, held));
        closure.body.push(Kind::Let(held, Some(value)).at(span));
        outputs.extend(takes_doubt(vars, held).then(|| held.into()));
    }
    closure.body.extend(Doubter { vars, span }.spread(doubt, outputs).into_iter().chain(last));
}
