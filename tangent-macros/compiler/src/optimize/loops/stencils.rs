//! Records the run of elements that a stencil reads, in place of several values that it computes from them.
//!
//! `(u[i], u[i - 1] - 2.0 * u[i] + u[i + 1])` takes two numbers for each step, and a copy of `u` only one. The copy is
//! made after the loop, which has then shown that its ends lie inside the sequence.

use super::normalize::count_from_zero;
use super::{Loop, gather, name_of};
use crate::analysis::dependence::{Dependences, Pattern};
use crate::ir::{
    BinOp, Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, each_block,
    each_statement, is_scalar, is_untyped, type_at,
};
use std::collections::{BTreeMap, BTreeSet};

/// A larger formula is cheaper to record.
const MAX_SIZE: usize = 24;

/// Neighbouring elements of a sequence of floats that a loop reads in every iteration, and does not write.
struct Window {
    /// The loop over `0..count`, and what declares `count`.
    looping: Loop,
    counting: Block,
    dependences: Dependences,
    root: Var,
    /// Each read, from the lowest up.
    reads: Vec<Pattern>,
    element: Ty,
    /// The recorded values that follow from the reads, in the order of their definitions.
    formulas: Vec<(Var, Expr)>,
}

/// A window that the forward sweep records, by the stack that held its formulas' values.
struct Recorded {
    window: Window,
    stack: Var,
}

pub fn run(vars: &mut Vars, forward: &mut Block, backward: &mut Block) {
    let (popping, mut recorded) = (popping_loops(backward), BTreeMap::new());
    each_block(forward, &mut |block| {
        for mut stmt in std::mem::take(block) {
            let copy = replace_push(vars, &mut stmt, &popping).map(|(old, window)| {
                let stack = vars.add("stack", Role::Support, Ty::Unknown, stmt.span);
                vars[stack].mutable = true;
                let copy = window.copy(vars, &stmt, stack);
                recorded.insert(old, Recorded { window, stack });
                copy
            });
            block.extend([stmt].into_iter().chain(copy));
        }
    });
    let mut emptied = BTreeSet::new();
    each_block(backward, &mut |block| {
        for stmt in std::mem::take(block) {
            match popped(&stmt).and_then(|old| recorded.get(&old)) {
                Some(recorded) => block.extend(recorded.replace_pop(vars, stmt, &mut emptied)),
                None => block.push(stmt),
            }
        }
    });
    for stmt in std::mem::take(forward) {
        let old = stmt.declares().pop();
        let new = old.and_then(|old| recorded.get(&old));
        forward.extend(new.map(|new| Kind::define(new.stack, Expr::op(Op::NewStack, [])).at(stmt.span)));
        forward.extend(old.is_none_or(|old| !emptied.contains(&old)).then_some(stmt));
    }
}

/// The stack that each step of a `for` loop starts by popping.
fn popped(stmt: &Stmt) -> Option<Var> {
    let Kind::For { body, start, end, .. } = &stmt.kind else { return None };
    let Kind::Pop(stack, _) = body.first()?.kind else { return None };
    (start.is_pure() && end.is_pure() && !body.iter().any(Stmt::escapes)).then_some(stack)
}

/// For each such stack, the loop's index and the variables from further out that its body has in scope.
fn popping_loops(backward: &Block) -> BTreeMap<Var, (Var, BTreeSet<Var>)> {
    let mut found = BTreeMap::new();
    each_statement(backward, &mut |stmt| {
        if let (Some(stack), Kind::For { index, body, .. }) = (popped(stmt), &stmt.kind) {
            let (mut mentioned, mut declared) = (BTreeSet::new(), BTreeSet::from([*index]));
            each_statement(body, &mut |inner| {
                mentioned.extend(inner.mentions());
                declared.extend(inner.declares().into_iter().chain(inner.bindings().into_iter().flatten()));
            });
            found.insert(stack, (*index, &mentioned - &declared));
        }
    });
    found
}

