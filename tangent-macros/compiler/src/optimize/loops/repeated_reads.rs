//! Records a run of elements once, where an inner loop would record it again in each iteration of an outer one.
//!
//! So a product of a matrix with a vector that changes later records the vector, and not a whole matrix. An elimination
//! records its pivot row once. The copy is made after the outer loop, which has then shown how far the run goes. Expects pushes and pops.

use super::{Loop, name_of};
use crate::analysis::Views;
use crate::analysis::dependence::{Dependences, Overwrites, Pattern};
use crate::ir::{
    Block, Expr, Kind, Label, Op, Place, Role, Step, Stmt, Ty, Value, Var, Vars, each_block, each_statement,
};
use crate::optimize::rename::twin;
use std::collections::{BTreeMap, BTreeSet};

/// A value that is no longer on its old stack.
struct Moved {
    value: Var,
    old: Var,
    elements: Var,
    /// How many elements each run of the outer loop has left there.
    counts: Var,
    count: Var,
    name: String,
}

pub fn run(vars: &mut Vars, forward: &mut Block, backward: &mut Block, fused: &BTreeSet<Label>) {
    super::super::flatten::backward(backward);
    let mut undoing = BTreeMap::new();
    each_statement(backward, &mut |outer| {
        let Kind::For { label, index, body, .. } = &outer.kind else { return };
        let inner = body.iter().filter(|_| !fused.contains(label)).filter_map(popping);
        undoing.extend(inner.map(|(stack, inner)| (stack, [*index, inner])));
    });
    if undoing.is_empty() {
        return;
    }
    let (mut moved, overwrites) = (Vec::new(), Overwrites::of(vars, forward));
    each_block(forward, &mut |block| {
        for mut outer in std::mem::take(block) {
            let mut after = Block::new();
            while let Some(one) = move_push(vars, &mut outer, &undoing, &overwrites, [block, &mut after]) {
                moved.push(one);
            }
            block.extend([outer].into_iter().chain(after));
        }
    });
    for one in moved {
        let is_emptied = replace_pop(vars, backward, &one);
        forward.retain(|stmt| !is_emptied || stmt.declared_stack() != Some(one.old));
        let declare = |stack: Var| Kind::define(stack, Expr::op(Op::NewStack, [])).at(vars[stack].span);
        forward.splice(0..0, [one.elements, one.counts].map(declare));
    }
}

/// The stack that each step of a `for` loop starts by popping, and the loop's index.
fn popping(stmt: &Stmt) -> Option<(Var, Var)> {
    let Kind::For { index, start, end, body, .. } = &stmt.kind else { return None };
    let Kind::Pop(stack, _) = body.iter().find(|it| !matches!(it.kind, Kind::Comment(_)))?.kind else {
        return None;
    };
    (start.is_pure() && end.is_pure()).then_some((stack, *index))
}

