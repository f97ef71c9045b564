//! The dependence test: how a loop reads and writes what lies outside it, and so what one iteration hands to the next.
//!
//! Fusion, reversal, interchange, distribution and vectorisation all ask here. It needs no alias analysis: a mutable borrow
//! counts as a write of all that it borrows, and Rust allows no other way to that memory while the borrow lives.

mod affine;
mod apart;
mod nesting;
mod overwrites;

use crate::ir::{
    BinOp, Cost, Effect, Expr, Kind, Place, SeqKind, Step, Stmt, Ty, Var, Vars, declared_in, each_statement,
    is_primal, type_at,
};
pub use affine::{Affine, Indexes};
pub use overwrites::Overwrites;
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
    /// It may change the length of a sequence.
    resizes: bool,
}

/// What the iterations of a loop pass on through one variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Carried {
    /// They only read it, or each has an element to itself.
    Nothing,
    /// They only add to it, which commutes but for rounding.
    Sums,
    Values,
}

impl Access {
    pub fn writes(&self) -> bool {
        matches!(self.mode, Mode::Add | Mode::Overwrite)
    }

    /// Whether it walks over neighbouring elements.
    pub fn is_run(&self) -> bool {
        matches!(&self.pattern, Pattern::Strided { index, .. } if index.stride == 1)
    }
}

pub struct Dependences {
    pub accesses: Vec<Access>,
    indexes: Indexes,
    locals: BTreeSet<Var>,
}

impl Dependences {
    /// A `for` loop has an `index`. `outside` holds the definitions that were moved out of the loop.
    pub fn of(vars: &Vars, index: Option<Var>, body: &[Stmt], outside: &[Stmt]) -> Dependences {
        Dependences::starting(vars, index.map(|it| (it, Expr::Int(0))), body, outside)
    }

    fn starting(vars: &Vars, index: Option<(Var, Expr)>, body: &[Stmt], outside: &[Stmt]) -> Dependences {
        let mut locals = declared_in(body);
        locals.extend(index.as_ref().map(|it| it.0));
        let mut changing = locals.clone();
        each_statement(body, &mut |stmt| {
            let mut written = overwritten_by(vars, stmt);
            for expr in stmt.exprs() {
                expr.visit(&mut |part| written.extend(lent(vars, part).and_then(Place::root_var)));
            }
            changing.extend(written);
        });
        let indexes = Indexes::of(vars, index, outside.iter().chain(body), changing);
        let mut all = Dependences { accesses: Vec::new(), indexes, locals };
        body.iter().for_each(|stmt| all.statement(vars, stmt, false));
        all
    }

    /// Of any statement whose one block repeats.
    pub fn of_loop(vars: &Vars, looping: &Stmt) -> Dependences {
        let index = if let Kind::For { index, .. } = looping.kind { Some(index) } else { None };
        let mut all = Dependences::of(vars, index, looping.blocks().pop().map_or(&[], |it| it), &[]);
        all.locals.extend(crate::ir::bindings(looping));
        all
    }

    /// Of a `for` loop, with each offset as it is where the index is at the loop's start.
    pub fn from_start(vars: &Vars, looping: &Stmt) -> Option<Dependences> {
        let Kind::For { index, start, body, .. } = &looping.kind else { return None };
        Some(Dependences::starting(vars, Some((*index, start.clone())), body, &[]))
    }

    fn statement(&mut self, vars: &Vars, stmt: &Stmt, conditional: bool) {
        let first = self.accesses.len();
        match stmt.presence_guard() {
            Some((root, _)) => self.note(vars, &root.into(), Mode::Presence, conditional),
            None => stmt.exprs().into_iter().for_each(|expr| self.expr(vars, expr, conditional)),
        }
        if let Some(place) = stmt.place() {
            let adds = matches!(stmt.kind, Kind::Update(_, BinOp::Add | BinOp::Sub, _));
            self.note(vars, place, if adds { Mode::Add } else { Mode::Overwrite }, conditional);
        }
        for var in overwritten_by(vars, stmt) {
            if !self.accesses[first..].iter().any(|it| it.root == var && it.writes()) {
                self.note(vars, &var.into(), Mode::Overwrite, conditional);
            }
        }
        // A `Vec` that is borrowed as a slice keeps its length.
        if matches!(stmt.kind, Kind::Let(var, _) if has_fixed_shape(vars[var].ty.peeled()) && vars[var].ty.is_ref())
            && matches!(stmt.exprs()[..], [Expr::Borrow { .. } | Expr::Read(_)])
        {
            self.accesses[first..].iter_mut().for_each(|access| access.resizes = false);
        }
        stmt.blocks().into_iter().flatten().for_each(|inner| self.statement(vars, inner, true));
    }

