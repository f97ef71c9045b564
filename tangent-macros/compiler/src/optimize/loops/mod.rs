//! Reshapes the innermost loops of the backward sweep so that LLVM vectorises them. Expects pushes and pops.
//!
//! A loop that qualifies counts from 0, reads its records and its operands from slices cut beforehand, and
//! runs upward if its iterations are independent. Whatever is evaluated ahead of the loop, its first or last
//! iteration would have evaluated too, so the whole is skipped when the range is empty.

mod fission;
mod gather;
mod normalize;
mod obstacles;
mod ordered_sums;
mod reads;
mod repeated_reads;
mod reserve;
mod slices;
mod stencils;
mod sums;
#[cfg(test)]
mod tests;
mod vector;
mod versioning;

use crate::analysis::dependence::{Dependences, Pattern};
use crate::analysis::effects::can_panic;
use crate::ir::{
    BinOp, Block, Effect, Expr, Kind, Label, Op, Place, Role, Root, Step, Stmt, Var, Vars, each_block,
    each_statement, is_primal, is_scalar,
};
use normalize::{count_from_zero, hoist_invariants, read_records};
pub use obstacles::{Obstacle, Verdict};
pub use ordered_sums::run as ordered_sums;
use proc_macro2::Span;
pub use reads::borrow as borrowed_reads;
pub use repeated_reads::run as repeated_reads;
pub use reserve::keep_pace;
use std::collections::BTreeSet;
pub use stencils::run as stencils;
pub use vector::has_vector_loop;
use versioning::Versioned;

/// LLVM unrolls a loop this short, and slices would only clutter it.
const UNROLLED: i64 = 4;
/// Longer bodies gain little, and comparing their accesses in pairs would take too long.
const MAX_STATEMENTS: usize = 300;

/// Adds to `verdicts` what became of each loop.
pub fn loops(
    vars: &mut Vars,
    forward: &mut Block,
    backward: &mut Block,
    verdicts: Option<&mut Vec<Verdict>>,
) {
    each_loop(vars, forward, backward, verdicts, reshape);
}

/// Keeps each loop whole, so that the iterations of a loop around it can share it.
pub fn loops_for_lanes(vars: &mut Vars, forward: &mut Block, backward: &mut Block) {
    each_loop(vars, forward, backward, None, |vars, mut looping| {
        let span = looping.span;
        let Rebased { non_empty, mut block, outside, after, is_rebased } = rebase(vars, &mut looping);
        looping.reversed &= !looping.dependences(vars, &outside).is_independent();
        let totals = sums::keep_elements_local(vars, &mut looping, &outside, &mut block);
        if is_rebased {
            slices::cut(vars, &mut looping, &outside, &mut block);
        }
        looping.prune();
        block.extend([looping.into_statement(vars)].into_iter().chain(totals).chain(after));
        if needs_an_iteration(vars, &block) { vec![Kind::when(non_empty, block).at(span)] } else { block }
    });
}

fn each_loop(
    vars: &mut Vars,
    forward: &mut Block,
    backward: &mut Block,
    mut verdicts: Option<&mut Vec<Verdict>>,
    reshape: fn(&mut Vars, Loop) -> Block,
) {
    super::flatten::backward(backward);
    each_block(backward, &mut |block| {
        for stmt in std::mem::take(block) {
            let reshaped = Loop::of(vars, &stmt).map(|innermost| reshape(vars, innermost));
            verdicts.iter_mut().for_each(|all| all.extend(Verdict::of(vars, &stmt, reshaped.as_ref())));
            block.extend(reshaped.unwrap_or_else(|| vec![stmt]));
        }
    });
    reserve::run(forward);
}

/// Reshapes the adjoints inside the fused loops of a forward sweep, whose own statements must stay as they are.
pub fn fused_loops(vars: &mut Vars, forward: &mut Block, fused: &BTreeSet<Label>) {
    each_block(forward, &mut |block| {
        for stmt in std::mem::take(block) {
            let looping =
                stmt.label().filter(|label| fused.contains(label)).and_then(|_| Loop::of(vars, &stmt));
            let rolls =
                |it: &Loop| !it.reversed && !gather::candidates(vars, &it.dependences(vars, &[])).is_empty();
            let Some(mut looping) = looping.filter(rolls) else {
                block.push(stmt);
                continue;
            };
            let non_empty = Expr::binary(BinOp::Lt, looping.start.clone(), looping.end.clone());
            let mut inner = Block::new();
            count_from_zero(vars, &mut looping, &mut inner);
            let after = gather::run(vars, &mut looping, &Block::new(), &mut inner);
            inner.push(looping.into_statement(vars));
            inner.extend(after);
            block.push(Kind::when(non_empty, inner).at(stmt.span));
        }
    });
}

/// A `for` loop of plain arithmetic, which no `break` or `continue` leaves.
#[derive(Clone)]
struct Loop {
    index: Var,
    start: Expr,
    end: Expr,
    reversed: bool,
    body: Block,
    span: Span,
}

