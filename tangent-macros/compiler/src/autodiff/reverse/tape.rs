//! Gives the backward sweep the values that it mentions: recomputes the cheap ones, and pushes and pops the rest.
//!
//! It runs after the backward sweep has been simplified, so nothing is pushed that is not popped and used.

use super::Sweeps;
use super::fused::Fused;
use super::kept_parts::Parts;
use super::reread::{Access, Handed, is_numbers};
use super::small_arrays::Copies;
use crate::autodiff::reverse::Motion;
use crate::ir::{
    BinOp, Block, Cost, Expr, Kind, Op, Role, Stmt, Ty, Var, Vars, each_block, each_statement, is_untyped,
};
use proc_macro2::Span;
use std::collections::{BTreeMap, BTreeSet};

/// The function's own outermost segment, whose variables are still in scope in the backward sweep.
const TOP: u32 = 0;

struct Definition {
    segment: u32,
    /// Its place in the order of the forward sweep.
    order: usize,
    value: Option<Expr>,
    in_loop: bool,
}

struct Tape<'a> {
    vars: &'a mut Vars,
    handed: &'a Handed,
    fused: &'a Fused,
    recomputes: bool,
    definitions: BTreeMap<Var, Definition>,
    repeating: BTreeSet<u32>,
    /// The indices of the backward sweep's own loops.
    indices: BTreeSet<Var>,
    records: BTreeMap<u32, (Var, Vec<Var>)>,
    /// The positions of the parameters that the pullback reads again.
    reread: BTreeSet<usize>,
    /// `None` if whole arguments are kept, as in `SOURCE` and for parallel loops.
    parts: Option<Parts>,
    used_parts: BTreeSet<Var>,
    copies: Copies,
}

/// Without `recomputes`, every value is recorded.
pub fn place(sweeps: &mut Sweeps, recomputes: bool) {
    drop_unused_notes(sweeps);
    let is_serial = sweeps.is_serial();
    let Sweeps { vars, forward, backward, handed, fused, .. } = sweeps;
    let may_copy = recomputes && !vars.are_for_reading && is_serial;
    let copies = if may_copy { Copies::find(vars, handed, forward) } else { Copies::default() };
    let parts = may_copy.then(|| Parts::find(vars, handed, forward));
    let mut tape = Tape {
        vars,
        handed,
        fused,
        recomputes,
        definitions: BTreeMap::new(),
        repeating: BTreeSet::new(),
        indices: BTreeSet::new(),
        records: BTreeMap::new(),
        reread: BTreeSet::new(),
        parts,
        used_parts: BTreeSet::new(),
        copies,
    };
    tape.survey(forward, Vec::new(), false);
    tape.define_parts();
    each_statement(backward, &mut |stmt| {
        tape.indices.extend(if let Kind::For { index, .. } = stmt.kind { Some(index) } else { None });
    });
    tape.restore(backward);
    tape.parts.iter().for_each(|parts| parts.drop_unused(&tape.used_parts, forward));
    tape.copies.drop_unused(forward, backward);

    each_block(forward, &mut |block| {
        block.retain_mut(|stmt| {
            let Kind::Record(segment) = stmt.kind else { return true };
            let Some((stack, values)) = tape.records.get(&segment) else { return false };
            stmt.kind = Kind::Push(*stack, values.iter().map(|&var| var.into()).collect());
            true
        });
    });
    let stacks = tape.records.iter().map(|(segment, &(stack, _))| {
        let span = tape.vars[stack].span;
        Kind::define(stack, Expr::new_stack(tape.repeating.contains(segment))).at(span)
    });
    forward.splice(0..0, stacks.collect::<Block>());
    let reread = tape.reread;
    handed.keep(vars, |at| reread.contains(&at), forward, backward);
}

/// Removes what the forward sweep notes in vain, and makes the pops of the other notes effects.
fn drop_unused_notes(Sweeps { forward, backward, notes, .. }: &mut Sweeps) {
    let mut unused = notes.clone();
    each_statement(backward, &mut |stmt| stmt.mentions().iter().for_each(|var| _ = unused.remove(var)));
    each_block(forward, &mut |block| {
        block.retain(|stmt| !stmt.mentions().iter().chain(&stmt.declares()).any(|var| unused.contains(var)));
    });
    for stmt in backward {
        stmt.visit_mut(&mut |inner| {
            for expr in inner.exprs_mut() {
                expr.rewrite(&mut |part| {
                    if let Expr::Op(op @ Op::TentativePop, _) = part {
                        *op = Op::Pop;
                    }
                });
            }
        });
    }
}

