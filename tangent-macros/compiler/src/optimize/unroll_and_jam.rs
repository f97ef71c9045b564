//! Computes the inner sums of several iterations of a loop at once, in the forward sweep.
//!
//! Each addition of a sum waits for the one before, and their order is the user's. Interleaving the sums of four
//! rows hides that wait and keeps every bit. The iterations then run as before, and find their sums ready.
//!
//! A sum that panics does so up to three iterations early, so the loop may have no effects of the user's.

use super::rename::{Renaming, twin};
use crate::analysis::dependence::Dependences;
use crate::analysis::effects::is_unobservable;
use crate::ir::{
    Arm, BinOp, Block, Callee, Code, Cost, Expr, Kind, Label, Op, Role, Stmt, Ty, Value, Var, Vars, bindings,
    each_block, is_scalar,
};
use quote::quote;
use std::collections::BTreeSet;

/// As in the runtime's `JammedSums`.
const UNROLL: i64 = 4;
/// The processor overlaps shorter sums by itself.
const MIN_TERMS: i64 = 12;
/// A longer body has enough else to do while it waits.
const MAX_STATEMENTS: usize = 8;

/// The loops in `vectorized` interleave their iterations already.
pub fn run(vars: &mut Vars, forward: &mut Block, vectorized: &BTreeSet<Label>) {
    each_block(forward, &mut |block| {
        for mut stmt in std::mem::take(block) {
            if stmt.label().is_none_or(|label| !vectorized.contains(&label))
                && let Some(plan) = Plan::of(vars, &stmt)
            {
                block.push(plan.apply(vars, &mut stmt));
            }
            block.push(stmt);
        }
    });
}

struct Plan {
    index: Var,
    /// It holds if this iteration and the next few are sure to run.
    has_room: Expr,
    /// What the inner loop needs of its iteration.
    setup: Block,
    inner: Stmt,
    sums: Vec<Var>,
}

/// The statements of a body, with those of its plain blocks in their place.
fn opened(body: &[Stmt]) -> Vec<&Stmt> {
    let open = |stmt| match stmt {
        &Stmt { kind: Kind::Scope { label, ref body, .. }, .. } if !stmt.breaks_to(label) => opened(body),
        _ => vec![stmt],
    };
    body.iter().flat_map(open).collect()
}

impl Plan {
    fn of(vars: &Vars, outer: &Stmt) -> Option<Plan> {
        let Kind::For { label, index, end, reversed: false, body, .. } = &outer.kind else { return None };
        if vars.marks.contains_key(label) {
            return None;
        }
        let statements = opened(body);
        let at = statements.iter().position(|stmt| is_sum(vars, stmt))?;
        let (inner, iterators) = (statements[at], zipped(vars, *label, &statements)?);
        let (mut own, mut written) = (BTreeSet::new(), BTreeSet::new());
        let mut needed = BTreeSet::new();
        inner.visit(&mut |stmt| {
            own.extend(stmt.declares().into_iter().chain(bindings(stmt)));
            needed.extend(stmt.mentions());
            written.extend(stmt.writes());
        });
        let sums: Vec<Var> = written.difference(&own).copied().collect();

        let mut setup = Block::new();
        for stmt in statements[..at].iter().rev() {
            let mut is_needed = stmt.declares().iter().any(|var| needed.contains(var));
            stmt.visit(&mut |it| is_needed |= it.writes().iter().any(|var| needed.contains(var)));
            match &stmt.kind {
                _ if !is_needed => {}
                Kind::Let(var, Some(value))
                    if value.expr.only_reads() && is_repeatable(vars, *var, &value.expr) =>
                {
                    needed.extend(stmt.mentions());
                    setup.insert(0, (*stmt).clone());
                }
                _ => return None,
            }
        }
        let local: BTreeSet<Var> = setup.iter().flat_map(Stmt::declares).chain([*index]).collect();
        let dependences = Dependences::of_loop(vars, outer);
        let is_fixed = |var: Var| dependences.is_steady(var);
        let Kind::For { start: from, end: to, .. } = &inner.kind else { return None };
        let is_shared = |bound: &Expr| bound.mentions().iter().all(|var| !local.contains(var));
        let length = setup.iter().find(|stmt| to.as_var().is_some_and(|var| stmt.declares() == [var]));
        let length = length.and_then(|stmt| stmt.exprs().pop()).unwrap_or(to);
        let fits = needed.iter().all(|&var| local.contains(&var) || own.contains(&var) || is_fixed(var))
            && sums.iter().all(|&sum| local.contains(&sum) && is_scalar(vars, sum))
            && end.only_reads()
            && end.as_int().is_none_or(|end| end >= UNROLL)
            && end.mentions().into_iter().all(is_fixed)
            && is_shared(from)
            // The lengths of rows are likely to be equal, and the sides of a triangle are not.
            && (is_shared(to) || matches!(length, Expr::Len(_) | Expr::Op(Op::Shorter, _)));

        let left = |count| Expr::binary(BinOp::Ge, count, Expr::Int(UNROLL));
        let hint = |items| Expr::op(Op::SizeHint, [Expr::borrow(false, items)]);
        let has_room = (iterators.into_iter().map(|items| left(hint(items))))
            .fold(left(end.clone().minus((*index).into())), |all, one| Expr::binary(BinOp::And, all, one));
        fits.then(|| Plan { index: *index, has_room, setup, inner: inner.clone(), sums })
    }

