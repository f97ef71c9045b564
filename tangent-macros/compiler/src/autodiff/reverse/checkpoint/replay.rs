//! Puts the replay of each checkpointed loop where its placeholder stands.

use super::super::Sweeps;
use super::super::text::Text;
use super::segment::Segment;
use super::variables::Variables;
use crate::ir::{Block, Expr, Kind, Label, Op, Place, Role, Root, Step, Stmt, Ty, Var, Vars};
use proc_macro2::Span;
use quote::quote;

pub struct Replay {
    /// It holds the snapshots and the inputs of each run of the loop.
    pub(super) stack: Var,
    pub(super) variables: Variables,
    /// Its loop is fit to run with no tape.
    pub(super) segment: Segment,
    /// The schedule takes snapshots on the way back too.
    pub(super) advances: bool,
    /// One segment is differentiated twice, since the trail does not see all that the loop may draw.
    pub(super) rehearses: bool,
    pub(super) sweeps: Sweeps,
}

/// Applies `finish` to a function's sweeps and to those of its segments, and puts them together.
pub fn with_replays(mut sweeps: Sweeps, finish: &dyn Fn(Sweeps) -> Sweeps) -> Sweeps {
    let replays = std::mem::take(&mut sweeps.replays);
    let mut sweeps = finish(sweeps);
    for mut replay in replays {
        replay.sweeps.vars = sweeps.vars;
        replay.sweeps = with_replays(replay.sweeps, finish);
        sweeps.vars = std::mem::take(&mut replay.sweeps.vars);
        let (stack, span) = (Expr::borrow(true, replay.stack), replay.segment.looping.span);
        let (label, body) = (sweeps.vars.label("replay"), replay.into_block(&mut sweeps.vars));
        // The adjoint of a fused loop stands in the forward sweep.
        for stmt in sweeps.forward.iter_mut().chain(&mut sweeps.backward) {
            stmt.visit_mut(&mut |inner| {
                if matches!(&inner.kind, Kind::Do(Expr::Op(Op::Replay, operands)) if operands.first() == Some(&stack))
                {
                    *inner = Kind::Scope { label, result: None, body: body.clone() }.at(span);
                }
            });
        }
    }
    sweeps
}

