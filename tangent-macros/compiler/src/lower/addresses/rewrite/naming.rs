//! Gives a located slice a variable that refers to its range of the source, as far outside loops as it can.

use super::{Rewriting, borrowed};
use crate::ir::{Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var};
use crate::lower::addresses::classes::{Class, Source};
use crate::lower::addresses::spellings::is_slice;
use quote::quote;

impl Rewriting<'_> {
    pub(super) fn note_copy(&mut self, stmt: &Stmt) {
        let is_steady = |var: Var| self.original[var].ty == Ty::Int && !self.original[var].mutable;
        if let Kind::Let(copy, Some(value)) = &stmt.kind
            && let Some(original) = value.expr.as_var().filter(|&it| is_steady(it) && is_steady(*copy))
        {
            self.copies.insert(*copy, self.copies.get(&original).copied().unwrap_or(original));
        }
    }

    /// The variable holds the same slice.
    pub(super) fn name(&mut self, class: Class, slice: &Place) -> Option<Var> {
        let (source, root) = (self.source(class)?, slice.root_var()?);
        if !slice.is_spelled() {
            self.failed.push(class);
            return None;
        }
        let is_steady = self.original.is_fixed(&self.original.resolve(slice))
            || !self.original.may_change(root) && self.original[root].ty.is_ref();
        if is_steady && slice.operands().is_empty() && self.is_in_scope_at(root, &source) {
            return Some(self.hoist(root, slice, |this| this.locate(&source, slice, Block::new())));
        }
        let (named, statements) = self.locate(&source, slice, Block::new());
        self.block.extend(statements);
        Some(named)
    }

    /// The same for `rows[i]`, as soon as both are known. It is empty if there is no such row, so only derivatives may use it.
    pub(super) fn name_row(&mut self, class: Class, slice: &Place) -> Option<Var> {
        let ([Step::Index(index)], rows) = (&slice.path[..], slice.root_var()?) else { return None };
        let index = index.as_var().map(|it| self.copies.get(&it).copied().unwrap_or(it))?;
        let (source, ty) = (self.source(class)?, self.original.type_of(slice));
        let youngest = if self.age(index)? > self.age(rows)? { index } else { rows };
        let is_steady =
            self.original.is_fixed(&self.original.resolve(slice)) && !self.original[index].mutable;
        (is_steady && is_slice(&ty) && self.is_in_scope_at(youngest, &source)).then_some(())?;
        Some(self.hoist(youngest, &Place::from(rows).then(Step::Index(index.into())), |this| {
            let row = this.vars.add("row", Role::Temporary, ty, this.span);
            let holes = vec![Expr::borrow(false, rows), index.into()];
            let value = Expr::pure(quote!(rt::row_or_empty(__0, __1)), holes, this.span);
            this.locate(&source, &row.into(), vec![Kind::define(row, value).at(this.span)])
        }))
    }

    /// Parameters are all equally old.
    fn age(&self, var: Var) -> Option<usize> {
        self.scope
            .iter()
            .rposition(|it| *it == var)
            .map(|at| at.saturating_sub(self.parameters.saturating_sub(1)))
    }

    fn is_in_scope_at(&self, var: Var, source: &Source) -> bool {
        self.age(var).is_some_and(|age| source.place.root_var().and_then(|it| self.age(it)) <= Some(age))
    }

    /// Names a slice once, right after `var` is declared.
    fn hoist(&mut self, var: Var, slice: &Place, name: impl FnOnce(&mut Self) -> (Var, Block)) -> Var {
        if let Some((_, named, _)) = self.hoisted.get(&var).into_iter().flatten().find(|it| it.0 == *slice) {
            return *named;
        }
        let (named, statements) = name(self);
        self.hoisted.entry(var).or_default().push((slice.clone(), named, statements));
        named
    }

    /// Adds the statements that declare the variable.
    fn locate(&mut self, source: &Source, slice: &Place, mut statements: Block) -> (Var, Block) {
        let holder = slice.root_var().map(|it| self.vars[it].name.clone());
        let name = slice.path.last().and_then(Step::field_name).or(holder).unwrap_or_default();
        let ty = Ty::reference(false, Ty::seq(SeqKind::Slice, self.vars.type_of(&source.place).element()));
        let [start, end] = ["start", "end"].map(|it| self.vars.add(it, Role::Temporary, Ty::Int, self.span));
        let named = self.vars.add(name, Role::Named, ty, self.span);
        self.vars[named].varying = true;
        self.vars[named].target =
            Some(self.vars.resolve(&source.place).then(Step::Range(start.into(), end.into())));
        let len = Expr::Len(slice.clone());
        let definitions = [
            (start, Expr::op(Op::Offset, [borrowed(source), Expr::borrow(false, slice.clone())])),
            (end, Expr::from(start).plus(len.clone())),
            (named, Expr::borrow(false, slice.clone().then(Step::Range(Expr::Int(0), len)))),
        ];
        statements.extend(definitions.map(|(var, value)| Kind::define(var, value).at(self.span)));
        (named, statements)
    }
}
