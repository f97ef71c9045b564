//! Gathers what a loop adds to neighbouring elements of one adjoint, so that it writes each element once.
//!
//! `d[i] += a; d[i + 1] += b` keeps `b` in a local until the next iteration. Besides saving loads and stores, that
//! stops LLVM from pairing the two into vector accesses that overlap, each of which would stall the next.

use super::{Loop, name_of};
use crate::analysis::dependence::{Dependences, Mode, Pattern};
use crate::ir::{BinOp, Block, Expr, Kind, Place, Role, Step, Value, Var, Vars, float_kind};
use std::collections::BTreeSet;

/// The farthest that neighbours lie apart.
const REACH: i64 = 4;

/// How far `other` lies above `pattern`, if the two are runs that stay close together.
pub fn distance(pattern: &Pattern, other: &Pattern) -> Option<i64> {
    match (pattern, other) {
        (Pattern::Strided { prefix, index }, Pattern::Strided { prefix: theirs, index: other })
            if prefix == theirs && index.stride == 1 =>
        {
            index.distance_to(other).filter(|distance| distance.abs() <= REACH)
        }
        _ => None,
    }
}

/// The adjoints to which every iteration adds at several neighbouring elements, and nowhere else.
pub fn candidates(vars: &Vars, dependences: &Dependences) -> BTreeSet<Var> {
    let roots: BTreeSet<Var> = dependences.accesses.iter().map(|access| access.root).collect();
    let rolls = |&root: &Var| {
        let Some(first) = dependences.to(root).next() else { return false };
        matches!(vars[root].role, Role::Adjoint(_))
            && dependences.to(root).any(|access| access.pattern != first.pattern)
            && dependences.to(root).all(|access| {
                access.mode == Mode::Add
                    && !access.conditional
                    && distance(&first.pattern, &access.pattern).is_some()
            })
    };
    roots.into_iter().filter(rolls).collect()
}

/// For a loop that runs up over `0..count`. Returns the statements that add what is left after it.
pub fn run(vars: &mut Vars, looping: &mut Loop, outside: &Block, before: &mut Block) -> Block {
    let dependences = looping.dependences(vars, outside);
    let roots = candidates(vars, &dependences).into_iter();
    roots.filter_map(|root| roll(vars, looping, &dependences, root, before)).flatten().collect()
}

fn roll(
    vars: &mut Vars,
    looping: &mut Loop,
    dependences: &Dependences,
    root: Var,
    before: &mut Block,
) -> Option<Block> {
    let (span, first) = (looping.span, &dependences.to(root).next()?.pattern);
    let lowest = &dependences.to(root).min_by_key(|access| distance(first, &access.pattern))?.pattern;
    let Pattern::Strided { prefix, index } = lowest else { return None };
    let element = |at: Expr| Place { path: prefix.clone(), ..root.into() }.then(Step::Index(at));
    let kind = float_kind(vars, &Expr::Read(element(Expr::Int(0))))?;
    let offsets: Vec<Option<usize>> = (looping.body.iter())
        .map(|stmt| {
            let place = stmt.place().filter(|place| place.root_var() == Some(root))?;
            distance(lowest, &dependences.pattern(vars, place)).map(|offset| offset as usize)
        })
        .collect();
    if offsets.iter().flatten().count() != dependences.to(root).count() {
        return None;
    }

    // LLVM folds `-0.0 + x`.
    let zero = Expr::Float(-0.0, kind.clone());
    let sums: Vec<Var> = (0..=*offsets.iter().flatten().max()?)
        .map(|offset| {
            let name = format!("{}_{}", name_of(vars, root), ["here", "next", "after"][offset.min(2)]);
            let sum = vars.add(name, Role::Support, crate::ir::Ty::Float(kind.clone()), span);
            vars[sum].mutable = true;
            before.push(Kind::define(sum, zero.clone()).at(span));
            sum
        })
        .collect();
    for (stmt, offset) in looping.body.iter_mut().zip(offsets) {
        if let (Some(place), Some(offset)) = (stmt.place_mut(), offset) {
            *place = sums[offset].into();
        }
    }
    let add = |at: Expr, sum: Var| {
        Kind::Update(element(index.offset.clone().plus(at)), BinOp::Add, sum.into()).at(span)
    };
    looping.body.push(add(looping.index.into(), sums[0]));
    let shifted = sums[1..].iter().map(|&sum| Expr::from(sum)).chain([zero]);
    for (&sum, value) in sums.iter().zip(shifted) {
        looping.body.push(Kind::Assign(sum.into(), Value::passive(value)).at(span));
    }
    let left = sums[..sums.len() - 1].iter().zip(0..);
    Some(left.map(|(&sum, offset)| add(looping.end.clone().plus(Expr::Int(offset)), sum)).collect())
}
