//! Decides whether the steps of a marked loop can be dealt out in chunks, and finds what each chunk must own.
//!
//! rustc has checked the user's closures as `Fn`, so the loop writes only what lowering made it write: totals,
//! collected items and the elements of a `par_iter_mut`. A chunk runs as a `Fn` too, so a miss here cannot race.

use crate::ir::{
    self, BinOp, Block, Call, Callee, Effect, Expr, Kind, Mark, Op, Place, Role, Step, Stmt, Ty, Var, Vars,
    each_statement,
};
use std::collections::BTreeSet;

/// A sequence in which step `i` is at element `offset + i * stride`.
#[derive(Clone, PartialEq)]
pub struct Strided {
    pub sequence: Place,
    pub offset: Expr,
    pub stride: Expr,
}

#[derive(Default)]
pub struct Plan {
    /// The numbers that steps only add to.
    pub totals: Vec<Var>,
    /// The `Vec`s that get one item from each step.
    pub lists: Vec<Var>,
    pub written: Vec<Strided>,
    pub read: Vec<Strided>,
}

struct Steps<'a> {
    vars: &'a Vars,
    index: Var,
    own: BTreeSet<Var>,
}

pub fn plan(vars: &Vars, looping: &Stmt) -> Option<Plan> {
    let Kind::For { index, start, reversed: false, body, .. } = &looping.kind else { return None };
    if body.iter().any(Stmt::escapes) {
        return None;
    }
    let steps = Steps { vars, index: *index, own: ir::declared_in(std::slice::from_ref(looping)) };
    let lists = body.iter().filter_map(pushed_to).filter(|list| !steps.own.contains(list));
    let mut plan = Plan { lists: lists.collect(), ..Plan::default() };
    let (mut is_divisible, mut has_checkpoint) = (plan.lists.is_empty() || start.as_int() == Some(0), false);
    let mut read = BTreeSet::new();
    each_statement(body, &mut |stmt| {
        is_divisible &= steps.note(stmt, &mut plan).is_some();
        read.extend(stmt.exprs().into_iter().flat_map(Expr::mentions));
        has_checkpoint |=
            stmt.label().is_some_and(|it| matches!(vars.marks.get(&it), Some(Mark::Checkpoint(_))));
    });
    // A replay is put together apart, and would not know of the pieces or of their adjoints.
    is_divisible &= !has_checkpoint || plan.written.is_empty();
    let owners: BTreeSet<_> = plan.written.iter().map(|it| vars.resolve(&it.sequence)).map(key).collect();
    is_divisible &=
        owners.len() == plan.written.len() && plan.totals.iter().all(|total| !read.contains(total));
    // The first for each sequence places its parts, and the adjoint of a stencil is added at its lowest element.
    plan.read.sort_by_key(|strided| strided.offset.as_int().unwrap_or(i64::MAX));
    is_divisible.then_some(plan)
}

