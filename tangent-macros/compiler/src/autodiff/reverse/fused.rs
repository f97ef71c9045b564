//! Loops whose adjoints run inside the forward sweep, each iteration's right after it.
//!
//! In plain arithmetic the derivative of the result by the loops' total is not known yet, so they use 1, while every
//! adjoint is still zero. Once it is known, what they added is scaled by it. Those sums may leave the range of floats
//! where the scaled ones would not, which only a function that can be repeated recovers from. So in careful arithmetic
//! that derivative must be known before the loops.
//!
//! Until [`join`], their adjoints stand at the start of the backward sweep, as empty `for` loops with the labels of the
//! loops that they belong to.

use super::Reverse;
use super::sums::Sums;
use crate::ir::{
    Block, Expr, Kind, Label, Op, Role, Stmt, Ty, Var, Vars, each_block, each_statement, is_primal,
};
use crate::optimize::declares_zero;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Fused {
    pub labels: BTreeSet<Label>,
    /// The segments that are whole bodies of fused loops, whose variables are in scope in their adjoints.
    pub segments: BTreeSet<u32>,
    pub sums: Option<Sums>,
    outermost: BTreeSet<Label>,
    /// The current statement is in one.
    pub is_inside: bool,
    /// Those with a `return` or a seeded call.
    whole: BTreeSet<Label>,
    total: Option<Var>,
    /// The adjoints of the outermost loops.
    early: Block,
    /// Where in the backward sweep the last of them would have been.
    position: Option<usize>,
}

impl Fused {
    pub fn new(fusion: &crate::analysis::Fusion) -> Fused {
        let (labels, outermost) = (fusion.labels.clone(), fusion.outermost.clone());
        Fused { labels, outermost, total: Some(fusion.total), ..Fused::default() }
    }

    /// Tells the reader of `SOURCE` about the outermost loops.
    pub fn announce(&self, forward: &mut Block) {
        for stmt in std::mem::take(forward) {
            if stmt.label().is_some_and(|label| self.outermost.contains(&label)) {
                forward.push(
                    Kind::Comment("each iteration is followed by its adjoint".to_owned()).at(stmt.span),
                );
            }
            forward.push(stmt);
        }
    }

    /// The number of statements in each of the loops, before [`join`] adds their adjoints. It leaves out those that touch
    /// adjoints before then, whose iterations must stay whole.
    pub fn lengths(&self, forward: &Block) -> BTreeMap<Label, usize> {
        let mut lengths = BTreeMap::new();
        each_statement(forward, &mut |stmt| {
            let label =
                stmt.label().filter(|label| self.labels.contains(label) && !self.whole.contains(label));
            lengths.extend(label.zip(stmt.blocks().pop().map(Vec::len)));
        });
        lengths
    }
}

/// Where a segment's declarations end.
fn start(vars: &Vars, backward: &Block) -> usize {
    let declares = |stmt: &&Stmt| match &stmt.kind {
        Kind::Let(var, Some(value)) => declares_zero(vars, *var, &value.expr),
        kind => matches!(kind, Kind::Restore(_)),
    };
    backward.iter().take_while(declares).count()
}