impl Loop {
    fn of(vars: &Vars, stmt: &Stmt) -> Option<Loop> {
        let Kind::For { index, start, end, reversed, body, .. } = &stmt.kind else { return None };
        let short = end
            .as_int()
            .zip(start.as_int())
            .is_some_and(|(end, start)| end.saturating_sub(start) <= UNROLLED);
        let (mut plain, mut statements) = (start.is_pure() && end.is_pure() && !short, 0);
        let bounds = stmt.mentions();
        each_statement(body, &mut |inner| {
            statements += 1;
            plain = plain && is_plain(vars, inner) && !inner.writes().iter().any(|var| bounds.contains(var));
        });
        (plain && statements <= MAX_STATEMENTS).then(|| Loop {
            index: *index,
            start: start.clone(),
            end: end.clone(),
            reversed: *reversed,
            body: body.clone(),
            span: stmt.span,
        })
    }

    fn into_statement(self, vars: &mut Vars) -> Stmt {
        let Loop { index, start, end, reversed, body, span } = self;
        Kind::For { label: vars.label("each"), index, start, end, reversed, body }.at(span)
    }

    /// `outside` holds the definitions that were moved out of it.
    fn dependences(&self, vars: &Vars, outside: &[Stmt]) -> Dependences {
        Dependences::of(vars, Some(self.index), &self.body, outside)
    }

    /// The variables that belong to one iteration.
    fn locals(&self) -> BTreeSet<Var> {
        let mut locals = BTreeSet::from([self.index]);
        each_statement(&self.body, &mut |stmt| locals.extend(stmt.declares()));
        locals
    }

    /// The variables whose values may differ between iterations.
    fn changing(&self) -> BTreeSet<Var> {
        let mut changing = self.locals();
        each_statement(&self.body, &mut |stmt| changing.extend(stmt.writes()));
        changing
    }

    /// Drops the statements that only feed variables that nothing reads.
    fn prune(&mut self) {
        let locals = self.locals();
        let mut live = BTreeSet::new();
        self.body.reverse();
        self.body.retain(|stmt| {
            let mut needed =
                matches!(stmt.kind, Kind::Comment(_)) || stmt.declares().iter().any(|var| live.contains(var));
            stmt.visit(&mut |inner| {
                needed |= inner.writes().iter().any(|var| live.contains(var) || !locals.contains(var));
            });
            if needed {
                stmt.visit(&mut |inner| live.extend(inner.mentions()));
            }
            needed
        });
        self.body.reverse();
    }
}

/// Whether a statement is arithmetic on places with known roots, and makes no alias of an adjoint.
fn is_plain(vars: &Vars, stmt: &Stmt) -> bool {
    let rooted = |place: &Place| !matches!(place.root, Root::Deref(_));
    let mut plain = match &stmt.kind {
        Kind::Let(var, Some(_)) => is_scalar(vars, *var) || is_primal(vars, *var),
        Kind::Assign(place, _) | Kind::Update(place, ..) => rooted(place),
        Kind::Pop(..) | Kind::Comment(_) | Kind::Do(Expr::Take(_)) | Kind::If { result: None, .. } => true,
        _ => false,
    };
    for expr in stmt.exprs() {
        expr.visit(&mut |part| {
            plain &= part.place().is_none_or(rooted)
                && match part {
                    Expr::Op(op, _) => op.effect() <= Effect::Panics,
                    Expr::Code(code) => code.pure && code.writes.is_empty(),
                    Expr::Borrow { mutable, place } => {
                        !mutable && place.root_var().is_none_or(|var| is_primal(vars, var))
                    }
                    _ => true,
                };
        });
    }
    plain
}

/// What stands around a loop that has shed its invariants, and perhaps its pops.
struct Rebased {
    non_empty: Expr,
    block: Block,
    /// The invariants, which are in `block` too.
    outside: Block,
    after: Block,
    /// The loop now runs over `0..count`.
    is_rebased: bool,
}

fn rebase(vars: &mut Vars, looping: &mut Loop) -> Rebased {
    let non_empty = Expr::binary(BinOp::Lt, looping.start.clone(), looping.end.clone());
    let (mut block, mut after) = (Block::new(), Block::new());
    let mut outside = Block::new();
    hoist_invariants(vars, looping, &mut outside);

    let dependences = looping.dependences(vars, &outside);
    let pops = looping.body.iter().any(|stmt| matches!(stmt.kind, Kind::Pop(..)));
    let runs = dependences.accesses.iter().any(|access| access.is_run());
    // Only then is the index known to be a `usize`.
    let indexes = matches!(looping.end, Expr::Len(_))
        || dependences.accesses.iter().any(|access| matches!(access.pattern, Pattern::Strided { .. }));
    let rebased = indexes && (pops || runs);
    if rebased {
        count_from_zero(vars, looping, &mut block);
        read_records(vars, looping, &mut block, &mut after);
    }
    block.extend(outside.iter().cloned());
    Rebased { non_empty, block, outside, after, is_rebased: rebased }
}

