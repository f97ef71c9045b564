//! Checkpointed loops: the forward sweep runs one untaped, and the backward sweep replays it in segments.
//!
//! A segment is differentiated as a function of its own, in joint motion, with the variables and adjoints of the
//! function around it. That function's backward sweep has only a placeholder until both have been optimised and
//! taped, since those passes take it that a backward sweep computes no values.

mod fields;
mod plain;
mod replay;
mod segment;
mod trail;
mod variables;

use super::Reverse;
use super::text::Text;
use crate::ir::{Block, Expr, Kind, Op, Stmt, Var};
use quote::quote;
pub use replay::{Replay, with_replays};
use variables::Variables;

/// Only the first run of a loop prints and logs.
fn silence(looping: &mut Stmt) {
    looping.visit_mut(&mut |stmt| {
        for expr in stmt.exprs_mut() {
            expr.rewrite(&mut |part| {
                if let Expr::Code(code) = part {
                    code.text = crate::syntax::effects::without_messages(code.text.clone(), true);
                }
            });
        }
    });
}

impl Reverse<'_> {
    pub(super) fn checkpointed(
        &mut self,
        mut stmt: Stmt,
        limit: Option<Var>,
        forward: &mut Block,
        backward: &mut Block,
    ) {
        let (span, declared) = (stmt.span, stmt.declares());
        stmt.whole_step();
        let mut variables = Variables::of(self, &stmt);
        let log = self.support("log", false);
        let mut untracked = stmt.clone();
        let rehearses = trail::lay(&self.vars, &mut stmt, log);
        let mut replayed = stmt.clone();
        silence(&mut replayed);
        variables.narrow(&mut self.vars, &mut replayed);
        self.keep_sums_in_order(&stmt);
        let mut segment = self.segment_of(&replayed);
        replay::rename(std::slice::from_mut(&mut segment.looping), log, segment.log);
        let sweeps = self.segment_sweeps(&segment, &mut variables);
        self.span = span;
        let count = match &stmt.kind {
            Kind::For { label, start, end, .. } if !stmt.escapes() && !stmt.breaks_to(*label) => {
                Some([start.clone(), end.clone()])
            }
            _ => None,
        };
        if sweeps.adjoints.is_empty() {
            self.make_plain(&mut untracked);
            forward.push(untracked);
            return declared.into_iter().for_each(|var| self.tie_witness(var, forward));
        }

        self.make_plain(&mut stmt);
        let stack = self.support("checkpoints", true);
        self.forward_start.push(self.at(Kind::define(stack, Expr::new_stack(self.loops > 0))));
        let mut text = Text::new(span);
        let count = count.map(|ends| ends.map(|end| text.hole(end)));
        let count = count.map_or(quote!(None), |[start, end]| quote!(Some(rt::range_len(#start, #end))));
        let most = limit.map(|limit| text.hole(limit)).map_or(quote!(None), |limit| quote!(Some(#limit)));
        let (inputs, pushed) = (variables.save_inputs(self, &mut text), text.hole(Expr::borrow(true, stack)));
        forward.push(
            text.statement(quote!(#pushed.push((rt::replay::Checkpoints::new(#count, #most), #inputs)))),
        );
        let top = text.hole(Expr::borrow(true, stack));
        forward.push(self.at(Kind::define(log, text.expr(quote!(&mut #top.top().0)))));

        let (state, hole) = (variables.save_state(&self.vars, &mut text), text.hole(log));
        let snapshot = text.statement(quote!(if #hole.is_due() { #hole.save(#state) }));
        stmt.whole_step().into_iter().for_each(|body| body.insert(0, snapshot.clone()));
        forward.push(stmt);
        let hole = text.hole(log);
        let digest = variables.digest(quote!(#hole.digest()), &self.vars, &mut text);
        forward.push(text.statement(quote!(#hole.finish(#digest))));
        declared.into_iter().for_each(|var| self.tie_witness(var, forward));

        let written = [stack].into_iter().chain(sweeps.adjoints.iter().flatten().copied());
        let holes = written.map(|var| Expr::borrow(true, var));
        let holes = holes.chain(variables.borrowed().map(|var| Expr::borrow(false, var)));
        backward.push(self.at(Kind::Do(Expr::Op(Op::Replay, holes.collect()))));
        self.make_plain(&mut segment.looping);
        self.replays.push(Replay { stack, variables, segment, advances: limit.is_some(), rehearses, sweeps });
    }
}
