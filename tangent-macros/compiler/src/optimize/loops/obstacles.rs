//! Says why the adjoint of a loop was not reshaped for vector instructions.

use super::{UNROLLED, has_vector_loop};
use crate::ir::{Block, Cost, Expr, Kind, Op, Stmt, Var, Vars, each_statement};
use proc_macro2::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    /// Only innermost loops are reshaped.
    InnerLoop,
    Short,
    Pullback,
    /// It moves structs, vectors or values of unknown type, or is very long.
    NotArithmetic,
    Branch,
    Dependence,
    MathsCall(&'static str),
    /// It walks over no neighbouring elements.
    NoRun,
}

/// What became of one `for` loop of the backward sweep.
pub struct Verdict {
    pub index: Var,
    pub span: Span,
    pub obstacle: Option<Obstacle>,
}

impl Verdict {
    /// `reshaped` is what took the loop's place, if it qualified.
    pub(super) fn of(vars: &Vars, looping: &Stmt, reshaped: Option<&Block>) -> Option<Verdict> {
        let Kind::For { index, start, end, body, .. } = &looping.kind else { return None };
        let is_short =
            start.as_int().zip(end.as_int()).is_some_and(|(from, to)| to.saturating_sub(from) <= UNROLLED);
        let obstacle = match reshaped {
            None if any(body, |it| matches!(it.kind, Kind::For { .. }) || uses(it, is_lane_sum)) => {
                Some(Obstacle::InnerLoop)
            }
            None if any(body, |it| matches!(it.kind, Kind::Call(_)) || uses(it, |op| op == Op::PullBack)) => {
                Some(Obstacle::Pullback)
            }
            None if is_short => Some(Obstacle::Short),
            None => Some(Obstacle::NotArithmetic),
            Some(block) if has_vector_loop(vars, block) => None,
            Some(block) => Some(in_scalar_loop(block)),
        };
        Some(Verdict { index: *index, span: looping.span, obstacle })
    }
}

fn in_scalar_loop(block: &Block) -> Obstacle {
    let mut call = None;
    each_statement(block, &mut |stmt| {
        for expr in stmt.exprs() {
            expr.visit(&mut |part: &Expr| call = call.or(part.as_op().filter(|_| part.cost() == Cost::Call)));
        }
    });
    let pops_in_branch = |it: &Stmt| {
        matches!(it.kind, Kind::If { .. })
            && it.blocks().into_iter().flatten().any(|inner| matches!(inner.kind, Kind::Pop(..)))
    };
    match call {
        _ if any(block, pops_in_branch) => Obstacle::Branch,
        _ if any(block, |it| matches!(it.kind, Kind::For { reversed: true, .. })) => Obstacle::Dependence,
        Some(op) => Obstacle::MathsCall(op.name()),
        None => Obstacle::NoRun,
    }
}

fn is_lane_sum(op: Op) -> bool {
    matches!(op, Op::SumInLanes | Op::SumBeside)
}

fn any(block: &Block, test: impl Fn(&Stmt) -> bool) -> bool {
    let mut found = false;
    each_statement(block, &mut |stmt| found |= test(stmt));
    found
}

fn uses(stmt: &Stmt, test: fn(Op) -> bool) -> bool {
    stmt.exprs().into_iter().any(|expr| expr.as_op().is_some_and(test))
}