fn reshape(vars: &mut Vars, mut looping: Loop) -> Block {
    let span = looping.span;
    let Rebased { non_empty, mut block, outside, mut after, is_rebased: rebased } =
        rebase(vars, &mut looping);
    let dependences = looping.dependences(vars, &outside);
    let still_pops = looping.body.iter().any(|stmt| {
        let mut pops = false;
        stmt.visit(&mut |inner| pops |= matches!(inner.kind, Kind::Pop(..)));
        pops
    });
    match (rebased && !still_pops).then(|| Versioned::of(vars, &looping, &dependences)).flatten() {
        Some(versioned) => {
            let fast = in_parts(vars, versioned.looping.clone(), &outside, rebased);
            block.push(versioned.choose(fast, vec![looping.into_statement(vars)]));
        }
        None => block.extend(in_parts(vars, looping, &outside, rebased)),
    }
    block.append(&mut after);
    if needs_an_iteration(vars, &block) { vec![Kind::when(non_empty, block).at(span)] } else { block }
}

/// The loops that do the work of one. With `rebased`, it runs over `0..count`.
fn in_parts(vars: &mut Vars, mut looping: Loop, outside: &Block, rebased: bool) -> Block {
    if rebased {
        reads::restore(vars, &mut looping, outside);
    }
    let (span, dependences, mut block) = (looping.span, looping.dependences(vars, outside), Block::new());
    let independent = dependences.is_independent();
    looping.reversed &= !independent;
    if independent
        && rebased
        && let Some(whole) = in_one_pass(vars, looping.clone(), outside)
    {
        return whole;
    }
    for (guard, mut part) in fission::by_target(vars, looping, &dependences, independent && rebased) {
        let mut inner = Block::new();
        // A lone sum goes straight to its element, from the lanes.
        let lone = rebased && part.body.iter().filter(|stmt| !stmt.writes().is_empty()).count() == 1;
        let mut totals =
            if lone { Block::new() } else { sums::keep_elements_local(vars, &mut part, outside, &mut inner) };
        if rebased && !part.reversed {
            totals.extend(gather::run(vars, &mut part, outside, &mut inner));
        }
        if rebased {
            slices::cut(vars, &mut part, outside, &mut inner);
        }
        part.prune();
        super::merge::run(vars, &mut part.body);
        if rebased && !part.reversed {
            vector::mask_guards(&mut part);
        }
        match rebased.then(|| sums::in_lanes(vars, &part)).flatten() {
            Some(sum) => inner.extend(sum),
            None => inner.push(part.into_statement(vars)),
        }
        inner.extend(totals);
        match guard {
            Some(condition) => block.push(Kind::when(condition, inner).at(span)),
            None => block.append(&mut inner),
        }
    }
    block
}

/// A loop that forms one sum and adds to one run, as the adjoint of `y[i] += a * x[i]` does.
fn in_one_pass(vars: &mut Vars, mut looping: Loop, outside: &Block) -> Option<Block> {
    if looping.body.iter().filter(|stmt| matches!(stmt.kind, Kind::Update(..))).count() != 2 {
        return None;
    }
    let mut block = Block::new();
    let totals = sums::keep_elements_local(vars, &mut looping, outside, &mut block);
    slices::cut(vars, &mut looping, outside, &mut block);
    looping.prune();
    vector::mask_guards(&mut looping);
    let both = sums::beside_run(vars, &looping, &block)?;
    Some(block.into_iter().chain(both).chain(totals).collect())
}

/// Whether the code around the loops could panic for an empty range.
fn needs_an_iteration(vars: &Vars, block: &Block) -> bool {
    block.iter().any(|stmt| match &stmt.kind {
        Kind::If { then, .. } => needs_an_iteration(vars, then),
        Kind::Let(_, Some(value)) => match &value.expr {
            Expr::Borrow { place, .. } => {
                !matches!(&place.path[..], [Step::Range(start, _)] if start.as_int() == Some(0))
            }
            Expr::Op(Op::LastRecords, _) => false,
            other => can_panic(vars, other),
        },
        Kind::Update(place, ..) => !place.path.is_empty(),
        Kind::Match { .. } => true,
        _ => false,
    })
}

/// The name that the reader knows a variable by.
pub fn name_of(vars: &Vars, var: Var) -> String {
    match vars[var].role {
        Role::Adjoint(primal) => format!("d_{}", name_of(vars, primal)),
        _ => vars[var].name.trim_start_matches("r#").to_owned(),
    }
}

/// Rewrites every place in a block.
pub fn each_place(block: &mut [Stmt], rewriter: &mut impl FnMut(&mut Place)) {
    for stmt in block {
        stmt.visit_mut(&mut |stmt| {
            for expr in stmt.exprs_mut() {
                expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(&mut *rewriter));
            }
            stmt.place_mut().into_iter().for_each(&mut *rewriter);
        });
    }
}