    fn expr(&mut self, vars: &Vars, expr: &Expr, conditional: bool) {
        if let Some(place) = expr.place() {
            let overwrites = matches!(expr, Expr::Take(_)) || lent(vars, expr).is_some();
            self.note(vars, place, if overwrites { Mode::Overwrite } else { Mode::Read }, conditional);
        }
        let lazy = expr.cost() == Cost::Data
            || matches!(expr, Expr::Select(_) | Expr::Binary(BinOp::And | BinOp::Or, ..));
        match expr {
            Expr::Op(op, operands) if op.effect() == Effect::Updates => {
                operands[0]
                    .place()
                    .into_iter()
                    .for_each(|it| self.note(vars, it, Mode::Overwrite, conditional));
            }
            Expr::Code(code) => {
                let written = code.writes.iter().filter(|&&var| can_change(vars, var));
                written.for_each(|&var| self.note(vars, &var.into(), Mode::Overwrite, conditional));
            }
            _ => {}
        }
        expr.operands().into_iter().for_each(|operand| self.expr(vars, operand, conditional || lazy));
    }

    fn note(&mut self, vars: &Vars, place: &Place, mode: Mode, conditional: bool) {
        if let Some(root) = self.outer_root(place) {
            let resizes = mode == Mode::Overwrite && !has_fixed_shape(vars.type_of(place).peeled());
            self.accesses.push(Access {
                root,
                mode,
                pattern: self.pattern(vars, place),
                conditional,
                resizes,
            });
        }
    }

    pub fn is_local(&self, var: Var) -> bool {
        self.locals.contains(&var)
    }

    /// Whether it has the same value in every iteration.
    pub fn is_steady(&self, var: Var) -> bool {
        !self.is_local(var) && self.indexes.is_invariant(&var.into())
    }

    /// Whether at least all the lengths in it stay the same.
    pub fn keeps_shape(&self, var: Var) -> bool {
        !self.is_local(var) && !self.to(var).any(|access| access.resizes)
    }

    /// Whether an integer is at its highest in the last iteration.
    pub fn rises(&self, vars: &Vars, expr: &Expr) -> bool {
        self.indexes.affine(vars, expr).is_some_and(|affine| affine.stride >= 0)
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

    pub fn carries(&self, root: Var) -> Carried {
        let Some(write) = self.to(root).find(|access| access.writes()) else { return Carried::Nothing };
        if matches!(write.pattern, Pattern::Strided { .. })
            && self.to(root).all(|other| other.pattern == write.pattern)
        {
            Carried::Nothing
        } else if self.only_adds_to(root) {
            Carried::Sums
        } else {
            Carried::Values
        }
    }

    /// Whether the iterations may run in any order, if sums may be regrouped.
    pub fn is_independent(&self) -> bool {
        self.accesses
            .iter()
            .filter(|access| access.writes())
            .all(|write| self.carries(write.root) != Carried::Values)
    }

    /// Whether `before` may run for many iterations ahead of `after`, as far as the variables outside the loop go.
    pub fn may_distribute(&self, before: &[Stmt], after: &[Stmt]) -> bool {
        mentioned(before).intersection(&mentioned(after)).all(|&var| self.carries(var) == Carried::Nothing)
    }
}

/// The variables that some statements mention or change.
pub fn mentioned(block: &[Stmt]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    each_statement(block, &mut |stmt| found.extend(stmt.mentions().into_iter().chain(stmt.writes())));
    found
}

/// Opaque code may move what it cannot write, but not out of a loop's surroundings.
fn can_change(vars: &Vars, var: Var) -> bool {
    !is_primal(vars, var) || vars.may_change(var)
}

fn overwritten_by(vars: &Vars, stmt: &Stmt) -> Vec<Var> {
    let mut written = stmt.writes();
    written.retain(|&var| can_change(vars, var) || stmt.place().and_then(Place::root_var) == Some(var));
    written
}

/// The place that an expression borrows mutably, also by copying a `&mut`.
fn lent<'a>(vars: &Vars, expr: &'a Expr) -> Option<&'a Place> {
    match expr {
        Expr::Borrow { mutable: true, place } => Some(place),
        Expr::Read(place) if place.root_var().is_some_and(|root| vars[root].ty.lends_mutably()) => {
            (place.path.is_empty() || vars.type_of(place).lends_mutably()).then_some(place)
        }
        _ => None,
    }
}

/// Whether overwriting a value of this type leaves every length as it is.
fn has_fixed_shape(ty: &Ty) -> bool {
    match ty {
        Ty::Seq(SeqKind::Slice | SeqKind::Array(_), element) => has_fixed_shape(element),
        other => other.is_scalar(),
    }
}
