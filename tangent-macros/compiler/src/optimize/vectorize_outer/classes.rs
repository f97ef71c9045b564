//! Sorts the variables of a loop by what four iterations need of them, and finds out whether those can run in vector lanes.

use super::cuts::Positions;
use super::opening::Opening;
use super::statements::{fits_lanes, witnessed};
use crate::ir::{
    BinOp, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, declared_in, each_statement,
    is_numeric, is_primal,
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Class {
    /// One value serves all lanes.
    Uniform,
    /// An array with a value for each lane: `v[lane]`.
    Laned,
    /// A sequence of floats, or a borrow of one, with such an array for each element: `v[i][lane]`.
    Interleaved,
    /// An adjoint from outside that the lanes only add to, or a borrow of one.
    Shared,
    /// A variable from outside that one statement has to itself, and updates for each lane in turn.
    Serial,
}

pub struct Classes {
    classes: BTreeMap<Var, Class>,
    /// The variables that the loop declares.
    pub own: BTreeSet<Var>,
    pub opening: Opening,
    pub positions: Positions,
    /// Lengths that are likely to be the same in every lane. The lanes give up when one is not.
    lengths: BTreeSet<Var>,
    /// The slices that stand for the pops of inner loops.
    records: BTreeSet<Var>,
}

impl Classes {
    pub fn of(
        vars: &Vars,
        looping: &Stmt,
        opening: Opening,
        positions: Positions,
        supports: &BTreeMap<Var, Expr>,
    ) -> Option<Classes> {
        let Kind::For { index, end, reversed: false, body, .. } = &looping.kind else { return None };
        let (mut written, mut records, mut is_possible) = (BTreeSet::new(), BTreeSet::new(), end.is_pure());
        each_statement(body, &mut |stmt| {
            is_possible &= fits_lanes(vars, stmt) || opening.is_pulled_back_by(stmt);
            written.extend(stmt.writes());
            let are_records = match stmt.exprs()[..] {
                [Expr::Borrow { place, .. }] => place.root_var().is_some_and(|root| records.contains(&root)),
                ref other => matches!(other, [Expr::Op(Op::LastRecords, _)]),
            };
            records.extend(stmt.declares().into_iter().filter(|_| are_records));
        });
        // Opaque code may move what it cannot write, but not out of the loop's surroundings.
        written.retain(|&var| !is_primal(vars, var) || vars.may_change(var));
        if !is_possible
            || body.iter().any(Stmt::escapes)
            || end.mentions().iter().any(|it| written.contains(it))
        {
            return None;
        }
        let mut own = declared_in(body);
        own.extend(supports.keys().chain(&declared_in(&opening.block)));
        let classes =
            opening.results.iter().chain([index, &positions.lane]).map(|&var| (var, Class::Laned)).collect();
        let mut found = Classes { classes, own, opening, positions, records, lengths: BTreeSet::new() };
        for &var in written.difference(&found.own) {
            let class = match vars[var].role {
                Role::Adjoint(of) if written.contains(&of) && is_scratch(vars, of) => Class::Interleaved,
                Role::Adjoint(_) => Class::Shared,
                _ if is_scratch(vars, var) => Class::Interleaved,
                _ if vars[var].ty.is_scalar() => Class::Serial,
                _ => return None,
            };
            found.classes.insert(var, class);
        }
        let is_kept = |var: &Var| matches!(found.class(*var), Class::Serial | Class::Shared);
        let mut has_effect = !found.opening.block.is_empty();
        let mut lengths = BTreeSet::new();
        each_statement(body, &mut |stmt| {
            has_effect |=
                stmt.writes().iter().any(is_kept) || stmt.declares().iter().any(|it| !is_primal(vars, *it));
            lengths.extend(length(vars, stmt).filter(|_| !has_effect));
        });
        found.lengths = lengths;
        // Each round finds a class for one more variable at least.
        loop {
            let before = found.classes.len();
            found.spread(vars, body);
            if found.classes.len() == before {
                break;
            }
        }
        let has_one_user = |var: &Var| body.iter().filter(|stmt| mentions(stmt).contains(var)).count() == 1;
        let is_sound = |(var, class): (&Var, &Class)| match class {
            Class::Serial => has_one_user(var),
            Class::Laned => {
                supports.contains_key(var)
                    || is_copy(vars, *var)
                    || is_taken(vars, *var)
                    || found.opening.pullbacks.contains(var)
            }
            _ => true,
        };
        (found.classes.iter().all(is_sound) && body.iter().all(|stmt| found.fits(vars, stmt, false)))
            .then_some(found)
    }

    pub fn class(&self, var: Var) -> Class {
        self.classes.get(&var).copied().unwrap_or(Class::Uniform)
    }

    /// The variables from outside the loop that have a class.
    pub fn outer(&self) -> impl Iterator<Item = (Var, Class)> {
        self.classes.iter().filter(|(var, _)| !self.own.contains(var)).map(|(var, class)| (*var, *class))
    }

    /// Whether an expression's value may differ between lanes.
    pub fn differs(&self, expr: &Expr) -> bool {
        let is_element = |place: &Place| place.path.iter().any(|step| matches!(step, Step::Index(_)));
        let here = expr.place().is_some_and(|place| match place.root_var().map(|var| self.class(var)) {
            Some(Class::Laned | Class::Serial) => true,
            Some(Class::Interleaved) => is_element(place),
            _ => false,
        });
        here || expr.operands().into_iter().any(|operand| self.differs(operand))
    }

    /// Whether a statement runs whole, once for each lane. Otherwise it runs once, and its blocks hold such ones.
    pub fn is_per_lane(&self, stmt: &Stmt) -> bool {
        let differs = || stmt.exprs().into_iter().any(|expr| self.differs(expr));
        let is_laned = |var: Var| self.class(var) == Class::Laned;
        let is_serial = || mentions(stmt).into_iter().any(|var| self.class(var) == Class::Serial);
        match &stmt.kind {
            Kind::Push(stack, _) | Kind::Pop(stack, _) => is_laned(*stack),
            _ if witnessed(stmt).is_some() || self.alias(stmt).is_some() || self.is_record(stmt) => false,
            Kind::For { .. } | Kind::If { result: None, .. } => differs() || is_serial(),
            Kind::If { .. } | Kind::Scope { .. } => true,
            Kind::Let(var, _) if self.class(*var) == Class::Interleaved || self.lengths.contains(var) => {
                false
            }
            _ => {
                differs()
                    || stmt.declares().into_iter().any(is_laned)
                    || stmt.writes().into_iter().any(|var| self.class(var) != Class::Uniform)
            }
        }
    }

    /// Whether a statement declares a length that the lanes must compare.
    pub fn is_guess(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, Kind::Let(var, Some(value)) if self.lengths.contains(var) && self.differs(&value.expr))
    }

    /// Whether a statement declares again, for all lanes at once, a variable that was pushed.
    fn is_record(&self, stmt: &Stmt) -> bool {
        matches!(stmt.exprs()[..], [Expr::Read(place)] if place.root_var().is_some_and(|it| self.records.contains(&it)))
    }

    /// The variable that a statement makes stand for all or a range of an interleaved or shared one, and its class.
    pub fn alias(&self, stmt: &Stmt) -> Option<(Var, Class)> {
        let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
        let (Expr::Borrow { place, .. } | Expr::Read(place)) = &value.expr else { return None };
        let class = self.class(place.root_var()?);
        let is_whole =
            place.path.iter().all(|step| matches!(step, Step::Range(..) | Step::Deref | Step::Accessor(_)));
        let is_same = !place.operands().into_iter().any(|bound| self.differs(bound));
        (matches!(class, Class::Interleaved | Class::Shared) && is_whole && is_same).then_some((*var, class))
    }

    fn spread(&mut self, vars: &Vars, block: &[Stmt]) {
        for stmt in block {
            if let Some((var, class)) = self.alias(stmt) {
                self.classes.entry(var).or_insert(class);
            } else if let Kind::Let(var, _) = stmt.kind
                && is_buffer(vars, var)
            {
                self.classes.insert(var, Class::Interleaved);
            } else if self.is_per_lane(stmt) {
                let inside = declared_inside(stmt);
                let mut changed = stmt.declares();
                stmt.visit(&mut |inner| changed.extend(inner.writes()));
                for var in changed.into_iter().filter(|var| self.own.contains(var) && !inside.contains(var)) {
                    self.classes.entry(var).or_insert(Class::Laned);
                }
            } else {
                stmt.blocks().into_iter().for_each(|inner| self.spread(vars, inner));
            }
        }
    }

    /// Whether a statement uses each variable in a way that its class allows.
    fn fits(&self, vars: &Vars, stmt: &Stmt, in_lane: bool) -> bool {
        if witnessed(stmt).is_some() {
            return !in_lane;
        }
        if let Some((var, class)) = self.alias(stmt) {
            return !in_lane && self.class(var) == class && vars[var].ty.is_ref() && !vars[var].mutable;
        }
        let class = |place: &Place| place.root_var().map_or(Class::Uniform, |var| self.class(var));
        let is_element =
            |place: &Place| matches!(place.path[..], [Step::Index(_)] | [Step::Deref, Step::Index(_)]);
        let mut fits = match (&stmt.kind, stmt.place().map(|place| (place, class(place)))) {
            (
                Kind::Update(_, BinOp::Add | BinOp::Sub, _) | Kind::Accumulate(..),
                Some((_, Class::Shared)),
            ) => true,
            (_, Some((_, Class::Shared))) => false,
            // A lane that skipped a write would keep what it had four iterations ago.
            (_, Some((place, Class::Interleaved))) => {
                is_element(place) && !(in_lane && place.root_var().is_some_and(|var| is_primal(vars, var)))
            }
            (Kind::For { .. }, _) => !in_lane && !self.is_per_lane(stmt),
            (Kind::Let(var, Some(value)), _) if self.class(*var) == Class::Interleaved => {
                !in_lane && !self.differs(&value.expr)
            }
            (Kind::Let(var, _), _) => !vars[*var].ty.lends_mutably(),
            (Kind::Push(_, values), _) => values.iter().all(|value| value.as_var().is_some() || in_lane),
            _ => true,
        };
        fits &= stmt.declares().into_iter().all(|var| match self.class(var) {
            // Only a `let` can pass its annotation on to the lanes.
            Class::Laned if !matches!(stmt.kind, Kind::Let(..) | Kind::Pop(..)) => {
                !in_lane && (vars[var].annotation.is_none() || vars[var].ty.holds_numbers())
            }
            class => !in_lane || class == Class::Uniform,
        });
        // Outside a lane, a push takes whole arrays, which its pop must declare.
        if let (Kind::Push(..) | Kind::Pop(..), false) = (&stmt.kind, in_lane) {
            fits &= !self.is_per_lane(stmt);
        }
        for expr in stmt.exprs() {
            let mut lent = Vec::new();
            expr.visit(&mut |part| {
                if let Expr::Op(Op::Lend | Op::Fresh, operands) = part {
                    lent.extend(operands.first());
                }
                fits &= match (part, part.place().map(|place| (place, class(place)))) {
                    (Expr::Len(place), Some((_, Class::Interleaved))) => {
                        place.path.iter().all(|it| *it == Step::Deref)
                    }
                    (_, Some((place, Class::Interleaved))) => is_element(place),
                    // A pullback only adds to what is lent to it.
                    (_, Some((_, Class::Shared))) => lent.iter().any(|&it| std::ptr::eq(it, part)),
                    _ => true,
                };
            });
        }
        let in_lane = in_lane || self.is_per_lane(stmt);
        fits && stmt.blocks().into_iter().flatten().all(|inner| self.fits(vars, inner, in_lane))
    }
}