/// Takes the values that a window gives out of a loop's push. Returns that push's stack, and the window.
fn replace_push(
    vars: &mut Vars,
    stmt: &mut Stmt,
    popping: &BTreeMap<Var, (Var, BTreeSet<Var>)>,
) -> Option<(Var, Window)> {
    let Kind::For { index, body, .. } = &stmt.kind else { return None };
    let Kind::Push(stack, values) = &body.last()?.kind else { return None };
    let (stack, values) = (*stack, values.iter().map(Expr::as_var).collect::<Option<Vec<Var>>>()?);
    let (_, in_scope) = popping.get(&stack).filter(|(undoing, _)| undoing == index && values.len() > 1)?;
    let mut bare = stmt.clone();
    bare.blocks_mut().pop()?.pop();
    let window = Window::best(vars, Loop::of(vars, &bare)?, &values, in_scope)?;

    let (body, kept) = (stmt.blocks_mut().pop()?, window.others(&values));
    let push = body.pop()?;
    if !kept.is_empty() {
        body.push(Kind::Push(stack, kept.into_iter().map(Expr::from).collect()).at(push.span));
    }
    Some((stack, window))
}

impl Window {
    /// The one that replaces most of `values`, if that is more than one.
    fn best(vars: &mut Vars, mut looping: Loop, values: &[Var], in_scope: &BTreeSet<Var>) -> Option<Window> {
        let mut counting = Block::new();
        count_from_zero(vars, &mut looping, &mut counting);
        let (dependences, changing) = (looping.dependences(vars, &[]), looping.changing());
        let runs = || dependences.accesses.iter().filter(|it| it.is_run() && !it.conditional);
        let mut seen = BTreeSet::new();
        let firsts = runs().filter(|first| !changing.contains(&first.root) && seen.insert(first.root));
        let windows = firsts.filter_map(|first| {
            let Pattern::Strided { prefix, .. } = &first.pattern else { return None };
            let element = type_at(vars, first.root, prefix).map(Ty::element).filter(Ty::is_float)?;
            let distance = |pattern: &Pattern| gather::distance(&first.pattern, pattern);
            let near = runs().filter(|it| it.root == first.root && distance(&it.pattern).is_some());
            let mut reads: Vec<Pattern> = near.map(|it| it.pattern.clone()).collect();
            reads.sort_by_key(distance);
            gather::distance(reads.first()?, reads.last()?)?;
            let mut window = Window {
                looping: looping.clone(),
                counting: counting.clone(),
                dependences: looping.dependences(vars, &[]),
                root: first.root,
                reads,
                element,
                formulas: Vec::new(),
            };
            window.formulas = window.formulas(vars, values, in_scope);
            Some(window)
        });
        windows.max_by_key(|window| window.formulas.len()).filter(|window| window.formulas.len() > 1)
    }

    /// How far above the lowest read a place lies, if it is one of the reads.
    fn height(&self, vars: &Vars, place: &Place) -> Option<i64> {
        let pattern = self.dependences.pattern(vars, place);
        let is_element =
            matches!(&pattern, Pattern::Strided { prefix, .. } if prefix.len() + 1 == place.path.len());
        (place.root_var() == Some(self.root) && is_element && self.reads.contains(&pattern))
            .then(|| gather::distance(&self.reads[0], &pattern))?
    }

    /// The number of elements that the loop reads, given the number of its steps.
    fn length(&self, steps: Expr) -> Expr {
        let overhang = gather::distance(&self.reads[0], &self.reads[self.reads.len() - 1]);
        steps.plus(Expr::Int(overhang.unwrap_or_default()))
    }

    fn formulas(&self, vars: &Vars, values: &[Var], in_scope: &BTreeSet<Var>) -> Vec<(Var, Expr)> {
        let (mut known, mut formulas) = (BTreeMap::new(), Vec::new());
        for stmt in &self.looping.body {
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && !vars[*var].mutable
                && is_scalar(vars, *var)
                && vars[*var].ty.is_float()
                && !is_untyped(&value.expr)
                && let Some(formula) = self.formula(vars, &value.expr, &known, in_scope)
                && formula.size() <= MAX_SIZE
            {
                let is_recorded = values.contains(var);
                known.insert(*var, if is_recorded { (*var).into() } else { formula.clone() });
                formulas.extend(is_recorded.then_some((*var, formula)));
            }
        }
        formulas
    }

