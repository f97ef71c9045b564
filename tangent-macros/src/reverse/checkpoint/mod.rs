//! Checkpointed loops: the forward sweep runs one untaped, and the backward sweep replays it in segments.
//!
//! A segment is differentiated as a function of its own, in joint motion, with the variables and adjoints of the
//! function around it. That function's backward sweep has only a placeholder until both have been optimised and
//! taped, since those passes take it that a backward sweep computes no values.

mod plain;
mod replay;
mod variables;

use super::text::Text;
use super::{Reverse, Sweeps};
use crate::compile::Motion;
use crate::ir::{self, Block, Expr, Function, Kind, Label, Role, Stmt, Ty, Var};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
pub use replay::{Replay, with_replays};
use variables::Variables;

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
        let (head, mut looping) = self.shortened(&stmt);
        let sweeps = self.segment_sweeps(&head, &looping, &mut variables);
        self.span = span;
        let count = match &stmt.kind {
            Kind::For { label, start, end, .. } if !stmt.escapes() && !stmt.breaks_to(*label) => {
                Some([start.clone(), end.clone()])
            }
            _ => None,
        };
        self.make_plain(&mut stmt);
        if sweeps.adjoints.is_empty() {
            forward.push(stmt);
            return declared.into_iter().for_each(|var| self.testify(var, forward));
        }

        let (stack, log) = (self.support("checkpoints", true), self.support("log", false));
        self.forward_start.push(self.at(Kind::define(stack, super::tape::empty_stack(self.loops > 0, span))));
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
        let (digest, hole) = (variables.digest(&self.vars, &mut text), text.hole(log));
        forward.push(text.statement(quote!(#hole.finish(#digest))));
        declared.into_iter().for_each(|var| self.testify(var, forward));

        let written = [stack].into_iter().chain(sweeps.adjoints.iter().flatten().copied());
        let holes = written.map(|var| Expr::borrow(true, var));
        let holes = holes.chain(variables.borrowed().map(|var| Expr::borrow(false, var)));
        backward.push(self.at(Kind::Do(Expr::effect(replay::placeholder(), holes.collect(), span))));
        drop_values(&mut looping, None);
        self.make_plain(&mut looping);
        let advance = limit.map(|_| looping.clone());
        self.replays.push(Replay { stack, variables, head, label: looping.label(), advance, sweeps, span });
    }

    /// The loop over the steps of one run, and the statements that declare its bounds. Every jump out ends it.
    fn shortened(&mut self, original: &Stmt) -> (replay::Head, Stmt) {
        let (span, label) = (original.span, self.vars.label("segment"));
        let run = self.support("run", true);
        let mut text = Text::new(span);
        let mut bound =
            |this: &mut Self, name: &str, ty: Ty, value: &dyn Fn(&mut Text, TokenStream) -> TokenStream| {
                let (var, run) = (this.vars.add(name, Role::Temporary, ty, span), text.hole(run));
                let value = value(&mut text, quote!(#run));
                (var, Kind::define(var, text.expr(value)).at(span))
            };
        let (bounds, mut looping) = match original.kind.clone() {
            Kind::For { index, start, end, reversed, body, .. } => {
                let [from, to] = [("from", quote!(from), quote!(to)), ("to", quote!(to), quote!(from))].map(
                    |(name, upward, downward)| {
                        bound(self, name, Ty::Int, &|text, run| {
                            let (start, end) = (text.hole(start.clone()), text.hole(end.clone()));
                            let position = match reversed {
                                true => quote!(rt::range_len(#start, #end) - #run.#downward),
                                false => quote!(#run.#upward),
                            };
                            quote!(rt::range_at(rt::range_start(#start, #end), #position))
                        })
                    },
                );
                let (start, end) = (from.0.into(), to.0.into());
                (vec![from.1, to.1], Kind::For { label, index, start, end, reversed, body }.at(span))
            }
            Kind::Each { pattern, bindings, iterator, body, .. } => {
                let (items, declaration) = bound(self, "items", Ty::Unknown, &|text, run| {
                    let all = text.hole(iterator.clone());
                    quote_spanned!(span=> IntoIterator::into_iter(#all).take(#run.to).skip(#run.from))
                });
                (
                    vec![declaration],
                    Kind::Each { label, pattern, bindings, iterator: items.into(), body }.at(span),
                )
            }
            _ => {
                let (steps, declaration) =
                    bound(self, "steps", Ty::Int, &|_, run| quote!(#run.to - #run.from));
                let index = self.vars.add("_step", Role::Temporary, Ty::Int, span);
                let body = original.blocks().into_iter().flatten().cloned().collect();
                let (start, end) = (Expr::Int(0), steps.into());
                (vec![declaration], Kind::For { label, index, start, end, reversed: false, body }.at(span))
            }
        };
        let mut inside = Vec::new();
        looping.visit_mut(&mut |stmt| match &mut stmt.kind {
            Kind::Continue(to) if Some(*to) == original.label() => *to = label,
            Kind::Continue(to) if !inside.contains(to) => stmt.kind = Kind::Break(label, None),
            Kind::Break(to, _) if !inside.contains(to) => *to = label,
            Kind::Call(call) => {
                inside.extend(call.arguments.iter().flat_map(|it| &it.closure).map(|it| it.label))
            }
            _ => inside.extend(stmt.label()),
        });
        (replay::Head { run, bounds }, looping)
    }

    /// The sweeps of one run. Their `adjoints` are those of this function that they use.
    fn segment_sweeps(&mut self, head: &replay::Head, looping: &Stmt, variables: &mut Variables) -> Sweeps {
        let result = self.support("_segment", false);
        let function = Function {
            vars: std::mem::take(&mut self.vars),
            parameters: variables.all().chain(ir::declared_in(&head.bounds)).collect(),
            body: vec![looping.clone()],
            result,
            ..self.function.clone()
        };
        let mut inner =
            Reverse::new(&function, self.signature, self.source, Motion::Joint, Default::default());
        (inner.adjoints, inner.borrowed) = (self.adjoints.clone(), self.borrowed.clone());
        (inner.optional, inner.guards.sure) = (self.optional.clone(), self.guards.sure.clone());
        let (mut body, backward) = inner.block(function.body.clone(), &[]);
        body.iter_mut().for_each(|stmt| drop_values(stmt, looping.label()));
        self.fields.append(&mut inner.fields);
        self.variants.append(&mut inner.variants);
        self.guards.is_relied_on |= inner.guards.is_relied_on;

        inner.forward_start.extend(body);
        inner.backward_start.extend(backward);
        self.vars = std::mem::take(&mut inner.vars);
        let mut given = function.parameters.clone();
        let mut adjoints = Vec::new();
        for var in ir::free_in(&[&inner.forward_start[..], &inner.backward_start[..]].concat()) {
            if self.adjoints.values().any(|&adjoint| adjoint == var) {
                adjoints.push(Some(var));
            } else if !given.contains(&var) {
                variables.add_input(var);
                given.push(var);
            }
        }
        Sweeps {
            vars: inner.vars,
            forward: inner.forward_start,
            backward: inner.backward_start,
            adjoints,
            seed: result,
            handed: inner.handed,
            notes: inner.notes,
            fused: inner.fused,
            given,
            replays: inner.replays,
            teams: inner.teams,
        }
    }
}

/// A replay has no use for the values that jumps take out of it, once their adjoints are derived.
fn drop_values(stmt: &mut Stmt, label: Option<Label>) {
    let label = label.or(stmt.label());
    stmt.visit_mut(&mut |inner| match &mut inner.kind {
        Kind::Break(to, value) if Some(*to) == label => *value = None,
        _ => {}
    });
}
