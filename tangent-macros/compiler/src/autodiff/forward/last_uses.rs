//! Moves a tangent where it is read for the last time, so that moving a long value does not cost its length.

use crate::ir::{
    Block, Code, Expr, Function, Kind, Label, Op, Place, Role, Root, Step, Stmt, Ty, Var, Vars, each_block,
    each_statement,
};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// A tangent variable, and the fields that lead to a part of it.
type Part = (Var, Vec<String>);
type Live = BTreeSet<Part>;

/// For a finished tangent function.
pub fn run(Function { vars, parameters, body, .. }: &mut Function) {
    let is_moved_in =
        |var: Var| parameters.contains(&var) && vars[var].ty.is_owned() && !vars[var].ty.is_copy();
    let mut owned: BTreeSet<Var> =
        parameters.iter().copied().filter(|&var| vars[var].tangent_of.is_some_and(is_moved_in)).collect();
    owned.retain(|&var| vars[var].varying && vars[var].ty.is_ref() && !vars[var].ty.is_mut_ref());
    each_statement(body, &mut |stmt| {
        let is_large = |var: &Var| !vars[*var].ty.is_copy() && !vars[*var].ty.is_ref();
        owned.extend(
            stmt.declares().into_iter().filter(|var| vars[*var].tangent_of.is_some() && is_large(var)),
        );
    });
    each_block(body, &mut move_before_overwrites);
    let mut liveness = Liveness { owned, jumps: BTreeMap::new(), moved: BTreeSet::new() };
    liveness.block(body, &mut Live::new());
    for &slot in parameters.iter().filter(|var| liveness.moved.contains(var)) {
        body.splice(0..0, take_over(vars, slot));
    }
}

/// `mem::take` and `mem::replace` read a place and overwrite it next, also one that the function does not own.
fn move_before_overwrites(block: &mut Block) {
    for at in 1..block.len() {
        let overwritten = match &block[at].kind {
            Kind::Do(Expr::Op(Op::TakeTangent, operands)) => operands[0].place(),
            Kind::Assign(place, value) => Some(place)
                .filter(|it| it.root_var().is_some_and(|root| !value.expr.mentions().contains(&root))),
            _ => None,
        };
        let Some(place) = overwritten.cloned() else { continue };
        let mentions =
            block[at - 1].mentions().into_iter().filter(|it| place.root_var() == Some(*it)).count();
        if let (Kind::Let(_, Some(value)), 1) = (&mut block[at - 1].kind, mentions) {
            value.expr.rewrite(&mut |inner| {
                if let Expr::Op(op @ Op::CopyTangent, operands) = inner
                    && operands[0] == Expr::borrow(true, place.clone())
                {
                    *op = Op::MoveTangent;
                }
            });
        }
    }
}

/// Statements that let the function move from a parameter's tangent.
fn take_over(vars: &mut Vars, slot: Var) -> [Stmt; 2] {
    let span = vars[slot].span;
    let held = vars.add("held", Role::Support, Ty::Unknown, span);
    vars[held].mutable = true;
    let (text, holes) = (quote!(let __0 = __0.owned(__1);), vec![slot.into(), Expr::borrow(true, held)]);
    let reopened = Code { text, holes, writes: Vec::new(), pure: false, span };
    [Kind::define(held, Expr::op(Op::None, [])).at(span), Kind::Item(reopened).at(span)]
}

struct Liveness {
    /// The tangents that may hold heap memory, and that no caller reads.
    owned: BTreeSet<Var>,
    /// What is live after a jump to each label.
    jumps: BTreeMap<Label, Live>,
    moved: BTreeSet<Var>,
}

fn field(step: &Step) -> Option<String> {
    match step {
        Step::Field(syn::Member::Named(name)) => Some(name.to_string()),
        Step::Field(syn::Member::Unnamed(at)) => Some(at.index.to_string()),
        Step::Accessor(name) => Some(name.clone()),
        _ => None,
    }
}

fn overlap((first, path): &Part, (second, other): &Part) -> bool {
    first == second && path.iter().zip(other).all(|(step, other)| step == other)
}

