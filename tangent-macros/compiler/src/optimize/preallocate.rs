//! Makes room in a `Vec` before a counted loop that pushes to it once in every iteration. Expects A-normal form.
//!
//! An element's position then follows from the loop's index, and is not recorded. Floats that the loop does not read
//! again are written to their places, so that it can be vectorised.

use crate::ir::{
    BinOp, Block, Expr, Kind, Op, Place, Role, Rule, SeqKind, Step, Stmt, Ty, Value, Var, Vars, declared_in,
    each_block, each_statement,
};

pub fn run(vars: &mut Vars, body: &mut Block) {
    each_block(body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            if is_counted(vars, &stmt) {
                for vector in pushed_to(vars, &stmt) {
                    preallocate(vars, vector, &mut stmt, block);
                }
            }
            block.push(stmt);
        }
    });
}

fn is_counted(vars: &Vars, stmt: &Stmt) -> bool {
    let Kind::For { label, start, end, reversed: false, body, .. } = &stmt.kind else { return false };
    let is_fixed =
        |bound: &Expr| bound.is_pure() && bound.mentions().iter().all(|&var| !vars.may_change(var));
    !vars.marks.contains_key(label) && is_fixed(start) && is_fixed(end) && !body.iter().any(Stmt::escapes)
}

fn push(stmt: &Stmt) -> Option<(Var, &Expr)> {
    let Kind::Do(Expr::Op(Op::Append | Op::Extend, operands)) = &stmt.kind else { return None };
    Some((operands[0].as_var()?, &operands[1]))
}

/// The function's own varying `Vec`s whose lengths only one push in each iteration changes.
fn pushed_to(vars: &Vars, looping: &Stmt) -> Vec<Var> {
    let body = looping.blocks().swap_remove(0);
    let mut vectors: Vec<Var> = body.iter().filter_map(|stmt| Some(push(stmt)?.0)).collect();
    if vectors.is_empty() {
        return vectors;
    }
    let (own, mut written) = (declared_in(body), Vec::new());
    each_statement(body, &mut |stmt| written.extend(stmt.writes()));
    vectors.retain(|var| {
        let info = &vars[*var];
        matches!(info.ty, Ty::Seq(SeqKind::Vec, _))
            && (info.varying && !info.guessed && info.target.is_none() && !own.contains(var))
            && written.iter().filter(|it| *it == var).count() == 1
    });
    vectors
}

fn preallocate(vars: &mut Vars, vector: Var, looping: &mut Stmt, before: &mut Block) {
    let span = looping.span;
    let Kind::For { index, start, end, body, .. } = &mut looping.kind else { return };
    let Some(at) = body.iter().position(|stmt| push(stmt).is_some_and(|it| it.0 == vector)) else { return };
    let Some(Kind::Moved(moves)) = body.get(at + 1).map(|stmt| stmt.kind.clone()) else { return };
    let [(element, flows)] = &moves[..] else { return };
    let [Step::Index(position)] = &element.path[..] else { return };
    let is_length = |stmt: &Stmt| matches!(&stmt.kind, Kind::Let(var, Some(it)) if position.as_var() == Some(*var) && it.expr == Expr::Len(vector.into()));
    let Some(measured) = body[..at].iter().position(is_length) else { return };

    let mut define = |name: &str, value: Expr, before: &mut Block| {
        let var = vars.add(name, Role::Temporary, Ty::Int, span);
        before.push(Kind::define(var, value).at(span));
        Expr::from(var)
    };
    let first =
        if is_new(vector, before) { Expr::Int(0) } else { define("first", Expr::Len(vector.into()), before) };
    let count = define("count", Expr::op(Op::RangeLen, [start.clone(), end.clone()]), before);
    let done = match indexes_a_sequence(vars, *index, body) {
        true => Expr::from(*index).minus(start.clone()),
        false => Expr::op(Op::RangeLen, [start.clone(), (*index).into()]),
    };
    let mut mentions = 0;
    each_statement(body, &mut |stmt| {
        mentions += stmt.mentions().iter().filter(|&&var| var == vector).count()
    });
    if let Kind::Let(_, Some(value)) = &mut body[measured].kind {
        value.expr = first.clone().plus(done);
    }
    let room = match (vars[vector].ty.element(), push(&body[at])) {
        // One mention is that of the length, and the other the push.
        (Ty::Float(kind), Some((_, item))) if mentions == 2 => {
            let rule = if flows.is_empty() { Rule::Passive } else { Rule::Flows(flows.clone()) };
            body[at].kind = Kind::Assign(element.clone(), Value { expr: item.clone(), rule });
            body.remove(at + 1);
            Expr::op(Op::Lengthen, [Expr::borrow(true, vector), count, Expr::Float(0.0, kind)])
        }
        _ => Expr::op(Op::MakeRoom, [Expr::borrow(true, vector), count]),
    };
    before.push(Kind::Do(room).at(span));
}

/// Whether a `Vec` has just been made, and is empty.
fn is_new(vector: Var, before: &Block) -> bool {
    const NEAR: usize = 32;
    for stmt in before.iter().rev().take(NEAR) {
        let mut is_mentioned = false;
        stmt.visit(&mut |inner| is_mentioned |= inner.mentions().contains(&vector));
        match &stmt.kind {
            _ if is_mentioned => return false,
            Kind::Let(var, Some(value)) if *var == vector => return value.expr.as_op() == Some(Op::NewVec),
            _ => {}
        }
    }
    false
}

/// Whether the index is known to be a `usize`.
fn indexes_a_sequence(vars: &Vars, index: Var, body: &Block) -> bool {
    let is_it = |place: &Place| {
        place.path.iter().enumerate().any(|(depth, step)| {
            matches!(step, Step::Index(at) | Step::Range(at, _) if has_type_of(at, index))
                && vars
                    .type_of(&Place { root: place.root.clone(), path: place.path[..depth].to_vec() })
                    .is_seq()
        })
    };
    let mut found = false;
    for expr in body.iter().flat_map(Stmt::exprs) {
        expr.visit(&mut |part| found |= part.place().is_some_and(is_it));
    }
    found
}

fn has_type_of(position: &Expr, index: Var) -> bool {
    match position {
        Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, left, right) => {
            has_type_of(left, index) || has_type_of(right, index)
        }
        other => other.as_var() == Some(index),
    }
}
