//! Parallel loops: each chunk of steps records on stacks of its own, and adds to adjoints of its own.
//!
//! The two loops of a chunk go through the optimiser as closures, like those passed to a callee. Only then are the
//! stacks known, and [`with_threads`] writes the code around them. A fused loop has no tape and only that last step.

mod jobs;
mod plan;

use super::Reverse;
use super::text::Text;
use crate::ir::{self, Block, Closure, Expr, Kind, Label, Mark, Place, Role, SeqKind, Step, Stmt, Ty, Var};
pub use jobs::with_threads;
use plan::{Plan, Strided};
use quote::quote;

/// A sequence of which each chunk gets its part, in `own`.
struct Share {
    /// Of a value or of an adjoint. The steps index `own` as they did this.
    whole: Strided,
    own: Var,
    /// The `Vec` of the parts.
    parts: Var,
    /// The steps overwrite their elements, so the adjoints of those move into the parts.
    is_written: bool,
    /// The steps add to their parts of the adjoint in place.
    is_lent: bool,
}

/// One sweep of a parallel loop.
struct Side {
    /// That of the closure, or of the fused loop.
    label: Label,
    chunks: Var,
    shares: Vec<Share>,
}

pub struct Team {
    from: Var,
    to: Var,
    totals: Vec<Var>,
    lists: Vec<Var>,
    forward: Side,
    /// With the stack that takes the chunks and their tapes there, and the variable for the tapes.
    backward: Option<(Side, Var, Var)>,
}