impl Liveness {
    /// The smallest part that holds a place.
    fn part(&self, place: &Place) -> Option<Part> {
        let root = place.root_var().filter(|var| self.owned.contains(var))?;
        Some((root, place.path.iter().filter(|step| **step != Step::Deref).map_while(field).collect()))
    }

    /// The same, also through the calls that open a `Result`.
    fn opened_part(&self, place: &Place) -> Option<Part> {
        match &place.root {
            Root::Deref(inner) => match &**inner {
                Expr::Op(Op::Payload | Op::Failure | Op::TypedError, operands) => {
                    self.opened_part(operands[0].place()?)
                }
                _ => None,
            },
            _ => self.part(place),
        }
    }

    /// What a statement reads or changes outside its blocks, once for each mention. Overwriting a part is neither.
    fn uses(&self, stmt: &Stmt) -> Vec<Part> {
        let mut found = Vec::new();
        for expr in stmt.exprs().into_iter().filter(|expr| expr.as_op() != Some(Op::HasType)) {
            expr.visit(&mut |inner| found.extend(inner.place().and_then(|place| self.part(place))));
        }
        found.extend(
            stmt.place().filter(|_| self.overwritten(stmt).is_none()).and_then(|place| self.part(place)),
        );
        found
    }

    fn overwritten(&self, stmt: &Stmt) -> Option<Part> {
        let Kind::Assign(place, _) = &stmt.kind else { return None };
        self.part(place)
            .filter(|_| place.path.iter().all(|step| *step == Step::Deref || field(step).is_some()))
    }

    /// Turns what is live after a block into what is live before it.
    fn block(&mut self, block: &mut Block, live: &mut Live) {
        for stmt in block.iter_mut().rev() {
            if let Some((root, path)) = self.overwritten(stmt) {
                live.retain(|(var, inside)| *var != root || !inside.starts_with(&path));
            }
            if let Kind::Let(declared, _) = stmt.kind {
                live.retain(|(var, _)| *var != declared);
            }
            if let Kind::Break(label, _) | Kind::Continue(label) = &stmt.kind {
                live.extend(self.jumps.get(label).into_iter().flatten().cloned());
            }
            let uses = self.uses(stmt);
            if stmt.blocks().is_empty() {
                self.move_last_uses(stmt, &uses, live);
            } else {
                self.compound(stmt, live);
            }
            live.extend(uses);
        }
    }

    fn compound(&mut self, stmt: &mut Stmt, live: &mut Live) {
        if stmt.repeats() || matches!(stmt.kind, Kind::Call(_) | Kind::Lambda { .. }) {
            let mut own = BTreeSet::new();
            stmt.visit(&mut |inner| {
                own.extend(inner.declares());
                live.extend(self.uses(inner).into_iter().filter(|(var, _)| !own.contains(var)));
            });
        }
        let closures = if let Kind::Call(call) = &stmt.kind { &call.arguments[..] } else { &[] };
        for label in closures.iter().flat_map(|it| &it.closure).map(|it| it.label).chain(stmt.label()) {
            self.jumps.insert(label, live.clone());
        }
        let after = live.clone();
        for block in stmt.blocks_mut() {
            let mut before = after.clone();
            self.block(block, &mut before);
            live.append(&mut before);
        }
    }

    fn move_last_uses(&mut self, stmt: &mut Stmt, uses: &[Part], live: &Live) {
        for expr in stmt.exprs_mut().into_iter().filter(|_| !uses.is_empty()) {
            expr.rewrite(&mut |inner| {
                let Expr::Op(op, operands) = inner else { return };
                let moving = match op {
                    Op::CopyTangent | Op::MoveTangent => Op::MoveTangent,
                    Op::Lend => Op::Give,
                    _ => return,
                };
                let [Expr::Borrow { mutable: true, place }] = &operands[..] else { return };
                let Some(part) = self.opened_part(place) else { return };
                let mut later = live.range((part.0, Vec::new())..).take_while(|it| it.0 == part.0);
                if uses.iter().filter(|it| overlap(it, &part)).count() == 1
                    && !later.any(|it| overlap(it, &part))
                {
                    *op = moving;
                    self.moved.insert(part.0);
                }
            });
        }
    }
}
