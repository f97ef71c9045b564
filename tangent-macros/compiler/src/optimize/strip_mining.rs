//! Runs a fused loop with a long body in batches: some iterations, and then their adjoints.
//!
//! An iteration and its adjoint form one chain of dependent operations. A processor overlaps two short chains with
//! their neighbours far better than one long one.

use crate::ir::{
    BinOp, Block, Code, Expr, Kind, Label, Op, Role, Stmt, Ty, Value, Var, Vars, each_block, each_statement,
    free_in, statement_count,
};
use std::collections::{BTreeMap, BTreeSet};

/// A shorter adjoint does not repay its records.
const MIN_STATEMENTS: usize = 30;

/// `fused` has the number of statements in each loop before its adjoint.
pub fn run(vars: &mut Vars, forward: &mut Block, fused: &BTreeMap<Label, usize>) {
    each_block(forward, &mut |block| {
        for stmt in std::mem::take(block) {
            let users =
                stmt.label().filter(|label| !vars.marks.contains_key(label)).and_then(|it| fused.get(&it));
            match users.and_then(|&users| batched(vars, &stmt, users)) {
                Some(statements) => block.extend(statements),
                None => block.push(stmt),
            }
        }
    });
}

fn batched(vars: &mut Vars, looping: &Stmt, users: usize) -> Option<Block> {
    let Kind::For { label, index, start, end, reversed: false, body } = &looping.kind else { return None };
    let (users, adjoint) = body.split_at_checked(users)?;
    let recorded = recorded(vars, *index, users, adjoint).filter(|_| is_long_chain(body, adjoint))?;
    if !end.is_pure() || end.mentions().into_iter().any(|var| vars.may_change(var)) {
        return None;
    }
    let span = looping.span;
    let [next, last, batch, trip] =
        ["next", "batch_end", "batch", "_trip"].map(|it| vars.add(it, Role::Support, Ty::Unknown, span));
    (vars[next].mutable, vars[batch].mutable) = (true, true);
    let range = |op| Expr::Op(op, vec![next.into(), end.clone()]);
    let push = Expr::op(Op::Push, [batch.into(), Expr::tuple(&recorded)]);
    let pattern = Code::pattern(Code::grouped(0, recorded.len()), &recorded, span);
    let value = Expr::op(Op::Pop, [batch.into()]);
    let pop = Kind::Bind { pattern, bindings: recorded.clone(), value, otherwise: None };
    let over = |label, index, start, end, body| {
        Kind::For { label, index, start, end, reversed: false, body }.at(span)
    };
    let count = Expr::op(Op::RecordCount, [batch.into()]);
    let body = vec![
        Kind::define(last, range(Op::BatchEnd)).at(span),
        Kind::define(batch, Expr::op(Op::NewBatch, [])).at(span),
        over(*label, *index, next.into(), last.into(), [users, &[Kind::Do(push).at(span)]].concat()),
        over(vars.label("each"), trip, Expr::Int(0), count, [&[pop.at(span)], adjoint].concat()),
        Kind::Assign(next.into(), Value::passive(last)).at(span),
    ];
    let condition = Some(Expr::binary(BinOp::Gt, range(Op::RangeLen), Expr::Int(0)));
    Some(vec![
        Kind::define(next, Expr::Op(Op::RangeStart, vec![start.clone(), end.clone()])).at(span),
        Kind::Loop { label: vars.label("batches"), result: None, condition, body }.at(span),
    ])
}

/// An inner loop has work of its own to overlap, unless it is short enough to be unrolled.
fn is_long_chain(body: &[Stmt], adjoint: &[Stmt]) -> bool {
    let mut is_straight = !body.iter().any(Stmt::escapes);
    each_statement(body, &mut |stmt| {
        is_straight &= match &stmt.kind {
            Kind::For { end, .. } => end.as_int().is_some_and(|end| end <= 4),
            Kind::Each { .. } | Kind::Loop { .. } | Kind::Lambda { .. } | Kind::Call(_) | Kind::Item(_) => {
                false
            }
            _ => true,
        };
    });
    is_straight && statement_count(adjoint) >= MIN_STATEMENTS
}

/// What the adjoint needs of its iteration, if a record can hold all that and the rest stays as it is.
fn recorded(vars: &Vars, index: Var, users: &[Stmt], adjoint: &[Stmt]) -> Option<Vec<Var>> {
    let own: BTreeSet<Var> = users.iter().flat_map(Stmt::declares).chain([index]).collect();
    let mut written = BTreeSet::new();
    each_statement(users, &mut |stmt| {
        written
            .extend(stmt.writes().into_iter().flat_map(|var| [Some(var), vars.owner(&var.into())]).flatten());
    });
    let mut lasting = BTreeSet::from([index]);
    for stmt in users {
        let is_lasting =
            |var: Var| !written.contains(&var) && (lasting.contains(&var) || !own.contains(&var));
        let borrows_outside = matches!(stmt.exprs()[..], [Expr::Borrow { place, .. } | Expr::Read(place)]
            if place.root_var().is_some_and(|root| is_lasting(root) && (!own.contains(&root) || vars[root].ty.is_ref())));
        let can_leave = |&var: &Var| match &vars[var].ty {
            Ty::Ref { mutable, .. } => !mutable && borrows_outside,
            ty => ty.is_copy() && ty.holds_numbers() && !vars[var].guessed,
        };
        lasting.extend(stmt.declares().into_iter().filter(can_leave).collect::<Vec<_>>());
    }
    let (needed, outer): (Vec<Var>, Vec<Var>) =
        free_in(adjoint).into_iter().partition(|var| own.contains(var));
    let is_steady = |var: &Var| {
        !written.contains(var) && vars.owner(&(*var).into()).is_none_or(|it| !written.contains(&it))
    };
    // A record is only read.
    each_statement(adjoint, &mut |stmt| stmt.writes().iter().for_each(|var| _ = lasting.remove(var)));
    (needed.iter().all(|var| lasting.contains(var)) && outer.iter().all(is_steady)).then_some(needed)
}