    /// Returns the declaration that goes before the loop.
    fn apply(self, vars: &mut Vars, outer: &mut Stmt) -> Stmt {
        let (span, jammed) =
            (self.inner.span, vars.add("jammed", Role::Support, Ty::Unknown, self.inner.span));
        vars[jammed].mutable = true;
        let is_empty = Expr::op(Op::IsEmpty, [jammed.into()]);
        let refill = Kind::when(
            Expr::binary(BinOp::And, is_empty, self.has_room.clone()),
            self.interleaved(vars, jammed),
        )
        .at(span);

        let ready: Vec<Var> =
            self.sums.iter().map(|_| vars.add("ready", Role::Support, Ty::Unknown, span)).collect();
        let set = |(&sum, &ready): (&Var, &Var)| Kind::Assign(sum.into(), Value::passive(ready)).at(span);
        let (names, body) = (Code::grouped(0, ready.len()), self.sums.iter().zip(&ready).map(set).collect());
        let arm = |pattern, bindings, body| Arm::new(pattern, bindings, body, span);
        let (label, next) = (self.inner.label(), Expr::op(Op::TakeJammedSum, [jammed.into()]));
        let arms =
            vec![arm(quote!(Some(#names)), ready, body), arm(quote!(None), Vec::new(), vec![self.inner])];
        let mut replacement = Some([refill, Kind::Match { result: None, scrutinee: next, arms }.at(span)]);
        for body in outer.blocks_mut() {
            each_block(body, &mut |block| {
                if let Some(at) = block.iter().position(|stmt| stmt.label() == label) {
                    block.splice(at..=at, replacement.take().into_iter().flatten());
                }
            });
        }
        Kind::define(jammed, Expr::op(Op::NewJammedSums, [])).at(span)
    }

    fn interleaved(&self, vars: &mut Vars, jammed: Var) -> Block {
        let Kind::For { index: step, start, end, body, .. } = &self.inner.kind else { return Block::new() };
        let (span, shared_step) = (self.inner.span, twin(vars, *step));
        let (mut block, mut steps, mut ends, mut results) =
            (Block::new(), Block::new(), Vec::new(), Vec::new());
        for offset in 0..UNROLL {
            let mut renaming = Renaming::of([(*step, shared_step)].into());
            if offset > 0 {
                let index = twin(vars, self.index);
                block.push(Kind::define(index, Expr::from(self.index).plus(Expr::Int(offset))).at(span));
                renaming.variables.insert(self.index, index);
            }
            block.extend(renaming.copy(vars, &self.setup));
            steps.extend(renaming.copy(vars, body));
            results.push(Expr::tuple(&Vec::from_iter(self.sums.iter().map(|&sum| renaming.var(sum)))));
            ends.push(end.clone());
            ends.last_mut().into_iter().for_each(|end| renaming.expr(end));
        }
        let (label, start, end) = (vars.label("each"), start.clone(), ends[0].clone());
        let copies = (0..UNROLL as usize).map(Code::hole);
        let sums = Expr::pure(quote!([#(#copies),*]), results, span);
        let work = vec![
            Kind::For { label, index: shared_step, start, end: end.clone(), reversed: false, body: steps }
                .at(span),
            Kind::Do(Expr::op(Op::FillJammedSums, [jammed.into(), sums])).at(span),
        ];
        let equal =
            ends.into_iter().filter(|it| *it != end).map(|it| Expr::binary(BinOp::Eq, it, end.clone()));
        match equal.reduce(|all, one| Expr::binary(BinOp::And, all, one)) {
            Some(condition) => block.push(Kind::when(condition, work).at(span)),
            None => block.extend(work),
        }
        block
    }
}

fn is_repeatable(vars: &Vars, var: Var, value: &Expr) -> bool {
    !vars[var].pinned && (vars[var].ty.is_copy() || matches!(value, Expr::Borrow { .. }))
}

/// Whether a statement is a loop of cheap arithmetic that carries a float and stores nothing.
fn is_sum(vars: &Vars, stmt: &Stmt) -> bool {
    let Kind::For { start, end, reversed: false, body, .. } = &stmt.kind else { return false };
    let is_cheap = |expr: &Expr| expr.only_reads() && expr.highest_cost() <= Cost::Cheap;
    let target = |stmt: &Stmt| stmt.place().and_then(|place| place.as_var());
    let is_plain = |stmt: &Stmt| match &stmt.kind {
        Kind::Let(var, Some(value)) => is_repeatable(vars, *var, &value.expr),
        _ => target(stmt).is_some() && !matches!(stmt.kind, Kind::Accumulate(..)),
    };
    stmt.label().is_some_and(|label| !vars.marks.contains_key(&label))
        && [start, end].into_iter().all(Expr::only_reads)
        && end.as_int().is_none_or(|end| end >= MIN_TERMS)
        && body.len() <= MAX_STATEMENTS
        && body.iter().all(|stmt| is_plain(stmt) && stmt.exprs().into_iter().all(is_cheap))
        && body.iter().filter_map(target).any(|var| vars[var].ty.is_float())
}

/// The iterators that a loop is zipped with, if nothing else ends it early and it has no effects of the user's.
fn zipped(vars: &Vars, label: Label, statements: &[&Stmt]) -> Option<Vec<Var>> {
    let (mut iterators, mut items, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for stmt in statements {
        if let Kind::Let(var, Some(Value { expr, .. })) = &stmt.kind
            && let [source] = expr.mentions()[..]
        {
            match expr.as_op() {
                Some(Op::Next) => {
                    iterators.push(source);
                    items.push(*var);
                    continue;
                }
                Some(Op::IsExhausted) if items.contains(&source) => {
                    tests.push(*var);
                    continue;
                }
                Some(Op::Item) if items.contains(&source) => continue,
                _ if let Expr::Code(code) = expr => match code.pure || is_unobservable(vars, stmt) {
                    true => continue,
                    false => return None,
                },
                _ => {}
            }
        }
        if let Kind::If { condition, then, otherwise, .. } = &stmt.kind
            && condition.as_var().is_some_and(|test| tests.contains(&test))
            && matches!((&then[..], &otherwise[..]), ([Stmt { kind: Kind::Break(to, None), .. }], []) if *to == label)
        {
            continue;
        }
        let mut is_harmless = !stmt.escapes();
        stmt.visit(&mut |inner| {
            is_harmless &= match &inner.kind {
                // A user's operator is taken to do nothing but compute.
                Kind::Call(call) => matches!(call.callee, Callee::Spelled { is_operator: true, .. }),
                Kind::Loop { .. } => false,
                _ => {
                    inner.exprs().into_iter().all(Expr::is_pure) && !matches!(inner.kind, Kind::Each { .. })
                        || is_unobservable(vars, inner)
                }
            };
        });
        if !is_harmless {
            return None;
        }
    }
    Some(iterators)
}