/// Tells sequences apart that surely have different adjoints.
fn key(place: Place) -> (Option<Var>, Vec<String>) {
    let name = |step: &Step| match step {
        Step::Field(member) => Some(quote::quote!(#member).to_string()),
        _ => None,
    };
    (place.root_var(), place.path.iter().filter_map(name).collect())
}

fn pushed_to(stmt: &Stmt) -> Option<Var> {
    let Kind::Do(Expr::Op(Op::Append, operands)) = &stmt.kind else { return None };
    operands[0].as_var()
}

impl Steps<'_> {
    fn is_outer(&self, place: &Place) -> bool {
        place.root_var().is_some_and(|root| !self.own.contains(&root))
    }

    /// `None` if the statement writes something that cannot be divided.
    fn note(&self, stmt: &Stmt, plan: &mut Plan) -> Option<()> {
        let mut writes: Vec<&Place> = Vec::new();
        match &stmt.kind {
            // The caller's closure records on the caller's stacks.
            Kind::Call(Call { callee: Callee::Closure(_), .. }) => return None,
            Kind::Update(place, BinOp::Add, _)
                if let Some(total) = place.as_var().filter(|_| self.is_outer(place))
                    && matches!(self.vars[total].ty, Ty::Float(_) | Ty::Int) =>
            {
                plan.totals.extend((!plan.totals.contains(&total)).then_some(total));
            }
            _ => writes.extend(stmt.place()),
        }
        let mut has_state =
            matches!(stmt.kind, Kind::Call(_)) && stmt.writes().into_iter().any(|it| self.is_state(it));
        let is_unplanned_state = |var: Var| self.is_state(var) && !plan.lists.contains(&var);
        for expr in stmt.exprs() {
            expr.visit(&mut |part| match part {
                Expr::Borrow { mutable: true, place } | Expr::Take(place) => writes.push(place),
                Expr::Borrow { place, .. } | Expr::Read(place) => plan.read.extend(self.strided(place)),
                Expr::Code(code) => has_state |= code.writes.iter().any(|&it| is_unplanned_state(it)),
                Expr::Op(op, operands) if op.effect() == Effect::Updates => {
                    has_state |= operands[0].place().and_then(Place::root_var).is_some_and(is_unplanned_state)
                }
                _ => {}
            });
        }
        for place in writes.into_iter().filter(|place| self.is_outer(place)) {
            let strided = self.strided(place)?;
            plan.written.extend((!plan.written.contains(&strided)).then_some(strided));
        }
        (!has_state).then_some(())
    }

    /// Whether lowering made a variable for the steps to change.
    fn is_state(&self, var: Var) -> bool {
        !self.own.contains(&var) && self.vars[var].mutable && self.vars[var].role == Role::Temporary
    }

    fn strided(&self, place: &Place) -> Option<Strided> {
        let is_own = |step: &Step| {
            let alone = Place { root: place.root.clone(), path: vec![step.clone()] };
            alone.operands().into_iter().flat_map(Expr::mentions).any(|var| self.own.contains(&var))
        };
        let at = place.path.iter().position(is_own).filter(|_| self.is_outer(place))?;
        let (Step::Index(start) | Step::Range(start, _)) = &place.path[at] else { return None };
        let (offset, stride) = self.affine(start)?;
        Some(Strided {
            sequence: Place { root: place.root.clone(), path: place.path[..at].to_vec() },
            offset,
            stride,
        })
    }

    fn affine(&self, expr: &Expr) -> Option<(Expr, Expr)> {
        if expr.as_var() == Some(self.index) {
            return Some((Expr::Int(0), Expr::Int(1)));
        }
        let Expr::Binary(op @ (BinOp::Add | BinOp::Mul), a, b) = expr else { return None };
        let (fixed, moving) = if self.is_fixed(a) { (a, b) } else { (b, a) };
        let ((offset, stride), fixed) =
            (self.affine(moving).filter(|_| self.is_fixed(fixed))?, (**fixed).clone());
        Some(match op {
            BinOp::Add => (offset.plus(fixed), stride),
            _ if offset.as_int() == Some(0) => (offset, stride.times(fixed)),
            _ => (offset.times(fixed.clone()), stride.times(fixed)),
        })
    }

    /// Whether it is the same in every step and in the backward sweep, and safe to evaluate beforehand.
    fn is_fixed(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Binary(BinOp::Add | BinOp::Mul, a, b) => self.is_fixed(a) && self.is_fixed(b),
            _ if let Some(var) = expr.as_var() => {
                !self.own.contains(&var) && !self.vars[var].mutable && self.vars[var].ty == Ty::Int
            }
            _ => expr.as_int().is_some(),
        }
    }
}

/// Lowering takes it that a call may write to any argument that could be written. No step does, to what they share.
pub fn share_arguments(body: &mut Block, own: &BTreeSet<Var>) {
    for stmt in body {
        stmt.visit_mut(&mut |inner| {
            let Kind::Call(call) = &mut inner.kind else { return };
            for argument in &mut call.arguments {
                let is_shared = |place: &Place| place.root_var().is_some_and(|root| !own.contains(&root));
                argument.written &= !matches!(&argument.expr, Expr::Read(place) if is_shared(place));
            }
        });
    }
}