/// The integer that a statement computes from the length of a sequence.
pub fn length(vars: &Vars, stmt: &Stmt) -> Option<Var> {
    fn measures(expr: &Expr) -> bool {
        match expr {
            Expr::Len(_) | Expr::Op(Op::ChunkLen, _) => true,
            Expr::Op(Op::Shorter, operands) => {
                operands.iter().any(|it| measures(it) || it.as_var().is_some())
            }
            Expr::Binary(BinOp::Sub, left, right) => measures(left) && right.as_int().is_some(),
            _ => false,
        }
    }
    let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
    (vars[*var].ty == Ty::Int && !vars[*var].mutable && measures(&value.expr)).then_some(*var)
}

/// The variables that belong to one run of a statement.
pub fn declared_inside(stmt: &Stmt) -> BTreeSet<Var> {
    stmt.blocks().into_iter().flat_map(|block| declared_in(block)).collect()
}

fn mentions(stmt: &Stmt) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    stmt.visit(&mut |inner| found.extend(inner.mentions()));
    found
}

/// A varying variable that a fused loop writes, and that is not its total, is filled before it is read.
fn is_scratch(vars: &Vars, var: Var) -> bool {
    let holds_floats =
        matches!(&vars[var].ty, Ty::Seq(SeqKind::Vec | SeqKind::Array(_), it) if it.is_float());
    holds_floats && vars[var].varying && vars[var].target.is_none() && is_primal(vars, var)
}

