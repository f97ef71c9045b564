//! Proves from the bounds of loops that a write misses an element that was read earlier, as in a factorisation.
//!
//! An index is a polynomial in unsigned integers. With each loop's index written as its distance from a bound, one index
//! lies above another if their difference has a positive constant and no negative coefficient.

use super::nesting::{Counted, LoopId, Nesting};
use crate::ir::{BinOp, Expr, Op, Place, Step, Ty, Var, Vars, type_at};
use std::collections::BTreeMap;

/// These bound the work for one index, far above what an index into a matrix takes.
const MAX_TERMS: usize = 24;
const MAX_STEPS: usize = 100;

/// When a write happens, as seen from a read.
#[derive(Clone, Copy)]
pub enum When {
    /// In the same iteration of this loop and of those around it.
    Within(Option<LoopId>),
    /// In a later iteration of this loop, and in the same of those around it.
    After(LoopId),
}

/// Both places have the same root.
pub fn are_apart(vars: &Vars, nesting: &Nesting, [read, written]: [&Place; 2], when: When) -> bool {
    let Some(root) = read.root_var() else { return false };
    // Whether what the write has exceeds what the read has by `gap`, or falls short of it by that much.
    let differ = |ours: &Expr, theirs: &Expr, is_write_high: bool, gap: i64| {
        [Bound::End, Bound::Start].into_iter().any(|shared| {
            let mut proof = Proof { vars, nesting, when, is_write_high, shared, atoms: Vec::new(), steps: 0 };
            proof.differ(ours, theirs, gap).unwrap_or(false)
        })
    };
    let mut others = written.path.iter().filter(|it| **it != Step::Deref);
    for (at, step) in read.path.iter().enumerate().filter(|it| *it.1 != Step::Deref) {
        let is_in_sequence = type_at(vars, root, &read.path[..at]).is_some_and(|it| it.is_seq());
        match (step, others.next()) {
            (Step::Field(ours), Some(Step::Field(theirs))) if ours != theirs => return true,
            (Step::Field(_), Some(Step::Field(_))) => {}
            (Step::Index(ours), Some(Step::Index(theirs))) if is_in_sequence => {
                if differ(ours, theirs, true, 1) || differ(ours, theirs, false, 1) {
                    return true;
                }
            }
            (Step::Index(ours), Some(Step::Range(start, end))) if is_in_sequence => {
                return differ(ours, start, true, 1) || differ(ours, end, false, 0);
            }
            _ => break,
        }
    }
    false
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Read,
    Write,
}

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Start,
    End,
}

/// The coefficient of each product of atoms, which are sorted.
type Polynomial = BTreeMap<Vec<usize>, i64>;

struct Proof<'a> {
    vars: &'a Vars,
    nesting: &'a Nesting,
    when: When,
    is_write_high: bool,
    /// From where the indices count that both sides have.
    shared: Bound,
    /// Each side has its own copy of what may differ between them.
    atoms: Vec<(Expr, Option<Side>)>,
    steps: usize,
}

