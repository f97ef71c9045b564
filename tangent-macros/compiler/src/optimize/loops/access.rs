//! How a loop reads and writes what lies outside it, and whether its iterations depend on each other.

use super::affine::{Affine, Indexes};
use super::{Loop, guarded};
use crate::ir::{BinOp, Block, Cost, Expr, Kind, Place, Step, Stmt, Ty, Var, Vars, type_at};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Read,
    /// `+=` or `-=`. These commute.
    Add,
    Overwrite,
    /// `!d_x.is_empty()`, which no write in the loop changes.
    Presence,
}

#[derive(Clone, PartialEq)]
pub enum Pattern {
    /// The same place in every iteration.
    Invariant,
    /// Element `index` of the invariant sequence at `prefix`, or a part of that element.
    Strided {
        prefix: Vec<Step>,
        index: Box<Affine>,
    },
    Irregular,
}

pub struct Access {
    pub root: Var,
    pub mode: Mode,
    pub pattern: Pattern,
    /// Some iterations may not make it.
    pub conditional: bool,
}

impl Access {
    /// Whether it walks over neighbouring elements.
    pub fn is_run(&self) -> bool {
        matches!(&self.pattern, Pattern::Strided { index, .. } if index.stride == 1)
    }
}

pub struct Survey {
    pub accesses: Vec<Access>,
    indexes: Indexes,
    locals: BTreeSet<Var>,
}

impl Survey {
    pub fn of(vars: &Vars, looping: &Loop, outside: &Block) -> Survey {
        let indexes = Indexes::of(vars, looping, outside);
        let mut survey = Survey { accesses: Vec::new(), indexes, locals: looping.locals() };
        looping.body.iter().for_each(|stmt| survey.statement(vars, stmt, false));
        survey
    }

    fn statement(&mut self, vars: &Vars, stmt: &Stmt, conditional: bool) {
        match (guarded(stmt), &stmt.kind) {
            (Some((root, _)), _) => self.note(vars, &root.into(), Mode::Presence, conditional),
            (_, Kind::Pop(stack, _)) => self.note(vars, &(*stack).into(), Mode::Overwrite, conditional),
            _ => stmt.exprs().into_iter().for_each(|expr| self.expr(vars, expr, conditional)),
        }
        if let Some(place) = stmt.place() {
            let adds = matches!(stmt.kind, Kind::Update(_, BinOp::Add | BinOp::Sub, _));
            self.note(vars, place, if adds { Mode::Add } else { Mode::Overwrite }, conditional);
        }
        stmt.blocks().into_iter().flatten().for_each(|inner| self.statement(vars, inner, true));
    }

    fn expr(&mut self, vars: &Vars, expr: &Expr, conditional: bool) {
        if let Some(place) = expr.place() {
            self.note(
                vars,
                place,
                if matches!(expr, Expr::Take(_)) { Mode::Overwrite } else { Mode::Read },
                conditional,
            );
        }
        let lazy = expr.cost() == Cost::Data
            || matches!(expr, Expr::Select(_) | Expr::Binary(BinOp::And | BinOp::Or, ..));
        expr.operands().into_iter().for_each(|operand| self.expr(vars, operand, conditional || lazy));
    }

    fn note(&mut self, vars: &Vars, place: &Place, mode: Mode, conditional: bool) {
        if let Some(root) = self.outer_root(place) {
            self.accesses.push(Access { root, mode, pattern: self.pattern(vars, place), conditional });
        }
    }

    pub fn outer_root(&self, place: &Place) -> Option<Var> {
        place.root_var().filter(|root| !self.locals.contains(root))
    }

    pub fn pattern(&self, vars: &Vars, place: &Place) -> Pattern {
        let varies = |step: &Step| match step {
            Step::Index(index) | Step::Selected(_, index) => !self.indexes.is_invariant(index),
            Step::Range(a, b) | Step::Keyed { index: a, key: b } => {
                !self.indexes.is_invariant(a) || !self.indexes.is_invariant(b)
            }
            Step::Field(_) | Step::Deref | Step::Accessor(_) | Step::Variant(_) | Step::Chosen(_) => false,
        };
        let Some(position) = place.path.iter().position(varies) else { return Pattern::Invariant };
        let prefix = &place.path[..position];
        let sequence = place.root_var().and_then(|root| type_at(vars, root, prefix)).is_some_and(Ty::is_seq);
        // Whatever its type, a range can be cut from it if the function has cut one.
        let is_range_of_it = |view: &Place| {
            view.root == place.root
                && matches!(view.path.split_last(), Some((Step::Range(..), rest)) if rest == prefix)
        };
        let is_sliced = || vars.all().filter_map(|var| vars[var].target.as_ref()).any(is_range_of_it);
        match &place.path[position] {
            Step::Index(index) if sequence || is_sliced() => match self.indexes.affine(vars, index) {
                Some(index) if index.stride != 0 => {
                    Pattern::Strided { prefix: prefix.to_vec(), index: Box::new(index) }
                }
                _ => Pattern::Irregular,
            },
            _ => Pattern::Irregular,
        }
    }

    /// Whether cutting a run makes a place in an adjoint exist. A sequence inside an element would still be empty.
    pub fn comes_with_its_run(&self, vars: &Vars, place: &Place) -> bool {
        matches!(self.pattern(vars, place), Pattern::Strided { prefix, .. }
            if place.path[prefix.len() + 1..].iter().all(|step| matches!(step, Step::Field(_))))
    }

    /// The accesses to the contents of one variable.
    pub fn to(&self, root: Var) -> impl Iterator<Item = &Access> {
        self.accesses.iter().filter(move |access| access.root == root && access.mode != Mode::Presence)
    }

    pub fn only_adds_to(&self, root: Var) -> bool {
        self.to(root).all(|access| access.mode == Mode::Add)
    }

    /// Whether the iterations may run in any order: each writes its own elements, or only adds.
    pub fn is_independent(&self) -> bool {
        self.accesses.iter().filter(|access| matches!(access.mode, Mode::Add | Mode::Overwrite)).all(
            |write| {
                self.only_adds_to(write.root)
                    || (matches!(write.pattern, Pattern::Strided { .. })
                        && self.to(write.root).all(|other| other.pattern == write.pattern))
            },
        )
    }
}

/// Rewrites every place in a block.
pub fn each_place(block: &mut Block, rewriter: &mut impl FnMut(&mut Place)) {
    for stmt in block {
        stmt.visit_mut(&mut |stmt| {
            for expr in stmt.exprs_mut() {
                expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(&mut *rewriter));
            }
            stmt.place_mut().into_iter().for_each(&mut *rewriter);
        });
    }
}
