//! Rewrites the ways in which a loop commonly carries one float, so that the backward sweep need not retrace them.
//!
//! `total = total + term` becomes `total += term`, which can be fused. A running `max` or `min` becomes a
//! constant search for the winner, and only the winning iteration is differentiated. If the winner is tied, the loop
//! runs again as it was written.

use super::facts::{Table, mention_counts};
use super::rename::{Renaming, twin};
use crate::ir::{
    BinOp, Block, Expr, Flow, Function, Kind, Op, Role, Rule, Stmt, Ty, Value, Var, Vars, each_block,
    is_scalar,
};
use quote::quote;

/// Only the first of those.
pub fn additions(Function { vars, body, .. }: &mut Function) {
    let counts = mention_counts(vars, body);
    each_block(body, &mut |block| {
        for stmt in block.iter_mut().filter(|stmt| stmt.is_loop()) {
            stmt.blocks_mut().into_iter().for_each(|body| add_in_place(vars, &counts, body));
        }
    });
}

/// With `may_give_up`, a tie does not repeat its loop but sets the flag that is returned, for the caller to start over.
pub fn run(function: &mut Function, may_give_up: bool) -> Option<Var> {
    additions(function);
    let Function { vars, body, .. } = function;
    let span = body.first()?.span;
    // Steps that are replayed, or shared among threads, can set no flag.
    let gives_up =
        (may_give_up && vars.marks.is_empty()).then(|| vars.add("has_tie", Role::Named, Ty::Bool, span));
    let mut has_search = false;
    let counts = mention_counts(vars, body);
    each_block(body, &mut |block| {
        for stmt in std::mem::take(block) {
            match search(vars, &counts, &stmt, gives_up) {
                Some(statements) => {
                    has_search = true;
                    block.extend(statements)
                }
                None => block.push(stmt),
            }
        }
    });
    let flag = gives_up.filter(|_| has_search)?;
    vars[flag].mutable = true;
    body.insert(0, Kind::define(flag, Expr::Lit(syn::parse_quote!(false))).at(span));
    Some(flag)
}

/// A loop's body that ends in `carried = a op b`, where one operand is the value that it had before.
struct Recurrence {
    carried: Var,
    operation: Expr,
    /// Which operand is the old value.
    side: usize,
    other: Var,
    /// The positions of the statements that take the old value to the new one, the assignment included.
    chain: Vec<usize>,
}

impl Recurrence {
    fn of(vars: &Vars, counts: &Table<u32>, body: &[Stmt]) -> Option<Recurrence> {
        let (last, rest) = body.split_last()?;
        let Kind::Assign(place, Value { expr, rule: Rule::Flows(_) }) = &last.kind else { return None };
        let carried = place.as_var().filter(|&var| vars[var].ty.is_float() && is_scalar(vars, var))?;
        let is_link = |var: Var| counts[var] == 1 && !vars[var].mutable && is_scalar(vars, var);
        // Follows copies back to the first value that is not one, or that comes from outside the body.
        let origin = |mut var: Var, chain: &mut Vec<usize>| loop {
            let found = rest.iter().enumerate().find_map(|(at, stmt)| match &stmt.kind {
                Kind::Let(it, Some(value)) if *it == var && is_link(var) => Some((at, value)),
                _ => None,
            });
            let Some((at, value)) = found else { return (var, None) };
            chain.push(at);
            match (value.expr.as_var(), &value.rule) {
                (Some(source), Rule::Flows(_)) => var = source,
                _ => return (var, Some(value)),
            }
        };
        let mut chain = vec![rest.len()];
        let value = origin(expr.as_var()?, &mut chain).1.filter(|it| matches!(it.rule, Rule::Primitive))?;
        let [a, b] = value.expr.operands()[..] else { return None };
        let operands = [a.as_var()?, b.as_var()?];
        let side = operands.iter().position(|&var| origin(var, &mut Vec::new()).0 == carried)?;
        origin(operands[side], &mut chain);

        let mut is_alone = true;
        for (_, stmt) in body.iter().enumerate().filter(|(at, _)| !chain.contains(at)) {
            stmt.visit(&mut |inner| is_alone &= !inner.mentions().contains(&carried));
        }
        let is_borrowed =
            |var: Var| vars[var].target.as_ref().is_some_and(|it| it.root_var() == Some(carried));
        (is_alone && !vars.all().any(is_borrowed)).then(|| Recurrence {
            carried,
            operation: value.expr.clone(),
            side,
            other: operands[1 - side],
            chain,
        })
    }

    fn rest(&self, body: &[Stmt]) -> Block {
        let kept = body.iter().enumerate().filter(|(at, _)| !self.chain.contains(at));
        kept.map(|(_, stmt)| stmt.clone()).collect()
    }
}

