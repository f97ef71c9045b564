//! Lets a joint function return early where the user's function does, so that what follows needs no note of that.
//!
//! An *exit* computes its value from the parameters alone, runs the adjoint of that, and returns. The rest of the function
//! then stands at the top level, where its loops can be fused.

use super::{Motion, Reverse};
use crate::analysis::Uses;
use crate::ir::{Block, Code, Expr, Function, Kind, Label, Op, Role, Stmt, Value, Var, Vars, each_block};
use crate::signature::{Mode, Signature};
use quote::quote;
use std::collections::BTreeSet;

/// The function with an exit for each `return` and `?`. `None` unless it has a loop, and each of those can be an exit.
pub fn with_returns(function: &Function, signature: &Signature) -> Option<Function> {
    let Kind::Scope { label, result: Some(result), body } = &function.body.last()?.kind else { return None };
    let has_other_outputs = signature
        .parameters
        .iter()
        .any(|it| it.callable.is_some() || it.mode != Mode::Constant && it.ty.lends_mutably());
    let has_loop = function.body.iter().any(Stmt::has_loop);
    let Function { vars, choices, level, .. } = function;
    let is_fit = *result == function.result
        && vars[*result].target.is_none()
        && vars.marks.is_empty()
        && choices.is_empty();
    if !is_fit || !has_loop || has_other_outputs || level.0 > 0 {
        return None;
    }
    let (mut opened, mut body) = (function.clone(), body.clone());
    let last = body.last_mut()?;
    last.kind = match &last.kind {
        Kind::Yield(_, value) | Kind::Break(_, Some((_, value))) => Kind::Let(*result, Some(value.clone())),
        _ => return None,
    };
    let mut are_exits = true;
    each_block(&mut body, &mut |block| {
        are_exits &= make_exit(&mut opened.vars, function, *label, block).is_some()
    });
    opened.body.pop();
    opened.body.extend(body);
    are_exits.then_some(opened)
}

/// `None` if the block has a `break` to `label` that cannot be an exit.
fn make_exit(vars: &mut Vars, function: &Function, label: Label, block: &mut Block) -> Option<()> {
    let Some(at) = block.iter().position(|it| matches!(it.kind, Kind::Break(to, _) if to == label)) else {
        return Some(());
    };
    let (mut value, span) = (block[at].value()?.clone(), block[at].span);
    let result = vars[function.result].clone();
    // No entry point gives a gradient with an error.
    if value.is_passed_on() || result.ty.is_result() && value.is_failure() {
        value = Value::passive(value.expr);
    }
    let early = vars.add("early", Role::Named, result.ty, span);
    (vars[early].annotation, vars[early].varying) = (result.annotation, !value.is_constant());
    (block[at].kind, _) = (Kind::Let(early, Some(value)), block.split_off(at + 1));

    let (mut needed, mut first) = (BTreeSet::from([early]), block.len());
    while !needed.is_empty() {
        first = first.checked_sub(1)?;
        let uses = Uses::of(vars, &block[first..=first]);
        let is_straight = matches!(block[first].kind, Kind::Let(_, Some(_)) | Kind::Call(_));
        (is_straight && block[first].blocks().is_empty() && uses.overwritten.is_empty()).then_some(())?;
        if uses.declared.iter().any(|var| needed.remove(var)) {
            needed.extend(uses.sources.into_iter().filter(|var| !function.parameters.contains(var)));
        }
    }
    let mut body = block.split_off(first);
    body.push(Kind::Do(Expr::op(Op::Return, [early.into()])).at(span));
    block.push(Kind::Scope { label: vars.label("exit"), result: None, body }.at(span));
    Some(())
}

/// The statements of an exit, and the variable that it returns.
pub fn parts(stmt: &Stmt) -> Option<(&[Stmt], Var)> {
    let Kind::Scope { body, .. } = &stmt.kind else { return None };
    let (Stmt { kind: Kind::Do(Expr::Op(Op::Return, value)), .. }, body) = body.split_last()? else {
        return None;
    };
    Some((body, value[0].as_var()?))
}

impl Reverse<'_> {
    /// Puts both sweeps of an exit into the forward sweep.
    pub(super) fn exit(&mut self, body: Block, value: Var, forward: &mut Block) {
        let around = (self.adjoints.clone(), self.fused.sums.take(), self.notes.clone());
        self.adjoints
            .retain(|var, adjoint| self.borrowed.contains(adjoint) && self.function.parameters.contains(var));
        if self.handed.motion == Motion::Joint {
            let discard = |&adjoint: &Var| {
                Expr::op(Op::Discard, [Expr::borrow(true, self.adjoint_place(adjoint).place)])
            };
            forward.extend(self.adjoints.values().map(|it| self.at(Kind::Do(discard(it)))));
        }
        let mut returned = vec![value.into()];
        for (&var, parameter) in self.function.parameters.iter().zip(&self.signature.parameters) {
            if parameter.mode != Mode::Constant && !self.adjoints.contains_key(&var) {
                forward.extend(self.declare_adjoint(var));
                returned.extend(self.adjoints.get(&var).map(|&adjoint| Expr::from(adjoint)));
            }
        }
        returned.extend(self.has_flag.then(|| Expr::bool(false)));
        if self.vars[value].varying {
            let (adjoint, seed) = (self.new_adjoint(value), self.whole_seed());
            forward.push(self.at(Kind::define(adjoint, Expr::Take(seed.into()))));
        }
        let (there, back) = self.block(body, &[]);
        let is_marker = |it: &Stmt| matches!(it.kind, Kind::Record(_) | Kind::Restore(_) | Kind::Comment(_));
        forward.extend(there.into_iter().chain(back).filter(|it| !is_marker(it)));
        let holes = (0..returned.len()).map(Code::hole);
        let returned = Expr::effect(quote!((#(#holes,)*)), returned, self.span);
        forward.push(self.at(Kind::Do(Expr::op(Op::Return, [returned]))));
        (self.adjoints, self.fused.sums, self.notes) = around;
    }
}
