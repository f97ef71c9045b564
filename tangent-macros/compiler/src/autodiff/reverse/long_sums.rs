//! Makes the sums that a loop's adjoint forms as accurate as the function's own.
//!
//! Adding term by term in `f32` is enough for a function that does the same. It is not for one that keeps its total in
//! `f64`, adds in blocks, or compensates. The runtime's `LongSum` then takes over, and idles if the adjoint is `f64`.

use super::Reverse;
use crate::ir::{
    BinOp, Block, Callee, Expr, Kind, Mark, Op, Rule, Stmt, Var, declared_in, each_statement, free_in,
};
use std::collections::BTreeSet;

/// An adjoint, and the variable that holds its earlier blocks.
pub type LongSum = (Var, Var);

impl Reverse<'_> {
    /// Starts the long sums of a loop, apart from those that a loop around it has. The result is for
    /// [`Self::finish_long_sums`].
    pub(super) fn start_long_sums(&mut self, looping: &Stmt) -> (usize, Block) {
        let (outer, mut started) = (self.long_sums.len(), Block::new());
        for adjoint in self.long_summed(looping) {
            if self.long_sums.iter().all(|&(known, _)| known != adjoint) {
                let blocks = self.support("blocks", true);
                let start = Expr::op(Op::NewLongSum, [self.lent(adjoint)]);
                started.push(self.at(Kind::define(blocks, start)));
                self.long_sums.push((adjoint, blocks));
            }
        }
        (outer, started)
    }

    /// What ends each iteration of a loop's adjoint.
    pub(super) fn step_long_sums(&self, looping: &Stmt) -> Block {
        let summed = self.long_summed(looping);
        let has_loop = looping.blocks().into_iter().flatten().any(Stmt::has_loop);
        let step = |&(adjoint, blocks): &LongSum| {
            self.at(Kind::Do(Expr::op(
                Op::StepLongSum,
                [blocks.into(), self.lent(adjoint), Expr::bool(has_loop)],
            )))
        };
        self.long_sums.iter().filter(|(adjoint, _)| summed.contains(adjoint)).map(step).collect()
    }

    pub(super) fn finish_long_sums(&mut self, outer: usize) -> Block {
        let finish = |(adjoint, blocks): LongSum| {
            self.at(Kind::Do(Expr::op(Op::FinishLongSum, [blocks.into(), self.lent(adjoint)])))
        };
        let finished = self.long_sums[outer..].iter().copied().map(finish).collect();
        self.long_sums.truncate(outer);
        finished
    }

    fn lent(&self, adjoint: Var) -> Expr {
        Expr::borrow(true, self.adjoint_place(adjoint).place)
    }

    /// The adjoints that need a long sum in a loop: those of the values that it only reads.
    fn long_summed(&self, looping: &Stmt) -> Vec<Var> {
        // The chunks of a parallel loop have sums of their own.
        if !looping.is_loop() || self.function.vars.marks.values().any(|mark| *mark == Mark::Parallel) {
            return Vec::new();
        }
        let (whole, precision) = (std::slice::from_ref(looping), self.function.precision);
        let (mut widens, mut compensates, mut has_subtotal) = (false, false, false);
        let (own, mut differences, mut written) = (declared_in(whole), BTreeSet::new(), BTreeSet::new());
        looping.visit(&mut |stmt| {
            written.extend(stmt.writes().into_iter().filter(|&var| self.vars.may_change(var)));
            match (&stmt.kind, stmt.value().map(|value| (&value.expr, &value.rule))) {
                (_, Some((Expr::Cast(..), Rule::Primitive))) => widens = true,
                (Kind::Let(var, _), Some((Expr::Binary(BinOp::Sub, left, _), _))) => {
                    // As in Kahan's `(sum + term - sum) - term`, and Neumaier's.
                    compensates |= left.as_var().is_some_and(|left| differences.contains(&left));
                    differences.insert(*var);
                }
                (Kind::Let(..), Some((Expr::Binary(BinOp::Add, left, _), _))) => {
                    compensates |=
                        left.as_var().is_some_and(|left| differences.contains(&left)) && has_branch(looping);
                }
                (Kind::Call(call), _) => {
                    widens |= precision.has_double && precision.has_single
                        || matches!(call.callee, Callee::Operator("from"))
                }
                (Kind::Moved(moves), _) => {
                    written.extend(moves.iter().filter_map(|(place, _)| place.root_var()))
                }
                _ => {}
            }
        });
        for body in looping.blocks() {
            let adds_to_own = |it: &Stmt| {
                it.place()
                    .and_then(|it| it.as_var())
                    .is_some_and(|var| own.contains(&var) && self.vars[var].varying)
            };
            each_statement(body, &mut |inner| {
                inner
                    .blocks()
                    .into_iter()
                    .filter(|_| inner.is_loop())
                    .for_each(|body| has_subtotal |= body.iter().any(adds_to_own));
            });
        }
        let takes_all = widens || precision.has_single && compensates;
        let owners = |vars: BTreeSet<Var>| {
            vars.into_iter().filter_map(|var| self.vars.owner(&var.into())).collect::<BTreeSet<Var>>()
        };
        let is_summed =
            |var: &Var| takes_all || precision.has_single && has_subtotal && self.vars[*var].ty.is_float();
        let read = &(&owners(free_in(whole)) - &owners(written)) - &own;
        let is_value = |var: &Var| self.vars[*var].varying && self.choices.is_empty();
        read.into_iter()
            .filter(is_summed)
            .filter(is_value)
            .filter_map(|var| self.adjoints.get(&var).copied())
            .collect()
    }
}

fn has_branch(looping: &Stmt) -> bool {
    looping.blocks().into_iter().flatten().any(|stmt| matches!(stmt.kind, Kind::If { .. }))
}