impl Tape<'_> {
    /// Finds the segment of every variable: that of the first record after its declaration.
    fn survey(&mut self, block: &Block, bindings: Vec<Var>, in_loop: bool) {
        let mut waiting: Vec<(Var, Option<Expr>)> = bindings.into_iter().map(|var| (var, None)).collect();
        for stmt in block {
            let is_fused = stmt.label().is_some_and(|label| self.fused.labels.contains(&label));
            let inner_loop = in_loop || stmt.repeats() && !is_fused;
            match &stmt.kind {
                Kind::Record(segment) => {
                    self.repeating.extend(in_loop.then_some(*segment));
                    for (var, value) in waiting.drain(..) {
                        let order = self.definitions.len();
                        self.definitions.insert(var, Definition { segment: *segment, order, value, in_loop });
                    }
                }
                Kind::Let(var, value) => waiting.push((*var, value.as_ref().map(|value| value.expr.clone()))),
                _ => waiting.extend(stmt.declares().into_iter().map(|var| (var, None))),
            }
            match &stmt.kind {
                Kind::For { index, body, .. } => self.survey(body, vec![*index], inner_loop),
                Kind::Each { bindings, body, .. } => self.survey(body, bindings.clone(), inner_loop),
                Kind::Match { arms, .. } => {
                    arms.iter().for_each(|arm| self.survey(&arm.body, arm.bindings.clone(), in_loop))
                }
                Kind::Call(call) => {
                    let closures = call.arguments.iter().flat_map(|argument| &argument.closure);
                    closures.for_each(|closure| self.survey(&closure.body, closure.parameters.clone(), true));
                }
                _ => stmt.blocks().into_iter().for_each(|inner| self.survey(inner, Vec::new(), inner_loop)),
            }
        }
    }

    /// The pullback's name for a part belongs to the segment that keeps the part.
    fn define_parts(&mut self) {
        for (&name, part) in self.parts.iter().flat_map(|parts| &parts.all) {
            let Some(&Definition { segment, in_loop, .. }) = self.definitions.get(&part.kept) else {
                continue;
            };
            self.definitions
                .insert(name, Definition { segment, order: self.definitions.len(), value: None, in_loop });
        }
    }

    /// Replaces the `Restore` markers of a block. Gives the variables that it needs from further out.
    fn restore(&mut self, block: &mut Block) -> BTreeSet<Var> {
        let (mut needed, mut reversed) = (BTreeSet::new(), Block::new());
        for mut stmt in std::mem::take(block).into_iter().rev() {
            if let Kind::Restore(segment) = stmt.kind {
                reversed.extend(self.provide(segment, &mut needed, stmt.span).into_iter().rev());
                continue;
            }
            stmt.blocks_mut().into_iter().for_each(|inner| needed.extend(self.restore(inner)));
            needed.extend(stmt.mentions().into_iter().filter(|var| self.definitions.contains_key(var)));
            reversed.push(stmt);
        }
        block.extend(reversed.into_iter().rev());
        needed
    }

    /// The statements that declare what is needed of one segment. What they need in turn is added to `needed`.
    fn provide(&mut self, segment: u32, needed: &mut BTreeSet<Var>, span: Span) -> Block {
        let mut own: Vec<Var> =
            needed.extract_if(.., |var| self.definitions[var].segment == segment).collect();
        own.retain(|var| !self.indices.contains(var));
        if segment == TOP && self.handed.motion != Motion::Split || self.fused.segments.contains(&segment) {
            return Block::new();
        }
        let mut recalls = Block::new();
        for var in &mut own {
            if let Some(part) = self.parts.as_ref().and_then(|parts| parts.all.get(var)) {
                recalls.push(Kind::define(*var, part.recalled.clone()).at(span));
                self.used_parts.insert(std::mem::replace(var, part.kept));
            }
        }
        own.sort_by_key(|var| self.definitions[var].order);
        let mut plan = Plan {
            segment,
            recorded: own.iter().copied().filter(|&var| self.formula(var).is_none()).collect(),
            formulas: BTreeMap::new(),
        };
        for &var in &own {
            if !self.is_free(var, &mut plan, 0) {
                plan.recorded.insert(var);
            }
        }

        let (mut pending, mut recomputed) = (own, BTreeMap::new());
        while let Some(var) = pending.pop() {
            let Some(definition) = self.definitions.get(&var).filter(|_| !self.indices.contains(&var)) else {
                continue;
            };
            if definition.segment != segment {
                needed.insert(var);
            } else if !plan.recorded.contains(&var)
                && let Some(Some((formula, reread))) = plan.formulas.remove(&var)
            {
                pending.extend(formula.mentions());
                self.reread.extend(reread);
                recomputed.insert(definition.order, Kind::define(var, formula).at(self.vars[var].span));
            }
        }
        let mut statements: Vec<Stmt> = recomputed.into_values().chain(recalls).collect();
        if segment != TOP && !plan.recorded.is_empty() {
            let stack = self.vars.add("stack", Role::Support, Ty::Unknown, span);
            self.vars[stack].mutable = true;
            let values: Vec<Var> = plan.recorded.into_iter().collect();
            statements.insert(0, Kind::Pop(stack, values.clone()).at(span));
            self.records.insert(segment, (stack, values));
        }
        statements
    }

    /// Whether a variable can be had with no further record in this segment.
    fn is_free(&self, var: Var, plan: &mut Plan, depth: usize) -> bool {
        let Some(definition) = self.definitions.get(&var) else {
            // A parameter. The pullback would have to hold it.
            return plan.segment != TOP || !self.vars[var].ty.is_scalar();
        };
        if definition.segment != plan.segment || self.indices.contains(&var) || plan.recorded.contains(&var) {
            return true;
        }
        if let Some(known) = plan.formulas.get(&var) {
            return known.is_some();
        }
        let formula = self.formula(var).filter(|(formula, _)| {
            depth < MAX_CHAIN
                && formula.mentions().into_iter().all(|input| self.is_free(input, plan, depth + 1))
        });
        plan.formulas.entry(var).or_insert(formula).is_some()
    }

    /// A cheap way to compute a variable again, and the parameters that it reads.
    fn formula(&self, var: Var) -> Option<(Expr, Vec<usize>)> {
        let (info, definition) = (&self.vars[var], &self.definitions[&var]);
        let has_type = |value: &Expr| match value {
            _ if info.annotation.as_ref().is_some_and(|it| !matches!(it, syn::Type::Infer(_))) => true,
            Expr::Lit(literal) => !literal.suffix().is_empty(),
            _ => !is_untyped(value) || matches!(value, Expr::Op(..)),
        };
        let mut formula = definition.value.clone().filter(has_type)?;
        let (mut is_cheap, mut reread) =
            (self.recomputes && !info.mutable && info.ty.is_scalar(), Vec::new());
        formula.rewrite(&mut |part| {
            is_cheap &= match part {
                Expr::Read(place)
                    if place
                        .as_var()
                        .is_some_and(|var| self.vars[var].ty.is_scalar() && !self.vars[var].guessed) =>
                {
                    place.as_var().is_some_and(|var| !self.vars[var].mutable)
                }
                Expr::Read(place) if let Some(in_copy) = self.copies.place(var, place) => {
                    *place = in_copy;
                    true
                }
                Expr::Read(place) | Expr::Len(place) | Expr::Borrow { mutable: false, place } => {
                    match self.handed.access(self.vars, place, var) {
                        Some(Access::Direct(found)) => *place = found,
                        Some(Access::IfHanded(_, found))
                            if let Some(inside) =
                                self.parts.as_ref().and_then(|it| it.place(var, &found)) =>
                        {
                            *place = inside;
                        }
                        Some(Access::IfHanded(at, found))
                            if definition.in_loop
                                && self.parts.as_ref().is_none_or(|parts| parts.whole.contains(&at))
                                && is_numbers(self.vars[self.handed.parameter(at)].ty.peeled()) =>
                        {
                            reread.push(at);
                            *place = found;
                        }
                        _ => is_cheap = false,
                    }
                    if let Expr::Len(place) = part {
                        *part = place.length();
                    }
                    true
                }
                // A division costs more than a push and a pop.
                Expr::Binary(BinOp::Div | BinOp::Rem, ..) => info.ty == Ty::Int,
                Expr::Select(_) | Expr::Take(_) | Expr::Borrow { .. } => false,
                other => other.cost() <= Cost::Cheap,
            };
        });
        is_cheap.then_some((formula, reread))
    }
}

/// A longer chain of operations is cheaper to record.
const MAX_CHAIN: usize = 12;

struct Plan {
    segment: u32,
    recorded: BTreeSet<Var>,
    formulas: BTreeMap<Var, Option<(Expr, Vec<usize>)>>,
}
