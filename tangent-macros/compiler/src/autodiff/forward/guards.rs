//! Gives each chain of tangents one test for the edge rules, in place of one for each term.
//!
//! A tangent is linear in those before it, so one that is not finite is still not finite at the end of the plain chain. A
//! finite number there is the careful result too.

use crate::ir::{BinOp, Block, Expr, Kind, Op, Role, Stmt, Value, Var, Vars, each_block, each_statement};
use std::collections::BTreeMap;

/// Everything that a chain reads stays alive until its test, so a long one would run out of registers.
const MAX_LINKS: usize = 12;

/// A tangent that is computed plainly, and its careful formula.
type Link = (Var, Expr);

/// Expects a finished tangent function of first order.
pub fn merge_guards(vars: &mut Vars, body: &mut Block) {
    let mut mentions = BTreeMap::<Var, usize>::new();
    each_statement(body, &mut |stmt| {
        stmt.mentions().into_iter().for_each(|var| *mentions.entry(var).or_default() += 1)
    });
    each_block(body, &mut |block| {
        let is_link = links(vars, block, &mentions);
        let mut chains = BTreeMap::<Var, Vec<Link>>::new();
        for (mut stmt, is_link) in std::mem::take(block).into_iter().zip(is_link) {
            if let Some((tangent, careful)) = formula(vars, &stmt).map(|(tangent, it)| (tangent, it.clone()))
            {
                let mut chain: Vec<Link> =
                    careful.mentions().iter().filter_map(|var| chains.remove(var)).flatten().collect();
                let guards = guard_count(&careful);
                if is_link && chain.len() < MAX_LINKS && (guards > 0 || !chain.is_empty()) {
                    set_formula(&mut stmt, plain(&careful));
                    chain.push((tangent, careful));
                    chains.insert(tangent, chain);
                } else if guards > 1 || !chain.is_empty() {
                    let tested = tested(vars, (tangent, careful), chain, &stmt, block);
                    set_formula(&mut stmt, tested.into());
                }
            }
            block.push(stmt);
        }
    });
}

/// For a tangent function whose caller tests the result.
pub fn without_guards(body: &mut Block) {
    each_block(body, &mut |block| {
        block.iter_mut().flat_map(Stmt::exprs_mut).for_each(make_plain);
    });
}

/// The tangent variable that a statement computes or writes to, and the arithmetic that it takes.
fn formula<'a>(vars: &Vars, stmt: &'a Stmt) -> Option<(Var, &'a Expr)> {
    let (tangent, expr) = match &stmt.kind {
        Kind::Let(var, Some(value)) => (*var, &value.expr),
        Kind::Assign(place, Value { expr, .. }) | Kind::Update(place, _, expr) => (place.root_var()?, expr),
        _ => return None,
    };
    let is_arithmetic =
        matches!(expr, Expr::Binary(..) | Expr::Neg(_) | Expr::Op(Op::Along | Op::AlongPole, _));
    (vars[tangent].tangent_of.is_some() && is_arithmetic && expr.only_reads()).then_some((tangent, expr))
}

fn set_formula(stmt: &mut Stmt, new: Expr) {
    match &mut stmt.kind {
        Kind::Update(_, _, expr) => *expr = new,
        kind => kind.value_mut().into_iter().for_each(|value| value.expr = new.clone()),
    }
}

/// For each statement, whether its tangent goes into one later formula and nowhere else, and can be computed again there.
fn links(vars: &Vars, block: &[Stmt], mentions: &BTreeMap<Var, usize>) -> Vec<bool> {
    let mut in_one_formula = BTreeMap::<Var, usize>::new();
    for (_, expr) in block.iter().filter_map(|stmt| formula(vars, stmt)) {
        let mut own = BTreeMap::<Var, usize>::new();
        each_linear(expr, &mut |var| *own.entry(var).or_default() += 1);
        in_one_formula.extend(own);
    }
    let is_link = |stmt: &Stmt| {
        let Some((tangent, expr)) = formula(vars, stmt).filter(|_| matches!(stmt.kind, Kind::Let(..))) else {
            return false;
        };
        let is_steady = |var: &Var| !vars.may_change(*var) && vars[*var].ty.peeled().is_scalar();
        is_steady(&tangent)
            && expr.mentions().iter().all(is_steady)
            && in_one_formula.get(&tangent) == mentions.get(&tangent)
    };
    block.iter().map(is_link).collect()
}

