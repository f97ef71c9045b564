//! Computes the terms of the function's own sums in lanes. They are still added one by one, so the value keeps every bit.
//!
//! Only outermost loops gain: the processor overlaps the sums of an inner one, and `unroll_and_jam` interleaves them.

use super::{Loop, Rebased, each_place, rebase, slices, sums};
use crate::ir::{BinOp, Block, Cost, Expr, Kind, Op, Place, Step, Stmt, Value, Var, Vars};
use std::collections::BTreeMap;

/// With fewer operations, a term is ready before the last addition is.
const MIN_OPERATIONS: usize = 4;
/// As in the runtime's `sum_in_order`.
const BLOCK: i64 = 64;

/// Expects a tidy forward sweep. Under `fast_math` it `may_regroup`, and adds the terms in lanes too.
pub fn run(vars: &mut Vars, forward: &mut Block, may_regroup: bool) {
    for mut stmt in std::mem::take(forward) {
        if matches!(stmt.kind, Kind::Scope { .. } | Kind::If { .. }) {
            stmt.blocks_mut().into_iter().for_each(|inner| run(vars, inner, may_regroup));
        }
        forward.extend(in_blocks(vars, &stmt, may_regroup).unwrap_or_else(|| vec![stmt]));
    }
}

fn in_blocks(vars: &mut Vars, stmt: &Stmt, may_regroup: bool) -> Option<Block> {
    let mut looping = Loop::of(vars, stmt)?;
    let total =
        looping.body.last()?.place()?.as_var().filter(|&it| vars[it].ty.is_float() && !vars[it].guessed)?;
    // What nothing reads is there for its panic.
    let statements = looping.body.len();
    looping.prune();
    (looping.body.len() == statements).then_some(())?;
    read_through_windows(&mut looping);
    pays(vars, &looping).then_some(())?;
    let Rebased { non_empty, mut block, outside, is_rebased, .. } = rebase(vars, &mut looping);
    is_rebased.then_some(())?;
    slices::cut(vars, &mut looping, &outside, &mut block);
    looping.prune();
    // Before edition 2021 a closure borrows a whole variable, of which another part may be lent or moved.
    let locals = looping.locals();
    let is_shared = |var: Var| {
        locals.contains(&var)
            || vars[var].ty.is_scalar()
            || vars[var].ty.is_ref() && !vars[var].ty.is_mut_ref()
    };
    looping.body.iter().flat_map(Stmt::exprs).flat_map(Expr::mentions).all(is_shared).then_some(())?;
    block.extend(sums::in_lanes(vars, &looping)?);
    if !may_regroup {
        let last = block.last_mut()?;
        let Kind::Update(_, BinOp::Add, Expr::Op(Op::SumInLanes, operands)) = &last.kind else { return None };
        let sum = Expr::op(Op::SumInOrder, [total.into(), operands[0].clone(), operands[1].clone()]);
        last.kind = Kind::Assign(total.into(), Value::passive(sum));
    }
    Some(vec![Kind::when(non_empty, block).at(stmt.span)])
}

/// Whether a loop may be long, and only forms a term that takes a while and that lanes can compute.
fn pays(vars: &Vars, looping: &Loop) -> bool {
    let (mut operations, mut has_call) = (0, false);
    for expr in looping.body.iter().flat_map(Stmt::exprs) {
        expr.visit(&mut |part| {
            let is_float = part.place().is_none() && crate::ir::float_kind(vars, part).is_some();
            operations += usize::from(is_float && part.cost() > Cost::Free);
            has_call |= part.cost() == Cost::Call;
        });
    }
    let is_local = |stmt: &Stmt| matches!(stmt.kind, Kind::Let(_, Some(_)) | Kind::Comment(_));
    looping.body.split_last().is_some_and(|(_, rest)| rest.iter().all(is_local))
        && looping.end.as_int().is_none_or(|end| end >= BLOCK)
        && operations >= MIN_OPERATIONS
        && !(has_call || looping.reversed)
}

/// Turns `w[1]` into `x[i + 1]`, after `let w = &x[i..i + 2]`. The last element must be read, so that it checks the range.
fn read_through_windows(looping: &mut Loop) {
    let mut reads = Vec::new();
    each_place(&mut looping.body, &mut |place| reads.push(place.clone()));
    let window = |stmt: &Stmt| {
        let Kind::Let(var, Some(Value { expr: Expr::Borrow { place, .. }, .. })) = &stmt.kind else {
            return None;
        };
        let (Step::Range(start, end), prefix) = place.path.split_last()? else { return None };
        let (len, whole) = (
            end.clone().minus(start.clone()).as_int()?,
            Place { root: place.root.clone(), path: prefix.to_vec() },
        );
        let is_last = |it: &Place| {
            it.root_var() == Some(*var)
                && matches!(it.path.first(), Some(Step::Index(at)) if at.as_int() == Some(len - 1))
        };
        reads.iter().any(is_last).then(|| (*var, (whole, start.clone(), len)))
    };
    let windows: BTreeMap<Var, (Place, Expr, i64)> = looping.body.iter().filter_map(window).collect();
    let element = |place: &Place| {
        let (mut whole, start, len) = windows.get(&place.root_var()?)?.clone();
        let (Step::Index(at), rest) = place.path.split_first()? else { return None };
        (0..len).contains(&at.as_int()?).then_some(())?;
        whole.path.push(Step::Index(start.plus(at.clone())));
        whole.path.extend_from_slice(rest);
        Some(whole)
    };
    each_place(&mut looping.body, &mut |place| {
        if let Some(element) = element(place) {
            *place = element;
        }
    });
}