fn add_in_place(vars: &Vars, counts: &Table<u32>, body: &mut Block) {
    if let Some(found) = Recurrence::of(vars, counts, body)
        && let (Expr::Binary(op @ (BinOp::Add | BinOp::Sub), ..), 0) = (&found.operation, found.side)
    {
        let span = body[body.len() - 1].span;
        *body = found.rest(body);
        body.push(Kind::Update(found.carried.into(), *op, found.other.into()).at(span));
    }
}

fn search(vars: &mut Vars, counts: &Table<u32>, stmt: &Stmt, gives_up: Option<Var>) -> Option<Block> {
    let Kind::For { label, index, body, .. } = &stmt.kind else { return None };
    let found = Recurrence::of(vars, counts, body).filter(|_| !vars.marks.contains_key(label))?;
    let (op, order) = match found.operation.as_op()? {
        Op::Max => (Op::Max, BinOp::Gt),
        Op::Min => (Op::Min, BinOp::Lt),
        _ => return None,
    };
    // The winning iteration runs twice.
    let is_repeatable = |stmt: &Stmt| match &stmt.kind {
        Kind::Let(var, Some(Value { expr, .. })) => {
            expr.only_reads() && vars[*var].ty.is_copy() && !vars[*var].pinned
        }
        _ => false,
    };
    let mut rest = found.rest(body);
    if !rest.iter().all(is_repeatable) || !vars[found.other].varying {
        return None;
    }
    let (span, carried) = (body[body.len() - 1].span, found.carried);
    let copy = |target: Var, value: Var, source: Var| {
        let flow = Flow { into: Vec::new(), source: source.into(), repeated: false };
        Kind::Assign(target.into(), Value { expr: value.into(), rule: Rule::Flows(vec![flow]) }).at(span)
    };
    let best = vars.add("best", Role::Temporary, vars[carried].ty.clone(), span);
    let argmax = vars.add("argmax", Role::Temporary, Ty::option(Ty::Int), span);
    let (taken, again) = (vars.add("taken", Role::Temporary, Ty::Bool, span), twin(vars, *index));
    let is_tied = vars.add("is_tied", Role::Temporary, Ty::Bool, span);
    (vars[best].mutable, vars[argmax].mutable, vars[is_tied].mutable) = (true, true, true);
    let of_argmax = |text| Expr::effect(text, vec![argmax.into()], span);

    let written = Renaming::default().copy(vars, std::slice::from_ref(stmt));
    let mut renaming = Renaming::of([(*index, again)].into());
    let mut then = vec![Kind::define(again, of_argmax(quote!(__0.unwrap()))).at(span)];
    then.extend(renaming.copy(vars, &rest));
    then.push(copy(carried, renaming.var(found.other), renaming.var(found.other)));

    for inner in &mut rest {
        if let Kind::Let(var, Some(value)) = &mut inner.kind {
            (vars[*var].varying, value.rule) = (false, Rule::Passive);
        }
    }
    let [a, b] = if found.side == 0 { [best, found.other] } else { [found.other, best] };
    // Beside a NaN the other operand is returned.
    let wins = Expr::Not(Box::new(Expr::Op(Op::IsNan, vec![found.other.into()])));
    let some = Expr::op(Op::Some, [(*index).into()]);
    let assign = |var: Var, value: Expr| Kind::Assign(var.into(), Value::passive(value)).at(span);
    let note = vec![assign(argmax, some), assign(is_tied, Expr::binary(BinOp::Eq, best, found.other))];
    let kept = Expr::Op(op, vec![a.into(), b.into()]);
    let when = |condition, then| Kind::when(condition, then).at(span);
    // Most values plainly lose, and a predicted branch spares each the wait for the one before.
    let loses = Expr::binary(order, best, found.other);
    let contest = vec![when(wins, note), assign(best, kept)];
    rest.push(when(Expr::Not(Box::new(loses)), contest));
    let mut searching = stmt.clone();
    *searching.blocks_mut().pop()? = rest;

    let mut statements = vec![
        Kind::define(best, carried).at(span),
        Kind::define(argmax, Expr::op(Op::None, [])).at(span),
        Kind::define(is_tied, Expr::Lit(syn::parse_quote!(false))).at(span),
        searching,
        Kind::define(taken, of_argmax(quote!(__0.is_some()))).at(span),
    ];
    let untied = when(taken.into(), then);
    match gives_up {
        Some(flag) => statements.extend([assign(flag, Expr::binary(BinOp::Or, flag, is_tied)), untied]),
        None => {
            let (repeats, mut then) = (vars.add("repeats", Role::Temporary, Ty::Bool, span), written);
            if let Kind::For { label, .. } = &mut then[0].kind {
                *label = vars.label("tied");
            }
            statements.push(Kind::define(repeats, is_tied).at(span));
            statements.push(
                Kind::If { result: None, condition: repeats.into(), then, otherwise: vec![untied] }.at(span),
            );
        }
    }
    // Equal values may differ in the sign of a zero.
    statements.push(copy(carried, best, carried));
    Some(statements)
}