impl Replay {
    fn into_block(self, vars: &mut Vars) -> Block {
        let Replay { stack, variables, segment, advances, rehearses, sweeps } = self;
        let (run, log, span) = (segment.run, segment.log, segment.looping.span);
        let [inputs, state] =
            ["inputs", "state"].map(|name| vars.add(name, Role::Support, Ty::Unknown, span));
        let pair = |text, bindings: [Var; 2], value, otherwise| {
            let pattern = Text::new(span).pattern(text, &bindings);
            Kind::Bind { pattern, bindings: bindings.into(), value, otherwise }.at(span)
        };
        let code = |text, var: Var| Expr::effect(text, vec![var.into()], span);
        let mut text = Text::new(span);

        let hole = text.hole(log);
        let digest = variables.digest(quote!(#hole.digest()), vars, &mut text);
        let mut taped = vec![text.statement(quote!(#hole.begin(#digest)))];
        let rehearsal = rehearses.then(|| vars.add("rehearsal", Role::Support, Ty::Unknown, span));
        let (before, after) =
            rehearsal.map(|it| rehearsing(vars, [it, log], &sweeps.adjoints, span)).unwrap_or_default();
        taped.extend(before);
        taped.extend(foreseeing(sweeps.forward, segment.looping.label(), run, span));
        taped.extend(sweeps.backward);
        taped.extend(after);

        let (repeat, (once, mut each)) = (vars.label("runs"), variables.open_inputs(vars, inputs, span));
        let done = Some(vec![Kind::Break(repeat, None).at(span)]);
        let is_due = rehearsal.map(|it| text.hole(it)).map_or(quote!(false), |it| quote!(#it.is_due()));
        let hole = text.hole(log);
        let next = text.expr(quote!(#hole.next_run(#is_due)));
        each.insert(0, pair(quote!(Some((mut __0, mut __1))), [run, state], next, done));
        each.extend(segment.bounds.iter().cloned().chain(variables.open_state(state, span)));
        if advances {
            let (saved, hole) = (variables.save_state(vars, &mut text), text.hole(log));
            let mut otherwise = segment.ending_in(text.statement(quote!(#hole.arrive(#saved))));
            segment.drop_values(&mut otherwise);
            let condition = code(quote!(__0.is_taped), run);
            each.push(Kind::If { result: None, condition, then: taped, otherwise }.at(span));
        } else {
            each.extend(taped);
        }

        let mut block =
            vec![pair(quote!((mut __0, mut __1)), [log, inputs], code(quote!(__0.pop()), stack), None)];
        block.extend(once);
        if let Some(var) = rehearsal {
            let start = text.expr(quote!(rt::replay::Rehearsal::start()));
            block.push(text.bind(quote!(mut __0), vec![var], start));
        }
        block.push(Kind::Loop { label: repeat, result: None, condition: None, body: each }.at(span));
        for var in variables.redeclared().collect::<Vec<Var>>() {
            if vars[var].pinned && vars[var].name == "self" {
                // `self` cannot be declared again.
                let this = vars.add("this", Role::Named, vars[var].ty.clone(), span);
                rename(&mut block, var, this);
            }
        }
        block
    }
}

/// The statements that show the adjoints to a rehearsal, before and after a taped run.
fn rehearsing(
    vars: &Vars,
    [rehearsal, log]: [Var; 2],
    adjoints: &[Option<Var>],
    span: Span,
) -> (Block, Block) {
    let (mut text, mut before, mut after) = (Text::new(span), Block::new(), Block::new());
    for (at, &adjoint) in adjoints.iter().flatten().enumerate() {
        let place = Place::from(adjoint);
        let place = if vars[adjoint].ty.is_ref() { place.then(Step::Deref) } else { place };
        let (hole, shared) = (text.hole(rehearsal), text.hole(Expr::borrow(false, place.clone())));
        before.push(text.statement(quote!(#hole.before(#shared))));
        let (hole, lent) = (text.hole(rehearsal), text.hole(Expr::borrow(true, place)));
        after.push(text.statement(quote!(#hole.after(#at, #lent))));
    }
    let (log, lent) = (text.hole(log), text.hole(rehearsal));
    after.push(text.statement(quote!(#log.conclude(&mut #lent))));
    (before, after)
}

/// Makes a segment's forward sweep size its stacks by what its first step pushed.
fn foreseeing(mut forward: Block, label: Option<Label>, run: Var, span: Span) -> Block {
    let mut text = Text::new(span);
    let stacks =
        forward.iter().filter_map(Stmt::declared_stack).map(|stack| text.hole(Expr::borrow(true, stack)));
    let (stacks, run) = (stacks.collect::<Vec<_>>(), text.hole(run));
    let room = text.statement(
        quote!(if let Some(__left) = #run.after_first() { #(rt::replay::foresee(#stacks, __left);)* }),
    );
    for stmt in forward.iter_mut().filter(|_| !stacks.is_empty()) {
        stmt.visit_mut(&mut |inner| {
            if inner.label() == label
                && let Some(body) = inner.whole_step()
            {
                body.insert(0, room.clone());
            }
        });
    }
    forward
}

pub(super) fn rename(block: &mut [Stmt], old: Var, new: Var) {
    let replace = |place: &mut Place| {
        if place.root_var() == Some(old) {
            place.root = Root::Var(new);
        }
    };
    for stmt in block {
        stmt.visit_mut(&mut |stmt| {
            stmt.place_mut().into_iter().for_each(replace);
            if let Kind::Bind { pattern, .. } = &mut stmt.kind {
                pattern.holes.iter_mut().filter_map(Expr::place_mut).for_each(replace);
            }
            for expr in stmt.exprs_mut() {
                expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(replace));
            }
        });
    }
}
