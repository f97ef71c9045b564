//! Moves invariant temporaries out of the user's loops, so that they are recorded once and not once for each
//! iteration. Expects A-normal form. Statements only move: flows and targets name variables too.
//!
//! The loop may run no iterations, so only what cannot panic moves.

use super::facts::{Table, borrowed_constant, is_plain_number};
use crate::analysis::effects::{moved_by, only_asserts};
use crate::ir::{
    BinOp, Block, Expr, Kind, Place, Role, Rule, Step, Stmt, Ty, Var, Vars, bindings, each_block,
    each_statement, is_scalar,
};
use crate::syntax::written_types::is_float_type;
use std::collections::{BTreeMap, BTreeSet};

pub fn hoist(vars: &mut Vars, body: &mut Block) {
    let mut deferred = BTreeSet::new();
    each_statement(body, &mut |stmt| {
        deferred.extend(if let Kind::Let(var, None) = stmt.kind { Some(var) } else { None })
    });
    let mut hoisting = Hoisting {
        vars,
        deferred,
        elusive: elusive(vars, body),
        changes: Table::new(vars, 0),
        stamp: 0,
        fields: Fields::default(),
    };
    each_block(body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            if matches!(stmt.kind, Kind::For { .. } | Kind::Each { .. } | Kind::Loop { .. }) {
                hoisting.mark_changes(&stmt);
                hoisting.fields = Fields::of(hoisting.vars, &stmt);
                stmt.blocks_mut().into_iter().for_each(|body| hoisting.extract(body, block));
            }
            block.push(stmt);
        }
    });
}

/// The variables that may change by way of a reference or a closure.
fn elusive(vars: &Vars, body: &Block) -> Table<bool> {
    let mut elusive = Table::new(vars, false);
    each_statement(body, &mut |stmt| {
        // A statement with no value, such as `count += 1;`, is over when it ends.
        if !matches!(stmt.kind, Kind::Do(Expr::Code(_) | Expr::Op(..))) {
            stmt.exprs().into_iter().flat_map(Expr::writes).for_each(|var| elusive[var] = true);
        }
    });
    elusive
}

struct Hoisting<'a> {
    vars: &'a Vars,
    /// The variables that are declared without a value.
    deferred: BTreeSet<Var>,
    elusive: Table<bool>,
    /// Equals `stamp` for the variables that the current loop declares or writes.
    changes: Table<u32>,
    stamp: u32,
    fields: Fields,
}

/// What a loop does with the fields of the structs around it.
#[derive(Default)]
struct Fields {
    /// Each place that it may write, seen through references.
    written: Vec<Place>,
    declared: BTreeSet<Var>,
    /// The variables of which it reads something that is not plainly `Copy`, and so may be a `&mut`.
    passed: BTreeSet<Var>,
    /// Its own shared references, with the places that they are taken from.
    references: BTreeMap<Var, Place>,
}

impl Fields {
    fn of(vars: &Vars, looping: &Stmt) -> Fields {
        let mut fields = Fields::default();
        looping.visit(&mut |stmt| {
            fields.declared.extend(stmt.declares().into_iter().chain(bindings(stmt)));
            fields.passed.extend(moved_by(vars, stmt));
            let (places, whole): (Vec<&Place>, Vec<Var>) = match &stmt.kind {
                Kind::Assign(place, _) | Kind::Update(place, ..) => (vec![place], stmt.expr_writes()),
                Kind::Moved(moves) => (moves.iter().map(|(place, _)| place).collect(), Vec::new()),
                Kind::Do(Expr::Code(code)) if only_asserts(code) => return,
                _ => (Vec::new(), stmt.writes()),
            };
            for place in places.into_iter().cloned().chain(whole.into_iter().map(Place::from)) {
                fields.written.extend([vars.resolve(&place), place]);
            }
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && let (Some(place), Ty::Ref { mutable: false, .. }) = (value.expr.place(), &vars[*var].ty)
                && !vars[*var].mutable
            {
                fields.references.insert(*var, place.clone());
            }
        });
        fields
    }

    /// A field of a struct from outside the loop, as code before the loop can read it, if the loop leaves it alone.
    fn unchanged(&self, vars: &Vars, place: &Place) -> Option<Place> {
        let names =
            |place: &Place| place.path.iter().filter(|it| **it != Step::Deref).cloned().collect::<Vec<_>>();
        let mut place = place.clone();
        while let Some(source) = self.references.get(&place.root_var()?) {
            place = Place { root: source.root.clone(), path: [source.path.clone(), names(&place)].concat() };
        }
        let whole = vars.resolve(&place);
        let touches = |written: &Place| {
            [&place, &whole].iter().any(|it| {
                it.root == written.root
                    && names(it)
                        .iter()
                        .zip(&names(written))
                        .all(|(a, b)| a == b || !matches!(b, Step::Field(_)))
            })
        };
        let is_fit = !self.declared.contains(&place.root_var()?)
            && match vars.type_of(&place) {
                Ty::Int => vars.may_change(whole.root_var()?) || !vars.are_for_reading,
                ty => ty.is_float() && vars.may_change(whole.root_var()?) && !vars.are_for_reading,
            }
            && names(&whole).iter().all(|it| matches!(it, Step::Field(_)))
            && !self.written.iter().any(touches);
        is_fit.then_some(place)
    }
}