/// Takes one value out of the push of a loop directly inside `outer`, and adds what goes before and after that.
fn move_push(
    vars: &mut Vars,
    outer: &mut Stmt,
    undoing: &BTreeMap<Var, [Var; 2]>,
    overwrites: &Overwrites,
    [before, after]: [&mut Block; 2],
) -> Option<Moved> {
    let Kind::For { index, body, .. } = &outer.kind else { return None };
    let (span, outer_index) = (outer.span, *index);
    let (at, old, value, first) = body.iter().enumerate().find_map(|(at, inner)| {
        let Kind::For { index: step, body: steps, .. } = &inner.kind else { return None };
        let (Kind::Push(stack, values), steps) = steps.split_last().map(|(last, rest)| (&last.kind, rest))?
        else {
            return None;
        };
        undoing.get(stack).filter(|indices| **indices == [*index, *step])?;
        let (around, inside) = (Dependences::of_loop(vars, outer), Dependences::from_start(vars, inner)?);
        let views = Views::of(vars, body[..at].iter().chain(steps));
        steps.iter().find_map(|stmt| {
            let Kind::Let(value, Some(Value { expr: Expr::Read(place), .. })) = &stmt.kind else {
                return None;
            };
            (values.contains(&(*value).into()) && vars[*value].ty.is_float() && !vars[*value].mutable)
                .then_some(())?;
            let place = views.behind(place);
            let Pattern::Strided { prefix, index } = inside.pattern(vars, &place) else { return None };
            let is_run =
                index.stride == 1 && prefix.len() + 1 == place.path.len() && vars.type_of(&place).is_float();
            let first = Place { path: prefix, ..place.clone() }.then(Step::Index(index.offset));
            let is_steady = |var| around.is_steady(var);
            let is_kept = |root| {
                is_steady(root)
                    || !around.is_local(root) && overwrites.miss_during(vars, &place, *value, outer_index)
            };
            (is_run
                && first.operands().into_iter().flat_map(Expr::mentions).all(is_steady)
                && first.root_var().is_none_or(is_kept))
            .then_some((at, *stack, *value, first))
        })
    })?;

    let [elements, counts] = ["stack", "counts"].map(|name| vars.add(name, Role::Support, Ty::Unknown, span));
    let [reach, count, step] =
        ["reach", "count", "k"].map(|name| vars.add(name, Role::Temporary, Ty::Int, span));
    [elements, counts, reach].into_iter().for_each(|var| vars[var].mutable = true);
    let body = outer.blocks_mut().pop()?;
    let Kind::For { start, end, body: steps, .. } = &mut body[at].kind else { return None };
    let further = Expr::op(Op::Longer, [reach.into(), length(start, end)]);
    if let Some(Stmt { kind: Kind::Push(_, mut values), span }) = steps.pop() {
        values.retain(|it| it.as_var() != Some(value));
        steps.extend((!values.is_empty()).then(|| Kind::Push(old, values).at(span)));
    }
    body.insert(at, Kind::Assign(reach.into(), Value::passive(further)).at(span));

    let (mut element, copy) = (first, twin(vars, value));
    if let Some(Step::Index(position)) = element.path.last_mut() {
        *position = position.clone().plus(step.into());
    }
    let name = name_of(vars, element.root_var().unwrap_or(value));
    let body = vec![
        Kind::define(copy, Expr::Read(element)).at(span),
        Kind::Push(elements, vec![copy.into()]).at(span),
    ];
    let copying = Loop { index: step, start: Expr::Int(0), end: count.into(), reversed: false, body, span };
    before.push(Kind::define(reach, Expr::Int(0)).at(span));
    after.extend([
        Kind::define(count, reach).at(span),
        copying.into_statement(vars),
        Kind::Push(counts, vec![count.into()]).at(span),
    ]);
    Some(Moved { value, old, elements, counts, count, name })
}

/// Of a range that may be empty.
fn length(start: &Expr, end: &Expr) -> Expr {
    match start.as_int() {
        Some(0) => end.clone(),
        _ => Expr::op(Op::Longer, [end.clone(), start.clone()]).minus(start.clone()),
    }
}

/// Tells whether the old stack is left unused.
fn replace_pop(vars: &mut Vars, backward: &mut Block, moved: &Moved) -> bool {
    let &Moved { value, old, elements, counts, count, .. } = moved;
    let (span, mut is_emptied) = (vars[value].span, false);
    let pops_old = |stmt: &Stmt| popping(stmt).is_some_and(|(stack, _)| stack == old);
    let [all, run] = ["then", "records"].map(|suffix| {
        vars.add(format!("{}_{suffix}", moved.name), Role::Support, Ty::reference(false, Ty::Unknown), span)
    });
    each_block(backward, &mut |block| {
        let is_outer =
            |stmt: &Stmt| matches!(&stmt.kind, Kind::For { body, .. } if body.iter().any(pops_old));
        let Some(at) = block.iter().position(is_outer) else { return };
        let Kind::For { body, .. } = &mut block[at].kind else { return };
        let Some(inner) = body.iter().position(pops_old) else { return };
        let Kind::For { index, start, end, body: steps, .. } = &mut body[inner].kind else { return };
        let Some(pop) = steps.iter().position(|it| matches!(it.kind, Kind::Pop(..))) else { return };
        steps.insert(
            pop + 1,
            Kind::define(
                value,
                Expr::Read(Place::from(run).then(Step::Index(Expr::from(*index).minus(start.clone())))),
            )
            .at(span),
        );
        if let Kind::Pop(_, values) = &mut steps[pop].kind {
            values.retain(|&it| it != value);
            is_emptied = values.is_empty();
        }
        steps.drain(pop..pop + usize::from(is_emptied));
        let cut = Expr::borrow(false, Place::from(all).then(Step::Range(Expr::Int(0), length(start, end))));
        body.insert(inner, Kind::define(run, cut).at(span));

        let holes = [elements.into(), count.into()];
        block.insert(at + 1, Kind::Do(Expr::op(Op::DiscardRecords, holes.clone())).at(span));
        block.splice(
            at..at,
            [
                Kind::Pop(counts, vec![count]).at(span),
                Kind::define(all, Expr::op(Op::LastRecords, holes)).at(span),
            ],
        );
    });
    is_emptied
}
