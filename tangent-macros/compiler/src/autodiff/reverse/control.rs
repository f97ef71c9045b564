//! Blocks, branches and loops: notes which way the forward sweep went, and goes back the same way.
//!
//! A block is cut into segments, each ending in a statement that may jump out. A segment records its values
//! just before that statement, and notes whether control got past it. So every record has one restore.

use super::Reverse;
use crate::ir::{Arm, BinOp, Block, Code, Expr, Kind, Mark, Op, Place, Role, Root, Stmt, Ty, Value, Var};
use quote::quote;

/// A number or a flag that the forward sweep sets while a statement runs.
struct Note {
    value: Var,
    /// It holds the note if the statement may jump out, past the end of the segment.
    stack: Option<Var>,
}

impl Reverse<'_> {
    /// The two sweeps of a block, for which the statement around it declares `bindings`.
    pub(super) fn block(&mut self, block: Block, bindings: &[Var]) -> (Block, Block) {
        let mut segments: Vec<Block> = vec![Block::new()];
        let is_fused = self.fused.segments.contains(&self.segments);
        for stmt in block {
            let ends = stmt.escapes() && !is_fused || matches!(stmt.kind, Kind::Yield(..));
            let is_jump = matches!(stmt.kind, Kind::Break(..) | Kind::Continue(_) | Kind::Yield(..));
            let last = segments.len() - 1;
            segments[last].push(stmt);
            if is_jump {
                break;
            }
            segments.extend(ends.then(Block::new));
        }
        let mut sweeps: Vec<_> = Vec::new();
        for (at, segment) in segments.iter().enumerate() {
            let bindings = if at == 0 { bindings } else { &[] };
            let declared = bindings.iter().copied().chain(segment.iter().flat_map(Stmt::declares));
            let mut backward = vec![self.at(Kind::Restore(self.segments))];
            backward.extend(declared.filter_map(|var| self.declare_adjoint(var)).collect::<Block>());
            let mut forward = Block::new();
            bindings.iter().for_each(|&var| self.tie_witness(var, &mut forward));
            sweeps.push((self.segments, forward, backward));
            self.segments += 1;
        }
        let mut later: Option<(Block, Block)> = None;
        for (segment, (number, forward, backward)) in segments.into_iter().zip(sweeps).rev() {
            later = Some(self.segment(segment, number, (forward, backward), later));
        }
        later.unwrap_or_default()
    }

    /// Adds a segment's statements to its sweeps, and then those of the segments after it.
    fn segment(
        &mut self,
        segment: Block,
        number: u32,
        sweeps: (Block, Block),
        later: Option<(Block, Block)>,
    ) -> (Block, Block) {
        let (mut forward, mut backward) = sweeps;
        let has_exit = later.is_some()
            || segment.last().is_some_and(|last| last.escapes() || matches!(last.kind, Kind::Yield(..)));
        // The statements of the forward sweep, last first.
        let mut pieces: Vec<Block> = Vec::new();
        let mut passed = None;
        if let (Some((rest, then)), Some(exit)) = (later, segment.last()) {
            self.span = exit.span;
            let (mut before, mut after) = (Block::new(), Block::new());
            let note =
                self.note("passed", Ty::Bool, Some(self.store_for_passing(exit)), &mut before, &mut backward);
            after.push(self.set(&note, Expr::bool(true)));
            after.extend(rest);
            pieces.push(after);
            backward.push(self.at(Kind::If {
                result: None,
                condition: note.value.into(),
                then,
                otherwise: Block::new(),
            }));
            passed = Some((before, note.value));
        }
        if !has_exit {
            pieces.push(vec![self.at(Kind::Record(number))]);
        }
        for (at, stmt) in segment.into_iter().rev().enumerate() {
            // An iteration of a fused loop that leaves early skips its whole adjoint.
            if stmt.escapes() && self.fused.segments.contains(&number) {
                pieces.push(vec![stmt]);
                continue;
            }
            self.span = stmt.span;
            backward.extend(self.source.line(stmt.span).map(|line| self.at(Kind::Comment(line.to_owned()))));
            let mut piece = Block::new();
            let (before, flag) = passed.take().unzip();
            if at == 0 && has_exit {
                piece.push(self.at(Kind::Record(number)));
                piece.extend(before.into_iter().flatten());
            }
            let early = self.open_early_adjoints(&stmt, &mut piece);
            self.depth += 1;
            self.statement(stmt, flag, &mut piece, &mut backward);
            self.depth -= 1;
            self.close_early_adjoints(early, &mut piece, &mut backward);
            pieces.push(piece);
        }
        forward.extend(pieces.into_iter().rev().flatten());
        (forward, backward)
    }

    /// `passed` says whether control got past the statement, if it may jump out.
    pub(super) fn statement(
        &mut self,
        mut stmt: Stmt,
        passed: Option<Var>,
        forward: &mut Block,
        backward: &mut Block,
    ) {
        let (span, escapes) = (stmt.span, passed.is_some());
        let store = escapes.then(|| Expr::new_stack(self.loops > 0));
        let is_cut_short = escapes || stmt.label().is_some_and(|label| stmt.breaks_to(label));
        let mut declared = [stmt.declares(), self.vars.typed_by(&stmt.kind)].concat();
        if let Some((body, value)) = super::exits::parts(&stmt) {
            return self.exit(body.to_vec(), value, forward);
        }
        if let Some(plan) = self.parallel_plan(&stmt) {
            return self.parallel(plan, stmt, forward, backward);
        }
        if let Some(label) = stmt.label().filter(|label| self.fused.labels.contains(label)) {
            self.fused_loop(label, &mut stmt, backward);
            return forward.push(stmt);
        }
        if let Some(&Mark::Checkpoint(limit)) = stmt.label().and_then(|label| self.vars.marks.get(&label)) {
            return self.checkpointed(stmt, limit, forward, backward);
        }
        if self.loops == 0 && !self.fused.is_inside {
            self.left_once.extend(stmt.label());
        }
        let (outer_sums, started) = self.start_long_sums(&stmt);
        let steps = self.step_long_sums(&stmt);
        backward.extend(started);
        match &mut stmt.kind {
            Kind::Call(call) if self.seeded.contains_key(&call.result) => self.seeded_call(call, forward),
            Kind::Call(call) => self.call(call, backward),
            Kind::If { condition, then, otherwise, .. } => {
                let (condition, then, otherwise) =
                    (condition.clone(), self.inner(then, &[]), self.inner(otherwise, &[]));
                backward.push(Kind::If { result: None, condition, then, otherwise }.at(span));
            }
            Kind::Match { arms, .. } => match (passed, &mut arms[..]) {
                // As after a `?`, whether control got past tells which arm ran.
                (Some(passed), [stays, leaves] | [leaves, stays]) if is_fork(stays, leaves) => {
                    let (then, otherwise) = (
                        self.inner(&mut stays.body, &stays.bindings),
                        self.inner(&mut leaves.body, &leaves.bindings),
                    );
                    backward
                        .push(Kind::If { result: None, condition: passed.into(), then, otherwise }.at(span));
                }
                (_, arms) => self.arms(arms, store, forward, backward),
            },
            Kind::Bind { otherwise: Some(otherwise), .. } => {
                // Unless it jumps it panics, and then no backward sweep runs.
                let then = self.inner(otherwise, &[]);
                let condition = passed.map(|passed| Expr::Not(Box::new(passed.into())));
                backward.extend(condition.map(|condition| Kind::when(condition, then).at(span)));
            }
            Kind::Scope { body, .. } => {
                let (label, body) = (self.vars.label("block"), self.inner(body, &[]));
                backward.push(Kind::Scope { label, result: None, body }.at(span));
            }
            Kind::For { index, start, end, reversed, body, .. } if !is_cut_short => {
                let (label, body) = (self.vars.label("items"), [self.repeated(body, &[]), steps].concat());
                let (start, end) = (start.clone(), end.clone());
                backward.push(
                    Kind::For { label, index: *index, start, end, reversed: !*reversed, body }.at(span),
                );
            }
            Kind::For { body, .. } | Kind::Each { body, .. } | Kind::Loop { body, .. } => {
                let trips = self.note("trips", Ty::Int, store, forward, backward);
                let count = self.at(Kind::Update(self.place_of(&trips), BinOp::Add, Expr::Int(1)));
                let reversed = [self.repeated(body, &[]), steps].concat();
                body.insert(0, count);
                let (label, index) =
                    (self.vars.label("repeat"), self.vars.add("_trip", Role::Support, Ty::Int, span));
                self.vars[index].counts_trips = true;
                let (start, end) = (Expr::Int(0), trips.value.into());
                backward
                    .push(Kind::For { label, index, start, end, reversed: true, body: reversed }.at(span));
            }
            Kind::Let(_, None) => declared.clear(),
            Kind::Let(var, Some(Value { rule: crate::ir::Rule::Passive, .. }))
                if self.vars.is_typed_by_stores(*var) =>
            {
                declared.clear()
            }
            Kind::Assign(place, _) => {
                declared.extend(place.as_var().filter(|var| self.deferred.contains(var)));
                self.simple(&stmt, backward);
            }
            _ => self.simple(&stmt, backward),
        }
        self.span = span;
        backward.extend(self.finish_long_sums(outer_sums));
        forward.push(stmt);
        forward.append(&mut self.companions);
        declared.into_iter().for_each(|var| self.tie_witness(var, forward));
    }

    /// Replaces a block by its forward sweep, and gives its backward sweep.
    pub(super) fn inner(&mut self, block: &mut Block, bindings: &[Var]) -> Block {
        let (span, (forward, backward)) = (self.span, self.block(std::mem::take(block), bindings));
        (*block, self.span) = (forward, span);
        backward
    }

    pub(super) fn repeated(&mut self, body: &mut Block, bindings: &[Var]) -> Block {
        self.loops += 1;
        let backward = self.inner(body, bindings);
        self.loops -= 1;
        backward
    }

    fn arms(&mut self, arms: &mut [Arm], store: Option<Expr>, forward: &mut Block, backward: &mut Block) {
        let note = self.note("arm", Ty::Int, store, forward, backward);
        let (count, mut reversed) = (arms.len(), Vec::new());
        for (at, arm) in arms.iter_mut().enumerate() {
            let body = self.inner(&mut arm.body, &arm.bindings);
            if at > 0 {
                arm.body.insert(0, self.set(&note, Expr::Int(at as i64)));
            }
            let number = proc_macro2::Literal::usize_unsuffixed(at);
            let text = if at + 1 == count { quote!(_) } else { quote!(#number) };
            let pattern = Code { text, holes: Vec::new(), writes: Vec::new(), pure: true, span: self.span };
            reversed.push(Arm { pattern, bindings: Vec::new(), guard: None, body });
        }
        if count > 0 {
            backward.push(self.at(Kind::Match {
                result: None,
                scrutinee: note.value.into(),
                arms: reversed,
            }));
        }
    }

    /// What holds the notes of whether control got past `exit`. If it leaves all loops, only the last of them can be `false`.
    fn store_for_passing(&self, exit: &Stmt) -> Expr {
        let (mut own, mut is_final) = (Vec::new(), self.vars.marks.is_empty() && !self.vars.are_for_reading);
        exit.visit(&mut |inner| match inner.kind {
            Kind::Break(label, _) => is_final &= own.contains(&label) || self.left_once.contains(&label),
            Kind::Continue(label) => is_final &= own.contains(&label),
            _ => own.extend(inner.label()),
        });
        if is_final && self.loops > 0 { Expr::op(Op::NewLatch, []) } else { Expr::new_stack(self.loops > 0) }
    }

    /// Starts a note at zero. It needs a `store` if the statement may jump out. If the backward sweep turns out not to need
    /// the note, the forward sweep drops it too.
    fn note(
        &mut self,
        name: &str,
        ty: Ty,
        store: Option<Expr>,
        forward: &mut Block,
        backward: &mut Block,
    ) -> Note {
        let zero =
            Expr::pure(if ty == Ty::Bool { quote!(false) } else { quote!(0_usize) }, Vec::new(), self.span);
        let value = self.vars.add(name, Role::Temporary, ty, self.span);
        let Some(store) = store else {
            self.vars[value].mutable = true;
            self.notes.insert(value);
            forward.push(self.at(Kind::define(value, zero)));
            return Note { value, stack: None };
        };
        let kind = if store.as_op() == Some(Op::NewLatch) { "latch" } else { "stack" };
        let stack = self.support(&format!("{name}_{kind}"), true);
        self.notes.insert(stack);
        self.forward_start.push(self.at(Kind::define(stack, store)));
        forward.push(self.at(Kind::Push(stack, vec![zero])));
        backward.push(self.at(Kind::define(value, Expr::op(Op::TentativePop, [stack.into()]))));
        Note { value, stack: Some(stack) }
    }

    fn place_of(&self, note: &Note) -> Place {
        let Some(stack) = note.stack else { return note.value.into() };
        Place { root: Root::Deref(Box::new(Expr::op(Op::Top, [stack.into()]))), path: Vec::new() }
    }

    fn set(&self, note: &Note, value: Expr) -> Stmt {
        self.at(Kind::Assign(self.place_of(note), Value::passive(value)))
    }
}

/// Whether the one arm never jumps out, and the other always does.
fn is_fork(stays: &Arm, leaves: &Arm) -> bool {
    !stays.body.iter().any(Stmt::escapes)
        && matches!(leaves.body.last(), Some(Stmt { kind: Kind::Break(..) | Kind::Continue(_), .. }))
}