    /// The same value from the reads, and from what else the backward sweep has.
    fn formula(
        &self,
        vars: &Vars,
        expr: &Expr,
        known: &BTreeMap<Var, Expr>,
        in_scope: &BTreeSet<Var>,
    ) -> Option<Expr> {
        let of = |operand| self.formula(vars, operand, known, in_scope);
        match (expr, expr.as_var()) {
            (_, Some(var)) => known.get(&var).cloned().or_else(|| {
                (in_scope.contains(&var) && is_scalar(vars, var) && !vars[var].mutable).then(|| expr.clone())
            }),
            (Expr::Read(place), _) => self.height(vars, place).map(|_| expr.clone()),
            (Expr::Lit(_) | Expr::Float(..), _) => Some(expr.clone()),
            (Expr::Neg(inner), _) => Some(Expr::Neg(Box::new(of(inner)?))),
            (Expr::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right), _) => {
                Some(Expr::binary(*op, of(left)?, of(right)?))
            }
            _ => None,
        }
    }

    /// The values that must still be recorded.
    fn others(&self, values: &[Var]) -> Vec<Var> {
        values.iter().copied().filter(|var| self.formulas.iter().all(|(known, _)| known != var)).collect()
    }

    /// The statement that follows the loop `original`, and pushes the elements.
    fn copy(&self, vars: &mut Vars, original: &Stmt, stack: Var) -> Stmt {
        let (Kind::For { start, end, .. }, Pattern::Strided { prefix, index }) =
            (&original.kind, &self.reads[0])
        else {
            unreachable!("a window is made of the runs of a `for` loop")
        };
        let (span, length) = (original.span, self.length(self.looping.end.clone()));
        let run = self.slice(vars, "read");
        let range = Step::Range(index.offset.clone(), index.offset.clone().plus(length));
        let cut = Expr::borrow(false, Place { path: prefix.clone(), ..self.root.into() }.then(range));
        let step = vars.add("k", Role::Support, Ty::Int, span);
        let push = Kind::Push(stack, vec![Expr::Read(Place::from(run).then(Step::Index(step.into())))]);
        let (body, length) = (vec![push.at(span)], Expr::Len(run.into()));
        let copying = Loop { index: step, start: Expr::Int(0), end: length, reversed: false, body, span };
        let mut block = self.counting.clone();
        block.extend([Kind::define(run, cut).at(span), copying.into_statement(vars)]);
        Kind::when(Expr::binary(BinOp::Lt, start.clone(), end.clone()), block).at(span)
    }

    fn slice(&self, vars: &mut Vars, suffix: &str) -> Var {
        let ty = Ty::reference(false, Ty::seq(SeqKind::Slice, self.element.clone()));
        vars.add(format!("{}_{suffix}", name_of(vars, self.root)), Role::Named, ty, self.looping.span)
    }
}

impl Recorded {
    /// The loop of the backward sweep, with the formulas in place of their pops. Notes a stack that is left unused.
    fn replace_pop(&self, vars: &mut Vars, mut stmt: Stmt, emptied: &mut BTreeSet<Var>) -> Block {
        let (Recorded { window, stack }, span) = (self, stmt.span);
        let Kind::For { index, start, end, body, .. } = &mut stmt.kind else { return vec![stmt] };
        let copy = window.slice(vars, "then");
        let formulas = window.formulas.iter().cloned().map(|(var, mut formula)| {
            formula.rewrite(&mut |part| {
                if let Expr::Read(place) = part
                    && let Some(height) = window.height(vars, place)
                {
                    let position = Expr::from(*index).minus(start.clone()).plus(Expr::Int(height));
                    *place = Place::from(copy).then(Step::Index(position));
                }
            });
            Kind::define(var, formula).at(vars[var].span)
        });
        body.splice(1..1, formulas);
        if let Kind::Pop(old, values) = &mut body[0].kind {
            *values = window.others(values);
            if values.is_empty() {
                emptied.insert(*old);
                body.remove(0);
            }
        }
        let non_empty = Expr::binary(BinOp::Lt, start.clone(), end.clone());
        let elements = window.length(end.clone().minus(start.clone()));
        let length = vars.add("length", Role::Support, Ty::Int, span);
        let last = Expr::op(Op::LastRecords, [(*stack).into(), length.into()]);
        let discard = Expr::op(Op::DiscardRecords, [(*stack).into(), length.into()]);
        vec![
            Kind::define(length, Expr::Select(Box::new([non_empty, elements, Expr::Int(0)]))).at(span),
            Kind::define(copy, last).at(span),
            stmt,
            Kind::Do(discard).at(span),
        ]
    }
}