/// Visits the variables that a formula only adds, multiplies and divides.
fn each_linear(expr: &Expr, visit: &mut impl FnMut(Var)) {
    match expr {
        Expr::Binary(..) | Expr::Neg(_) | Expr::Op(Op::Along | Op::AlongPole, _) => {
            expr.operands().into_iter().for_each(|operand| each_linear(operand, visit));
        }
        other => other.as_var().into_iter().for_each(visit),
    }
}

fn guard_count(expr: &Expr) -> usize {
    let mut count = 0;
    expr.visit(&mut |part| count += usize::from(matches!(part.as_op(), Some(Op::Along | Op::AlongPole))));
    count
}

fn plain(careful: &Expr) -> Expr {
    let mut plain = careful.clone();
    make_plain(&mut plain);
    plain
}

fn make_plain(formula: &mut Expr) {
    formula.rewrite(&mut drop_guard);
    formula.rewrite(&mut share_division);
}

/// Leaves the term of an edge rule.
pub fn drop_guard(part: &mut Expr) {
    if let Expr::Op(Op::Along | Op::AlongPole, operands) = part {
        *part = operands.swap_remove(1);
    }
}

/// Turns the plain tangent of a quotient, `d_a / b - d_b / b * y`, into `(d_a - d_b * y) / b`.
fn share_division(sum: &mut Expr) {
    if let Expr::Binary(BinOp::Add, by_dividend, by_divisor) = sum
        && let Expr::Binary(BinOp::Div, d_a, b) = &**by_dividend
        && let Expr::Binary(BinOp::Mul, negated, y) = &**by_divisor
        && let Expr::Neg(relative) = &**negated
        && let Expr::Binary(BinOp::Div, d_b, divisor) = &**relative
        && divisor == b
        && b.only_reads()
    {
        let moved = Expr::binary(BinOp::Mul, (**d_b).clone(), (**y).clone());
        *sum = Expr::binary(BinOp::Div, Expr::binary(BinOp::Sub, (**d_a).clone(), moved), (**b).clone());
    }
}

/// Computes the end of a chain plainly, and if that is not finite, the whole chain again with its rules.
fn tested(
    vars: &mut Vars,
    (tangent, mut careful): Link,
    chain: Vec<Link>,
    stmt: &Stmt,
    block: &mut Block,
) -> Var {
    let (span, of) = (stmt.span, vars[tangent].tangent_of);
    let ty = crate::ir::float_kind(vars, &careful).map_or(crate::ir::Ty::Unknown, crate::ir::Ty::Float);
    let mut new = |name: &str| vars.add(name, Role::Temporary, ty.clone(), span);
    let (quick, result) = (new("plain"), new("d"));
    block.push(Kind::define(quick, plain(&careful)).at(span));
    let (mut otherwise, mut renamed) = (Block::new(), BTreeMap::<Var, Var>::new());
    let rename = |expr: &mut Expr, renamed: &BTreeMap<Var, Var>| {
        expr.rewrite(&mut |part| {
            part.as_var().and_then(|var| renamed.get(&var)).into_iter().for_each(|&var| *part = var.into())
        });
    };
    for (link, mut formula) in chain {
        rename(&mut formula, &renamed);
        let again = new("careful");
        renamed.insert(link, again);
        otherwise.push(Kind::define(again, formula).at(span));
    }
    rename(&mut careful, &renamed);
    otherwise.push(Kind::Yield(result, Value::passive(careful)).at(span));
    let then = vec![Kind::Yield(result, Value::passive(quick)).at(span)];
    let condition = Expr::op(Op::IsUsable, [quick.into()]);
    block.push(Kind::If { result: Some(result), condition, then, otherwise }.at(span));
    vars[result].tangent_of = of;
    result
}