impl Hoisting<'_> {
    fn mark_changes(&mut self, looping: &Stmt) {
        self.stamp += 1;
        looping.visit(&mut |stmt| {
            let mut written = stmt.writes();
            if let Kind::Moved(moves) = &stmt.kind {
                written.extend(moves.iter().filter_map(|(place, _)| place.root_var()));
            }
            let targets = written.iter().filter_map(|&var| self.vars[var].target.as_ref()?.root_var());
            for var in targets.chain(written.iter().copied()).chain(stmt.declares()).chain(bindings(stmt)) {
                self.changes[var] = self.stamp;
            }
        });
    }

    fn extract(&mut self, body: &mut Block, outside: &mut Block) {
        for mut stmt in std::mem::take(body) {
            match &mut stmt.kind {
                Kind::Let(var, Some(value))
                    if self.is_movable(*var) && self.is_invariant(*var, &value.expr) =>
                {
                    self.changes[*var] = 0;
                    outside.push(stmt);
                    continue;
                }
                Kind::Let(var, Some(value)) if self.borrows_a_constant(*var, &value.expr) => {
                    self.changes[*var] = 0;
                    outside.push(stmt);
                    continue;
                }
                Kind::Let(var, Some(value)) if let Some(field) = self.unchanged_field(*var, &value.expr) => {
                    if let Rule::Flows(flows) = &mut value.rule {
                        flows.iter_mut().for_each(|flow| flow.source = field.clone());
                    }
                    (value.expr, self.changes[*var]) = (Expr::Read(field), 0);
                    outside.push(stmt);
                    continue;
                }
                Kind::Scope { body, .. } => self.extract(body, outside),
                _ => {}
            }
            body.push(stmt);
        }
    }

    /// A number such as `grid.width`, in a loop that writes only other fields.
    fn unchanged_field(&self, var: Var, expr: &Expr) -> Option<Place> {
        let Expr::Read(place) = expr else { return None };
        let is_field = matches!(place.path.last(), Some(Step::Field(_)));
        // An inlined getter leaves its result in a variable with a written type.
        let is_size = is_plain_number(self.vars, var) && !self.elusive[var];
        let is_movable = self.is_movable(var) || is_size && !self.vars.are_for_reading;
        let field = self.fields.unchanged(self.vars, Some(place).filter(|_| is_field && is_movable)?)?;
        let owners = [field.root_var()?, self.vars.resolve(&field).root_var()?];
        let is_steady =
            |&it: &Var| !(self.deferred.contains(&it) || self.elusive[it] && self.vars.may_change(it));
        owners.iter().all(is_steady).then_some(field)
    }

    /// As the receiver of an inlined method does. The backward sweep can then read its fields again.
    fn borrows_a_constant(&self, var: Var, expr: &Expr) -> bool {
        // Any other variable may hide a `&mut`, through which opaque code could write.
        let is_shared = |root: Var| matches!(self.vars[root].ty, Ty::Ref { mutable: false, .. });
        let is_outside = |root: Var| {
            self.changes[root] != self.stamp && !self.fields.passed.contains(&root)
                || is_shared(root) && !self.fields.declared.contains(&root)
        };
        borrowed_constant(self.vars, var, expr)
            .is_some_and(|root| is_outside(root) && !self.deferred.contains(&root))
    }

    fn is_movable(&self, var: Var) -> bool {
        let info = &self.vars[var];
        info.role == Role::Temporary
            && is_scalar(self.vars, var)
            && !info.mutable
            && !self.elusive[var]
            && info.annotation.is_none()
            && info.target.is_none()
    }

    fn is_fixed(&self, var: Var) -> bool {
        let target = self.vars[var].target.as_ref().and_then(Place::root_var);
        [var]
            .into_iter()
            .chain(target)
            .all(|var| !self.elusive[var] && !self.deferred.contains(&var) && self.changes[var] != self.stamp)
    }

    fn is_invariant(&self, result: Var, expr: &Expr) -> bool {
        let fixed_scalar =
            |expr: &Expr| expr.as_var().filter(|&var| is_scalar(self.vars, var) && self.is_fixed(var));
        let fixed_float = |expr: &Expr| {
            expr.as_float().is_some() || fixed_scalar(expr).is_some_and(|var| self.vars[var].ty.is_float())
        };
        match expr {
            Expr::Read(place) if place.path == [Step::Deref] => place.root_var().is_some_and(|var| {
                let info = &self.vars[var];
                matches!(&info.ty, Ty::Ref { mutable: false, to } if to.is_float())
                    && !info.guessed
                    && self.is_fixed(var)
            }),
            Expr::Read(_) => fixed_scalar(expr).is_some(),
            Expr::Len(place) => {
                place.as_var().is_some_and(|var| self.vars[var].ty.is_seq() && self.is_fixed(var))
            }
            Expr::Cast(inner, ty) => {
                is_float_type(ty) && fixed_scalar(inner).is_some_and(|var| self.vars[var].ty == Ty::Int)
            }
            Expr::Neg(_) | Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div, ..) => {
                self.vars[result].ty.is_float() && expr.operands().into_iter().all(fixed_float)
            }
            _ => false,
        }
    }
}
