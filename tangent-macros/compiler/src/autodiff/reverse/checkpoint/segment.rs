//! The loop over some of the steps of a checkpointed one, and its two sweeps.

use super::super::text::Text;
use super::super::{Reverse, Sweeps};
use super::variables::Variables;
use crate::autodiff::reverse::Motion;
use crate::ir::{self, Block, Expr, Function, Kind, Label, Role, Stmt, Ty, Var};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

pub struct Segment {
    /// The `rt::replay::Run` that says which steps, and the `Checkpoints` that it came from.
    pub run: Var,
    pub log: Var,
    /// The statements that declare what the loop runs over.
    pub bounds: Block,
    pub looping: Stmt,
    /// Where the jumps go that went further than the end of the loop.
    exit: Label,
}

impl Segment {
    /// The loop and a statement that those jumps skip, since they may have moved what it reads.
    pub fn ending_in(&self, last: Stmt) -> Block {
        let body = vec![self.looping.clone(), last];
        if !self.looping.breaks_to(self.exit) {
            return body;
        }
        vec![Kind::Scope { label: self.exit, result: None, body }.at(self.looping.span)]
    }

    /// A replay has no use for the values that jumps take out of it, once their adjoints are derived.
    pub fn drop_values(&self, block: &mut Block) {
        for stmt in block {
            stmt.visit_mut(&mut |inner| match &mut inner.kind {
                Kind::Break(to, value) if *to == self.exit || Some(*to) == self.looping.label() => {
                    *value = None
                }
                _ => {}
            });
        }
    }
}

impl Reverse<'_> {
    pub(super) fn segment_of(&mut self, original: &Stmt) -> Segment {
        let (span, label) = (original.span, self.vars.label("segment"));
        let (run, log, exit) =
            (self.support("run", true), self.support("log", true), self.vars.label("left"));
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
            Kind::Continue(to) | Kind::Break(to, _) if Some(*to) == original.label() => *to = label,
            Kind::Continue(to) if !inside.contains(to) => stmt.kind = Kind::Break(exit, None),
            Kind::Break(to, _) if !inside.contains(to) => *to = exit,
            Kind::Call(call) => {
                inside.extend(call.arguments.iter().flat_map(|it| &it.closure).map(|it| it.label))
            }
            _ => inside.extend(stmt.label()),
        });
        Segment { run, log, bounds, looping, exit }
    }

    /// The sweeps of one run. Their `adjoints` are those of this function that they use.
    pub(super) fn segment_sweeps(&mut self, segment: &Segment, variables: &mut Variables) -> Sweeps {
        let mut text = Text::new(self.span);
        let log = text.hole(segment.log);
        let digest = variables.digest(quote!(#log.comparison()), &self.vars, &mut text);
        let body = segment.ending_in(text.statement(quote!(#log.confirm(#digest.matches()))));
        let result = self.support("_segment", false);
        let function = Function {
            vars: std::mem::take(&mut self.vars),
            parameters: variables
                .all()
                .chain(ir::declared_in(&segment.bounds))
                .chain([segment.log])
                .collect(),
            body,
            result,
            ..self.function.clone()
        };
        let mut inner =
            Reverse::new(&function, self.signature, self.source, Motion::Joint, Default::default());
        (inner.adjoints, inner.borrowed) = (self.adjoints.clone(), self.borrowed.clone());
        (inner.optional, inner.arithmetic) = (self.optional.clone(), self.arithmetic);
        let (mut body, backward) = inner.block(function.body.clone(), &[]);
        segment.drop_values(&mut body);
        self.parts.fields.append(&mut inner.parts.fields);
        self.parts.variants.append(&mut inner.parts.variants);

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
            is_wide: false,
            vars: inner.vars,
            forward: inner.forward_start,
            backward: inner.backward_start,
            adjoints,
            seed: result,
            gives_up: None,
            handed: inner.handed,
            notes: inner.notes,
            fused: inner.fused,
            given,
            replays: inner.replays,
            teams: inner.teams,
        }
    }
}