/// A `Vec` of floats, or its adjoint.
fn is_buffer(vars: &Vars, var: Var) -> bool {
    match vars[var].role {
        Role::Adjoint(of) => is_buffer(vars, of),
        _ => matches!(&vars[var].ty, Ty::Seq(SeqKind::Vec, element) if element.is_float()),
    }
}

/// Whether one lane's value can be read out of the array.
fn is_copy(vars: &Vars, var: Var) -> bool {
    match (vars[var].role, &vars[var].ty) {
        (_, ty) if ty.is_scalar() => true,
        (Role::Adjoint(of), _) => vars[of].ty.is_copy() && vars[of].ty.holds_numbers(),
        (_, Ty::Maybe(inner, crate::ir::Failure::None)) => inner.is_scalar(),
        (_, ty) => {
            ty.is_plain_data()
                || ty.is_copy() && is_numeric(ty)
                || matches!(ty, Ty::Ref { mutable: false, .. })
        }
    }
}

/// An adjoint of any type, which a lane can move out of the array by leaving zero.
pub fn is_taken(vars: &Vars, var: Var) -> bool {
    let info = &vars[var];
    let is_adjoint = matches!(info.role, Role::Adjoint(_)) || info.is_loan;
    is_adjoint && info.mutable && !info.ty.is_ref() && !is_copy(vars, var)
}