impl Reverse<'_> {
    /// The plan of a marked loop. Without one it runs on one thread.
    pub(super) fn parallel_plan(&mut self, stmt: &Stmt) -> Option<Plan> {
        let label = stmt.label().filter(|label| self.vars.marks.get(label) == Some(&Mark::Parallel))?;
        let is_fused = self.fused.labels.contains(&label);
        // The plan knows what lowering makes a loop write, and not what forward mode adds to that.
        let plan = plan::plan(&self.vars, stmt).filter(|_| self.level.0 == 0)?;
        if is_fused && plan.written.len() + plan.lists.len() > 0 {
            return None;
        }
        // The outermost loop keeps the threads busy.
        stmt.visit(&mut |inner| {
            let label = inner.label().filter(|label| self.vars.marks.get(label) == Some(&Mark::Parallel));
            label.iter().for_each(|label| _ = self.vars.marks.remove(label));
        });
        Some(plan)
    }

    /// Whether some statements hold the backward sweep of a parallel loop. They cannot be reordered, since its stand-in
    /// does not show the tapes and the adjoints that it uses.
    pub(super) fn has_taped_chunks(&self, block: &[Stmt]) -> bool {
        let (declared, mut sweeps) =
            (ir::declared_in(block), self.teams.iter().flat_map(|team| &team.backward));
        sweeps.any(|(side, ..)| declared.contains(&side.chunks))
    }

    /// The untaped run of a checkpointed loop adds on one thread, and a replay must arrive at the same bits.
    pub(super) fn keep_sums_in_order(&mut self, checkpointed: &Stmt) {
        checkpointed.visit(&mut |inner| {
            let label = inner.label().filter(|label| self.vars.marks.get(label) == Some(&Mark::Parallel));
            let is_rounded = |total: &Var| self.vars[*total].ty != Ty::Int;
            if let Some(label) = label
                && plan::plan(&self.vars, inner).is_some_and(|plan| plan.totals.iter().any(is_rounded))
            {
                self.vars.marks.remove(&label);
            }
        });
    }

    pub(super) fn parallel(&mut self, plan: Plan, mut stmt: Stmt, forward: &mut Block, backward: &mut Block) {
        let (span, own) = (stmt.span, ir::declared_in(std::slice::from_ref(&stmt)));
        let Kind::For { label, index, start, end, body, .. } = &mut stmt.kind else { return };
        let [from, to] = ["from", "to"].map(|name| self.vars.add(name, Role::Temporary, Ty::Int, span));
        plan::share_arguments(body, &own);
        let mut overwritten = plan.written.clone();
        overwritten.extend(plan.lists.iter().map(|&list| self.number_items(list, *index, body, forward)));
        let windows = self.windows(&overwritten, &plan.read);
        let Plan { totals, lists, written, .. } = plan;
        let chunks = self.support("chunks", false);
        if self.fused.labels.contains(label) {
            let side = Side { label: *label, chunks, shares: windows };
            self.teams.push(Team { from, to, totals, lists, forward: side, backward: None });
            return self.statement(stmt, None, forward, backward);
        }

        let bounds = [std::mem::replace(start, from.into()), std::mem::replace(end, to.into())];
        forward.push(jobs::declare_chunks(chunks, bounds, span));
        let (mut there, mut back) = (Block::new(), Block::new());
        self.loops += 1;
        self.statement(stmt, None, &mut there, &mut back);
        self.loops -= 1;
        self.span = span;

        let pieces = written.into_iter().map(|whole| self.share(whole, Role::Temporary, true)).collect();
        let mut forward_side = Side { label: self.vars.label("chunk"), chunks, shares: pieces };
        forward.extend(forward_side.divide(&self.vars, &mut there, span));
        forward.push(self.closure(&forward_side, [from, to], there));

        let (stack, tapes) = (self.support("tapes_stack", true), self.support("tapes", false));
        self.forward_start.push(self.at(Kind::define(stack, Expr::new_stack(self.loops > 0))));
        let mut behind =
            Side { label: self.vars.label("chunk"), chunks: self.support("chunks", false), shares: windows };
        let mut text = Text::new(span);
        let hole = text.hole(Expr::borrow(true, stack));
        let popped = text.expr(quote!(#hole.pop()));
        backward.push(text.bind(quote!((__0, __1)), vec![behind.chunks, tapes], popped));
        backward.extend(behind.divide(&self.vars, &mut back, span));
        backward.push(self.closure(&behind, [from, to], back));
        self.teams.push(Team {
            from,
            to,
            totals,
            lists,
            forward: forward_side,
            backward: Some((behind, stack, tapes)),
        });
    }

    /// A chunk collects into a `Vec` of its own, whose length is not the position of an item in the whole.
    fn number_items(&mut self, list: Var, index: Var, body: &mut Block, forward: &mut Block) -> Strided {
        let (first, len) =
            (self.vars.add("first", Role::Temporary, Ty::Int, self.span), Expr::Len(list.into()));
        forward.push(self.at(Kind::define(first, len.clone())));
        for expr in body.iter_mut().flat_map(Stmt::exprs_mut).filter(|expr| **expr == len) {
            *expr = Expr::from(first).plus(index.into());
        }
        Strided { sequence: list.into(), offset: first.into(), stride: Expr::Int(1) }
    }

    /// The adjoints to deal out: those of what the steps write, and where it saves copying, of what they read.
    fn windows(&mut self, written: &[Strided], read: &[Strided]) -> Vec<Share> {
        let mut windows: Vec<Share> = Vec::new();
        for (at, values) in written.iter().chain(read).enumerate() {
            let (element, is_written) =
                (values.sequence.clone().then(Step::Index(values.offset.clone())), at < written.len());
            let resolved = self.vars.resolve(&element);
            let is_plain = |step: &Step| matches!(step, Step::Field(_) | Step::Deref);
            // Reaching any other may panic in a case where no step does.
            if !is_written && !resolved.path.iter().rev().skip(1).all(is_plain) {
                continue;
            }
            let (Some(d_place), Some(owner)) = (self.adjoint_of(&element), resolved.root_var()) else {
                continue;
            };
            let mut sequence = d_place.place;
            let Some(Step::Index(offset)) = sequence.path.pop() else { continue };
            if windows.iter().all(|window| window.whole.sequence != sequence) {
                let whole = Strided { sequence, offset, stride: values.stride.clone() };
                let window = self.share(whole, Role::Adjoint(owner), is_written);
                self.vars[window.own].ty = Ty::seq(SeqKind::Vec, d_place.ty);
                windows.push(window);
            }
        }
        windows
    }

    fn share(&mut self, whole: Strided, role: Role, is_written: bool) -> Share {
        let element = self.vars.type_of(&whole.sequence).element();
        let own = self.vars.add("piece", role, Ty::seq(SeqKind::Slice, element), self.span);
        self.vars[own].mutable = true;
        Share { whole, own, parts: self.support("parts", false), is_written, is_lent: false }
    }

    /// A stand-in for the call that runs the chunks.
    fn closure(&mut self, side: &Side, bounds: [Var; 2], body: Block) -> Stmt {
        let parameters = bounds.into_iter().chain(side.shares.iter().map(|share| share.own)).collect();
        let closure = Closure { parameters, result: self.support("_done", false), label: side.label, body };
        let call = jobs::call(self.support("_done", false), quote!(__0), closure, Vec::new());
        self.at(Kind::Call(call))
    }
}

impl Side {
    /// Makes the steps use their chunk's parts, and gives the statements that cut those which they do use.
    fn divide(&mut self, vars: &ir::Vars, body: &mut Block, span: proc_macro2::Span) -> Block {
        self.shares.retain(|share| share.redirect(body));
        let roots: Vec<_> = self.shares.iter().map(|share| share.whole.sequence.root_var()).collect();
        let free = ir::free_in(body);
        for share in &mut self.shares {
            // The loan borrows the whole variable until the chunks are done.
            let is_unshared = |var: Var| {
                !free.contains(&var) && roots.iter().filter(|&&root| root == Some(var)).count() == 1
            };
            share.is_lent = !share.is_written && share.whole.sequence.root_var().is_some_and(is_unshared);
        }
        let cut = |share: &Share| {
            let (mut text, Strided { offset, stride, .. }) = (Text::new(span), share.whole.clone());
            let [all, chunks, offset, stride] =
                [share.borrow(vars), Expr::borrow(false, self.chunks), offset, stride]
                    .map(|it| text.hole(it));
            let (spacing, takes) = (quote!(rt::parallel::Spacing(#offset, #stride)), share.is_written);
            let parts = match vars[share.own].role {
                Role::Adjoint(_) if share.is_lent => quote!(rt::parallel::loans(#all, #chunks, #spacing)),
                Role::Adjoint(_) => quote!(rt::parallel::windows(#all, #chunks, #spacing, #takes)),
                _ => quote!(rt::parallel::pieces(&mut #all[..], #chunks, #spacing)),
            };
            Kind::define(share.parts, text.expr(parts)).at(span)
        };
        self.shares.iter().map(cut).collect()
    }
}

impl Share {
    fn borrow(&self, vars: &ir::Vars) -> Expr {
        let place = self.whole.sequence.clone();
        let is_reference = place.as_var().is_some_and(|var| vars[var].ty.is_ref());
        Expr::borrow(true, if is_reference { place.then(Step::Deref) } else { place })
    }

    /// Returns whether the body indexes the sequence at all.
    fn redirect(&self, body: &mut Block) -> bool {
        let (whole, mut is_used) = (&self.whole.sequence, false);
        let mut replace = |place: &mut Place| {
            if place.root == whole.root
                && let Some(rest @ [Step::Index(_) | Step::Range(..), ..]) =
                    place.path.strip_prefix(&whole.path[..])
            {
                (*place, is_used) = (Place { path: rest.to_vec(), ..self.own.into() }, true);
            }
        };
        for stmt in body {
            stmt.visit_mut(&mut |inner| {
                inner.place_mut().into_iter().for_each(&mut replace);
                for expr in inner.exprs_mut() {
                    expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(&mut replace));
                }
            });
        }
        is_used
    }
}