impl Reverse<'_> {
    pub(super) fn fused_loop(&mut self, label: Label, stmt: &mut Stmt, backward: &mut Block) {
        let span = stmt.span;
        let index = match stmt.kind {
            Kind::For { index, .. } => index,
            _ => self.vars.add("_trip", Role::Support, Ty::Int, span),
        };
        if stmt.may_return() || !self.seeded_in(stmt).is_empty() {
            self.fused.whole.insert(label);
        }
        let total = self.fused.total.filter(|_| self.fused.outermost.contains(&label));
        let real = total.and_then(|total| Some((total, *self.adjoints.get(&total)?)));
        let unit = real.and_then(|(total, real)| {
            let one = Expr::Float(1.0, self.vars[total].ty.float_kind()?.clone());
            let seed = if self.arithmetic.may_scale() { one } else { real.into() };
            Some(Kind::define(self.new_adjoint(total), seed).at(span))
        });
        self.fused.segments.insert(self.segments);
        let (outer_sums, started) = self.start_long_sums(stmt);
        let steps = self.step_long_sums(stmt);
        // The chunks of a parallel loop have adjoints of their own already, and a local would bypass a long sum.
        let sums = (self.teams.is_empty() && steps.is_empty() && !self.vars.are_for_reading)
            .then(|| Sums::new(&self.vars, stmt));
        let outer = std::mem::replace(&mut self.fused.sums, sums);
        let is_nested = std::mem::replace(&mut self.fused.is_inside, true);
        let mut body = stmt.blocks_mut().pop().map(|body| self.inner(body, &[])).unwrap_or_default();
        self.fused.is_inside = is_nested;
        body.extend(steps);
        self.adjoints.extend(real);

        let (from, to) = (Expr::Int(0), Expr::Int(0));
        let adjoint = Kind::For { label, index, start: from, end: to, reversed: false, body }.at(span);
        let sums = std::mem::replace(&mut self.fused.sums, outer);
        let (before, after) = sums.map(|sums| (sums.before, sums.after)).unwrap_or_default();
        let statements = unit
            .into_iter()
            .chain(started)
            .chain(before)
            .chain([adjoint])
            .chain(after)
            .chain(self.finish_long_sums(outer_sums));
        if total.is_some() {
            self.fused.early.splice(0..0, statements);
            self.fused.position.get_or_insert(backward.len());
        } else {
            let at = start(&self.vars, backward);
            backward.splice(at..at, statements);
        }
    }

    /// Puts the fused adjoints first, and their scaling before anything else adds to what they added to.
    /// None if the total's derivative is not to be had by then.
    pub(super) fn scale_fused(&mut self, backward: &mut Block) -> Option<()> {
        let (Some(total), Some(position)) = (self.fused.total, self.fused.position) else { return Some(()) };
        let (factor, mut early) = (*self.adjoints.get(&total)?, std::mem::take(&mut self.fused.early));
        let (mentioned, _, declared) = self.footprint(&early);
        let mut scaled = &mentioned - &declared;
        scaled.retain(|&var| var != factor && matches!(self.vars[var].role, Role::Adjoint(_)));
        // The adjoint of a `&mut` parameter starts as a seed, not as zero.
        let is_seeded =
            |&var: &Var| matches!(self.vars[var].role, Role::Adjoint(of) if self.vars[of].ty.lends_mutably());
        if scaled.iter().any(is_seeded) {
            return None;
        }

        let from = start(&self.vars, backward).min(position);
        if self.has_taped_chunks(&backward[from..position]) {
            return None;
        }
        let (mut first, mut rest) = (Block::new(), Block::new());
        let (mut needed, mut changed) = (BTreeSet::from([factor]), BTreeSet::new());
        for stmt in backward.drain(from..position).rev() {
            let (mentions, writes, declares) = self.footprint(std::slice::from_ref(&stmt));
            let writes = &writes | &declares;
            if matches!(stmt.kind, Kind::Comment(_)) {
                first.push(stmt.clone());
                rest.push(stmt);
            } else if writes.is_disjoint(&needed) && mentions.is_disjoint(&changed) {
                rest.push(stmt);
            } else {
                needed.extend(mentions);
                changed.extend(writes);
                first.push(stmt);
            }
        }
        if !needed.is_disjoint(&scaled) {
            return None;
        }
        first.reverse();
        rest.reverse();
        if !self.arithmetic.may_scale() {
            self.is_known_early(&first).then_some(())?;
            backward.splice(from..from, [first, early, rest].concat());
            return Some(());
        }
        early.extend(first);
        early.push(self.at(Kind::Comment(format!(
            "those were derivatives of `{}`; scale them to the result's",
            self.vars[total].name
        ))));
        for adjoint in scaled {
            let holes = vec![Expr::borrow(true, self.adjoint_place(adjoint).place), factor.into()];
            early.push(self.at(Kind::Do(Expr::op(Op::Scale, holes))));
        }
        backward.splice(from..from, early.into_iter().chain(rest));
        Some(())
    }

    /// Whether some statements of the backward sweep can run before the first fused loop.
    fn is_known_early(&self, block: &Block) -> bool {
        let is_fused = |stmt: &Stmt| stmt.label().is_some_and(|label| self.fused.outermost.contains(&label));
        let before = self.function.body.iter().take_while(|stmt| !is_fused(stmt));
        let mut known: BTreeSet<Var> = before.flat_map(Stmt::declares).collect();
        known.extend(&self.function.parameters);
        known.retain(|&var| !self.vars.may_change(var));
        let is_known = |var: &Var| known.contains(var) || matches!(self.vars[*var].role, Role::Adjoint(_));
        block.iter().all(|stmt| stmt.blocks().is_empty() && stmt.mentions().iter().all(is_known))
    }

    /// The backward sweep's own variables that some statements mention, write and declare.
    fn footprint(&self, block: &[Stmt]) -> (BTreeSet<Var>, BTreeSet<Var>, BTreeSet<Var>) {
        let (mut mentions, mut writes, mut declares) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let own = |all: Vec<Var>| all.into_iter().filter(|&var| !is_primal(&self.vars, var));
        each_statement(block, &mut |stmt| {
            mentions.extend(own(stmt.mentions()));
            writes.extend(own(stmt.writes()));
            declares.extend(own(stmt.declares()).chain(crate::ir::bindings(stmt)));
        });
        (mentions, writes, declares)
    }
}

/// Moves each fused adjoint to the end of its loop, and the statements above it to just before that loop.
pub fn join(labels: &BTreeSet<Label>, forward: &mut Block, backward: &mut Block) {
    for mut stmt in std::mem::take(forward) {
        let label = stmt.label().filter(|label| labels.contains(label));
        if let Some(at) = label.and_then(|_| backward.iter().position(|it| it.label() == label)) {
            let mut head: Block = backward.drain(..=at).collect();
            if let (Some(Stmt { kind: Kind::For { body: mut adjoint, .. }, .. }), Some(body)) =
                (head.pop(), stmt.blocks_mut().pop())
            {
                clear_before_exits(label, body);
                join(labels, body, &mut adjoint);
                body.append(&mut adjoint);
            }
            forward.extend(head.into_iter().filter(|it| !matches!(it.kind, Kind::Comment(_))));
        }
        forward.push(stmt);
    }
}

/// An iteration that skips its adjoint drops what it has recorded.
fn clear_before_exits(label: Option<Label>, body: &mut Block) {
    let mut clears = Block::new();
    for stmt in body {
        for block in stmt.blocks_mut() {
            each_block(block, &mut |block| {
                let leaves = |it: &Stmt| matches!(it.kind, Kind::Break(to, _) | Kind::Continue(to) if Some(to) == label);
                if let Some(at) = block.iter().position(leaves) {
                    block.splice(at..at, clears.iter().cloned());
                }
            });
        }
        stmt.visit(&mut |inner| {
            if let Kind::Push(stack, _) = inner.kind {
                clears.push(Kind::Do(Expr::op(Op::Clear, [stack.into()])).at(inner.span));
            }
        });
    }
}