impl Proof<'_> {
    fn differ(&mut self, read: &Expr, written: &Expr, gap: i64) -> Option<bool> {
        let (read, written) = (self.expanded(read, Side::Read)?, self.expanded(written, Side::Write)?);
        let difference = if self.is_write_high { sum(written, -1, read) } else { sum(read, -1, written) }?;
        Some(self.steps <= MAX_STEPS && sum(difference, -1, constant(gap))?.values().all(|&it| it >= 0))
    }

    fn expanded(&mut self, expr: &Expr, side: Side) -> Option<Polynomial> {
        self.steps += 1;
        (self.steps <= MAX_STEPS).then_some(())?;
        let (nesting, var) = (self.nesting, expr.as_var());
        if let Some(value) = expr.as_int() {
            return Some(constant(value));
        }
        if let Some(definition) = var.and_then(|it| nesting.definition(it))
            && let Some(expanded) = self.expanded(definition, side)
        {
            return Some(expanded);
        }
        if let Some(id) = var.and_then(|it| nesting.home(it))
            && let Some(counted) = nesting.counted(id).filter(|it| Some(it.index) == var)
            && nesting.is_fixed(self.vars, expr)
        {
            return self.index(id, counted, side);
        }
        match expr {
            Expr::Op(Op::Past, last) => return sum(self.expanded(&last[0], side)?, 1, constant(1)),
            Expr::Op(Op::AsInteger, inner)
                if inner[0].as_var().is_some_and(|it| self.vars[it].ty.peeled() == &Ty::Int) =>
            {
                return self.expanded(&inner[0], side);
            }
            _ => {}
        }
        let Expr::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) = expr else {
            return nesting.is_integer(self.vars, expr).then(|| self.atom(expr, side));
        };
        let (left, right) = (self.expanded(left, side)?, self.expanded(right, side)?);
        match op {
            BinOp::Add => sum(left, 1, right),
            BinOp::Sub => sum(left, -1, right),
            _ => product(&left, &right),
        }
    }

    fn index(&mut self, id: LoopId, counted: &Counted, side: Side) -> Option<Polynomial> {
        let distance = self.atom(&counted.index.into(), side);
        let is_ordered = matches!(self.when, When::After(later) if later == id);
        if is_ordered && side == Side::Write {
            let earlier = self.index(id, counted, Side::Read)?;
            return sum(earlier, if counted.reversed { -1 } else { 1 }, sum(distance, 1, constant(1))?);
        }
        let from = match (side == Side::Write) == self.is_write_high {
            _ if is_ordered || self.is_shared(counted.index) => self.shared,
            true => Bound::Start,
            false => Bound::End,
        };
        let bound = if from == Bound::Start { &counted.start } else { &counted.end };
        let Some(bound) =
            self.nesting.is_fixed(self.vars, bound).then(|| self.expanded(bound, side)).flatten()
        else {
            return Some(distance);
        };
        if from == Bound::Start {
            sum(bound, 1, distance)
        } else {
            sum(bound, -1, sum(distance, 1, constant(1))?)
        }
    }

    /// Whether both sides see the same declaration of it.
    fn is_shared(&self, var: Var) -> bool {
        let depth = self.nesting.depth(self.nesting.home(var));
        match self.when {
            When::Within(id) => depth <= self.nesting.depth(id),
            When::After(id) => depth < self.nesting.depth(Some(id)),
        }
    }

    fn atom(&mut self, expr: &Expr, side: Side) -> Polynomial {
        let is_shared = expr.mentions().into_iter().all(|var| self.is_shared(var));
        let (atom, is_fixed) =
            ((expr.clone(), (!is_shared).then_some(side)), self.nesting.is_fixed(self.vars, expr));
        let number = self.atoms.iter().position(|it| is_fixed && *it == atom).unwrap_or_else(|| {
            self.atoms.push(atom);
            self.atoms.len() - 1
        });
        [(vec![number], 1)].into()
    }
}

fn constant(value: i64) -> Polynomial {
    [(Vec::new(), value)].into()
}

/// `total + factor * other`.
fn sum(mut total: Polynomial, factor: i64, other: Polynomial) -> Option<Polynomial> {
    for (atoms, coefficient) in other {
        let entry = total.entry(atoms).or_default();
        *entry = entry.checked_add(coefficient.checked_mul(factor)?)?;
    }
    Some(total).filter(|it| it.len() <= MAX_TERMS)
}

fn product(left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
    left.iter().try_fold(Polynomial::new(), |total, (atoms, &factor)| {
        let shifted = right.iter().map(|(others, &coefficient)| {
            let mut all = [&atoms[..], others].concat();
            all.sort_unstable();
            (all, coefficient)
        });
        sum(total, factor, shifted.collect())
    })
}
