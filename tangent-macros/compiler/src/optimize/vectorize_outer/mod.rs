//! Runs four iterations of a fused loop together, one statement at a time, so that they fill vector lanes.
//!
//! Each iteration computes what it would alone, and the total gets its terms in order, so no bit of the value
//! changes. The loop itself stays, for the iterations that are left over.

mod classes;
mod cuts;
mod gain;
mod opening;
mod statements;
mod widen;

use crate::ir::{
    BinOp, Block, Expr, Kind, Label, Op, Role, Stmt, Var, Vars, each_block, each_statement, free_in,
};
use classes::Classes;
pub use classes::length;
use opening::Opening;
use std::collections::{BTreeMap, BTreeSet};
use widen::Widening;

/// As in the runtime.
const LANES: i64 = 4;

/// The loops that can run in vector lanes.
pub struct Plans {
    /// Those of the sweep that the loops were taken from.
    vars: Vars,
    /// The first variable that the real sweep does not share.
    own: Var,
    /// The stacks and witnesses, which the lanes need anew.
    supports: BTreeMap<Var, Expr>,
    loops: BTreeMap<Label, (Stmt, Classes)>,
    refused: BTreeMap<Label, Obstacle>,
}

/// Why a fused loop cannot.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Effects,
    Shape,
    NoGain,
}

impl Plans {
    /// `forward` is a joined sweep whose inner loops have had [`super::loops_for_lanes`]. `fused` has the number
    /// of statements in each fused loop before its adjoint.
    pub fn new(mut vars: Vars, own: Var, forward: &Block, fused: &BTreeMap<Label, usize>) -> Plans {
        let supports: BTreeMap<Var, Expr> = forward.iter().filter_map(statements::support).collect();
        let plan = |vars: &mut Vars, stmt: &Stmt, users: usize| {
            let mut looping = stmt.clone();
            let Kind::For { index, body, .. } = &mut looping.kind else { return Err(Obstacle::Shape) };
            let opening = Opening::take(vars, *index, body, users).ok_or(Obstacle::Effects)?;
            let positions = cuts::run(vars, *index, body, &opening.block, stmt.span);
            let classes =
                Classes::of(vars, &looping, opening, positions, &supports).ok_or(Obstacle::Shape)?;
            gain::is_likely(vars, &looping, &classes).then_some((looping, classes)).ok_or(Obstacle::NoGain)
        };
        let (mut loops, mut refused) = (BTreeMap::new(), BTreeMap::new());
        each_statement(forward, &mut |stmt| {
            let label = stmt.label().filter(|label| !vars.marks.contains_key(label));
            let Some((&label, &users)) = label.and_then(|it| fused.get_key_value(&it)) else { return };
            match plan(&mut vars, stmt, users) {
                Ok(plan) => _ = loops.insert(label, plan),
                Err(obstacle) => _ = refused.insert(label, obstacle),
            }
        });
        Plans { vars, own, supports, loops, refused }
    }

    /// Each fused loop, and what keeps it out of the lanes.
    pub fn outcomes(&self) -> impl Iterator<Item = (Label, Option<Obstacle>)> {
        let refused = self.refused.iter().map(|(&label, &obstacle)| (label, Some(obstacle)));
        self.loops.keys().map(|&label| (label, None)).chain(refused)
    }

    pub fn labels(&self) -> BTreeSet<Label> {
        self.loops.keys().copied().collect()
    }

    /// Puts the lanes before each of the loops in the real sweep.
    pub fn apply(&self, vars: &mut Vars, forward: &mut Block) {
        let mut top = Block::new();
        each_block(forward, &mut |block| {
            for mut stmt in std::mem::take(block) {
                block.extend(self.lanes(vars, &mut stmt, &mut top).into_iter().flatten());
                block.push(stmt);
            }
        });
        forward.splice(0..0, top);
    }

    fn lanes(&self, vars: &mut Vars, scalar: &mut Stmt, top: &mut Block) -> Option<Block> {
        let (looping, classes) = self.loops.get(&scalar.label()?)?;
        let whole = [&classes.opening.block[..], looping.blocks().pop()?].concat();
        let cuts::Positions { first: first_lane, lane } = classes.positions;
        let needed =
            &free_in(&whole) - &looping.bindings().concat().into_iter().chain([first_lane, lane]).collect();
        let in_scope = free_in(std::slice::from_ref(scalar));
        let is_at_hand =
            |var: &Var| self.supports.contains_key(var) || *var < self.own && in_scope.contains(var);
        let (Kind::For { index, body, .. }, Kind::For { start, end, .. }) = (&looping.kind, &mut scalar.kind)
        else {
            return None;
        };
        if !needed.iter().all(is_at_hand) {
            return None;
        }
        let span = looping.span;
        let next = vars.add("next", Role::Support, crate::ir::Ty::Int, span);
        vars[next].mutable = true;
        let first = Expr::Op(Op::RangeStart, vec![std::mem::replace(start, next.into()), end.clone()]);
        let left = Expr::Op(Op::RangeLen, vec![next.into(), end.clone()]);
        let has_room = Expr::binary(BinOp::Ge, left, Expr::Int(LANES));

        let mut widening = Widening::new(&self.vars, vars, classes, span);
        for (&var, value) in self.supports.iter().filter(|(var, _)| needed.contains(var)) {
            top.push(widening.declare(var, value.clone()));
        }
        let (mut then, after) = widening.outer_variables();
        let mut body: Block = [widening.indices(*index, next)]
            .into_iter()
            .chain(widening.opening())
            .chain(widening.block(body))
            .collect();
        let step = Expr::Op(Op::RangeAt, vec![next.into(), Expr::Int(LANES)]);
        body.push(Kind::Assign(next.into(), crate::ir::Value::passive(step)).at(span));
        let (label, condition) = (widening.label, Some(has_room.clone()));
        let is_bare = then.is_empty();
        then.push(Kind::Loop { label, result: None, condition, body }.at(span));
        then.extend(after);
        if !widening.compared.is_empty() {
            // Lanes that gave up may have recorded something.
            let stacks = needed.iter().filter(|var| self.supports.get(var).is_some_and(statements::is_stack));
            for stack in stacks.filter(|&&var| classes.class(var) == classes::Class::Uniform) {
                then.push(Kind::Do(Expr::op(Op::Clear, [widening.var(*stack).into()])).at(span));
            }
        }
        if !is_bare {
            then = vec![Kind::when(has_room, then).at(span)];
        }
        let comment = Kind::Comment("four iterations at a time, and then those that are left".to_owned());
        Some([comment.at(span), Kind::define(next, first).at(span)].into_iter().chain(then).collect())
    }
}
