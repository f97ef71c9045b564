//! Three loops around `sum += a * b`, where each factor leaves out one index. That is a matrix product, however it is stored.
//!
//! The factors are copied to two matrices, and `rt::contract` multiplies those, so its adjoints are two more products. A sum
//! that starts from a literal is the product's entry. Any other is formed by the user's loops as a constant, and then gets
//! its derivative from an entry whose value is a zero.

use super::Rewritten;
use super::nest::{Nest, Slice};
use super::writer::{Writer, element};
use crate::ir::{
    Argument, BinOp, Block, Call, Callee, Expr, Kind, Op, Role, Rule, RuntimeRule, Stmt, Var, Vars,
};
use crate::optimize::rename::Renaming;

/// A factor, and the level of the loop that only it follows.
struct Factor {
    value: Var,
    slice: Slice,
    level: usize,
}

pub fn rewrite(vars: &mut Vars, nest: &Nest) -> Option<Rewritten> {
    let product = nest.definition(nest.term).filter(|it| matches!(it.rule, Rule::Primitive))?;
    let Expr::Binary(BinOp::Mul, left, right) = &product.expr else { return None };
    let (values, slices) =
        ([left.as_var()?, right.as_var()?], [nest.slice(vars, left)?, nest.slice(vars, right)?]);
    let [inner] = Vec::from_iter(&slices[0].levels & &slices[1].levels)[..] else { return None };
    let factor = |(value, slice): (Var, Slice)| {
        let [level] = Vec::from_iter(slice.levels.iter().copied().filter(|&it| it != inner))[..] else {
            return None;
        };
        (vars[value].ty.is_float() && !vars[value].guessed).then_some(Factor { value, slice, level })
    };
    let mut factors: Vec<Factor> = values.into_iter().zip(slices).map(factor).collect::<Option<_>>()?;
    factors.sort_by_key(|it| it.level);
    let (kind, way_to_sum) = (vars[nest.term].ty.float_kind()?.clone(), way_to_sum(vars, nest, inner)?);
    if !nest.only_adds(vars, inner) {
        return None;
    }
    let start = nest.start(vars).filter(|_| inner == 2 && nest.op == BinOp::Add);

    let mut writer = Writer::new(vars, nest, Op::NewProductExtents)?;
    let mut arguments: Vec<Argument> = Vec::new();
    for (Factor { value, slice, level }, name) in factors.iter().zip(["left", "right"]) {
        let levels = [inner.min(*level), inner.max(*level)];
        let [rows, columns] = levels.map(|level| writer.extents[level]);
        let zero = Expr::Float(0.0, kind.clone());
        let matrix =
            writer.buffer(name, writer.vars[*value].varying, zero, Expr::from(rows).times(columns.into()));
        writer.sweep(levels, slice, *value, |writer, at, value| {
            Kind::Assign(element(matrix, at, columns), writer.read(value.into()))
        });
        let place = Some(matrix.into());
        arguments.push(Argument {
            expr: Expr::borrow(false, matrix),
            place,
            written: false,
            shared: true,
            closure: None,
        });
    }
    let [rows, columns] = [factors[0].level, factors[1].level];
    let mut shape: Vec<Expr> = [rows, inner, columns].map(|level| writer.extents[level].into()).into();
    shape.extend([Expr::bool(inner < rows), Expr::bool(columns < inner)]);
    let neutral = Expr::Float(if nest.op == BinOp::Add { -0.0 } else { 0.0 }, kind);
    shape.extend([start.cloned().unwrap_or(neutral), Expr::bool(start.is_some())]);
    arguments.push(Argument {
        expr: Expr::Op(Op::NewContraction, shape),
        place: None,
        written: false,
        shared: false,
        closure: None,
    });
    let (result, callee) = (writer.floats("products", true), Callee::Runtime(RuntimeRule::Contract));
    let call =
        Call { result, pullback: None, callee, arguments, may_be_plain: false, target: Default::default() };
    writer.before.push(writer.at(Kind::Call(call)));

    let entry =
        element(result, [rows, columns].map(|level| nest.loops[level].index), writer.extents[columns]);
    let instead = match start {
        Some(_) => vec![writer.at(Kind::Assign(nest.sum.clone(), writer.read(entry)))],
        None => {
            let derivative = writer.vars.add(
                "t",
                Role::Temporary,
                writer.vars[nest.term].ty.clone(),
                writer.vars[nest.term].span,
            );
            writer.vars[derivative].varying = true;
            let mut added = way_to_sum;
            added.push(writer.at(Kind::Let(derivative, Some(writer.read(entry)))));
            added.push(writer.at(Kind::Update(nest.sum.clone(), nest.op, derivative.into())));
            for level in (inner + 1..3).rev() {
                added = vec![writer.looping(nest.loops[level].index, writer.extents[level], added)];
            }
            [as_constant(writer.vars, nest.loops[inner].stmt), Renaming::default().copy(writer.vars, &added)]
                .concat()
        }
    };
    let replacement = writer.either(inner, instead);
    Some(Rewritten { before: writer.before, looping: nest.loops[inner].label, replacement })
}

/// The definitions inside the summing loop that lead to the sum's place. `None` if that moves with the loop.
fn way_to_sum(vars: &Vars, nest: &Nest, inner: usize) -> Option<Block> {
    let mut needed = Expr::Read(nest.sum.clone()).mentions();
    needed.extend(Expr::Read(vars.resolve(nest.sum)).mentions());
    let mut statements = Block::new();
    for &stmt in nest.statements[nest.loops[inner].position..].iter().rev() {
        if stmt.declares().iter().any(|var| needed.contains(var)) {
            needed.extend(stmt.mentions());
            statements.insert(0, stmt.clone());
        }
    }
    (!needed.contains(&nest.loops[inner].index)).then_some(statements)
}

/// A copy of a loop in which no float has a derivative.
fn as_constant(vars: &mut Vars, looping: &Stmt) -> Block {
    let mut copy = Renaming::default().copy(vars, std::slice::from_ref(looping));
    copy[0].visit_mut(&mut |stmt| match &mut stmt.kind {
        Kind::Let(var, Some(value)) if vars[*var].target.is_none() => {
            (vars[*var].varying, value.rule) = (false, Rule::Passive)
        }
        Kind::For { label, .. } => *label = vars.label("each"),
        _ => {}
    });
    copy
}
